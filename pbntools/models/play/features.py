"""What the player who is to choose a card can see, as true-or-false features.

That is the player's own hand, dummy, the auction and the cards played. A suit's features depend on
no other suit of the closed hand, so deals that share a holding can share the work. Seats count
clockwise from the hand that is to play. A model's file depends on these features and their order.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pbntools.bridge import contracts
from pbntools.bridge.cards import (
    BELOW,
    HOLDS,
    LENGTH,
    NOTRUMP,
    RANKS,
    SMALL_CARDS,
    UP_TO,
    WHOLE_SUIT,
    Holdings,
    holding,
    points,
)
from pbntools.bridge.play import TRICKS, winning_turn
from pbntools.bridge.seats import LHO, PARTNER, RHO, from_seat, steps_to
from pbntools.models.flags import Flags, Numbers, at_least, one_hot, side_by_side
from pbntools.models.play.history import LED, PlayHistory

_SUITS = np.arange(4)
_ALL = np.uint16(WHOLE_SUIT)
_RANK_BITS = (1 << np.arange(len(RANKS))).astype(np.uint16)
# By (holding, n): its nth highest card and its nth lowest, each alone in a holding.
_FROM_TOP: Holdings = np.sort(HOLDS * _RANK_BITS, axis=1)[:, ::-1].copy()
_FROM_BOTTOM: Holdings = np.sort(np.where(HOLDS, _RANK_BITS, _ALL + 1), axis=1) & _ALL
_HIGHEST, _LOWEST = _FROM_TOP[:, 0].copy(), _FROM_BOTTOM[:, 0].copy()
_ABOVE: Holdings = _ALL & ~UP_TO  # By holding: every rank above its highest card.


@dataclass(frozen=True, eq=False)
class Sight:
    """The boards of a history, each as it is seen by whoever chooses the next card."""

    history: PlayHistory
    is_void: Flags  # Whether the hand that is to play has none of the suit led.

    def table_features(self) -> Flags:
        """Return the features that belong to no suit, by (board, feature). All are public."""
        history, state, count = self.history, self.history.state, len(self.history)
        turn, done = state.trick.shape[1], TRICKS - state.tricks_left
        role = steps_to(state.to_play, start=state.declarers)
        needed = contracts.TRICKS_NEEDED[history.contracts] - state.declarers_tricks
        dummy = self._in_dummy
        dummys_lengths = np.pad(LENGTH[dummy], ((0, 0), (0, 1)))
        trumps_played = np.pad(LENGTH[_joined(history.played)], ((0, 0), (0, 1)))
        boards, leaders = np.arange(count), _latest(history.leaders[:, :done], 1)
        return side_by_side(
            one_hot(role, 4),
            one_hot(np.full(count, turn), 4),
            one_hot(4 * role + turn, 16),
            history.is_declaring,
            np.full(count, state.cards_played == 0),
            at_least(np.full(count, done), 1, 11),
            at_least(contracts.LEVEL[history.contracts], 2, 7),
            state.trumps == NOTRUMP,
            contracts.DOUBLED[history.contracts] > 0,
            at_least(needed, 1, 10),
            at_least(state.tricks_left - needed + 1, 1, 6),  # What the defenders need.
            one_hot(self._winner, 4),
            self.is_void,
            (self._best.any(axis=1) & ~(self._is_led & (self._best > 0)).any(axis=1)),  # A ruff.
            (self._is_led & self._is_trumps).any(axis=1),
            one_hot(np.where(leaders < 0, -1, steps_to(leaders, start=state.to_play)), 4),
            at_least(dummys_lengths[boards, state.trumps], 1, 4),
            at_least((LENGTH[dummy] * self._is_led).sum(axis=1), 1, 3),
            at_least(trumps_played[boards, state.trumps] // 2, 1, 5),
            at_least(points(dummy) // 3, 1, 5),
            one_hot(history.signals, 2),
            self._from_player(history.calls_by_seat),
        )

    def suit_features(self) -> Flags:
        """Return the features of each suit, by (board, suit, feature)."""
        parts = [*self._holding_features(), *self._play_features(), *self._trick_features()]
        parts.append(self._from_player(self.history.calls_by_suit).swapaxes(1, 2))
        count = len(self.history)
        return np.concatenate([part.reshape(count, 4, -1) for part in parts], axis=2)

    def card_marks(self) -> Holdings:
        """Return, by (board, suit, mark), the cards that have each mark, such as being lowest.

        A card's score is the sum of what the network gives for each of its marks.
        """
        own, other, unseen, live = self._own, self._other, self._unseen, self._live
        dealt = own | self._played[..., 0]
        winners, small = own & self._winners, own & np.uint16(SMALL_CARDS)
        over_other, over_unseen = own & _ABOVE[other], own & _ABOVE[unseen]
        over_most = own & _ABOVE[unseen ^ _HIGHEST[unseen]]
        parted_by = live & ~own
        marks = [
            own,
            *_touching(own, parted_by),
            *_touching(own, parted_by & ~self._seen[..., PARTNER]),
            *_touching(own, unseen),
            own & BELOW[parted_by & _ABOVE[_LOWEST[own]]],  # As good as the lowest.
            own & _ABOVE[parted_by & BELOW[_HIGHEST[own]]],  # As good as the highest.
            winners,
            _LOWEST[winners],
            _HIGHEST[own & ~winners],
            _LOWEST[winners & over_other],
            _LOWEST[winners & over_unseen],
            _LOWEST[winners & over_most],
            over_other,
            own & _ABOVE[_LOWEST[other]],
            over_unseen,
            over_most,
            own & BELOW[unseen],
            _HIGHEST[small],
            _HIGHEST[own & BELOW[holding("9")]],
            own & BELOW[self._from_player(self.history.latest_played)[:, 0]],
        ]
        by_order = [
            _FROM_TOP[live, :5],
            _FROM_TOP[own, :4],
            _FROM_BOTTOM[own, :3],
            _FROM_TOP[dealt, 2:5],
            np.broadcast_to(_RANK_BITS, (*own.shape, len(RANKS))),
        ]
        return np.concatenate([np.stack(marks, axis=2), *by_order], axis=2)

    def _holding_features(self) -> list[Flags]:
        own, other, unseen, seen = self._own, self._other, self._unseen, self._seen
        played, ours = self._played, own | seen[..., PARTNER]
        theirs = unseen | seen[..., LHO] | seen[..., RHO]
        dealt = LENGTH[own | played[..., 0]]
        others_dealt = LENGTH[other] + (LENGTH[played] * self._is_seen[:, None])[..., 1:].sum(
            axis=2
        )
        owners = np.concatenate([seen, unseen[..., None], self._best[..., None]], axis=2)
        return [
            owners[..., None] & _FROM_TOP[self._live, None, :8] > 0,
            HOLDS.take(own, axis=0),
            HOLDS.take(other, axis=0),
            at_least(LENGTH[own], 1, 7),
            at_least(LENGTH[other], 1, 6),
            at_least(LENGTH[unseen], 1, 9),
            at_least(dealt, 2, 7),
            dealt % 2 == 1,
            LENGTH[own] % 2 == 1,
            at_least(others_dealt, 2, 5),
            LENGTH[own] > LENGTH[other],
            LENGTH[own] < LENGTH[other],
            at_least(LENGTH[own & _ABOVE[theirs]], 1, 3),
            at_least(LENGTH[ours & _ABOVE[theirs]], 1, 5),
        ]

    def _play_features(self) -> list[Flags]:
        history, played = self.history, self._played
        first = self._from_player(history.first_played).swapaxes(1, 2)
        latest = self._from_player(history.latest_played).swapaxes(1, 2)
        done = history.leads[:, : TRICKS - history.state.tricks_left] // len(RANKS)
        # A signal is high or low only beside the cards that are still missing.
        missing_below = LENGTH[self._unseen[..., None] & BELOW[first[..., 1:]]] * (
            first[..., 1:] > 0
        )
        return [
            HOLDS[:, RANKS.index("T") :].take(played, axis=0),
            HOLDS[:, : RANKS.index("T")].take(played[..., 0], axis=0),
            at_least(LENGTH[played], 1, 3),
            first[..., None] >= np.array([holding(rank) for rank in "468T"]),
            latest < first,
            at_least(missing_below, 1, 2),
            self._from_player(history.deeds).swapaxes(1, 2),
            at_least((done[:, None] == _SUITS[:, None]).sum(axis=2), 1, 3),
            _latest(history.leads[:, :1], 1)[:, None] // len(RANKS) == _SUITS,
            _latest(done, 1)[:, None] == _SUITS,
            _latest(done, 2)[:, None] == _SUITS,
            np.asarray(history.deeds[..., LED].any(axis=1)),
        ]

    def _trick_features(self) -> list[Flags]:
        return [
            self._is_led,
            self._is_trumps,
            np.broadcast_to(_SUITS < 2, self._own.shape),  # A major.
            self._in_trick[..., 1:, None] >= np.array([holding(rank) for rank in "259TJQKA"]),
            self._own & self._winners > 0,
            self._own & ~self._winners > 0,
            self._other & self._winners > 0,
            at_least(LENGTH[self._unseen & self._winners], 1, 3),
        ]

    def _from_player(self, by_seat: np.ndarray) -> np.ndarray:
        return from_seat(by_seat, self.history.state.to_play)

    @cached_property
    def _is_seen(self) -> Flags:
        """Tell, by (board, seat), which hands the chooser can see."""
        history = self.history
        is_dummy_down = history.state.cards_played > 0
        seen = one_hot(history.choosers, 4) | one_hot(history.dummies, 4) & is_dummy_down
        return self._from_player(seen)

    @cached_property
    def _seen(self) -> Holdings:
        """Return the cards in those hands, by (board, suit, seat). No other hand is ever read."""
        hands = self._from_player(self.history.state.hands)
        return np.asarray((hands * self._is_seen[..., None]).swapaxes(1, 2))

    @cached_property
    def _in_dummy(self) -> Holdings:
        history = self.history
        dummy = steps_to(history.dummies, start=history.state.to_play)
        return np.asarray(self._seen[np.arange(len(history)), :, dummy])

    @cached_property
    def _own(self) -> Holdings:
        """Return the hand that the card is to come from, by (board, suit)."""
        return np.ascontiguousarray(self._seen[..., 0])

    @cached_property
    def _other(self) -> Holdings:
        """Return the other hand that is in view."""
        return np.asarray(self._seen[..., LHO] | self._seen[..., PARTNER] | self._seen[..., RHO])

    @cached_property
    def _played(self) -> Holdings:
        return self._from_player(self.history.played).swapaxes(1, 2)

    @cached_property
    def _unseen(self) -> Holdings:
        return np.asarray(_ALL & ~(self._own | self._other | _joined(self.history.played)))

    @cached_property
    def _live(self) -> Holdings:
        """Return the cards that were still held when this trick began."""
        in_trick = _joined(self._in_trick.swapaxes(1, 2))
        return np.asarray(self._own | self._other | self._unseen | in_trick)

    @cached_property
    def _in_trick(self) -> Holdings:
        """Return the cards of this trick, by (board, suit, seat)."""
        trick, boards = self.history.state.trick, np.arange(len(self.history))
        cards = np.zeros((len(boards), 4, 4), dtype=np.uint16)
        for seat, played in enumerate(trick.T, start=4 - trick.shape[1]):
            suits, ranks = np.divmod(played, len(RANKS))
            cards[boards, suits, seat] = _RANK_BITS[ranks]
        return cards

    @cached_property
    def _winner(self) -> Numbers:
        """Return the seat that is winning this trick so far, or -1 before the lead to it."""
        state = self.history.state
        if not (turn := state.trick.shape[1]):
            return np.full(len(state), -1)
        return np.asarray(4 - turn + winning_turn(state.trick, state.trumps))

    @cached_property
    def _best(self) -> Holdings:
        """Return the card that is winning this trick so far, by (board, suit)."""
        return np.asarray(self._in_trick[np.arange(len(self.history)), :, self._winner])

    @cached_property
    def _winners(self) -> Holdings:
        """Return, by (board, suit), the ranks that would beat it."""
        can_win = (self._best > 0) | self._is_trumps | (self._winner < 0)[:, None]
        return np.asarray(_ABOVE[self._best] * can_win)

    @cached_property
    def _is_led(self) -> Flags:
        led = _latest(self.history.state.trick[:, :1], 1)
        return np.asarray(led[:, None] // len(RANKS) == _SUITS)

    @cached_property
    def _is_trumps(self) -> Flags:
        return np.asarray(self.history.state.trumps[:, None] == _SUITS)


def _joined(by_seat: Holdings) -> Holdings:
    """Put four hands' cards together, from (board, seat, suit) to (board, suit)."""
    return np.asarray(by_seat[:, 0] | by_seat[:, 1] | by_seat[:, 2] | by_seat[:, 3])


def _latest(by_trick: Numbers, back: int) -> Numbers:
    """Return each row's last value, its last but one and so on, or -1 if it has too few."""
    return by_trick[:, -back] if by_trick.shape[1] >= back else np.full(len(by_trick), -1)


def _touching(own: Holdings, parted_by: Holdings) -> tuple[Holdings, Holdings]:
    """Return a holding's cards that have an equal above them, and those that have one below."""
    gaps = _ALL & ~(own | parted_by)
    upward, downward = own << 1, own >> 1
    for _ in RANKS[2:]:
        upward, downward = upward | (upward & gaps) << 1, downward | (downward & gaps) >> 1
    return np.asarray(own & downward), np.asarray(own & upward)
