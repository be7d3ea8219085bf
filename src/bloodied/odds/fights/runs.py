"""Everyone's state in every run of a sampled fight, and picking targets among them.

A creature is known here by its index. Arrays have a row for each run, and a place in one is `run * count + index`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bloodied.odds.fights.states import StateArrays
from bloodied.probability.arrays import Ints
from bloodied.table.tactics import Aim

SIDES = ("party", "foes", "")
NOBODY = -1
_TRIES = 3
"""How often a random target is tried for by a blind pick. Listing those who could be picked costs far more."""


class Runs:
    def __init__(self, numbers: Ints, sides: Sequence[str], states: StateArrays, random: np.random.Generator) -> None:
        """`sides` has each index's side. Those of one side are next to each other, in the order added."""
        self.states, self.random = states, random
        self.size, self.count = numbers.shape
        self.numbers = numbers.ravel()
        states.learn(self.numbers)
        self.side_of = np.array([SIDES.index(side) for side in sides])
        self.spans = {side: (sides.index(side), sides.index(side) + sides.count(side)) for side in set(sides)}
        up = states.up.take(numbers)
        self.ups = np.stack([up[:, self.side_of == side].sum(1) for side in range(len(SIDES))])
        """How many of each side are up, in each run."""
        self.priorities = [each.take(self.numbers) for each in states.priorities]
        self.fallen: list[Ints] = []
        """The places of those who have stopped being up, since this was last emptied."""

    def put(self, places: Ints, before: Ints, after: Ints) -> None:
        """There is at most one place for each run."""
        states = self.states
        states.learn(after)
        self.numbers[places] = after
        for held, priority in zip(self.priorities, states.priorities, strict=True):
            held[places] = priority.take(after)
        is_up = states.up.take(after)
        if len(changed := (is_up != states.up.take(before)).nonzero()[0]):
            places, is_up = places.take(changed), is_up.take(changed)
            runs, who = np.divmod(places, self.count)
            self.ups[self.side_of.take(who), runs] += 2 * is_up - 1
            self.fallen.append(places[~is_up])

    def _at_random(self, held: NDArray[np.float32], runs: Ints, low: int, high: int) -> Ints:
        picked, left = np.full(len(runs), NOBODY), np.arange(len(runs))
        for _ in range(_TRIES):
            if len(left) * (high - low) < 1000:
                break
            picked[left] = who = self.random.integers(low, high, len(left))
            left = left.take((held.take(runs.take(left) * self.count + who) == np.inf).nonzero()[0])
        if not len(left):
            return picked
        so_far = (held.reshape(-1, self.count)[runs.take(left), low:high] < np.inf).cumsum(1, np.int16)
        nth = (self.random.random(len(left)) * so_far[:, -1]).astype(np.int16)
        picked[left] = np.where(so_far[:, -1], (so_far > nth[:, None]).argmax(1) + low, NOBODY)
        return picked

    def _one(self, aim: Aim, held: NDArray[np.float32], runs: Ints) -> Ints:
        low, high = self.spans[aim.side]
        if aim.at_random:
            return self._at_random(held, runs, low, high)
        who: Ints = held.reshape(-1, self.count).take(runs, 0)[:, low:high].argmin(1) + low
        who[held.take(runs * self.count + who) == np.inf] = NOBODY
        return who

    def pick(self, aim: Aim, runs: Ints, counts: Ints) -> list[tuple[Ints, Ints]]:
        """For each first target, second target and so on: which of the `runs` have one, and who it is."""
        held = self.priorities[self.states.priority_functions.index(aim.priority)]
        which = self.ups[SIDES.index(aim.side)].take(runs).nonzero()[0]
        picks, set_aside = [], []
        while len(which):
            who = self._one(aim, held, runs.take(which))
            if who.min() == NOBODY:
                which, who = which[who != NOBODY], who[who != NOBODY]
            picks += [(which, who)] if len(which) else []
            more = (counts.take(which) > len(picks)).nonzero()[0]
            if not len(which := which.take(more)):
                break
            places = runs.take(which) * self.count + who.take(more)
            set_aside.append((places, held.take(places)))
            held[places] = np.inf
        for places, priorities in set_aside:
            held[places] = priorities
        return picks
