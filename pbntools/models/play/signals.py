"""Whether a pair plays standard or reverse signals, judged from the small cards that they played.

The records do not say, so the method is a hidden class over each pair's boards. A defender who
follows to the first round of a suit with one of several small cards either plays the lowest or does
not. How often each method does so in each situation is found by expectation-maximisation.
"""

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import BELOW, LENGTH, RANKS, SMALL_CARDS, Cards, holding
from pbntools.bridge.play import winning_turn
from pbntools.bridge.seats import side
from pbntools.models.flags import Numbers
from pbntools.models.play.history import PlayHistory

STANDARD, REVERSE = range(2)
UNTOLD = -1  # Not a method: the model is not told, and plays as the whole field does.
SIGNALS = {"standard": STANDARD, "reverse": REVERSE, "any": UNTOLD}

# A situation is the sum of: 1 for an even length, 2 for four cards or more, 4 for holding the
# queen or better, and 8 if partner led the suit.
_SITUATIONS = np.arange(16)
_IS_EVEN, _HAS_HONOUR, _PARTNER_LED = _SITUATIONS & 1 > 0, _SITUATIONS & 4 > 0, _SITUATIONS & 8 > 0
# In standard signals a high card encourages partner's lead, and otherwise shows an even length.
_IS_STANDARD_HIGH = np.where(_PARTNER_LED, _HAS_HONOUR, _IS_EVEN)
_TEXTBOOK = np.where([_IS_STANDARD_HIGH, ~_IS_STANDARD_HIGH], 0.65, 0.15)
_TEXTBOOK_WEIGHT = 50  # It counts as so many signals, and so keeps the names on the right classes.


def no_signals(pairs: int) -> Numbers:
    """Return counts of zero by (pair, situation, whether a card above the lowest was played)."""
    return np.zeros((pairs, len(_SITUATIONS), 2), dtype=np.int32)


def count_signals(start: PlayHistory, plays: Cards, defenders: Numbers, pairs: int) -> Numbers:
    """Count each pair's small cards, played to the first round of a side suit and not to win."""
    counts = no_signals(pairs)
    for boards, history, cards in start.turns(plays):
        state, rows = history.state, np.arange(len(boards))
        if not (turn := state.trick.shape[1]):
            continue
        suits, card = cards // len(RANKS), 1 << (cards % len(RANKS)).astype(np.intp)
        held = state.hands[rows, state.to_play, suits]
        is_signal = (
            ~history.is_declaring
            & (suits == state.trick[:, 0] // len(RANKS))
            & (suits != state.trumps)
            & (history.played[rows, state.to_play, suits] == 0)
            & (card <= SMALL_CARDS)
            & (LENGTH[held & SMALL_CARDS] > 1)
            & (winning_turn(np.column_stack([state.trick, cards]), state.trumps) != turn)
        )
        partner_led = side(state.leaders) == side(state.to_play)
        facts = LENGTH[held] % 2 == 0, LENGTH[held] >= 4, held >= holding("Q"), partner_led
        situations = np.array([1, 2, 4, 8]) @ np.array(facts)
        places = np.array([defenders[boards], situations, held & BELOW[card] > 0])
        np.add.at(counts, tuple(places[:, is_signal]), 1)
    return counts


def signal_chances(signals: Numbers) -> NDArray[np.float64]:
    """Return the chances by (pair, method), from the counts of their signals."""
    counts = signals.reshape(len(signals), -1).astype(np.float64)
    textbook = _TEXTBOOK_WEIGHT * np.stack([1 - _TEXTBOOK, _TEXTBOOK], axis=2)
    chances: NDArray[np.float64] = np.zeros((len(counts), 2))
    for _ in range(30):
        expected = textbook + (chances.T @ counts).reshape(textbook.shape)
        rates = expected / expected.sum(axis=2, keepdims=True)
        scores = counts @ np.log(rates).reshape(2, -1).T + np.log(chances.sum(axis=0) + 1)
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
    return chances
