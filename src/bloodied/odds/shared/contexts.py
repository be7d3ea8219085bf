"""The contexts that rules get in the solver. One follows every outcome, and one rolls."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, TypeVar

from bloodied.dice import Dice
from bloodied.dice.distribution import effort, totals
from bloodied.errors import Refused
from bloodied.kit import Check, Context
from bloodied.odds.shared.budget import Budget

T = TypeVar("T")


class Forks:
    """Finds every outcome of a function by running it again for each, and choosing differently at its forks."""

    def __init__(self, budget: Budget, time_passes: bool = True) -> None:
        self.budget = budget
        self.time_passes = time_passes
        self.depth = 0
        """How many forks the latest run came to."""
        self.path: tuple[Any, ...] = ()
        self.weight = self.over = 1
        self.untried: list[tuple[tuple[Any, ...], int, int]] = []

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

    def abandon(self) -> None:
        self.untried.clear()
        self.advance()

    def outcomes(self, run: Callable[[], T], effort: int) -> Iterator[tuple[T, int, int]]:
        """Each result, with its weight and that weight's denominator."""
        while True:
            self.budget.spend(effort)
            yield run(), self.weight, self.over
            if not self.advance():
                return


class Silent(Context[Any]):
    # Any built-in that takes these arguments and does nothing is much quicker than an empty method.
    note = row = "".format  # type: ignore[assignment]

    def restart(self, timer: str) -> None:
        if timer not in self.restarted:
            self.restarted += (timer,)

    def record(self, rule: str, why: str, sides: int) -> int:
        return 1

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str) -> str:
        return default

    def ask_gm(self, rule: str, why: str, offered: int, key: str) -> int:
        raise Refused(f"{why} Give it as {key}=N.")


class Explorer(Silent):
    def __init__(self, options: Any, round_seconds: int, forks: Forks) -> None:
        super().__init__(options, round_seconds)
        self.forks = forks

    def check(self, rule: str, why: str, check: Check[T]) -> T:
        return self.forks.fork(*check.odds)

    def roll(self, rule: str, why: str, dice: Dice) -> int:
        return self.forks.fork_total(dice)

    def countdown(self, rule: str, why: str, dice: Dice) -> int:
        return self.roll(rule, why, dice) if self.forks.time_passes else dice.least


class Ending:
    """Stands in for the result of a rule not yet run. It has no attributes of a state, so it can only be returned."""

    __slots__ = ("key",)

    def __init__(self, key: tuple[Any, Any]) -> None:
        self.key = key

    def __eq__(self, other: object) -> bool:
        raise TypeError

    __hash__ = None  # type: ignore[assignment]


class Postponer(Explorer):
    def end_with(self, rule: Callable[[Any, T], T], state: T) -> T:
        return Ending((rule, state))  # type: ignore[return-value]


def thrown(dice: Dice, random: Callable[[], float]) -> int:
    return dice.total([1 + int(random() * sides) for sides in dice.sides])


class Roller(Silent):
    def __init__(self, options: Any, round_seconds: int, random: Random) -> None:
        super().__init__(options, round_seconds)
        self.random = random.random
        self.rolled = False

    def check(self, rule: str, why: str, check: Check[T]) -> T:
        over, ways = check.odds
        self.rolled |= len(ways) > 1
        left = self.random() * over
        for grade, share in ways:
            if left < share:
                return grade
            left -= share
        return ways[-1][0]

    def roll(self, rule: str, why: str, dice: Dice) -> int:
        self.rolled |= bool(dice.terms)
        return thrown(dice, self.random)
