"""Every problem in some sources, one to a row."""

from dataclasses import asdict
from typing import Unpack

import polars as pl

from pbntools.analysis.result import Result
from pbntools.core.output import PathLike
from pbntools.core.records import Records, Stream, blocks
from pbntools.core.tally import Tally
from pbntools.formats.pbn.reread import with_play_checked
from pbntools.formats.reading import Reading, ReadOptions, Sources

_NAMES = ("source", "file", "line", "severity", "kind", "message")
_COLUMNS = pl.Schema({name: pl.Int64 if name == "line" else pl.String for name in _NAMES})


def check(
    source: Sources | Records | Reading, *more: PathLike, **options: Unpack[ReadOptions]
) -> Result:
    """Every problem in sources or in a records frame, with its file, line, severity and kind.

    Beyond what `read` finds, it checks the played cards against the hands and the result. Given
    sources, with the options of `read`, it also lists the files that could not be read.

    >>> import pbntools
    >>> pbntools.check("fixtures/cases/duplicate-card.pbn").select("line", "message").row(0)
    (1, 'The card SA is in two hands.')
    """
    if isinstance(source, Records):
        tally, records = Tally(), Stream(lambda _: map(with_play_checked, blocks(source)))
    else:
        reading = source if isinstance(source, Reading) else Reading.of(source, *more, **options)
        tally, records = reading.tally, reading.stream(thorough=True)
    return problems_in(records, tally)


def problems_in(records: Records, tally: Tally) -> Result:
    """Those that the records carry, and those that the tally has of whole files."""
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
    problems = pl.concat([*found, of_files])
    return Result("check", problems, details=details(problems))


def details(problems: pl.DataFrame) -> dict[str, pl.DataFrame]:
    kinds = problems.group_by("severity", "kind").len()
    return {"kinds": kinds.sort("severity", "len", "kind", descending=[False, True, False])}
