"""The stretch of history that an amendment replays, as the amendments before it have left it."""

from typing import NamedTuple

from msgspec.structs import replace

from bloodied.campaign.entries import CommandRecord, Entry
from bloodied.campaign.journal import Journal
from bloodied.engine.dice_supply import Key, Throw
from bloodied.errors import Refused, damaged_at


class Event(NamedTuple):
    """A command in force. An inserted one goes by the number of the entry that inserted it."""

    number: int
    text: str
    record: CommandRecord


class Timeline(NamedTuple):
    start: int
    events: list[Event]
    throws: list[Throw]

    def place(self, number: int) -> int:
        numbers = [event.number for event in self.events]
        if number not in numbers:
            raise damaged_at(number)
        return numbers.index(number)

    def revised(self, action: str, target: int, new: Event) -> list[Event]:
        at = self.place(target)
        return [*self.events[:at], new, *self.events[at + (action != "insert") :]]


def _since(journal: Journal, start: int) -> tuple[int, list[Entry]]:
    """The entries in force from one on, and from as much earlier as makes them stand by themselves."""
    number, entries = journal.last().top, []
    while number >= start:
        entry = journal.entry(number)
        start = min(start, *(throw.origin for throw in entry.throws), entry.revision.start if entry.revision else start)
        entries.append(entry)
        number = entry.follows
    return start, entries[::-1]


def _add_throws(throws: list[Throw], blanks: dict[Key, list[int]], fresh: tuple[Throw, ...]) -> None:
    for throw in fresh:
        if blanks.get(throw.key) and not throw.blank:
            throws[blanks[throw.key].pop(0)] = throw
        else:
            if throw.blank:
                blanks.setdefault(throw.key, []).append(len(throws))
            throws.append(throw)


def timeline(journal: Journal, target: int, start: int) -> Timeline:
    if target > journal.store.last_number():
        raise Refused(f"There is no entry {target}: the last is {journal.store.last_number()}.")
    start, entries = _since(journal, start)
    line = Timeline(start, [], [])
    blanks: dict[Key, list[int]] = {}
    for entry in entries:
        if revision := entry.revision:
            number = entry.number if revision.action == "insert" else revision.target
            line.events[:] = line.revised(
                revision.action, revision.target, Event(number, revision.text, revision.record)
            )
            line.throws[:] = [*(throw for throw in line.throws if throw.origin < revision.start), *revision.throws]
            blanks = {}
            for at, throw in enumerate(line.throws):
                if throw.blank:
                    blanks.setdefault(throw.key, []).append(at)
        elif entry.record:
            line.events.append(Event(entry.number, entry.text, entry.record))
            _add_throws(line.throws, blanks, entry.throws)
    if all(event.number != target for event in line.events):
        entry = journal.entry(target)
        if entry.revision and entry.number in (each.number for each in entries):
            raise Refused(f"Entry {target} corrects entry {entry.revision.target}. Correct that one again, or undo.")
        raise Refused(f"Entry {target} is {'an undo or a redo' if entry.target else 'undone'}, so it is not in force.")
    return line


def without_answers(throws: list[Throw], entry: int) -> list[Throw]:
    """What an entry's `roll` or `choose` supplied is owed again, in the same place."""
    return [Throw(*throw.key, entry=entry) if throw.entry == entry and throw.given else throw for throw in throws]


def as_before(old: CommandRecord, new: CommandRecord) -> CommandRecord:
    """Time stops and goes on where it did, so that later entries still land at their moment."""
    return replace(new, elapsed=old.elapsed, stopped=old.stopped, went_on=old.went_on)
