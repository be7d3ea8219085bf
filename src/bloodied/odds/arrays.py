"""The sampler's tables. Each answers for an array of keys at once, and calls Python only for a key that is new."""

from array import array
from collections.abc import Callable, Hashable
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bloodied.dice import Dice
from bloodied.odds.budget import OverBudget
from bloodied.odds.forks import RandomFork
from bloodied.odds.memo import Memo
from bloodied.odds.transitions import REFUSED, Transition

Ints = NDArray[np.int64]
SHIFT = 32
LOW = (1 << SHIFT) - 1
"""Two numbers make one key as `high << SHIFT | low`."""
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads nearby keys far apart.
_UNKNOWN, _LISTED = REFUSED - 1, REFUSED - 2
_FIRST_LISTING = 8


def rolled(dice: Dice, runs: int, random: np.random.Generator) -> Ints:
    totals = np.full(runs, dice.flat)
    for term in dice.terms:
        faces = random.integers(1, term.sides + 1, (term.count, runs), np.int16)
        if term.keep < term.count:
            faces.sort(axis=0)
            faces = faces[: term.keep] if term.lowest else faces[-term.keep :]
        totals += term.sign * faces.sum(axis=0, dtype=np.int64)
    return totals.clip(0)


class ArrayMemo:
    """Remembers a function of keys that are not negative.

    A dict holds every value. In front of it, each key has one place in two arrays, which a later key may take over.
    """

    def __init__(self, work_out: Callable[[int], int]) -> None:
        self.known = Memo(work_out)
        self._resize(6)

    def _resize(self, bits: int) -> None:
        self.shift = np.uint64(64 - bits)
        self.keys = np.full(1 << bits, -1)
        self.values = np.zeros(1 << bits, np.int64)

    def __call__(self, keys: Ints) -> Ints:
        if len(self.keys) < min(8 * len(self.known), 1 << 20):
            self._resize(len(self.known).bit_length() + 4)
        places = (keys.view(np.uint64) * _SCATTER >> self.shift).view(np.int64)
        values = self.values.take(places)
        missed = np.flatnonzero(self.keys.take(places) != keys)
        if len(missed):
            keys, places = keys.take(missed), places.take(missed)
            self.keys[places] = keys
            # Of several keys with one place, the one that was written last is looked up first, and keeps the place.
            taken = np.unique(places)
            self.values[taken] = list(map(self.known.__getitem__, self.keys.take(taken).tolist()))
            found = self.values.take(places)
            others = np.flatnonzero(self.keys.take(places) != keys)
            found[others] = list(map(self.known.__getitem__, keys.take(others).tolist()))
            values[missed] = found
        return values


class Cells:
    """Draws an outcome for each key. A key stands for one transition from one start, and has one cell.

    A cell that few runs have reached is rolled for each, by running the rule. Once enough have, its outcomes are
    listed, and drawing one is a search. A cell whose rule rolls nothing needs neither.
    """

    def __init__(self, meaning: Callable[[int], tuple[Transition[Any], Hashable]], forks: RandomFork) -> None:
        self.meaning = meaning
        self.forks = forks
        self.cell_of = ArrayMemo(self._new_cell)
        self.cells: list[tuple[Transition[Any], Hashable]] = []
        self.results = array("q")
        """For each cell, its one outcome, or that it is `_LISTED` or `_UNKNOWN`."""
        self.until_listing: list[int] = []
        self.visits: list[int] = []
        self.listing_place = array("q")
        """For each listed cell, how many were listed before it."""
        self.bounds = array("d")
        """For each listed outcome, its cell's `listing_place` plus the chance of it or an earlier one of that cell."""
        self.outcomes = array("q")
        self.listed = 0

    def _new_cell(self, key: int) -> int:
        self.cells.append(self.meaning(key))
        self.results.append(_UNKNOWN)
        self.listing_place.append(0)
        self.visits.append(0)
        self.until_listing.append(_FIRST_LISTING)
        return len(self.cells) - 1

    def _list(self, cell: int) -> None:
        """Gives up, for now, if that would cost more than rolling the cell has."""
        transition, start = self.cells[cell]
        budget = transition.budget
        held, budget.effort = budget.effort, 2 * self.visits[cell] * transition.effort
        try:
            over, row = transition.every_outcome(start)
        except OverBudget:
            self.until_listing[cell] = 4 * self.visits[cell]
            return
        finally:
            budget.effort = held
        if len(row) == 1:
            (self.results[cell],) = row
            return
        self.results[cell], self.listing_place[cell] = _LISTED, self.listed
        self.bounds.extend([self.listed + so_far / over for so_far in accumulate(row.values())])
        self.outcomes.extend(row)
        self.listed += 1

    def _roll(self, cell: int) -> int:
        if self.results[cell] != _UNKNOWN:
            return self.results[cell]
        transition, start = self.cells[cell]
        self.forks.depth = 0
        outcome = transition.outcome(start, self.forks)
        if not self.forks.depth:
            self.results[cell] = outcome
        return outcome

    def draw(self, keys: Ints, random: np.random.Generator, mind_the_time: Callable[[], None]) -> Ints:
        cells = self.cell_of(keys)
        results: Ints = np.frombuffer(self.results, np.int64).take(cells)
        if results.min() >= REFUSED:
            return results
        unknown = np.flatnonzero(results == _UNKNOWN)
        if len(unknown):
            distinct, visits = np.unique(cells.take(unknown), return_counts=True)
            for cell, more in zip(distinct.tolist(), visits.tolist(), strict=True):
                self.visits[cell] += more
                if self.visits[cell] >= self.until_listing[cell]:
                    mind_the_time()
                    self._list(cell)
            results[unknown] = np.frombuffer(self.results, np.int64).take(cells.take(unknown))
            unknown = unknown[results.take(unknown) == _UNKNOWN]
            for first in range(0, len(unknown), 50):
                mind_the_time()
                some = unknown[first : first + 50]
                results[some] = list(map(self._roll, cells.take(some).tolist()))
        listed = np.flatnonzero(results == _LISTED)
        if len(listed):
            floors = np.frombuffer(self.listing_place, np.int64).take(cells.take(listed))
            # Rounding must not carry a draw over into the next cell's outcomes.
            draws = np.minimum(floors + random.random(len(listed)), np.nextafter(floors + 1.0, 0))
            results[listed] = np.frombuffer(self.outcomes, np.int64).take(np.searchsorted(self.bounds, draws, "right"))
        return results
