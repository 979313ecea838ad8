"""The groups that `by` compares: which one each record is in, and what each is called."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.compact_records import Numbers
from pbntools.bridge.boards import WHO_IS_VULNERABLE
from pbntools.core.dates import year

KEYS = ("source", "file", "event", "year", "vulnerable", "position")
# These depend on the auction, so they are worked out for each pattern. A model has only these.
OF_THE_TABLE = {"vulnerable": WHO_IS_VULNERABLE, "position": ("1", "2", "3", "4")}

_UNKNOWN = "unknown"

# The names of a key's values in the order to show them, and which of them each record has.
Labelling = tuple[Sequence[str], Numbers]


def label_columns(by: Sequence[str]) -> list[pl.Expr]:
    """Return the columns to keep of the records for these keys. `source` is always kept."""
    kept = [key for key in dict.fromkeys(["source", *by]) if key not in OF_THE_TABLE]
    columns = (year().alias(key) if key == "year" else pl.col(key) for key in kept)
    return [c.cast(pl.String).cast(pl.Categorical(pl.Categories.random())) for c in columns]


def recorded_labels(key: str, columns: pl.DataFrame) -> Labelling:
    """Label the records by a key. Events and years are sorted, and files stay in the order read."""
    parts = ["source", "file"] if key == "file" else [key]
    name = pl.col(key).cast(pl.String)
    if key == "file":  # Two sources may each hold a file of the same name.
        with_source = pl.concat_str(parts, separator="/", ignore_nulls=True)
        name = pl.when(name.is_duplicated()).then(with_source).otherwise(name)
    distinct = columns.select(parts).unique(maintain_order=True)
    distinct = distinct.with_columns(name=name.fill_null("").replace("", _UNKNOWN))
    names = distinct["name"].unique(maintain_order=True).to_list()
    if key in ("event", "year"):
        names.sort(key=lambda name: (name == _UNKNOWN, name))
    numbered = distinct.with_columns(pl.col("name").cast(pl.Enum(names)).to_physical())
    each = columns.select(parts).join(numbered, on=parts, nulls_equal=True, maintain_order="left")
    return names, each["name"].to_numpy()


def table_labels(key: str, values: Numbers) -> Labelling:
    names = [*OF_THE_TABLE[key], _UNKNOWN]
    return names, np.where(values < 0, names.index(_UNKNOWN), values)


def crossed(labellings: Sequence[Labelling], records: int) -> tuple[list[str | None], Numbers]:
    """Return the labels of the groups that occur, and each record's. No key makes one group."""
    if not labellings:
        return [None], np.zeros(records, dtype=np.int8)
    names, values = zip(*labellings, strict=True)
    shape = [len(some) for some in names]
    combined = np.ravel_multi_index(values, shape)
    occurring = np.unique(combined)
    labels: list[str | None] = [
        ", ".join(some[n] for some, n in zip(names, place, strict=True))
        for place in zip(*np.unravel_index(occurring, shape), strict=True)
    ]
    return labels, occurring.searchsorted(combined).astype(np.int32)
