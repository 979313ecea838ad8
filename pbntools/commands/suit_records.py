"""`suit` with records: how real declarers played a combination, and how they fared."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Unpack

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.card_play.plays import no_records
from pbntools.analysis.intervals import load_in_background
from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.analysis.suit_records.cases import USES, SuitInRecords, declared
from pbntools.analysis.suit_records.matching import SuitPattern
from pbntools.analysis.suit_records.summary import COLUMNS, summary
from pbntools.core.arguments import one_of
from pbntools.core.notes import warn
from pbntools.core.records import Records
from pbntools.options.spelling import option
from pbntools.options.table import Filters
from pbntools.query.selection import Selection

_OF_THE_QUESTION = {"tricks": pl.Int64(), "best_line": pl.String(), "combination": pl.String()}


@dataclass(frozen=True, kw_only=True)
class SuitRecordsAnswer(Answer):
    """How a combination lay in some records, the lines that declarers took, and how those fared."""

    kind: ClassVar[Literal["suit_records"]] = "suit_records"
    marks = ("kind", "label", "cases", "worked", "best_line")
    texts = ("label", "combination")
    alike = tuple(_OF_THE_QUESTION)

    pattern: SuitPattern | None = None  # A copy has none.
    use: str | None = None


def suit_records(
    north: str,
    south: str,
    records: Records,
    *,
    tricks: int | None = None,
    use: str | None = None,
    auction: str | None = None,
    **filters: Unpack[Filters],
) -> SuitRecordsAnswer:
    """Find where declarer and dummy held these two holdings, either way round and in any suit.

    Rows of each `kind` count the `cases`: `all` of them, and by `use` (trumps, side or notrump),
    `layout` (West's cards first, beside `theory`), `ending`, and the `start` and the whole `line`
    that declarer took. `worked` is how often that was worth so many `tricks`, and `best` how often
    our `best_line` is on the same deals. `tricks` is by default the number that is most in doubt.

    >>> import pbntools
    >>> table = pbntools.suit_records("AJx", "xx", pbntools.read("fixtures/teams.pbn"))
    >>> table.filter(kind="line").select("label", "cases").row(0)
    ('Low to the jack', 2)
    """
    selection = Selection.checked(filters, auction)
    use = None if use is None else one_of(use, option("use"), USES)
    load_in_background()
    suit = SuitInRecords.of(typed_suit(north, south), tricks)
    chosen = declared(records, selection, ())
    cases = pl.concat([suit.cases(no_records()), *map(suit.cases, chosen)])
    cases = cases.filter(use=use) if use else cases
    typed = suit.pattern.in_words
    if cases.is_empty():
        warn(
            f"In no chosen record do declarer and dummy hold {typed}. Write x for each small card, "
            "or read more records."
        )

    question = {"tricks": suit.target, "best_line": suit.best_line.words, "combination": typed}
    tables = [pl.DataFrame(schema={**COLUMNS, **_OF_THE_QUESTION, "origin": pl.String()})]
    for origin in cases["origin"].unique().sort(descending=True):
        constants = {name: pl.lit(value) for name, value in (question | {"origin": origin}).items()}
        tables.append(summary(cases.filter(origin=origin), suit).with_columns(**constants))
    frame = pl.concat(tables, how="vertical_relaxed")
    return SuitRecordsAnswer(frame, selection, pattern=suit.pattern, use=use)
