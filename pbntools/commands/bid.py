"""Auctions from the bidding model, for deals that have none."""

from collections import Counter
from collections.abc import Iterator
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.boards import VULNERABILITIES, board_settings
from pbntools.bridge.seats import SEATS
from pbntools.core.notes import remark, warn
from pbntools.core.records import (
    Records,
    Stream,
    auction_columns,
    blocks,
    dd_tricks,
    has_deal,
    has_problem,
    holdings,
    named,
    seat_index,
    vulnerability_index,
)
from pbntools.core.schema import MODEL
from pbntools.core.seeds import generator, seed_or_new
from pbntools.core.words import counted
from pbntools.dealing.doubts import warn_of_unread_rows
from pbntools.models.bidder import Bidder
from pbntools.models.set_aside import set_aside
from pbntools.options.table import Filters, ModelOptions
from pbntools.query.selection import Selection

_TABLES_AT_ONCE = 50_000


class _BidOptions(Filters, ModelOptions, total=False):
    """The options of `bid`."""


def bid(records: Records, *, seed: int | None = None, **filters: Unpack[_BidOptions]) -> Stream:
    """Return the records, with an auction from the bidding model for each deal that has none.

    Those auctions have the `auction_origin` "model", and decide `contract` and `declarer`. What
    was recorded at the table (a contract, a result, the play, an illegal auction) moves to `tags`
    as `RecordedContract` and so on. An unknown dealer or vulnerability follows the board number.

    `aggression` is East-West's. The filters apply after the bidding, so they may use its roles.

    >>> import pbntools
    >>> boards = pbntools.bid(pbntools.simulate(4, seed=1), seed=1)
    >>> boards["auction_origin"].to_list()
    ['model', 'model', 'model', 'model']
    """
    bidder = Bidder.checked(**filters)
    warn_of_unread_rows(bidder)
    selection, seed = Selection.checked(filters), seed_or_new(seed)

    def produce(_: object) -> Iterator[pl.DataFrame]:
        rng, earlier = generator(seed), 0
        counts: Counter[str] = Counter()
        for block in blocks(records):
            for part in block.iter_slices(_TABLES_AT_ONCE):
                counts.update(part.select(**_kinds()).sum().row(0, named=True))
                yield _fill(part, earlier, bidder, rng)
                earlier += part.height
        _report(counts, seed)

    return selection.whole().apply(Stream(produce))


def _kinds() -> dict[str, pl.Expr]:
    """Return a test for each kind of record that the user is told about."""
    unbid = has_deal() & pl.col("auction").is_null()
    return {
        "bid": unbid,
        "no setting": unbid & pl.any_horizontal(pl.col("dealer", "vulnerable").is_null()),
        "auction": pl.col("auction").is_not_null(),
        "no deal": ~has_deal() & pl.col("auction").is_null(),
        "contract": unbid & pl.any_horizontal(pl.col("contract", "tricks").is_not_null()),
        "illegal": unbid & has_problem("bad-auction"),
    }


def _report(counts: Counter[str], seed: int) -> None:
    if counts["contract"]:
        warn(
            f"The contract or result on record is not that of the model's auction, so for "
            f"{counts['contract']:,} of the deals it is now in tags such as RecordedContract."
        )
    if counts["illegal"]:
        warn(
            f"The auction on record is illegal, so for {counts['illegal']:,} of the "
            "deals the model's took its place. It is now in the tag RecordedAuction."
        )
    for kind, what in (
        ("no setting", "Given a dealer or vulnerability, by board number"),
        ("auction", "Not bid, having an auction already"),
        ("no deal", "Not bid, having no whole deal"),
    ):
        if counts[kind]:
            remark(f"{what}: {counted(counts[kind], 'record')}.")
    remark(f"The model bid {counted(counts['bid'], 'deal')}, from seed {seed}.")


def _fill(
    block: pl.DataFrame, earlier: int, bidder: Bidder, rng: np.random.Generator
) -> pl.DataFrame:
    block = block.with_row_index("place", earlier)
    lacking = _kinds()["bid"]
    unbid, others = block.filter(lacking), block.filter(~lacking)
    if unbid.is_empty():
        return block.drop("place")

    dealers, vulnerabilities = _settings(unbid)
    tables, at = bidder.initial_states(dealers, vulnerabilities)
    calls, _ = bidder.bid_out(holdings(unbid), dealers, tables, at, rng)
    done = unbid.with_columns(
        **auction_columns(calls, dealers),
        auction_origin=pl.lit(MODEL),
        dealer=named(SEATS, dealers),
        vulnerable=named(VULNERABILITIES, vulnerabilities),
        tricks=pl.lit(None, dtype=pl.Int8),
        lead=pl.lit(None, dtype=pl.String),
        tags=set_aside(unbid),
    ).with_columns(dd_tricks=dd_tricks())
    return pl.concat([done, others]).sort("place").drop("place")


def _settings(block: pl.DataFrame) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return dealers and vulnerabilities: as given, by board number, or by place in the input."""
    number = pl.col("board").str.extract(r"^\s*([0-9]{1,9})").cast(pl.Int64)
    number = number.fill_null(pl.col("place").cast(pl.Int64) + 1)
    usual = board_settings(block.select(number).to_series().to_numpy())
    given = block.select(seat_index("dealer"), vulnerability_index()).fill_null(-1).to_numpy().T
    dealers, vulnerabilities = np.where(given < 0, usual, given)
    return dealers, vulnerabilities
