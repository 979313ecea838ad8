"""Frames made fit for a spreadsheet."""

import polars as pl

_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_HARMLESS = r"^(?:[+-]?[0-9]+(?:\.[0-9]+)?|-+)$"


def csv_safe(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with lists as JSON text, and an apostrophe before text that Excel would run."""

    def safe(name: str, dtype: pl.DataType) -> pl.Expr:
        column = pl.col(name)
        if dtype.is_nested():
            wrapped = pl.struct(column.alias("v")).struct.json_encode()
            text = wrapped.str.strip_prefix('{"v":').str.strip_suffix("}")
            return pl.when(column.is_not_null()).then(text).alias(name)
        if dtype in (pl.String, pl.Categorical, pl.Enum):
            text = column.cast(pl.String)
            runs = text.str.contains(_FORMULA) & ~text.str.contains(_HARMLESS)
            return pl.when(runs).then("'" + text).otherwise(text).alias(name)
        return column

    return frame.select(safe(name, dtype) for name, dtype in frame.schema.items())
