"""A module for each kind of answer, whose `view(answer)` gives the `Document` that explains it."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.core.words import counted
from pbntools.report.document import Document, Table
from pbntools.report.wording import UNKNOWN

if TYPE_CHECKING:
    from pbntools.commands.recognition import AnyAnswer

_MOST_PLAIN_ROWS = 1000


def document_for(answer: Answer) -> Document:
    """Return the page of an answer, which says what records or rows it is about."""
    scope = answer.selection.in_words()
    if answer.is_copy and answer.lost:
        scope = (
            "This page is drawn from a copied, changed or stored frame, and speaks only of the "
            f"rows in it. {answer.lost} are not shown."
        )
    return replace(_view(cast("AnyAnswer", answer)), scope=scope)


def _view(answer: "AnyAnswer") -> Document:
    """Draw an answer, importing only its own view so that no command loads another's modules."""
    match answer.kind:
        case "advise":
            from pbntools.report.views import advise

            return advise.view(answer)
        case "auctions":
            from pbntools.report.views import auctions

            return auctions.view(answer)
        case "cards":
            from pbntools.report.views.cards import rows

            return rows.view(answer)
        case "card_groups":
            from pbntools.report.views.cards import groups

            return groups.view(answer)
        case "chance":
            from pbntools.report.views import chance

            return chance.view(answer)
        case "check":
            from pbntools.report.views import check

            return check.view(answer)
        case "compare":
            from pbntools.report.views import compare

            return compare.view(answer)
        case "distribution":
            from pbntools.report.views import distribution

            return distribution.view(answer)
        case "explain":
            from pbntools.report.views import explain

            return explain.view(answer)
        case "fairness":
            from pbntools.report.views import fairness

            return fairness.view(answer)
        case "lead":
            from pbntools.report.views import lead

            return lead.view(answer)
        case "locate":
            from pbntools.report.views import locate

            return locate.view(answer)
        case "luck":
            from pbntools.report.views import luck

            return luck.view(answer)
        case "openings":
            from pbntools.report.views import openings

            return openings.view(answer)
        case "quiz":
            from pbntools.report.views import quiz

            return quiz.view(answer)
        case "review":
            from pbntools.report.views import review

            return review.view(answer)
        case "rank":
            from pbntools.report.views import rank

            return rank.view(answer)
        case "scorecard":
            from pbntools.report.views.rank import scorecards

            return scorecards.view(answer)
        case "repeats":
            from pbntools.report.views import repeats

            return repeats.view(answer)
        case "dealer":
            from pbntools.report.views import script_statistics

            return script_statistics.view(answer)
        case "show":
            from pbntools.report.views import show

            return show.view(answer)
        case "split_odds":
            from pbntools.report.views import split_odds

            return split_odds.view(answer)
        case "suit":
            from pbntools.report.views import suit

            return suit.view(answer)
        case "suit_records":
            from pbntools.report.views import suit_records

            return suit_records.view(answer)
        case "train":
            from pbntools.report.views import train

            return train.view(answer)
        case "results":
            from pbntools.report.views import results

            return results.view(answer)
        case "splits":
            from pbntools.report.views import splits

            return splits.view(answer)


def plain_table(frame: pl.DataFrame, reason: str) -> Document:
    """Return a frame as it stands, under the reason why it has no page of its own."""

    def text(value: object) -> str:
        if value is None:
            return UNKNOWN
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    rows = [[text(value) for value in row] for row in frame.head(_MOST_PLAIN_ROWS).iter_rows()]
    cut = f"The first {_MOST_PLAIN_ROWS:,} of {counted(frame.height, 'row')}."
    texts = [i for i, dtype in enumerate(frame.dtypes) if not dtype.is_numeric()]
    note = cut if len(rows) < frame.height else ""
    table = Table(frame.columns, rows, note=note, text_columns=texts)
    scope = (
        f"This frame can be shown only as a plain table, because {reason}. "
        "Any warnings and filters are not shown."
    )
    return Document("Results", [table], scope=scope)
