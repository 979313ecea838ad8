"""Results that took long to find, kept under a hash of what was asked.

A command keeps them in an SQLite file, so a stop loses nothing and two runs can share it.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol, Self

from pbntools.core.errors import OutputError
from pbntools.core.output import PathLike
from pbntools.options.spelling import option

CACHE_VARIABLE = "PBNTOOLS_CACHE"

_KEYS_A_QUERY = 500
_PATIENCE = 30  # Seconds, to wait for another run that is writing.

Results = Iterable[tuple[bytes, bytes]]  # Each with its key first.


class Keeper(Protocol):
    """A place for results of any `kind`. Its methods do as those of `KeptResults` say."""

    def create(self, kind: "KeptResults") -> None: ...

    def found(self, kind: "KeptResults", keys: Sequence[bytes]) -> dict[bytes, bytes]: ...

    def keep(self, kind: "KeptResults", results: Results) -> None: ...


@dataclass(frozen=True)
class KeptResults:
    """The results of one kind. Each kind has a subclass."""

    table: ClassVar[str]  # Another layout needs another name.
    key: ClassVar[str]  # The name of its first column.
    what: ClassVar[str]  # For a message.

    keeper: Keeper

    @classmethod
    def at(cls, checkpoint: "PathLike | ResultsInMemory | None") -> Self:
        """Return those in the file that the user named, or else in the user's folder for caches."""
        from platformdirs import user_cache_dir

        if isinstance(checkpoint, ResultsInMemory):
            return cls(checkpoint)
        folder = os.environ.get(CACHE_VARIABLE) or user_cache_dir("pbntools", appauthor=False)
        return cls(_ResultsFile(Path(checkpoint or Path(folder, "solved-plays.sqlite"))))

    def create(self) -> None:
        """Make a place for them if there is none, and refuse one that cannot be used."""
        self.keeper.create(self)

    def found(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the results that are kept under any of these keys."""
        return self.keeper.found(self, keys)

    def keep(self, results: Results) -> None:
        self.keeper.keep(self, results)


class ResultsInMemory:
    """It stands in for a checkpoint where nothing may be written."""

    def __init__(self) -> None:
        self._tables = defaultdict[str, dict[bytes, bytes]](dict)

    def create(self, kind: KeptResults) -> None:
        """Do nothing, since a table is made when it is first used."""

    def found(self, kind: KeptResults, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        table = self._tables[kind.table]
        return {key: table[key] for key in keys if key in table}

    def keep(self, kind: KeptResults, results: Results) -> None:
        self._tables[kind.table].update(results)


@dataclass(frozen=True)
class _ResultsFile:
    """A database with a table for each kind of result."""

    path: Path

    def create(self, kind: KeptResults) -> None:
        with self._explaining_failure(kind):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection(kind) as database:
            columns = f"{kind.key} BLOB PRIMARY KEY, result BLOB NOT NULL"
            database.execute(f"CREATE TABLE IF NOT EXISTS {kind.table} ({columns}) WITHOUT ROWID")

    def found(self, kind: KeptResults, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if keys and os.path.lexists(self.path):
            with self._connection(kind) as database:
                for first in range(0, len(keys), _KEYS_A_QUERY):
                    some = keys[first : first + _KEYS_A_QUERY]
                    marks = ",".join("?" * len(some))
                    query = f"SELECT * FROM {kind.table} WHERE {kind.key} IN ({marks})"
                    found.update(database.execute(query, some))
        return found

    def keep(self, kind: KeptResults, results: Results) -> None:
        with self._connection(kind) as database:
            database.executemany(f"INSERT OR REPLACE INTO {kind.table} VALUES (?, ?)", results)

    @contextmanager
    def _connection(self, kind: KeptResults) -> Iterator[sqlite3.Connection]:
        """Open a transaction on a connection of its own, so that any thread may use one."""
        with (
            self._explaining_failure(kind),
            closing(sqlite3.connect(self.path, _PATIENCE)) as database,
            database,
        ):
            yield database

    @contextmanager
    def _explaining_failure(self, kind: KeptResults) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise OutputError(
                f"Cannot keep {kind.what} in {self.path}: {reason}. Move it away, or name "
                f"another file with {option('checkpoint')}."
            ) from error
