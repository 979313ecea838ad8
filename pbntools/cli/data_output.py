"""The frame of an answer as CSV, JSON or Parquet. A long one is written a part at a time."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import polars as pl

from pbntools.core.libraries import require_pyarrow
from pbntools.core.notes import check_stop
from pbntools.formats.csv import csv_safe

_ROWS = 100_000  # Text takes far more room than the frame that it is made from.


def write_data(data: pl.DataFrame | Iterator[pl.DataFrame], format: str, file: BinaryIO) -> None:
    """Write a frame, which may be given in one or more parts."""
    if format == "parquet":
        _write_parquet(data, file)
        return
    parts = iter([data]) if isinstance(data, pl.DataFrame) else data
    first = next(parts)
    # The opening waits for the first row, so that nothing is printed if the reading fails.
    before = csv_safe(first.clear()).write_csv() if format == "csv" else "["
    has_rows = False
    for rows in (some for part in chain([first], parts) for some in part.iter_slices(_ROWS)):
        check_stop()
        if format == "csv":
            file.write((before + csv_safe(rows).write_csv(include_header=False)).encode())
        else:
            file.write((before + rows.write_json()[1:-1]).encode())
        before, has_rows = "" if format == "csv" else ",", True
    file.write((("" if has_rows else before) + ("" if format == "csv" else "]\n")).encode())


def _write_parquet(data: pl.DataFrame | Iterator[pl.DataFrame], file: BinaryIO) -> None:
    if isinstance(data, pl.DataFrame):
        data.write_parquet(buffer := io.BytesIO())  # Polars would hide a full disk's `OSError`.
        file.write(buffer.getbuffer())
        return
    require_pyarrow()
    import pyarrow.parquet as pq

    first = next(data)
    with pq.ParquetWriter(file, first.to_arrow().schema, compression="zstd") as writer:
        for part in chain([first], data):
            check_stop()
            writer.write_table(part.to_arrow())
