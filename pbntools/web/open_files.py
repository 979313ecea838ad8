"""A file, zip or folder that the explorer has read, with its records packed small."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Protocol, Self, TypeVar

import polars as pl

from pbntools.bridge.seats import SEAT_NAMES
from pbntools.core.errors import RefusalError
from pbntools.core.notes import current_notes, progress
from pbntools.core.records import blocks
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA
from pbntools.core.tally import Tally
from pbntools.formats.parquet import FORMAT_VERSION, VERSION_KEY
from pbntools.formats.reading import SourceReader

MOST_RECORDS = 2_000_000
# Few questions need these, and they are most of a record, so they stay packed.
_PACKED = ("deal", "tags", "site", "room", "par", "play")
AT_HAND = [name for name in SCHEMA if name not in _PACKED]
# Two files whose records agree in all these are copies, whatever their names and line ends.
_TELLING = ("event", "date", "board", *SEAT_NAMES, *HOLDING_COLUMNS, "auction", "contract")
_TELLING += ("tricks", "score")


def no_records() -> pl.DataFrame:
    """Return an empty frame that holds each text once, in categories of each column's own."""
    texts = [name for name in AT_HAND if SCHEMA[name] == pl.String]
    kinds = {name: pl.Categorical(pl.Categories.random()) for name in texts}
    return SCHEMA.to_frame().select(AT_HAND).cast(pl.Schema(kinds))


def packed(block: pl.DataFrame) -> bytes:
    """Return records as a small Parquet file, which `read` too can open."""
    block.write_parquet(
        buffer := io.BytesIO(),
        compression_level=1,
        statistics=False,
        metadata={VERSION_KEY: str(FORMAT_VERSION)},
    )
    return buffer.getvalue()


@dataclass(frozen=True, eq=False)
class OpenFile:
    name: str  # As a command line would name it.
    records: pl.DataFrame  # The columns that are at hand.
    packs: tuple[tuple[int, bytes], ...]  # All the columns of so many records, in turn.
    tally: Tally
    warnings: tuple[str, ...]
    batch: str = ""  # Files that were given together, as the boards of a session are, share one.

    @classmethod
    def read(cls, name: str, reading: SourceReader, others: pl.DataFrame) -> Self:
        """Read it as `check` does, with score tables, into frames that can join the `others`."""
        reading = replace(reading, score_tables=True, tally=Tally())
        at_hand, packs, count = [others.clear()], [], others.height
        for block in blocks(reading.stream(thorough=True)):
            _check_count(name, count := count + block.height)
            at_hand.append(block.select(AT_HAND).cast(others.schema))
            packs.append((block.height, packed(block)))
        warnings = tuple(current_notes().warnings)
        return cls(name, pl.concat(at_hand, rechunk=True), tuple(packs), reading.tally, warnings)

    @classmethod
    def of_packs(
        cls,
        name: str,
        packs: Sequence[bytes],
        tally: Tally,
        warnings: Sequence[str],
        others: pl.DataFrame,
    ) -> Self:
        """Open one that was read on an earlier day."""
        _check_count(name, others.height + tally.records.total())
        at_hand: list[pl.DataFrame] = []
        for pack in packs:
            progress("Opening", len(at_hand), len(packs))
            at_hand.append(pl.read_parquet(pack, columns=AT_HAND).cast(others.schema))
        sized = tuple(zip(map(len, at_hand), packs, strict=True))
        records = pl.concat([others.clear(), *at_hand], rechunk=True)
        return cls(name, records, sized, tally, tuple(warnings))

    @cached_property
    def fingerprints(self) -> frozenset[int]:
        """Return one for each file within it. They hold only until the explorer stops."""
        hashes = pl.struct(_TELLING).hash().cast(pl.Int128).sum().alias("sum")
        return frozenset(self.records.group_by("file").agg(hashes)["sum"])

    def digest(self) -> str:
        """Return a fingerprint of the whole, which holds for ever."""
        digest = blake2b(digest_size=16)
        for some in self.records.select(_TELLING).iter_slices(50_000):
            digest.update(some.write_csv(include_header=False).encode())
        return digest.hexdigest()


class _InBatch(Protocol):
    @property
    def batch(self) -> str: ...


_File = TypeVar("_File", bound=_InBatch)


def in_batches(files: Iterable[_File]) -> list[list[_File]]:
    batches: dict[str, list[_File]] = {}
    for each in files:
        batches.setdefault(each.batch, []).append(each)
    return list(batches.values())


def _check_count(name: str, count: int) -> None:
    if count > MOST_RECORDS:
        raise RefusalError(
            f"{name} would make over {MOST_RECORDS:,} records, which is all that the explorer "
            "holds. Close another file. The commands can read more."
        )
