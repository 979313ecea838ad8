"""A board, and the one rule for what each of its players may see."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.auction import judge
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS, Calls
from pbntools.bridge.cards import CARD_NAMES, LENGTH, NO_CARDS, RANKS, Holdings, hand_text
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION, NO_CONTRACT
from pbntools.bridge.play import PlayState
from pbntools.bridge.seats import NOBODY, PARTNER, SEAT_NAMES, SEATS, clockwise, seat_name, seated


class PlayedCard(NamedTuple):
    seat: int
    card: int

    @property
    def suit(self) -> int:
        return self.card // len(RANKS)

    @property
    def holding(self) -> int:
        """Return the card alone, as a holding in its suit."""
        return 1 << self.card % len(RANKS)


@dataclass(frozen=True)
class Auction:
    """Legal calls from the dealer on, finished or not. If only a contract is known, it has none."""

    dealer: int = NOBODY
    calls: tuple[int, ...] = ()
    contract: int = NO_CONTRACT
    declarer: int = NOBODY
    alerts: tuple[tuple[int, str], ...] = ()  # A record's explanations, each with its turn from 0.

    @classmethod
    def of_calls(
        cls, dealer: int, calls: tuple[int, ...], alerts: Iterable[tuple[int, str]] = ()
    ) -> "Auction":
        if not calls:
            return cls(dealer)
        outcome = judge(np.array([calls], dtype=np.int8))
        declarer = seated(np.array(dealer), outcome.declarer)
        alerts = tuple((turn, text) for turn, text in alerts if 0 <= turn < len(calls))
        return cls(dealer, calls, int(outcome.contract[0]), int(declarer[0]), alerts)

    @property
    def codes(self) -> Calls:
        return np.array(self.calls, dtype=np.int8)

    @property
    def text(self) -> str:
        return " ".join(CALLS[call] for call in self.calls)

    @property
    def dummy(self) -> int:
        return NOBODY if self.declarer == NOBODY else clockwise(self.declarer, PARTNER)

    def seat_at(self, turn: int) -> int:
        return clockwise(self.dealer, turn)


@dataclass(frozen=True, eq=False)
class Board:
    """All that is known of one table: some or all of the hands, the auction and the play."""

    given: Holdings  # By (seat, suit), as dealt: whole hands, and any predealt cards.
    auction: Auction
    vulnerability: int | None  # An index into `VULNERABILITIES`.
    played: tuple[int, ...]  # The cards in the order played. There are none without a declarer.

    def seen_by(
        self, seat: int, *, calls: int | None = None, cards: int = 0, with_partner: bool = False
    ) -> "Position":
        """Return what one player knows after so many calls (all, if None) and so many cards.

        That is their own hand, the calls and cards so far, and dummy once the lead has been made.
        `with_partner` lays partner's hand down too, for a pair who are going over their bidding.
        """
        auction = self.auction
        if calls is not None and calls < len(auction.calls):
            auction = Auction.of_calls(auction.dealer, auction.calls[:calls], auction.alerts)
            cards = 0
        in_view = [seat]
        if cards and self.played:
            in_view.append(auction.dummy)
        elif with_partner:
            in_view.append(clockwise(seat, PARTNER))
        whole = [each for each in in_view if each not in self.unseen]
        hands = NO_CARDS.copy()
        hands[whole] = self.given[whole]
        return Position(hands, auction, self.vulnerability, self.played[:cards], seat)

    @cached_property
    def unseen(self) -> list[int]:
        """Return the seats whose hands were not given whole."""
        return [seat for seat in range(4) if LENGTH[self.given[seat]].sum() < 13]

    def states(self, deals: Holdings) -> list[PlayState]:
        """Return the state of play before each card and after the last, were these the deals."""
        trumps, declarer = DENOMINATION[self.auction.contract], np.array(self.auction.declarer)
        start = PlayState.start(deals, trumps, declarer)
        return list(accumulate(map(np.array, self.played), PlayState.after, initial=start))

    @property
    def state(self) -> PlayState:
        """Return where the play stands now, with only the cards whose place is known."""
        return self._states[-1]

    @cached_property
    def _states(self) -> list[PlayState]:
        return self.states(self.given[None])

    @property
    def next_chooser(self) -> int:
        """Return who chooses the next card. Declarer chooses dummy's."""
        return self._choosing_for(int(self.state.to_play[0]))

    @cached_property
    def play(self) -> list[PlayedCard]:
        """Return the cards in the order played, with who played each."""
        turns = zip(self._states, self.played, strict=False)
        return [PlayedCard(int(state.to_play[0]), card) for state, card in turns]

    def chooser(self, turn: int) -> int:
        """Return who chose the card at this turn, the lead's being 0. Declarer chooses dummy's."""
        return self._choosing_for(self.play[turn].seat)

    def _choosing_for(self, seat: int) -> int:
        return self.auction.declarer if seat == self.auction.dummy else seat

    @property
    def tricks(self) -> list[list[PlayedCard]]:
        """Return the cards played, trick by trick. The last trick may be unfinished."""
        return [self.play[first : first + 4] for first in range(0, len(self.play), 4)]

    @cached_property
    def cards(self) -> Holdings:
        """Return all the cards whose place is known, by (seat, suit)."""
        cards = self.given.copy()
        for played in self.play:
            cards[played.seat, played.suit] |= played.holding
        return cards

    @cached_property
    def shown_out(self) -> NDArray[np.bool_]:
        """Tell, by (seat, suit), who has failed to follow."""
        shown_out = np.zeros((4, 4), dtype=bool)
        for led, *others in self.tricks:
            for played in others:
                shown_out[played.seat, led.suit] |= played.suit != led.suit
        return shown_out

    def in_one_line(self) -> str:
        """Return the hands, calls and play as text, for a frame to say what it is about."""
        auction = self.auction
        said = [self._hand(seat) for seat in range(4) if self.given[seat].any()]
        if auction.calls:
            said += [f"dealer {SEATS[auction.dealer]}", auction.text]
        elif auction.declarer != NOBODY:
            said.append(self._contract)
        if self.vulnerability is not None:
            said.append(f"vulnerable {VULNERABILITIES[self.vulnerability]}")
        if self.played:
            said.append(f"play {self._play}")
        return "; ".join(said)

    def as_options(self) -> dict[str, Any]:
        """Return the options, other than the hands, with which a user would type this board."""
        auction = self.auction
        is_bare = not auction.calls and auction.declarer != NOBODY
        return {
            "dealer": None if auction.dealer == NOBODY else SEATS[auction.dealer],
            "vulnerable": (None, "NS", "EW", "all")[self.vulnerability or 0],
            "calls": auction.text.replace("Pass", "P") or None,
            "contract": self._contract if is_bare else None,
            "play": self._play or None,
        }

    def _hand(self, seat: int) -> str:
        return f"{SEAT_NAMES[seat]} {hand_text(self.given[seat])}"

    @property
    def _contract(self) -> str:
        return f"{CONTRACTS[self.auction.contract]}:{SEATS[self.auction.declarer]}"

    @property
    def _play(self) -> str:
        return " ".join(CARD_NAMES[card] for card in self.played)


@dataclass(frozen=True, eq=False, repr=False)
class Position(Board):
    """What one player knows of a board. `pbntools.position` makes one, and it never changes.

    Give it in place of the records to `locate`, `lead`, `advise`, `compare`, `suit_play`,
    `chance` or `simulate`. Its attributes and methods are private.
    """

    seat: int  # Whose view it is. The other side are the opponents.

    def __repr__(self) -> str:
        return f"<{seat_name(self.seat)}'s position: {self.in_one_line()}>"

    def can_tell(self, turn: int) -> bool:
        """Tell whether a card can be evidence: it came from an unseen hand, or one chose it."""
        return self.play[turn].seat in self.unseen or self.chooser(turn) in self.unseen

    def to_score(self) -> "Position":
        """Return this position with nobody vulnerable, unless somebody is said to be."""
        return replace(self, vulnerability=self.vulnerability or VULNERABILITIES.index("None"))

    def as_options(self) -> dict[str, Any]:
        """Return the options with which a user would type this position."""
        seats = sorted(set(range(4)) - set(self.unseen), key=lambda seat: seat != self.seat)
        return {"hand": [self._hand(seat) for seat in seats], **super().as_options()}
