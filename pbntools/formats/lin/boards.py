"""Cut LIN text into blocks of whole boards, each a stretch of pairs."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from pbntools.formats.lin import cuts
from pbntools.formats.lin.pairs import AFRESH, Pairs
from pbntools.formats.lin.stretches import MatchHeading, Stretch, stretches_of
from pbntools.formats.paths import Input
from pbntools.formats.pbn.games import BLOCK_BYTES
from pbntools.formats.pbn.spans import PADDING, Buffer, Ints
from pbntools.formats.pieces import Gatherer, Piece

_BOARD_START = re.compile(rb"\b(?:qx|md|vg)\|")


class LinPiece(Piece):
    """A piece of LIN text. A plain `Piece` is PBN."""


@dataclass(frozen=True)
class LinBoards:
    pairs: Pairs
    origins: list[Input]
    headings: list[MatchHeading]
    # A row for each board: its pairs, from `first` to `stop`; the pair of its own `players`, or -1;
    # its `heading` and `origin`, as indexes; its `line`; and whether it `is_cut` short.
    table: pl.DataFrame

    def __len__(self) -> int:
        return self.table.height

    def every(self, *keys: str) -> tuple[Ints, Ints]:
        """Return the pairs that have these keys, and the board of each."""
        pairs = self.pairs.named(*keys)
        starts, stops = np.searchsorted(pairs, self.table["first", "stop"].to_numpy().T)
        counts = stops - starts
        skipped = np.repeat(stops - np.cumsum(counts), counts)
        return pairs[np.arange(counts.sum()) + skipped], np.repeat(np.arange(len(self)), counts)

    def value(self, key: str) -> pl.Series:
        """Return each board's last value of a key."""
        if not self.pairs.has(key):
            return pl.Series(dtype=pl.String).extend_constant(None, len(self))
        pairs, boards = self.every(key)
        last = np.full(len(self), -1)
        last[boards] = pairs
        return self.pairs.values(last)


@dataclass
class BoardCutter(Gatherer[LinBoards]):
    _heading: MatchHeading = field(default_factory=MatchHeading)  # Of a file whose rest waits.

    def add(self, piece: Piece) -> list[LinBoards]:
        piece = self._continued(piece)
        if self._skipping:
            start = _BOARD_START.search(piece.text)
            piece = piece.after(start.start() if start else len(piece.text))
            self._skipping = not (start or piece.final)
        self._waiting.append(piece)
        return self.finish() if self._size >= BLOCK_BYTES and not self._skipping else []

    def finish(self) -> list[LinBoards]:
        pieces, self._waiting, self._size = self._waiting, [], 0
        if not pieces:
            return []
        texts = [b"\n\n\n", *(p.text + AFRESH.encode() for p in pieces), PADDING]
        piece_starts = np.cumsum([len(text) for text in texts[:-2]])
        pairs = Pairs.of(Buffer(b"".join(texts)))
        stretches = stretches_of(pairs, self._heading)
        self._heading = MatchHeading()
        if not pieces[-1].final:
            last = stretches.pop()
            self._heading = last.heading
            offset = _key_start(pairs, last.first) - piece_starts[-1]
            self._hold_over(pieces[-1].after(max(int(offset), 0)))
        boards = self._boards(pieces, piece_starts, pairs, stretches)
        return [boards] if len(boards) else []

    def _hold_over(self, rest: Piece) -> None:
        self._skipping = len(rest.text) > self.limits.record_bytes
        if self._skipping:
            self.report(rest.origin, rest.first_line, "over-limit", self.limits.record_too_large())
        self._waiting = [rest.after(len(rest.text)) if self._skipping else rest]

    def _boards(
        self, pieces: list[Piece], piece_starts: Ints, pairs: Pairs, stretches: list[Stretch]
    ) -> LinBoards:
        headings: dict[MatchHeading, int] = {}
        rows = [
            (s.first, s.stop, s.players, headings.setdefault(s.heading, len(headings)), s.opening)
            for s in stretches
        ]
        first, stop, players, heading, opening = np.array(rows, dtype=np.int64).reshape(-1, 5).T
        is_board = np.array([s.is_board for s in stretches], dtype=bool)
        is_cut = cuts.trim_cut_boards(pairs, first, stop)
        opening = np.where(opening < 0, stop - 1, opening)
        origin = np.searchsorted(piece_starts, pairs.start[opening], side="right") - 1
        line_ends = np.flatnonzero(pairs.text.codes == ord("\n"))
        shifts = [piece.first_line for piece in pieces] - np.searchsorted(line_ends, piece_starts)
        line = np.searchsorted(line_ends, pairs.start[opening]) + shifts[origin]
        for lost in np.flatnonzero(is_cut & ~is_board).tolist():
            self.report(pieces[origin[lost]].origin, int(line[lost]), "cut-short", cuts.MESSAGE)
        too_large = is_board & (pairs.end[stop - 1] - pairs.start[first] > self.limits.record_bytes)
        for board in np.flatnonzero(too_large).tolist():
            message = self.limits.record_too_large()
            self.report(pieces[origin[board]].origin, int(line[board]), "over-limit", message)
        table = pl.DataFrame(
            [first, stop, players, heading, origin, line, is_cut],
            ["first", "stop", "players", "heading", "origin", "line", "is_cut"],
        )
        return LinBoards(
            pairs, [p.origin for p in pieces], list(headings), table.filter(is_board & ~too_large)
        )


def _key_start(pairs: Pairs, pair: int) -> int:
    """Return the offset just past the bar or the line end before a key."""
    bar = int(pairs.start[pair]) - 1
    field_start = pairs.text.data.rfind(b"|", 0, bar) + 1
    return max(field_start, pairs.text.data.rfind(b"\n", field_start, bar - 2) + 1)
