"""Results that took long to find, kept in a file under a hash of what was asked.

The file is an SQLite database, so a stop loses nothing and two runs can share it.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from pbntools.core.errors import OutputError
from pbntools.core.output import PathLike
from pbntools.options.spelling import option

CACHE_VARIABLE = "PBNTOOLS_CACHE"

_KEYS_A_QUERY = 500
_PATIENCE = 30  # Seconds, to wait for another run that is writing.


@dataclass(frozen=True)
class KeptResults:
    """One table of the file. Each kind of result has a subclass."""

    table: ClassVar[str]  # Another layout needs another name.
    key: ClassVar[str]  # The name of its first column.
    what: ClassVar[str]  # For a message.

    path: Path

    @classmethod
    def at(cls, checkpoint: PathLike | None) -> Self:
        """Return those in the file that the user named, or else in the user's folder for caches."""
        from platformdirs import user_cache_dir

        folder = os.environ.get(CACHE_VARIABLE) or user_cache_dir("pbntools", appauthor=False)
        return cls(Path(checkpoint) if checkpoint else Path(folder, "solved-plays.sqlite"))

    def create(self) -> None:
        """Make the file if there is none, and refuse one that cannot be used."""
        with self._explaining_failure():
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as database:
            columns = f"{self.key} BLOB PRIMARY KEY, result BLOB NOT NULL"
            database.execute(f"CREATE TABLE IF NOT EXISTS {self.table} ({columns}) WITHOUT ROWID")

    def found(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the results that are kept under any of these keys."""
        found: dict[bytes, bytes] = {}
        if keys and os.path.lexists(self.path):
            with self._connection() as database:
                for first in range(0, len(keys), _KEYS_A_QUERY):
                    some = keys[first : first + _KEYS_A_QUERY]
                    marks = ",".join("?" * len(some))
                    query = f"SELECT * FROM {self.table} WHERE {self.key} IN ({marks})"
                    found.update(database.execute(query, some))
        return found

    def keep(self, results: Iterable[tuple[bytes, bytes]]) -> None:
        with self._connection() as database:
            database.executemany(f"INSERT OR REPLACE INTO {self.table} VALUES (?, ?)", results)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction on a connection of its own, so that any thread may use one."""
        with (
            self._explaining_failure(),
            closing(sqlite3.connect(self.path, _PATIENCE)) as database,
            database,
        ):
            yield database

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise OutputError(
                f"Cannot keep {self.what} in {self.path}: {reason}. Move it away, or name "
                f"another file with {option('checkpoint')}."
            ) from error
