"""Reads the text files that people write."""

from pathlib import Path

from bloodied.errors import FileProblem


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
    if text is None or "\0" in str(text):
        raise FileProblem(f"{name} is not a text file. Save it as UTF-8.")
    return str(text)


def read_text(path: Path, limit: int) -> str:
    return as_text(read_bytes(path, limit), path)
