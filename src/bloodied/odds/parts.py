"""Reuses the outcomes of a rule that has promised, with `ctx.only_part`, to touch one item of a tuple.

Such an outcome holds for every state that has the same item there and is the same outside the tuple. To find and apply
it quickly, a state is packed into one integer, its code: a number for all that is outside the tuple, and above that a
number for each item. An outcome is then an amount to add to the code.
"""

from collections.abc import Iterable
from math import lcm
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied.odds.states import States
from bloodied.probability.memo import Numbers
from bloodied.probability.weights import BITS, MASK, Mass, Row


class Changes(NamedTuple):
    """The outcomes that touch one item. Each is a change of code, with its weight."""

    over: int
    total: int
    to_item: list[tuple[int, int]]
    """No other item's outcomes can lead to the same states as these."""
    to_outside: list[tuple[int, int]]


class SharedParts(dict[int, int]):
    """Maps a state's code to its number."""

    def __init__(self, states: States, field: str) -> None:
        self.states = states
        self.field = field
        self.numbers: Numbers[Any] = Numbers()
        self.known: dict[int, dict[int, Changes]] = {}
        """For each mask that picks out one item and the outside, the outcomes for each code under that mask."""

    def _code(self, state: Any) -> int:
        items, code = getattr(state, self.field), 0
        for item in reversed(items):
            code = (code | self.numbers[item]) << BITS
        return code | self.numbers[replace(state, **{self.field: ()}), range(BITS, BITS * len(items) + 1, BITS)]

    def __missing__(self, code: int) -> int:
        values = self.numbers.listed
        outside, shifts = values[code & MASK]
        items = tuple([values[code >> shift & MASK] for shift in shifts])
        number = self[code] = self.states.number(replace(outside, **{self.field: items}))
        return number

    def row(self, state: Any) -> Row | None:
        """The state's outcomes, if all of them are known."""
        code = self._code(state)
        found = [each for mask, known in self.known.items() if (each := known.get(code & mask))]
        over = lcm(*[each.over for each in found])
        if sum([each.total * (over // each.over) for each in found]) != over:
            return None
        scaled = [(each, over // each.over) for each in found]
        weights = {self[code + change]: weight * scale for each, scale in scaled for change, weight in each.to_item}
        for each, scale in scaled:
            for change, weight in each.to_outside:
                number = self[code + change]
                weights[number] = weights.get(number, 0) + weight * scale
        return over, weights

    def learn(self, state: Any, outcomes: Iterable[tuple[int, Any, int, int]]) -> None:
        """Each outcome is the place of the item, the state afterwards, a weight and its denominator."""
        code = self._code(state)
        by_place: dict[int, Mass[int]] = {}
        for at, after, weight, over in outcomes:
            by_place.setdefault(at, Mass()).add(self._code(after) - code, weight, over)
        for at, mass in by_place.items():
            item = MASK << BITS * (at % len(getattr(state, self.field)) + 1)
            over, weights = mass.row()
            changes = Changes(over, sum(weights.values()), [], [])
            for change, weight in weights.items():
                (changes.to_item if (code + change ^ code) & item else changes.to_outside).append((change, weight))
            self.known.setdefault(item | MASK, {})[code & (item | MASK)] = changes
