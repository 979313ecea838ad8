"""The frame of `splits`: its columns, and the statistics that are taken over the whole page."""

from collections.abc import Sequence
from functools import cache
from itertools import starmap
from math import sqrt

import numpy as np
import polars as pl

from pbntools.analysis.answer import NoPageError
from pbntools.analysis.by_auction.split_rows import PLAYERS
from pbntools.analysis.intervals import holm, interval, p_value
from pbntools.exact.splits import split_chance

# A row is thin if it would miss a shift of this size in the evenest split more than one time in 5.
SHIFT = 0.05
_NORMAL_SCORES = (1.959964, 0.841621)  # For a two-sided test at 5%, and for a power of 80%.

_ROW = ("origin", "aggression", "group", "auction", "suit", "missing")
_TEXT, _WHOLE, _REAL, _FLAG = pl.String(), pl.Int64(), pl.Float64(), pl.Boolean()
_ALWAYS = {
    **dict.fromkeys(("origin", "aggression", "group", "auction", "suit"), _TEXT),
    **dict.fromkeys(("missing", "lho", "rho", "count", "cases", "records", "deals"), _WHOLE),
    **dict.fromkeys(("observed", "expected", "deviation", "low", "high"), _REAL),
    **dict.fromkeys(("p_value", "p_adjusted"), _REAL),
    "thin": _FLAG,
    "effective": _REAL,
    "records_needed": _WHOLE,
    "trump": _FLAG,
    "relative_to": _TEXT,
    "setting": _TEXT,
    **{f"{player}_{mean}": _REAL for mean in ("hcp", "length", "trumps") for player in PLAYERS},
}
_WHEN_COMPARED = {
    "compared_with": _TEXT,
    **dict.fromkeys(("difference", "difference_p_value", "difference_p_adjusted"), _REAL),
}
_WHEN_SOLVED = {
    f"{kind}_{part}": _WHOLE if part == "cases" else _REAL
    for kind in ("dd", "real", "overall_dd", "overall_real")
    for part in ("cases", "makes", "low", "high")
}


def split_frame(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Return the counted rows, with theory, intervals and tests."""
    if not parts:
        return pl.DataFrame(schema=_ALWAYS)
    rows = pl.concat(parts, how="diagonal").fill_nan(None)
    splits = rows.select("missing", "lho").iter_rows()
    expected = np.array(list(starmap(cache(split_chance), splits)), dtype=float)
    needed = np.array([_cases_needed(missing) for missing in rows["missing"]])
    observed, effective = (rows["count"] / rows["cases"]).to_numpy(), rows["effective"].to_numpy()
    low, high = interval(observed, effective)
    rows = rows.with_columns(
        rho=pl.col("missing") - pl.col("lho"),
        observed=observed,
        expected=expected,
        deviation=observed - expected,
        low=low,
        high=high,
        p_value=p_value(observed, effective, expected),
        thin=effective < needed,
        records_needed=np.ceil(rows["records"].to_numpy() * needed / effective).astype(np.int64),
    )

    columns = dict(_ALWAYS)
    if "difference" in rows.columns:
        columns |= _WHEN_COMPARED
        rows = rows.with_columns(pl.when(pl.col("difference").is_not_null()).then("compared_with"))
    if "dd_cases" in rows.columns:
        columns |= _WHEN_SOLVED
    rows = _corrected(rows)
    if (rows["missing"] % 2 == 1).any():
        either_way = _tests_either_way(rows)
        rows, columns = rows.with_columns(either_way), columns | dict(either_way.schema)
    return rows.select(pl.col(name).cast(dtype) for name, dtype in columns.items())


def restored(frame: pl.DataFrame) -> pl.DataFrame:
    """Give a copy the column types that CSV does not keep, and refuse it if it lacks a split."""
    types = _ALWAYS | _WHEN_COMPARED | _WHEN_SOLVED
    types |= {name: _REAL for name in frame.columns if name.startswith("either_way_")}
    frame = frame.cast({name: dtype for name, dtype in types.items() if name in frame})
    is_in_place = (pl.col("lho") == pl.int_range(pl.len())) & (pl.len() == pl.col("missing") + 1)
    if not frame.select(is_in_place.over(_ROW).all()).item():
        raise NoPageError("some splits of a suit have been filtered out, reordered or repeated")
    return frame


def is_either_way(missing: int) -> bool:
    """Tell whether pages add two evenest splits together. For one card that sum is always 100%."""
    return missing > 1 and missing % 2 == 1


def evenest_splits(frame: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each suit of a frame: its evenest split, taken either way round."""
    added = ("count", "observed", "expected", "deviation", "difference")
    is_one_card = pl.col("missing") == 1
    is_evenest = (pl.col("lho") - pl.col("rho")).abs() <= 1
    rows = frame.filter(is_evenest, ~is_one_card | (pl.col("lho") == 1)).with_columns(
        *(
            pl.when(pl.col(name).is_not_null()).then(pl.col(name).sum().over(_ROW))
            for name in added
            if name in frame.columns
        ),
        *(
            pl.coalesce(pl.when(~is_one_card).then(f"either_way_{name}"), name).alias(name)
            for name in ("p_adjusted", "difference_p_adjusted")
            if f"either_way_{name}" in frame.columns
        ),
    )
    rows = rows.unique(_ROW, keep="first", maintain_order=True)
    low, high = interval(rows["count"] / rows["cases"], rows["effective"])
    return rows.with_columns(low=low, high=high)


def _corrected(rows: pl.DataFrame) -> pl.DataFrame:
    """Apply one Holm correction to every test on the page, of theory and of differences alike."""
    if "difference" not in rows.columns:
        return rows.with_columns(p_adjusted=holm(rows["p_value"]))
    differences = rows.filter(~pl.col("is_repeated_test"))["difference_p_value"]
    family = pl.concat([rows["p_value"], differences])
    return rows.with_columns(
        p_adjusted=holm(rows["p_value"], family),
        difference_p_adjusted=pl.Series(holm(rows["difference_p_value"], family)).fill_nan(None),
    )


def _tests_either_way(rows: pl.DataFrame) -> pl.DataFrame:
    """Test the sum of the two evenest splits, since people quote 3-2 and 2-3 together."""
    is_evenest = (pl.col("lho") - pl.col("rho")).abs() == 1
    sums = rows.select(
        pl.col("count", "expected").filter(is_evenest).sum().over(_ROW), "cases", "effective"
    )
    tests = {
        "p": p_value(sums["count"] / sums["cases"], sums["effective"], sums["expected"].clip(0, 1))
    }
    if "either_way_difference_p" in rows.columns:
        tests["difference_p"] = rows["either_way_difference_p"].to_numpy()
    # Holm's sternest factor, which leaves the other tests' corrections as they are.
    family = rows.select(pl.col("^(difference_)?p_value$").count()).sum_horizontal().item()
    return rows.select(
        pl.when(is_evenest)
        .then(pl.Series(np.minimum(1, p * family)).fill_nan(None))
        .alias(f"either_way_{name}_adjusted")
        for name, p in tests.items()
    )


@cache
def _cases_needed(missing: int) -> float:
    """Return the independent cases that show a rise of `SHIFT` four times in five."""
    usual = float(split_chance(missing, missing // 2))
    spreads = (sqrt(chance * (1 - chance)) for chance in (usual, usual + SHIFT))
    return (sum(z * s for z, s in zip(_NORMAL_SCORES, spreads, strict=True)) / SHIFT) ** 2
