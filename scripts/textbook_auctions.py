"""Common sequences, and what a textbook says that one player holds after each.

North deals, and nobody is vulnerable. A condition speaks of the last player to bid as `hand`.
"""

from typing import NamedTuple

import pbntools
from pbntools.bridge.seats import SEAT_NAMES

FLAT = "shape(hand, any 4333 + any 4432 + any 5332)"
NEARLY_FLAT = "shape(hand, any 4333 + any 4432 + any 5332 + any 5422 + any 6322)"
NO_MAJOR = "hearts(hand) < 4 and spades(hand) < 4"


class Sequence(NamedTuple):
    system: str
    calls: str
    holds: str
    means: str | None = None

    def share(self, deals: int) -> float:
        """Return how often the deals for these calls are as the textbook says."""
        last = SEAT_NAMES[(len(self.calls.split()) - 1) % 4]
        answer = pbntools.chance(
            self.holds.replace("hand", last),
            dealer="N",
            calls=self.calls,
            system=self.system,
            means=self.means,
            n=deals,
            seed=1,
        )
        return answer["probability"].item()


def hcp(low: int, high: int = 37) -> str:
    return f"hcp(hand) >= {low} and hcp(hand) <= {high}"


def key_cards(suit: str, *numbers: int) -> str:
    return f"({' or '.join(f'aces(hand) + kings(hand, {suit}) == {n}' for n in numbers)})"


# The calls that the model alone reads worst.
HARDEST = [
    Sequence("natural", "2D", f"diamonds(hand) == 6 and {hcp(5, 11)}"),
    Sequence("natural", "2C", hcp(18)),
    Sequence("standard", "1S P 4C", "clubs(hand) <= 1 and spades(hand) >= 4"),
    Sequence(
        "standard", "1S P 3S P 4NT P 5H", f"{key_cards('spades', 2, 5)} and not hascard(hand, QS)"
    ),
    Sequence("natural", "1NT P 2H", f"hearts(hand) >= 5 and {hcp(0, 8)}", "2H: to play; 0-8 HCP"),
]
COMMON = [
    Sequence("standard", "1H", f"hearts(hand) >= 5 and {hcp(11, 21)}"),
    Sequence("standard", "1NT", f"{FLAT} and {hcp(15, 17)}"),
    Sequence("standard", "2NT", f"{NEARLY_FLAT} and {hcp(20, 21)}"),
    Sequence("standard", "3H", f"hearts(hand) >= 7 and {hcp(3, 10)}"),
    Sequence("standard", "1NT P 2C", f"not ({NO_MAJOR}) and {hcp(8)}"),
    Sequence("standard", "1NT P 2C P 2D", NO_MAJOR),
    Sequence("standard", "1NT P 2C P 2H P 3NT", "spades(hand) >= 4 and hearts(hand) < 4"),
    Sequence("standard", "1NT P 2H", "spades(hand) >= 5"),
    Sequence("standard", "1NT P 2D P 2H P 2NT", f"hearts(hand) == 5 and {hcp(8, 9)}"),
    Sequence("standard", "1NT P 2D P 2H P 3NT P 4H", "hearts(hand) >= 3"),
    Sequence("standard", "1NT P 4NT", hcp(15, 17)),
    Sequence("standard", "1H P 2H", f"hearts(hand) >= 3 and {hcp(5, 10)}"),
    Sequence("standard", "1S P 3S", f"spades(hand) >= 3 and {hcp(9, 12)}"),
    Sequence("standard", "1S P 2H", f"hearts(hand) >= 5 and {hcp(10)}"),
    Sequence("standard", "1H P 2NT P 3C", "clubs(hand) <= 1"),
    Sequence("standard", "1D P 1S P 1NT", f"spades(hand) < 4 and {hcp(11, 14)}"),
    Sequence("standard", "1C P 1H P 2NT", f"{NEARLY_FLAT} and {hcp(18, 19)}"),
    Sequence("standard", "1D P 1S P 2H", f"hearts(hand) >= 4 and diamonds(hand) > 4 and {hcp(16)}"),
    Sequence("standard", "1D P 1H P 3D", f"diamonds(hand) >= 6 and {hcp(15, 18)}"),
    Sequence("standard", "2C P 2D P 2NT", hcp(22, 24)),
    Sequence("standard", "2C P 2D P 2S P 3S", "spades(hand) >= 3"),
    Sequence("standard", "1H X", f"(hearts(hand) <= 2 or hcp(hand) >= 16) and {hcp(10)}"),
    Sequence("standard", "1D 1NT", f"{hcp(15, 18)} and hcp(hand, diamonds) > 0"),
    Sequence("standard", "1C 2C", "hearts(hand) >= 5 and spades(hand) >= 5"),
    Sequence("standard", "1S 2NT", "clubs(hand) >= 5 and diamonds(hand) >= 5"),
    Sequence("standard", "1D 1S X", f"hearts(hand) >= 4 and {hcp(6)}"),
    Sequence("standard", "1D 2S", f"spades(hand) >= 6 and {hcp(4, 11)}"),
    Sequence("standard", "1D 1S P 2D", f"{hcp(10)}"),
    Sequence("two-over-one", "1C P 1H P 3H P 4NT P 5D", key_cards("hearts", 0, 3)),
    Sequence("standard", "1NT P 4C P 4S", "aces(hand) == 2"),
    Sequence("two-over-one", "1S P 2C", hcp(12)),
    Sequence("two-over-one", "1H P 1NT", f"{hcp(5, 12)} and spades(hand) < 4"),
    Sequence("two-over-one", "1D P 2D", f"diamonds(hand) >= 4 and {hcp(10)} and {NO_MAJOR}"),
    Sequence("two-over-one", "P P 1S P 2C", f"spades(hand) >= 3 and {hcp(9, 12)}"),
    Sequence("two-over-one", "1S P 2D P 2H P 2S", "spades(hand) >= 3"),
    Sequence("two-over-one", "1H P 3S", "spades(hand) <= 1 and hearts(hand) >= 4"),
    Sequence("acol", "1NT", f"{FLAT} and {hcp(12, 14)}"),
    Sequence("acol", "1S", f"spades(hand) >= 4 and not ({FLAT} and hcp(hand) < 15)"),
    Sequence("acol", "1NT P 2NT", hcp(11, 12)),
    Sequence("acol", "1H P 1S P 1NT", hcp(15, 17)),
    Sequence("acol", "1H P 3H", f"hearts(hand) >= 4 and {hcp(8, 12)}"),
    Sequence("acol", "1H P 2C P 2D", "hearts(hand) >= 5 and diamonds(hand) >= 4"),
    Sequence("acol", "1NT X", hcp(15)),
    Sequence("precision", "1C", hcp(16)),
    Sequence("precision", "1C P 1D", hcp(0, 7)),
    Sequence("precision", "1C P 1S", f"spades(hand) >= 5 and {hcp(8)}"),
    Sequence("precision", "1C P 1D P 1NT", f"{NEARLY_FLAT} and {hcp(16, 19)}"),
    Sequence("precision", "1S", f"spades(hand) >= 5 and {hcp(11, 15)}"),
    Sequence("precision", "2C", f"clubs(hand) >= 5 and {hcp(11, 15)}"),
    Sequence("precision", "2D", f"diamonds(hand) <= 1 and {hcp(11, 15)}"),
    Sequence("standard", "1C P 1S P 2S", f"spades(hand) >= 3 and {hcp(11, 15)}"),
    Sequence("standard", "1D P 1H P 1S P 2C", hcp(11)),
    Sequence("standard", "1H P 1S P 2C P 2H", f"hearts(hand) >= 2 and {hcp(5, 10)}"),
    Sequence("standard", "1D P 1S P 1NT P 2S", f"spades(hand) >= 5 and {hcp(5, 10)}"),
    Sequence("standard", "1C P 1H P 4H", f"hearts(hand) >= 4 and {hcp(17)}"),
    Sequence("standard", "1S P 1NT P 2H", "hearts(hand) >= 4"),
    Sequence("standard", "1S P 2D P 2S", "spades(hand) >= 5"),
    Sequence("standard", "1D P 2NT", f"{NO_MAJOR} and {hcp(11, 15)}"),
    Sequence("standard", "1S P 4S", f"spades(hand) >= 4 and {hcp(0, 9)}"),
    Sequence("standard", "2H P 2NT", hcp(12)),
    Sequence("standard", "2S P 2NT P 3D", "top2(hand, diamonds) > 0"),
    Sequence("standard", "2NT P 3C P 3H", "hearts(hand) >= 4"),
    Sequence("standard", "1NT P 2H P 3S", f"spades(hand) >= 4 and {hcp(16, 17)}"),
    Sequence("standard", "1NT P 2C P 2S P 3S", f"spades(hand) >= 4 and {hcp(8, 9)}"),
    Sequence("standard", "1NT P 2H P 2S P 3H", "hearts(hand) >= 4 and spades(hand) >= 5"),
    Sequence("standard", "1H X XX", hcp(10)),
    Sequence("standard", "1S 2H", f"hearts(hand) >= 5 and {hcp(9, 18)}"),
    Sequence("standard", "1S X P 3H", f"hearts(hand) >= 4 and {hcp(7, 12)}"),
    Sequence("standard", "1H 2C 3C", "hearts(hand) >= 3"),
    Sequence("standard", "2S X", "spades(hand) <= 2 or hcp(hand) >= 17"),
    Sequence("standard", "1D 1H P 2H", f"hearts(hand) >= 3 and {hcp(5, 11)}"),
    Sequence("standard", "1C 1S X P 2H", "hearts(hand) >= 3"),
    Sequence("standard", "1H P 2NT P 3S P 4NT P 5S", "hascard(hand, QH)"),
    Sequence("two-over-one", "1S P 1NT P 2C P 3S", f"spades(hand) == 3 and {hcp(9, 12)}"),
    Sequence("two-over-one", "1H P 2D P 2H P 3H", f"hearts(hand) >= 2 and {hcp(12)}"),
    Sequence("acol", "1D P 1S P 2NT", hcp(17, 19)),
    Sequence("acol", "1S P 2D P 2NT", hcp(15, 19)),
    Sequence("acol", "2C P 2D", hcp(0, 7)),
    Sequence("precision", "1C P 1NT", f"{hcp(8, 13)} and hearts(hand) < 5 and spades(hand) < 5"),
    Sequence("precision", "1D P 1S P 2S", "spades(hand) >= 3"),
]
