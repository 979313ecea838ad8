"""Sums up the cases of `results` in a row for each group."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.averages import Averages
from pbntools.analysis.at_the_table.groups import Grouping, as_text, natural_order
from pbntools.analysis.intervals import Integers
from pbntools.core.schema import MODEL

EVERYTHING = "all"  # The group, where there is no key.

_MEANS = ("tricks", "score", "imps", "matchpoints")


def summary(
    cases: pl.DataFrame, grouping: Grouping, means: list[str], ranked_by: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the figures, and a like frame that counts the distinct deals behind each figure.

    Players and pairs come in the order of the column that they are `ranked_by`.
    """
    groups, numbers = _groups(cases, grouping)
    # A record without a deal is taken to be on one of its own.
    deals = pl.col("deal").fill_null(pl.int_range(pl.len(), dtype=pl.UInt64)).rank("dense")
    averages = Averages(numbers, cases.select(deals).to_series().to_numpy().astype(np.int64) - 1)
    columns = {
        "records": averages.cases(cases["pattern"]),
        "deals": averages.deals(cases["deal"]),
        **averages.share(("makes", "low", "high"), cases["makes"]),
    }
    for name in (*_MEANS, *means):
        columns |= averages.mean(name, cases[name])
    columns |= {"played": averages.cases(cases["makes"]), "compared": averages.cases(cases["imps"])}
    measures = ["makes", *_MEANS, *means]
    if cases["dd_tricks"].count():
        as_played = pl.when(pl.col("dd_makes").is_not_null()).then("makes")
        cases = cases.with_columns(solved_makes=as_played)
        columns["solved"] = averages.cases(cases["dd_makes"])
        columns |= averages.share(("dd_makes", "dd_low", "dd_high"), cases["dd_makes"])
        columns |= {n: averages.mean(n, cases[n])[n] for n in ("dd_tricks", "solved_makes")}
        measures += ["dd_makes", "dd_tricks", "solved_makes"]

    labels = [as_text(key, groups[f"by {key}"]) for key in grouping.keys]
    frame = groups.select(
        pl.concat_str(labels or [pl.repeat(EVERYTHING, pl.len())], separator=", ").alias("group"),
        *(pl.Series(name, values).fill_nan(None) for name, values in columns.items()),
        "pattern",
        origin=pl.when("is_model").then(pl.lit(MODEL)).otherwise(pl.lit("records")),
        sizes=pl.DataFrame({name: averages.deals(cases[name]) for name in measures}).to_struct(),
    ).with_columns(pl.col("matchpoints_low", "matchpoints_high").clip(0, 1))
    frame = frame.with_columns(_intervals_of_estimates(frame, grouping))
    if grouping.people:
        best_first = "pattern", pl.col("origin") == MODEL, -pl.col(ranked_by), -pl.col("score")
        frame = frame.sort(best_first, nulls_last=True, maintain_order=True)
    return frame.drop("sizes"), frame["sizes"].struct.unnest()


def _intervals_of_estimates(frame: pl.DataFrame, grouping: Grouping) -> Iterator[pl.Expr]:
    """Yield the ends of each interval, null where the figure is a fact or is of a single deal."""
    for figure in frame["sizes"].struct.fields:
        prefix = {"makes": "", "dd_makes": "dd_"}.get(figure, f"{figure}_")
        is_estimate = (pl.col("sizes").struct[figure] > 1) & (not grouping.is_of_facts)
        for end in (f"{prefix}low", f"{prefix}high"):
            if end in frame:
                yield pl.when(is_estimate).then(end)


def _groups(cases: pl.DataFrame, grouping: Grouping) -> tuple[pl.DataFrame, Integers]:
    """Return the groups in order, and each case's. Names that differ only in capitals are one."""
    parts = ["pattern", "is_model", *(f"by {key}" for key in grouping.keys)]
    names = f"by {grouping.people}"
    folded = [pl.col(part).str.to_lowercase() if part == names else pl.col(part) for part in parts]
    spelled = cases.select(parts).unique(maintain_order=True)
    spelled = spelled.with_columns(group=pl.struct(folded).rank("dense"))
    groups = spelled.unique("group", keep="first", maintain_order=True)
    order = [natural_order(groups[part]) if part == "by board" else pl.col(part) for part in parts]
    groups = groups.sort(order, nulls_last=True)
    numbered = spelled.join(groups.select("group").with_row_index("number"), on="group")
    found = cases.select(parts).join(numbered, on=parts, nulls_equal=True, maintain_order="left")
    return groups, found["number"].to_numpy().astype(np.int64)
