"""What each format's reader hands on: some records, and the count of their problems."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from pbntools.core.schema import MISSEATED
from pbntools.formats.paths import Input


@dataclass(frozen=True)
class CountedBlock:
    frame: pl.DataFrame
    # These are known even when the columns for them were not wanted.
    files: Counter[tuple[str, str]]  # Records, by source and file.
    kinds: Counter[tuple[str, str]] = field(default_factory=Counter)  # By severity and kind.
    with_errors: int = 0
    with_warnings: int = 0
    misseated: Counter[tuple[str, str]] = field(default_factory=Counter)  # By source and file.
    may_have_score_tables: bool = True  # Or standings. Stored records are not looked through.
    score_tables: int = 0  # The games that are known to have one.
    score_rows: int = 0  # The tables that were read from them.
    byes: int = 0  # Their rows that are no table.


def counted(
    frame: pl.DataFrame,
    files: Counter[tuple[str, str]],
    problems: Iterable[tuple[int, tuple[str, str], str, str]],
) -> CountedBlock:
    """Return the block, given each problem's row, source and file, severity and kind."""
    problems = list(problems)
    erring = {row for row, _, severity, _ in problems if severity == "error"}
    return CountedBlock(
        frame,
        files,
        kinds=Counter((severity, kind) for _, _, severity, kind in problems),
        with_errors=len(erring),
        with_warnings=len({row for row, *_ in problems} - erring),
        misseated=Counter(file for _, file, _, kind in problems if kind == MISSEATED),
    )


def stored_block(frame: pl.DataFrame, origin: Input, *, relabel: bool) -> CountedBlock:
    """Count stored records as a block. With `relabel`, this file becomes their `source`."""
    if "source" in frame.columns:
        source = pl.lit(origin.source) if relabel else pl.col("source").fill_null(origin.source)
        frame = frame.with_columns(source=source)
    if "file" in frame.columns:
        frame = frame.with_columns(pl.col("file").fill_null(origin.file))
    file = (origin.source, origin.file)
    return counted(frame, Counter({file: frame.height}), stored_problems(frame, file))


def stored_problems(
    frame: pl.DataFrame, file: tuple[str, str]
) -> Iterable[tuple[int, tuple[str, str], str, str]]:
    """Return the problems that records carry, as `counted` takes them."""
    lists = frame.select("problems").with_row_index().filter(pl.col("problems").list.len() > 0)
    problems = lists.explode("problems").unnest("problems").select("index", "severity", "kind")
    return ((row, file, severity, kind) for row, severity, kind in problems.iter_rows())
