"""What a holding is worth on each scale that conditions can name, as tables by holding."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import HOLDS, LENGTH

Table = NDArray[np.int64]

# Each card's worth from the ace down. `pointcount` and `altcount` can change all but controls.
CARD_SCALES: dict[str, tuple[int, ...]] = {
    "hcp": (4, 3, 2, 1),
    "control": (2, 1),
    "pt0": (0, 0, 0, 0, 1),
    "pt1": (0, 0, 0, 1),
    "pt2": (0, 0, 1),
    "pt3": (0, 1),
    "pt4": (1,),
    "pt5": (1, 1),
    "pt6": (1, 1, 1),
    "pt7": (1, 1, 1, 1),
    "pt8": (1, 1, 1, 1, 1),
    "pt9": (6, 4, 2, 1),
}

_ACE_FIRST = HOLDS[:, ::-1].astype(np.int64)
_ACE, _KING, _QUEEN, _JACK, _TEN, _NINE, _EIGHT = _ACE_FIRST.T[:7]
_LENGTH = LENGTH.astype(np.int64)


def by_card(worth: Sequence[int]) -> Table:
    """The sum of the cards' worths, which are given from the ace down."""
    return _ACE_FIRST[:, : len(worth)] @ np.array(worth, dtype=np.int64)


def length() -> Table:
    return _LENGTH


def shortness() -> Table:
    """3, 2, 1 for a void, singleton, doubleton."""
    return (3 - _LENGTH).clip(min=0)


def _points() -> Table:
    return by_card(CARD_SCALES["hcp"]) + shortness()


def _losers() -> Table:
    """The first three cards, less each top honour that is long enough to win a trick."""
    winners: Table = _ACE + _KING * (_LENGTH >= 2) + _QUEEN * (_LENGTH >= 3)
    return np.asarray(_LENGTH.clip(max=3) - winners)


def _quality() -> Table:
    """Kaplan and Rubens's suit quality, in hundredths: its honours, weighed by its length."""
    honours = _ACE + _KING + _QUEEN + _JACK
    ten = _TEN * (1 + ((honours >= 2) | _JACK))
    nine = _NINE * ((honours == 2) | _TEN | _EIGHT)
    # In a long suit the extra cards do the work of a missing queen or jack.
    extra_cards = np.minimum(_LENGTH - 6, 3 - 2 * _QUEEN - _JACK)
    halves: Table = np.where(_LENGTH > 6, 2 * extra_cards, ten + nine)
    return (10 * by_card(CARD_SCALES["hcp"]) + 5 * halves) * _LENGTH


def _four_cs() -> Table:
    """One suit's part in Kaplan and Rubens's hand evaluation, in hundredths."""
    over_jack = _ACE + _KING + _QUEEN
    over_ten = over_jack + _JACK
    king = np.where(_LENGTH == 1, 50, 200)
    queen = np.select([_LENGTH == 1, _LENGTH == 2], [25, 75], 100) - 25 * (_ACE + _KING == 0)
    jack = 25 * over_jack * (over_jack < 3)
    ten = 25 * ((over_ten == 2) | (over_ten == 1) & _NINE)
    honours: Table = 300 * _ACE + king * _KING + queen * _QUEEN + jack * _JACK + ten * _TEN
    return honours + _quality() + 100 * shortness()


HOLDING_SCALES: dict[str, Callable[[], Table]] = {
    "points": cache(_points),
    "loser": cache(_losers),
    "quality": cache(_quality),
    "cccc": cache(_four_cs),
}
