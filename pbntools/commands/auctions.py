"""The auctions that occur, and the calls that come next."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.answer import Answer, NoPageError, require_one_question
from pbntools.analysis.by_auction.cautions import by_reason
from pbntools.analysis.by_auction.compact_records import CompactRecords, Mask, compact
from pbntools.analysis.by_auction.next_calls import COLUMNS, next_calls, origins_and_deals, tallies
from pbntools.analysis.by_auction.pattern_match import match
from pbntools.bridge.seats import NOBODY, Seats, side
from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records
from pbntools.core.schema import HOLDING_COLUMNS
from pbntools.options.spelling import command, option
from pbntools.options.table import Filters
from pbntools.query.notation import as_pattern, nothing_matches
from pbntools.query.patterns import RANDOM
from pbntools.query.selection import Selection


@dataclass(frozen=True, kw_only=True)
class AuctionsAnswer(Answer):
    """The commonest auctions, or the calls that come next."""

    kind: ClassVar[Literal["auctions"]] = "auctions"
    marks = ("auction", "records", "deals", "share")

    top: int | None = None  # How many auctions were asked for.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        if "parent" in frame:
            is_first = pl.col("depth") == 1
            follows_a_row = pl.col("parent").is_in(pl.col("auction").implode()).over("origin")
            if not frame.select((is_first | follows_a_row).all()).item():
                raise NoPageError("some of its calls have lost the call before them")
            require_one_question(frame.filter(is_first), "parent")
            frame = frame.sort("depth", maintain_order=True)  # The page starts from the first.
        return super().from_frame(frame)


def auctions(
    records: Records,
    *,
    auction: str | None = None,
    top: int | None = None,
    depth: int = 1,
    **filters: Unpack[Filters],
) -> AuctionsAnswer:
    """List the finished auctions, or those that fit a pattern, commonest first, as patterns.

    Given a pattern that ends in `...` or `(...)`, it lists the calls that come next instead, to
    `depth` calls ahead: what each caller held, where the auctions ended and how often the contract
    made. `top` keeps only so many auctions, or so many calls at each turn.

    >>> import pbntools
    >>> records = pbntools.simulate(auction="1NT-3NT", n=50, seed=1)
    >>> pbntools.auctions(records).select("auction", "records", "share").rows()
    [('1NT-3NT', 50, 1.0)]
    """
    selection = Selection.checked(filters, auction)
    pattern = selection.pattern
    explores = pattern is not None and pattern.ending != "closed"
    top = None if top is None else whole_number(top, "top", least=1)
    if whole_number(depth, "depth", least=1) > 1 and not explores:
        raise UsageError(
            f'{option("depth")} follows the calls that come next. Add a pattern such as "1NT-...".'
        )
    if pattern and pattern.keyword == RANDOM:
        raise UsageError("random stands for deals, whatever their auction. Leave the pattern out.")

    kept = [pl.col(name) for name in ("score", *HOLDING_COLUMNS)] if explores else []
    filtered = selection.apply(records, matched_later=[pattern] if pattern else [])
    chosen = compact(filtered, [pl.col("tricks")], kept)
    known = chosen.auctions
    matched = match(pattern, known) if pattern else None
    # With no pattern our side is declarer's, so that `splits` can be given any auction listed.
    fits, ours = (
        (matched.fits, matched.our_side) if matched else (known.finished, side(known.declarer))
    )
    if chosen and not fits[chosen.auction].any():
        warn(
            nothing_matches(pattern, known.counts(chosen.auction))
            if pattern
            else f"No record has a finished auction. {command('bid')} can give auctions to "
            "bare deals."
        )
    if unusable := known.unusable(chosen.auction):
        remark(f"Left out: {by_reason(unusable)}.")
    if matched and explores:
        return AuctionsAnswer(next_calls(chosen, matched, depth=depth, top=top), selection)
    return AuctionsAnswer(_commonest(chosen, fits, ours, top), selection, top=top)


def _commonest(
    records: CompactRecords, fits: Mask, our_side: Seats, top: int | None
) -> pl.DataFrame:
    known = records.auctions
    we_open = (side(known.opener) == our_side) | (known.opener == NOBODY)
    written = known.frame.select(as_pattern(pl.col("auction"), pl.lit(pl.Series(we_open))))
    rows = np.flatnonzero(fits[records.auction])
    auction = written.to_series().cast(pl.Categorical).gather(records.auction[rows])
    return (
        tallies(origins_and_deals(records, rows).with_columns(auction=auction))
        .with_columns(
            pl.col("auction").cast(pl.String),
            share=pl.col("records") / pl.col("records").sum().over("is_model"),
        )
        .sort("is_model", "records", "auction", descending=[False, True, False])
        .filter(pl.int_range(pl.len()).over("is_model") < top if top else True)
        .select(COLUMNS[:5])
    )
