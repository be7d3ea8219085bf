"""Leaves out what a step does not look at.

Some states hold a row of like pieces, such as the parts of a body. A rule is run on a state whose pieces are watched.
An outcome that looked at only some pieces is then known for every state that shares those, whatever its others hold.
"""

from collections.abc import Callable
from math import lcm
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bloodied.odds.shared.weights import Mass, Row

BITS = 20
MASK = (1 << BITS) - 1
Outcomes = tuple[int, list[tuple[int, int]], int]
"""A denominator, each change of code with its weight, and their total."""


class Watched:
    """Stands in for a piece. Any use but reading an attribute raises, and the solver then does without watching."""

    __slots__ = ("_about",)

    def __init__(self, piece: Any, at: int, seen: set[int]) -> None:
        self._about = piece, at, seen

    def __getattribute__(self, name: str) -> Any:
        piece, at, seen = object.__getattribute__(self, "_about")
        seen.add(at)
        return getattr(piece, name)

    def __eq__(self, other: object) -> bool:
        raise TypeError

    __hash__ = None  # type: ignore[assignment]


def row_of_pieces(state: Struct) -> str | None:
    for name in state.__struct_fields__:
        value = getattr(state, name)
        if isinstance(value, tuple) and len(value) > 2 and all(isinstance(piece, Struct) for piece in value):
            return name
    return None


class Pieces(dict[int, int]):
    """From a state's code to its body. A code packs a number for each piece, and above them one for the rest."""

    def __init__(self, field: str, count: int, number: Callable[[Any], int]) -> None:
        self.field = field
        self.count = count
        self.number = number
        self.shifts = range(0, count * BITS, BITS)
        self.top = count * BITS
        self.held: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.known: dict[int, dict[int, Outcomes]] = {}
        """For each mask over the pieces looked at, the outcomes for each code under that mask."""

    def _value(self, value: Any) -> int:
        number = self.numbers.setdefault(value, len(self.held))
        if number == len(self.held):
            self.held.append(value)
        if number > MASK:
            raise OverflowError
        return number

    def code(self, state: Any, pieces: Any) -> int:
        packed = sum([self._value(piece) << shift for piece, shift in zip(pieces, self.shifts, strict=True)])
        return packed + (self._value(replace(state, **{self.field: ()})) << self.top)

    def __missing__(self, code: int) -> int:
        held = self.held
        pieces = tuple([held[code >> shift & MASK] for shift in self.shifts])
        body = self[code] = self.number(replace(held[code >> self.top], **{self.field: pieces}))
        return body

    def row(self, state: Any, outcomes: Callable[[Any], Any]) -> Row:
        """`outcomes(state)` yields each result of the step with its weight and denominator."""
        code = self.code(state, getattr(state, self.field))
        found = [each for mask, known in self.known.items() if (each := known.get(code & mask))]
        over = lcm(*[under for under, _, _ in found])
        if sum([total * (over // under) for under, _, total in found]) != over:
            self._learn(state, code, outcomes)
            return self.row(state, outcomes)
        weights: dict[int, int] = {}
        for under, changes, _ in found:
            scale = over // under
            for change, weight in changes:
                body = self[code + change]
                weights[body] = weights[body] + weight * scale if body in weights else weight * scale
        return over, weights

    def _learn(self, state: Any, code: int, outcomes: Callable[[Any], Any]) -> None:
        seen: set[int] = set()
        pieces = getattr(state, self.field)
        watched = tuple(Watched(piece, at, seen) for at, piece in enumerate(pieces))
        by_mask: dict[int, Mass[int]] = {}
        for after, weight, over in outcomes(replace(state, **{self.field: watched})):
            new = list(zip(getattr(after, self.field), watched, pieces, strict=True))
            seen.update(at for at, (piece, stand_in, _) in enumerate(new) if piece is not stand_in)
            mask = sum(MASK << self.shifts[at] for at in seen) + (-1 << self.top)
            change = self.code(after, [old if piece is stand_in else piece for piece, stand_in, old in new]) - code
            by_mask.setdefault(mask, Mass()).add(change, weight, over)
            seen.clear()
        for mask, mass in by_mask.items():
            over, changes = mass.row()
            self.known.setdefault(mask, {})[code & mask] = over, list(changes.items()), sum(changes.values())
