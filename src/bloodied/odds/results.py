"""What the solver returns."""

from decimal import Decimal
from fractions import Fraction
from math import sqrt
from typing import Literal, Self

from msgspec import Struct

from bloodied.kit import Value
from bloodied.kit.system import spell

Z_95 = 1.959963984540054


class Chance(Struct, frozen=True):
    """An exact chance has a `fraction`. A sampled one has none, and `low` to `high` is its 95% interval."""

    probability: float
    low: float
    high: float
    fraction: Fraction | None = None

    @classmethod
    def exact(cls, fraction: Fraction) -> Self:
        return cls(float(fraction), float(fraction), float(fraction), fraction)

    @classmethod
    def sampled(cls, hits: int, runs: int) -> Self:
        """Wilson's interval, which stays honest near 0 and 1."""
        share = hits / runs
        spread = Z_95**2 / runs
        middle = (share + spread / 2) / (1 + spread)
        half = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
        return cls(share, middle - half if hits else 0.0, middle + half if hits < runs else 1.0)

    @property
    def ratio(self) -> str:
        """The fraction as `891/1600`. `str` refuses very long integers, and `Decimal` does not."""
        return "" if self.fraction is None else "/".join(f"{Decimal(n):f}" for n in self.fraction.as_integer_ratio())

    def __str__(self) -> str:
        if self.fraction is None:
            return f"{percent(self.probability)} ({percent(self.low)} to {percent(self.high)})"
        return percent(self.fraction)


def percent(share: float | Fraction, places: int = 2) -> str:
    """Never rounds the unlikely to 0% or the likely to 100%."""
    least = 10**-places
    if 0 < 100 * share < least:
        return f"<{least:.{places}f}%"
    if 100 - least < 100 * share < 100:
        return f">{100 - least:.{places}f}%"
    return f"{100 * float(share):.{0 if share in (0, 1) else places}f}%"


class Answer(Struct, frozen=True):
    """A `chance-of` has a `chance`. A `spread-of` has a `spread`, in ascending order."""

    question: str
    chance: Chance | None = None
    spread: dict[Value, Chance] = {}

    @property
    def mean(self) -> float | None:
        numbers = [(value, each) for value, each in self.spread.items() if not isinstance(value, str | bool)]
        return sum(value * each.probability for value, each in numbers) if numbers else None

    @property
    def summary(self) -> str:
        if self.chance:
            return str(self.chance)
        shares = ", ".join(f"{spell(value)} {each}" for value, each in self.spread.items())
        return shares if self.mean is None else f"mean {self.mean:.2f}"


class Skipped(Struct, frozen=True):
    """A command that the rules refuse in some outcomes. `times` is how often in one run, on average."""

    line: int
    command: str
    times: float

    def __str__(self) -> str:
        return f"Line {self.line} is refused and skipped {self.times:.4g} times a run, on average: {self.command}"


class Odds(Struct, frozen=True):
    method: Literal["exact", "sampled"]
    seconds: float
    answers: tuple[Answer, ...]
    skipped: tuple[Skipped, ...] = ()
    samples: int = 0
    seed: int = 0

    @property
    def summaries(self) -> list[str]:
        """A cell for each answer, and one for the method."""
        return [*(each.summary for each in self.answers), self.method]

    @property
    def never(self) -> Chance:
        """The chance of what was found in no outcome."""
        return Chance.sampled(0, self.samples) if self.samples else Chance.exact(Fraction(0))

    @property
    def how(self) -> str:
        runs = f"{self.samples:,} run{'s' * (self.samples != 1)} with seed {self.seed}"
        return (
            f"Sampled, as it is past the budget for an exact answer: {runs}. The ranges are 95% intervals."
            if self.samples
            else "Exact."
        )
