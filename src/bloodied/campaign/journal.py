"""Reads and writes the store's rows as entries and tables.

Call every method inside a transaction, except `backwards`, `forwards` and `in_force`, which open their own.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from time import time
from typing import Any, Generic, TypeVar

from msgspec import field
from msgspec.structs import replace

from bloodied.campaign.cards import TableView
from bloodied.campaign.entries import Entry
from bloodied.campaign.format import changed_slots, decode, encode, stored_view, with_slots
from bloodied.engine.reports import Note, Report
from bloodied.errors import Refused, damaged_at
from bloodied.store import Slots, Store
from bloodied.table.table import Table

T = TypeVar("T")
PAGE = 25
Change = tuple[Entry, Slots]


def change_after(last: Entry, text: str, kind: Any, before: Table, after: Table, **details: Any) -> Change:
    """A new entry on top of those in force. Nothing undone before it can be redone."""
    entry = Entry(last.number + 1, text, kind, int(time()), before.scene.clock, top=last.number + 1, follows=last.top)
    return replace(entry, **details), changed_slots(before, after)


class _Unexplained(Entry, frozen=True):
    """An entry whose reports are skipped as it is read. They are most of it, and a replay makes its own."""

    reports: tuple[Report, ...] = field(default=(), name="skipped")


class _KeptUp(Generic[T]):
    """A value that is made from the slots. Only those that have changed since it was last wanted are read."""

    def __init__(self, make: Callable[[Slots, T | None], T]) -> None:
        self._make = make
        self._loaded: tuple[int, str | None, T] | None = None

    def now(self, store: Store) -> T:
        number = store.last_number()
        # A file that was overwritten in place has other entries under the same numbers.
        if self._loaded and self._loaded[0] <= number and store.entry(self._loaded[0]) == self._loaded[1]:
            seen, _, value = self._loaded
            if seen == number:
                return value
            value = self._make(store.slots_at(number, range(seen + 1, number + 1)), value)
        else:
            value = self._make(store.slots(), None)
        self._loaded = (number, store.entry(number), value) if number else None
        return value


class Journal:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._table = _KeptUp[Table](lambda slots, before: with_slots(before or Table(), slots))
        self._view = _KeptUp[TableView](stored_view)

    def entry(self, number: int, read_as: type[Entry] = Entry) -> Entry:
        entry = decode(self.store.entry(number), read_as)
        if entry.number != number or max(entry.top, entry.redo, entry.follows + 1, entry.target + 1) > number:
            raise damaged_at(number)
        return entry

    def last(self) -> Entry:
        number = self.store.last_number()
        return self.entry(number) if number else Entry(0, "", "command", 0, 0)

    def table(self) -> Table:
        """The table now."""
        return self._table.now(self.store)

    def view(self) -> TableView:
        """The stored cards now. One that has not changed since the last call is the same object."""
        return self._view.now(self.store)

    def _read(self, numbers: range) -> Iterator[Entry]:
        """A few at a time, so that reading a long log never keeps a writer waiting."""
        for start in range(0, len(numbers), PAGE):
            with self.store.reading():
                page = [self.entry(each) for each in numbers[start : start + PAGE]]
            yield from page

    def backwards(self, last: Entry | None = None) -> Iterator[Entry]:
        """Every entry from the latest to the first, with `undone` and `remarks` filled in."""
        with self.store.reading():
            last = last or self.last()
        in_force = last.top
        remarks: dict[int, list[str]] = {}
        for entry in self._read(range(last.number, 0, -1)):
            number = entry.number
            if number == in_force:
                in_force = entry.follows
                for about, remark in reversed(list(entry.revision.remarks(number))) if entry.revision else ():
                    remarks.setdefault(about, []).append(remark)
                if number in remarks:
                    entry = replace(entry, remarks=tuple(reversed(remarks.pop(number))))
            elif entry.kind not in ("undo", "redo"):
                entry = replace(entry, undone=True)
            yield entry

    def forwards(self, most: int | None = None, last: Entry | None = None) -> Iterator[Entry]:
        """Every entry in order, or only the latest `most`, with `undone` and `remarks` filled in.

        It reads the log twice, so that it need not hold all of it in memory.
        """
        with self.store.reading():
            last = last or self.last()
        marks: dict[int, dict[str, Any]] = {
            entry.number: {"undone": entry.undone, "remarks": entry.remarks}
            for entry in islice(self.backwards(last), most)
            if entry.undone or entry.remarks
        }
        entries = self._read(range(1 if most is None else max(1, last.number - most + 1), last.number + 1))
        return (replace(entry, **marks[entry.number]) if entry.number in marks else entry for entry in entries)

    def in_force(self, last: Entry) -> Iterator[Entry]:
        """The entries that had not been undone as of `last`, the latest first and without their reports."""
        number = last.top
        while number:
            page: list[Entry] = []
            with self.store.reading():
                while number and len(page) < PAGE:
                    page.append(self.entry(number, _Unexplained))
                    number = page[-1].follows
            yield from page

    def undo(self) -> Change:
        """Puts back the states from before the latest entry. No inverse is ever computed."""
        last = self.last()
        if not last.top:
            raise Refused("There is nothing to undo.")
        target = self.entry(last.top)
        entry = self._about(target, "undo", "Undid", top=target.follows, follows=last.redo, redo=last.number + 1)
        return entry, self.store.slots_at(target.number - 1, range(target.number, target.number + 1))

    def redo(self) -> Change:
        if not self.last().redo:
            raise Refused("There is nothing to redo.")
        undo = self.entry(self.last().redo)
        entry = self._about(self.entry(undo.target), "redo", "Redid", top=undo.target, redo=undo.follows)
        return entry, self.store.slots_at(undo.target, range(undo.target, undo.target + 1))

    def _about(self, target: Entry, kind: Any, did: str, **links: Any) -> Entry:
        from bloodied.campaign.entry_wording import entry_in_words

        try:
            what = entry_in_words(target, self.store)
        except Refused:  # A missing system, or damage, must not stand in the way of an undo.
            what = target.text
        said = (Report("", "", target.clock, (Note("", f"{did} entry {target.number}: {what}"),)),)
        return Entry(
            self.store.last_number() + 1, kind, kind, int(time()), target.clock, said, target=target.number, **links
        )

    def record(self, change: Change, request: str | None) -> None:
        entry, slots = change
        self.store.append(entry.number, encode(entry), slots, request)
