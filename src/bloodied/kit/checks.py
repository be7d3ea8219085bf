"""Rolls against a target. The result, the face that a player is told they need, and the odds all use `Check.grade`."""

from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

G = TypeVar("G")


class Check(Struct, Generic[G], frozen=True, dict=True):
    """A die roll plus the named bonuses in `terms`, whose result is one of the `grades`.

    `lines` are the totals at which each next grade begins: with lines (10, 20), a total under 10 earns the first grade,
    10 to 19 the second, and 20 or more the third. `naturals` pair a face with the grade that it earns whatever the
    total. `verdicts` are the grades to use when a player answers "fail" or "pass" instead of giving a number.

    If several `dice` are rolled the lowest is kept, or with `advantage` the highest. `lucky` rerolls one 1.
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

    @property
    def bonus(self) -> int:
        return sum([value for _, value in self.terms])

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

    @property
    def _by_face(self) -> "Check[G]":
        """The same check with its bonus folded into its lines, so that equivalent checks share a cache entry."""
        bonus = self.bonus
        past = self.sides + 1
        lines = tuple([min(past, max(1, line - bonus)) for line in self.lines])
        return replace(self, lines=lines, terms=())

    @cached_property
    def bands(self) -> list[tuple[int, int, G]]:
        """Each run of faces that earns one grade: its lowest face, its highest and the grade."""
        return _bands(self._by_face)

    @cached_property
    def odds(self) -> tuple[int, tuple[tuple[G, int], ...]]:
        """How many ways the dice can fall, and in how many of them each grade is earned."""
        return _odds(self._by_face)


@lru_cache(maxsize=1024)
def _bands(check: Check[G]) -> list[tuple[int, int, G]]:
    naturals = [face + step for face, _ in check.naturals for step in (0, 1)]
    starts = sorted({1, *check.lines, *naturals} - {check.sides + 1})
    runs = [(next(faces), grade) for grade, faces in groupby(starts, check.grade)]
    ends = [low - 1 for low, _ in runs[1:]] + [check.sides]
    return [(low, high, grade) for (low, grade), high in zip(runs, ends, strict=True)]


def _ways_up_to(check: Check[G], face: int) -> int:
    """Counts the rolls in which the kept die shows at most `face`. With `lucky`, the reroll counts as one more die."""
    count, sides = check.dice, check.sides
    above = sides - face
    if not check.lucky or not face:
        return int(face**count if check.advantage else sides**count - above**count)
    if check.advantage:
        return int((face - 1) ** count * sides + (face**count - (face - 1) ** count) * face)
    return int(sides ** (count + 1) - above**count * (sides + count))


@lru_cache(maxsize=1024)
def _odds(check: Check[G]) -> tuple[int, tuple[tuple[G, int], ...]]:
    ways: dict[G, int] = {}
    for low, high, grade in _bands(check):
        ways[grade] = ways.get(grade, 0) + _ways_up_to(check, high) - _ways_up_to(check, low - 1)
    return sum(ways.values()), tuple(ways.items())


@lru_cache(maxsize=4096)
def at_least(target: int, natural_20: bool = False, **terms: int) -> Check[bool]:
    """A d20 plus the named terms, against a target: `at_least(10, Con=2, Wounds=-4)`."""
    grades = (False, True)
    naturals = ((20, True),) if natural_20 else ()
    return Check((target,), grades, tuple(terms.items()), naturals, verdicts=grades)


@lru_cache(maxsize=4096)
def at_most(target: int, sides: int = 20) -> Check[bool]:
    return Check((target + 1,), (True, False), verdicts=(False, True), sides=sides)
