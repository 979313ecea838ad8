"""The Python face: the analyses that the commands call, handing out plain frames."""

import functools
import weakref
from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, Signature, signature
from typing import ParamSpec, TypeVar, get_args

import polars as pl

import pbntools.board.position
import pbntools.commands.advise
import pbntools.commands.auctions
import pbntools.commands.bid
import pbntools.commands.cards
import pbntools.commands.check
import pbntools.commands.compare
import pbntools.commands.dealer
import pbntools.commands.explain
import pbntools.commands.fairness
import pbntools.commands.lead
import pbntools.commands.lesson
import pbntools.commands.locate
import pbntools.commands.odds.event
import pbntools.commands.odds.luck
import pbntools.commands.odds.openings
import pbntools.commands.odds.split
import pbntools.commands.odds.table
import pbntools.commands.play
import pbntools.commands.rank
import pbntools.commands.results
import pbntools.commands.review
import pbntools.commands.show
import pbntools.commands.simulate
import pbntools.commands.solve
import pbntools.commands.splits
import pbntools.commands.suit
import pbntools.commands.suit_records
import pbntools.commands.train
from pbntools.analysis.answer import Answer, LongAnswer, NoPageError
from pbntools.board.board import Position as Position
from pbntools.commands.recognition import recognised
from pbntools.core.arguments import unknown_option
from pbntools.core.errors import PbnToolsError, UsageError
from pbntools.core.notes import Notes
from pbntools.core.records import Records, collect
from pbntools.formats.endplay_boards.exchange import from_endplay as from_endplay
from pbntools.formats.endplay_boards.exchange import to_endplay as to_endplay
from pbntools.formats.reading import read as read
from pbntools.formats.reading import scan as scan
from pbntools.formats.writing import write as write
from pbntools.options.lookup import options_in
from pbntools.query.matching import matches as matches
from pbntools.query.where import where as where
from pbntools.report.document import Document
from pbntools.report.html import html
from pbntools.report.provenance import with_provenance
from pbntools.report.views import document_for, plain_table

_Options = ParamSpec("_Options")
_Made = TypeVar("_Made")

# A plain frame has no room for the rest of its answer, so that is kept here while the frame lives.
_ANSWERS: dict[int, Answer] = {}
# What a view may raise when a frame has lost a column, or has had its values replaced.
_OF_A_CHANGED_FRAME = (
    pl.exceptions.PolarsError,
    PbnToolsError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
)


def _public(
    analysis: Callable[_Options, Answer | LongAnswer | Records],
) -> Callable[_Options, pl.DataFrame]:
    """Wrap a command's function to give a plain frame, and to remember its answer."""

    @functools.wraps(analysis)
    def function(*arguments: _Options.args, **options: _Options.kwargs) -> pl.DataFrame:
        with Notes():
            result = analysis(*arguments, **options)
            if isinstance(result, LongAnswer):
                result = result.first()
            if not isinstance(result, Answer):
                return collect(result)
        frame = result.frame.clone()
        _ANSWERS[id(frame)] = result
        weakref.finalize(frame, _ANSWERS.pop, id(frame))
        return frame

    function.__annotations__ = analysis.__annotations__ | {"return": pl.DataFrame}
    return _with_keywords(function)


def _with_keywords(function: Callable[_Options, _Made]) -> Callable[_Options, _Made]:
    """List the options of a function's `**group` in its signature and help; refuse any other."""
    parameters = list(signature(function).parameters.values())
    if has_group := parameters[-1].kind == Parameter.VAR_KEYWORD:
        [group] = get_args(parameters[-1].annotation)
        rows = options_in(group)
        parameters[-1:-1] = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=row.default)
            for name, row in rows.items()
        ]
        helps = "".join(f"\n    `{name}`: {row.help}" for name, row in rows.items())
        function.__doc__ = f"{function.__doc__}{helps}"
    keywords = [each.name for each in parameters if each.kind != Parameter.VAR_KEYWORD]

    @functools.wraps(function)
    def checked(*arguments: _Options.args, **options: _Options.kwargs) -> _Made:
        if has_group and (unknown := [name for name in options if name not in keywords]):
            raise unknown_option(unknown[0], keywords, function.__name__)
        return function(*arguments, **options)

    checked.__annotations__ = function.__annotations__  # From Python 3.14, `wraps` leaves them.
    returned = function.__annotations__["return"]
    vars(checked).update(__signature__=Signature(parameters, return_annotation=returned))
    checked.__module__ = "pbntools"
    return checked


position = _with_keywords(pbntools.board.position.position)
advise = _public(pbntools.commands.advise.advise)
auctions = _public(pbntools.commands.auctions.auctions)
bid = _public(pbntools.commands.bid.bid)
cards = _public(pbntools.commands.cards.cards)
chance = _public(pbntools.commands.odds.event.chance)
check = _public(pbntools.commands.check.check)
compare = _public(pbntools.commands.compare.compare)
distribution = _public(pbntools.commands.odds.table.distribution)
explain = _public(pbntools.commands.explain.explain)
fairness = _public(pbntools.commands.fairness.fairness)
lead = _public(pbntools.commands.lead.lead)
lesson = _public(pbntools.commands.lesson.lesson)
locate = _public(pbntools.commands.locate.locate)
luck = _public(pbntools.commands.odds.luck.luck)
openings = _public(pbntools.commands.odds.openings.openings)
play = _public(pbntools.commands.play.play)
rank = _public(pbntools.commands.rank.rank)
results = _public(pbntools.commands.results.results)
review = _public(pbntools.commands.review.review)
run_dealer = _public(pbntools.commands.dealer.run_dealer)
show = _public(pbntools.commands.show.show)
simulate = _public(pbntools.commands.simulate.simulate)
solve = _public(pbntools.commands.solve.solve)
split_odds = _public(pbntools.commands.odds.split.split_odds)
splits = _public(pbntools.commands.splits.splits)
suit_play = _public(pbntools.commands.suit.suit_play)
suit_records = _public(pbntools.commands.suit_records.suit_records)
train = _public(pbntools.commands.train.train)


def to_html(result: pl.DataFrame, *, fragment: bool = False, title: str | None = None) -> str:
    """Return the page for a result of any pbntools function. A notebook displays it.

    With `fragment`, just the tables, to paste into another page. `title` names it. A frame that has
    been copied, changed or stored gets as much of its page as its columns allow, and the page says
    what is missing. One that allows none is shown as a plain table, under the reason.

    >>> import pbntools
    >>> page = pbntools.to_html(pbntools.split_odds(5))
    >>> page.splitlines()[0]
    '<!doctype html>'
    """
    if not isinstance(result, pl.DataFrame):
        raise UsageError(
            f"Expected a result frame, not {type(result).__name__}. "
            "Give what a function such as pbntools.splits returned."
        )

    def page(document: Document) -> str:
        return html(replace(document, title=title or document.title), fragment=fragment)

    if (whole := _ANSWERS.get(id(result))) and whole.frame.equals(result):
        document = document_for(whole)
        return page(document if fragment else with_provenance(document, whole.notes))
    try:
        return page(document_for(recognised(result)))
    except NoPageError as error:
        reason = str(error)
    except _OF_A_CHANGED_FRAME:
        reason = "a column that its page needs is missing, or holds values of another kind"
    return page(plain_table(result, reason))
