"""A solver for tests, which needs no endplay and takes no time.

Everybody simply plays the last of their legal cards, so its answers are lawful but not best.
"""

import numpy as np

from pbntools.bridge.cards import CARDS, HOLDS, NO_CARD
from pbntools.core.schema import DD_CELLS
from pbntools.solver.solver import NO_TRICKS, Solver, before_the_lead


class FakeSolver(Solver):
    def best_tricks(self, state):
        while state.tricks_left:
            state = state.after((_legal(state) * np.arange(len(CARDS))).max(axis=1))
        return state.declarers_tricks.astype(np.int8)

    def card_tricks(self, state):
        tricks = np.full((len(state), len(CARDS)), NO_TRICKS, dtype=np.int8)
        boards, cards = np.nonzero(_legal(state))
        tricks[boards, cards] = self.best_tricks(state[boards].after(cards))
        return tricks

    def trace(self, start, cards):
        tricks, state = [self.best_tricks(start)], start
        for turn in cards.T:
            state = state.after(turn)
            tricks.append(np.where(turn == NO_CARD, NO_TRICKS, self.best_tricks(state)))
        return np.column_stack(tricks).astype(np.int8)

    def tables(self, deals):
        cells = np.arange(len(DD_CELLS))
        return np.column_stack([self.best_tricks(before_the_lead(deals, cell)) for cell in cells])

    def par(self, table, dealer, vulnerability):
        return 10 * (max(table[:5]) - max(table[5:10]))


def _legal(state):
    return HOLDS[state.legal].reshape(len(state), len(CARDS))
