"""The model at the table: how likely a card was, on each of many deals that a position allows."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

import numpy as np

from pbntools.board.board import Position
from pbntools.bridge.cards import HOLDS, LENGTH, Holdings
from pbntools.bridge.play import PlayState
from pbntools.models.network import Floats
from pbntools.models.play.examples import choices_at
from pbntools.models.play.history import PlayHistory
from pbntools.models.play.network import PlayNetwork
from pbntools.models.play.signals import SIGNALS

# Real players do odd things, so this share of their cards are taken to be picked at random.
SLIPS = 0.002


@dataclass(frozen=True, eq=False)
class CardReader:
    """Reads the players' choices of card. Dummy's hand must be in view."""

    network: PlayNetwork
    signals: str  # One of `SIGNALS`.
    from_turn: int = 0  # It is 1 if the network of leads reads the opening lead.

    def chances(self, position: Position, turn: int, deals: Holdings) -> Floats:
        """Return the chance of the card played at this turn, on deals that all allow it."""
        history, card = _histories(position, self.signals)[turn], position.played[turn]
        chooser = position.chooser(turn)
        closed = np.ascontiguousarray(deals[:, chooser] & ~history.played[0, chooser])
        distinct, hand_of_deal = np.unique(closed.view(np.uint64).ravel(), return_inverse=True)
        hands = distinct.view(np.uint16).reshape(-1, 4)
        legal = _holding(history.state, chooser, hands).legal
        choices = LENGTH[legal].sum(axis=1, dtype=np.float32)
        chances = np.ones(len(hands), dtype=np.float32)
        if len(free := np.flatnonzero(choices > 1)):
            chances[free] = self._by_hand(history, chooser, hands[free], legal[free], card)
        return np.asarray((chances + SLIPS * (1 / choices - chances))[hand_of_deal])

    def history(self, position: Position, deals: Holdings) -> PlayHistory:
        """Return the history of the position's play so far, were these the deals."""
        now = _histories(position, self.signals)[-1].only(np.zeros(len(deals), dtype=np.intp))
        return replace(now, state=position.states(deals)[-1])

    def habits(self, history: PlayHistory) -> Floats:
        """Return the chance that an expert plays each card next, by (board, card)."""
        is_legal = HOLDS[history.state.legal].reshape(len(history), -1)
        chances = self.network.chances(choices_at(history, is_legal.argmax(axis=1)))
        at_random = is_legal / is_legal.sum(axis=1, keepdims=True, dtype=np.float32)
        return np.asarray(chances + SLIPS * (at_random - chances))

    def _by_hand(
        self, history: PlayHistory, chooser: int, hands: Holdings, legal: Holdings, card: int
    ) -> Floats:
        """Describe each different holding once: thousands of hands share a few hundred of them."""
        by_suit = [np.unique(holdings, return_inverse=True) for holdings in hands.T]
        counts = np.array([len(holdings) for holdings, _ in by_suit])
        # The features of a suit depend on no other, so any four holdings can stand side by side.
        made_up = np.column_stack([np.resize(holdings, counts.max()) for holdings, _ in by_suit])
        many = history.only(np.zeros(len(made_up), dtype=np.intp))
        many = replace(many, state=_holding(history.state, chooser, made_up))
        seen = choices_at(many, np.full(len(made_up), card))
        suits, places = np.nonzero(np.arange(len(made_up)) < counts[:, None])
        rows = np.column_stack([places for _, places in by_suit]) + counts.cumsum() - counts
        described = self.network.describe(seen.of_table[:1], seen.of_suits[places, suits])
        return self.network.choose(described, seen.marks[places, suits], rows, legal)[:, card]


def _holding(state: PlayState, seat: int, hands: Holdings) -> PlayState:
    """Return copies of one board's state, with each of these hands at one seat."""
    copies = state[np.zeros(len(hands), dtype=np.intp)]
    copies.hands[:, seat] = hands
    return copies


@lru_cache(maxsize=16)
def _histories(position: Position, signals: str) -> list[PlayHistory]:
    """Return the history before each card. They are cached, as one request asks many times."""
    auction = position.auction
    start = PlayHistory.start(
        position.cards[None],
        np.array([auction.contract]),
        np.array([auction.declarer]),
        np.array([auction.dealer]),
        auction.codes[None],
        np.array([SIGNALS[signals]]),
    )
    return list(accumulate(np.array(position.played)[:, None], PlayHistory.after, initial=start))
