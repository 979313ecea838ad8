"""What each format's reader hands on: some records, and the count of their problems."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from pbntools.core.schema import MISSEATED


@dataclass(frozen=True)
class Block:
    frame: pl.DataFrame
    # These are known even when the columns for them were not wanted.
    files: Counter[tuple[str, str]]  # Records, by source and file.
    kinds: Counter[tuple[str, str]] = field(default_factory=Counter)  # By severity and kind.
    with_errors: int = 0
    with_warnings: int = 0
    misseated: Counter[tuple[str, str]] = field(default_factory=Counter)  # By source and file.
    shared_rows: int = 0  # Of score tables, the rows that stand for several tables each.


def counted(
    frame: pl.DataFrame,
    files: Counter[tuple[str, str]],
    problems: Iterable[tuple[int, tuple[str, str], str, str]],
) -> Block:
    """The block, given each problem's row, source and file, severity and kind."""
    problems = list(problems)
    erring = {row for row, _, severity, _ in problems if severity == "error"}
    return Block(
        frame,
        files,
        kinds=Counter((severity, kind) for _, _, severity, kind in problems),
        with_errors=len(erring),
        with_warnings=len({row for row, *_ in problems} - erring),
        misseated=Counter(file for _, file, _, kind in problems if kind == MISSEATED),
    )
