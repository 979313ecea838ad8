"""Every problem in some sources, one to a row."""

from dataclasses import asdict, dataclass, replace
from typing import ClassVar, Literal, Unpack

import polars as pl

from pbntools.agreements.card import read_card
from pbntools.agreements.finding import cards_in, may_hold_records
from pbntools.agreements.problems import CardSurvey
from pbntools.analysis.answer import Answer
from pbntools.core.notes import remark
from pbntools.core.output import PathLike
from pbntools.core.records import Records, Stream, blocks
from pbntools.core.tally import FileProblem, Tally
from pbntools.core.words import counted
from pbntools.formats.paths import Input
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
    sources, with the options of `read`, it also lists the files that could not be read. In a
    convention card, it lists mistakes, what is not understood, and calls that overlap or can never
    be made.

    >>> import pbntools
    >>> pbntools.check("fixtures/cases/duplicate-card.pbn").select("line", "message").row(0)
    (1, 'The card SA is in two hands.')
    """
    if isinstance(source, Records):
        return problems_in(Stream(lambda _: map(with_play_checked, blocks(source))), Tally())
    if not isinstance(reading := source, SourceReader):
        reading = SourceReader.of(reading, *more, **options)
    if inputs := _without_cards(reading):
        return problems_in(replace(reading, inputs=inputs).stream(thorough=True), reading.tally)
    return problems_in(Stream(lambda _: iter(())), reading.tally)


def _without_cards(reading: SourceReader) -> list[Input]:
    """Put the problems of any convention cards in the tally, and return the other files."""
    others, found = [], dict[FileProblem, None]()
    cards_read = rows = understood = 0
    for given in reading.inputs:
        with cards_in(given) as (cards, has_records):
            others += [given] if has_records or not cards else []
            for name, file in cards.items():
                survey, folder = CardSurvey(*read_card(file)), name.removesuffix(file.name)
                for line, severity, kind, message in survey.problems():
                    where = given.source, folder + line.file
                    found[FileProblem(*where, severity, kind, message, line.number)] = None
                cards_read, rows = cards_read + 1, rows + len(survey.own_rows)
                understood += len(survey.understood_rows)
    if not cards_read:
        return others
    reading.tally.file_problems += found
    remark(
        f"Read {counted(cards_read, 'convention card')}. Of {counted(rows, 'row')} with a meaning, "
        f"{understood:,} can be used."
    )
    return [given for given in others if given.named or may_hold_records(given.file)]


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
