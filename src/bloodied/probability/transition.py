"""A random step from each of many starts, whose outcomes are numbers."""

from collections.abc import Hashable
from functools import partial
from typing import Any, TypeVar

from bloodied.errors import Invalid, Refused
from bloodied.probability.budget import RULE, Budget
from bloodied.probability.forks import EveryFork, Forks
from bloodied.probability.memo import Memo
from bloodied.probability.weights import Row

K = TypeVar("K", bound=Hashable)
REFUSED = -1


class Transition(Memo[K, Row]):
    """Maps each start to its row of outcomes, which is worked out when it is first needed.

    A refusal is left out of the row. Its weight, over the row's denominator, is in `refusals`.
    """

    effort = 3 * RULE
    """What finding one outcome costs."""
    was_certain = True
    """The start that the sampler last worked out had only one outcome."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(self._row)
        self.budget = budget
        self.refusals: dict[K, int] = {}

    def run(self, start: K, forks: Forks) -> int:
        raise NotImplementedError

    def outcome(self, start: K, forks: Forks, *more: Any) -> int:
        """One outcome, or `REFUSED`. Input that makes no sense is not an outcome, so its error is let through."""
        try:
            return self.run(start, forks, *more)
        except Invalid:
            raise
        except Refused:
            return REFUSED

    def every_outcome(self, start: K) -> Row:
        forks = EveryFork(self.budget)
        return forks.row(partial(self.outcome, start, forks), self.effort)

    def _row(self, start: K) -> Row:
        row = self.every_outcome(start)
        if REFUSED in row[1]:
            self.refusals[start] = row[1].pop(REFUSED)
        return row
