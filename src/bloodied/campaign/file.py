"""A campaign as a file: making and opening it, its transactions, and its backups."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Self

from bloodied import limits
from bloodied.campaign.entries import Entry
from bloodied.campaign.format import changed_slots, decode
from bloodied.campaign.integrity import check, damage_behind
from bloodied.campaign.journal import Journal
from bloodied.campaign.log_reader import LogReader
from bloodied.campaign.lost_entries import LostEntries
from bloodied.engine.registry import system_named
from bloodied.errors import Damaged, FileProblem, Invalid, harmless, warn
from bloodied.store import Store, backups, mirror, restoring
from bloodied.store.backups import Backup
from bloodied.table.table import Scene, Table

Location = str | os.PathLike[str]
NAME, SAMPLE = "name", "sample"
"""Settings. A sample has its own file's name under `SAMPLE`, so a copy that someone has made of it is no sample."""
SAMPLE_ENTRIES = "sample-entries"
"""The setting that says how many entries a sample came with."""


def name_in(store: Store) -> str:
    """Call it inside a transaction."""
    return (store.setting(NAME) or "")[: limits.NAME] or (harmless(store.path.stem) if store.path else "Sample")


def checked_name(name: str) -> str:
    if not (name := name.strip()):
        raise Invalid("Give the campaign a name.")
    if len(name) > limits.NAME:
        raise Invalid(f"A campaign's name has at most {limits.NAME} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise Invalid("A campaign's name is one line of text, with no tabs or control characters.")
    return name


class CampaignFile:
    def __init__(self, system: str | Store, *, seed: int | None = None) -> None:
        self._store = system if isinstance(system, Store) else _new_store(None, system, seed)
        self._journal = Journal(self._store)
        self.log_reader = LogReader(self._journal)
        self.saved = 0
        """The number of the last entry that this object has saved."""
        self._lost_entries = LostEntries(self._store)
        if self.path:
            restoring.note_owner(self.path, self.identity)
            # The file may have entries from elsewhere. After a loss, though, the latest backup is to be what was lost.
            if not self.warnings() and backups.folder_of(self.path).exists() and self.version:
                with suppress(FileProblem):
                    mirror.update(self.path, self._store)

    @classmethod
    def new(cls, path: Location, system: str, *, seed: int | None = None) -> Self:
        """Makes a campaign file. It never overwrites one."""
        return cls(_new_store(Path(path), system, seed))

    @classmethod
    def open(cls, path: Location) -> Self:
        return cls(restoring.open_current(Path(path)))

    @property
    def path(self) -> Path | None:
        return self._store.path

    @property
    def name(self) -> str:
        """As it was given to `rename`, or else the file's."""
        with self._store.reading():
            return name_in(self._store)

    def rename(self, name: str) -> None:
        """The file stays where it is, and the log gets no entry. A sample that is given a name is one no longer."""
        with self.together():
            self._store.change_setting(NAME, checked_name(name))
            self._store.change_setting(SAMPLE, "")

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with closing(self):
            if error and (damage := self.damage_behind(error)):
                raise damage from error

    def damage_behind(self, error: BaseException) -> Damaged | None:
        return damage_behind(self._journal, error)

    @contextmanager
    def explaining_damage(self) -> Iterator[None]:
        """An error that nothing foresaw becomes `Damaged`, if the file turns out to contradict itself."""
        try:
            yield
        except Exception as error:
            if damage := self.damage_behind(error):
                raise damage from error
            raise

    @contextmanager
    def together(self) -> Iterator[None]:
        """All that is done inside is saved at its end, or not at all, and no other program comes in between."""
        if self._store.in_transaction:
            with self._store.writing():
                yield
            return
        before = last = 0
        try:
            with self.explaining_damage(), self._store.writing():
                before = self._store.last_number()
                yield
                last = self._store.last_number()
        except KeyboardInterrupt:
            if last > before and self.version >= last:  # It came while the disk was being written, and too late.
                self.saved = last
            raise
        if last > before:
            self.saved = last
        self._back_up(last)

    def _back_up(self, entries: int) -> None:
        if not self.path:
            return
        try:
            mirror.update(self.path, self._store)
            backups.back_up_if_due(self._store, entries)
        except FileProblem as problem:  # What was done is saved, and must not seem refused.
            warn(f"The automatic backup failed: {problem}")
        self._lost_entries.kept_in()

    def warnings(self) -> list[str]:
        """Says if an older copy has been put in the file's place, and where the entries that it lacks are kept."""
        return list(map(self._lost_entries.warning, self.overwritten()))

    def overwritten(self) -> list[Backup]:
        """The backups that those warnings are about."""
        self._lost_entries.look()
        return self._lost_entries.kept_in()

    def backup(self, to: Location | None = None) -> Path:
        """Copies the campaign, by default into its folder of backups. It never overwrites."""
        return backups.back_up(self._store, "by-hand", Path(to) if to else None)

    @staticmethod
    def backups(path: Location) -> list[Path]:
        """Those beside a campaign file, the oldest first."""
        dated = (each.path for each in backups.backups_of(Path(path)) if each.reason != "unreadable")
        return [*dated, *mirror.mirrors_of(Path(path)).values()]

    @staticmethod
    def latest_backup(path: Location) -> Path:
        """The latest sound one of this campaign, and never one of another that once had its name."""
        for backup in restoring.latest_first(Path(path)):
            try:
                with _checked(backup):
                    return backup
            except Damaged:
                warn(f"{backup} is damaged, and is passed over.")
        raise FileProblem(f"{path} has no sound backup beside it.")

    @staticmethod
    def restore(path: Location, backup: Location) -> Path | None:
        """Checks the backup, and puts it in the file's place. Returns where the file that was there is kept."""
        with _checked(Path(backup)) as source:
            return restoring.restore(Path(path), source)

    def check(self) -> int:
        """Reads the whole file, and returns the number of entries. Any damage raises `FileProblem`."""
        return check(self._journal)

    def entries(self, last: int | None = None) -> Iterator[Entry]:
        """The log, one entry at a time, for when it is too long to hold."""
        return self._journal.forwards(last)

    def export_in_pieces(self) -> Iterator[str]:
        """The whole campaign as JSON, a piece at a time. It is of one moment, yet keeps no writer waiting."""
        from bloodied.campaign.import_export import json_pieces

        return json_pieces(self._journal)

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """All that is read inside is of one moment."""
        with self.explaining_damage(), self._store.reading():
            yield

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
        with self.together():
            self._store.change_setting(name, value)

    def entry_for(self, id: str) -> Entry | None:
        """The entry that was made with this request id."""
        with self._store.reading():
            earlier = self._store.entry_for(id)
        return decode(earlier, Entry) if earlier else None


@contextmanager
def _checked(backup: Path) -> Iterator[Store]:
    with closing(Store.open(backup)) as store:
        with closing(store.migrated_copy()) if store.is_old else nullcontext(store) as current:
            check(Journal(current))
        yield store


def _new_store(path: Path | None, system_id: str, seed: int | None) -> Store:
    system = system_named(system_id)
    table = Table(Scene(system.id), {system.id: system.options()})
    return Store.create(
        path, {"seed": os.urandom(16).hex() if seed is None else str(seed)}, changed_slots(Table(), table)
    )
