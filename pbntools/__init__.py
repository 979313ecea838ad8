"""Contract-bridge data: given this auction, how do the cards lie?

Functions take and return plain polars frames. Whatever `__all__` does not list is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pbntools.errors import PbnToolsError, PbnToolsWarning

if TYPE_CHECKING:
    from pbntools.analysis.by_auction.auctions import auctions
    from pbntools.analysis.by_auction.splits import splits
    from pbntools.analysis.check import check
    from pbntools.analysis.double_dummy.solve import solve
    from pbntools.analysis.fair_dealing.fairness import fairness
    from pbntools.analysis.odds.chance import chance
    from pbntools.analysis.odds.distribution import distribution
    from pbntools.analysis.odds.luck import luck
    from pbntools.analysis.odds.openings import openings
    from pbntools.analysis.odds.split_odds import split_odds
    from pbntools.bidding.bid import bid
    from pbntools.bidding.train import train
    from pbntools.dealing.simulate import simulate
    from pbntools.formats.endplay_boards.exchange import from_endplay, to_endplay
    from pbntools.formats.reading import read, scan
    from pbntools.formats.writing import write
    from pbntools.query.matching import matches
    from pbntools.query.where import where
    from pbntools.report.html import to_html

__all__ = [
    "PbnToolsError",
    "PbnToolsWarning",
    "auctions",
    "bid",
    "chance",
    "check",
    "distribution",
    "fairness",
    "from_endplay",
    "luck",
    "matches",
    "openings",
    "read",
    "scan",
    "simulate",
    "solve",
    "split_odds",
    "splits",
    "to_endplay",
    "to_html",
    "train",
    "where",
    "write",
]

# Each function loads on first use, so that `pbntools --help` does not wait for polars.
_HOMES = {
    "auctions": "analysis.by_auction.auctions",
    "bid": "bidding.bid",
    "chance": "analysis.odds.chance",
    "check": "analysis.check",
    "distribution": "analysis.odds.distribution",
    "fairness": "analysis.fair_dealing.fairness",
    "from_endplay": "formats.endplay_boards.exchange",
    "luck": "analysis.odds.luck",
    "matches": "query.matching",
    "openings": "analysis.odds.openings",
    "read": "formats.reading",
    "scan": "formats.reading",
    "simulate": "dealing.simulate",
    "solve": "analysis.double_dummy.solve",
    "split_odds": "analysis.odds.split_odds",
    "splits": "analysis.by_auction.splits",
    "to_endplay": "formats.endplay_boards.exchange",
    "to_html": "report.html",
    "train": "bidding.train",
    "where": "query.where",
    "write": "formats.writing",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pbntools' has no attribute {name!r}")
        return getattr(import_module(f"pbntools.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
