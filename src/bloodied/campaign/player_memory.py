"""Keeps what was worked out for players, since all their screens are drawn again after every command.

Call every method inside a transaction.
"""

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

from bloodied.campaign.audience import SeenCreature, SeenTable, as_own
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.format import decode
from bloodied.campaign.journal import Journal
from bloodied.campaign.story import ATTACK, LENGTH, Story, story_of
from bloodied.store import Store

ENTRIES_READ = 200
SEARCHED_FOR_MISSES = 2000


class _Revised(Struct, frozen=True):
    action: str
    target: int


class _Link(Struct, frozen=True):
    """The part of an entry that says what it did to an earlier one."""

    kind: str
    target: int = 0
    revision: _Revised | None = None


class _Told(Struct, frozen=True):
    who: str


class _Attack(Struct, frozen=True):
    """The part of an entry that says whom it tells of, or which entry it undoes."""

    kind: str
    target: int = 0
    reports: tuple[_Told, ...] = ()


class _Attacks:
    """By creature, the entries that tell of an attack on it, and those that undo or redo them.

    A miss may change nothing, so the creature's own versions do not lead to it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.on: dict[str, list[int]] = defaultdict(list)
        self._told: dict[int, set[str]] = {}

    def take_in(self, numbers: range) -> None:
        found = {
            it for text in (f'"rule":"{ATTACK}"', '"target":') for it in self._store.entries_holding(text, numbers)
        }
        for number in sorted(found):
            entry = decode(self._store.entry(number), _Attack)
            is_about_another = entry.kind in ("undo", "redo")
            told = self._told.get(entry.target, set()) if is_about_another else {it.who for it in entry.reports}
            self._told[number] = told
            for who in told:
                self.on[who].append(number)


class PlayerMemory:
    """A file that was overwritten has other entries under the same numbers, so an entry is known by its text."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._store = journal, journal.store
        self._shared: SeenTable | None = None
        self._own: dict[str, tuple[Card, SeenCreature]] = {}
        self._stories: dict[str, tuple[list[int], Story]] = {}
        self._attacks = _Attacks(self._store)
        self._last: tuple[int, str | None] | None = None
        # A hit on the whole party is in every story, and is read once for them all.
        self._entry = lru_cache(maxsize=4 * LENGTH)(lambda number, text: journal.entry(number))
        self._read = range(0)
        self._last_read: str | None = None
        self._undone: set[int] = set()
        self._struck: dict[int, int] = {}

    def seen_table(self, table: TableView, own: Card | None) -> SeenTable:
        """All players share one, apart from those whose own characters are hidden."""
        if own and own.settings.hidden:
            return SeenTable(table, own.id)
        if not self._shared or not self._shared.is_of(table):
            self._shared = SeenTable(table)
        return self._shared

    def own(self, card: Card) -> SeenCreature:
        if card.id not in self._own or self._own[card.id][0] is not card:
            self._own[card.id] = card, as_own(card)
        return self._own[card.id][1]

    def _catch_up(self) -> None:
        store, seen = self._store, self._last
        last = store.last_number()
        if not seen or seen[0] > last or store.entry(seen[0]) != seen[1]:
            self._stories, self._attacks = {}, _Attacks(store)
            seen = max(0, last - SEARCHED_FOR_MISSES), None
        elif seen[0] == last:
            return
        self._last = None  # In case an entry cannot be read.
        self._attacks.take_in(range(seen[0] + 1, last + 1))
        self._last = last, store.entry(last)

    def story(self, who: str) -> Story:
        self._catch_up()
        slot, attacks = f"creature {who}", self._attacks.on[who]
        latest = self._store.changed_by(slot, 1) + attacks[-1:]
        if who not in self._stories or self._stories[who][0] != latest:
            numbers = sorted({*self._store.changed_by(slot, ENTRIES_READ), *attacks[-ENTRIES_READ:]}, reverse=True)
            entries = (self._entry(it, self._store.entry(it)) for it in numbers[:ENTRIES_READ])
            self._stories[who] = latest, story_of(entries, who)
        return self._stories[who][1]

    def is_taken_back(self, number: int) -> bool:
        """Whether that entry has been undone or struck."""
        last = self._store.last_number()
        if not self._read or number < self._read.start or self._store.entry(self._read[-1]) != self._last_read:
            self._read, self._undone, self._struck = range(number, number), set(), {}
        for each in range(self._read.stop, last + 1):
            link = decode(self._store.entry(each), _Link)
            if link.kind == "undo":
                self._undone.add(link.target)
            elif link.kind == "redo":
                self._undone.discard(link.target)
            elif link.revision and link.revision.action == "strike":
                self._struck[each] = link.revision.target
        self._read, self._last_read = range(self._read.start, last + 1), self._store.entry(last)
        return number in self._undone or any(it == number and by not in self._undone for by, it in self._struck.items())
