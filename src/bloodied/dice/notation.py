"""Dice as people write them: `7`, `d8`, `2D6+3`, `4d6 + 6`, `1d8+1d6-1`, `4d6kh3`."""

import re
from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from bloodied import limits
from bloodied.errors import Invalid, quoted

_TERM = r"(\d{0,9})d(\d{1,9}|%)(?:k([hl])(\d{1,9}))?|(\d{1,30})"
_SIGNED = re.compile(rf"([+-]?)(?:{_TERM})", re.ASCII)
NOTATION = rf"[+-]?(?:{_TERM})(?: ?[+-] ?(?:{_TERM}))*"
_WHOLE = re.compile(NOTATION, re.ASCII)


class Term(Struct, frozen=True):
    """Some dice of one size, of which the highest or lowest few count."""

    count: int
    sides: int
    keep: int
    lowest: bool = False
    sign: int = 1

    def total(self, faces: Sequence[int]) -> int:
        return self.sign * sum(sorted(faces, reverse=not self.lowest)[: self.keep])

    def __str__(self) -> str:
        kept = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep < self.count else ""
        return f"{'-' if self.sign < 0 else '+'}{self.count}d{self.sides}{kept}"


class Dice(Struct, frozen=True):
    """A sum of dice and a number. A total under 0 counts as 0."""

    terms: tuple[Term, ...] = ()
    flat: int = 0

    @classmethod
    def of(cls, count: int, sides: int) -> Self:
        return cls((Term(count, sides, count),) if count else ())

    @staticmethod
    def fits(text: str) -> bool:
        return _WHOLE.fullmatch(text.lower()) is not None

    @classmethod
    def parse(cls, text: str) -> Self:
        if not cls.fits(text):
            raise Invalid(f"{quoted(text)} is not a whole number or dice, such as 7 or 2d6+3.")
        terms = []
        flat = 0
        for sign, count, sides, end, keep, number in _SIGNED.findall(text.lower().replace(" ", "")):
            if number:
                flat += int(sign + number)
                continue
            count = int(count or 1)
            term = Term(count, int(sides.replace("%", "100")), int(keep or count), end == "l", int(sign + "1"))
            if not 1 <= term.sides <= limits.SIDES:
                raise Invalid(f"{quoted(text)}: a die has 1 to {limits.SIDES:,} sides.")
            if not 1 <= term.keep <= count:
                raise Invalid(f"{quoted(text)}: roll at least one die, and keep no more than are rolled.")
            terms.append(term)
        if sum(term.count for term in terms) > limits.DICE:
            raise Invalid(f"{quoted(text)}: the limit is {limits.DICE} dice.")
        if abs(flat) > limits.NUMBER:
            raise Invalid(f"{quoted(text)}: the limit is {limits.NUMBER:,}.")
        return cls(tuple(terms), flat)

    def __str__(self) -> str:
        flat = f"{self.flat:+}" if self.flat or not self.terms else ""
        return ("".join(map(str, self.terms)) + flat).removeprefix("+")

    @property
    def sides(self) -> list[int]:
        """The size of each die, from left to right."""
        return [term.sides for term in self.terms for _ in range(term.count)]

    @property
    def least(self) -> int:
        return max(0, self.flat + sum(term.keep * (1 if term.sign > 0 else -term.sides) for term in self.terms))

    def total(self, faces: Sequence[int]) -> int:
        total, start = self.flat, 0
        for term in self.terms:
            total += term.total(faces[start : start + term.count])
            start += term.count
        return max(0, total)
