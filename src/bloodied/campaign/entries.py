"""An entry of the log: one accepted command, with all that replaying it would need."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from bloodied.engine.reports import Question, Report, sentences
from bloodied.engine.tray import Throw
from bloodied.language.line import Line
from bloodied.language.targets import Pins


class Deed(Struct, frozen=True, omit_defaults=True):
    """What was ordered, and the circumstances that a replay must keep."""

    lines: tuple[Line, ...]
    pins: Pins = {}
    deferred: tuple[str, ...] = ()
    elapsed: int = 0
    stopped: bool = False
    """Time was still to pass when it ended."""


class Entry(Struct, frozen=True, omit_defaults=True):
    """`str(entry)` is its explanation."""

    number: int
    text: str
    kind: Literal["command", "undo", "redo"]
    when: int
    """The real time, in seconds since 1970."""
    clock: int
    """The table's clock as it began."""
    reports: tuple[Report, ...] = ()
    throws: tuple[Throw, ...] = ()
    deed: Deed | None = None
    # The entries in force form a chain, and so do the undos that can be redone.
    top: int = 0
    """The latest entry in force once this one was made."""
    follows: int = 0
    """For an undo, the undo below it. For any other, the entry in force below it."""
    redo: int = 0
    """The undo that a redo would take back."""
    target: int = 0
    """The entry that it undid or redid."""
    undone: bool = False
    """Set when the log is read."""

    @property
    def questions(self) -> dict[str, Question]:
        """The questions that it left open, by the creature's name."""
        last = {report.name: report for report in self.reports if report.question or report.after}
        return {name: report.question for name, report in last.items() if report.question}

    def __str__(self) -> str:
        return "\n".join(explanation(self.reports))


def explanation(reports: Sequence[Report]) -> Iterator[str]:
    for report in reports:
        said = [f"{text} [{rules}]" if rules else text for rules, text in sentences(report.notes)]
        said += [f"{report.question} [{report.question.rule}]"] if report.question else []
        yield (f"{report.name}: " if report.name else "") + " ".join(said)
