"""The library's database. It is in memory until the user asks to keep things, and then on disk.

docs/reference/library.md describes the format. Every change is one transaction, so SQLite sees to
it that a crash, a full disk or a second explorer loses nothing that was saved.
"""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Self

from platformdirs import user_data_dir

from pbntools.core.errors import OutputError

# A change to the tables, or to the JSON in them, needs a new version and a migration.
FORMAT_VERSION = 1
DATABASE = "library.sqlite"
PLACE_VARIABLE = "PBNTOOLS_LIBRARY"

_APPLICATION_ID = int.from_bytes(b"PBNL")
_PATIENCE = 10  # Seconds, to wait for another explorer that is writing.
_TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "cards": "name TEXT PRIMARY KEY, text TEXT NOT NULL, saved TEXT NOT NULL",
    "files": """id TEXT PRIMARY KEY, name TEXT NOT NULL, digest TEXT NOT NULL UNIQUE,
        parts INTEGER NOT NULL, records INTEGER NOT NULL, tally TEXT NOT NULL,
        warnings TEXT NOT NULL, batch TEXT NOT NULL, saved TEXT NOT NULL,
        is_open INTEGER NOT NULL""",
    "practice": "id TEXT PRIMARY KEY, begun TEXT NOT NULL, version INTEGER NOT NULL, state TEXT",
    "reviews": """id TEXT PRIMARY KEY, begun TEXT NOT NULL, request TEXT NOT NULL,
        summary TEXT NOT NULL, practice TEXT UNIQUE REFERENCES practice ON DELETE CASCADE,
        records BLOB NOT NULL""",
    "results": """review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE, kind TEXT NOT NULL,
        key BLOB NOT NULL, result BLOB NOT NULL, PRIMARY KEY (review, kind, key)""",
    "mistakes": "id TEXT PRIMARY KEY, found TEXT NOT NULL, due TEXT, state TEXT NOT NULL",
}


def now() -> str:
    """Return the local time, as the library writes it."""
    return datetime.now().isoformat(" ", "microseconds")


def usual_place() -> Path:
    return Path(os.environ.get(PLACE_VARIABLE) or user_data_dir("pbntools", appauthor=False))


class Library:
    """Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        """Start an empty library in memory, which would be kept in this folder."""
        self.folder, self.is_kept = Path(os.path.abspath(folder.expanduser())), False  # noqa: PTH100
        self.trouble = ""  # Why the library that lies there could not be opened.
        self._lock, self._connection = threading.RLock(), _connected(":memory:")
        with self.transaction() as database:
            self._prepare(database)

    @classmethod
    def at_start(cls, folder: Path | None) -> Self:
        """Open the library in the usual place, if there is one. To name a folder asks for one."""
        library = cls(folder or usual_place())
        try:
            if folder or os.path.lexists(library.folder / DATABASE):
                library.keep()
        except OutputError as error:
            if folder:
                raise
            library.trouble = str(error)
        return library

    def keep(self) -> None:
        """Move to the disk. A library that is there already gains all that this one holds."""
        with self._lock, self.explaining_failure():
            if self.is_kept:
                return
            self.folder.mkdir(parents=True, exist_ok=True)
            on_disk = _connected(self.folder / DATABASE)
            try:
                with _transaction(on_disk):
                    self._prepare(on_disk)
                    self._copy_into(on_disk)
            except BaseException:
                on_disk.close()
                raise
            self._connection.close()
            self._connection, self.is_kept, self.trouble = on_disk, True, ""

    def take_in(self, other: "Library") -> None:
        """Gain all that another holds, but for its files, which are not in its database."""
        with self.transaction() as database:
            other._copy_into(database)

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock, self.explaining_failure("read"):
            return self._connection.execute(query, values).fetchall()

    def change(self, statement: str, *values: object) -> int:
        """Run one statement, and return the number of rows that it changed."""
        with self.transaction() as database:
            return database.execute(statement, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Make some changes, all or none. One transaction may lie within another."""
        with self._lock, self.explaining_failure():
            if self._connection.in_transaction:
                yield self._connection
            else:
                with _transaction(self._connection):
                    yield self._connection

    def setting(self, name: str) -> str:
        rows = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0]["value"]) if rows else ""

    def set(self, name: str, value: str | None) -> None:
        """Change a setting, or remove it if there is no value."""
        if value:
            self.change("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
        else:
            self.change("DELETE FROM settings WHERE name = ?", name)

    @contextmanager
    def copied(self) -> Iterator[sqlite3.Connection]:
        """Give a copy of the database as it stands, in memory."""
        with closing(_connected(":memory:")) as copy:
            with self._lock, self.explaining_failure("read"):
                self._connection.backup(copy)
            yield copy

    @contextmanager
    def explaining_failure(self, verb: str = "save in") -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise OutputError(
                f"Cannot {verb} the library at {self.folder}: "
                f"{getattr(error, 'strerror', None) or error}. {_cure(error)}"
            ) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        """Make the tables in an empty database, and refuse one that we cannot use."""
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table, columns in _TABLES.items():
                database.execute(f"CREATE TABLE {table} ({columns})")
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        [[owner]], [[version]] = (
            database.execute(f"PRAGMA {name}") for name in ("application_id", "user_version")
        )
        if owner != _APPLICATION_ID:
            raise sqlite3.DatabaseError(f"{DATABASE} belongs to another program")
        if version > FORMAT_VERSION:
            raise OutputError(
                f"The library at {self.folder} is in format version {version}, and this pbntools "
                f"reads up to {FORMAT_VERSION}. It has been left as it is. Upgrade pbntools."
            )

    def _copy_into(self, database: sqlite3.Connection) -> None:
        for table in (each for each in _TABLES if each not in ("cards", "files")):
            for row in self._connection.execute(f"SELECT * FROM {table}"):
                marks = ", ".join("?" * len(row))
                database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)
        texts = {name.lower(): text for name, text, _ in database.execute("SELECT * FROM cards")}
        for name, text, saved in self._connection.execute("SELECT * FROM cards"):
            free = name
            while texts.setdefault(free.lower(), text) != text:  # Both cards are kept.
                free = f"{free.removesuffix('.bml')} (2).bml"
            database.execute("INSERT OR IGNORE INTO cards VALUES (?, ?, ?)", (free, text, saved))


def _connected(place: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(place, _PATIENCE, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _cure(error: Exception) -> str:
    is_damaged = type(error) is sqlite3.DatabaseError
    if is_damaged:
        return "It has been left as it is. Move that folder away, or put back a copy."
    return "All that was saved before is safe. See that the disk has room, and try again."
