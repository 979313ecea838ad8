"""The records that the model can learn from, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge import play
from pbntools.bridge.auction import judge
from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.calls import FIRST_BID, NO_CALL, Calls, encode
from pbntools.bridge.cards import (
    CARDS,
    NO_CARD,
    WHOLE_SUIT,
    Cards,
    Holdings,
    holders,
    keys_however_turned,
)
from pbntools.bridge.contracts import Contracts
from pbntools.bridge.replay import replay
from pbntools.bridge.seats import LHO, NOBODY, SEAT_NAMES, Seats, clockwise, from_seat, side
from pbntools.core.dates import year
from pbntools.core.records import (
    Records,
    blocks,
    has_deal,
    holdings,
    seat_index,
    vulnerability_index,
)
from pbntools.core.schema import CARDS_RECORDED, HOLDING_COLUMNS, MODEL, SCHEMA
from pbntools.exact.hands import cell_index
from pbntools.models.flags import Flags, Numbers
from pbntools.models.play.history import PlayHistory
from pbntools.models.play.signals import UNTOLD, count_signals, no_signals, signal_chances
from pbntools.models.styles import OPENINGS, OpeningBids, style_chances

HELD_OUT = 10  # One deal in this many is kept back to test the model.
_PLAYS_AT_ONCE = 50_000

# The calls of such a record may be at the wrong seats, or miscopied.
_MISMATCHES = ("dealer-mismatch", "declarer-mismatch", "contract-mismatch")
_COLUMNS = (
    *("source", "date", *SEAT_NAMES, "dealer", "vulnerable", "auction", "auction_origin"),
    *("lead", "play", "play_origin", CARDS_RECORDED),
    *HOLDING_COLUMNS,
)


@dataclass(frozen=True)
class TrainingBoards:
    """Finished auctions that were really bid. Seats and sides count from the dealer."""

    deals: Holdings
    keys: NDArray[np.uint64]  # The same for a deal whichever way round the table it lay.
    calls: Calls
    vulnerable: NDArray[np.bool_]  # By (board, side).
    partnerships: Numbers  # By (board, side).
    leads: Cards  # `NO_CARD` if unknown.
    plays: Cards  # By (board, turn). A play with any fault in it has no cards.

    def __len__(self) -> int:
        return len(self.keys)

    def only(self, rows: Numbers | Flags | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def held_out(self) -> Flags:
        """Return which boards are kept for testing. The deal alone decides, so all models agree."""
        return np.asarray(self.keys % HELD_OUT == 0)

    def styles(self) -> NDArray[np.float64]:
        """Return the chances by (partnership, style), ignoring held-out deals lest they leak."""
        seat = (self.calls >= FIRST_BID).argmax(axis=1)
        strain = self.calls[np.arange(len(seat)), seat] - FIRST_BID
        rows = np.flatnonzero((seat < 2) & (strain >= 0) & (strain < OPENINGS) & ~self.held_out)
        opener = rows, seat[rows]
        openings = OpeningBids(
            partnership=self.partnerships[opener],
            strain=strain[rows],
            cell=cell_index(self.deals[opener]),
            vulnerable=self.vulnerable[opener],
        )
        return style_chances(openings, int(self.partnerships.max()) + 1)

    def signals(self) -> NDArray[np.float64]:
        """Return the chances by (partnership, method of signalling), ignoring held-out deals."""
        count = int(self.partnerships.max()) + 1
        parts = self.only(~self.held_out).with_play().in_chunks(_PLAYS_AT_ONCE)
        tallies = (count_signals(p.history(), p.plays, p.defenders, count) for p in parts)
        return signal_chances(sum(tallies, start=no_signals(count)))

    def with_play(self) -> Self:
        """Return the boards on which a card was played after the opening lead."""
        return self.only(self.plays[:, 1] != NO_CARD)

    def in_chunks(self, size: int) -> Iterator[Self]:
        for first in range(0, len(self), size):
            yield self.only(slice(first, first + size))

    @property
    def defenders(self) -> Numbers:
        """Return the partnership that defended each board, which must have a declarer."""
        sides = side(clockwise(judge(self.calls).declarer, LHO))
        return np.asarray(self.partnerships[np.arange(len(self)), sides])

    def history(
        self, signals: Numbers | int = UNTOLD, has_calls: Flags | bool = True
    ) -> PlayHistory:
        """Return the boards before the opening lead, as the model of play is told of them."""
        outcomes, count = judge(self.calls), len(self)
        calls = np.where(np.reshape(has_calls, (-1, 1)), self.calls, np.int8(NO_CALL))
        calls = calls[:, : outcomes.end.max()]
        dealers = np.zeros(count, dtype=np.int8)
        return PlayHistory.start(
            self.deals,
            outcomes.contract,
            outcomes.declarer,
            dealers,
            calls,
            np.full(count, signals),
        )


def boards(records: Records) -> tuple[TrainingBoards, dict[str, int]]:
    """Return the records that can be learned from, and how many could not, by reason."""
    mismatch = pl.element().struct["kind"].is_in(_MISMATCHES)
    doubtful = pl.col("problems").list.eval(mismatch).list.any().fill_null(False)
    read = chain(
        [pl.DataFrame(schema={**SCHEMA, CARDS_RECORDED: pl.UInt32})],
        blocks(records, [*_COLUMNS, "problems"]),
    )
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
    # Each table that bid a deal alike counts, but a table that is in two archives counts once.
    copy = pl.int_range(pl.len()).over("source", "key", "auction")
    require(pl.struct("key", "auction", copy=copy).is_first_distinct(), "also in an earlier source")

    dealers = frame.select(seat_index("dealer")).to_series().to_numpy()
    sides = side(clockwise(dealers[:, None], np.arange(2)))
    deals, calls = from_seat(holdings(frame), dealers), encode(frame["auction"])
    led = frame["lead"].set(frame["play_origin"].eq_missing(MODEL), None)
    leads = led.replace_strict(CARDS, default=NO_CARD, return_dtype=pl.Int8).to_numpy()
    outcomes = judge(calls)
    declarers = outcomes.declarer
    in_turn = (declarers != NOBODY) & (holders(deals, leads) == clockwise(declarers, LHO))
    found = TrainingBoards(
        deals=deals,
        keys=frame["key"].to_numpy(),
        calls=calls,
        vulnerable=is_vulnerable(frame.select(vulnerability_index()).to_numpy(), sides),
        partnerships=np.take_along_axis(_partnerships(frame), sides, axis=1),
        leads=np.where(in_turn, leads, NO_CARD),
        plays=_sound_plays(frame, deals, outcomes.contract, declarers),
    )
    return found, left_out


def _sound_plays(
    frame: pl.DataFrame, deals: Holdings, contracts: Contracts, declarers: Seats
) -> Cards:
    """Return the plays that people made and that have no fault.

    The cards before a fault are not to be trusted either, since they often belong to another deal.
    """
    plays = np.full((len(deals), len(CARDS)), NO_CARD, dtype=np.int8)
    for first in range(0, len(deals), _PLAYS_AT_ONCE):
        rows = slice(first, first + _PLAYS_AT_ONCE)
        some, cards = frame[rows], play.encode(frame["play"][rows])
        played = replay(deals[rows], contracts[rows], declarers[rows], cards)
        is_sound = played.sound >= np.maximum(played.lengths, some[CARDS_RECORDED].to_numpy())
        is_sound &= (declarers[rows] != NOBODY) & some["play_origin"].ne_missing(MODEL).to_numpy()
        plays[rows][is_sound] = cards[is_sound]
    return plays


def _partnerships(frame: pl.DataFrame) -> Numbers:
    """Number each pair in each year, by (board, side), with North-South first.

    Pairs change systems over the years. A pair with no names gets a new number on every board.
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
