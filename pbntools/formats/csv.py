"""CSV: frames made fit for a spreadsheet, and tables of deals as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl

from pbntools.formats.frames import column_name
from pbntools.formats.limits import Limits
from pbntools.formats.problems import Unreadable
from pbntools.schema import SCHEMA

_MOST_TITLE_ROWS = 50
_DEAL = re.compile(rb"[NESW]: ?\w*\.\w*\.", re.IGNORECASE)
_FORMULA = r"^'*(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_HARMLESS = r"^(?:[+-]?[0-9]+(?:\.[0-9]+)?|-+)$"


@dataclass(frozen=True)
class Header:
    text: bytes
    separator: str
    line: int
    end: int  # Its offset in the file.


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


def header_of(sample: bytes) -> Header | None:
    """The row that has a `deal` column. Titles and empty rows may stand above it."""
    start = 0
    for number, line in enumerate(sample.split(b"\n", _MOST_TITLE_ROWS)[:-1], 1):
        if line.startswith(b"["):
            break
        for separator in ",;\t|" if b"deal" in line.lower() and len(line) < 100_000 else "":
            cells = next(csv.reader([line.decode(errors="replace")], delimiter=separator))
            names = {column_name(cell) for cell in cells}
            if "deal" in names and (len(names & set(SCHEMA)) > 2 or _DEAL.search(sample)):
                return Header(line + b"\n", separator, number, start + len(line) + 1)
        start += len(line) + 1
    return None


def read_tables(header: Header, chunks: Iterator[bytes], limits: Limits) -> Iterator[pl.DataFrame]:
    """The rows that are not empty, as text. Unless the file has a `line` column, it is added."""
    held, line = next(chunks)[header.end :], header.line + 1
    for chunk in chain(chunks, [None]):
        end = len(held) if chunk is None else _whole_rows(held)
        if len(held) - end > limits.record_bytes:
            raise Unreadable("over-limit", limits.record_too_large())
        if (table := _table(header, held[:end], line)).height:
            yield table
        held, line = held[end:] + (chunk or b""), line + held.count(b"\n", 0, end)


def _whole_rows(text: bytes) -> int:
    """Where the last line end outside quotes is past."""
    codes = np.frombuffer(text, dtype=np.uint8)
    ends, quotes = np.flatnonzero(codes == ord("\n")), np.flatnonzero(codes == ord('"'))
    return int(ends[np.searchsorted(quotes, ends) % 2 == 0].max(initial=-1)) + 1


def _table(header: Header, text: bytes, line: int) -> pl.DataFrame:
    try:
        table = pl.read_csv(header.text + text, separator=header.separator, infer_schema=False)
    except pl.exceptions.PolarsError as error:
        message = (
            "A row has more cells than the header, or a quote is not closed. "
            "Open it in a spreadsheet, and save it as CSV again."
        )
        raise Unreadable("unreadable", message) from error
    cells = pl.all()
    spans = 1 + pl.sum_horizontal(cells.str.count_matches("\n", literal=True)).cast(pl.Int64)
    lines = (
        {}
        if "line" in map(column_name, table.columns)
        else {"line": line + spans.cum_sum() - spans}
    )
    filled = table.select(pl.any_horizontal(cells.str.strip_chars() != "")).to_series()
    unguarded = cells.str.replace(f"^'({_FORMULA[1:]})", "$1")
    return table.with_columns(unguarded, **lines).filter(filled)
