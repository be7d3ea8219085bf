"""XLSX and ODS. They are unpacked in another process, since a tiny file can describe a sheet too large for memory."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress

from bloodied import limits
from bloodied.errors import Invalid

MEMORY = 400_000_000
SECONDS = 20
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets_of(data: bytes) -> dict[str, list[list[str]]]:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.UNPACKED_BYTES:
            raise Invalid(f"The workbook is too large: the limit is {limits.UNPACKED_BYTES:,} bytes unpacked.")
    with suppress(subprocess.SubprocessError):
        reply = subprocess.run(
            [sys.executable, "-P", __file__], input=data, capture_output=True, timeout=SECONDS, check=True
        )
        sheets: dict[str, list[list[str]]] = json.loads(reply.stdout)
        return sheets
    raise Invalid(
        "The workbook cannot be read: it is damaged, has a password, or spans too many cells. Save it as CSV."
    )


def _text(cell: object) -> str:
    """An error cell reads as `#REF!` and the like, so that it is never taken for a gap."""
    cell = getattr(cell, "value", cell)
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _unpack() -> None:
    from python_calamine import CalamineWorkbook

    with suppress(ImportError, ValueError):  # Not every system has such a limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {}
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.total_height * sheet.total_width > limits.CREATURES * limits.COLUMNS:
            sys.exit(1)
        sheets[name] = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    _unpack()
