"""Records to a file, a block at a time."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import polars as pl

from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.output import PathLike, check_writable, replacing
from pbntools.core.play_tags import plain_plays
from pbntools.core.records import Records, Stream, blocks, with_play_agreed
from pbntools.core.schema import ADDED_COLUMNS, SCHEMA
from pbntools.core.words import listed
from pbntools.formats.migration import with_score, with_score_by_law
from pbntools.formats.registry import Format, written_formats

_ROWS = 25_000  # Text takes far more room than the frame it is made from.


def write(records: Records, path: PathLike) -> None:
    """Write records in the format that the extension names, such as .pbn or .parquet.

    The file appears only once it is whole. PBN is in export format, and a zip holds one PBN file.

    >>> import pbntools
    >>> records = pbntools.read("fixtures/club.pbn")
    >>> pbntools.write(records.filter(pbntools.matches("1NT-3NT")), "notrumps.pbn")
    """
    _format_of(Path(path))
    source = typed_blocks(records)
    if not isinstance(records, Stream):
        if own := set(records.collect_schema()) - set(SCHEMA):
            warn(f"Columns that records do not have were not written: {', '.join(sorted(own))}.")
        is_old = set(ADDED_COLUMNS[2]) - set(records.collect_schema())
        source = map(with_score if is_old else with_score_by_law, source)
    with replacing(path) as file:
        _write(source, Path(path), file)


def as_bytes(records: Records, name: str) -> bytes:
    """Return what a file of this name would hold."""
    _write(typed_blocks(records), Path(name), file := io.BytesIO())
    return file.getvalue()


def check_output(path: PathLike) -> None:
    """Refuse now what `write` would refuse later."""
    _format_of(Path(path))
    check_writable(path)


def _format_of(path: Path) -> Format:
    formats = written_formats()
    if path.suffix.lower() not in formats:
        extensions = listed(list(formats), "or")
        raise UsageError(f"Cannot tell a format from the name {path}. End it in {extensions}.")
    return formats[path.suffix.lower()]


def _write(source: Iterable[pl.DataFrame], path: Path, file: IO[bytes]) -> None:
    """Write in the format that the path names. A zip holds one file of its format."""
    entry = _format_of(path)
    if path.suffix.lower() != ".zip":
        entry.functions.write(source, file)
        return
    # The member has no date, so the same records always make the same file.
    member = zipfile.ZipInfo(path.stem.removesuffix(entry.extensions[0]) + entry.extensions[0])
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with zipfile.ZipFile(file, "w") as zipped, zipped.open(member, "w", force_zip64=True) as inner:
        entry.functions.write(source, inner)


def typed_blocks(records: Records, columns: Iterable[str] = SCHEMA) -> Iterator[pl.DataFrame]:
    """Return the records in small blocks, typed and spelled as ours whatever a user has set."""

    def typed(block: pl.DataFrame) -> Iterator[pl.DataFrame]:
        schema = pl.Schema({name: SCHEMA[name] for name in block.columns})
        try:
            block = block if block.schema == schema else block.cast(schema)
        except pl.exceptions.PolarsError as error:
            reason = str(error).splitlines()[0]
            raise UsageError(f"A column is not of the type that records have: {reason}") from error
        if not isinstance(records, Stream):
            block = block.with_columns(play=plain_plays(block["play"]))
        return with_play_agreed(block).iter_slices(_ROWS)

    return (part for block in blocks(records, columns) for part in typed(block))
