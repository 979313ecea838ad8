"""Numbers for texts that come a block at a time, so that each distinct one is kept only once.

Polars' categoricals do this job, but with a few hundred thousand auctions they take several times
as long as this table of hashes.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

_EMPTY = -1


class Numbering:
    """Null is number 0. Two texts are taken for one if their 64-bit hashes agree."""

    def __init__(self) -> None:
        self._texts = [pl.Series([None], dtype=pl.String)]
        self._hashes = self._texts[0].hash().to_numpy()
        self._slots = np.empty(0, dtype=np.int32)

    def texts(self) -> pl.Series:
        """Every text so far, in order of number."""
        return pl.concat(self._texts, rechunk=True)

    def number(self, texts: pl.Series) -> NDArray[np.int32]:
        hashes = texts.hash().to_numpy()
        self._make_room(len(hashes))
        numbers, newcomers = self._place(hashes)
        # Adding to a text copies it, which lets go of the block that it was part of.
        self._texts.append(texts.gather(newcomers) + "")
        return numbers

    def _make_room(self, more: int) -> None:
        if 2 * (len(self._hashes) + more) >= len(self._slots):
            size = 1 << (4 * (len(self._hashes) + more)).bit_length()
            self._slots = np.full(size, _EMPTY, dtype=np.int32)
            waiting = np.arange(len(self._hashes), dtype=np.int32)
            slots = self._first_slots(self._hashes)
            while len(waiting):
                free = self._slots[slots] == _EMPTY
                self._slots[slots[free]] = waiting[free]
                beaten = self._slots[slots] != waiting
                waiting, slots = waiting[beaten], (slots[beaten] + 1) % size

    def _place(self, hashes: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """Each hash's number, and the places of the new ones. A taken slot means the next."""
        numbers = np.empty(len(hashes), dtype=np.int32)
        waiting, slots = np.arange(len(hashes)), self._first_slots(hashes)
        newcomers = [waiting[:0]]
        while len(waiting):
            found = self._slots.take(slots)
            if len(free := np.flatnonzero(found == _EMPTY)):
                # Of several that want one slot, whichever is written last has it.
                self._slots[slots[free]] = free
                winners = free[self._slots[slots[free]] == free]
                self._slots[slots[winners]] = len(self._hashes) + np.arange(len(winners))
                self._hashes = np.concatenate([self._hashes, hashes[winners]])
                newcomers.append(waiting[winners])
                found[free] = self._slots[slots[free]]
            numbers[waiting] = found
            beaten = np.flatnonzero(self._hashes.take(found) != hashes)
            waiting, hashes = waiting[beaten], hashes[beaten]
            slots = (slots[beaten] + 1) % len(self._slots)
        return numbers, np.concatenate(newcomers)

    def _first_slots(self, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
        return (hashes & np.uint64(len(self._slots) - 1)).astype(np.intp)
