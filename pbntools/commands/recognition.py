"""A result made again from its frame alone, as when the frame was filtered or read from a file."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from pbntools.analysis.by_auction import split_frame
from pbntools.analysis.result import Result
from pbntools.commands import check
from pbntools.commands.odds import luck, openings, split

_COLUMNS = {
    "train": {"model", "system", "confidence", "log_loss"},
    "splits": {"auction", "suit", "missing", "observed", "expected", "p_adjusted"},
    "check": {"source", "file", "line", "severity", "kind", "message"},
    "auctions": {"auction", "records", "deals", "share"},
    "chance": {"event", "given", "predeal", "probability", "method"},
    "split_odds": {"lho", "rho", "probability", "fraction", "either_way"},
    "distribution": {"table", "value", "probability", "fraction"},
    "openings": {"event", "probability", "method", "threshold", "count"},
    "luck": {"exactly", "at_most", "at_least", "verdict"},
    "fairness": {"test", "statistic", "p_adjusted", "detectable"},
    "repeats": {"deal", "kind", "event", "date", "board", "file", "line"},
}
_DETAILS: dict[str, Callable[[pl.DataFrame], Mapping[str, Any]]] = {
    "check": check.details,
    "luck": luck.details,
    "openings": openings.details,
    "split_odds": split.details,
    "splits": split_frame.details,
}


def recognised(frame: pl.DataFrame) -> Result:
    """Of the first kind whose columns it has. Raises `KeyError` if it is of none."""
    for kind, columns in _COLUMNS.items():
        if columns <= set(frame.columns) and (frame.height or kind == "check"):
            details = _DETAILS[kind](frame) if kind in _DETAILS else {}
            return Result(kind, frame, details={**details, "is_recognised": True})
    raise KeyError("No result has these columns.")
