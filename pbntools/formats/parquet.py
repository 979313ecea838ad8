"""The records frame as Parquet, with the version of its layout in the metadata."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING

import polars as pl

from pbntools.core.records import BLOCK_ROWS
from pbntools.core.schema import ADDED_COLUMNS, SCHEMA
from pbntools.formats.containers import Member, not_bridge_data
from pbntools.formats.frames import column_name
from pbntools.formats.input_file import InputFile, Part
from pbntools.formats.migration import migration, stored_schema
from pbntools.formats.problems import Unreadable

if TYPE_CHECKING:
    import pyarrow as pa

# A change to the schema needs a new version, and a migration from each older one.
FORMAT_VERSION = max(ADDED_COLUMNS)
VERSION_KEY = "pbntools.format_version"
_GROUP_ROWS = 50_000  # With their play and commentary, these take some 200 MB to write.
_REPETITIVE = [
    name for name, dtype in SCHEMA.items() if dtype == pl.String and name not in ("deal", "play")
]


def recognise(file: InputFile) -> bool:
    return file.member.head.startswith(b"PAR1")


def write(blocks: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    schema = pl.DataFrame(schema=SCHEMA).to_arrow().schema
    schema = schema.with_metadata({VERSION_KEY: str(FORMAT_VERSION)})
    with pq.ParquetWriter(
        file, schema, compression="zstd", use_dictionary=_REPETITIVE, write_page_checksum=True
    ) as writer:
        for group in _row_groups(blocks):
            writer.write_table(group.rechunk().to_arrow())


def _row_groups(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Return groups of one size, so that the file does not depend on how its records arrived."""
    waiting = pl.DataFrame(schema=SCHEMA)
    for block in blocks:
        waiting = pl.concat([waiting, block], rechunk=False)
        while waiting.height >= _GROUP_ROWS:
            yield waiting.head(_GROUP_ROWS)
            waiting = waiting.slice(_GROUP_ROWS)
    if waiting.height:
        yield waiting


def read(file: InputFile) -> Iterator[Part]:
    """Return the blocks of records. A file that another program wrote is judged as a table."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        stored = pq.ParquetFile(file.member.whole(), page_checksum_verification=True)
        migrate = columns = None
        if version := _version(file.member, stored.schema_arrow):
            migrate, columns = migration(version, [*file.wanted, "problems"])
        if not stored.metadata.num_rows:
            yield partial(pl.DataFrame, schema=SCHEMA)
        for group in range(stored.num_row_groups):
            for batch in stored.iter_batches(BLOCK_ROWS, [group], columns, use_threads=True):
                block = pl.DataFrame(batch)
                yield partial(migrate, block) if migrate else block
    except (pa.ArrowException, OSError, ValueError) as error:
        message = "The Parquet file is damaged or cut short. Make or copy it again."
        raise Unreadable("unreadable", message) from error


def _version(member: Member, schema: "pa.Schema") -> int | None:
    """Return the file's format version, or None for a table of deals that is not as we wrote it."""
    version = (schema.metadata or {}).get(VERSION_KEY.encode(), b"").decode(errors="replace")
    if version not in ("", *map(str, range(1, FORMAT_VERSION + 1))):
        raise Unreadable(
            "unreadable",
            f"It is in format version {version}, and this pbntools reads up to {FORMAT_VERSION}. "
            "Upgrade pbntools.",
        )
    if "deal" not in map(column_name, schema.names):
        raise not_bridge_data(member.origin, "It is Parquet, but has no deal column.")
    if not version or pl.DataFrame(schema.empty_table()).schema != stored_schema(int(version)):
        return None
    return int(version)
