"""Records as training examples for the model: each call, with what its maker could see."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bidding.features import Flags, Tables, style_features
from pbntools.bidding.styles import (
    OPENINGS,
    UNKNOWN,
    Numbers,
    Openings,
    book_openings,
    style_chances,
)
from pbntools.bridge.auction import judge
from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.calls import CALLS, FIRST_BID, NO_CALL, Calls, encode
from pbntools.bridge.cards import (
    LENGTH,
    WHOLE_SUIT,
    Holdings,
    keys_however_turned,
    points,
)
from pbntools.bridge.seats import SEAT_NAMES, clockwise, from_seat, side
from pbntools.dates import year
from pbntools.exact.hands import cell_index
from pbntools.records import (
    Records,
    blocks,
    has_deal,
    holdings,
    seat_index,
    vulnerability_index,
)
from pbntools.schema import HOLDING_COLUMNS, MODEL, SCHEMA

HELD_OUT = 10  # One deal in this many is kept back to test the model.
_STYLE_UNTOLD = 0.25  # The share of examples that teach `system="any"`.

# The calls of such a record may be at the wrong seats, or miscopied.
_MISMATCHES = ("dealer-mismatch", "declarer-mismatch", "contract-mismatch")
_COLUMNS = (
    *("source", "date", *SEAT_NAMES, "dealer", "vulnerable", "auction", "auction_origin"),
    *HOLDING_COLUMNS,
)


@dataclass(frozen=True)
class Boards:
    """Finished auctions that were really bid. Seats and sides count from the dealer."""

    deals: Holdings
    keys: NDArray[np.uint64]  # The same for a deal whichever way round the table it lay.
    calls: Calls
    vulnerable: NDArray[np.bool_]  # By (board, side).
    partnerships: Numbers  # By (board, side).

    @property
    def held_out(self) -> Flags:
        """Chosen by the cards alone, so no model learns from a deal that tests another."""
        return np.asarray(self.keys % HELD_OUT == 0)

    def styles(self) -> NDArray[np.float64]:
        """By (board, side, style). Held-out deals are no evidence: that would leak their calls."""
        seat = (self.calls >= FIRST_BID).argmax(axis=1)
        strain = self.calls[np.arange(len(seat)), seat] - FIRST_BID
        rows = np.flatnonzero((seat < 2) & (strain >= 0) & (strain < OPENINGS) & ~self.held_out)
        opener = rows, seat[rows]
        openings = Openings(
            partnership=self.partnerships[opener],
            strain=strain[rows],
            cell=cell_index(self.deals[opener]),
            vulnerable=self.vulnerable[opener],
        )
        return style_chances(openings, int(self.partnerships.max()) + 1)[self.partnerships]


def boards(records: Records) -> tuple[Boards, dict[str, int]]:
    """The records that can be learned from, and how many could not, by reason."""
    mismatch = pl.element().struct["kind"].is_in(_MISMATCHES)
    doubtful = pl.col("problems").list.eval(mismatch).list.any().fill_null(False)
    read = chain([pl.DataFrame(schema=SCHEMA)], blocks(records, [*_COLUMNS, "problems"]))
    frame = pl.concat(block.select(*_COLUMNS, doubtful=doubtful) for block in read)
    left_out: dict[str, int] = {}

    def require(condition: pl.Expr | pl.Series, otherwise: str) -> None:
        nonlocal frame
        before, frame = frame.height, frame.filter(condition)
        if frame.height < before:
            left_out[otherwise] = before - frame.height

    require(has_deal(), "without a whole deal")
    whole_suit = pl.any_horizontal(pl.col(HOLDING_COLUMNS) == WHOLE_SUIT)
    require(~whole_suit, "with a stand-in deal, a whole suit to a hand")
    require(pl.Series(judge(encode(frame["auction"])).end > 0), "without a finished, legal auction")
    require(~pl.col("doubtful"), "whose tags disagree with the auction")
    require(pl.col("auction_origin").ne_missing(MODEL), "bid by a model")
    require(
        pl.col("dealer").is_not_null() & pl.col("vulnerable").is_not_null(),
        "without a dealer or vulnerability",
    )
    frame = frame.with_columns(key=keys_however_turned(holdings(frame)))
    # Several tables often bid a deal alike, and each counts. But not once in every archive.
    copy = pl.int_range(pl.len()).over("source", "key", "auction")
    require(pl.struct("key", "auction", copy=copy).is_first_distinct(), "also in an earlier source")

    dealers = frame.select(seat_index("dealer")).to_series().to_numpy()
    sides = side(clockwise(dealers[:, None], np.arange(2)))
    found = Boards(
        deals=from_seat(holdings(frame), dealers),
        keys=frame["key"].to_numpy(),
        calls=encode(frame["auction"]),
        vulnerable=is_vulnerable(frame.select(vulnerability_index()).to_numpy(), sides),
        partnerships=np.take_along_axis(_partnerships(frame), sides, axis=1),
    )
    return found, left_out


def _partnerships(frame: pl.DataFrame) -> Numbers:
    """By (board, North-South then East-West): a number for each pair in each year.

    Pairs change systems over the years. One with no names is known by its one board alone.
    """

    def pair(seat: str, partner: str) -> pl.Series:
        names = [
            pl.col(name).str.to_lowercase().str.replace_all(r"\W", "").fill_null("")
            for name in (seat, partner)
        ]
        when = year().fill_null(0)
        known = pl.concat_str(
            pl.min_horizontal(names), pl.max_horizontal(names), when, separator="/"
        )
        anonymous = pl.format(seat + " {}", pl.int_range(pl.len()))
        named = pl.max_horizontal(names) != ""
        return frame.select(pair=pl.when(named).then(known).otherwise(anonymous)).to_series()

    pairs = pl.concat([pair("north", "south"), pair("east", "west")])
    return (pairs.rank("dense").to_numpy().astype(np.int64) - 1).reshape(2, -1).T


@dataclass(frozen=True)
class Examples:
    """A row for each call. Features are packed eight to a byte."""

    packed: NDArray[np.uint8]
    width: int  # The number of features: the hand's, then the auction's.
    legal: NDArray[np.uint8]
    made: Numbers
    board: Numbers
    seat: Numbers
    cell: Numbers  # The hand's shape and HCP.
    vulnerable: Flags
    unopened: Flags

    def __len__(self) -> int:
        return len(self.made)

    def rows(self, rows: Numbers, styles: Numbers) -> tuple[Flags, Flags, Numbers]:
        """The features, legal calls and calls made, given styles by (board, side)."""
        features = np.unpackbits(self.packed[rows], axis=1, count=self.width).view(bool)
        sides = side(clockwise(self.seat[rows, None], np.arange(2)))
        told = styles[self.board[rows, None], sides]
        opening_style = np.where(self.unopened[rows], told[:, 0], UNKNOWN)
        features[:, :OPENINGS] = book_openings(
            opening_style, self.vulnerable[rows], self.cell[rows]
        )
        of_style = style_features(told)
        features[:, -of_style.shape[1] :] = of_style
        legal = np.unpackbits(self.legal[rows], axis=1, count=len(CALLS)).view(bool)
        return features, legal, self.made[rows]

    def shuffled(
        self, style_chances: NDArray[np.float64], size: int, epochs: int, rng: np.random.Generator
    ) -> Iterator[tuple[Flags, Flags, Numbers]]:
        """Batches. Each pass draws the styles afresh, so a doubtful pair teaches each a little."""
        for _ in range(epochs):
            styles = rng.multinomial(1, style_chances).argmax(axis=2)
            styles[rng.random(len(styles)) < _STYLE_UNTOLD] = UNKNOWN
            order = rng.permutation(len(self))
            for start in range(0, len(order), size):
                yield self.rows(order[start : start + size], styles)


def examples(boards: Boards, chosen: Flags) -> Examples:
    """Every call of the chosen boards, of which there must be one at least."""
    live = np.flatnonzero(chosen)
    tables = Tables.start(boards.vulnerable[live], np.array(UNKNOWN))
    turns: list[dict[str, NDArray[Any]]] = []
    for turn in range(boards.calls.shape[1]):
        going = np.flatnonzero(boards.calls[live, turn] != NO_CALL)
        live, tables = live[going], tables.only(going)
        if not len(live):
            break
        seat = clockwise(0, turn)
        hands, made = boards.deals[live, seat], boards.calls[live, turn]
        hand_features = tables.hand_features(LENGTH[hands], points(hands), np.arange(len(live)))
        features = np.hstack([hand_features, tables.auction_features()])
        turns.append(
            {
                "packed": np.packbits(features, axis=1),
                "legal": np.packbits(tables.legal, axis=1),
                "made": made,
                "board": live,
                "seat": np.full(len(live), seat, dtype=np.int8),
                "cell": cell_index(hands),
                "vulnerable": tables.vulnerable[:, 0],
                "unopened": tables.unopened,
            }
        )
        tables.call(made)
    columns = {name: np.concatenate([turn[name] for turn in turns]) for name in turns[0]}
    return Examples(width=features.shape[1], **columns)
