"""An entry of the log: one accepted command, with all that replaying it would need."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct, field

from bloodied.campaign.reports.day_summaries import Day, accounts
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Question, Report, sentences
from bloodied.kit import DAY, MINUTE
from bloodied.kit.fields import typed_in_words
from bloodied.language.line import Line
from bloodied.table.turn_order import TurnChange

RECORD_VERSION = 5
"""Raise it if a command in a log would come to mean something else."""
FIRST_IN_FORMAT_2 = 3
FIRST_TO_LENGTHEN_RESTS = 4
FIRST_TO_NUMBER_ON = 5


class CommandRecord(Struct, frozen=True, omit_defaults=True):
    """What a command did, beside its dice: all that a replay must keep. Its lines carry the ids that they meant."""

    lines: tuple[Line, ...]
    in_order: bool = False
    """Each line was bound to the table as those before it had left it. An import's are all bound at the start."""
    turn: TurnChange | None = None
    too_busy: tuple[str, ...] = ()
    """Those whom a rest passed over because they had an open question."""
    names: dict[str, str] = {}
    """By id, what it called each creature that it added."""
    late_initiatives: tuple[tuple[str, int], ...] = ()
    """Each initiative roll that it left owing, answered or withdrew: the creature's id, and the entry that asked."""
    elapsed: int = 0
    stopped: bool = False
    """Time was still to pass when it ended."""
    went_on: bool = False
    began: int | None = None
    """The clock at which the time that passed in it began."""
    version: int = field(default=1, name="grammar")
    pins: dict[str, tuple[str, str]] = {}
    """In format 1: the id and the name that each word meant."""

    @property
    def ids(self) -> set[str]:
        return {id for line in self.lines for arg in line.args for id in arg.ids}


class Revision(Struct, frozen=True, omit_defaults=True):
    """What an `amend`, `strike` or `insert` did. `throws` are all the dice of the entries from `start` on.

    An `answer` is a late roll for the `target` entry, which changed what the entries after that one did.
    """

    action: Literal["amend", "strike", "insert", "answer"]
    target: int
    start: int
    text: str
    record: CommandRecord = field(name="deed")
    throws: tuple[Throw, ...] = ()
    void: tuple[Throw, ...] = ()
    reached: tuple[str, ...] = ()
    """The creatures whose story changed. `retold` is their part in each entry now."""
    retold: dict[int, tuple[Report, ...]] = {}
    changed: tuple[int, ...] = ()
    refused: dict[int, str] = {}
    arrived: tuple[str, ...] = ()
    """The creatures that it put at the table, or moved between the party and the foes."""
    in_words: str = ""
    """Its `text` in words. It is stored because wording a command needs its system, and showing the log does not."""

    def remarks(self, by: int) -> Iterator[tuple[int, str]]:
        """What the log says beside each earlier entry that this touched."""
        text = self.in_words or typed_in_words(self.text)
        did = {"amend": f"Amended by entry {by} to: {text}", "strike": f"Struck by entry {by}."}
        did["insert"] = f"Entry {by} put before this: {text}"
        if self.action in did:
            yield self.target, did[self.action]
        for number in self.changed:
            if now := " ".join(explanation(self.retold.get(number, ())[:4])):
                yield number, f"{'As played' if number == by else f'Since entry {by}'}: {now}"
        yield from ((number, f"Refused since entry {by}. {why}") for number, why in self.refused.items())
        for throw in self.void:
            yield throw.entry, f"Not needed since entry {by}: {throw.in_words()}."


class Heading(Struct, frozen=True):
    """The part of an entry that is quick to read."""

    text: str
    when: int


class Entry(Struct, frozen=True, omit_defaults=True):
    """`str(entry)` is its explanation."""

    number: int
    text: str
    kind: Literal["command", "undo", "redo", "amend"]
    when: int
    """The real time, in seconds since 1970."""
    clock: int
    """The table's clock as it began."""
    reports: tuple[Report, ...] = ()
    throws: tuple[Throw, ...] = ()
    record: CommandRecord | None = field(default=None, name="deed")
    revision: Revision | None = None
    # The entries in force form a chain, and so do the undos that can be redone.
    top: int = 0
    """The latest entry in force once this one was made."""
    follows: int = 0
    """For an undo, the undo below it. For any other, the entry in force below it."""
    redo: int = 0
    """The undo that a redo would take back."""
    target: int = 0
    """The entry that it undid or redid."""
    # These two are filled in when the log is read.
    undone: bool = False
    remarks: tuple[str, ...] = ()
    """What later corrections have made of it."""

    @property
    def questions(self) -> dict[str, Question]:
        """The questions that it left open, by the creature's name."""
        last = {report.name: report for report in self.reports if report.question or report.after}
        return {name: report.question for name, report in last.items() if report.question}

    @property
    def accounts(self) -> dict[str, list[Day]]:
        """If much time passed, this sums up each creature's days. Otherwise it is empty."""
        if not self.record or self.record.began is None or self.record.elapsed < MINUTE:
            return {}
        return accounts(self.reports, self.record.began) if self.record.elapsed >= DAY or len(self.reports) > 20 else {}

    @property
    def beside_accounts(self) -> list[Report]:
        """The reports that `accounts` leave out: the table's own words, and questions."""
        return [report for report in self.reports if not (report.before and report.after)]

    def __str__(self) -> str:
        days = [f"{name}: {day}" for name, each in self.accounts.items() for day in each]
        return "\n".join([*days, *explanation(self.beside_accounts if days else self.reports)])


def explanation(reports: Sequence[Report]) -> Iterator[str]:
    for report in reports:
        said = [f"{text} [{rules}]" if rules else text for rules, text in sentences(report.notes)]
        said += [f"{report.question} [{report.question.rule}]"] if report.question else []
        yield (f"{report.name}: " if report.name else "") + " ".join(said)
