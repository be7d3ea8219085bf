"""The plain files that people give and get."""

import io
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from bloodied import limits
from bloodied.errors import FileProblem, cannot_be_made, quoted, warn

DATABASE = b"SQLite format 3"


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise FileProblem(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise FileProblem(f"{path} is too large: the limit is {limit:,} bytes.")
    return data


def decoded(data: bytes, name: object, encoding: str = "") -> tuple[str, str]:
    """The text, and unless it is Unicode the name of its encoding. With none given, that can only be Windows-1252."""
    from charset_normalizer import from_bytes

    if data.startswith(DATABASE):
        raise FileProblem(
            f"{name} is a campaign, not a text file.", advice="Open it as one, or for its odds add a creature's name."
        )
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, ValueError):
            raise FileProblem(f"{name} cannot be read as {quoted(encoding)}. Try utf-8, cp1250 or mac-roman.") from None
    elif readings := from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0):
        best = min(readings, key=lambda each: each.encoding == "cp1252")  # Nearly any bytes can be read as that.
        text, encoding = str(best), "Windows-1252" if best.encoding == "cp1252" else "utf"
    if not encoding or "\0" in text:
        raise FileProblem(f"{name} is not a text file, or is in an encoding that must be named. Save it as UTF-8.")
    return text, "" if encoding.lower().startswith("utf") else encoding


def read_text(path: Path, limit: int, encoding: str = "") -> str:
    text, read_as = decoded(read_bytes(path, limit), path, encoding)
    if read_as and not encoding:
        warn(f"{path} is not UTF-8, and was read as {read_as}. If its letters look wrong, save it as UTF-8.")
    return text


def refuse_to_replace(path: Path, is_ours: Callable[[bytes], bool], force: bool) -> None:
    """A slip of the hand must not cost anyone a file. Only an earlier one of ours may be replaced without `force`."""
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            old = file.read(limits.UPLOAD_BYTES)
    except OSError as error:
        raise FileProblem(f"{path} cannot be written: {error.strerror}.") from None
    if old.startswith(DATABASE):
        raise FileProblem(f"{path} is a campaign or another database, and is left as it is.")
    if old and not force and not is_ours(old):
        raise FileProblem(f"{path} exists, and is not just what bloodied wrote. Choose another name, or add --force.")


def draft_of(path: Path) -> Path:
    """A name to write under until the file is whole. No other process or thread has the same."""
    return path.with_name(f".{os.urandom(8).hex()}.partial")


def write_bytes(path: Path, pieces: Iterable[bytes]) -> None:
    """The file is replaced only once all of it has been written. A pipe or a device is written to directly."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                device.writelines(pieces)
            return
        target = path.resolve()
        draft = draft_of(target)
        try:
            with draft.open("xb") as file:
                file.writelines(pieces)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileProblem(f"{path} cannot be written: {error.strerror}.") from None


def as_text_cell(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    risky = isinstance(cell, str) and re.match(r"'*\s*[=+\-@]", cell) and not re.fullmatch(r"[+-]?[0-9]+", cell)
    return f"'{cell}" if risky else cell


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    import csv

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text_cell, row) for row in rows)
    return text.getvalue()


def from_text_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and as_text_cell(cell[1:]) == cell else cell


def write_new(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise cannot_be_made(path, error) from None
