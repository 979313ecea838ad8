"""The parts of the explorer, in the order of its menu, and the pages of each."""

from collections.abc import Sequence
from typing import NamedTuple

from pbntools.web.home import Home
from pbntools.web.pages import (
    archive,
    library,
    practice,
    practice_table,
    review,
    review_game,
    review_table,
    start,
    system,
)
from pbntools.web.pages.auctions import AUCTIONS
from pbntools.web.pages.deal import DEAL
from pbntools.web.pages.deals import DEALS
from pbntools.web.pages.odds import TOOLS
from pbntools.web.questions import Page


class Part(NamedTuple):
    title: str
    pages: Sequence[Page]  # The menu leads to the first.
    has_tabs: bool = False
    is_remembered: bool = True  # The menu leads back to the form as it was left.


def parts_of(home: Home) -> list[Part]:
    return [
        Part("Start", [start.page(home)]),
        Part(
            "Review",
            [review.page(home), review_game.page(home), review_table.page(home)],
            is_remembered=False,
        ),
        Part("Practice", [practice.page(home), practice_table.page(home)]),
        Part("My deal", [DEAL]),
        Part("Archive", [AUCTIONS, DEALS, *archive.pages(home)], has_tabs=True),
        Part("Odds and dealing", TOOLS, has_tabs=True),
        Part("My system", [system.page(home)], is_remembered=False),
        Part("Library", [library.page(home)]),
    ]
