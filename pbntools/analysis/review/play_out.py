"""A second opinion on a card, from boards played out by players who cannot see through the backs.

Double dummy never pays for a guess that is put off, and never gains by giving an opponent one.
The model of experts' habits has neither fault, though it is the weaker player. So what only double
dummy finds is not held against anybody.
"""

import numpy as np

from pbntools.board.board import Position
from pbntools.bridge.cards import HOLDS, Holdings
from pbntools.core.notes import check_stop
from pbntools.models.flags import Numbers
from pbntools.models.play.reader import CardReader


def played_out(
    position: Position, reader: CardReader, deals: Holdings, cards: list[int]
) -> Numbers:
    """Return declarer's tricks by (deal, card), if all then play experts' likeliest cards."""
    history = reader.history(position, deals.repeat(len(cards), axis=0))
    history = history.after(np.tile(cards, len(deals)))
    while history.state.tricks_left > 1:
        check_stop()
        history = history.after(reader.habits(history).argmax(axis=1))
    state = history.state
    while state.tricks_left:
        state = state.after(HOLDS[state.legal].reshape(len(state), -1).argmax(axis=1))
    return np.asarray(state.declarers_tricks, dtype=np.int64).reshape(len(deals), len(cards))
