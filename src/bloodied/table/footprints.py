"""Which creatures a plan reads and writes, going by what its operations declare."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from bloodied.engine.actions import RunCommand, RunTableStep
from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import Elapse, Passive
from bloodied.engine.timers import TURN
from bloodied.table.operations import (
    Apply,
    Edit,
    ForEach,
    GiveInitiative,
    If,
    Measure,
    Operation,
    PassTime,
    PlayOut,
    Read,
    Say,
    SetScene,
)
from bloodied.table.table import Table


class Footprint:
    def __init__(self, plan: list[Operation], table: Table) -> None:
        self.reads: set[str] = set()
        """Those whose states decide what happens to others."""
        self.writes: set[str] = set()
        self.vetoes: set[str] = set()
        """Those who could, by a refusal or a measure, change what the command does to others."""
        self.leaves_effect: set[str] = set()
        """Those that it may leave with an effect or an open turn, which a later change of turn could end."""
        self.changes_turn = False
        """It ends or starts a turn, which can end anyone's effects. See `add_changes_of_turn`."""
        self.changes_table = False
        """It may change the roster, the options, the turn or the clock."""
        self.passes_time = False
        self._add_plan(plan, table, is_last=True)

    def _add_plan(self, plan: list[Operation], table: Table, is_last: bool) -> None:
        for at, operation in enumerate(plan, 1):
            self._add(operation, table, is_last=is_last and at == len(plan))

    def _add(self, operation: Operation, table: Table, is_last: bool) -> None:
        match operation:
            case Apply():
                targets = [each for each in operation.targets if each.action]
                self.writes.update(each.id for each in targets)
                required = [each for each in targets if not each.optional]
                self.vetoes.update(
                    each.id for each in required or (() if is_last or operation.may_miss_all else targets)
                )
                for each in targets:
                    if each.action and each.action.leaves_effect(table.creatures[each.id].system):
                        self.leaves_effect.add(each.id)
            case ForEach() if isinstance(operation.action, Passive) and not isinstance(operation.action, Elapse):
                self.changes_turn = True
            case ForEach(action=RunTableStep()):
                self.writes.update(operation.only or ())
            case ForEach():
                self.changes_table |= isinstance(operation.action, Elapse)
                self._add_time(table, operation.only)
            case PassTime() | SetScene() | If() | PlayOut():
                # What these lead to depends on whose turn it is, which is not known in advance.
                self.changes_table = True
                self._add_time(table, None)
                if isinstance(operation, If | PlayOut):
                    self.reads.update(table.creatures)
                self.changes_turn |= isinstance(operation, PlayOut)
            case Edit():
                self.changes_table = True
                self.reads.update(operation.reads)
                self.writes.update(operation.reads)
            case Measure():
                self.vetoes.update(operation.ids)
                self._add_plan(list(operation.then(0)), table, is_last)
            case Read():
                self.reads.add(operation.who)
                self.writes.update((operation.who, *operation.reaches))
                self.vetoes.update((operation.who, *operation.reaches))
            case GiveInitiative():
                self.changes_table = True
                self.reads.update(operation.ids if operation.adds_bonus else ())
            case Say():
                pass
            case _:
                assert_never(operation)

    def _add_time(self, table: Table, only: tuple[str, ...] | None) -> None:
        ids = table.creatures if only is None else only
        self.passes_time = True
        self.writes.update(ids)
        self.vetoes.update(id for id in ids if not table.creatures[id].system.never_refuses_time)
        for creature in map(table.creatures.__getitem__, ids):
            # It may come to have a turn that is still open, or an effect from its routine.
            if any(RunCommand(command).leaves_effect(creature.system) for command in (TURN, *creature.day.day())):
                self.leaves_effect.add(creature.id)


def add_changes_of_turn(footprints: Sequence[Footprint], creatures: Mapping[str, Creature]) -> None:
    """Completes the footprints of all the commands that are to be played, in whatever order, on these creatures."""
    timing = {id for id, each in creatures.items() if each.effects or each.in_turn}
    timing = timing.union(*(each.leaves_effect for each in footprints))
    for footprint in (each for each in footprints if each.changes_turn):
        footprint.writes |= timing
        footprint.vetoes.update(id for id in timing if not creatures[id].system.never_refuses_time)
