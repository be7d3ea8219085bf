"""The errors that users see. Each message is one line that names the cause."""

import sys
from collections.abc import Iterable
from pathlib import Path


class Refused(Exception):
    """A command was not carried out, and nothing changed."""

    def __str__(self) -> str:
        """One line, even if it repeats a name from a file or a path that holds a line break."""
        return " ".join(super().__str__().splitlines())


class Invalid(Refused):
    """The input makes no sense, however the table stands: a typo, or a value out of range."""


class Misspelt(Invalid):
    """A word is unknown, and the message suggests the one that was meant."""


class NotThere(Invalid, LookupError):
    """A name was looked up in a result that does not have it."""


class Ambiguous(Invalid):
    """A target fits more than one creature."""


class Broken(Invalid):
    """A plug-in is at fault, not the command."""


class FileProblem(Refused):
    """A file could not be read or written."""


class Damaged(FileProblem):
    """A file is not a whole campaign."""


class ExpectationFailed(Exception):
    """A script's `expect` or `refused` line did not hold."""


def harmless(text: str) -> str:
    """Someone's words, without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def warn(message: str) -> None:
    """For what the GM must be told, though nothing is refused."""
    print(harmless(message), file=sys.stderr)


def quoted(text: str) -> str:
    """Someone's words, made short and harmless enough to repeat in a message."""
    return f"'{harmless(text[:60])}{'…' if len(text) > 60 else ''}'"


def listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = list(words) or ["nothing"]
    return f"{', '.join(others)} {last} {final}" if others else final


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """The known word that it is most like, or "" if none is like enough. A `likeness` of 1 asks for the same word."""
    from difflib import get_close_matches

    by_lower = {each.lower(): each for each in known}
    return "".join(map(by_lower.__getitem__, get_close_matches(word.lower()[:60], by_lower, 1, likeness)))


def unknown(what: str, word: str, known: Iterable[str]) -> Invalid:
    """The error for a word that is not among the known ones. It suggests the nearest."""
    by_lower = {each.lower(): each for each in known}
    if meant := nearest(word, by_lower.values()):
        return Misspelt(f"Unknown {what} {quoted(word)}. Did you mean {quoted(meant)}?")
    if 0 < len(by_lower) <= 24:
        return Invalid(f"Unknown {what} {quoted(word)}. Use {listed(by_lower.values(), 'or')}.")
    return Invalid(f"Unknown {what} {quoted(word)}.")


def already_exists(path: Path) -> FileProblem:
    return FileProblem(f"{path} already exists, and is left as it is.")


def cannot_be_made(path: Path, error: OSError) -> FileProblem:
    return FileProblem(f"{path} cannot be made: {error.strerror}.")


def damaged_at(entry: int) -> Damaged:
    return Damaged(f"The campaign file is damaged at entry {entry}. See: bloodied restore.")


def unforeseen(error: Exception) -> str:
    """The last resort. A command is one transaction, so even then none is half saved."""
    return f"A fault in bloodied or a plug-in stopped that ({type(error).__name__}: {quoted(str(error))})."
