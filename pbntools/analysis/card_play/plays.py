"""The recorded plays of a block of records, on arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import CARDS, NO_CARD, Cards, Holdings, deal_keys
from pbntools.bridge.contracts import DENOMINATION
from pbntools.bridge.play import PlayState, encode
from pbntools.bridge.replay import replay
from pbntools.bridge.seats import Seats, side
from pbntools.core.records import has_deal, holdings, played_in
from pbntools.core.schema import CARDS_RECORDED, HOLDING_COLUMNS, MODEL, SCHEMA
from pbntools.solver.solver import NO_TRICKS, Tricks

# Two columns that are added to the records: the row of the input, and `Plays.traces`.
ROW, TRACE = "row of the input", "trace"
COLUMNS = (
    ROW,
    "play",
    "play_origin",
    "auction_origin",
    "contract",
    "declarer",
    CARDS_RECORDED,
    *HOLDING_COLUMNS,
)
RECORDS_AT_ONCE = 20_000  # They have some 600,000 cards.


def no_records() -> pl.DataFrame:
    """Return an empty block with every column, from which an empty answer gets its types."""
    return pl.DataFrame(schema={**SCHEMA, ROW: pl.UInt32, CARDS_RECORDED: pl.UInt32})


def has_play() -> pl.Expr:
    return pl.col("play").str.len_bytes().gt(0).fill_null(False)


def is_declared() -> pl.Expr:
    """Tell whether a record has the contract and declarer that say who leads and wins a trick."""
    return (pl.col("contract").ne("Pass") & pl.col("declarer").is_not_null()).fill_null(False)


def can_be_followed() -> pl.Expr:
    return has_play() & is_declared()


def origin() -> pl.Expr:
    """Return `model` or `records`, for whoever chose the cards or, if there are none, the calls."""
    by_model = pl.coalesce("play_origin", "auction_origin").eq_missing(MODEL)
    return pl.when(by_model).then(pl.lit(MODEL)).otherwise(pl.lit("records")).alias("origin")


def deal_of(block: pl.DataFrame) -> pl.Series:
    """Return a key for each record's deal. A record without a deal is on one of its own."""
    keys = pl.Series(deal_keys(holdings(block)))
    return block.select(deal=pl.when(has_deal()).then(keys).otherwise(ROW)).to_series()


@dataclass(frozen=True, eq=False)
class Plays:
    """Records that have a contract and a declarer, with their cards as far as they are sound."""

    records: pl.DataFrame
    start: PlayState
    cards: Cards  # By (record, turn), padded with `NO_CARD`.
    seats: Seats  # By (record, turn), the hand that each card came from.

    @classmethod
    def of(cls, records: pl.DataFrame) -> Self:
        deals, contracts, declarers = played_in(records)
        played = replay(deals, contracts, declarers, encode(records["play"]))
        start = PlayState.start(deals, DENOMINATION[contracts], declarers)
        return cls(records, start, *map(np.ascontiguousarray, (played.sound_cards, played.players)))

    @cached_property
    def is_played(self) -> NDArray[np.bool_]:
        return np.asarray(self.cards != NO_CARD)

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        return np.asarray(np.count_nonzero(self.is_played, axis=1))

    @cached_property
    def has_deal(self) -> NDArray[np.bool_]:
        return self.records.select(has_deal()).to_series().to_numpy()

    @property
    def deals(self) -> Holdings:
        return self.start.hands

    @cached_property
    def is_declaring(self) -> NDArray[np.bool_]:
        """Tell, by (record, turn), whether the card is declarer's or dummy's."""
        return np.asarray(side(self.seats) == side(self.start.declarers)[:, None])

    @cached_property
    def is_cut_short(self) -> NDArray[np.bool_]:
        """Tell whether a record has more cards than are sound, so that it ends in no claim."""
        in_column = (self.records["play"].str.count_matches(" ", literal=True) + 1).fill_null(0)
        recorded = np.maximum(in_column.to_numpy(), self.records[CARDS_RECORDED].to_numpy())
        return np.asarray(recorded > self.lengths)

    @cached_property
    def is_whole(self) -> NDArray[np.bool_]:
        """Tell whether the play is there to its end or to a claim. Many files keep only a lead."""
        return ~self.is_cut_short & (self.lengths > 1)

    def states(self) -> Iterator[PlayState]:
        """Yield the state before each of the 52 cards."""
        state = self.start
        for cards in self.cards.T:
            yield state
            state = state.after(cards)

    @cached_property
    def traces(self) -> Tricks:
        """Return declarer's tricks double dummy by (record, cards played), or else `NO_TRICKS`."""
        if TRACE in self.records:
            return self.records[TRACE].to_numpy()
        return np.full((len(self.cards), len(CARDS) + 1), NO_TRICKS, dtype=np.int8)

    @property
    def is_solved(self) -> NDArray[np.bool_]:
        return np.asarray(self.traces[:, 0] != NO_TRICKS)

    @cached_property
    def costs(self) -> Tricks:
        """Return the tricks that each card cost its side double dummy, by (record, turn)."""
        gains = np.diff(self.traces, axis=1) * self.is_played
        return np.where(self.is_declaring, -gains, gains)

    @cached_property
    def claims(self) -> pl.Series:
        """Return the result less declarer's tricks double dummy where the cards stop, if known."""
        last: Any = self.traces[np.arange(len(self.cards)), self.lengths]
        gaps = (self.records["tricks"] - pl.Series(last)).cast(pl.Int8)
        return gaps.scatter(np.flatnonzero(~(self.is_solved & self.is_whole)), None)
