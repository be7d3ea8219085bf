"""The errors that users see. Each message is one line that names the cause."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Self

SEE_RESTORE = "See: bloodied restore."


class Refused(Exception):
    """A command was not carried out, and nothing changed.

    The `cause` stands by itself, in plain words. The `advice` says what to type instead, so a form leaves it out.
    """

    code = "refused"
    """For programs to branch on. Messages may be reworded, but codes stay as docs/bots.md lists them."""

    advice = ""

    def __init__(self, *cause: object, advice: str = "") -> None:
        super().__init__(*cause)
        self.advice = advice

    @property
    def cause(self) -> str:
        """One line, even if it repeats a name from a file or a path that holds a line break."""
        return " ".join(super().__str__().splitlines())

    def __str__(self) -> str:
        return " ".join([self.cause, *self.advice.splitlines()])

    def prefixed(self, start: str) -> Self:
        """The same error, with these words before its cause."""
        error = type(self)(f"{start} {self.cause}")
        error.advice = self.advice
        return error


class Invalid(Refused):
    """The input makes no sense, however the table stands: a typo, or a value out of range."""

    code = "invalid"


class Misspelt(Invalid):
    """A word is unknown, and the message suggests the one that was meant."""

    code = "misspelt"


class NoSuchCreature(Invalid):
    """No creature goes by that `word`."""

    code = "no-such-creature"

    def __init__(self, message: str, word: str = "", advice: str = "") -> None:
        super().__init__(message, advice=advice)
        self.word = word


class NotThere(Invalid, LookupError):
    """A name was looked up in a result that does not have it."""

    code = "not-found"


class Ambiguous(Invalid):
    """A target fits more than one creature."""

    code = "ambiguous"


class Broken(Invalid):
    """A plug-in is at fault, not the command."""

    code = "broken-plug-in"


class NothingAsked(Refused):
    """An answer was given, but no question is open."""

    code = "nothing-asked"


class StaleQuestion(Refused):
    """An answer was meant for a question that has been answered, and another is open."""

    code = "stale-question"


class NotAllowed(Refused):
    """It is not for a player to do, or to see."""

    code = "not-allowed"


class Gone(Refused):
    """A player's character has left the table, or is no longer a player's."""

    code = "gone"


class Busy(Refused):
    """The same request may succeed in a moment."""

    code = "busy"


class FileProblem(Refused):
    """A file could not be read or written."""

    code = "file-problem"


class Damaged(FileProblem):
    """A file is not a whole campaign."""


class Unforeseen(Refused):
    """It stands in for an error that nothing foresaw, where a traceback would be of no use or would tell secrets."""

    code = "fault"


class ExpectationFailed(Exception):
    """A script's `expect` or `refused` line did not hold."""

    code = "expectation-failed"


def bare_copy(error: Refused, message: str = "") -> Refused:
    """An error with the same code that holds only its words: no chained error, no traceback and no other attribute."""
    kind: type[Refused] = next(each for each in type(error).__mro__ if each.__module__ == __name__)
    return kind(message) if message else kind(error.cause, advice=error.advice)


def error_json(error: Refused | ExpectationFailed) -> dict[str, str]:
    return {"error": str(error), "code": error.code}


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


def squashed(text: str) -> str:
    """Only its letters and digits, in lower case, since nobody remembers the marks in Max_HP or Will-o'-Wisp."""
    return re.sub(r"[\W_]+", "", text.casefold())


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


def no_system() -> Invalid:
    return Invalid("Choose a rule system first.", advice="Say: system ID.")


def already_exists(path: Path) -> FileProblem:
    return FileProblem(f"{path} already exists, and is left as it is.")


def cannot_be_made(path: Path, error: OSError) -> FileProblem:
    return FileProblem(f"{path} cannot be made: {error.strerror}.")


def damaged_at(entry: int) -> Damaged:
    return Damaged(f"The campaign file is damaged at entry {entry}.", advice=SEE_RESTORE)


def unforeseen(error: Exception) -> str:
    """The last resort. A command is one transaction, so even then none is half saved."""
    return f"A fault in bloodied or a plug-in stopped that ({type(error).__name__}: {quoted(str(error))})."
