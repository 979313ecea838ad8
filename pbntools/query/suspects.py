"""Records that are known to be bad data, and so stay out of the numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator

import polars as pl

from pbntools.notes import remark
from pbntools.records import Records, blocks
from pbntools.schema import MISSEATED, PLACEHOLDER

_REASONS = {
    PLACEHOLDER: "a placeholder for a deal that was lost",
    MISSEATED: "an auction that may be against the wrong hands",
}
_FROM_THE_AUCTION = {"auction", "opener", "declarer", "lead"}


def sound_blocks(records: Records, columns: Iterable[str]) -> Iterator[pl.DataFrame]:
    """A misseated auction spoils only a question that looks at it: the deal itself is sound."""
    columns = list(columns)
    if (
        isinstance(records, pl.DataFrame | pl.LazyFrame)
        and "problems" not in records.collect_schema()
    ):
        yield from blocks(records, columns)
        return
    kinds = [PLACEHOLDER, *[MISSEATED] * bool(_FROM_THE_AUCTION.intersection(columns))]
    left_out: Counter[str] = Counter()
    for block in blocks(records, [*columns, "problems"]):
        sound = block
        for kind in kinds if block["problems"].list.len().sum() else ():
            has = sound["problems"].list.eval(pl.element().struct["kind"] == kind).list.any()
            left_out[kind] += int(has.sum())
            sound = sound.filter(~has.fill_null(False))
        yield sound
    for kind, count in (+left_out).items():
        remark(f"Left out as {_REASONS[kind]}: {count:,}. --keep-suspect counts them.")
