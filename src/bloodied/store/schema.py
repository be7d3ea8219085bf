"""What a campaign file is made of. docs/format.md describes it."""

from collections.abc import Callable
from sqlite3 import Connection

APPLICATION_ID = int.from_bytes(b"Bldy")
FORMAT = 5

TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, request TEXT UNIQUE, body TEXT NOT NULL)",
    "CREATE TABLE versions (slot TEXT NOT NULL, entry INTEGER NOT NULL, body TEXT, PRIMARY KEY (slot, entry))",
    "CREATE INDEX versions_by_entry ON versions (entry)",
    "CREATE TABLE slots (slot TEXT PRIMARY KEY, entry INTEGER NOT NULL) WITHOUT ROWID",
)


def _keep_as_it_is(_: Connection) -> None:
    """Each later format adds fields that an earlier release would misread. Entries are upgraded as they are read."""


MIGRATIONS: dict[int, Callable[[Connection], None]] = dict.fromkeys((1, 2, 3, 4), _keep_as_it_is)
"""For each earlier format, what brings a file from it to the next. It runs inside one transaction."""
