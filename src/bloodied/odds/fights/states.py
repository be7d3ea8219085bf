"""What a fight needs to know of each numbered state, as arrays, so that the sampler can look it up for all its runs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bloodied.engine.creature import Creature
from bloodied.engine.effects import after_turn_change
from bloodied.engine.strikes import Defender
from bloodied.engine.timers import is_turn_idle
from bloodied.engine.uses import turn_may_refill
from bloodied.odds.fights.setting import RoundGoesBy
from bloodied.odds.states import Numbering
from bloodied.probability.arrays import Ints, distinct
from bloodied.probability.memo import Numbers
from bloodied.table import tactics
from bloodied.table.attacks import Readiness, readiness
from bloodied.table.table import Table

Priority = Callable[[Creature], float]
Bools = NDArray[np.bool_]


class StateArrays:
    """Each array is indexed by a state's number, and holds a value only for those that have been `learn`t."""

    up: Bools
    readiness: Ints
    defender: Ints
    turn_starts: Bools
    """The start of its own turn could change it."""
    refills: Bools
    """It has used something that could come back then."""
    turn_ends: Bools
    """The end of the turn under way, whoever's that is, could change it."""
    ages: Bools
    """The time between two rounds could change it."""
    priorities: list[NDArray[np.float32]]

    def __init__(
        self, numbering: Numbering, table: Table, between: RoundGoesBy, priorities: Sequence[Priority]
    ) -> None:
        self.numbering, self.table, self.between, self.priority_functions = numbering, table, between, priorities
        self.readinesses: Numbers[Readiness] = Numbers()
        self.defenders: Numbers[Defender] = Numbers()
        self.known = np.zeros(0, bool)
        types = [bool, np.int64, np.int64, bool, bool, bool, bool, *[np.float32] * len(priorities)]
        self._name([np.zeros(0, each) for each in types])

    def _name(self, columns: list[NDArray[Any]]) -> None:
        self.columns = columns
        self.up, self.readiness, self.defender, self.turn_starts, self.refills, self.turn_ends, self.ages = columns[:7]
        self.priorities = columns[7:]

    def _row(self, number: int) -> tuple[Any, ...]:
        it = self.numbering.owners[number].creature(number)
        system, state = it.system, it.state
        idle = is_turn_idle(system, self.table.options[system.id], self.between.seconds, state)
        return (
            tactics.is_up(it),
            self.readinesses[readiness(it)],
            self.defenders[Defender.of(system, state)],
            not idle or bool(system.turn_ends),
            turn_may_refill(it),
            it.in_turn or any(after_turn_change(each, "") is not each for each in it.effects),
            self.between.matters_to(it),
            *[priority(it) for priority in self.priority_functions],
        )

    def learn(self, numbers: Ints) -> None:
        if (short := len(self.numbering) - len(self.known)) > 0:
            more = short + len(self.known) + 256
            self.known = np.append(self.known, np.zeros(more, bool))
            self._name([np.append(each, np.zeros(more, each.dtype)) for each in self.columns])
        if not (known := self.known.take(numbers)).all():
            new = distinct(numbers[~known])[0]
            self.known[new] = True
            for column, values in zip(self.columns, zip(*map(self._row, new), strict=True), strict=True):
                column[new] = values
