"""All that has happened in the open on some boards: the auction, and the play so far."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from pbntools.bridge.calls import DOUBLE, FIRST_BID, LEVEL, NO_CALL, PASS, STRAIN, STRAINS, Calls
from pbntools.bridge.cards import NO_CARD, RANKS, Cards, Holdings
from pbntools.bridge.contracts import DENOMINATION, Contracts
from pbntools.bridge.play import PlayState
from pbntools.bridge.seats import PARTNER, Seats, clockwise, from_seat, side, steps_to
from pbntools.models.flags import Flags, Numbers, at_least, one_hot

# What a player may have done in a suit.
DEEDS = LED, OPENED, SHOWED_OUT, RUFFED, DISCARDED, DISCARDED_FIRST, WON_LATEST = range(7)

_NOTRUMP = STRAINS.index("NT")
_AS_STRAINS = np.arange(4)[::-1]  # By suit.


@dataclass(frozen=True, eq=False)
class PlayHistory:
    """Boards with the same number of cards played. Only `state.hands` holds anything hidden."""

    state: PlayState
    contracts: Contracts
    signals: Numbers  # The defenders' method.
    calls_by_seat: Flags  # By (board, seat, feature).
    calls_by_suit: Flags  # By (board, seat, suit, feature).
    played: Holdings  # By (board, seat, suit). The current trick's cards are among them.
    first_played: Holdings  # The first of those cards.
    latest_played: Holdings
    deeds: Flags  # By (board, seat, suit, one of `DEEDS`).
    leads: Cards  # By (board, trick), the card led.
    leaders: Seats  # By (board, trick).

    @classmethod
    def start(
        cls,
        deals: Holdings,
        contracts: Contracts,
        declarers: Seats,
        dealers: Seats,
        calls: Calls,
        signals: Numbers,
    ) -> Self:
        """Return the history before the opening lead. An unknown auction is all `NO_CALL`."""
        count, none = len(deals), np.zeros_like(deals)
        by_seat, by_suit = (
            from_seat(part, steps_to(np.zeros_like(dealers), start=dealers)) for part in _of(calls)
        )
        state = PlayState.start(deals, DENOMINATION[contracts], declarers)
        deeds = np.zeros((count, 4, 4, len(DEEDS)), dtype=bool)
        no_tricks = np.empty((count, 0), dtype=np.int8)
        return cls(
            state, contracts, signals, by_seat, by_suit, none, none, none, deeds, *[no_tricks] * 2
        )

    def __len__(self) -> int:
        return len(self.state)

    def only(self, rows: Numbers | Flags) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def dummies(self) -> Seats:
        return clockwise(self.state.declarers, PARTNER)

    @property
    def choosers(self) -> Seats:
        """Return who chooses the next card. Declarer chooses dummy's."""
        to_play = self.state.to_play
        return np.where(to_play == self.dummies, self.state.declarers, to_play)

    def after(self, cards: Cards) -> Self:
        """Return the history once each board's card is played."""
        state, boards = self.state.after(cards), np.arange(len(self))
        seats, (suits, ranks) = self.state.to_play, np.divmod(cards, len(RANKS))
        place, card = (boards, seats, suits), (1 << ranks.astype(np.uint16)).astype(np.uint16)
        played, first, latest = (
            self.played.copy(),
            self.first_played.copy(),
            self.latest_played.copy(),
        )
        first[place] = np.where(played[place], first[place], card)
        played[place] |= card
        latest[place] = card

        deeds, leads, leaders = self.deeds.copy(), self.leads, self.leaders
        if not self.state.trick.shape[1]:
            leads, leaders = np.column_stack([leads, cards]), np.column_stack([leaders, seats])
            deeds[*place, OPENED] |= ~deeds[boards, :, suits, LED].any(axis=1)
            deeds[*place, LED] = True
        led = leads[:, -1] // len(RANKS)
        ruffs = (suits != led) & (suits == state.trumps)
        discards = (suits != led) & ~ruffs
        deeds[boards, seats, led, SHOWED_OUT] |= suits != led
        deeds[boards, seats, led, RUFFED] |= ruffs
        deeds[*place, DISCARDED_FIRST] |= discards & ~deeds[boards, seats, :, DISCARDED].any(axis=1)
        deeds[*place, DISCARDED] |= discards
        if not state.trick.shape[1]:
            deeds[boards, :, led, WON_LATEST] = one_hot(state.leaders, 4)
        return replace(
            self,
            state=state,
            played=played,
            first_played=first,
            latest_played=latest,
            deeds=deeds,
            leads=leads,
            leaders=leaders,
        )

    def turns(self, plays: Cards) -> Iterator[tuple[Numbers, Self, Cards]]:
        """Yield, turn by turn, the boards whose play goes on, their history and their next card."""
        live, history = np.arange(len(self)), self
        for cards in plays.T:
            going = np.flatnonzero(cards[live] != NO_CARD)
            if not len(going):
                return
            live, history = live[going], history.only(going)
            yield live, history, cards[live]
            history = history.after(cards[live])

    @property
    def is_declaring(self) -> Flags:
        return np.asarray(side(self.state.to_play) == side(self.state.declarers))


def _of(calls: Calls) -> tuple[Flags, Flags]:
    """Return what each player did in the auction, and in each suit. Seats count from the dealer."""
    calls = np.pad(calls, ((0, 0), (0, 4 - calls.shape[1] % 4)), constant_values=NO_CALL)
    standing = np.maximum.accumulate(calls, axis=1)

    def by_seat(by_turn: Numbers) -> Numbers:
        return by_turn.reshape(len(calls), -1, 4).swapaxes(1, 2)

    made, is_opened = by_seat(calls), by_seat(standing) >= FIRST_BID
    is_bid, levels = made >= FIRST_BID, LEVEL[made]
    first = np.take_along_axis(made, is_bid.argmax(axis=2)[..., None], axis=2)[..., 0]
    first = np.where(is_bid.any(axis=2), first, NO_CALL)
    opening = np.where(first == NO_CALL, np.int8(127), first).min(axis=1, keepdims=True)
    strains = one_hot(STRAIN[made], len(STRAINS))  # By (board, seat, round, strain).
    at_levels = [(strains & (levels.clip(max=4) == n)[..., None]).any(axis=2) for n in range(1, 5)]
    doubled = one_hot(np.where(made == DOUBLE, STRAIN[by_seat(standing)], -1), len(STRAINS))
    of_seat = [
        (made != NO_CALL).any(axis=2),
        first == opening,
        first == FIRST_BID,  # One club is often artificial.
        (made == DOUBLE).any(axis=2),
        ((made == PASS) & ~is_opened).any(axis=2),
        STRAIN[first] == _NOTRUMP,
        *(at_level[..., _NOTRUMP] for at_level in at_levels),
        *np.moveaxis(at_least(LEVEL[first], 2, 3), 2, 0),
        *np.moveaxis(at_least(is_bid.sum(axis=2), 1, 3), 2, 0),
    ]
    of_strain = [
        *at_levels,
        np.roll(at_levels[0] | at_levels[1], 1, axis=2),  # A transfer names the strain below.
        strains.sum(axis=2) >= 2,
        one_hot(STRAIN[first], len(STRAINS)),
        doubled.any(axis=2),
    ]
    return np.stack(of_seat, axis=2), np.stack(of_strain, axis=3)[:, :, _AS_STRAINS]
