"""Exact weights as integers over a denominator. `Fraction` would reduce at every step, and is far slower."""

from collections import defaultdict
from collections.abc import Mapping
from math import gcd, lcm
from typing import Generic, TypeVar

from bloodied.odds.shared.budget import Budget

K = TypeVar("K")
Row = tuple[int, dict[int, int]]
"""A denominator, and a weight for each numbered state."""


class Mass(dict[K, tuple[int, int]], Generic[K]):
    """Weights that arrive over different denominators."""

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


def merged(first: Row, second: Row) -> Row:
    if not first[1] or not second[1]:
        return first if first[1] else second
    common = lcm(first[0], second[0])
    weights: defaultdict[int, int] = defaultdict(int)
    for over, each in first, second:
        scale = common // over
        for key, weight in each.items():
            weights[key] += weight * scale
    return common, weights


def pushed(spread: Row, rows: Mapping[int, Row], budget: Budget) -> Row:
    """Takes one step from every state at once."""
    over, weights = spread
    found = [rows[state] for state in weights]
    if len(found) == 1 and over == 1 and 1 in weights.values():
        return found[0]
    common = lcm(*{under for under, _ in found})
    budget.spend(sum([len(row) for _, row in found]) * (1 + over.bit_length() // 2000))
    after: defaultdict[int, int] = defaultdict(int)
    for weight, (under, row) in zip(weights.values(), found, strict=True):
        if under != common:
            weight *= common // under
        for state, ways in row.items():
            after[state] += weight * ways
    return over * common, after
