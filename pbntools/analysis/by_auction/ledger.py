"""What the analyses keep of each record: a few dozen bytes, and no text.

A deal can recur in any block, so nothing that is clustered by deal can be summed block by block.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.by_auction.numbering import Numbering
from pbntools.analysis.by_auction.summaries import Summaries, summarise
from pbntools.bridge.auction import Outcomes, judge
from pbntools.bridge.calls import FIRST_BID, encode
from pbntools.bridge.cards import deal_keys
from pbntools.records import Records, blocks, holdings, seat_index
from pbntools.schema import HOLDING_COLUMNS, MODEL, SCHEMA

UNKNOWN = -1
_AUCTIONS_AT_ONCE = 20_000

Small = NDArray[np.int8]
Label = tuple[str | None, ...]


@dataclass(frozen=True)
class Auctions:
    """The distinct auctions. The first stands for records that have none.

    Seats are steps from the dealer, and -1 where there is no such player.
    """

    frame: pl.DataFrame  # One column, `auction`, for patterns to be matched on.
    finished: NDArray[np.bool_]
    contract: Small  # The index in `CONTRACTS`.
    opener: Small
    declarer: Small
    first_bidder: Small  # Of declarer's side.

    def __len__(self) -> int:
        return self.frame.height

    def answer(self, question: pl.Expr) -> NDArray[Any]:
        """The value of an expression for each auction."""
        return self.frame.select(question).to_series().to_numpy()

    def counts(self, of_records: NDArray[np.integer]) -> pl.DataFrame:
        """Each `auction` with the number of these `records` that have it."""
        return self.frame.with_columns(records=np.bincount(of_records, minlength=len(self)))

    def unusable(self, of_records: NDArray[np.integer]) -> Counter[str]:
        """How many of these records no pattern can match, by reason."""
        records = np.bincount(of_records, minlength=len(self))
        return +Counter(
            {
                "without a legal auction": int(records[0]),
                "with an unfinished auction": int(records[1:][~self.finished[1:]].sum()),
            }
        )


@dataclass(frozen=True)
class Ledger:
    """Records as columns of numbers, with those of one deal next to each other."""

    deal: NDArray[np.uint64]  # A key, which is 0 where the deal is unknown.
    hands: Summaries
    auction: NDArray[np.int32]  # The index in `auctions`.
    dealer: Small
    is_model: NDArray[np.bool_]
    numbers: Mapping[str, Small]
    labels: Mapping[str, tuple[NDArray[np.int32], list[Label]]]
    auctions: Auctions

    def __len__(self) -> int:
        return len(self.deal)

    @cached_property
    def without_deal(self) -> int:
        return len(self) - int(np.count_nonzero(self.deal))

    def auctions_of_deals(self) -> NDArray[np.int32]:
        """The auction of each record that has a deal."""
        return self.auction[self.deal != 0] if self.without_deal else self.auction


def take_down(
    records: Records, *, numbers: Mapping[str, pl.Expr], labels: Mapping[str, list[pl.Expr]]
) -> Ledger:
    """Go through the records once, keeping also these small `numbers` and these `labels`.

    A number is `UNKNOWN` where it was null. Labels are numbered in the order that they appear.
    """
    small = {"dealer": seat_index("dealer"), **numbers}
    questions = [
        pl.col("auction_origin").eq_missing(MODEL).alias("is_model"),
        *(number.cast(pl.Int8).fill_null(UNKNOWN).alias(name) for name, number in small.items()),
    ]
    asked = [*questions, *(part for parts in labels.values() for part in parts)]
    consulted = (name for expression in asked for name in expression.meta.root_names())

    auctions = Numbering()
    seen: dict[str, dict[Label, int]] = {name: {} for name in labels}
    # Bytes grow in place, where joining arrays at the end would hold everything twice.
    kept: dict[str, bytearray] = defaultdict(bytearray)
    for block in _at_least_one(records, ["auction", *HOLDING_COLUMNS, *consulted]):
        deals = holdings(block)
        columns: dict[str, NDArray[Any]] = {
            "deal": deal_keys(deals),
            "hands": summarise(deals),
            "auction": auctions.number(block["auction"]),
            **{answer.name: answer.to_numpy() for answer in block.select(questions)},
            **{name: _numbered(block, parts, seen[name]) for name, parts in labels.items()},
        }
        for name, column in columns.items():
            kept[name] += np.ascontiguousarray(column).data

    whole = {
        name: np.frombuffer(kept.pop(name), like.dtype).reshape(-1, *like.shape[1:])
        for name, like in columns.items()
    }
    with ThreadPoolExecutor(1) as other_core:
        judged = other_core.submit(_judged, auctions.texts())
        if _has_repeats(whole["deal"]):
            order = pl.Series(whole["deal"]).arg_sort().to_numpy()
            for name in whole:
                whole[name] = whole[name].take(order, axis=0)
    return Ledger(
        deal=whole["deal"],
        hands=whole["hands"],
        auction=whole["auction"],
        dealer=whole["dealer"],
        is_model=whole["is_model"],
        numbers={name: whole[name] for name in numbers},
        labels={name: (whole[name], list(seen[name])) for name in labels},
        auctions=judged.result(),
    )


def by_reason(left_out: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())


def _at_least_one(records: Records, columns: list[str]) -> Iterator[pl.DataFrame]:
    yield pl.DataFrame(schema={name: SCHEMA[name] for name in columns if name in SCHEMA})
    yield from blocks(records, columns)


def _numbered(
    block: pl.DataFrame, parts: list[pl.Expr], seen: dict[Label, int]
) -> NDArray[np.int32]:
    """Each record's label as a number. Neighbours mostly share theirs, so runs are looked up."""
    texts = block.select(part.cast(pl.String).alias(str(i)) for i, part in enumerate(parts))
    if block.height and all(part.eq_missing(part[0]).all() for part in texts):
        return np.full(block.height, seen.setdefault(texts.row(0), len(seen)), dtype=np.int32)
    changes = pl.any_horizontal(pl.all().ne_missing(pl.all().shift())) | (pl.row_index() == 0)
    firsts = texts.select(changes.arg_true()).to_series()
    runs = texts[firsts]
    distinct = runs.unique(maintain_order=True)
    numbers = [seen.setdefault(label, len(seen)) for label in distinct.iter_rows()]
    found = runs.join(
        distinct.with_columns(number=pl.Series(numbers, dtype=pl.Int32)),
        on=texts.columns,
        nulls_equal=True,
        maintain_order="left",
    )
    lengths = np.diff(np.append(firsts, block.height)).astype(np.intp)
    return np.repeat(found["number"].to_numpy(), lengths)


def _has_repeats(deals: NDArray[np.uint64]) -> bool:
    # Sorting keys alone is many times quicker than putting whole records in their order.
    keys = pl.Series(deals).sort().to_numpy()
    return bool(((keys[1:] == keys[:-1]) & (keys[1:] != 0)).any())


def _judged(auctions: pl.Series) -> Auctions:
    facts = []
    for start in range(0, len(auctions), _AUCTIONS_AT_ONCE):
        calls = encode(auctions.slice(start, _AUCTIONS_AT_ONCE))
        outcome = judge(calls)
        first_bidder = _first_bidder(calls >= FIRST_BID, outcome)
        facts.append(np.stack([outcome.contract, outcome.opener, outcome.declarer, first_bidder]))
    contract, opener, declarer, first_bidder = np.concatenate(facts, axis=1).astype(np.int8)
    frame = auctions.alias("auction").to_frame()
    return Auctions(frame, contract >= 0, contract, opener, declarer, first_bidder)


def _first_bidder(is_bid: NDArray[np.bool_], outcome: Outcomes) -> NDArray[np.intp]:
    by_declarers_side = np.arange(is_bid.shape[1]) % 2 == outcome.declarer[:, None] % 2
    return np.where(outcome.declarer < 0, UNKNOWN, (is_bid & by_declarers_side).argmax(axis=1) % 4)
