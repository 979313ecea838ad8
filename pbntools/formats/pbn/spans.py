"""Many stretches of one byte buffer, handled without a Python object for each."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

PADDING = b"\n" * 80  # A buffer ends with this, so that fixed-width reads stay inside it.
_WORD = 8
_EACH_BYTE = np.uint64(0x0101010101010101)
_SLOT_BITS = 13
_LONGEST_HASHED = 3 * _WORD
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(_WORD + 1)], dtype=np.uint64)


class Buffer:
    def __init__(self, padded: bytes) -> None:
        self.data = padded
        self.codes = np.frombuffer(padded, dtype=np.uint8)

    @cached_property
    def _series(self) -> pl.Series:
        return pl.Series([self.data], dtype=pl.Binary)

    def strings(self, starts: Ints, ends: Ints) -> pl.Series:
        spans = pl.DataFrame({"start": starts, "length": ends - starts})
        if spans.is_empty():
            return pl.Series(dtype=pl.String)
        text = pl.lit(self._series).first().bin.slice("start", "length").cast(pl.String)
        return spans.select(text).to_series()

    def rows(self, starts: Ints, width: int) -> NDArray[np.uint8]:
        """Return `width` bytes from each start."""
        windows = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        return windows[starts].view(np.uint8).reshape(-1, width)

    def find(self, starts: Ints, byte: int, *, within: int) -> Ints:
        """Find a byte from each start on. If it is not `within` so many, stop just past them."""
        # In each word, the lowest bit that is set marks the first byte that matches.
        words = self.rows(starts, _WORD).view("<u8").ravel() ^ (_EACH_BYTE * np.uint64(byte))
        matches = (words - _EACH_BYTE) & ~words & (_EACH_BYTE << np.uint64(7))
        found: Ints = starts + (np.bitwise_count((matches - np.uint64(1)) & ~matches) >> 3)
        if within > _WORD and len(further := np.flatnonzero(matches == 0)):
            found[further] = self.find(found.take(further), byte, within=within - _WORD)
        return found

    def _words(self, starts: Ints, lengths: Ints) -> NDArray[np.uint64]:
        """Return the first eight bytes of each span, as a number."""
        words: NDArray[np.uint64] = self.rows(starts, _WORD).view("<u8").ravel()
        words &= _FIRST_BYTES.take(lengths, mode="clip")
        return words

    def joined(self, starts: Ints, ends: Ints) -> tuple[NDArray[np.uint8], Ints]:
        """Return the spans end to end, and where each begins."""
        lengths = ends - starts
        offsets = np.cumsum(lengths) - lengths
        return self.codes.take(
            np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
        ), offsets

    def distinct(self, starts: Ints, ends: Ints) -> tuple[list[bytes], Ints]:
        """Return the different texts of short spans, and which of them each span holds."""
        lengths = ends - starts
        keys = self._words(starts, lengths)
        longer = np.flatnonzero(lengths > _WORD)
        for offset in range(_WORD, _LONGEST_HASHED, _WORD):
            mixed = keys[longer] * np.uint64(0x9E3779B97F4A7C15)
            mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
            keys[longer] = mixed ^ self._words(starts[longer] + offset, lengths[longer] - offset)
            longer = longer[lengths[longer] > offset + _WORD]
        for span in longer.tolist():
            keys[span] = hash(self.data[starts[span] : ends[span]]) % 2**64

        example, which = _group(keys)
        spans = zip(starts[example].tolist(), ends[example].tolist(), strict=True)
        return [self.data[start:end] for start, end in spans], which


def _group(keys: NDArray[np.uint64]) -> tuple[Ints, Ints]:
    """Return the index and inverse of `np.unique`, several times faster when few keys differ."""
    slots = (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
    holders = np.full(1 << _SLOT_BITS, -1)
    holders[slots] = np.arange(len(keys))
    taken = np.flatnonzero(holders >= 0)
    example = holders[taken]
    holders[taken] = np.arange(len(taken))
    which = holders.take(slots)
    if len(crowded_out := np.flatnonzero(keys[example].take(which) != keys)):
        _, firsts, others = np.unique(keys[crowded_out], return_index=True, return_inverse=True)
        which[crowded_out] = len(example) + others
        example = np.concatenate([example, crowded_out[firsts]])
    return example, which
