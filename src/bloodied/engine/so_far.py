"""What a step that waits for a roll has already done, though the creature's state is still from before it."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from bloodied.engine.creature import CommandJob, Creature
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.reports import Note
from bloodied.engine.table_runner import TableRunner
from bloodied.errors import Refused
from bloodied.kit import Meter


def _changes(notes: Iterable[Note]) -> list[Note]:
    return [note for note in notes if note.kind == "change"]


def hp_so_far(creature: Creature) -> Meter | None:
    """The hit points, if they were changed before the roll was asked for, as they are before a concentration save.

    The step is finished with dice of no account. That tells nothing of them unless it goes on to change more.
    """
    if not creature.question or not isinstance(creature.queue[0], CommandJob):
        return None
    if told := _changes(creature.question.notes):
        runner = TableRunner(DiceSupply(SeededDice(0), creature.kept), 1)
        rolling = replace(creature, queue=creature.queue[:1], settings=replace(creature.settings, dice="auto"))
        with suppress(Refused):
            after = runner.resume(rolling)
            if not after.question and told == _changes(note for each in runner.reports for note in each.notes):
                return creature.system.view(after.state).meters[0]
    return None
