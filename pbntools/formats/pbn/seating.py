"""A few wrong Declarer tags are slips. Many mean that a file's calls are in the wrong seats."""

import numpy as np
import polars as pl

from pbntools.core.records import has_problem
from pbntools.core.schema import MISSEATED
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.problems import with_problem

MESSAGE = "Many auctions of its file contradict their Declarer tags: it may be misseated too."


def in_doubtful_files(files: Ints, mismatched: Mask) -> Mask:
    """Tell which records are in doubtful files, given their files' numbers and their mismatches."""
    counts = np.bincount(files, weights=mismatched)
    doubtful: Mask = (counts >= np.maximum(10, np.bincount(files) / 3))[files]
    return doubtful


def with_seating_doubted(block: pl.DataFrame) -> pl.DataFrame:
    """Mark the auctions of doubtful files, in records from before the reader did so."""
    files = block.select(pl.struct("source", "file").rle_id()).to_series().to_numpy()
    mismatched = block.select(has_problem("declarer-mismatch")).to_series().to_numpy()
    doubtful = pl.Series(in_doubtful_files(files, mismatched))
    doubtful &= block.select(pl.col("auction").is_not_null() & ~has_problem(MISSEATED)).to_series()
    return block.with_columns(
        problems=with_problem(block["problems"], doubtful, MISSEATED, MESSAGE)
    )
