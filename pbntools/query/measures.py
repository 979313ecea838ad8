"""What a holding is worth on each scale that conditions can name, as tables by holding."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge import cards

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

_ACE_FIRST = cards.HOLDS[:, ::-1].astype(np.int64)
_ACE, _KING, _QUEEN, _JACK, _TEN, _NINE, _EIGHT = _ACE_FIRST.T[:7]
LENGTH: Table = cards.LENGTH.astype(np.int64)
SHORTNESS: Table = (3 - LENGTH).clip(min=0)  # 3, 2, 1 for a void, singleton, doubleton.


@lru_cache
def by_card(worth: tuple[int, ...]) -> Table:
    """Return each holding's total, given what each card is worth from the ace down."""
    return _ACE_FIRST[:, : len(worth)] @ np.array(worth, dtype=np.int64)


def _points() -> Table:
    return by_card(CARD_SCALES["hcp"]) + SHORTNESS


def _losers() -> Table:
    """Count losers: the first three cards, less each top honour that is guarded well enough."""
    winners: Table = _ACE + np.where(LENGTH >= 2, _KING, 0) + np.where(LENGTH >= 3, _QUEEN, 0)
    return np.asarray(LENGTH.clip(max=3) - winners)


def _quality() -> Table:
    """Return Kaplan and Rubens's suit quality, in hundredths: the honours times the length."""
    honours = _ACE + _KING + _QUEEN + _JACK
    ten = _TEN * np.where((honours >= 2) | _JACK, 2, 1)
    nine = np.where((honours == 2) | _TEN | _EIGHT, _NINE, 0)
    # In a long suit the extra cards do the work of a missing queen or jack.
    extra_cards = np.minimum(LENGTH - 6, 3 - 2 * _QUEEN - _JACK)
    halves: Table = np.where(LENGTH > 6, 2 * extra_cards, ten + nine)
    return (10 * by_card(CARD_SCALES["hcp"]) + 5 * halves) * LENGTH


def _four_cs() -> Table:
    """Return one suit's part in Kaplan and Rubens's hand evaluation, in hundredths."""
    over_jack = _ACE + _KING + _QUEEN
    over_ten = over_jack + _JACK
    king = np.where(LENGTH == 1, 50, 200)
    queen = np.select([LENGTH == 1, LENGTH == 2], [25, 75], 100)
    queen -= np.where(_ACE | _KING, 0, 25)
    jack = np.where(over_jack < 3, 25 * over_jack, 0)
    ten = np.where((over_ten == 2) | ((over_ten == 1) & _NINE), 25, 0)
    honours: Table = 300 * _ACE + king * _KING + queen * _QUEEN + jack * _JACK + ten * _TEN
    return honours + _quality() + 100 * SHORTNESS


HOLDING_SCALES: dict[str, Callable[[], Table]] = {
    "points": cache(_points),
    "loser": cache(_losers),
    "quality": cache(_quality),
    "cccc": cache(_four_cs),
}
