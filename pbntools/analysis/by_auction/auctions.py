"""The auctions that occur, and the calls that come next."""

from typing import Unpack

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.ledger import Ledger, by_reason, take_down
from pbntools.analysis.by_auction.next_calls import COLUMNS, next_calls, tallies
from pbntools.analysis.by_auction.roles import Fit, fit
from pbntools.arguments import whole_number
from pbntools.errors import UsageError, warn
from pbntools.query.filters import Filters, condition
from pbntools.query.matching import our_side
from pbntools.query.notation import as_pattern, nothing_matches
from pbntools.query.patterns import RANDOM, parse
from pbntools.query.players import vouching
from pbntools.records import Records, keep


def auctions(
    records: Records,
    *,
    auction: str | None = None,
    top: int | None = None,
    depth: int = 1,
    **filters: Unpack[Filters],
) -> pl.DataFrame:
    """The finished auctions, or those that fit a pattern, commonest first and written as patterns.

    Given a pattern that ends in `...` or `(...)`, the calls that come next instead, to `depth`
    calls ahead: what each caller held, where the auctions ended and how often the contract made.
    `top` keeps only so many auctions, or so many calls at each turn.

    >>> import pbntools
    >>> records = pbntools.simulate(auction="1NT-3NT", n=50, seed=1)
    >>> pbntools.auctions(records).select("auction", "records", "share").rows()
    [('1NT-3NT', 50, 1.0)]
    """
    return survey(records, auction=auction, top=top, depth=depth, filters=filters)[0]


def survey(
    records: Records, *, auction: str | None, top: int | None, depth: int, filters: Filters
) -> tuple[pl.DataFrame, list[str], int]:
    """The result, notes on what was left out, and how many records passed the filters."""
    pattern = None if auction is None else parse(auction)
    explores = pattern is not None and pattern.ending != "closed"
    top = None if top is None else whole_number(top, "top", least=1)
    if whole_number(depth, "depth", least=1) > 1 and not explores:
        raise UsageError(
            '--depth follows the calls that come next. Add a pattern such as "1NT-...".'
        )
    if pattern and pattern.keyword == RANDOM:
        raise UsageError("random stands for deals, whatever their auction. Leave the pattern out.")

    narrowing = condition(filters, our_side=our_side(pattern) if pattern else None)
    chosen = keep(vouching(records, filters), narrowing)
    ledger = take_down(chosen, numbers={"tricks": pl.col("tricks")}, labels={})
    fitting = fit(pattern, ledger.auctions) if pattern else _from_declarers_side(ledger)
    if not fitting.matches[ledger.auction].any():
        if not len(ledger):
            warn("There are no records." if narrowing is None else "No record passes the filters.")
        elif pattern:
            warn(nothing_matches(pattern, ledger.auctions.counts(ledger.auction)))
        else:
            warn(
                "No record has a finished auction. 'pbntools bid' can give auctions to bare deals."
            )

    if pattern and explores:
        result = next_calls(ledger, pattern, fitting, depth=depth, top=top)
    else:
        result = _commonest(ledger, fitting, top)
    unusable = ledger.auctions.unusable(ledger.auction)
    return result, [f"Left out: {by_reason(unusable)}."] * bool(unusable), len(ledger)


def _from_declarers_side(ledger: Ledger) -> Fit:
    """Every finished auction, written so that `splits` can be given it: our side declares."""
    known = ledger.auctions
    return Fit(known.finished, known.opener, known.declarer % 2, {})


def _commonest(ledger: Ledger, fitting: Fit, top: int | None) -> pl.DataFrame:
    known = ledger.auctions
    we_open = (known.opener % 2 == fitting.our_side) | (known.opener < 0)
    written = known.frame.select(as_pattern(pl.col("auction"), pl.lit(pl.Series(we_open))))
    rows = np.flatnonzero(fitting.matches[ledger.auction])
    found = pl.DataFrame(
        {
            "is_model": ledger.is_model[rows],
            "auction": written.to_series().cast(pl.Categorical).gather(ledger.auction[rows]),
            "deal": ledger.deal[rows],
        }
    )
    return (
        tallies(found, ["is_model", "auction"])
        .with_columns(
            pl.col("auction").cast(pl.String),
            share=pl.col("records") / pl.col("records").sum().over("is_model"),
        )
        .sort("is_model", "records", "auction", descending=[False, True, False])
        .filter(pl.int_range(pl.len()).over("is_model") < top if top else True)
        .select(COLUMNS[:5])
    )
