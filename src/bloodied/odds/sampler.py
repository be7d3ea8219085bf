"""Plays a program many times with random dice, moving all the runs together.

Each slot has an array with its creature's state number in every run. A group is an array of the runs that are in it.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bloodied import limits
from bloodied.engine.runner import Endless
from bloodied.kit import Amount, Dice, Value
from bloodied.odds.dependencies import Dependencies
from bloodied.odds.edits import EditTransition
from bloodied.odds.fights.sampled import SampledFight
from bloodied.odds.fights.setting import Fight
from bloodied.odds.groups import Groups
from bloodied.odds.interpreter import Interpreter
from bloodied.odds.program import Loop, Program
from bloodied.odds.steps import FollowedApply, FollowedTarget, Test
from bloodied.odds.transitions import Wait
from bloodied.probability.arrays import LOW, SHIFT, ArrayMemo, ArrayTable, Cells, Ints, distinct, rolled
from bloodied.probability.budget import Budget
from bloodied.probability.forks import RandomFork
from bloodied.probability.memo import Memo
from bloodied.probability.transition import REFUSED, Transition
from bloodied.table.table import Table


class OutOfTime(Exception):
    """The deadline came in the middle of a batch."""


def _where(group: Ints, mask: Any) -> tuple[Ints | None, Ints | None]:
    """The runs for which the mask is true, and the rest."""
    places = mask.nonzero()[0]
    if not 0 < len(places) < len(group):
        return (group, None) if len(places) else (None, group)
    return group.take(places), group.take((~mask).nonzero()[0])


class Sampler(Interpreter[Ints]):
    def __init__(self, dependencies: Dependencies, random: np.random.Generator, deadline: float) -> None:
        super().__init__(dependencies, None, Budget(limits.BUDGET**2))
        self.random = random
        self.deadline = deadline
        self.forks = RandomFork(Random(int(random.integers(1 << 62))))
        self.counts: Counter[Hashable] = Counter()
        self.numbers: defaultdict[int, Ints] = defaultdict()
        self.passes = np.zeros(0, np.int64)
        self.tuples: list[tuple[int, ...]] = [()]
        """Tuples of numbers, such as the totals of a hit's amounts. A place in this list stands for one."""
        self._longer_tuple = ArrayMemo(self._new_tuple)
        self._tests: Memo[Memo[int, bool], ArrayTable] = Memo(lambda holds: ArrayTable(holds.work_out, np.int8))
        self._cells_of_target = Memo(self._target_cells)
        self._shared_cells: dict[Hashable, Cells] = {}
        self._cells_of_edit = Memo(self._edit_cells)
        self._fights = Memo(partial(SampledFight, self))
        self._instants = Memo(self._instant_cells)
        self._waits = Memo(self._next_or_final)

    def play(self, program: Program, table: Table, runs: int) -> Counter[Hashable]:
        """How often each key is counted in that many runs."""
        self.counts, self.passes = Counter(), np.zeros(runs, np.int64)
        self.numbers = defaultdict(lambda: np.zeros(runs, np.int64))
        layout, numbers = self.starting_numbers(table)
        for slot, number in numbers.items():
            self.numbers[slot][:] = number
        for _ in self.run(program, {layout: np.arange(runs)}):
            self._mind_the_time()
        return self.counts

    @property
    def has_fought(self) -> bool:
        return bool(self._fights)

    @property
    def size(self) -> int:
        """How much it remembers, in states. The factors are rough ratios of the memory that each thing takes."""
        return len(self.layouts.numbering) + 20 * len(self.layouts) + 4 * len(self.tuples)

    def _mind_the_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def _new_tuple(self, key: int) -> int:
        self.tuples.append((*self.tuples[key >> SHIFT], key & LOW))
        return len(self.tuples) - 1

    def as_tuples(self, columns: list[Ints], runs: int) -> Ints:
        places = np.zeros(runs, np.int64)
        for column in columns:
            places = self._longer_tuple(places << SHIFT | column)
        return places

    def join(self, first: Ints, second: Ints) -> Ints:
        return np.concatenate((first, second))

    def by_chance(self, group: Ints, percent: int) -> tuple[Ints | None, Ints | None]:
        return _where(group, self.random.random(len(group), np.float32) < percent / 100)

    def holds(self, test: Test, numbers: Ints) -> NDArray[np.bool_]:
        return self._tests[test.holds](numbers).view(np.bool_)

    def by_slot(self, group: Ints, test: Test) -> tuple[Ints | None, Ints | None]:
        return _where(group, self.holds(test, self.numbers[test.slot].take(group)))

    def split_by(self, group: Ints, values: Ints) -> Iterator[tuple[int, Ints]]:
        """The runs that have each value. The values must be close together."""
        found, counts = distinct(values)
        if len(found) > 1:  # Sorting is much quicker on the smallest type that holds the numbers.
            group = group.take(
                (values - found[0]).astype(np.min_scalar_type(found[-1] - found[0])).argsort(kind="stable")
            )
        return (
            (value, group[end - count : end])
            for value, count, end in zip(found, counts, accumulate(counts), strict=True)
        )

    def by_count(self, group: Ints, tests: Sequence[Test]) -> Iterator[tuple[int, Ints]]:
        counts = np.zeros(len(group), np.int64)
        for test in tests:
            counts += self.holds(test, self.numbers[test.slot].take(group))
        return self.split_by(group, counts)

    def by_numbers(self, group: Ints, slots: Sequence[int]) -> Iterator[tuple[tuple[int, ...], Ints]]:
        places = self.as_tuples([self.numbers[slot].take(group) for slot in slots], len(group))
        for place, runs in self.split_by(group, places):
            self._mind_the_time()
            yield self.tuples[place], runs

    def assign(self, group: Ints, slots: Sequence[int], dice: Dice, more: int = 0) -> Ints:
        totals = rolled(dice, len(group), self.random)
        for slot in slots:
            self.numbers[slot][group] = totals
        return group

    def add(self, group: Ints, slot: int, amount: int) -> Ints:
        self.numbers[slot][group] += amount
        return group

    def fight(self, fight: Fight, group: Ints) -> dict[int, Ints]:
        return self._fights[fight].play(group)

    def totals(self, amounts: Sequence[Amount], runs: int) -> Ints:
        """Rolls the amounts for each run, and gives their places in `tuples`."""
        columns = [rolled(each.dice, runs, self.random) if each.dice else np.full(runs, each.total) for each in amounts]
        return self.as_tuples(columns, runs)

    def numbers_in(self, group: Ints, slot: int) -> set[int]:
        return set(distinct(self.numbers[slot].take(group))[0])

    def count(self, key: Hashable, group: Ints) -> None:
        self.counts[key] += len(group)

    def count_values(self, place: int, group: Ints, slot: int, read: Callable[[int], Value]) -> None:
        for number, count in zip(*distinct(self.numbers[slot].take(group)), strict=True):
            self.counts[place, read(number)] += count

    def draw(self, cells: Cells, keys: Ints) -> Ints:
        self._mind_the_time()
        return cells.draw(keys, self.random, self._mind_the_time)

    def _target_cells(self, followed: FollowedTarget) -> Cells:
        """A key is a state's number and a tuple of totals. Targets share cells if they share transitions."""
        transitions: Memo[int, Transition[int]] = Memo(lambda totals: followed.transition([(self.tuples[totals], 1)]))
        cells = Cells(lambda key: (transitions[key & LOW], key >> SHIFT), self.forks)
        return self._shared_cells.setdefault((transitions[0], followed.target.half), cells)

    def apply(self, group: Ints, applying: FollowedApply) -> tuple[Ints | None, Ints | None]:
        runs, totals = len(group), self.totals(applying.amounts, len(group))
        starts = [self.numbers[each.slot].take(group) for each in applying.targets]
        ends = [
            self.draw(self._cells_of_target[each], start << SHIFT | totals)
            for each, start in zip(applying.targets, starts, strict=True)
        ]
        refusals = [end == REFUSED for end in ends]
        required = [each for each, by in zip(refusals, applying.targets, strict=True) if not by.target.optional]
        if required or applying.may_miss_all:
            refused = np.logical_or.reduce(required) if required else np.zeros(runs, bool)
        else:
            refused = np.logical_and.reduce(refusals)
        for each, start, end, refusal in zip(applying.targets, starts, ends, refusals, strict=True):
            stays = refused | refusal
            self.numbers[each.slot][group] = np.where(stays, start, end) if stays.any() else end
        return _where(group, refused)[::-1]

    def _instant_cells(self, wait: Wait) -> Cells:
        """A key is a state's number and the seconds that have passed, less any whole rounds."""
        return Cells(lambda key: (wait.after(key & LOW), key >> SHIFT), self.forks)

    def _next_or_final(self, wait: Wait) -> ArrayMemo:
        """Says what comes next for a state's number, after that many seconds of the wait.

        If the wait ends before the state's next instant, the value is its final number. Otherwise the value is
        negative, and its size is the seconds until that instant.
        """

        def work_out(key: int) -> int:
            number, transition, left = key >> SHIFT, wait.after(key & LOW), wait.seconds - (key & LOW)
            quiet = transition.quiet[number]
            return -quiet if quiet <= left else transition.idle(number, left, wait.timed)

        return ArrayMemo(work_out)

    def wait(self, group: Ints, slot: int, wait: Wait) -> Ints | None:
        runs, numbers, passed = group, self.numbers[slot].take(group), np.zeros(len(group), np.int64)
        for _ in range(limits.STEPS + limits.STEPS_EACH * len(self.layouts.slots)):
            self.numbers[slot][runs] = found = self._waits[wait](numbers << SHIFT | passed)
            going = (found < 0).nonzero()[0]
            if not len(going):
                return group
            runs, passed = runs.take(going), passed.take(going)
            numbers = self.draw(self._instants[wait], numbers.take(going) << SHIFT | passed % wait.round_seconds)
            if numbers.min() == REFUSED:
                return None
            passed -= found.take(going)
        raise Endless

    def _edit_cells(self, editing: EditTransition) -> Cells:
        return Cells(lambda key: (editing, self.tuples[key]), self.forks)

    def edit(self, group: Ints, editing: EditTransition, more: int) -> tuple[Groups[Ints], Ints | None]:
        starts = self.as_tuples([self.numbers[slot].take(group) for slot in editing.slots], len(group))
        results = self.draw(self._cells_of_edit[editing], starts)
        parts, refused = defaultdict(list), None
        for result, runs in self.split_by(group, results):
            if result == REFUSED:
                refused = runs
                continue
            layout, numbers = editing.results.listed[result]
            parts[layout].append(runs)
            for slot, number in numbers:
                self.numbers[slot][runs] = number
        return {layout: np.concatenate(runs) for layout, runs in parts.items()}, refused

    def loop(self, loop: Loop, groups: Groups[Ints]) -> Groups[Ints]:
        finished: Groups[Ints] = {}
        while groups:
            self._mind_the_time()
            inside, outside = self.split(loop, groups)
            self.gather(finished, outside.items())
            groups = {}
            for layout, group in self.block(loop.body, inside).items():
                self.passes[group] += 1
                endless, going = _where(group, self.passes.take(group) > limits.LOOP_PASSES)
                self.gather(groups, [(layout, going)])
                if endless is not None:
                    self.count(loop, endless)
        return finished
