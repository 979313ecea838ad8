"""A request for deals, and the proposal that meets it. Each kind has a module of its own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.boards import VULNERABILITIES, board_settings
from pbntools.bridge.cards import Holdings
from pbntools.bridge.seats import SEATS, SOUTH
from pbntools.core.records import named
from pbntools.query.selection import Selection, vulnerability_for

Weights = NDArray[np.float64]

_BATCH = 1 << 15  # Deals whose working arrays fit in a processor's cache.
_WHO = ("nobody", "our side", "their side", "both sides")


class Weighing(NamedTuple):
    weights: Weights
    # If the evidence comes in steps, the logarithm of the weight after each, by (step, deal).
    by_step: Weights | None = None


class Proposal(ABC):
    """A way to draw deals. Its chance of a deal, times that deal's weight, is the right one."""

    is_weighted = False
    effort_of_a_weight = 20  # As so many tries at a deal.
    # The share of the weight that may be lost when weighted deals are turned into distinct ones.
    # Halving it takes a third longer.
    lost_weight: ClassVar[float] = 0.0

    @abstractmethod
    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        """Return independent records, with only the columns known, and the effort they took."""

    def batch_size(self, tries: int, met: int) -> int:
        """Return the tries for the next batch, given those so far and how many met the request."""
        return min(max(tries, 256), _BATCH)

    def weigh(self, proposed: pl.DataFrame) -> Weighing:
        return Weighing(np.ones(proposed.height))


@dataclass(frozen=True, eq=False)
class Request(ABC):
    """All that is known of the deals that are wanted, checked once."""

    cards: Holdings  # Those that are known, by (seat, suit).
    selection: Selection  # The condition, the auction, and where the table stands.

    @abstractmethod
    def proposal(self) -> Proposal:
        """Prepare the way to draw these deals. It may refuse what turns out to be impossible."""

    def is_met(self) -> pl.Expr:
        """Tell whether a proposed record is one of those asked for."""
        return Selection(where=self.selection.where).passes()

    @property
    def doing(self) -> str:
        """Return the words that stand beside the progress."""
        return "Dealing"

    @property
    def vulnerability(self) -> int:
        """Return the vulnerability as we see it, at a table that is not one of a set of boards."""
        return vulnerability_for(self.selection.vulnerable or "none", SOUTH)

    @property
    def setting(self) -> str:
        """Say where the table stands, as in `first seat, nobody vulnerable`."""
        return f"{_WHO[self.vulnerability]} vulnerable"

    def numbered(self, block: pl.DataFrame, earlier: int) -> pl.DataFrame:
        """Number some deals as boards, and fill in any dealer and vulnerability they lack."""
        is_set = self.selection.pattern or self.selection.vulnerable
        # The random control sits as a simulated table does.
        dealer = SOUTH if self.selection.pattern else None
        return numbered_boards(block, earlier, dealer, self.vulnerability if is_set else None)


def numbered_boards(
    block: pl.DataFrame, earlier: int, dealer: int | None, vulnerability: int | None
) -> pl.DataFrame:
    """Number deals on from the `earlier` ones. A setting that is None goes by the number."""
    numbers = earlier + 1 + np.arange(block.height)
    dealers, vulnerabilities = board_settings(numbers)
    if dealer is not None:
        dealers[:] = dealer
    if vulnerability is not None:
        vulnerabilities[:] = vulnerability
    usual = {"dealer": (SEATS, dealers), "vulnerable": (VULNERABILITIES, vulnerabilities)}
    lacking = {name: named(*values) for name, values in usual.items() if name not in block}
    return block.with_columns(board=pl.Series(numbers), **lacking)
