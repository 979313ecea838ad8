"""The cases of a combination, counted by use, layout, ending and line."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.averages import Averages
from pbntools.analysis.intervals import ClusterSums
from pbntools.analysis.suit_records.cases import LEADERS, USES
from pbntools.analysis.suit_records.real_lines import CLAIMED, DISTURBED, ENDINGS, PLAYED_OUT

ALL = "all"
# The kinds of row that list lines, and which cases each is about.
_LINE_KINDS = {
    "line": ("lead", LEADERS[0]),
    "their lead": ("lead", LEADERS[1]),
    "claim": ("ending", CLAIMED),
    "disturbance": ("ending", DISTURBED),
}
COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("kind", "label"), pl.String()),
        **dict.fromkeys(("cases", "deals"), pl.Int64()),
        **dict.fromkeys(("share", "low", "high", "theory"), pl.Float64()),
        "judged": pl.Int64(),
        **dict.fromkeys(("worked", "worked_low", "worked_high", "best"), pl.Float64()),
        **dict.fromkeys(("gain", "gain_low", "gain_high"), pl.Float64()),
    }
)


def summary(cases: pl.DataFrame, layouts: Mapping[str, float], best_chance: float) -> pl.DataFrame:
    """Return the rows for cases that have `worked` and `best`, given each layout's exact chance."""
    return pl.concat(_tables(cases, layouts, best_chance))


def _tables(
    cases: pl.DataFrame, layouts: Mapping[str, float], best_chance: float
) -> Iterator[pl.DataFrame]:
    yield _rows(ALL, cases, pl.Series([ALL] * cases.height), [ALL], [best_chance])
    yield _rows("use", cases, cases["use"], USES).filter(pl.col("cases") > 0)
    yield _rows("layout", cases, cases["layout"], list(layouts), list(layouts.values()))
    yield _rows("ending", cases, cases["ending"], ENDINGS)
    if (judged := cases.filter(ending=PLAYED_OUT)).height:
        yield _rows("lead", judged, judged["lead"], LEADERS)
    for kind, (key, label) in _LINE_KINDS.items():
        if (some := cases.filter(pl.col(key) == label)).height:
            counts = some["line"].value_counts().sort("count", "line", descending=[True, False])
            yield _rows(kind, some, some["line"], counts["line"].to_list())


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
    }
    frame = pl.DataFrame(columns, COLUMNS).fill_nan(None)
    is_estimate = pl.Series(averages.deals(worked) > 1)
    return frame.with_columns(
        pl.when(is_estimate).then(pl.col("worked_low", "worked_high")),
        pl.col("gain_low", "gain_high").clip(-1, 1),
        pl.when(kind != ALL).then(pl.col("low", "high")),
    )
