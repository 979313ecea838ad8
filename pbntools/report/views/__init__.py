"""One module for each kind of result, whose `view(frame)` gives the `Document` that explains it."""

from importlib import import_module

import polars as pl

from pbntools.errors import UsageError
from pbntools.report.document import Document, Table
from pbntools.report.wording import UNKNOWN, counted

# A result is known by its columns. The first module whose columns it has all of shows it.
_VIEWS = {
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

_MOST_PLAIN_ROWS = 1000


def document_for(result: pl.DataFrame) -> Document:
    """The view of a result. A frame that the user has reshaped is shown as a plain table."""
    if not isinstance(result, pl.DataFrame):
        raise UsageError(
            f"Expected a result frame, not {type(result).__name__}. "
            "Give what a function such as pbntools.splits returned."
        )
    for module, columns in _VIEWS.items():
        if columns <= set(result.columns):
            try:
                document: Document = import_module(f"{__name__}.{module}").view(result)
            except (pl.exceptions.ColumnNotFoundError, KeyError):
                break
            return document
    return _plain(result)


def _plain(frame: pl.DataFrame) -> Document:
    def text(value: object) -> str:
        if value is None:
            return UNKNOWN
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    table = Table(
        frame.columns,
        [[text(value) for value in row] for row in frame.head(_MOST_PLAIN_ROWS).iter_rows()],
        note=f"The first {_MOST_PLAIN_ROWS:,} of {counted(frame.height, 'row')}."
        if frame.height > _MOST_PLAIN_ROWS
        else "",
        text_columns=[i for i, dtype in enumerate(frame.dtypes) if not dtype.is_numeric()],
    )
    return Document("Results", [table])
