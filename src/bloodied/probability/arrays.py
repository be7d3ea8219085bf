"""Tables for sampling. Each answers for an array of keys at once, and calls Python only for a key that is new."""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bloodied.dice import Dice
from bloodied.probability.budget import OverBudget
from bloodied.probability.forks import RandomFork
from bloodied.probability.memo import Memo
from bloodied.probability.transition import REFUSED, Transition

Ints = NDArray[np.int64]
SHIFT = 32
LOW = (1 << SHIFT) - 1
"""Two numbers make one key as `high << SHIFT | low`."""
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads nearby keys far apart.
_UNKNOWN, _LISTED = REFUSED - 1, REFUSED - 2
_LEAST_WORTH_LISTING = 6
_MOST_ON_TRUST = 50
_LEEWAY = 4
_GUIDE = 32
_ALMOST_ONE = 1 - 2**-28  # So that rounding cannot carry a draw over into the next cell's outcomes.


def rolled(dice: Dice, runs: int, random: np.random.Generator) -> Ints:
    totals = np.full(runs, dice.flat)
    for term in dice.terms:
        faces = random.integers(1, term.sides + 1, (term.count, runs), np.int16)
        if term.keep < term.count:
            faces.sort(axis=0)
            faces = faces[: term.keep] if term.lowest else faces[-term.keep :]
        for face in faces:
            (np.add if term.sign > 0 else np.subtract)(totals, face, out=totals)
    totals[totals < 0] = 0
    return totals


def distinct(numbers: Ints) -> tuple[list[int], list[int]]:
    """The different numbers in order, and how often each comes. For small ones this is far quicker than `np.unique`."""
    counts = np.bincount(numbers - (least := numbers.min()))
    found = counts.nonzero()[0]
    return (found + least).tolist(), counts.take(found).tolist()


class ArrayMemo:
    """Remembers a function of keys that are not negative.

    A dict holds every value. In front of it, each key has one place in two arrays, which a later key may take over.
    """

    def __init__(self, work_out: Callable[[int], int]) -> None:
        self.known = Memo(work_out)
        self._resize(9)

    def _resize(self, bits: int) -> None:
        self.shift = np.uint64(64 - bits)
        self.keys = np.full(1 << bits, -1)
        self.values = np.zeros(1 << bits, np.int64)

    def __call__(self, keys: Ints) -> Ints:
        if len(self.keys) < min(8 * len(self.known), 1 << 20):
            self._resize(len(self.known).bit_length() + 4)
        scattered = keys.view(np.uint64) * _SCATTER
        places = np.right_shift(scattered, self.shift, out=scattered).view(np.int64)
        values: Ints = self.values.take(places)
        missed = (self.keys.take(places) != keys).nonzero()[0]
        if len(missed):
            keys, places = keys.take(missed), places.take(missed)
            # Of those with one place, whichever writes its own index there last is the one that keeps the place.
            self.values[places] = indexes = np.arange(len(missed))
            keepers = (self.values.take(places) == indexes).nonzero()[0]
            self.keys[places.take(keepers)] = kept = keys.take(keepers)
            self.values[places.take(keepers)] = list(map(self.known.__getitem__, kept.tolist()))
            found = self.values.take(places)
            others = (self.keys.take(places) != keys).nonzero()[0]
            found[others] = list(map(self.known.__getitem__, keys.take(others).tolist()))
            values[missed] = found
        return values


class ArrayTable:
    """The same for small keys, each of which has its own place. The values are not negative, and fit the `dtype`."""

    def __init__(self, work_out: Callable[[int], int], dtype: type[np.signedinteger[Any]] = np.int64) -> None:
        self.work_out = work_out
        self.values = np.full(1, _UNKNOWN, dtype)

    def __call__(self, keys: Ints) -> NDArray[Any]:
        """The last place is always unknown, and stands for every key past it."""
        values = self.values.take(keys, mode="clip")
        if values.min() == _UNKNOWN:
            new, _ = distinct(keys[values == _UNKNOWN])
            if (short := new[-1] + 2 - len(self.values)) > 0:
                self.values = np.append(self.values, np.full(short + len(self.values), _UNKNOWN, self.values.dtype))
            self.values[new] = list(map(self.work_out, new))
            values = self.values.take(keys)
        return values


class Cells:
    """Draws an outcome for each key. A key stands for one transition from one start, and has one cell.

    Once a cell's outcomes are listed, drawing one is a search. But where states seldom repeat, most cells are reached
    only once, and it is cheaper to run the rule with random dice for each run that gets there.
    """

    def __init__(self, meaning: Callable[[int], tuple[Transition[Any], Hashable]], forks: RandomFork) -> None:
        self.meaning = meaning
        self.forks = forks
        self.cell_of = ArrayMemo(self._new_cell)
        self.cells: list[tuple[Transition[Any], Hashable]] = []
        self.results = array("q")
        """Each cell's outcome if it has only one, or `_UNKNOWN`. The nth cell to be listed has `_LISTED - n`."""
        self.outcomes = array("q")
        self.bounds = array("d")
        """Where each of the `outcomes` ends on a number line. Those of the nth cell share out n to n + 1 by chance."""
        self.guide = array("q")
        """For each of `_GUIDE` equal parts of each listed cell's stretch of that line, where its outcomes begin."""
        self.listed = self.draws = 0
        self.visits: Counter[int] = Counter()
        self.too_costly: dict[int, int] = {}
        """For each cell that could not be listed, how many runs of its rule were allowed."""

    def _new_cell(self, key: int) -> int:
        self.cells.append(self.meaning(key))
        self.results.append(_UNKNOWN)
        return len(self.cells) - 1

    def _list(self, cell: int, rule_runs: int) -> None:
        transition, start = self.cells[cell]
        budget = transition.budget
        held, budget.effort = budget.effort, _LEEWAY * rule_runs * transition.effort
        try:
            over, row = transition.every_outcome(start)
        except OverBudget:
            self.too_costly[cell] = rule_runs
            return
        finally:
            budget.effort = held
        if len(row) == 1:
            (self.results[cell],) = row
            return
        place, self.listed = self.listed, self.listed + 1
        self.results[cell] = _LISTED - place
        self.bounds.extend([place + so_far / over for so_far in accumulate(row.values())])
        self.outcomes.extend(row)

    def _list_where_worth_it(self, cells: Ints, mind_the_time: Callable[[], None]) -> None:
        """Listing a cell may cost a few times what rolling it has so far, or what rolling an average cell would."""
        average = min(self.draws // len(self.cells), _MOST_ON_TRUST)
        for cell, count in zip(*distinct(cells), strict=True):
            if average < _LEAST_WORTH_LISTING or cell in self.too_costly:
                count = self.visits[cell] = self.visits[cell] + count
            if (rule_runs := max(count, average)) >= max(_LEAST_WORTH_LISTING, 4 * self.too_costly.get(cell, 0)):
                # Where a rule needs no dice, one run tells all. That is likely if its last cell needed none.
                transition = self.cells[cell][0]
                if transition.was_certain:
                    self._roll(cell)
                if self.results[cell] == _UNKNOWN:
                    mind_the_time()
                    self._list(cell, rule_runs)
                transition.was_certain = self.results[cell] >= REFUSED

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
        self.draws += len(keys)
        cells = self.cell_of(keys)
        results: Ints = np.frombuffer(self.results, np.int64).take(cells)
        unsettled = (results < REFUSED).nonzero()[0]
        unknown = unsettled[results.take(unsettled) == _UNKNOWN]
        if len(unknown):
            self._list_where_worth_it(cells.take(unknown), mind_the_time)
            results[unknown] = np.frombuffer(self.results, np.int64).take(cells.take(unknown))
            unknown = unknown[results.take(unknown) == _UNKNOWN]
            for first in range(0, len(unknown), 50):
                mind_the_time()
                some = unknown[first : first + 50]
                results[some] = list(map(self._roll, cells.take(some).tolist()))
            unsettled = unsettled[results.take(unsettled) < REFUSED]
        if len(unsettled):
            results[unsettled] = self._draw_listed(_LISTED - results.take(unsettled), random)
        return results

    def _draw_listed(self, places: Ints, random: np.random.Generator) -> Ints:
        """The guide leads to the right outcome or just short of it, which is much quicker than a search."""
        bounds, draws = np.frombuffer(self.bounds), places + random.random(len(places)) * _ALMOST_ONE
        new_parts = np.arange(len(self.guide), self.listed * _GUIDE) / _GUIDE
        self.guide.frombytes(bounds.searchsorted(new_parts, "right").astype(np.int64).tobytes())
        at = np.frombuffer(self.guide, np.int64).take((draws * _GUIDE).astype(np.int64))
        at += bounds.take(at) <= draws
        further = (bounds.take(at) <= draws).nonzero()[0]
        at[further] = bounds.searchsorted(draws.take(further), "right")
        return np.frombuffer(self.outcomes, np.int64).take(at)
