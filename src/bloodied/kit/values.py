"""The values that commands carry."""

from functools import lru_cache
from typing import Self

from msgspec import Struct

from bloodied.dice import Dice

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


class Frozen(Struct, frozen=True):
    """A base for immutable, hashable values. Change one with `replace`."""


class Amount(Struct, frozen=True):
    """A number or dice. The dice are rolled before a rule sees it, so a rule reads `total`."""

    total: int
    least: int
    dice: Dice | None = None

    @classmethod
    def of(cls, number: int) -> Self:
        return cls(number, number)

    def halved(self) -> "Amount":
        return Amount(self.total // 2, self.least // 2, self.dice)

    def __str__(self) -> str:
        return str(self.dice or self.total)


class Part(Struct, frozen=True):
    """One part of a hit: `2d6 piercing precision`."""

    amount: Amount
    type: str = ""
    marks: tuple[str, ...] = ()


class Duration(Struct, frozen=True):
    """A length of time. Rounds are counted separately from seconds, since a round's length is an option."""

    seconds: int = 0
    rounds: int = 0

    def total(self, round_seconds: int) -> int:
        return self.seconds + self.rounds * round_seconds

    def __str__(self) -> str:
        if not self.rounds:
            return spell_time(self.seconds)
        return f"{spell_time(self.seconds)}{self.rounds}r" if self.seconds else f"{self.rounds}r"


def spell_time(seconds: int) -> str:
    """Seconds as a duration is typed: `1h30m`."""
    text = ""
    for size, unit in (DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (1, "s"):
        count, seconds = divmod(seconds, size)
        text += f"{count}{unit}" if count else ""
    return text or "0s"


@lru_cache(maxsize=1024)
def time_in_words(seconds: int, units: int = 4) -> str:
    """`1 hour 30 minutes`. With fewer `units`, it is rounded to that many and says `about`."""
    sizes = (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")
    finest = [size for size, _ in sizes if size <= max(1, seconds)][:units][-1]
    left = rounded = (seconds + finest // 2) // finest * finest
    words = ["about"] * (rounded != seconds)
    for size, unit in sizes:
        count, left = divmod(left, size)
        words += [counted(count, unit)] * bool(count)
    return " ".join(words) or "no time"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def added(number: int, what: str = "") -> str:
    """The next term of a sum, such as ` − 2 race`, or nothing for 0."""
    return f" {'+' if number > 0 else '−'} {abs(number)} {what}".rstrip() if number else ""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
