"""What a hit or healing would do, by the real rules. It rolls no die: it gives the range, and stops at any check."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bloodied import Campaign, Entry
from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Creature
from bloodied.engine.reports import Note, Question, sentences
from bloodied.engine.so_far import hp_so_far
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.table.operations import amounts_of
from bloodied.table.table import Table
from bloodied.table.verbs.system_command import SystemCommand


class Outcome(NamedTuple):
    """For one way that the dice could fall. `hp` is None if it hangs on the `question`, or the hit must wait."""

    notes: tuple[Note, ...]
    hp: int | None
    question: Question | None

    @property
    def working(self) -> str:
        return " ".join(
            text for _, text in sentences([it for it in self.notes if it.amount is not None or it.kind == "figures"])
        )

    @property
    def changes(self) -> list[str]:
        return [note.text for note in self.notes if note.kind == "change"]

    @property
    def events(self) -> list[str]:
        return [note.text for note in self.notes if note.amount is None and note.kind in ("", "event", "check")]


class Preview(NamedTuple):
    """The `least` and the `most` that the dice could give. They are the same for a plain number."""

    id: str
    name: str
    hp: int
    max_hp: int
    least: Outcome
    most: Outcome


def _asking(table: Table, creatures: Iterable[Creature]) -> Table:
    changed = {each.id: replace(each, settings=replace(each.settings, dice="ask")) for each in creatures}
    return replace(table, creatures=table.creatures | changed)


def _outcome(before: Creature, entry: Entry, table: Table) -> Outcome:
    reports, after = [each for each in entry.reports if each.who == before.id], table.creatures[before.id]
    if before.question and after.queue != before.queue:
        return Outcome((Note("", f"This would wait for an answer ({before.question.why})."),), None, None)
    if before.question or not (question := after.question):
        return Outcome(tuple(note for each in reports for note in each.notes), after.state.hp, None)
    so_far = hp_so_far(after)
    return Outcome(
        tuple(note for each in reports for note in each.notes), int(so_far.value) if so_far else None, question
    )


def _extreme_faces(table: Table, line: Line) -> list[Line]:
    """The line with its amounts' dice at their least, and at their most."""
    command = Binder(table).bind(line).command
    actions = [it.action for it in command.targets] if isinstance(command, SystemCommand) else []
    amounts = next((amounts_of(it.command) for it in actions if isinstance(it, RunCommand)), ())
    terms = [term for amount in amounts if amount.dice for term in amount.dice.terms for _ in range(term.count)]
    faces = ([it.sides if it.sign == sign else 1 for it in terms] for sign in (-1, 1))
    return [Line((*line.args, Arg(",".join(map(str, each)), "rolls"))) for each in faces] if terms else [line]


def previews(campaign: Campaign, table: Table, line: Line, targets: Sequence[Creature]) -> list[Preview]:
    """`table` need not be the campaign's own. A refusal is raised, as it would be for the hit itself."""
    plays = [campaign.try_together(_asking(table, targets), [each]) for each in _extreme_faces(table, line)]
    return [
        Preview(it.id, it.name, it.state.hp, it.state.max_hp, _outcome(it, *plays[0]), _outcome(it, *plays[-1]))
        for it in targets
        if not it.is_marker
    ]
