"""The boards that the model has played in a run of `play`, which a checkpoint may keep."""

import re
from hashlib import blake2b
from typing import NamedTuple

from pbntools.analysis.checkpoint import Checkpoint
from pbntools.board.board import Board
from pbntools.core.output import PathLike
from pbntools.core.seeds import seed_or_new

# The seed, a hash of the board and the settings, and an `Outcome` with its cards in hexadecimal.
_LINE = re.compile(r"([0-9]+)=([0-9a-f]{32})=((?:[0-2][0-9a-f]|3[0-3]){52})=([0-9]+)=([0-9]+)")


class Outcome(NamedTuple):
    cards: bytes  # Their codes, in the order played.
    tricks: int
    dd_tricks: int


class PlayedBoards:
    """With no seed given, it takes that of the checkpoint's latest run, so as to carry on."""

    def __init__(self, checkpoint: PathLike | None, seed: int | None, settings: str) -> None:
        self._checkpoint = Checkpoint(checkpoint, "play") if checkpoint else None
        lines = map(_LINE.fullmatch, self._checkpoint.lines() if self._checkpoint else ())
        kept = [line.groups() for line in lines if line]
        self.seed = int(kept[-1][0]) if kept and seed is None else seed_or_new(seed)
        self._settings = settings
        self.outcomes = {
            key: Outcome(bytes.fromhex(cards), int(tricks), int(dd_tricks))
            for its_seed, key, cards, tricks, dd_tricks in kept
            if int(its_seed) == self.seed
        }

    def key(self, board: Board) -> str:
        """Return what a board is known by, before the model plays it."""
        text = f"{board.in_one_line()}; {board.auction.alerts}; {self._settings}"
        return blake2b(text.encode(), digest_size=16).hexdigest()

    def add(self, key: str, outcome: Outcome) -> None:
        self.outcomes[key] = cards, tricks, dd_tricks = outcome
        if self._checkpoint:
            self._checkpoint.add([f"{self.seed}={key}={cards.hex()}={tricks}={dd_tricks}"])
