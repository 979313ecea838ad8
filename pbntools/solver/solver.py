"""What a double-dummy solver can be asked. Every answer is declarer's tricks on the whole board."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import DENOMINATIONS, Cards, Holdings
from pbntools.bridge.play import PlayState

Tricks = NDArray[np.int8]
NO_TRICKS = -1  # Stands for a card that cannot be played, or was not.


class Solver(ABC):
    """It solves any number of boards at any point of the play, with all four hands known."""

    @abstractmethod
    def best_tricks(self, state: PlayState) -> Tricks:
        """Return the tricks on each board, if all play their best from here."""

    @abstractmethod
    def card_tricks(self, state: PlayState) -> Tricks:
        """Return the tricks after each card that may be played next, by (board, card)."""

    @abstractmethod
    def trace(self, start: PlayState, cards: Cards) -> Tricks:
        """Return the tricks before the opening lead and after each card, by (board, cards played).

        `cards` are by (board, turn), and a play that stops early is padded with `NO_CARD`.
        """

    @abstractmethod
    def tables(self, deals: Holdings) -> Tricks:
        """Return the tricks for every declarer and denomination, by (deal, cell of `dd_table`)."""

    @abstractmethod
    def par(self, table: Sequence[int], dealer: int, vulnerability: int) -> int:
        """Return North-South's score at par, given a deal's table."""


def before_the_lead(deals: Holdings, cells: NDArray[np.integer]) -> PlayState:
    """Return the start of the play, with the declarer and trumps of these cells of `dd_table`."""
    declarers, trumps = np.divmod(cells, len(DENOMINATIONS))
    return PlayState.start(deals, trumps, declarers)


def solve_contracts(solver: Solver, state: PlayState) -> Tricks:
    """Solve one batch of boards for an `Executor`, which can send only a named function away."""
    return solver.best_tricks(state)
