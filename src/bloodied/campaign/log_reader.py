"""Reads any part of the log as it stands now, without reading all that came after it.

Call every method inside a transaction.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from bloodied.campaign.cards import Card
from bloodied.campaign.entries import CommandRecord, Entry, Revision
from bloodied.campaign.format import decode, encode, with_slots
from bloodied.campaign.journal import Journal
from bloodied.campaign.reports.history import Played, corrected
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Report
from bloodied.errors import Refused
from bloodied.store import Store
from bloodied.table.table import Scene, Table

KEPT_ENTRIES, KEPT_SEARCHES, SEARCH_STEP = 200, 20, 500


@dataclass(frozen=True, eq=False)
class Logged:
    """An entry, and what has become of it. It is the same object for as long as nothing more does."""

    entry: Entry
    scene: Scene = Scene()  # noqa: RUF009 (it is frozen)
    """As the entry left it."""
    corrections: tuple[tuple[int, Revision], ...] = ()
    """Those in force that changed it or played it again, the earliest first, each with its own entry's number."""

    @cached_property
    def _now(self) -> Played | None:
        entry, revision = self.entry, self.entry.revision
        record = entry.record or (revision.record if revision and revision.action == "insert" else None)
        if not record:
            return None
        revisions = dict(reversed(self.corrections)) or ({entry.number: revision} if revision else {})
        return next(corrected(Played(entry.number, entry, record, entry.reports if entry.record else ()), revisions))

    @property
    def record(self) -> CommandRecord | None:
        """Its command as it now reads, if it has one of its own, as an insertion does. A struck one has no lines."""
        return self._now.record if self._now else None

    @property
    def reports(self) -> Sequence[Report]:
        return self._now.reports if self._now else self.entry.reports

    @property
    def rewrites(self) -> list[tuple[int, Revision]]:
        """The corrections that changed the command itself, or struck it."""
        mine = (each for each in self.corrections if each[1].target == self.entry.number)
        return [each for each in mine if each[1].action in ("amend", "strike")]

    @property
    def throws(self) -> Sequence[Throw]:
        """The dice that it supplied, as it now reads."""
        if not self.rewrites:
            return self.entry.throws
        return [each for each in self.rewrites[-1][1].throws if each.entry == self.entry.number]

    def where_it_counts(self, throw: Throw) -> int | None:
        """For a roll that it answered. A replay uses the die at once, so its result is then in an earlier entry.

        It is 0 if the result is still in this one, and None if nothing needs the die any more.
        """
        found: int | None = 0
        for _, revision in self.corrections:
            steps = ((number, it) for number, each in revision.retold.items() for it in each if it.who == throw.who)
            told = [
                number
                for number, step in steps
                if throw.origin <= number < max(self.entry.number, throw.origin + 1)
                and any(note.text.startswith(f"{throw.why}: ") for note in step.notes)
            ]
            if throw in revision.void:
                found = None
            elif throw.who in revision.reached and (told or found is not None):
                found = max(told, default=throw.origin)
        return found

    @property
    def is_struck(self) -> bool:
        return bool(self.record and not self.record.lines)

    @property
    def refusal(self) -> str:
        """Why a correction of an earlier entry has left this one with no effect, if one has."""
        number = self.entry.number
        last = next((it for _, it in self.corrections[::-1] if number in it.refused or number in it.changed), None)
        return last.refused.get(number, "") if last else ""


class _Search:
    """The entries whose stored text holds some words. No part of the log is searched twice."""

    def __init__(self, store: Store, words: str) -> None:
        self.store, self.words = store, words
        self.low = self.high = store.last_number() + 1
        self.found: list[int] = []

    def reach(self, first: int) -> list[int]:
        """Searches from that entry to the last. Returns those that it had not found before."""
        low, high = min(self.low, max(1, first)), self.store.last_number() + 1
        older, newer = (
            self.store.entries_holding(self.words, each) if each else []
            for each in (range(low, self.low), range(self.high, high))
        )
        self.low, self.high = low, high
        self.found[:0] = older
        self.found += newer
        return older + newer


class LogReader:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._store = journal, journal.store
        self._seen: tuple[int, str | None] | None = None

    def _catch_up(self) -> int:
        """Returns the last entry's number. A file that was overwritten has other entries under the same numbers."""
        store, last = self._store, self._store.last_number()
        if not self._seen or self._seen[0] > last or store.entry(self._seen[0]) != self._seen[1]:
            self._looking_back = _Search(store, '"target":')  # Only an undo, a redo or a correction has one.
            self._undone: dict[int, tuple[int, bool]] = {}
            self._corrections: dict[int, list[tuple[int, Revision]]] = {}
            self._kept: dict[int, Logged] = {}
            self._naming: dict[str, _Search] = {}
        if not self._seen or self._seen[0] != last or not self._kept:
            self._seen = last, store.entry(last)
        return last

    def _take_in(self, first: int) -> None:
        """Notes what each undo, redo and correction from that entry on did to earlier ones."""
        try:
            entries = list(map(self._journal.entry, self._looking_back.reach(first)))
        except Refused:
            self._seen = None
            raise
        for entry in entries:
            if entry.kind in ("undo", "redo"):
                latest = max(self._undone.get(entry.target, (0, False)), (entry.number, entry.kind == "undo"))
                self._undone[entry.target] = latest
            elif it := entry.revision:
                answers = (throw.entry for throw in it.throws if throw.who in it.reached)
                voided = (throw.entry for throw in it.void)
                for number in {it.target, *it.changed, *it.refused, *it.retold, *answers, *voided}:
                    self._corrections.setdefault(number, []).append((entry.number, it))
                    self._corrections[number].sort(key=lambda each: each[0])

    def _is_undone(self, number: int) -> bool:
        return number in self._undone and self._undone[number][1]

    def _logged(self, number: int) -> Logged:
        undone = self._is_undone(number)
        corrections = tuple(each for each in self._corrections.get(number, ()) if not self._is_undone(each[0]))
        logged = self._kept.pop(number, None)
        if not logged or (logged.entry.undone, logged.corrections) != (undone, corrections):
            scene = decode(self._store.last_version("scene", number), Scene)
            logged = Logged(replace(self._journal.entry(number), undone=undone), scene, corrections)
        self._kept[number] = logged
        if len(self._kept) > KEPT_ENTRIES:
            del self._kept[next(iter(self._kept))]
        return logged

    def at(self, number: int) -> Logged:
        if not 0 < number <= self._catch_up():
            raise Refused(f"There is no entry {number}.")
        self._take_in(number)
        return self._logged(number)

    def _about(self, who: str, count: int, before: int) -> list[int]:
        if who not in self._naming and len(self._naming) == KEPT_SEARCHES:
            self._naming.clear()
        search = self._naming.setdefault(who, _Search(self._store, encode(who)))
        search.reach(before)
        while (end := bisect_left(search.found, before)) < count and search.low > 1:
            search.reach(search.low - SEARCH_STEP)
        return search.found[max(0, end - count) : end]

    def newest(self, count: int, before: int = 0, who: str = "") -> list[Logged]:
        """That many entries, the newest first: those `before` a number, and that concern the creature `who`."""
        end = self._catch_up() + 1
        end = min(before or end, end)
        numbers = self._about(who, count, end) if who else range(max(1, end - count), end)
        self._take_in(numbers[0] if numbers else end)
        return [self._logged(number) for number in reversed(numbers)]

    def last_name(self, who: str) -> str:
        """What a creature is called, or was when it left the table. It is empty if there never was one."""
        card = self._store.last_version(f"card {who}", self._store.last_number())
        return decode(card, Card).name if card else ""

    def _arrivals(self, number: int) -> Iterator[tuple[str, str | None]]:
        """The slots of those whom corrections have since put at the table before that entry."""
        for target, corrections in self._corrections.items():
            for by, it in corrections:
                is_earlier = target < number + (it.action == "insert")
                if it.target == target and is_earlier and by >= number and not self._is_undone(by):
                    slots = (f"creature {id}" for id in it.arrived)
                    yield from ((slot, self._store.last_version(slot, by)) for slot in slots)

    def table_before(self, number: int) -> Table:
        """Who was at the table as that entry was made. Their injuries are as they were before any correction.

        If the entry has several commands, it also has those whom they added, since a later one may name them.
        """
        logged = self.at(number)
        latest = max([number, *(by for by, _ in logged.rewrites)])
        added = logged.record.names if logged.record and len(logged.record.lines) > 1 else {}
        own = [(slot, self._store.last_version(slot, latest)) for slot in (f"creature {id}" for id in added)]
        while (revision := self.at(number).entry.revision) and revision.action == "insert":
            number = revision.target
        slots = self._store.slots_at(number - 1, range(number, self._store.last_number() + 1))
        slots |= {slot: text for slot, text in (*own, *self._arrivals(number)) if text}
        # A system that came later keeps its options, since a correction may have brought its creatures forward.
        slots = {slot: text for slot, text in slots.items() if text or not slot.startswith("options ")}
        return with_slots(self._journal.table(), slots)
