"""A campaign as a file: making and opening it, its transactions, and its backups."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Self

from bloodied.campaign.checking import check
from bloodied.campaign.entries import Entry
from bloodied.campaign.journal import Journal
from bloodied.campaign.slots import changed_slots, decode
from bloodied.engine.registry import system_named
from bloodied.errors import FileProblem
from bloodied.store import Store, backups
from bloodied.table.table import Scene, Table

Location = str | os.PathLike[str]


class Saved:
    def __init__(self, system: str | Store, *, seed: int | None = None) -> None:
        self._store = system if isinstance(system, Store) else _new_store(None, system, seed)
        self._journal = Journal(self._store)

    @classmethod
    def new(cls, path: Location, system: str, *, seed: int | None = None) -> Self:
        """Makes a campaign file. It never overwrites one."""
        return cls(_new_store(Path(path), system, seed))

    @classmethod
    def open(cls, path: Location) -> Self:
        return cls(backups.open_current(Path(path)))

    @property
    def path(self) -> Path | None:
        return self._store.path

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def together(self) -> Iterator[None]:
        """All that is done inside is saved at its end, or not at all, and no other program comes in between."""
        with self._store.writing():
            yield
            entries = self._store.last_number()
        if not self._store.in_transaction:
            try:
                backups.back_up_if_due(self._store, entries)
            except FileProblem as problem:  # What was done is saved, and must not seem refused.
                print(f"The automatic backup failed: {problem}", file=sys.stderr)

    def backup(self, to: Location | None = None) -> Path:
        """Copies the campaign, by default into its folder of backups. It never overwrites."""
        return backups.back_up(self._store, "by-hand", Path(to) if to else None)

    @staticmethod
    def backups(path: Location) -> list[Path]:
        """Those beside a campaign file, the oldest first."""
        return [each.path for each in backups.backups_of(Path(path)) if each.reason != "unreadable"]

    @staticmethod
    def restore(path: Location, backup: Location) -> Path | None:
        """Checks the backup, and puts it in the file's place. Returns where the file that was there is kept."""
        with closing(Store.open(Path(backup))) as source:
            if not source.is_old:
                check(Journal(source))
            return backups.restore(Path(path), source)

    def check(self) -> int:
        """Reads the whole file, and returns the number of entries. Any damage raises `FileProblem`."""
        return check(self._journal)

    def entries(self, last: int | None = None) -> Iterator[Entry]:
        """The log, one entry at a time, for when it is too long to hold."""
        return self._journal.forwards(last)

    def export_in_pieces(self) -> Iterator[str]:
        """The whole campaign as JSON, a piece at a time. It is of one moment, yet keeps no writer waiting."""
        from bloodied.campaign.exchange import json_pieces

        return json_pieces(self._journal)

    def unchanging(self) -> AbstractContextManager[None]:
        """All that is read inside is of one moment."""
        return self._store.reading()

    @property
    def version(self) -> int:
        """The number of the latest entry."""
        with self._store.reading():
            return self._store.last_number()

    @property
    def identity(self) -> str:
        return self._store.identity

    def setting(self, name: str) -> str | None:
        with self._store.reading():
            return self._store.setting(name)

    def change_setting(self, name: str, value: str) -> None:
        with self._store.writing():
            self._store.change_setting(name, value)

    def entry_for(self, id: str) -> Entry | None:
        """The entry that was made with this request id."""
        with self._store.reading():
            earlier = self._store.entry_for(id)
        return decode(earlier, Entry) if earlier else None


def _new_store(path: Path | None, system_id: str, seed: int | None) -> Store:
    system = system_named(system_id)
    table = Table(Scene(system.id), {system.id: system.options()})
    return Store.create(
        path, {"seed": os.urandom(16).hex() if seed is None else str(seed)}, changed_slots(Table(), table)
    )
