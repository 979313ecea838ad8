"""The groups that `by` compares: which one each record is in, and what each is called."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.by_auction.ledger import Label, Ledger
from pbntools.bridge.boards import WHO_IS_VULNERABLE
from pbntools.query.filters import year

KEYS = ("source", "file", "event", "year", "vulnerable", "position")
# These depend on the auction, so they are worked out for each pattern. A model has only these.
OF_THE_TABLE = {"vulnerable": WHO_IS_VULNERABLE, "position": ("1", "2", "3", "4")}

_UNKNOWN = "unknown"


def label_columns(by: Sequence[str]) -> dict[str, list[pl.Expr]]:
    """What the ledger must keep for these keys."""
    columns = {
        "source": [pl.col("source")],
        "file": [pl.col("source"), pl.col("file")],
        "event": [pl.col("event")],
        "year": [year()],
    }
    return {key: columns[key] for key in dict.fromkeys(["source", *by]) if key in columns}


def groups(
    ledger: Ledger,
    rows: NDArray[np.intp],
    by: Sequence[str],
    at_the_table: dict[str, NDArray[np.int8]],
) -> tuple[NDArray[np.int32], list[str | None]]:
    """The group of each of these records, and the groups' labels in the order to show them."""
    group = one_group(len(rows))
    labels: list[tuple[str, ...]] = [()]
    for key in by:
        if key in OF_THE_TABLE:
            names = [*OF_THE_TABLE[key], _UNKNOWN]
            index = at_the_table[key].astype(np.int32) % len(names)
        else:
            numbers, found = ledger.labels[key]
            names, ranks = _in_order(key, found)
            index = ranks[numbers[rows]]
        combined = pl.Series(group.astype(np.int64) * len(names) + index)
        present = combined.unique().sort()
        group = present.search_sorted(combined).to_numpy().astype(np.int32)
        labels = [(*labels[n // len(names)], names[n % len(names)]) for n in present]
    return group, [", ".join(label) or None for label in labels]


def one_group(count: int) -> NDArray[np.int32]:
    """Group 0 for so many records, in no memory at all."""
    return np.broadcast_to(np.int32(0), count)


def _in_order(key: str, found: list[Label]) -> tuple[list[str], NDArray[np.int32]]:
    """The names of a key's values, and where each value stands among them."""
    # Two sources may each hold a file of the same name.
    namesakes = Counter(label[-1] for label in found)
    texts = [
        "/".join(filter(None, label if namesakes[label[-1]] > 1 else label[-1:])) or _UNKNOWN
        for label in found
    ]
    names = list(dict.fromkeys(texts))
    if key in ("event", "year"):
        names.sort(key=lambda name: (name == _UNKNOWN, name))
    places = {name: place for place, name in enumerate(names)}
    return names, np.array([places[text] for text in texts], dtype=np.int32)
