"""Keeps what was worked out for players, since all their screens are drawn again after every command.

Call every method inside a transaction.
"""

from functools import lru_cache

from msgspec import Struct

from bloodied.campaign.audience import SeenCreature, SeenTable, as_own
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.format import decode
from bloodied.campaign.journal import Journal
from bloodied.campaign.story import LENGTH, Story, story_of

ENTRIES_READ = 200


class _Revised(Struct, frozen=True):
    action: str
    target: int


class _Link(Struct, frozen=True):
    """The part of an entry that says what it did to an earlier one."""

    kind: str
    target: int = 0
    revision: _Revised | None = None


class PlayerMemory:
    """A file that was overwritten has other entries under the same numbers, so an entry is known by its text."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._store = journal, journal.store
        self._shared: SeenTable | None = None
        self._own: dict[str, tuple[Card, SeenCreature]] = {}
        self._stories: dict[str, tuple[list[str | None], Story]] = {}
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

    def story(self, who: str) -> Story:
        slot = f"creature {who}"
        latest = [self._store.entry(number) for number in self._store.changed_by(slot, 1)]
        if who not in self._stories or self._stories[who][0] != latest:
            entries = (self._entry(it, self._store.entry(it)) for it in self._store.changed_by(slot, ENTRIES_READ))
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
