"""Auctions written back as patterns, and the ones nearest to a pattern that matched nothing."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.auction import judge
from pbntools.bridge.calls import CALLS, FIRST_BID, NO_CALL, PASS, STRAIN, encode
from pbntools.bridge.seats import side
from pbntools.options.spelling import command
from pbntools.query.matching import is_finished
from pbntools.query.patterns import Pattern

_MOST_COMPARED = 20_000
_NEAREST = 3


def as_pattern(auction: pl.Expr, we_open: pl.Expr) -> pl.Expr:
    """Write finished auctions as patterns such as `1H-(X)-2H-4H`, whichever seat began them."""
    calls = _without_outer_passes(auction).str.replace_all("Pass", "P", literal=True)
    ours_first = pl.when(we_open).then(calls).otherwise("P " + calls)
    bracketed = ours_first.str.replace_all(r"([^ ]+) ([^ ]+) ?", "${1}-(${2})-")
    pattern = bracketed.str.replace_all("(P)-", "", literal=True).str.strip_suffix("-")
    return pattern.str.strip_prefix("P-").replace("P", "Pass")


def by_frequency(counts: pl.DataFrame, most: int) -> pl.DataFrame:
    """Return the commonest finished auctions with a contract, as declarer's side writes them.

    `counts` has the columns `auction` and `records`. The result adds `pattern`.
    """
    # There may be millions, so they are merged by hash, and their text is never all copied.
    core = _without_outer_passes(pl.col("auction"))
    totals = (
        counts.lazy()
        .with_row_index()
        .filter(is_finished(), pl.col("records") > 0, pl.col("auction") != "Pass Pass Pass Pass")
        .group_by(key=core.hash())
        .agg(pl.col("index").min(), pl.col("records").sum())
        .collect(engine="streaming")
    )
    commonest = totals.top_k(most, by=["records", "key"])
    merged = (
        counts[commonest["index"]]
        .select(auction=core + " Pass Pass Pass", records=commonest["records"])
        .sort(["records", "auction"], descending=[True, False])
    )
    we_open = pl.Series(side(judge(encode(merged["auction"])).declarer) == 0)
    return merged.with_columns(pattern=as_pattern(pl.col("auction"), pl.lit(we_open)))


def nothing_matches(pattern: Pattern, counts: pl.DataFrame) -> str:
    """Return the message for a pattern that fits no auction in `counts` (see `by_frequency`)."""
    said = f"No record matches {pattern.text!r}."
    occurring = by_frequency(counts, _MOST_COMPARED)
    if occurring.is_empty():
        return (
            f"{said} None has a finished auction with a contract; "
            f"{command('bid')} can give auctions to bare deals."
        )
    nearest = occurring[np.argsort(_edit_distances(pattern, occurring), kind="stable")[:_NEAREST]]
    named = (f"{text} ({n:,})" for text, n in nearest.select("pattern", "records").iter_rows())
    return f"{said} The nearest auctions that occur, with their records: {', '.join(named)}."


def _without_outer_passes(auction: pl.Expr) -> pl.Expr:
    """Strip the passes before and after an auction. A board that was passed out keeps one."""
    return (
        auction.str.strip_suffix(" Pass Pass Pass")
        .str.strip_chars_start("Pas ")
        .replace("", "Pass")
    )


def _edit_distances(pattern: Pattern, occurring: pl.DataFrame) -> NDArray[np.float64]:
    """Return each auction's edit distance from the pattern. A change of level costs little."""
    if pattern.keyword:
        return np.zeros(occurring.height)
    turns = [
        frozenset().union(*calls)
        for calls in zip(*(reading.calls for reading in pattern.readings), strict=True)
    ]
    while turns and turns[0] == {PASS}:
        turns.pop(0)
    calls = encode(occurring.select(_without_outer_passes(pl.col("auction"))).to_series())
    lengths = (calls != NO_CALL).sum(axis=1)

    costs = np.repeat(np.arange(calls.shape[1] + 1.0)[:, None], len(calls), axis=1)
    for allowed in turns:
        change = _cost_of_each_call(allowed)[calls.T]
        before, costs = costs, costs + 1
        costs[1:] = np.minimum(costs[1:], before[:-1] + change)
        for place in range(1, len(costs)):
            costs[place] = np.minimum(costs[place], costs[place - 1] + 1)
    if pattern.ending != "closed":
        costs = np.minimum.accumulate(costs)
    return np.asarray(costs[lengths, np.arange(len(calls))])


def _cost_of_each_call(allowed: frozenset[int]) -> NDArray[np.float64]:
    costs = np.ones(len(CALLS))
    for call in allowed - set(range(FIRST_BID)):
        costs[STRAIN[:NO_CALL] == STRAIN[call]] = 0.6
    costs[list(allowed)] = 0
    return costs
