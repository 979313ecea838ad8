"""The Python face: the analyses that the commands call, handing out plain frames."""

import functools
import inspect
import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import ParamSpec

import polars as pl

import pbntools.analysis.at_the_table.results
import pbntools.analysis.at_the_table.show
import pbntools.analysis.by_auction.auctions
import pbntools.analysis.by_auction.splits
import pbntools.analysis.check
import pbntools.analysis.choices.compare
import pbntools.analysis.choices.lead
import pbntools.analysis.dealer_scripts.lesson
import pbntools.analysis.dealer_scripts.run
import pbntools.analysis.double_dummy.solve
import pbntools.analysis.fair_dealing.fairness
import pbntools.analysis.odds.chance
import pbntools.analysis.odds.distribution
import pbntools.analysis.odds.luck
import pbntools.analysis.odds.openings
import pbntools.analysis.odds.split_odds
import pbntools.analysis.suit_play.suit
import pbntools.analysis.unseen_cards.locate
import pbntools.bidding.bid
import pbntools.bidding.train
import pbntools.dealing.simulate
from pbntools.analysis.recognition import recognised
from pbntools.errors import UsageError
from pbntools.formats.endplay_boards.exchange import from_endplay as from_endplay
from pbntools.formats.endplay_boards.exchange import to_endplay as to_endplay
from pbntools.formats.reading import read as read
from pbntools.formats.reading import scan as scan
from pbntools.formats.writing import write as write
from pbntools.notes import Notes
from pbntools.query.matching import matches as matches
from pbntools.query.where import where as where
from pbntools.records import Records, collect
from pbntools.report.document import Document
from pbntools.report.html import html
from pbntools.report.provenance import with_provenance
from pbntools.report.views import document_for, plain_table
from pbntools.result import Result

_Options = ParamSpec("_Options")

# A plain frame has no room for the rest of its result, so that is kept here while the frame lives.
_RESULTS: dict[int, Result] = {}


def _public(analysis: Callable[_Options, Result | Records]) -> Callable[_Options, pl.DataFrame]:
    @functools.wraps(analysis)
    def function(*arguments: _Options.args, **options: _Options.kwargs) -> pl.DataFrame:
        with Notes():
            result = analysis(*arguments, **options)
            if not isinstance(result, Result):
                return collect(result)
        frame = result.frame.clone()
        _RESULTS[id(frame)] = result
        weakref.finalize(frame, _RESULTS.pop, id(frame))
        return frame

    signature = inspect.signature(analysis).replace(return_annotation=pl.DataFrame)
    vars(function).update(__signature__=signature)
    function.__annotations__ = analysis.__annotations__ | {"return": pl.DataFrame}
    function.__module__ = "pbntools"
    return function


auctions = _public(pbntools.analysis.by_auction.auctions.auctions)
bid = _public(pbntools.bidding.bid.bid)
chance = _public(pbntools.analysis.odds.chance.chance)
check = _public(pbntools.analysis.check.check)
compare = _public(pbntools.analysis.choices.compare.compare)
distribution = _public(pbntools.analysis.odds.distribution.distribution)
fairness = _public(pbntools.analysis.fair_dealing.fairness.fairness)
lead = _public(pbntools.analysis.choices.lead.lead)
lesson = _public(pbntools.analysis.dealer_scripts.lesson.lesson)
locate = _public(pbntools.analysis.unseen_cards.locate.locate)
luck = _public(pbntools.analysis.odds.luck.luck)
openings = _public(pbntools.analysis.odds.openings.openings)
results = _public(pbntools.analysis.at_the_table.results.results)
run_dealer = _public(pbntools.analysis.dealer_scripts.run.run_dealer)
show = _public(pbntools.analysis.at_the_table.show.show)
simulate = _public(pbntools.dealing.simulate.simulate)
solve = _public(pbntools.analysis.double_dummy.solve.solve)
split_odds = _public(pbntools.analysis.odds.split_odds.split_odds)
splits = _public(pbntools.analysis.by_auction.splits.splits)
suit_play = _public(pbntools.analysis.suit_play.suit.suit_play)
train = _public(pbntools.bidding.train.train)


def to_html(result: pl.DataFrame, *, fragment: bool = False, title: str | None = None) -> str:
    """The page for a result of any pbntools function. A notebook displays it.

    With `fragment`, just the tables, to paste into another page. `title` names it. A frame that has
    been changed or stored no longer knows its filters and warnings, and its page says so.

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
    if (whole := _RESULTS.get(id(result))) and whole.frame.equals(result):
        document = document_for(whole)
        document = document if fragment else with_provenance(document, whole.notes)
    else:
        document = _from_its_columns(result)
    return html(replace(document, title=title or document.title), fragment=fragment)


def _from_its_columns(result: pl.DataFrame) -> Document:
    try:
        document = document_for(recognised(result))
    except (pl.exceptions.ColumnNotFoundError, KeyError):
        document = plain_table(result)
    if {"records", "deals"} & set(result.columns):
        scope = "This table was changed or stored after it was made, so any filters are not shown."
        document = replace(document, scope=scope)
    return document
