"""Deals that turn up again where a fresh deal was due.

A fair dealer never repeats itself, so a repeat is a set of boards used twice or a record filed
twice. The same board at another table of the same event is no repeat.
"""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings, deal_text, keys_however_turned
from pbntools.core.records import Records, Stream, has_deal, holdings, watched
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA

_PLACE = ("event", "date", "board", "file")


@dataclass
class Sightings:
    """Where each deal was seen, noted as the records go by on their way to something else."""

    _seen: list[pl.DataFrame] = field(default_factory=list)

    def watch(self, records: Records) -> Stream:
        return watched(records, self._note, *HOLDING_COLUMNS, *_PLACE, "line")

    def _note(self, block: pl.DataFrame) -> None:
        block = block.filter(has_deal())
        self._seen.append(
            block.select(
                pl.Series("key", keys_however_turned(holdings(block))),
                pl.col("event", "date", "file").cast(pl.Categorical),
                "board",
                "line",
            ).unique(["key", *_PLACE], keep="first", maintain_order=True)
        )

    def repeats(self, deals: Holdings, keys: NDArray[np.uint64]) -> pl.DataFrame:
        """Return each place where a repeated deal was seen. `deals` has one for each key."""
        columns = {name: SCHEMA[name] for name in (*_PLACE, "line")}
        again = pl.DataFrame(schema={"key": pl.UInt64} | columns)
        if self._seen:
            seen = pl.concat(self._seen)
            again = seen.filter(pl.col("key").is_duplicated()).cast(pl.Schema(columns))
        # A record that names no event goes with the other tables of the deal in its file.
        event = pl.col("event").str.strip_chars().str.to_lowercase()
        occasion = pl.coalesce(event, event.drop_nulls().first().over("key", "file"), "file")
        again = again.with_columns(occasion=occasion).unique(
            ["key", "occasion", "date", "board"], keep="first", maintain_order=True
        )

        def differs(column: pl.Expr) -> pl.Expr:
            return (column.drop_nulls().n_unique() > 1).over("key")

        whole_date = pl.when(~pl.col("date").str.contains("?", literal=True)).then("date")
        repeated = again.with_columns(
            kind=pl.when(differs(pl.col("occasion")) | differs(whole_date))
            .then(pl.lit("event"))
            .when(differs(pl.col("board").str.strip_chars_start("0")))
            .then(pl.lit("board"))
        ).drop_nulls("kind")
        places = np.flatnonzero(np.isin(keys, repeated["key"].to_numpy()))
        spelt = pl.DataFrame({"key": keys[places], "deal": deal_text(deals[places])})
        return spelt.join(repeated, on="key", maintain_order="left_right").select(
            "deal", "kind", *columns
        )


def sharing(repeats: pl.DataFrame) -> pl.DataFrame:
    """Return the sets of events that have `deals` in common, those with most first."""
    place = pl.concat_str(pl.coalesce("event", "file"), "date", separator=", ", ignore_nulls=True)
    return (
        repeats.group_by("deal", "kind", maintain_order=True)
        .agg(place.unique().sort().alias("places"))
        .group_by("kind", "places", maintain_order=True)
        .agg(deals=pl.len())
        .sort("deals", descending=True, maintain_order=True)
    )
