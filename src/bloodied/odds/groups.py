"""The ways to split and join groups of outcomes, and to keep numbers in their slots. An empty group is None.

Outcomes that share a layout make a group. What a group is, is left to the exact solver and the sampler.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from typing import Generic, TypeVar

from bloodied.engine.creature import Creature
from bloodied.kit import Dice, Value
from bloodied.odds.layouts import Layout, Layouts
from bloodied.odds.program import (
    Conditional,
)
from bloodied.odds.steps import Steps, Tally, Test

G = TypeVar("G")
K = TypeVar("K")
H = TypeVar("H", bound=Hashable)
Groups = dict[Layout, G]


class Grouping(Generic[G]):
    steps: Steps
    layouts: Layouts

    def join(self, first: G, second: G) -> G:
        raise NotImplementedError

    def by_chance(self, group: G, percent: int) -> tuple[G | None, G | None]:
        """The part in which something happens that has this chance, and the rest."""
        raise NotImplementedError

    def by_slot(self, group: G, test: Test) -> tuple[G | None, G | None]:
        """The part in which the test holds, and the rest."""
        raise NotImplementedError

    def by_count(self, group: G, tests: Sequence[Test]) -> Iterable[tuple[int, G]]:
        """The parts in which each number of the tests hold."""
        raise NotImplementedError

    def by_numbers(self, group: G, slots: Sequence[int]) -> Iterable[tuple[tuple[int, ...], G]]:
        """The parts that have the same numbers in all of those slots."""
        raise NotImplementedError

    def assign(self, group: G, slots: Sequence[int], dice: Dice, more: int = 0) -> G:
        """Rolls the dice once, and puts their total in each slot. `more` such rolls are to follow."""
        raise NotImplementedError

    def add(self, group: G, slot: int, amount: int) -> G:
        raise NotImplementedError

    def numbers_in(self, group: G, slot: int) -> Iterable[int]:
        """The states that one creature has in any of the outcomes."""
        raise NotImplementedError

    def count(self, key: Hashable, group: G) -> None:
        raise NotImplementedError

    def count_values(self, place: int, group: G, slot: int, read: Callable[[int], Value]) -> None:
        """Counts each outcome under `(place, value)`."""
        raise NotImplementedError

    def gather(self, groups: dict[K, G], more: Iterable[tuple[K, G | None]]) -> dict[K, G]:
        for key, group in more:
            if group is not None:
                groups[key] = self.join(groups[key], group) if key in groups else group
        return groups

    def joined(self, groups: Iterable[G]) -> G:
        """There must be at least one."""
        return reduce(self.join, groups)

    def by_test(self, group: G, test: Test | Tally) -> tuple[G | None, G | None]:
        if isinstance(test, Test):
            return self.by_slot(group, test)
        parts = self.gather({}, ((test.holds(count), part) for count, part in self.by_count(group, test.tests)))
        return parts.get(True), parts.get(False)

    def values_in(self, group: G, read: Callable[[Creature], H], id: str, layout: Layout) -> list[H]:
        """What the function gives for that creature in any of the outcomes."""
        values = self.steps.measures[read, layout.states[id]]
        return list(dict.fromkeys(values[number] for number in sorted(self.numbers_in(group, self.layouts.slots[id]))))

    def by_value(self, group: G, read: Callable[[Creature], H], id: str, layout: Layout) -> dict[H, G]:
        *values, last = self.values_in(group, read, id, layout)
        parts: dict[H, G] = {}
        for value in values:
            part, rest = self.by_slot(group, self.steps.equal_to(read, value, id, layout))
            assert part is not None and rest is not None
            parts[value], group = part, rest
        return parts | {last: group}

    def split(self, conditional: Conditional, groups: Groups[G]) -> tuple[Groups[G], Groups[G]]:
        """The outcomes in which its condition holds, and the rest."""
        holding: Groups[G] = {}
        failing: Groups[G] = {}
        for layout, group in groups.items():
            undecided = {layout: group}
            for tests in self.steps.tests[conditional, layout]:
                passed = undecided.pop(layout, None)
                for test in tests:
                    if passed is not None:
                        passed, failed = self.by_test(passed, test)
                        self.gather(undecided, [(layout, failed)])
                self.gather(holding, [(layout, passed)])
            failing |= undecided
        return holding, failing
