"""`suit` with records: how real declarers played a combination, and how they fared."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Unpack

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.card_play.plays import no_records
from pbntools.analysis.intervals import load_in_background
from pbntools.analysis.suit_play.advice import Advice
from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.analysis.suit_records.cases import USES, SuitInRecords, declared, layout_label
from pbntools.analysis.suit_records.matching import SuitPattern
from pbntools.analysis.suit_records.summary import COLUMNS, summary
from pbntools.core.arguments import one_of, whole_number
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
    `layout` (West's cards first, beside `theory`), `ending`, `lead`, and the `line` that was taken.
    `worked` is how often that was worth so many `tricks`, and `best` how often our `best_line`
    is on the same deals. `tricks` is by default the number that is most in doubt.

    >>> import pbntools
    >>> table = pbntools.suit_records("AKxx", "xxxx", pbntools.read("fixtures/lin/match.lin"))
    >>> table.filter(kind="all").select("cases", "tricks", "best_line").row(0)
    (1, 3, 'Play from the top.')
    """
    selection = Selection.checked(filters, auction)
    use = None if use is None else one_of(use, option("use"), USES)
    if tricks is not None:
        tricks = whole_number(tricks, "The number of tricks", least=1, most=13)
    load_in_background()
    suit = SuitInRecords.of(typed_suit(north, south))
    advice = _for_the_tricks(suit, tricks)
    target = advice.target or 1

    chosen = declared(records, selection, ())
    cases = pl.concat([suit.cases(no_records()), *map(suit.cases, chosen)])
    cases = cases.filter(pl.col("use") == use if use else True).with_columns(
        worked=pl.col("tricks") >= target,
        best=pl.lit(pl.Series(advice.line.tricks)).gather("number") >= target,
    )
    typed = suit.pattern.in_words
    if cases.is_empty():
        warn(
            f"In no chosen record do declarer and dummy hold {typed}. Write x for each small card, "
            "or read more records."
        )

    layouts = {layout_label(row): row.chance for row in suit.layouts}
    chance = float(advice.line.figure(target, suit.adviser.odds).value)
    question = {"tricks": target, "best_line": advice.line.words, "combination": typed}
    tables = [pl.DataFrame(schema={**COLUMNS, **_OF_THE_QUESTION, "origin": pl.String()})]
    for origin in cases["origin"].unique().sort(descending=True):
        constants = {name: pl.lit(value) for name, value in (question | {"origin": origin}).items()}
        tables.append(
            summary(cases.filter(origin=origin), layouts, chance).with_columns(**constants)
        )
    frame = pl.concat(tables, how="vertical_relaxed")
    return SuitRecordsAnswer(frame, selection, pattern=suit.pattern, use=use)


def _for_the_tricks(suit: SuitInRecords, wanted: int | None) -> Advice:
    """Return the advice for so many tricks, or else for the number whose chance is nearest half."""
    if wanted is not None:
        return suit.adviser.advice(wanted)[-1]

    def certainty(advice: Advice) -> float:
        return abs(float(advice.line.figure(advice.target, suit.adviser.odds).value) - 0.5)

    return min(suit.advice[1:], key=certainty, default=suit.advice[0])
