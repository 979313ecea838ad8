"""What the card table shows at one moment. It is made of a `Position`, and so of nothing hidden."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pbntools.board.board import Position
from pbntools.board.moves import chooser_now, hand_to_move, is_bidding, is_over, moves_of
from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.cards import (
    CARD_NAMES,
    CARDS,
    CLUBS,
    DIAMONDS,
    HEARTS,
    RANKS,
    SPADES,
    points,
    ranks_in,
)
from pbntools.bridge.contracts import DENOMINATION, PASSED_OUT
from pbntools.bridge.seats import NOBODY, WEST, clockwise, seat_name, side, steps_to
from pbntools.report.diagram import contract_text, result_text, setting
from pbntools.web.table.meanings import CallMeanings

_PLACES = ("bottom", "left", "top", "right")  # Clockwise from the player.
_BY_COLOUR = (SPADES, HEARTS, CLUBS, DIAMONDS)


class SeatView(NamedTuple):
    place: str
    title: str
    name: str
    suits: list[list[str]] | None  # The cards that are left, or None if they are not seen.
    hcp: int | None  # As it was dealt.
    cards_left: int
    is_vulnerable: bool
    is_to_move: bool


class TrickCard(NamedTuple):
    place: str
    card: str
    has_won: bool


@dataclass(frozen=True)
class CardTable:
    position: Position  # The hands in it are face up.
    meanings: CallMeanings
    # The moves that can be made, each with its address. Those of a practice board are actions.
    moves: Mapping[str, str]
    address_at: Callable[[int], str]  # That of the table after so many moves.
    calls_in_all: int  # In the whole of this line.
    later: list[str]  # The moves to come in it. One that is hidden is empty.
    fork: int | None = None  # The number of moves before this line leaves the real one.
    names: Sequence[str | None] = (None,) * 4
    marks: Mapping[int, str] = field(default_factory=dict)  # Verdicts, by the moves before each.
    flagged: Mapping[str, str] = field(default_factory=dict)  # Some of the `moves`, with verdicts.
    has_actions: bool = False
    is_solved: bool = False  # Double dummy is wanted.
    ending: str = ""  # What to say if no move follows, though the board is not played out.

    @cached_property
    def made(self) -> list[str]:
        return moves_of(self.position)

    @property
    def is_bidding(self) -> bool:
        return is_bidding(self.position)

    @property
    def setting(self) -> list[str]:
        return setting(self.position.auction.dealer, self.position.vulnerability)

    @property
    def contract(self) -> str:
        auction = self.position.auction
        return "" if self.is_bidding else contract_text(auction.contract, auction.declarer)

    @property
    def is_in_play(self) -> bool:
        return self.position.auction.contract > PASSED_OUT

    @property
    def tricks(self) -> tuple[int, int]:
        """Return the tricks of the player's side, and of the other."""
        position = self.position
        won = int(position.state.declarers_tricks[0])
        lost = len(position.played) // 4 - won
        return (
            (won, lost) if side(position.seat) == side(position.auction.declarer) else (lost, won)
        )

    @cached_property
    def seats(self) -> list[SeatView]:
        """Return the four seats, with the player's own last."""
        return [self._seat(clockwise(self.position.seat, steps)) for steps in (2, 1, 3, 0)]

    @property
    def is_crowded(self) -> bool:
        """Tell whether a hand at either side is face up."""
        return any(each.suits is not None for each in self.seats[1:3])

    @property
    def trick(self) -> list[TrickCard]:
        """Return the cards in the middle. A finished trick stays there until the next is led to."""
        if not self.position.played:
            return []
        cards = self.position.tricks[-1]
        winner = self.position.state.leaders[0] if len(cards) == 4 else NOBODY
        return [
            TrickCard(self._place(seat), CARD_NAMES[card], bool(seat == winner))
            for seat, card in cards
        ]

    @property
    def rounds(self) -> list[list[int | None]]:
        """Return the turns of the auction in rows from West, with that of any call to come."""
        auction = self.position.auction
        if auction.dealer == NOBODY or not (auction.calls or self.is_bidding):
            return []
        turns: list[int | None] = [None] * steps_to(auction.dealer, start=WEST)
        turns += range(len(auction.calls) + self.is_bidding)
        return [turns[first : first + 4] for first in range(0, len(turns), 4)]

    @property
    def unseen_cards(self) -> list[str]:
        """Return the cards that can be played for a hand that is face down."""
        is_hidden = hand_to_move(self.position) in self.position.unseen
        cards = [move for move in self.moves if move in CARDS and is_hidden]
        return sorted(cards, key=lambda card: (CARDS[card] // len(RANKS), -CARDS[card]))

    @property
    def turn(self) -> str:
        """Say whose turn it is, or how the board ended."""
        position, seat = self.position, hand_to_move(self.position)
        if position.auction.contract == PASSED_OUT:
            return "The board is passed out."
        if is_over(position):
            tricks = int(position.state.declarers_tricks[0])
            return f"{self.contract} {result_text(position.auction.contract, tricks)}."
        if self.ending or seat == NOBODY:
            return self.ending
        verb = "call" if self.is_bidding else "play" if len(position.played) % 4 else "lead"
        if not (self.has_actions and self.moves):
            return f"{seat_name(seat)} to {verb}."
        return f"Your turn to {verb}{'' if seat == chooser_now(position) else ' from dummy'}."

    def _place(self, seat: int) -> str:
        return _PLACES[steps_to(seat, start=self.position.seat)]

    def _seat(self, seat: int) -> SeatView:
        position = self.position
        is_seen, vulnerability = seat not in position.unseen, position.vulnerability
        gone = [card for who, card in position.play if who == seat] if position.played else []
        role = ", dummy" if seat == position.auction.dummy else ""
        return SeatView(
            self._place(seat),
            seat_name(seat) + role,
            self.names[seat] or "",
            self._suits(seat, gone) if is_seen else None,
            int(points(position.given[seat])) if is_seen else None,
            len(RANKS) - len(gone),
            bool(vulnerability and is_vulnerable(np.array(vulnerability), np.array(seat))),
            seat == hand_to_move(position) and not self.ending,
        )

    def _suits(self, seat: int, gone: Sequence[int]) -> list[list[str]]:
        """Sort a hand as players do, with any trumps first and the colours alternating."""
        trumps = DENOMINATION[self.position.auction.contract]
        first = _BY_COLOUR.index(trumps) if trumps in _BY_COLOUR else 0
        hand = self.position.given[seat].tolist()
        suits = (
            [suit * len(RANKS) + rank for rank in reversed(ranks_in(hand[suit]))]
            for suit in _BY_COLOUR[first:] + _BY_COLOUR[:first]
        )
        return [[CARD_NAMES[card] for card in cards if card not in gone] for cards in suits]
