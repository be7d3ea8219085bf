"""Reuses the outcomes of a rule that has promised, with `ctx.only_part`, to touch one item of a tuple.

Such an outcome holds for every state that has the same item there and is the same outside the tuple. To find and apply
it quickly, a state is packed into one integer, its code: a number for all that is outside the tuple, and above that a
number for each item. An outcome is then an amount to add to the code.
"""

from collections.abc import Iterable
from math import lcm
from typing import Any

from msgspec.structs import replace

from bloodied.odds.states import States
from bloodied.odds.weights import Mass, Row

BITS = 30
MASK = (1 << BITS) - 1
Changes = tuple[int, list[tuple[int, int]], int]
"""A denominator, each change of code with its weight, and the sum of those weights."""


class SharedParts(dict[int, int]):
    """Maps a state's code to its number."""

    def __init__(self, states: States, field: str) -> None:
        self.states = states
        self.field = field
        self.numbered: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.known: dict[int, dict[int, Changes]] = {}
        """For each mask that picks out one item and the outside, the outcomes for each code under that mask."""

    def _number(self, value: Any) -> int:
        number = self.numbers.setdefault(value, len(self.numbered))
        if number == len(self.numbered):
            self.numbered.append(value)
        return number

    def _code(self, state: Any) -> int:
        items, code = getattr(state, self.field), 0
        for item in reversed(items):
            code = (code | self._number(item)) << BITS
        return code | self._number((replace(state, **{self.field: ()}), range(BITS, BITS * len(items) + 1, BITS)))

    def __missing__(self, code: int) -> int:
        values = self.numbered
        outside, shifts = values[code & MASK]
        items = tuple([values[code >> shift & MASK] for shift in shifts])
        number = self[code] = self.states.number(replace(outside, **{self.field: items}))
        return number

    def row(self, state: Any) -> Row | None:
        """The state's outcomes, if all of them are known."""
        code = self._code(state)
        found = [each for mask, known in self.known.items() if (each := known.get(code & mask))]
        over = lcm(*[under for under, _, _ in found])
        if sum([total * (over // under) for under, _, total in found]) != over:
            return None
        weights: dict[int, int] = {}
        for under, changes, _ in found:
            scale = over // under
            for change, weight in changes:
                number = self[code + change]
                weights[number] = weights[number] + weight * scale if number in weights else weight * scale
        return over, weights

    def learn(self, state: Any, outcomes: Iterable[tuple[int, Any, int, int]]) -> None:
        """Each outcome is the place of the item, the state afterwards, a weight and its denominator."""
        code = self._code(state)
        by_place: dict[int, Mass[int]] = {}
        for at, after, weight, over in outcomes:
            by_place.setdefault(at, Mass()).add(self._code(after) - code, weight, over)
        for at, mass in by_place.items():
            mask = MASK | MASK << BITS * (at % len(getattr(state, self.field)) + 1)
            over, changes = mass.row()
            self.known.setdefault(mask, {})[code & mask] = over, list(changes.items()), sum(changes.values())
