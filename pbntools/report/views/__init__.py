"""A module for each kind of result, whose `view(result)` gives the `Document` that explains it."""

from dataclasses import replace
from importlib import import_module

import polars as pl

from pbntools.analysis.result import Result
from pbntools.core.words import counted
from pbntools.report.document import Document, Table
from pbntools.report.records_command import behind_deals
from pbntools.report.wording import UNKNOWN

_MOST_PLAIN_ROWS = 1000
# All the tables of these pages have the same deals behind them.
_OF_DEALS = ("distribution", "fairness", "openings")


def document_for(result: Result) -> Document:
    document: Document = import_module(f"{__name__}.{result.kind}").view(result)
    blocks = [*document.blocks, *(behind_deals(result) if result.kind in _OF_DEALS else ())]
    return replace(document, blocks=blocks, scope=result.selection.in_words())


def plain_table(frame: pl.DataFrame) -> Document:
    """For a frame that the user has reshaped."""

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
