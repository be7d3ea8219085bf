"""Sums up a long stretch of time, with one line for each day of each creature."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bloodied.campaign.reports.old_notes import with_kind
from bloodied.engine.reports import Report, Standing
from bloodied.kit import DAY


class Day(NamedTuple):
    """One day of one creature. Its `number` is the day on the table's clock.

    With `until`, it stands for all the days up to that one, in which nothing changed.
    """

    number: int
    before: Standing
    after: Standing
    events: list[str]
    until: int | None = None

    @property
    def died(self) -> bool:
        return self.before.status != self.after.status == "dead"

    def __str__(self) -> str:
        before, after = self.before, self.after
        hp = f"{before.hp} → {after.hp} HP" if before.hp != after.hp else f"{after.hp} HP"
        status = f", {after.status}" * (after.status != "ok" or before.status != "ok")
        days = f"Days {self.number} to {self.until}" if self.until else f"Day {self.number}"
        standing = "dead" if after.status == "dead" else hp.replace("-", "−") + status
        return " ".join([f"{days}: {standing}.", *self.events])


def _events(reports: Sequence[Report]) -> list[str]:
    """Tells each event once, with a count if it recurred, and gathers the results of each kind of check.

    What a note adds after its first sentence is told only once. Notes that give figures are
    left out, since the day's HP say what they came to.
    """
    told: dict[str, Counter[str]] = {}
    for stored in (note for report in reports for note in report.notes if note.amount is None):
        note = stored if stored.kind else with_kind(stored)
        if note.kind == "check":
            told.setdefault(f"{note.why}: ", Counter())[note.result] += 1
        elif note.kind == "event":
            event, *reminders = note.text.removesuffix(".").split(". ")
            told.setdefault(event, Counter())[""] += 1
            told |= {each: Counter([""]) for each in reminders}
    return [
        opening + ", ".join(result + f" ×{count}" * (count > 1) for result, count in results.items()) + "."
        for opening, results in told.items()
    ]


def _days(reports: Sequence[Report], began: int) -> Iterator[Day]:
    def day_at(clock: int) -> int:
        """Midnight belongs to the day that it ends, so that a night's rest is not told as a day of its own."""
        return max(began, clock - 1) // DAY + 1

    last_told = 0
    for number, run in groupby(reports, lambda report: day_at(report.clock)):
        steps = list(run)
        assert steps[0].before and steps[-1].after
        events = _events([step for step in steps if step.unhealed_since is None])
        day = Day(number, steps[0].before, steps[-1].after, events)
        quiet = not events and day.before == day.after
        for step in steps:
            if step.unhealed_since is not None:
                events += [note.text for note in step.notes]
                first = max(last_told + 1, day_at(step.unhealed_since + 1))
                day = day._replace(number=first, until=number) if quiet and first < number else day
        if events or not quiet:
            last_told = number
            yield day


def accounts(reports: Sequence[Report], began: int) -> dict[str, list[Day]]:
    """Gives the days of each creature that anything happened to, or that did not heal, by its name."""
    steps: dict[str, list[Report]] = {}
    for report in reports:
        if report.before and report.after:
            steps.setdefault(report.name, []).append(report)
    return {name: days for name, each in steps.items() if (days := list(_days(each, began)))}
