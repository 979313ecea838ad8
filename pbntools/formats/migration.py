"""Stored records of an older format, brought up to the present one."""

from collections.abc import Callable, Sequence

import polars as pl

from pbntools.core.records import columns_behind, with_later_columns
from pbntools.core.schema import ADDED_COLUMNS, SCHEMA
from pbntools.formats.frames import scores_of
from pbntools.formats.pbn.seating import with_seating_doubted


def stored_schema(version: int) -> dict[str, pl.DataType]:
    """Return the columns of a version of the format."""
    later = [name for added, names in ADDED_COLUMNS.items() if added > version for name in names]
    return {name: dtype for name, dtype in SCHEMA.items() if name not in later}


def migration(
    version: int, wanted: Sequence[str]
) -> tuple[Callable[[pl.DataFrame], pl.DataFrame], list[str]]:
    """Return a function that gives a stored block the wanted columns, and the columns it needs."""
    stored = stored_schema(version)
    absent = [name for name in wanted if name not in stored]
    needed = set(stored) if "score" in absent else columns_behind(wanted, absent)
    if version == 1:
        needed |= {"source", "file", "auction", "problems"}

    def migrate(block: pl.DataFrame) -> pl.DataFrame:
        block = with_later_columns(block, absent)
        if "score" in absent:
            block = with_score(block)
        return with_seating_doubted(block) if version == 1 else block

    return migrate, [name for name in stored if name in needed]


def with_score(block: pl.DataFrame) -> pl.DataFrame:
    """Score records from before that column, by the result and the tags that they stored."""
    return block.with_columns(scores_of(block.drop("score")))


def with_score_by_law(block: pl.DataFrame) -> pl.DataFrame:
    """Score a user's own frame afresh, since its results may have been changed."""
    by_law = scores_of(block.select("contract", "declarer", "tricks", "vulnerable"))
    return block.with_columns(by_law.fill_null(block["score"]))
