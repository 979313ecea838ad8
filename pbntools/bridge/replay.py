"""Recorded plays, taken through `PlayState` from the opening lead to their last known card."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import CARDS, NO_CARD, RANKS, Cards, Holdings
from pbntools.bridge.contracts import DENOMINATION, Contracts
from pbntools.bridge.play import TRICKS, PlayState, first_cards
from pbntools.bridge.seats import Seats, steps_to


@dataclass(frozen=True)
class Replay:
    """What came of playing out each board's cards."""

    cards: (
        Cards  # By (board, turn), in the order played. From the first unknown card on, `NO_CARD`.
    )
    players: Seats  # By (board, turn), the hand that each of those cards came from.
    sound: NDArray[np.integer]  # How many cards precede the first that the Laws do not allow.
    declarers_tricks: NDArray[np.integer]  # Of the tricks whose four cards are known.

    @property
    def lengths(self) -> NDArray[np.integer]:
        """Count each board's known cards, sound or not."""
        return np.asarray((self.cards != NO_CARD).sum(axis=1))

    @property
    def sound_cards(self) -> Cards:
        """Return the cards by (board, turn), as far as they are sound."""
        return first_cards(self.cards, self.sound)

    def by_seat(self) -> Cards:
        """Return the cards by (board, trick, seat), from the opening leader round."""
        tricks = np.full((len(self.cards), TRICKS, 4), NO_CARD, dtype=np.int8)
        boards, turns = np.nonzero(self.cards != NO_CARD)
        seats = steps_to(self.players, start=self.players[:, :1])[boards, turns]
        tricks[boards, turns // 4, seats] = self.cards[boards, turns]
        return tricks


def replay(
    deals: Holdings,
    contracts: Contracts,
    declarers: Seats,
    cards: Cards,
    *,
    allow_revokes: bool = False,
) -> Replay:
    """Play out cards that are by (board, turn), or else laid out as `Replay.by_seat` gives them.

    A deal that is unknown holds no cards. Each player is then taken to hold what that player plays.
    """
    trumps = DENOMINATION[contracts]
    is_sound = PlayState.holds if allow_revokes else PlayState.allows
    played = _played_out(PlayState.start(deals, trumps, declarers), cards, is_sound)
    hidden = np.flatnonzero(~deals.any(axis=(1, 2)) & (played.cards[:, 0] != NO_CARD))
    if len(hidden):
        shown = _hands_shown(played.cards[hidden], played.players[hidden])
        start = PlayState.start(shown, trumps[hidden], declarers[hidden])
        played.sound[hidden] = _played_out(start, cards[hidden], is_sound).sound
    return played


def replay_unchecked(contracts: Contracts, declarers: Seats, cards: Cards) -> Replay:
    """Find who played each card and who won each trick, with no deal. No card counts as sound."""
    no_deals = np.zeros((len(cards), 4, 4), dtype=np.uint16)
    start = PlayState.start(no_deals, DENOMINATION[contracts], declarers)
    return _played_out(start, cards, lambda _, card: np.zeros(len(card), dtype=bool))


def _played_out(
    start: PlayState, given: Cards, is_sound: Callable[[PlayState, Cards], NDArray[np.bool_]]
) -> Replay:
    cards = np.full((len(CARDS), len(start)), NO_CARD, dtype=np.int8)
    players, allowed = np.zeros_like(cards), np.zeros(cards.shape, dtype=bool)
    won = np.zeros((1 + TRICKS, len(start)), dtype=np.int8)
    state, boards = start, np.arange(len(start))
    for turn in range(len(CARDS)):
        if given.ndim == 2:
            card = given[:, turn]
        else:
            card = given[boards, turn // 4, steps_to(state.to_play, start=start.to_play)]
        cards[turn], players[turn], allowed[turn] = card, state.to_play, is_sound(state, card)
        if (card == NO_CARD).all():
            break
        state = state.after(card)
        won[state.cards_played // 4] = state.declarers_tricks
    lengths = np.logical_and.accumulate(cards != NO_CARD).sum(axis=0)
    sound = np.logical_and.accumulate(allowed).sum(axis=0)
    return Replay(first_cards(cards.T, lengths), players.T, sound, won[lengths // 4, boards])


def _hands_shown(cards: Cards, players: Seats) -> Holdings:
    """Return the hands that the play shows. A repeated card belongs to whoever played it first."""
    boards, turns = np.nonzero(cards != NO_CARD)
    _, firsts = np.unique(boards * len(CARDS) + cards[boards, turns], return_index=True)
    boards, turns = boards[firsts], turns[firsts]
    suits, ranks = np.divmod(cards[boards, turns].astype(np.uint16), len(RANKS))
    hands = np.zeros((len(cards), 4, 4), dtype=np.uint16)
    np.add.at(hands, (boards, players[boards, turns], suits), 1 << ranks)
    return hands
