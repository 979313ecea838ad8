"""Where a caller's honours lie: suit quality, stoppers, controls and key cards.

A model's file depends on these features, and on their order.
"""

from functools import cache

import numpy as np

from pbntools.bridge.cards import HCP, HOLDS, LENGTH, RANKS, Holdings, points
from pbntools.models.features import AuctionStates
from pbntools.models.flags import Flags, Numbers, at_least, one_hot, side_by_side

# Honours are consulted unless shape and points alone make one call this likely.
CLEAR_CUT = 0.99

_HONOURS = HOLDS[:, : RANKS.index("9") : -1]  # By holding: the ace, king, queen, jack and ten.
_ACE, _KING = _HONOURS.T[:2].astype(np.int8)


def honour_features(states: AuctionStates, hands: Holdings, at: Numbers) -> Flags:
    """Return the features of each hand's honours. `at` is each hand's row of `states`."""
    by_strain = np.pad(hands[:, ::-1], ((0, 0), (0, 1)))  # The holding in notrump is a void.
    of_note = np.take_along_axis(by_strain, states.suits_of_note[at], axis=1)
    kings = _KING.take(hands)
    aces = np.einsum("hs->h", _ACE.take(hands))
    return side_by_side(
        _holding_features().take(hands, axis=0),
        _quality().take(of_note, axis=0),
        one_hot(aces, 5),
        at_least(2 * aces + np.einsum("hs->h", kings), 1, 8),  # Controls.
        one_hot((aces[:, None] + kings) % 3, 3),  # Key cards for each suit, as they are shown.
        at_least(points(hands) // 2, 3, 10),
    )


@cache
def _quality() -> Flags:
    """Return the features of a suit's quality, for every holding."""
    top_three, top_five = _HONOURS[:, :3].sum(axis=1), _HONOURS.sum(axis=1)
    stopped = (_HONOURS[:, :4] & at_least(LENGTH, 1, 4)).any(axis=1)  # A, Kx, Qxx or Jxxx.
    return side_by_side(
        _HONOURS[:, :3], stopped, top_three >= 2, top_five >= 3, HCP == 0, LENGTH >= 3
    )


@cache
def _holding_features() -> Flags:
    return side_by_side(
        _quality()[:, :-1], _HONOURS[:, 3:], at_least(LENGTH, 1, 7), HOLDS[:, RANKS.index("9")]
    )
