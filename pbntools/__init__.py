"""Contract-bridge data: given this auction, how do the cards lie?

Functions take and return plain polars frames. Whatever `__all__` does not list is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pbntools.errors import PbnToolsError, PbnToolsWarning

if TYPE_CHECKING:
    from pbntools.analysis.auctions import auctions
    from pbntools.analysis.chance import chance
    from pbntools.analysis.check import check
    from pbntools.analysis.distribution import distribution
    from pbntools.analysis.fairness import fairness
    from pbntools.analysis.luck import luck
    from pbntools.analysis.openings import openings
    from pbntools.analysis.solve import solve
    from pbntools.analysis.split_odds import split_odds
    from pbntools.analysis.splits import splits
    from pbntools.dealing.bid import bid
    from pbntools.dealing.simulate import simulate
    from pbntools.dealing.train import train
    from pbntools.formats.endplay import from_endplay, to_endplay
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
    "auctions": "analysis.auctions",
    "bid": "dealing.bid",
    "chance": "analysis.chance",
    "check": "analysis.check",
    "distribution": "analysis.distribution",
    "fairness": "analysis.fairness",
    "from_endplay": "formats.endplay",
    "luck": "analysis.luck",
    "matches": "query.matching",
    "openings": "analysis.openings",
    "read": "formats.reading",
    "scan": "formats.reading",
    "simulate": "dealing.simulate",
    "solve": "analysis.solve",
    "split_odds": "analysis.split_odds",
    "splits": "analysis.splits",
    "to_endplay": "formats.endplay",
    "to_html": "report.html",
    "train": "dealing.train",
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
