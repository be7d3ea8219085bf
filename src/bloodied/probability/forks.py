"""The two ways that the solver gets past a die: try every result, or pick one at random."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, TypeVar

from bloodied.dice import Dice
from bloodied.dice.distribution import effort, totals
from bloodied.probability.budget import Budget
from bloodied.probability.weights import Mass

T = TypeVar("T")


class Forks:
    """A fork is a point in a run where chance decides the way."""

    depth = 0
    """How many forks the latest run came to."""

    @property
    def is_too_deep(self) -> bool:
        """Whether this run has come to so many forks that there is no hope of trying every way."""
        return False

    def fork(self, over: int, ways: Sequence[tuple[T, int]]) -> T:
        """Takes one of the ways. Each has a weight, and the weights add up to `over`."""
        raise NotImplementedError

    def fork_total(self, dice: Dice) -> int:
        raise NotImplementedError


class EveryFork(Forks):
    """Finds every outcome of a function by running it again for each, and choosing differently at its forks."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.path: tuple[Any, ...] = ()
        self.weight = self.over = 1
        self.untried: list[tuple[tuple[Any, ...], int, int]] = []

    @property
    def is_too_deep(self) -> bool:
        return self.depth > 300

    def fork(self, over: int, ways: Sequence[tuple[T, int]]) -> T:
        if len(ways) == 1:
            return ways[0][0]
        path, depth = self.path, self.depth
        self.depth = depth + 1
        if depth < len(path):
            taken: T = path[depth]
            return taken
        weight = self.weight
        self.over = over = self.over * over
        for taken, share in ways:
            self.untried.append(((*path, taken), weight * share, over))
        self.path, self.weight, _ = self.untried.pop()
        return taken

    def fork_total(self, dice: Dice) -> int:
        self.budget.spend(effort(dice))
        ways = totals(dice)
        return self.fork(sum([count for _, count in ways]), ways)

    def advance(self) -> bool:
        """Readies the next run. When none is left it readies a fresh start, and returns False."""
        self.depth, more = 0, bool(self.untried)
        self.path, self.weight, self.over = self.untried.pop() if more else ((), 1, 1)
        return more

    def outcomes(self, run: Callable[[], T], effort: int) -> Iterator[tuple[T, int, int]]:
        """Each result, with its weight and that weight's denominator. `effort` is the cost of one run."""
        while True:
            self.budget.spend(effort)
            yield run(), self.weight, self.over
            if not self.advance():
                return

    def row(self, run: Callable[[], T], effort: int) -> tuple[int, dict[T, int]]:
        """The same, over one denominator, with equal results merged."""
        mass: Mass[T] = Mass()
        for result, weight, over in self.outcomes(run, effort):
            if not self.depth:
                return 1, {result: 1}
            mass.add(result, weight, over)
        return mass.row()


class RandomFork(Forks):
    def __init__(self, random: Random) -> None:
        self.random = random.random

    def fork(self, over: int, ways: Sequence[tuple[T, int]]) -> T:
        self.depth += len(ways) > 1
        left = self.random() * over
        for taken, share in ways:
            if left < share:
                return taken
            left -= share
        return ways[-1][0]

    def fork_total(self, dice: Dice) -> int:
        self.depth += bool(dice.terms)
        return dice.total([1 + int(self.random() * sides) for sides in dice.sides])
