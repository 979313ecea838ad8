"""Every deal of a position in turn, for exact answers where at most two hands are unseen."""

from collections.abc import Iterator

import polars as pl

from pbntools.core.notes import progress
from pbntools.core.records import holding_columns
from pbntools.dealing.by_position import position_columns
from pbntools.dealing.request import Request
from pbntools.exact.hands import completions
from pbntools.exact.layouts import Layouts


def listed_deals(request: Request) -> Iterator[pl.DataFrame]:
    """Records that meet the request. Each is played as it was 1 time in its `against`."""
    assert request.position is not None
    settled, is_met, done = position_columns(request.position), request.is_met(), 0
    for deals, against in Layouts(request.position).every_deal():
        block = pl.DataFrame(holding_columns(deals) | {"against": against})
        yield block.join(settled, how="cross").filter(is_met)
        done += len(deals)
        progress("Counting deals", done, completions(request.cards))
