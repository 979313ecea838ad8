"""The rest of a board, played by one plan for all the layouts that declarer cannot tell apart.

Double dummy lets declarer play differently on each layout, and so never pays for a guess. Here all
the layouts are played out side by side. Those on which declarer has seen the same things get the
same card: the one that does best on them all, double dummy. The defenders never give a trick
away, and otherwise follow experts' habits. So a plan never takes more tricks than double dummy.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.intervals import Floats
from pbntools.board.board import Position
from pbntools.bridge.cards import LENGTH, RANKS, Cards, Holdings
from pbntools.bridge.play import TRICKS, PlayState
from pbntools.bridge.scoring import Scores
from pbntools.models.flags import Numbers
from pbntools.models.play.history import PlayHistory
from pbntools.models.play.reader import CardReader
from pbntools.solver.solver import NO_TRICKS, Solver

# A defender's card is told from the others in its suit only if fewer than so many outrank it.
_TOP_CARDS = 3
_SIGHTS = 4 * (_TOP_CARDS + 1) * 4  # By suit, place among the top cards, and next hand to play.
_HABIT = 1e-3  # It is small, so as to part only cards that are all but equal.
_FEWEST_TRICKS, _MOST_TRICKS = 3, 8  # With fewer left no guess is to come, and more take too long.


def can_look_ahead(position: Position) -> bool:
    """Tell whether a plan is worth making, in a position whose layouts have all been listed."""
    is_late = _FEWEST_TRICKS <= position.state.tricks_left <= _MOST_TRICKS
    return is_late and position.seat == position.auction.declarer


@dataclass(frozen=True, eq=False)
class LookAhead:
    reader: CardReader
    history: PlayHistory  # It has a board for each layout.
    weights: Floats
    worth: Scores  # By (layout, declarer's tricks).

    @classmethod
    def of(
        cls,
        position: Position,
        reader: CardReader,
        scale: Scale,
        deals: Holdings,
        weights: Floats,
        par: Scores,
    ) -> Self:
        """Prepare to play these deals out. A result is worth its swing against their `par`."""
        worth = scale.swings(scores_by_tricks(position) - par[:, None])
        return cls(reader, reader.history(position, deals), weights / weights.sum(), worth)

    def mean_swing(self, tricks: Numbers) -> float:
        return float(self.weights @ self.worth[np.arange(len(tricks)), tricks])

    def tricks(self, solver: Solver, card: int) -> Numbers:
        """Return declarer's tricks on each layout, by the plan that begins with this card."""
        history = self.history.after(np.full(len(self.history), card))
        tricks, layouts = np.zeros(len(history), dtype=np.int64), np.arange(len(history))
        alike = np.zeros(len(history), dtype=np.intp)  # A label for what declarer has seen.
        while len(layouts) and history.state.tricks_left > 1:
            solved, habits = solver.card_tricks(history.state), self.reader.habits(history)
            declarers = _best_for_all(self._merits(layouts, solved, habits), alike)
            cards = np.where(history.is_declaring, declarers, _best_defence(solved, habits))
            tricks[layouts] = solved[np.arange(len(cards)), cards]

            after = history.after(cards)
            seen = alike * _SIGHTS + _sights(history.state, cards) * 4 + after.state.to_play
            _, alike, counts = np.unique(seen, return_inverse=True, return_counts=True)
            # A layout that is told from all the others is as good as double dummy.
            going = np.flatnonzero(counts[alike] > 1)
            layouts, history, alike = layouts[going], after.only(going), alike[going]
        return tricks

    def _merits(self, layouts: Numbers, solved: Numbers, habits: np.ndarray) -> Floats:
        """Return what each of declarer's cards adds to the plan's worth, by (layout, card)."""
        worth = np.take_along_axis(self.worth[layouts], solved.astype(np.intp), axis=1)
        merits = self.weights[layouts, None] * (worth + _HABIT * habits)
        return np.where(solved == NO_TRICKS, -np.inf, merits)


def _best_for_all(merits: Floats, alike: Numbers) -> Cards:
    """Return for each layout the card with the most merit on all those that look like it."""
    totals = np.zeros((alike.max() + 1, merits.shape[1]))
    np.add.at(totals, alike, merits)
    return np.asarray(totals.argmax(axis=1)[alike])


def _best_defence(solved: Numbers, habits: np.ndarray) -> Cards:
    """Return the experts' likeliest card, among those that give declarer the fewest tricks."""
    fewest = solved.min(axis=1, keepdims=True, where=solved != NO_TRICKS, initial=TRICKS)
    return np.asarray((habits * (solved == fewest)).argmax(axis=1))


def _sights(state: PlayState, cards: Cards) -> Numbers:
    """Return what declarer takes from each card: its suit, and which it is if it is a top card.

    Were small cards told apart, a few tricks would seem to give the whole layout away.
    """
    suits, ranks = np.divmod(cards, len(RANKS))
    left = np.bitwise_or.reduce(state.hands[np.arange(len(cards)), :, suits], axis=1)
    return np.asarray(suits * (_TOP_CARDS + 1) + LENGTH[left >> (ranks + 1)].clip(max=_TOP_CARDS))
