"""Contract-bridge data: given this auction, how do the cards lie?

Functions take and return plain polars frames. Whatever `__all__` does not list is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pbntools.core.errors import (
    OutputError,
    PbnToolsError,
    PbnToolsWarning,
    RefusalError,
    SourceError,
    UsageError,
)

if TYPE_CHECKING:
    from pbntools.public import *  # noqa: F403

# ruff: noqa: F405
__all__ = [
    "OutputError",
    "PbnToolsError",
    "PbnToolsWarning",
    "Position",
    "RefusalError",
    "SourceError",
    "UsageError",
    "advise",
    "auctions",
    "bid",
    "cards",
    "chance",
    "check",
    "compare",
    "distribution",
    "explain",
    "fairness",
    "from_endplay",
    "lead",
    "lesson",
    "locate",
    "luck",
    "matches",
    "openings",
    "play",
    "position",
    "rank",
    "read",
    "results",
    "review",
    "run_dealer",
    "scan",
    "show",
    "simulate",
    "solve",
    "split_odds",
    "splits",
    "suit_play",
    "suit_records",
    "to_endplay",
    "to_html",
    "train",
    "where",
    "write",
]

# The functions load on first use, so that `pbntools --help` does not wait for polars.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'pbntools' has no attribute {name!r}")
        return getattr(import_module("pbntools.public"), name)


def __dir__() -> list[str]:
    return __all__
