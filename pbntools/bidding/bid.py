"""Auctions from the bidding model, for deals that have none."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bidding.bidder import Bidder
from pbntools.bidding.set_aside import set_aside
from pbntools.bridge.boards import VULNERABILITIES, board_settings
from pbntools.bridge.seats import SEATS
from pbntools.dealing.dealer import generator
from pbntools.errors import warn
from pbntools.output import PathLike
from pbntools.query.filters import Filters, condition
from pbntools.records import (
    Records,
    Stream,
    auction_columns,
    blocks,
    collect,
    dd_tricks,
    has_deal,
    holdings,
    keep,
    named,
    seat_index,
    vulnerability_index,
)
from pbntools.schema import MODEL

_TABLES_AT_ONCE = 50_000


def bid(
    records: Records,
    *,
    seed: int | None = None,
    aggression: float | str = 0.0,
    system: str = "natural",
    model: PathLike | None = None,
    **filters: Unpack[Filters],
) -> pl.DataFrame:
    """The records, with an auction drawn from the bidding model for each deal that has none.

    Those auctions have the `auction_origin` "model", and decide `contract` and `declarer`. What
    was recorded at the table (a contract, a result, the play, an illegal auction) moves to `tags`
    as `RecordedContract` and so on. An unknown dealer or vulnerability follows the board number.

    `aggression` is East-West's. The filters apply after the bidding, so they may use its roles.

    >>> import pbntools
    >>> boards = pbntools.bid(pbntools.simulate(4, seed=1), seed=1)
    >>> boards["auction_origin"].to_list()
    ['model', 'model', 'model', 'model']
    """
    bidder = Bidder.checked(aggression=aggression, system=system, model=model)
    return collect(with_auctions(records, bidder, seed, filters, BidCounts()))


@dataclass
class BidCounts:
    """Records, before any filter. Whole once they have all gone by."""

    bid: int = 0
    had_auction: int = 0
    had_no_deal: int = 0
    had_contract: int = 0  # Of those that were bid, as are the next two.
    had_illegal_auction: int = 0
    had_no_setting: int = 0


def with_auctions(
    records: Records, bidder: Bidder, seed: int | None, filters: Filters, counts: BidCounts
) -> Records:
    """As `bid`, a block at a time."""
    wanted = condition(filters)
    generator(seed)

    def produce(_: object) -> Iterator[pl.DataFrame]:
        rng, earlier = generator(seed), 0
        for block in blocks(records):
            for part in block.iter_slices(_TABLES_AT_ONCE):
                yield _fill(part, earlier, bidder, rng, counts)
                earlier += part.height
        if counts.had_contract:
            warn(
                f"The contract or result on record is not that of the model's auction, so for "
                f"{counts.had_contract:,} of the deals it is now in tags such as RecordedContract."
            )
        if counts.had_illegal_auction:
            warn(
                f"The auction on record is illegal, so for {counts.had_illegal_auction:,} of the "
                "deals the model's took its place. It is now in the tag RecordedAuction."
            )

    return keep(Stream(produce), wanted)


def _fill(
    block: pl.DataFrame, earlier: int, bidder: Bidder, rng: np.random.Generator, counts: BidCounts
) -> pl.DataFrame:
    block = block.with_row_index("place", earlier)
    lacking = has_deal() & pl.col("auction").is_null()
    unbid, others = block.filter(lacking), block.filter(~lacking)
    counts.bid += unbid.height
    counts.had_no_deal += others["auction"].null_count()
    counts.had_auction += others["auction"].count()
    if unbid.is_empty():
        return block.drop("place")
    counts.had_contract += unbid.filter(
        pl.any_horizontal(pl.col("contract", "tricks").is_not_null())
    ).height
    illegal = pl.col("problems").list.eval(pl.element().struct["kind"] == "bad-auction").list.any()
    counts.had_illegal_auction += unbid.filter(illegal).height
    counts.had_no_setting += unbid.filter(
        pl.any_horizontal(pl.col("dealer", "vulnerable").is_null())
    ).height

    dealers, vulnerabilities = _settings(unbid)
    tables, at = bidder.sit_down(dealers, vulnerabilities)
    calls, _ = bidder.bid_out(holdings(unbid), dealers, tables, at, rng)
    done = unbid.with_columns(
        **auction_columns(calls, dealers),
        auction_origin=pl.lit(MODEL),
        dealer=named(SEATS, dealers),
        vulnerable=named(VULNERABILITIES, vulnerabilities),
        tricks=pl.lit(None, dtype=pl.Int8),
        tags=set_aside(unbid),
    ).with_columns(dd_tricks=dd_tricks())
    return pl.concat([done, others]).sort("place").drop("place")


def _settings(block: pl.DataFrame) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Dealers and vulnerabilities: as given, or by board number, or else by place in the input."""
    number = pl.col("board").str.extract(r"^\s*([0-9]{1,9})").cast(pl.Int64)
    number = number.fill_null(pl.col("place").cast(pl.Int64) + 1)
    usual = board_settings(block.select(number).to_series().to_numpy())
    given = block.select(seat_index("dealer"), vulnerability_index()).fill_null(-1).to_numpy().T
    dealers, vulnerabilities = np.where(given < 0, usual, given)
    return dealers, vulnerabilities
