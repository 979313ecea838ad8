"""A position: the cards that a player has seen, the calls, and the play so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.auction import judge
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS, Calls
from pbntools.bridge.cards import LENGTH, RANKS, Holdings
from pbntools.bridge.contracts import NO_CONTRACT
from pbntools.bridge.seats import NOBODY, clockwise, seated


class Played(NamedTuple):
    seat: int
    card: int

    @property
    def suit(self) -> int:
        return self.card // len(RANKS)

    @property
    def holding(self) -> int:
        """The card alone, as a holding in its suit."""
        return 1 << self.card % len(RANKS)


Trick = tuple[Played, ...]


@dataclass(frozen=True)
class Auction:
    """Legal calls from the dealer on, finished or not. There are none if only a contract is."""

    dealer: int = NOBODY
    calls: tuple[int, ...] = ()
    contract: int = NO_CONTRACT
    declarer: int = NOBODY

    @classmethod
    def of_calls(cls, dealer: int, calls: tuple[int, ...]) -> "Auction":
        if not calls:
            return cls(dealer)
        outcome = judge(np.array([calls], dtype=np.int8))
        declarer = seated(np.array(dealer), outcome.declarer)
        return cls(dealer, calls, int(outcome.contract[0]), int(declarer[0]))

    @property
    def codes(self) -> Calls:
        return np.array(self.calls, dtype=np.int8)

    @property
    def text(self) -> str:
        return " ".join(CALLS[call] for call in self.calls)

    def seat_at(self, turn: int) -> int:
        return clockwise(self.dealer, turn)


@dataclass(frozen=True, eq=False)
class Position:
    seat: int  # Whose view it is. The other side are the opponents.
    given: Holdings  # By (seat, suit), as dealt: whole hands, and any predealt cards.
    auction: Auction
    vulnerability: int | None  # An index into `VULNERABILITIES`. With calls there always is one.
    tricks: tuple[Trick, ...]  # The last may be unfinished.

    def to_score(self) -> "Position":
        """With nobody vulnerable, unless somebody is said to be."""
        return replace(self, vulnerability=self.vulnerability or VULNERABILITIES.index("None"))

    @property
    def play(self) -> list[Played]:
        return [played for trick in self.tricks for played in trick]

    @cached_property
    def unseen(self) -> list[int]:
        """The seats whose hands were not given whole."""
        return [seat for seat in range(4) if LENGTH[self.given[seat]].sum() < 13]

    @cached_property
    def cards(self) -> Holdings:
        """All whose place is known, by (seat, suit)."""
        cards = self.given.copy()
        for played in self.play:
            cards[played.seat, played.suit] |= played.holding
        return cards

    @cached_property
    def shown_out(self) -> NDArray[np.bool_]:
        """By (seat, suit), who has failed to follow."""
        shown_out = np.zeros((4, 4), dtype=bool)
        for led, *others in self.tricks:
            for played in others:
                shown_out[played.seat, led.suit] |= played.suit != led.suit
        return shown_out
