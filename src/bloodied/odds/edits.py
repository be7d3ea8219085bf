"""An `Edit` is carried out at a real table, once for each combination of the states that it reads."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.timers import reconcile
from bloodied.odds.contexts import ForkingDice
from bloodied.odds.layouts import Layout, Layouts
from bloodied.probability.budget import CREATURE, TABLE, Budget
from bloodied.probability.forks import Forks
from bloodied.probability.memo import Numbers
from bloodied.probability.transition import Transition
from bloodied.table.operations import Edit
from bloodied.table.play import Play
from bloodied.table.table import Table

FEW_STEPS = 20
"""The usual effort of an edit covers this many rules. A whole fight may run far more."""


class Edited(NamedTuple):
    layout: Layout
    numbers: tuple[tuple[int, int], ...]
    """Each slot that is written, with its new number. That of a creature that has left is 0."""


class _PartPlay(Play):
    """Only some of its creatures are real. The others stand in for theirs."""

    real: Collection[str] = ()

    def follows_together(self, ids: Collection[str]) -> bool:
        return all(id in self.real for id in ids)


class EditTransition(Transition[tuple[int, ...]]):
    """A start is the numbers in `slots`. An outcome is a number from `results`."""

    def __init__(self, layouts: Layouts, layout: Layout, edit: Edit, entry: int, timed: bool, budget: Budget) -> None:
        super().__init__(budget)
        self.layouts = layouts
        self.layout = layout
        self.edit = edit
        self.entry = entry
        self.timed = timed
        self.effort = TABLE + CREATURE * len(layout.roster)
        self.reads = [id for id in edit.reads if id in layout.states]
        self.slots = [layouts.slots[id] for id in self.reads]
        self.results: Numbers[Edited] = Numbers()

    def _table(self, start: tuple[int, ...]) -> Table:
        creatures = dict(self.layout.table.creatures)
        for id, number in zip(self.reads, start, strict=True):
            it = self.layout.states[id].creature(number)
            timers = reconcile(it.system, it.state, it.timers)
            creatures[id] = replace(
                creatures[id], state=it.state, timers=timers, effects=it.effects, in_turn=it.in_turn, used=it.used
            )
        return replace(self.layout.table, creatures=creatures)

    def run(self, start: tuple[int, ...], forks: Forks) -> int:
        layouts, before = self.layouts, self.layout
        play = _PartPlay(self._table(start), DiceSupply(ForkingDice(forks, layouts.follows)), self.entry)
        play.real = self.reads
        self.edit.function(play)
        self.budget.spend(TABLE * max(0, play.runner.steps_taken - FEW_STEPS))
        after = layouts.of(play.table, before)
        written = sorted((after.states.keys() ^ before.states.keys()).union(self.reads))
        numbers = (
            (layouts.slots[id], after.states[id].number_of(play.creatures[id], self.timed) if id in after.states else 0)
            for id in written
        )
        return self.results[Edited(after, tuple(numbers))]
