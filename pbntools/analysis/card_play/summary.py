"""Sums up cards in a row for each group, with intervals that allow for a deal at many tables.

A deal can recur anywhere in an archive, and its cards are too many to hold. So the records are
sorted into parts that share no deal. The sums behind an interval can then be added part by part.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.groups import as_text, natural_order
from pbntools.analysis.at_the_table.summary import EVERYTHING
from pbntools.analysis.card_play.facts import CardFacts, Mask
from pbntools.analysis.card_play.groups import CardGrouping
from pbntools.analysis.card_play.plays import RECORDS_AT_ONCE, deal_of, origin
from pbntools.analysis.intervals import ClusterSums, Floats
from pbntools.core.records import BLOCK_ROWS
from pbntools.core.schema import MODEL
from pbntools.core.spool import Spool, joined_up
from pbntools.query.conditions import Condition
from pbntools.query.patterns import Pattern

COST = "dd_cost"

_PARTS = 64
_SUMS = ClusterSums._fields


def whole_deals(blocks: Iterable[pl.DataFrame]) -> tuple[int, Iterator[pl.DataFrame]]:
    """Count the records, and return them in blocks such that no deal is in two."""
    spool, count = Spool(), 0
    for block in joined_up(blocks, BLOCK_ROWS):
        count += block.height
        parts = block.with_columns(part=deal_of(block) % _PARTS)
        for (part,), some in parts.partition_by("part", include_key=False, as_dict=True).items():
            spool.add(some, int(str(part)))
    return count, joined_up((pl.concat(spool.blocks(p)) for p in spool.partitions), RECORDS_AT_ONCE)


def key_column(key: str) -> str:
    return f"by({key})"


@dataclass(frozen=True)
class Summary:
    """What is to be summed: the groups, and the means by the names of their columns."""

    grouping: CardGrouping
    pattern: Pattern | None
    means: Mapping[str, Condition]  # `COST` is among them if the plays are solved.

    @property
    def _keys(self) -> list[str]:
        return ["is_model", *map(key_column, self.grouping.keys)]

    def sums(self, facts: CardFacts, chosen: Mask) -> pl.DataFrame:
        """Return the sums for each group, of the chosen cards of some whole deals."""
        records, keys = facts.plays.records, self._keys
        labels = self.grouping.labels(facts, self.pattern)
        cards = pl.DataFrame(
            {key_column(key): column for key, column in labels.items()}
            | {name: facts.series(mean) for name, mean in self.means.items()}
            | {"row": facts.rows}
        ).filter(chosen)
        by_record = cards.group_by("row", *keys[1:]).agg(
            *(pl.col(name).sum() for name in self.means),
            *(pl.col(name).count().alias(f"{name} cases") for name in self.means),
            cards=pl.len(),
        )
        about = records.select(deal_of(records), is_model=origin() == MODEL)[by_record["row"]]
        by_record = by_record.drop("row").hstack(about).with_columns(records=1)
        ratios = {name: (name, f"{name} cases") for name in self.means}
        ratios["share"] = "cards", "cards alike"
        if COST in self.means:
            by_record = by_record.with_columns(solved=pl.col(f"{COST} cases") > 0)
            ratios["per_board"] = COST, "solved"

        by_deal = by_record.group_by("deal", *keys).sum()
        alike = pl.col("cards").sum().over("deal", *self._share_among)
        return (
            by_deal.with_columns(alike.alias("cards alike"))
            .group_by(keys)
            .agg(
                *(each for name, parts in ratios.items() for each in _cluster_sums(name, *parts)),
                pl.col("cards", "records").cast(pl.Int64).sum(),
                (pl.col("cards") / pl.col("cards alike")).sum().alias("parts of deals"),
                deals=pl.len().cast(pl.Int64),
            )
        )

    @property
    def _share_among(self) -> list[str]:
        """Return the keys in which a group agrees with those that it shares 100% with."""
        return self._keys[:-1] or self._keys

    def added(self, sums: Sequence[pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(sums).group_by(self._keys).sum()

    def unknown(self, mean: str, sums: pl.DataFrame) -> int:
        """Count the chosen cards that have no value for one of the means."""
        return int((sums["cards"] - sums[f"{mean} cases"]).sum())

    def frame(self, sums: pl.DataFrame) -> pl.DataFrame:
        """Return the figures of each group, in order."""
        by_board = key_column("board")
        order = [natural_order(sums[key]) if key == by_board else key for key in self._keys]
        sums = sums.sort(order, nulls_last=True)

        # A deal on which a group has no card still counts among the cases of its share.
        def of_all_alike(name: str) -> pl.Expr:
            return pl.col(name).sum().over(self._share_among)

        sums = sums.with_columns(
            of_all_alike("cards").alias("share cases"),
            of_all_alike("share products").alias("share case_squares"),
            of_all_alike("parts of deals").round().alias("share clusters"),
        )
        figures = _named(("share", "low", "high"), _sums_of("share", sums).share())
        for name, mean in self.means.items():
            of_mean = _sums_of(name, sums)
            figures |= _with_ends(name, of_mean.share() if mean.is_question else of_mean.mean())
        if COST in self.means:
            costs = _sums_of("per_board", sums)
            figures["given_away"] = pl.Series(np.where(costs.cases, costs.total, np.nan))
            figures["solved"] = pl.Series(costs.cases)
            figures |= _with_ends("per_board", costs.mean())

        labels = {key: sums[key_column(key)] for key in self.grouping.keys}
        texts = [as_text(key, column) for key, column in labels.items()]
        frame = sums.select(
            pl.concat_str(texts or [pl.repeat(EVERYTHING, pl.len())], separator=", ").alias(
                "group"
            ),
            *(_plain(key, column) for key, column in labels.items()),
            *("cards", "records", "deals"),
            *(column.fill_nan(None).alias(name) for name, column in figures.items()),
            origin=pl.when("is_model").then(pl.lit(MODEL)).otherwise(pl.lit("records")),
        )
        if COST not in self.means:
            return frame
        lows = pl.col(f"{COST}_low", "per_board_low").clip(0)  # No card gains a trick.
        return frame.with_columns(lows, pl.col("given_away", "solved").cast(pl.Int64))


def _cluster_sums(name: str, total: str, cases: str) -> Iterator[pl.Expr]:
    """Yield the `ClusterSums` of a ratio, over rows that are each one deal."""
    top, bottom = pl.col(total).cast(pl.Float64), pl.col(cases).cast(pl.Float64)
    terms = (bottom > 0).cast(pl.Float64), top, bottom, top * top, top * bottom, bottom * bottom
    return (term.sum().alias(f"{name} {part}") for part, term in zip(_SUMS, terms, strict=True))


def _sums_of(name: str, sums: pl.DataFrame) -> ClusterSums:
    return ClusterSums(*(sums[f"{name} {part}"].cast(pl.Float64).to_numpy() for part in _SUMS))


def _named(names: Sequence[str], figures: Floats) -> dict[str, pl.Series]:
    return dict(zip(names, map(pl.Series, figures), strict=True))


def _with_ends(name: str, figures: Floats) -> dict[str, pl.Series]:
    return _named((name, f"{name}_low", f"{name}_high"), figures)


def _plain(key: str, labels: pl.Series) -> pl.Series:
    """Return labels as numbers, truths or plain text."""
    if labels.dtype.is_numeric() or labels.dtype == pl.Boolean:
        return labels
    return as_text(key, labels).set(labels.is_null(), None)
