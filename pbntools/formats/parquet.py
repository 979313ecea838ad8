"""The records frame as Parquet, with the version of its layout in the metadata."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING

import polars as pl

from pbntools.formats.block import Block, counted
from pbntools.formats.containers import Member, not_bridge_data
from pbntools.formats.paths import Input
from pbntools.formats.pbn.reread import with_play_checked
from pbntools.formats.problems import Unreadable
from pbntools.records import BLOCK_ROWS
from pbntools.schema import SCHEMA

if TYPE_CHECKING:
    import pyarrow as pa

# A change to the schema needs a new version, and a migration here from each older one.
FORMAT_VERSION = 1
_VERSION_KEY = "pbntools.format_version"
_REPETITIVE = [name for name, dtype in SCHEMA.items() if dtype == pl.String and name != "deal"]


def write_parquet(blocks: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    schema = pl.DataFrame(schema=SCHEMA).to_arrow().schema
    schema = schema.with_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    with pq.ParquetWriter(
        file, schema, compression="zstd", use_dictionary=_REPETITIVE, write_page_checksum=True
    ) as writer:
        for group in _row_groups(blocks):
            writer.write_table(group.rechunk().to_arrow())


def _row_groups(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Groups of one size, so that the file does not depend on how its records arrived."""
    waiting = pl.DataFrame(schema=SCHEMA)
    for block in blocks:
        waiting = pl.concat([waiting, block], rechunk=False)
        while waiting.height >= BLOCK_ROWS:
            yield waiting.head(BLOCK_ROWS)
            waiting = waiting.slice(BLOCK_ROWS)
    if waiting.height:
        yield waiting


def read_blocks(
    member: Member, wanted: Sequence[str], *, relabel: bool, thorough: bool
) -> Iterator[Callable[[], Block]]:
    """A job for each block. With `relabel`, `source` is this file, not what it was made of."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = list(SCHEMA) if thorough else list(dict.fromkeys([*wanted, "problems"]))
    try:
        file = pq.ParquetFile(member.whole(), page_checksum_verification=True)
        _check_layout(member, file.schema_arrow)
        if not file.metadata.num_rows:
            yield partial(_block, file.schema_arrow.empty_table(), member.origin, relabel, False)
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(BLOCK_ROWS, [group], columns, use_threads=True):
                yield partial(_block, batch, member.origin, relabel, thorough)
    except (pa.ArrowException, OSError, ValueError) as error:
        message = "The Parquet file is damaged or cut short. Make or copy it again."
        raise Unreadable("unreadable", message) from error


def _check_layout(member: Member, schema: "pa.Schema") -> None:
    version = (schema.metadata or {}).get(_VERSION_KEY.encode(), b"1").decode(errors="replace")
    if version != str(FORMAT_VERSION):
        raise Unreadable(
            "unreadable",
            f"It is in format version {version}, and this pbntools reads {FORMAT_VERSION}. "
            "Upgrade pbntools.",
        )
    found = pl.DataFrame(schema.empty_table()).schema
    if any(found.get(name) != dtype for name, dtype in SCHEMA.items()):
        raise not_bridge_data(member.origin, "It is Parquet, but not of pbntools records.")


def _block(batch: "pa.RecordBatch", origin: Input, relabel: bool, thorough: bool) -> Block:
    frame = pl.DataFrame(batch)
    if thorough:
        frame = with_play_checked(frame)
    if "source" in frame.columns:
        source = pl.lit(origin.source) if relabel else pl.col("source").fill_null(origin.source)
        frame = frame.with_columns(source=source)
    if "file" in frame.columns:
        frame = frame.with_columns(pl.col("file").fill_null(origin.file))
    file = (origin.source, origin.file)
    lists = frame.select("problems").with_row_index().filter(pl.col("problems").list.len() > 0)
    problems = lists.explode("problems").unnest("problems").select("index", "severity", "kind")
    found = ((row, file, severity, kind) for row, severity, kind in problems.iter_rows())
    return counted(frame, Counter({file: frame.height}), found)
