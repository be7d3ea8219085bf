"""The stretch of history that a correction replays, as the corrections before it have left it."""

from collections.abc import Sequence
from typing import NamedTuple

from bloodied.campaign.corrections.format_1 import with_what_happened
from bloodied.campaign.entries import CommandRecord, Entry
from bloodied.campaign.format import with_slots
from bloodied.campaign.journal import Journal
from bloodied.engine.dice_supply import WITHDRAWN, Key, Throw
from bloodied.errors import Refused, damaged_at
from bloodied.table.table import Table


class Event(NamedTuple):
    """A command in force. An inserted one goes by the number of the entry that inserted it."""

    number: int
    text: str
    record: CommandRecord


class Timeline:
    """The commands in force from `start` on, all their dice, and the table as it stood just before them."""

    def __init__(self, start: int, opening: Table, entries: Sequence[Entry]) -> None:
        self.start = start
        self.opening = opening
        self.events: list[Event] = []
        self.throws: list[Throw] = []
        self.arrived: set[str] = set()
        """The creatures that corrections have put at the table, or moved between the party and the foes."""
        self._owed: dict[Key, list[int]] = {}
        for entry in entries:
            self.take(entry)

    def take(self, entry: Entry) -> None:
        if entry.record:
            self.events.append(Event(entry.number, entry.text, entry.record))
            self._add_throws(entry.throws)
        if revision := entry.revision:
            if revision.action != "answer":
                number = entry.number if revision.action == "insert" else revision.target
                event = Event(number, revision.text, revision.record)
                self.events = self.revised(revision.action, revision.target, event)
            self.arrived.update(revision.arrived)
            earlier = [throw for throw in self.throws if throw.origin < revision.start]
            self.throws, self._owed = [*earlier, *revision.throws], {}
            for at, throw in enumerate(self.throws):
                if throw.blank:
                    self._owed.setdefault(throw.key, []).append(at)

    def _add_throws(self, fresh: Sequence[Throw]) -> None:
        """The answer to a roll that was owed takes that roll's place."""
        for throw in fresh:
            if self._owed.get(throw.key):
                self.throws[self._owed[throw.key].pop(0)] = throw
            else:
                self.throws.append(throw)

    def names(self, stored: Table) -> dict[str, str]:
        """By id, what each creature was called when it was added. `stored` is the table as it is now."""
        recorded = {id: name for event in self.events for id, name in event.record.names.items()}
        return recorded | {id: each.added_as for id, each in stored.creatures.items()}

    def place(self, number: int) -> int:
        numbers = [event.number for event in self.events]
        if number not in numbers:
            raise damaged_at(number)
        return numbers.index(number)

    def revised(self, action: str, target: int, new: Event) -> list[Event]:
        at = self.place(target)
        return [*self.events[:at], new, *self.events[at + (action != "insert") :]]


def _since(journal: Journal, last: Entry, start: int) -> tuple[int, list[Entry]]:
    """The entries in force from one on, and from as much earlier as their dice and corrections refer to."""
    entries = []
    for entry in journal.in_force(last):
        if entry.number < start:
            break
        start = min(start, *(throw.origin for throw in entry.throws), entry.revision.start if entry.revision else start)
        entries.append(entry)
    return start, entries[::-1]


def timeline(journal: Journal, last: Entry, stored: Table, target: int, answering: bool) -> Timeline:
    """The history from the target on. `stored` is the table after `last`.

    It starts earlier if an entry before the target still had dice to roll, or time to pass, when the target was
    entered.
    """
    if target > last.number:
        raise Refused(f"There is no entry {target}: the last is {last.number}.")
    earliest = target
    while True:
        start, entries = _since(journal, last, earliest)
        with journal.store.reading():
            slots = journal.store.slots_at(start - 1, range(start, last.number + 1))
        opening = with_slots(stored, slots)
        origins = [origin for each in opening.creatures.values() for origin in each.origins] if answering else []
        earliest = min([start, *origins, *([opening.scene.pending.origin] if opening.scene.pending else [])])
        if earliest == start:
            break
    past = Timeline(start, opening, with_what_happened(journal.store, start, entries))
    if all(event.number != target for event in past.events):
        with journal.store.reading():
            entry = journal.entry(target)
        if entry.revision and entry.number in (each.number for each in entries):
            raise Refused(f"Entry {target} corrects entry {entry.revision.target}. Correct that one again, or undo.")
        raise Refused(f"Entry {target} is {'an undo or a redo' if entry.target else 'undone'}, so it is not in force.")
    return past


def without_answers(throws: list[Throw], entry: int, is_an_answer: bool) -> list[Throw]:
    """What an entry's `roll` or `choose` supplied is owed again, in the same place. So is a roll that it withdrew."""

    def supplied(throw: Throw) -> bool:
        return throw.entry == entry and throw.given and (is_an_answer or throw.word == WITHDRAWN)

    return [Throw(*each.key, entry=entry, against=each.against) if supplied(each) else each for each in throws]
