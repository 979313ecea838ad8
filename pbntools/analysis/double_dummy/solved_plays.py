"""The double-dummy tricks after every card of each play that has been solved, kept in a file.

The file is an SQLite database, so a stop loses nothing and two runs can share it. A play is known
there only by a hash of its deal, trumps, declarer and cards.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Self

import numpy as np

from pbntools.bridge.cards import CARDS, Cards
from pbntools.bridge.play import PlayState
from pbntools.core.errors import OutputError
from pbntools.core.output import PathLike
from pbntools.options.spelling import option
from pbntools.solver.solver import NO_TRICKS, Tricks

CACHE_VARIABLE = "PBNTOOLS_CACHE"

_TABLE = "solved_plays_1"  # Another layout needs another name.
_KEYS_A_QUERY = 500
_PATIENCE = 30  # Seconds, to wait for another run that is writing.


def play_keys(start: PlayState, cards: Cards) -> list[bytes]:
    """Return the key under which each play is kept."""
    hands = start.hands.astype("<u2").reshape(-1, 16).view(np.int8)
    plays = np.column_stack([hands, start.trumps, start.declarers, cards]).astype(np.int8)
    return [blake2b(play.tobytes(), digest_size=16).digest() for play in plays]


@dataclass(frozen=True)
class SolvedPlays:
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
            columns = "play BLOB PRIMARY KEY, tricks BLOB NOT NULL"
            database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} ({columns}) WITHOUT ROWID")

    def traces(self, keys: Sequence[bytes]) -> Tricks:
        """Return the tricks by (play, cards played). A play that is not here has `NO_TRICKS`."""
        found: dict[bytes, bytes] = {}
        if keys and os.path.lexists(self.path):
            with self._connection() as database:
                for first in range(0, len(keys), _KEYS_A_QUERY):
                    some = keys[first : first + _KEYS_A_QUERY]
                    query = f"SELECT * FROM {_TABLE} WHERE play IN ({','.join('?' * len(some))})"
                    found.update(database.execute(query, some))
        unknown = np.full(len(CARDS) + 1, NO_TRICKS, dtype=np.int8).tobytes()
        traces = b"".join(found.get(key, unknown) for key in keys)
        return np.frombuffer(traces, dtype=np.int8).reshape(len(keys), len(unknown))

    def add(self, keys: Sequence[bytes], traces: Tricks) -> None:
        rows = zip(keys, (trace.tobytes() for trace in traces), strict=True)
        with self._connection() as database:
            database.executemany(f"INSERT OR REPLACE INTO {_TABLE} VALUES (?, ?)", rows)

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
                f"Cannot keep solved plays in {self.path}: {reason}. Move it away, or name "
                f"another file with {option('checkpoint')}."
            ) from error
