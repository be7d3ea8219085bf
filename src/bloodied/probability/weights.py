"""Exact weights as integers over a denominator. `Fraction` would reduce at every step, and is far slower."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Sized
from itertools import compress
from math import gcd, lcm
from typing import Generic, TypeVar

from bloodied.probability.budget import RULE, Budget, OverBudget, room_for

K = TypeVar("K")
Row = tuple[int, dict[int, int]]
"""A denominator, and a weight for each outcome."""
BITS = 26
"""The width of one creature's state number in an outcome. `limits.BUDGET` keeps the numbers within it."""
MASK = (1 << BITS) - 1


class Mass(dict[K, tuple[int, int]], Generic[K]):
    """A sum of chances for each key, as a weight and its denominator. Those that are added need not share one."""

    def add(self, key: K, weight: int, over: int) -> None:
        if key not in self:
            self[key] = weight, over
            return
        held, under = self[key]
        if under == over:
            self[key] = held + weight, over
        else:
            shared = gcd(under, over)
            self[key] = held * (over // shared) + weight * (under // shared), under // shared * over

    def row(self) -> tuple[int, dict[K, int]]:
        common = lcm(*{over for _, over in self.values()})
        return common, {key: weight * (common // over) for key, (weight, over) in self.items()}


def scaled(row: Row, times: int, over: int) -> Row:
    return row[0] * over, row[1] if times == 1 else {key: weight * times for key, weight in row[1].items()}


def merged(first: Row, second: Row) -> Row:
    common = lcm(first[0], second[0])
    (over, larger), (under, smaller) = (first, second) if len(first[1]) > len(second[1]) else (second, first)
    weights = dict(larger) if over == common else scaled((over, larger), common // over, 1)[1]
    scale = common // under
    for key, weight in smaller.items():
        weights[key] = weights[key] + weight * scale if key in weights else weight * scale
    return common, weights


def summed(rows: Sequence[Row]) -> Row:
    """The same for many rows, in one pass."""
    if len(rows) == 1:
        return rows[0]
    common = lcm(*{over for over, _ in rows})
    weights: defaultdict[int, int] = defaultdict(int)
    for over, row in rows:
        scale = common // over
        for key, weight in row.items():
            weights[key] += weight * scale
    return common, dict(weights)


def joined(first: Row | None, second: Row | None) -> Row | None:
    """The same for rows that may be None, which stands for no outcomes."""
    return merged(first, second) if first and second else first or second


def or_none(over: int, weights: dict[int, int]) -> Row | None:
    return (over, weights) if weights else None


def pushed(spread: Row, rows: Mapping[int, Row], states: Sized, budget: Budget) -> Row:
    """Takes one step from every outcome at once. Each key is a place in `states`."""
    over, weights = spread
    found = [rows[key] for key in weights]
    if len(found) == 1 and 1 in weights.values():
        return over * found[0][0], found[0][1]
    common = lcm(*{under for under, _ in found})
    budget.add_up(sum([len(row) for _, row in found]), over.bit_length())
    # For many outcomes a list is quicker to add into than a dict.
    after: list[int] | defaultdict[int, int] = [0] * len(states) if 20 * len(found) > len(states) else defaultdict(int)
    for weight, (under, row) in zip(weights.values(), found, strict=True):
        if under != common:
            weight *= common // under
        for key, ways in row.items():
            after[key] += weight * ways
    return over * common, after if isinstance(after, dict) else dict(compress(enumerate(after), after))


def pushed_in_slot(spread: Row, slot: int, rows: Mapping[int, Row], budget: Budget) -> Row:
    """The same, for rows that move only one creature's number."""
    (over, weights), shift = spread, BITS * slot
    numbers = [key >> shift & MASK for key in weights]
    found = {number: rows[number] for number in dict.fromkeys(numbers)}
    if all(row.get(number) == under for number, (under, row) in found.items()):
        return spread
    common = lcm(*{under for under, _ in found.values()})
    changes = {
        number: [((reached - number) << shift, ways * (common // under)) for reached, ways in row.items()]
        for number, (under, row) in found.items()
    }
    moves = [changes[number] for number in numbers]
    key_bits = max(weights).bit_length()
    budget.add_up(RULE + 2 * sum(map(len, moves)), over.bit_length() + key_bits)
    most = budget.states // room_for(key_bits)
    after: defaultdict[int, int] = defaultdict(int)
    for (key, weight), move in zip(weights.items(), moves, strict=True):
        for change, ways in move:
            after[key + change] += weight * ways
        if len(after) > most:
            raise OverBudget
    return over * common, after
