"""Checks. The number that a player is shown, the number used and the odds all come from `Check.grade`."""

from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Generic, TypeVar

from msgspec import Struct

G = TypeVar("G")


class Check(Struct, Generic[G], frozen=True, dict=True):
    """A die plus `terms`. A total under the first of the `lines` earns the first grade, and so on upwards.

    Of several `dice` the lowest is kept, or with `advantage` the highest. `lucky` rerolls one 1.
    `naturals` grade a face whatever the total. `verdicts` are the grades that a plain "fail" and "pass" stand for.
    """

    lines: tuple[int, ...]
    grades: tuple[G, ...]
    terms: tuple[tuple[str, int], ...] = ()
    naturals: tuple[tuple[int, G], ...] = ()
    verdicts: tuple[G, G] | None = None
    sides: int = 20
    dice: int = 1
    advantage: bool = False
    lucky: bool = False

    @cached_property
    def bonus(self) -> int:
        return sum(value for _, value in self.terms)

    def grade_total(self, total: int) -> G:
        return self.grades[bisect_right(self.lines, total)]

    @property
    def roll_under(self) -> bool:
        return self.verdicts is not None and self.verdicts[1] == self.grades[0]

    def grade(self, face: int, situational: int = 0) -> G:
        for natural, grade in self.naturals:
            if face == natural:
                return grade
        return self.grade_total(face + self.bonus + situational)

    @cached_property
    def bands(self) -> list[tuple[int, int, G]]:
        """Each run of faces that earns one grade: its lowest face, its highest and the grade."""
        runs = [(grade, list(faces)) for grade, faces in groupby(range(1, self.sides + 1), self.grade)]
        return [(faces[0], faces[-1], grade) for grade, faces in runs]


@lru_cache(maxsize=4096)
def at_least(target: int, natural_20: bool = False, **terms: int) -> Check[bool]:
    """A d20 plus the named terms, against a target: `at_least(10, Con=2, Wounds=-4)`."""
    return Check((target,), (False, True), tuple(terms.items()), ((20, True),) if natural_20 else (), (False, True))


@lru_cache(maxsize=4096)
def at_most(target: int, sides: int = 20) -> Check[bool]:
    return Check((target + 1,), (True, False), verdicts=(False, True), sides=sides)
