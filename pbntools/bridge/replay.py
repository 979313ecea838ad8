"""Recorded plays, taken through `PlayState` from the opening lead to their last known card."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import CARDS, NO_CARD, RANKS, Cards, Holdings
from pbntools.bridge.contracts import DENOMINATION, Contracts
from pbntools.bridge.play import TRICKS, PlayState, first_cards
from pbntools.bridge.seats import Seats, from_seat, steps_to


@dataclass(frozen=True)
class Replay:
    """The outcome of playing out each board's cards."""

    cards: Cards  # By (board, turn), in the order played. `NO_CARD` from the first unknown on.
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
        leaders = self.players[:, ::4]
        first_seats = steps_to(leaders[:, :1], start=leaders)
        return from_seat(self.cards.reshape(-1, 4), first_seats.ravel()).reshape(-1, TRICKS, 4)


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
    trumps, declarers = DENOMINATION[contracts], declarers.astype(np.int8)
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
    start = PlayState.start(no_deals, DENOMINATION[contracts], declarers.astype(np.int8))
    return _played_out(start, cards, lambda _, card: np.zeros(len(card), dtype=bool))


def _played_out(
    start: PlayState, given: Cards, is_sound: Callable[[PlayState, Cards], NDArray[np.bool_]]
) -> Replay:
    cards = np.full((len(CARDS), len(start)), NO_CARD, dtype=np.int8)
    players = np.zeros_like(cards)
    sound, won = np.zeros((2, len(start)), dtype=np.int8)
    all_known, all_sound = np.ones((2, len(start)), dtype=bool)
    state, rows = start, len(CARDS) * np.arange(len(start))
    cells = given.reshape(-1)
    for turn in range(len(CARDS)):
        seat = turn % 4 if given.ndim == 2 else steps_to(state.to_play, start=start.to_play)
        card = cells.take(rows + (turn - turn % 4 + seat))
        all_known &= card != NO_CARD
        if not all_known.any():
            break
        all_sound &= is_sound(state, card)
        sound += all_sound
        np.copyto(cards[turn], card, where=all_known)
        players[turn], state = state.to_play, state.after(card)
        if turn % 4 == 3:
            np.copyto(won, state.declarers_tricks, where=all_known)
    return Replay(cards.T, players.T, sound, won)


def _hands_shown(cards: Cards, players: Seats) -> Holdings:
    """Return the hands that the play shows. A repeated card belongs to whoever played it first."""
    boards, turns = np.nonzero(cards != NO_CARD)
    _, firsts = np.unique(boards * len(CARDS) + cards[boards, turns], return_index=True)
    boards, turns = boards[firsts], turns[firsts]
    suits, ranks = np.divmod(cards[boards, turns].astype(np.uint16), len(RANKS))
    hands = np.zeros((len(cards), 4, 4), dtype=np.uint16)
    np.add.at(hands, (boards, players[boards, turns], suits), 1 << ranks)
    return hands
