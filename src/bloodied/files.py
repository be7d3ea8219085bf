"""The plain files that people give and get."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from bloodied.errors import FileProblem, cannot_be_made


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise FileProblem(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise FileProblem(f"{path} is too large: the limit is {limit:,} bytes.")
    return data


def as_text(data: bytes, name: object) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if data.startswith(b"SQLite format 3"):
        raise FileProblem(f"{name} is a campaign, not a text file. For odds from it, add a creature's name.")
    if text is None or "\0" in str(text):
        raise FileProblem(f"{name} is not a text file. Save it as UTF-8.")
    return str(text)


def read_text(path: Path, limit: int) -> str:
    return as_text(read_bytes(path, limit), path)


def write_bytes(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replaces the file, unless it is a database: a slip of the hand must not cost a campaign."""
    try:
        if path.is_file():
            with path.open("rb") as old:
                if old.read(15) == b"SQLite format 3":
                    raise FileProblem(f"{path} is a campaign or another database, and is left as it is.")
        with path.open("wb") as new:
            new.writelines([data] if isinstance(data, bytes) else data)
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
