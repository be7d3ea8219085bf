"""The commands in force, as undoing and corrections have left them. No rule runs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bloodied.campaign.entries import CommandRecord, Entry, Revision
from bloodied.engine.reports import Report


class Played(NamedTuple):
    """`entry` is where it stands in the log. An inserted command has the `number` of its `insert`."""

    number: int
    entry: Entry
    record: CommandRecord
    reports: Sequence[Report]


def corrected(played: Played, revisions: dict[int, Revision]) -> Iterator[Played]:
    """The command, and then those that were inserted before it. `revisions` are by entry, the latest first."""
    number, entry, record, reports = played
    for by, revision in reversed(revisions.items()):
        if revision.start <= number <= by:
            reports = [
                *(each for each in reports if each.who not in revision.reached),
                *revision.retold.get(number, ()),
            ]
            if revision.target == number and revision.action in ("amend", "strike"):
                record = revision.record
    yield Played(number, entry, record, reports)
    for by, revision in revisions.items():
        if revision.target == number and revision.action == "insert":
            yield from corrected(Played(by, entry, revision.record, ()), revisions)


def in_force(latest_first: Iterable[Entry]) -> Iterator[Played]:
    """The latest first."""
    revisions: dict[int, Revision] = {}
    for entry in latest_first:
        if entry.revision and not entry.undone:
            revisions[entry.number] = entry.revision
        if entry.record and not entry.undone:
            yield from corrected(Played(entry.number, entry, entry.record, entry.reports), revisions)
