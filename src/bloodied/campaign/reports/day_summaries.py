"""A long stretch of time, told shortly: each creature day by day, with repeated rolls folded."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bloodied.engine.reports import Report, Standing
from bloodied.kit import DAY

_ROLL = re.compile(r"(?>(.*?): )(?>.*?\brolled\b).*: (.*[^\d.])\.")
_ARITHMETIC = re.compile(r"→|[×%+] ?\d|\d ?[×%]|\b\d+[dhms]\b|\brolled\b|^\d|\d\.$")


class Day(NamedTuple):
    """`number` counts from when the time began to pass."""

    number: int
    before: Standing
    after: Standing
    events: list[str]

    def __str__(self) -> str:
        before, after = self.before, self.after
        hp = f"{before.hp} → {after.hp} HP" if before.hp != after.hp else f"{after.hp} HP"
        status = f", {after.status}" * (after.status != "ok" or before.status != "ok")
        return " ".join([f"Day {self.number}: {hp.replace('-', '−')}{status}.", *self.events])


def _events(reports: Sequence[Report]) -> list[str]:
    """Notes that give figures are left out, since the day's HP say what they came to. Rolls keep their results."""
    told: dict[str, Counter[str]] = {}
    for note in (note for report in reports for note in report.notes if note.amount is None):
        if roll := _ROLL.fullmatch(note.text):
            told.setdefault(f"{roll[1]}: ", Counter())[roll[2]] += 1
        elif not _ARITHMETIC.search(note.text):
            told.setdefault(note.text.removesuffix("."), Counter())[""] += 1
    return [
        opening + ", ".join(result + f" ×{count}" * (count > 1) for result, count in results.items()) + "."
        for opening, results in told.items()
    ]


def _days(reports: Sequence[Report], began: int) -> Iterator[Day]:
    def day_of(report: Report) -> int:
        return max(0, report.clock - began - 1) // DAY + 1

    for number, run in groupby(reports, day_of):
        steps = list(run)
        assert steps[0].before and steps[-1].after
        day = Day(number, steps[0].before, steps[-1].after, _events(steps))
        if day.events or day.before != day.after:
            yield day


def accounts(reports: Sequence[Report], began: int) -> dict[str, list[Day]]:
    """By name, for each creature that anything happened to."""
    steps: dict[str, list[Report]] = {}
    for report in reports:
        if report.before and report.after:
            steps.setdefault(report.name, []).append(report)
    return {name: days for name, each in steps.items() if (days := list(_days(each, began)))}
