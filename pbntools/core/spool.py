"""Blocks of records that wait in a temporary file, for work that must go through them twice."""

import io
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator

import polars as pl

from pbntools.core.errors import OutputError
from pbntools.core.notes import check_stop


class Spool:
    """It gives blocks back in the order added. They may be filed under numbered partitions."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lasts as long as the spool.
        weakref.finalize(self, self._file.close)
        self._places = defaultdict[int, list[tuple[int, int]]](list)  # Offsets and sizes.

    def add(self, block: pl.DataFrame, partition: int = 0) -> None:
        check_stop()
        block.write_ipc(packed := io.BytesIO(), compression="lz4")
        try:
            offset = self._file.seek(0, io.SEEK_END)
            self._places[partition].append((offset, self._file.write(packed.getbuffer())))
            self._file.flush()
        except OSError as error:
            raise OutputError(
                f"Cannot keep the records in {tempfile.gettempdir()} while they are worked on: "
                f"{error.strerror}. Make room there."
            ) from error

    @property
    def partitions(self) -> list[int]:
        return sorted(self._places)

    def blocks(self, partition: int = 0) -> Iterator[pl.DataFrame]:
        for offset, size in self._places.get(partition, ()):
            check_stop()
            self._file.seek(offset)
            yield pl.read_ipc(self._file.read(size))


def joined_up(blocks: Iterable[pl.DataFrame], rows: int) -> Iterator[pl.DataFrame]:
    """Join whole blocks until they have so many rows. The last may have fewer, but not none."""
    waiting, height = list[pl.DataFrame](), 0
    for block in blocks:
        waiting.append(block)
        if (height := height + block.height) >= rows:
            yield pl.concat(waiting, how="vertical_relaxed", rechunk=True)
            waiting, height = [], 0
    if height:
        yield pl.concat(waiting, how="vertical_relaxed", rechunk=True)
