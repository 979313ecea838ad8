"""The records behind a table."""

from collections.abc import Iterator, Sequence
from typing import Unpack

import polars as pl

from pbntools.bridge.seats import side
from pbntools.core.notes import remark
from pbntools.core.records import Records, Stream, blocks, has_deal, seat_index
from pbntools.options.table import Filters
from pbntools.query.matching import our_side
from pbntools.query.selection import Selection


def convert(records: Records, *, auction: str | None = None, **filters: Unpack[Filters]) -> Stream:
    """Return every record that fits, with a remark if `splits` would not count them all."""
    selection = Selection.checked(filters, auction)
    chosen = selection.whole().apply(records)
    if not selection.pattern or (ours := our_side(selection.pattern)) is None:
        return chosen

    def produce(_: Sequence[str]) -> Iterator[pl.DataFrame]:
        total = in_splits = 0
        for block in blocks(chosen):
            total += block.height
            in_splits += block.filter(has_deal(), side(seat_index("declarer")) == ours).height
            yield block
        if in_splits < total:
            remark(
                f"Of the {total:,} records, splits would not count {total - in_splits:,}: "
                "they lack a deal or a contract, or the opponents declare."
            )

    return Stream(produce)
