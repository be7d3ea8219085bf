"""One SQLite file, safe for several processes at once.

It uses a rollback journal, not WAL: people copy their files, and a copy of a WAL file lacks the latest entries.
"""

import os
import sqlite3
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path, PurePath
from threading import RLock
from typing import Self
from urllib.parse import quote

from bloodied.errors import SEE_RESTORE, Damaged, FileProblem, already_exists, cannot_be_made
from bloodied.store.schema import APPLICATION_ID, FORMAT, MIGRATIONS, TABLES

Slots = dict[str, str | None]
"""Each slot's JSON, or None where it is empty."""

PATIENCE = 10.0
"""Seconds to wait for another program that has the file locked."""
GLANCE = 0.25
"""The same, for a file that is only being listed."""

DAMAGE = {
    "SQLITE_NOTADB": "is not a campaign file, or is cut short",
    "SQLITE_CORRUPT": "is damaged or cut short",
}
TROUBLES = {
    "SQLITE_BUSY": "is locked by another program",
    "SQLITE_FULL": "cannot be saved, as the disk is full",
    "SQLITE_READONLY": "is read-only, or its folder is",
    "SQLITE_CANTOPEN": "cannot be opened, or its folder cannot be written to",
    "SQLITE_IOERR": "could not be read or written: the disk is full or failing",
}


class TooNew(FileProblem):
    """A file is from a later release."""


def _damaged(name: object, code: str = "SQLITE_CORRUPT") -> Damaged:
    return Damaged(f"{name} {DAMAGE[code]}.", advice=SEE_RESTORE * (code == "SQLITE_CORRUPT"))


def _make_private(path: Path, known_as: Path) -> None:
    """An empty file that only this user can read, since it will hold the GM's secrets."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        raise already_exists(known_as) from None
    except OSError as error:
        raise cannot_be_made(known_as, error) from None


def _inode(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _is_plain(sql: object) -> bool:
    return str(sql).startswith(("CREATE TABLE ", "CREATE INDEX ", "CREATE UNIQUE INDEX "))


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host's name, so the server of a Windows share goes at the start of the path."""
    return f"file://{'/' * (not path.as_posix().startswith('/'))}{quote(os.fsencode(path.as_posix()), safe='/:')}"


def _connect(uri: str, patience: float) -> sqlite3.Connection:
    database = sqlite3.connect(uri, timeout=patience, isolation_level=None, check_same_thread=False, uri=True)
    try:
        # Without fullfsync, macOS lets the drive hold a write in its own cache.
        for setting in "trusted_schema=OFF", "synchronous=EXTRA", "fullfsync=ON", "cell_size_check=ON":
            database.execute(f"PRAGMA {setting}")
    except sqlite3.Error:
        database.close()  # Windows cannot rename an open file, and a damaged one is about to be set aside.
        raise
    return database


class Store:
    def __init__(self, path: Path | None, known_as: Path | None = None, glance: bool = False) -> None:
        """`known_as` is the name for messages to give, if the file has a temporary one."""
        self.path, self._lock = path, RLock()
        self._name = known_as or path or "The campaign"
        self._inode = _inode(path) if path else None
        self._seed: str | None = None
        self._format: int | None = None
        self.refusal: FileProblem | None = None
        """Why it cannot be written to, if it only stands in for a file that cannot."""
        with self._explaining():
            uri = f"{uri_of(path.absolute())}?mode={'ro' if glance else 'rw'}" if path else ":memory:"
            self._db = _connect(uri, GLANCE if glance else PATIENCE)
        weakref.finalize(self, self._db.close).atexit = False  # Nobody should have to close a campaign in memory.

    @classmethod
    def create(cls, path: Path | None, settings: Mapping[str, str], slots: Slots) -> Self:
        """Never overwrites. With no path, the store is in memory."""
        if path:
            _make_private(path, path)
        try:
            with ExitStack() as on_failure:
                store = on_failure.enter_context(closing(cls(path)))
                store._fill(settings, slots)
                on_failure.pop_all()
            store._format, store._seed = FORMAT, settings["seed"]
        except FileProblem:
            if path:
                path.unlink()
            raise
        return store

    def _fill(self, settings: Mapping[str, str], slots: Slots) -> None:
        with self.writing():
            for statement in (*TABLES, f"PRAGMA application_id={APPLICATION_ID}", f"PRAGMA user_version={FORMAT}"):
                self._db.execute(statement)
            self._db.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
            self._write_slots(0, slots)

    @classmethod
    def open(cls, path: Path, glance: bool = False) -> Self:
        """A `glance` cannot change the file, and hardly waits for another program."""
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise FileProblem(f"There is no file {path}.", advice="To start a campaign: bloodied new FILE --system ID")
        store = cls(path, glance=glance)
        try:
            with store.reading():
                store._format, store._seed = store._inspect(), store.setting("seed")
        except FileProblem:
            store.close()
            raise
        return store

    def _inspect(self) -> int:
        """Returns the format, if this is a whole campaign that can be read."""
        if self._one("PRAGMA application_id") != APPLICATION_ID:
            raise _damaged(self.path, "SQLITE_NOTADB")
        if (version := self._one("PRAGMA user_version")) > FORMAT:
            raise TooNew(f"{self.path} is in format {version}, from a newer bloodied. Upgrade to open it.")
        # A stranger's trigger, view or virtual table would be code.
        found = self._tables()
        if not (found == {*TABLES} if version == FORMAT else version in MIGRATIONS and all(map(_is_plain, found))):
            raise Damaged(f"{self.path} has been altered: its tables are not a campaign's.")
        # SQLite reads a last page that was cut short as if it ended in zeros.
        with suppress(OSError):
            if self.path and self.path.stat().st_size % self._one("PRAGMA page_size"):
                raise _damaged(self.path)
        return version

    @property
    def is_old(self) -> bool:
        return self._format != FORMAT

    @property
    def identity(self) -> str:
        """The same for every copy of one campaign. It does not give away the secret that it is made from."""
        return sha256(f"identity {self._seed}".encode()).hexdigest()

    def require_writable(self) -> None:
        """SQLite finds out only when it comes to write, so this makes a change and takes it back."""
        with self._lock, self._explaining():
            try:
                self._db.executescript("BEGIN IMMEDIATE; PRAGMA user_version=0")
            finally:
                self._db.rollback()

    def migrate(self) -> None:
        with self.writing():
            for version in range(self._one("PRAGMA user_version"), FORMAT):
                MIGRATIONS[version](self._db)
            self._db.execute(f"PRAGMA user_version={FORMAT}")
            if self._tables() != {*TABLES}:
                raise Damaged(f"{self._name} cannot be brought up to format {FORMAT}. Nothing was changed.")

    def migrated_copy(self) -> "Store":
        """A copy in memory, in the present format. The file is left as it is."""
        copy = Store(None, known_as=self.path)
        copy.overwrite_with(self)
        copy.migrate()
        return copy

    def _tables(self) -> set[str]:
        return {sql for (sql,) in self._db.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL")}

    def verify(self) -> None:
        """That SQLite finds it sound, no entry is missing, each version is JSON, and each slot has its latest."""
        latest = """SELECT slot, entry FROM (SELECT slot, max(entry) AS entry, body FROM versions GROUP BY slot)
            WHERE body NOT NULL"""
        with self.reading():
            if (
                self._text("PRAGMA integrity_check(1)") != "ok"
                or self._one("SELECT count(*) FROM entries WHERE number > 0") != self.last_number()
                or self._one("SELECT max(entry) FROM versions") > self.last_number()
                or self._text("SELECT slot FROM versions WHERE body NOT NULL AND NOT json_valid(body)")
                or set(self._db.execute(latest)) != set(self._db.execute("SELECT slot, entry FROM slots"))
            ):
                raise _damaged(self._name)

    def copy_to(self, path: Path, known_as: Path) -> None:
        """A copy of one moment, whatever other programs are writing. A damaged one is refused."""
        if self.in_transaction:  # SQLite would wait for ever for it to end.
            raise FileProblem("A backup cannot be made in the middle of a transaction.")
        _make_private(path, known_as)
        with closing(Store(path, known_as)) as copy, copy._explaining():
            # Reading takes the lock, with patience. The backup itself would wait for ever.
            with self.reading(), copy._explaining():
                self._db.backup(copy._db)
            if copy._text("PRAGMA quick_check(1)") != "ok":
                raise _damaged(self.path)

    def hold(self) -> None:
        """Keeps every other program out until this is closed."""
        with self._explaining():
            self._db.executescript("BEGIN EXCLUSIVE; PRAGMA locking_mode=EXCLUSIVE; COMMIT")

    def overwrite_with(self, other: "Store") -> None:
        """In one transaction, so a program that has the file open simply sees the change."""
        with other.reading(), self._explaining():
            other._db.backup(self._db)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if not code and isinstance(error, sqlite3.OperationalError):  # Text that is not UTF-8.
                code = "SQLITE_CORRUPT"
            if code in DAMAGE:
                raise _damaged(self._name, code) from None
            raise FileProblem(
                f"{self._name} {TROUBLES.get(code, f'cannot be used: {error}')}. Nothing was changed."
            ) from None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock, self._explaining():
            if self._db.in_transaction:
                yield
                return
            self._require_same_file()
            # SQLite would trust its cache of a file that was copied over by one of the same size and age.
            self._db.execute("PRAGMA shrink_memory")
            self._db.execute(begin)
            try:
                self._require_same_campaign()
                yield
                self._db.execute("COMMIT")
            finally:
                self._db.rollback()

    def _require_same_file(self) -> None:
        if self.path and _inode(self.path) != self._inode:
            raise FileProblem(
                f"{self.path} was moved, deleted or replaced while open. Open it again. "
                "If entries are missing from it, its backups have them."
            )

    def _require_same_campaign(self) -> None:
        if self.path and self._format is not None:
            if self._inspect() < self._format:
                raise FileProblem(f"{self.path} was replaced by an older format while open. Open it again.")
            if self.setting("seed") != self._seed:
                raise FileProblem(f"{self.path} was replaced by another campaign while open. Open it again.")

    @property
    def in_transaction(self) -> bool:
        with self._lock, self._explaining():
            return self._db.in_transaction

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing, and no other writer comes between what is read and what is written."""
        if self.refusal:
            raise self.refusal
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    def _one(self, sql: str, *values: object) -> int:
        return int(self._db.execute(sql, values).fetchone()[0] or 0)

    def _text(self, sql: str, *values: object) -> str | None:
        row = self._db.execute(sql, values).fetchone()
        return None if row is None or row[0] is None else str(row[0])

    def setting(self, name: str) -> str | None:
        return self._text("SELECT value FROM settings WHERE name = ?", name)

    def change_setting(self, name: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def last_number(self) -> int:
        return self._one("SELECT max(number) FROM entries")

    def entry(self, number: int) -> str | None:
        return self._text("SELECT body FROM entries WHERE number = ?", number)

    def entry_for(self, request: str) -> str | None:
        return self._text("SELECT body FROM entries WHERE request = ?", request)

    def entries_holding(self, text: str, numbers: range) -> list[int]:
        """Those of these entries that have this text anywhere in them, in order."""
        sql = "SELECT number FROM entries WHERE number >= ? AND number < ? AND instr(body, ?) ORDER BY number"
        return [number for (number,) in self._db.execute(sql, (numbers.start, numbers.stop, text))]

    def changed_by(self, slot: str, most: int) -> list[int]:
        """The latest entries that changed a slot, newest first."""
        sql = "SELECT entry FROM versions WHERE slot = ? AND entry > 0 ORDER BY entry DESC LIMIT ?"
        return [number for (number,) in self._db.execute(sql, (slot, most))]

    def last_version(self, slot: str, number: int) -> str | None:
        """What a slot held just after an entry, or if it was empty by then, what it held last."""
        sql = "SELECT body FROM versions WHERE slot = ? AND entry <= ? AND body NOT NULL ORDER BY entry DESC"
        return self._text(sql, slot, number)

    def slots(self) -> Slots:
        """Every slot that is full now."""
        return dict(self._db.execute("SELECT slot, body FROM slots CROSS JOIN versions USING (slot, entry)"))

    def slots_at(self, number: int, changed_in: range) -> Slots:
        """The slots that some entries changed, as they were just after one entry."""
        sql = """SELECT slot, (SELECT body FROM versions WHERE slot = changed.slot AND entry <= ? ORDER BY entry DESC)
            FROM (SELECT DISTINCT slot FROM versions INDEXED BY versions_by_entry
                  WHERE entry >= ? AND entry < ?) AS changed"""
        return dict(self._db.execute(sql, (number, changed_in.start, changed_in.stop)))

    def append(self, number: int, body: str, slots: Slots, request: str | None) -> None:
        self._db.execute("INSERT INTO entries VALUES (?, ?, ?)", (number, request, body))
        self._write_slots(number, slots)

    def has_all_of(self, other: "Store") -> bool:
        """Whether this log is the other's, or goes on from it. An entry holds its time, so one is enough to tell."""
        last = other.last_number()
        return self.entry(last) == other.entry(last)

    def catch_up_with(self, other: "Store") -> None:
        """Takes the later entries of a log that goes on from this one, and its settings."""
        later = "SELECT number, body, request FROM entries WHERE number > ? ORDER BY number"
        for number, body, request in other._db.execute(later, (self.last_number(),)):
            slots = dict(other._db.execute("SELECT slot, body FROM versions WHERE entry = ?", (number,)))
            self.append(number, body, slots, request)
        for name, value in other._db.execute("SELECT name, value FROM settings"):
            if value != self.setting(name):
                self.change_setting(name, value)

    def _write_slots(self, number: int, slots: Slots) -> None:
        self._db.executemany(
            "INSERT INTO versions VALUES (?, ?, ?)", ((slot, number, body) for slot, body in slots.items())
        )
        self._db.executemany(
            "INSERT OR REPLACE INTO slots VALUES (?, ?)", ((slot, number) for slot, body in slots.items() if body)
        )
        self._db.executemany("DELETE FROM slots WHERE slot = ?", ((slot,) for slot, body in slots.items() if not body))
