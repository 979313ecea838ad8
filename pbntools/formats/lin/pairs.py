"""LIN text as its `key|value|` pairs, found all at once."""

from dataclasses import dataclass
from itertools import product
from string import ascii_letters, digits
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.formats.pbn.spans import Buffer, Ints, Mask

# An empty heading, which parts one file or link from the next.
AFRESH = "\rvg||"
# Keys of our own, for what a page says beside a board's LIN and for a link that is cut short.
OUTCOME, AWARDS, DATE, CUT_SHORT, SCORING, EARNED = "z1", "z2", "z3", "z4", "z5", "z6"

_BAR, _SPACE = b"| "
_LINE_ENDS = list(b"\n\r")  # CR ends a line that was not one in the file, and so is not counted.
# At the start of a line these are keys, even where the value before them lacks its bar.
_SURE_KEYS = ("qx", "pn", "md", "vg", "mb", "pc", "mc")
_LOOSE_KEY = rf"(?:^|[\r\n])\s*([A-Za-z])\n?([A-Za-z0-9])\s*$|\s({'|'.join(_SURE_KEYS)})$"


def _number(key: str) -> int:
    return int.from_bytes(key.encode(), "little")


# For any two bytes, the key that they spell, in lower case; or 0.
_KEY = np.zeros(1 << 16, dtype=np.uint16)
for _spelling in map("".join, product(ascii_letters, ascii_letters + digits)):
    _KEY[_number(_spelling)] = _number(_spelling.lower())


@dataclass(frozen=True)
class Pairs:
    text: Buffer
    key: NDArray[np.uint16]
    start: Ints  # Of the value.
    end: Ints

    @classmethod
    def of(cls, text: Buffer) -> Self:
        """Find the pairs in a text.

        The text must start with a line end, and finish with a whole pair.

        Where a key is due, anything else is skipped: so a stray bar costs one value and no more.
        """
        bars = np.flatnonzero(text.codes == _BAR)
        key, starts_line = _keys_before(text, bars)
        is_key, fields = key != 0, np.arange(len(bars), dtype=np.int32)
        # A value may look like a key, as `pc|SA|` shows. In a run of such, every other one is.
        opens_run = is_key & ~np.roll(is_key, 1)
        opens_run[starts_line] |= _among(key[starts_line], _SURE_KEYS)
        is_key &= (fields - np.maximum.accumulate(fields * opens_run)) & 1 == 0

        keys = np.flatnonzero(is_key)
        start, end = bars.take(keys) + 1, bars.take(keys + 1)
        for pair in np.flatnonzero(np.diff(keys) == 1).tolist():
            end[pair] = max(text.data.rfind(cut, start[pair], end[pair]) for cut in _LINE_ENDS)
        return cls(text, key.take(keys), start, end)

    def named(self, *keys: str) -> Ints:
        return np.flatnonzero(_among(self.key, keys))

    def has(self, key: str) -> bool:
        return bool((self.key == _number(key)).any())

    def starts_line(self, pair: int) -> bool:
        return not self.share_line(pair - 1, pair)

    def share_line(self, pair: int, later: int) -> bool:
        between = self.text.data[self.end[pair] : self.start[later]]
        return not any(end in between for end in _LINE_ENDS)

    def keys(self, pairs: Ints) -> list[str]:
        return self.key[pairs].astype("<u2").view("S2").astype(str).tolist()  # type: ignore[no-any-return]

    def values(self, pairs: Ints) -> pl.Series:
        """Return the values of some pairs, and null for -1."""
        values = self.text.strings(self.start[pairs], self.end[pairs]).str.strip_chars()
        return values.scatter(np.flatnonzero(pairs < 0), None)


def _among(numbers: NDArray[np.uint16], keys: tuple[str, ...]) -> Mask:
    found: Mask = np.logical_or.reduce([numbers == _number(key) for key in keys])
    return found


def _keys_before(text: Buffer, bars: Ints) -> tuple[NDArray[np.uint16], Ints]:
    """Return the key that the field before each bar could be, or 0, and which start a line."""
    before, first, second, _ = text.rows(bars - 3, 4).T.copy()
    starts_line = (before == _LINE_ENDS[0]) | (before == _LINE_ENDS[1])
    key = _KEY.take(first | second.astype(np.uint16) << 8) * (starts_line | (before == _BAR))

    # A few have spaces round them or prose before them, or were broken by a line end.
    loose = np.flatnonzero((before == _SPACE) | (first <= _SPACE) | (second <= _SPACE))
    fields = text.strings(np.where(loose > 0, bars[loose - 1] + 1, 0), bars[loose])
    letters = fields.str.extract_groups(_LOOSE_KEY).struct.unnest()
    spelled = letters.select(pl.concat_str(pl.all(), ignore_nulls=True)).to_series()
    key[loose] = _KEY[np.array(spelled.to_list(), dtype="S2").view("<u2")]
    starts_line[loose] = fields.str.contains(r"[\r\n]\s*\w\w\s*$").to_numpy()
    return key, np.flatnonzero(starts_line)
