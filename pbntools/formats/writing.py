"""Records to a file, a block at a time."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

import polars as pl

from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.output import PathLike, check_writable, replacing
from pbntools.core.records import Records, Stream, blocks, with_play_agreed
from pbntools.core.schema import ADDED_COLUMNS, SCHEMA
from pbntools.formats.csv import csv_safe
from pbntools.formats.lin.export import to_lin
from pbntools.formats.migration import with_score, with_score_by_law
from pbntools.formats.parquet import write_parquet
from pbntools.formats.pbn.export import EOL, HEADER, to_pbn

Blocks = Iterable[pl.DataFrame]

_ROWS = 25_000  # Text takes far more room than the frame it is made from.


def write(records: Records, path: PathLike) -> None:
    """Write records in the format that the extension names: .pbn .zip .lin .parquet .csv .json.

    The file appears only once it is whole. PBN is in export format, and a zip holds one PBN file.

    >>> import pbntools
    >>> records = pbntools.read("fixtures/club.pbn")
    >>> pbntools.write(records.filter(pbntools.matches("1NT-3NT")), "notrumps.pbn")
    """
    writer = _writer(Path(path))
    source = blocks(records)
    if not isinstance(records, Stream) and (own := set(records.collect_schema()) - set(SCHEMA)):
        warn(f"Columns that records do not have were not written: {', '.join(sorted(own))}.")
    source = _typed(source)
    if not isinstance(records, Stream):
        is_old = set(ADDED_COLUMNS[2]) - set(records.collect_schema())
        source = map(with_score if is_old else with_score_by_law, source)
    with replacing(path) as file:
        writer(source, file)


def as_bytes(records: Records, name: str) -> bytes:
    """What a file of this name would hold."""
    _writer(Path(name))(_typed(blocks(records)), file := io.BytesIO())
    return file.getvalue()


def check_output(path: PathLike) -> None:
    """Refuse now what `write` would refuse later."""
    _writer(Path(path))
    check_writable(path)


def _writer(path: Path) -> Callable[[Blocks, IO[bytes]], None]:
    writers: dict[str, Callable[[Blocks, IO[bytes]], None]] = {
        ".pbn": _write_pbn,
        ".zip": lambda blocks, file: _write_zip(blocks, file, path.stem.removesuffix(".pbn")),
        ".lin": _write_lin,
        ".parquet": write_parquet,
        ".csv": _write_csv,
        ".json": _write_json,
    }
    if path.suffix.lower() not in writers:
        raise UsageError(
            f"Cannot tell a format from the name {path}. "
            "End it in .pbn, .zip, .lin, .parquet, .csv or .json."
        )
    return writers[path.suffix.lower()]


def _typed(source: Blocks) -> Iterator[pl.DataFrame]:
    for block in source:
        try:
            typed = block if block.schema == SCHEMA else block.cast(SCHEMA)
        except pl.exceptions.PolarsError as error:
            reason = str(error).splitlines()[0]
            raise UsageError(f"A column is not of the type that records have: {reason}") from error
        yield from with_play_agreed(typed).iter_slices(_ROWS)


def _write_pbn(blocks: Blocks, file: IO[bytes]) -> None:
    file.write(HEADER.encode())
    for block in blocks:
        _write_lines(to_pbn(block), file)


def _write_lin(blocks: Blocks, file: IO[bytes]) -> None:
    written = unbid = 0
    for block in blocks:
        _write_lines(to_lin(block, written), file)
        written += block.height
        unbid += block.filter(pl.col("auction").is_null(), pl.col("contract").is_not_null()).height
    if unbid:
        warn(f"LIN has no place for a contract without its auction. Deals written bare: {unbid:,}.")


def _write_lines(texts: pl.Series, file: IO[bytes]) -> None:
    texts.to_frame().write_csv(file, include_header=False, quote_style="never", line_terminator=EOL)


def _write_zip(blocks: Blocks, file: IO[bytes], stem: str) -> None:
    # The entry has no date, so the same records always make the same file.
    entry = zipfile.ZipInfo(f"{stem}.pbn")
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with (
        zipfile.ZipFile(file, "w") as archive,
        archive.open(entry, "w", force_zip64=True) as member,
    ):
        _write_pbn(blocks, member)


def _write_csv(blocks: Blocks, file: IO[bytes]) -> None:
    file.write(f"{','.join(SCHEMA)}\n".encode())
    for block in blocks:
        file.write(csv_safe(block).write_csv(include_header=False).encode())


def _write_json(blocks: Blocks, file: IO[bytes]) -> None:
    separator = "[\n"
    for block in blocks:
        file.write((separator + block.write_ndjson().rstrip("\n").replace("\n", ",\n")).encode())
        separator = ",\n"
    file.write(b"[]\n" if separator == "[\n" else b"\n]\n")
