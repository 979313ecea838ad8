"""The first page: the tasks, what is waiting for the user, and the open files' problems."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from pbntools.commands.check import CheckAnswer, problems_in
from pbntools.options.spelling import command_words
from pbntools.report.document import Aside, Block, Document, Heading, Paragraph
from pbntools.report.views import document_for
from pbntools.web.forms import Form, address
from pbntools.web.home import Home
from pbntools.web.pages import practice, review
from pbntools.web.pages.auctions import AUCTIONS
from pbntools.web.pages.deal import DEAL
from pbntools.web.pages.odds import TOOLS
from pbntools.web.questions import Asked, Page, Panel, always
from pbntools.web.record_store import RecordStore

_FEW_PROBLEMS, _MOST_PROBLEMS = 20, 100
_LATEST_BOARDS = 5  # One that was left unfinished before these is not pressed on the user.
_EXAMPLES = {
    "review": address(f"/do{review.PATH}", action="begin", **review.EXAMPLE),
    "deal": address(DEAL.path, **DEAL.example),
    "practice": address(f"/do{practice.PATH}", action="deal"),
    "archive": address(AUCTIONS.path, auction="1H-2H-...", by_model=1),
    "odds": address(TOOLS[0].path, **TOOLS[0].example),
    "lesson": address(TOOLS[-1].path, **TOOLS[-1].example),
}


def page(home: Home) -> Page:
    return Page("/", "Start", "start.html", [], partial(_ask, home), counts_files=always)


def _ask(home: Home, _: Form, store: RecordStore) -> Asked:
    def answer() -> CheckAnswer:
        return problems_in(store.stream(), store.tally)

    commands = [command_words("check", *store.sources)]
    problems = Panel("problems", "Problems in the files", commands, answer, _shown)
    games = [game for game in home.games.latest(_LATEST_BOARDS) if not game.is_finished]
    extras = {
        "examples": _EXAMPLES,
        "name": home.library.setting("name"),
        "due": len(home.mistakes.due()),
        "unfinished": next(iter(games), None),
        "review": next(iter(home.reviews.stored.of_games()), None),
    }
    return Asked([problems] if store else [], extras)


def _shown(result: CheckAnswer, document: Document) -> Sequence[Block]:
    if result.frame.is_empty():
        return document.blocks
    summary = [block for block in document.blocks[:-1] if not isinstance(block, Heading)]
    listing = [document_for(CheckAnswer(_worst(result.frame))).blocks[-1]]
    if result.frame.height <= _FEW_PROBLEMS:
        return [*summary, *listing]
    if result.frame.height > _MOST_PROBLEMS:
        some = f"These are {_MOST_PROBLEMS}, with some of every kind. The downloads have them all."
        listing.append(Paragraph(some, "note"))
    return [*summary, Aside("Each problem, the errors first", listing)]


def _worst(problems: pl.DataFrame) -> pl.DataFrame:
    """Choose those to list: one of each kind, then more errors, and then more warnings."""
    turn = pl.int_range(pl.len()).over("severity", "kind")
    chosen = problems.with_row_index().sort(turn > 0, "severity", turn, "index")
    return chosen.head(_MOST_PROBLEMS).sort("severity", "index").drop("index")
