"""The double-dummy tricks after every card of each play that has been solved.

A play is known only by a hash of its deal, trumps, declarer and cards.
"""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from pbntools.analysis.double_dummy.kept_results import KeptResults
from pbntools.bridge.cards import CARDS, Cards
from pbntools.bridge.play import PlayState
from pbntools.solver.solver import NO_TRICKS, Tricks


def play_keys(start: PlayState, cards: Cards) -> list[bytes]:
    """Return the key under which each play is kept."""
    hands = start.hands.astype("<u2").reshape(-1, 16).view(np.int8)
    plays = np.column_stack([hands, start.trumps, start.declarers, cards]).astype(np.int8)
    return [blake2b(play.tobytes(), digest_size=16).digest() for play in plays]


class SolvedPlays(KeptResults):
    table, key, what = "solved_plays_1", "play", "solved plays"

    def traces(self, keys: Sequence[bytes]) -> Tricks:
        """Return the tricks by (play, cards played). A play that is not here has `NO_TRICKS`."""
        found, unknown = self.found(keys), np.full(len(CARDS) + 1, NO_TRICKS, np.int8).tobytes()
        traces = b"".join(found.get(key, unknown) for key in keys)
        return np.frombuffer(traces, dtype=np.int8).reshape(len(keys), len(unknown))

    def add(self, keys: Sequence[bytes], traces: Tricks) -> None:
        self.keep(zip(keys, (trace.tobytes() for trace in traces), strict=True))
