"""What the analyses keep of each record: a few dozen bytes, and no text.

A deal can recur in any block, so nothing that is clustered by deal can be summed block by block.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.auction import first_of_side, judge
from pbntools.bridge.calls import FIRST_BID, encode
from pbntools.bridge.cards import deal_keys, points
from pbntools.bridge.contracts import NO_CONTRACT, Contracts
from pbntools.bridge.seats import NOBODY, Seats, side
from pbntools.core.records import Records, blocks, holdings, seat_index
from pbntools.core.schema import HOLDING_COLUMNS, MODEL, SCHEMA

UNKNOWN = -1
NO_AUCTION = 0
_AUCTIONS_AT_ONCE = 20_000

Numbers = NDArray[Any]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class DistinctAuctions:
    """The distinct auctions, `NO_AUCTION` first. Seats count from the dealer."""

    frame: pl.DataFrame  # One column, `auction`, for patterns to be matched on.
    contract: Contracts
    opener: Seats
    declarer: Seats
    first_bidder: Seats  # Of declarer's side.

    def __len__(self) -> int:
        return self.frame.height

    @property
    def finished(self) -> Mask:
        return np.asarray(self.contract != NO_CONTRACT)

    def counts(self, of_records: Numbers) -> pl.DataFrame:
        """Return each `auction` with the number of these `records` that have it."""
        return self.frame.with_columns(records=np.bincount(of_records, minlength=len(self)))

    def unusable(self, of_records: Numbers) -> Counter[str]:
        """Count the records that no pattern can match, by reason."""
        lacking = int((of_records == NO_AUCTION).sum())
        unfinished = int((~self.finished)[of_records].sum()) - lacking
        reasons = {"without a legal auction": lacking, "with an unfinished auction": unfinished}
        return +Counter(reasons)


@dataclass(frozen=True)
class CompactRecords:
    deal: Numbers  # The distinct deals are numbered from 0. A record may have an `UNKNOWN` one.
    auction: Numbers  # The index in `auctions`.
    dealer: Seats
    is_model: Mask
    lengths: NDArray[np.uint8]  # By (record, seat, suit).
    hcp: NDArray[np.int8]  # By (record, seat).
    numbers: dict[str, Numbers]  # Those that were asked for, `UNKNOWN` where null.
    labels: pl.DataFrame
    auctions: DistinctAuctions

    def __len__(self) -> int:
        return len(self.deal)

    @property
    def has_deal(self) -> Mask:
        return np.asarray(self.deal != UNKNOWN)


def compact(
    records: Records, numbers: Sequence[pl.Expr], labels: Sequence[pl.Expr] = ()
) -> CompactRecords:
    """Go through the records once, keeping also these small `numbers`, and any other `labels`."""
    auctions = pl.Categories.random()
    columns = [
        (pl.col("auction").cast(pl.Categorical(auctions)).to_physical() + 1).fill_null(NO_AUCTION),
        seat_index("dealer").fill_null(NOBODY),
        pl.col("auction_origin").eq_missing(MODEL).alias("is_model"),
        *(number.cast(pl.Int8).fill_null(UNKNOWN) for number in numbers),
    ]
    consulted = [name for column in (*columns, *labels) for name in column.meta.root_names()]
    # Bytes grow in place, where joining arrays at the end would hold everything twice.
    kept: dict[str, bytearray] = defaultdict(bytearray)
    labelled = []
    for block in chain([SCHEMA.to_frame()], blocks(records, [*HOLDING_COLUMNS, *consulted])):
        deals = holdings(block)
        arrays = {
            "deal": deal_keys(deals),
            "lengths": np.bitwise_count(deals),
            "hcp": points(deals),
        }
        arrays |= {column.name: column.to_numpy() for column in block.select(columns)}
        for name, array in arrays.items():
            kept[name] += array.tobytes()
        labelled.append(block.select(labels))

    whole = {
        name: np.frombuffer(kept.pop(name), like.dtype).reshape(-1, *like.shape[1:])
        for name, like in arrays.items()
    }
    return CompactRecords(
        deal=_numbered(whole.pop("deal")),
        **{name: whole.pop(name) for name in ("auction", "dealer", "is_model", "lengths", "hcp")},
        numbers=whole,
        labels=pl.concat(labelled, rechunk=False),
        auctions=_judged(pl.concat([pl.Series([None], dtype=pl.String), auctions.to_series()])),
    )


def _numbered(keys: NDArray[np.uint64]) -> Numbers:
    """Number the distinct deals from 0. A record without a deal has the key 0, and is unknown."""
    ranks = pl.Series(keys).rank("dense").cast(pl.Int32).to_numpy()
    return np.where(keys == 0, UNKNOWN, ranks - 1)


def _judged(auctions: pl.Series) -> DistinctAuctions:
    parts = []
    for start in range(0, len(auctions), _AUCTIONS_AT_ONCE):
        calls = encode(auctions.slice(start, _AUCTIONS_AT_ONCE))
        outcome = judge(calls)
        first_bidder = first_of_side(calls >= FIRST_BID, side(outcome.declarer))
        parts.append([outcome.contract, outcome.opener, outcome.declarer, first_bidder])
    return DistinctAuctions(auctions.to_frame("auction"), *np.hstack(parts).astype(np.int8))
