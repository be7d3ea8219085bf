"""The record of a step: the notes that explain it, the question that it waits on, and how the creature stood."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from bloodied.kit import signed
from bloodied.kit.view import Tone


class Note(Struct, frozen=True, omit_defaults=True):
    """One sentence, or with an `amount` one row of a hit's arithmetic."""

    rule: str
    text: str
    amount: int | None = None
    defence: str = ""
    """What took the row's amount off the hit, if armor or the like did."""
    kind: Literal["", "event", "check", "change", "figures"] = ""
    """What a rule's sentence tells: an event, how a check went, a value before and after, or any other working.

    It is empty for a row, for the table's own words, and in entries that were stored before notes had kinds.
    """
    why: str = ""
    """For a check, what it was for."""
    result: str = ""
    """For a check, its grade in words."""


class Band(Struct, frozen=True, array_like=True):
    """A run of a die's faces that have one result."""

    low: int
    high: int
    result: str
    tone: Tone = "plain"


class Question(Struct, frozen=True, omit_defaults=True):
    """A real die or a decision that a creature's rules are waiting for. `notes` say what led to it.

    A `total` also takes a bonus or a total, and a `check` those or a verdict. A `number` is a question for the GM.
    """

    kind: Literal["check", "total", "roll", "choice", "number"]
    rule: str
    why: str
    sides: tuple[int, ...] = ()
    need: str = ""
    answers: tuple[str, ...] = ()
    default: str = ""
    notes: tuple[Note, ...] = ()
    id: str = ""
    """Tells it from the creature's next question, however alike they are. An answer may name it."""
    bands: tuple[Band, ...] = ()
    """For a check, what each face would mean with no situational bonus."""
    faces: tuple[int, ...] = ()
    """Those of the roll's earlier dice. `sides` has only the dice that are still to be rolled."""

    @property
    def dice(self) -> str:
        runs = ((sides, len(list(run))) for sides, run in groupby(self.sides))
        return " and ".join(f"{count if count > 1 else ''}d{sides}" for sides, count in runs)

    def __str__(self) -> str:
        if self.sides:
            return f"{self.why}: roll {self.dice}{'. ' if self.need else ''}{self.need}."
        return f"{self.why} ({', '.join(self.answers) or f'such as {self.default}'})"


class Standing(Struct, frozen=True, array_like=True):
    hp: int
    max_hp: int
    status: str
    conscious: bool


class Appearance(Struct, frozen=True, omit_defaults=True):
    """What a recap needs of a creature's card."""

    looks: str
    lasting: tuple[str, ...] = ()
    player: bool = False
    hidden: bool = False
    revealed: bool = False
    alias: str = ""


class Report(Struct, frozen=True, omit_defaults=True):
    """What happened to one creature in one step, or with no `who` to the table."""

    who: str
    name: str
    clock: int
    notes: tuple[Note, ...]
    before: Standing | None = None
    after: Standing | None = None
    question: Question | None = None
    gm_only: bool = False
    """The creature's own player is not told."""
    appearance: Appearance | None = None
    unhealed_since: int | None = None
    """Set if this is no step, but says why the time that passed from that clock has left the creature unhealed."""

    @property
    def hurts(self) -> bool:
        """A hit counts even if it took no HP."""
        before, after = self.before, self.after
        if not before or not after:
            return False
        falls = before.conscious and not after.conscious
        return after.hp < before.hp or falls or any(note.amount for note in self.notes)


def sentences(notes: Sequence[Note]) -> Iterator[tuple[str, str]]:
    """Gives the rule ids and the text of each sentence. The rows of a hit are joined into one sum."""
    for is_row, run in groupby(notes, lambda note: note.amount is not None):
        if not is_row:
            yield from ((note.rule, note.text) for note in run)
            continue
        rows = list(run)
        text = ", ".join(f"{signed(row.amount or 0)} {row.text}" for row in rows).removeprefix("+")
        if len(rows) > 1:
            text += f": {signed(sum(row.amount or 0 for row in rows)).removeprefix('+')}"
        yield " ".join(dict.fromkeys(row.rule for row in rows)), f"{text}."
