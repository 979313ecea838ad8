"""A file, zip or folder that the explorer has read, with its records packed small."""

import io
from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from pbntools.bridge.seats import SEAT_NAMES
from pbntools.core.errors import RefusalError
from pbntools.core.notes import current_notes
from pbntools.core.records import blocks
from pbntools.core.schema import SCHEMA
from pbntools.core.tally import Tally
from pbntools.formats.reading import SourceReader

MOST_RECORDS = 2_000_000
# Only diagrams need these, and they are most of a record, so they stay packed.
_PACKED = ("deal", "tags", "site", "room", "par", "play")
AT_HAND = [name for name in SCHEMA if name not in _PACKED]
# Two files whose records agree in all these are copies, whatever their names and line ends.
_TELLING = ("event", "date", "board", *SEAT_NAMES, "deal", "auction", "contract", "tricks", "score")


def no_records() -> pl.DataFrame:
    """Return an empty frame that holds each text once, in categories of each column's own."""
    texts = [name for name in AT_HAND if SCHEMA[name] == pl.String]
    kinds = {name: pl.Categorical(pl.Categories.random()) for name in texts}
    return SCHEMA.to_frame().select(AT_HAND).cast(pl.Schema(kinds))


@dataclass(frozen=True, eq=False)
class OpenFile:
    name: str  # As a command line would name it.
    records: pl.DataFrame  # The columns that are at hand.
    packs: tuple[tuple[int, bytes], ...]  # The other columns of so many records, in turn.
    tally: Tally
    fingerprints: frozenset[int]  # One for each file within it.
    warnings: tuple[str, ...]

    @classmethod
    def read(cls, name: str, reading: SourceReader, others: pl.DataFrame) -> Self:
        """Read it as `check` does, with score tables, into frames that can join the `others`."""
        reading = replace(reading, score_tables=True, tally=Tally())
        at_hand, packs, count = [others.clear()], [], others.height
        fingerprints: Counter[str] = Counter()
        for block in blocks(reading.stream(thorough=True)):
            if (count := count + block.height) > MOST_RECORDS:
                raise RefusalError(
                    f"{name} would make over {MOST_RECORDS:,} records, which is all that the "
                    "explorer holds. The commands can read more."
                )
            at_hand.append(block.select(AT_HAND).cast(others.schema))
            packs.append((block.height, _packed(block.select(_PACKED))))
            hashes = pl.struct(_TELLING).hash().cast(pl.Int128).sum()
            fingerprints.update(dict(block.group_by("file").agg(hashes).iter_rows()))
        return cls(
            name,
            pl.concat(at_hand, rechunk=True),
            tuple(packs),
            reading.tally,
            frozenset(fingerprints.values()),
            tuple(current_notes().warnings),
        )


def _packed(block: pl.DataFrame) -> bytes:
    block.write_parquet(buffer := io.BytesIO(), compression_level=1, statistics=False)
    return buffer.getvalue()
