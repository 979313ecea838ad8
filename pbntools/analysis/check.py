"""Every problem in some sources, one to a row."""

from dataclasses import asdict
from typing import Unpack

import polars as pl

from pbntools.formats.pbn.reread import with_play_checked
from pbntools.formats.reading import ReadOptions, Sources, listed, stream
from pbntools.output import PathLike
from pbntools.records import Records, Stream, blocks
from pbntools.tally import Tally

_COLUMNS = pl.Schema(
    {
        "source": pl.String(),
        "file": pl.String(),
        "line": pl.Int64(),
        "severity": pl.String(),
        "kind": pl.String(),
        "message": pl.String(),
    }
)


def check(
    source: Sources | Records, *more: PathLike, **options: Unpack[ReadOptions]
) -> pl.DataFrame:
    """Every problem in sources or in a records frame, with its file, line, severity and kind.

    Beyond what `read` finds, it checks the played cards against the hands and the result. Given
    sources, with the options of `read`, it also lists the files that could not be read.

    >>> import pbntools
    >>> pbntools.check("fixtures/cases/duplicate-card.pbn").select("line", "message").row(0)
    (1, 'The card SA is in two hands.')
    """
    tally = Tally()
    if isinstance(source, Records):
        return problems(Stream(lambda _: map(with_play_checked, blocks(source))), tally)
    return problems(stream(listed(source, *more), tally=tally, thorough=True, **options), tally)


def problems(records: Records, tally: Tally) -> pl.DataFrame:
    """The records' problems, then those of whole files."""
    found = [
        block.filter(pl.col("problems").list.len() > 0)
        .rename({"line": "first_line"})
        .explode("problems")
        .unnest("problems")
        .with_columns(pl.col("line").fill_null(pl.col("first_line")))
        .select(_COLUMNS.names())
        for block in blocks(records, ["source", "file", "line", "problems"])
    ]
    of_files = pl.DataFrame([asdict(problem) for problem in tally.file_problems], _COLUMNS)
    return pl.concat([*found, of_files])
