"""Records that are known to be bad data, and so stay out of the numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator

import polars as pl

from pbntools.core.notes import remark
from pbntools.core.records import Records, blocks, has_problem
from pbntools.core.schema import MISSEATED, PLACEHOLDER
from pbntools.options.spelling import option

_REASONS = {
    PLACEHOLDER: "a placeholder for a deal that was lost",
    MISSEATED: "an auction that may be against the wrong hands",
}
_FROM_THE_AUCTION = {"auction", "opener", "declarer", "lead", "play"}


def sound_blocks(records: Records, columns: Iterable[str]) -> Iterator[pl.DataFrame]:
    """Yield the records in blocks, without the suspect ones, and say how many those were.

    A misseated record is left out only if the `columns` depend on its auction: its deal is sound.
    """
    columns = list(columns)
    if (
        isinstance(records, pl.DataFrame | pl.LazyFrame)
        and "problems" not in records.collect_schema()
    ):
        yield from blocks(records, columns)
        return
    kinds = [PLACEHOLDER, MISSEATED] if _FROM_THE_AUCTION.intersection(columns) else [PLACEHOLDER]
    left_out: Counter[str] = Counter()
    for block in blocks(records, [*columns, "problems"]):
        sound = block
        for kind in kinds if block["problems"].list.len().sum() else ():
            kept = sound.filter(~has_problem(kind))
            left_out[kind] += sound.height - kept.height
            sound = kept
        yield sound
    for kind, count in (+left_out).items():
        remark(f"Left out as {_REASONS[kind]}: {count:,}. {option('keep_suspect')} counts them.")
