"""The exact solver's states, numbered."""

from collections.abc import Callable
from functools import cache
from typing import Any

from bloodied.odds.exact.moves import Move
from bloodied.odds.shared.bodies import REFUSED
from bloodied.odds.shared.budget import Budget
from bloodied.odds.shared.contexts import Forks
from bloodied.odds.shared.frames import Frame, Frames
from bloodied.odds.shared.memo import Memo
from bloodied.odds.shared.waiting import Waiting
from bloodied.odds.shared.weights import Row

Bodies = tuple[int, ...]
RowOf = Callable[[int, Bodies], Row]
"""Gives a node's row, from its number and its bodies."""
Tally = tuple[str, int]
"""Something to report, and its line: `skipped`, `failed` or `endless`."""


class Nodes:
    """A node is a frame with its bodies, or a tally. Tallies ride along with the real weights, unmoved."""

    def __init__(self, frames: Frames, budget: Budget, time_passes: bool) -> None:
        self.frames = frames
        self.budget = budget
        self.forks = Forks(budget, time_passes)
        self.held: list[Any] = []
        self.numbers: Memo[tuple[Frame, Bodies], int] = Memo(self._new)
        self.lone: Memo[Frame, Memo[int, int]] = Memo(self._lone)
        self.tallies: Memo[Tally, int] = Memo(lambda tally: self._new((None, tally)))
        self.move = cache(lambda rules, variants: Move(frames.bodies, self.forks, rules, variants))
        self.waiting = cache(lambda rules, turns: Waiting(frames.bodies, self.forks, rules, turns))

    def _new(self, node: Any) -> int:
        if len(node[1]) > 10:  # A crowd's nodes fill memory long before there are too many of them.
            self.budget.spend(5 * len(node[1]))
        self.held.append(node)
        return len(self.held) - 1

    def _lone(self, frame: Frame) -> Memo[int, int]:
        """A quicker way to the nodes of a frame that has one body."""
        numbers = self.numbers
        lone: Memo[int, int] = Memo(lambda body: numbers[frame, (body,)])
        lone[REFUSED] = REFUSED
        return lone

    def rows(self, for_frame: Callable[[Frame], RowOf]) -> Memo[int, Row]:
        """Each node's row, worked out when it is first needed."""
        steps = Memo(for_frame)

        def row(node: int) -> Row:
            frame, bodies = self.held[node]
            return steps[frame](node, bodies) if frame else (1, {node: 1})

        return Memo(row)
