"""The cases of a combination, counted by use, layout, ending and line."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.averages import Averages
from pbntools.analysis.intervals import ClusterSums
from pbntools.analysis.suit_records.cases import LEADERS, USES, SuitInRecords
from pbntools.analysis.suit_records.real_lines import CLAIMED, DISTURBED, ENDINGS, PLAYED_OUT

ALL = "all"
# The kinds of row that list lines: the cases that each is about, and the key of their labels.
_LINE_KINDS = {
    "start": (pl.col("lead") == LEADERS[0], "start"),
    "line": (pl.col("lead") == LEADERS[0], "line"),
    "their lead": (pl.col("lead") == LEADERS[1], "line"),
    "claim": (pl.col("ending") == CLAIMED, "line"),
    "disturbance": (pl.col("ending") == DISTURBED, "line"),
}
COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("kind", "label"), pl.String()),
        **dict.fromkeys(("cases", "deals"), pl.Int64()),
        **dict.fromkeys(("share", "low", "high", "theory"), pl.Float64()),
        "judged": pl.Int64(),
        **dict.fromkeys(("worked", "worked_low", "worked_high", "best"), pl.Float64()),
        **dict.fromkeys(("gain", "gain_low", "gain_high"), pl.Float64()),
        "start": pl.String(),
    }
)


def summary(cases: pl.DataFrame, suit: SuitInRecords) -> pl.DataFrame:
    return pl.concat(_tables(cases, suit))


def _tables(cases: pl.DataFrame, suit: SuitInRecords) -> Iterator[pl.DataFrame]:
    # A defender who opens the suit often gives a trick, which is no credit to declarer's line.
    own = cases.with_columns(pl.when(lead=LEADERS[0]).then("worked"))
    yield _rows(ALL, own, pl.Series([ALL] * own.height), [ALL], [suit.best_chance])
    yield _rows("use", own, own["use"], USES).filter(pl.col("cases") > 0)
    chances = [row.chance for row in suit.layouts.values()]
    yield _rows("layout", own, own["layout"], list(suit.layouts), chances)
    yield _rows("ending", cases, cases["ending"], ENDINGS)
    if (judged := cases.filter(ending=PLAYED_OUT)).height:
        yield _rows("lead", judged, judged["lead"], LEADERS)
    for kind, (fits, key) in _LINE_KINDS.items():
        if (some := cases.filter(fits)).height:
            counts = some.group_by(key).agg(pl.len(), first=pl.col("start").first())
            counts = counts.sort("len", key, descending=[True, False])
            rows = _rows(kind, some, some[key], counts[key].to_list())
            yield rows.with_columns(start=counts["first"])


def _rows(
    kind: str,
    cases: pl.DataFrame,
    labels: pl.Series,
    order: Sequence[str],
    theory: Sequence[float] | None = None,
) -> pl.DataFrame:
    groups = labels.cast(pl.Enum(order)).to_physical().to_numpy().astype(np.int64)
    deals = cases["deal"].rank("dense").to_numpy().astype(np.int64) - 1
    averages, worked = Averages(groups, deals, len(order)), cases["worked"]
    # Our line is tried on the same deals as declarers' were or, if none is judged, on them all.
    counts = pl.col("worked").is_not_null() | (pl.col("worked").count().over(labels) == 0)
    best = cases.select(pl.when(counts).then("best")).to_series()
    shares = ClusterSums.of_shares(groups, deals, len(order)).share()
    columns = {
        "kind": [kind] * len(order),
        "label": order,
        "cases": averages.cases(labels),
        "deals": averages.deals(labels),
        **dict(zip(("share", "low", "high"), shares, strict=True)),
        "theory": theory or np.full(len(order), np.nan),
        "judged": averages.cases(worked),
        **averages.share(("worked", "worked_low", "worked_high"), worked),
        "best": averages.mean("best", best)["best"],
        **averages.mean("gain", worked.cast(pl.Int8) - cases["best"].cast(pl.Int8)),
        "start": [None] * len(order),
    }
    frame = pl.DataFrame(columns, COLUMNS).fill_nan(None)
    is_estimate = pl.Series(averages.deals(worked) > 1)
    return frame.with_columns(
        pl.when(is_estimate).then(pl.col("worked_low", "worked_high")),
        pl.col("gain_low", "gain_high").clip(-1, 1),
        pl.when(kind != ALL).then(pl.col("low", "high")),
    )
