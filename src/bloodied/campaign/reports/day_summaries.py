"""Sums up a long stretch of time, with one line for each day of each creature."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bloodied.campaign.reports.old_notes import with_kind
from bloodied.engine.reports import Report, Standing
from bloodied.kit import DAY


class Day(NamedTuple):
    """One day of one creature. Its `number` counts from when the time began to pass."""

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
    """Tells each event once, with a count if it recurred, and gathers the results of each kind of check.

    Notes that give figures are left out, since the day's HP say what they came to.
    """
    told: dict[str, Counter[str]] = {}
    for stored in (note for report in reports for note in report.notes if note.amount is None):
        note = stored if stored.kind else with_kind(stored)
        if note.kind == "check":
            told.setdefault(f"{note.why}: ", Counter())[note.result] += 1
        elif note.kind == "event":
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
    """Gives the days of each creature that anything happened to, by its name."""
    steps: dict[str, list[Report]] = {}
    for report in reports:
        if report.before and report.after:
            steps.setdefault(report.name, []).append(report)
    return {name: days for name, each in steps.items() if (days := list(_days(each, began)))}
