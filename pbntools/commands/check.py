"""Every problem in some sources, one to a row."""

from dataclasses import asdict, dataclass
from typing import ClassVar, Literal, Unpack

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.core.output import PathLike
from pbntools.core.records import Records, Stream, blocks
from pbntools.core.tally import Tally
from pbntools.formats.pbn.reread import with_play_checked
from pbntools.formats.reading import SourceReader, Sources
from pbntools.options.table import ReadOptions

_NAMES = ("source", "file", "line", "severity", "kind", "message")
_COLUMNS = pl.Schema({name: pl.Int64 if name == "line" else pl.String for name in _NAMES})


@dataclass(frozen=True, kw_only=True)
class CheckAnswer(Answer):
    """The problems that were found."""

    kind: ClassVar[Literal["check"]] = "check"
    marks = _NAMES
    texts = ("source", "file")
    lost = "The sources that were read"

    def counts_by_kind(self) -> pl.DataFrame:
        """Return each severity and kind with its number of problems, the commonest first."""
        kinds = self.frame.group_by("severity", "kind").len()
        return kinds.sort("severity", "len", "kind", descending=[False, True, False])


def check(
    source: Sources | Records | SourceReader, *more: PathLike, **options: Unpack[ReadOptions]
) -> CheckAnswer:
    """List every problem in sources or in a records frame, with its file, line and kind.

    Beyond what `read` finds, it checks the played cards against the hands and the result. Given
    sources, with the options of `read`, it also lists the files that could not be read.

    >>> import pbntools
    >>> pbntools.check("fixtures/cases/duplicate-card.pbn").select("line", "message").row(0)
    (1, 'The card SA is in two hands.')
    """
    if isinstance(source, Records):
        tally, records = Tally(), Stream(lambda _: map(with_play_checked, blocks(source)))
    else:
        reading = (
            source
            if isinstance(source, SourceReader)
            else SourceReader.of(source, *more, **options)
        )
        tally, records = reading.tally, reading.stream(thorough=True)
    return problems_in(records, tally)


def problems_in(records: Records, tally: Tally) -> CheckAnswer:
    """List the problems that the records carry, and those that the tally has of whole files."""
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
    return CheckAnswer(pl.concat([*found, of_files]))
