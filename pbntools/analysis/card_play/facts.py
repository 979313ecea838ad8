"""A row for each card of some plays, and the facts about it that conditions can name."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.card_play.plays import Plays
from pbntools.bridge.cards import CARDS, LENGTH, NO_CARD, NOTRUMP, RANKS, Cards, Holdings
from pbntools.bridge.play import ACTIONS, TRICKS, winning_turn
from pbntools.bridge.seats import PARTNER, SEAT_NAMES, Seats, clockwise, steps_to
from pbntools.query.card_words import SOLVED_WORDS
from pbntools.query.conditions import (
    CARD_PLAYERS,
    HAND,
    CardFact,
    Condition,
    Count,
    Fact,
    Tricks,
    Value,
)
from pbntools.query.where import fact_reader, seats_of

# The roles of the four seats, clockwise from declarer.
ROLES_IN_PLAY = ("declarer", "leader", "dummy", "third")

Mask = NDArray[np.bool_]
Numbers = NDArray[np.integer]

_NUMBERS = np.arange(len(CARDS), dtype=np.int8)
_LEAD, _FOLLOW, _RUFF, _DISCARD = np.arange(len(ACTIONS), dtype=np.int8)


class CardFacts:
    """Each fact is an array with a place for each card, in order. It is made when first wanted.

    A `CardFact` of the condition language is the attribute that has its name.
    """

    def __init__(self, plays: Plays) -> None:
        self.plays = plays
        self.rows = np.repeat(np.arange(len(plays.cards), dtype=np.int32), plays.lengths)
        self._of_records = fact_reader(plays.records)

    def __len__(self) -> int:
        return len(self.rows)

    def in_records(self, cards: Mask) -> Mask:
        """Tell which records have one of these cards."""
        return np.asarray(np.bincount(self.rows[cards], minlength=len(self.plays.cards)) > 0)

    def value_of(self, condition: Condition) -> Value:
        numbers, known = condition.evaluate(self._read)
        return Value(np.broadcast_to(numbers, len(self)), known)

    def series(self, fact: Fact | Condition, dtype: Any = None) -> pl.Series:
        """Return a fact or a condition's value for each card, with null where it is unknown."""
        value = self.value_of(fact) if isinstance(fact, Condition) else self._read(fact)
        column = pl.Series(np.array(value.numbers)).cast(dtype or pl.Int64, strict=False)
        return column if value.known is None else column.set(pl.Series(~value.where_known()), None)

    def _read(self, fact: Fact) -> Value:
        if isinstance(fact, CardFact):
            found = getattr(self, fact.name)
            numbers, known = (
                found(fact.player) if callable(found) else (found, self._known(fact.name))
            )
            return Value(numbers, known)
        if isinstance(fact, Count | Tricks) and fact.player in CARD_PLAYERS:
            by_seat = [self._of_records(replace(fact, player=seat)) for seat in SEAT_NAMES]
            places = self.seat_of(fact.player).numbers, self.rows
            known = np.stack([value.where_known() for value in by_seat])
            return Value(np.stack([value.numbers for value in by_seat])[places], known[places])
        return self._for_each_card(self._of_records(fact))

    def _known(self, name: str) -> Mask | None:
        """Return the cards for which a fact is known, or None if it is known for all."""
        if name in ("winning", "winning_seat"):
            return np.asarray(self.turn > 1)
        if name == "won":
            return self.in_finished_trick
        if name == "dd_claim":
            is_last = self.number == self.plays.lengths[self.rows]
            return np.asarray(is_last & self.plays.claims.is_not_null().to_numpy()[self.rows])
        if name in SOLVED_WORDS:
            return self.plays.is_solved[self.rows]
        if name.startswith(("forced", "could_", "place_")):
            return self._has_deal
        return None

    def _for_each_card(self, by_record: Value) -> Value:
        known = None if by_record.known is None else by_record.known[self.rows]
        return Value(by_record.numbers[self.rows], known)

    def _flat(self, by_turn: NDArray[Any]) -> NDArray[Any]:
        """Return the values for the cards that were played, given them by (record, turn)."""
        return np.broadcast_to(by_turn, self.plays.cards.shape)[self.plays.is_played]

    @cached_property
    def _has_deal(self) -> Mask | None:
        return None if self.plays.has_deal.all() else self.plays.has_deal[self.rows]

    # When it was played, and from which hand.

    @cached_property
    def number(self) -> Numbers:
        return self._flat(_NUMBERS + 1)

    @cached_property
    def trick(self) -> Numbers:
        return (self.number + 3) >> 2

    @cached_property
    def turn(self) -> Numbers:
        return (self.number - 1 & 3) + 1

    @property
    def in_finished_trick(self) -> Mask:
        return np.asarray(4 * self.trick <= self.plays.lengths[self.rows])

    @cached_property
    def card_seat(self) -> Seats:
        return self._flat(self.plays.seats)

    @cached_property
    def role(self) -> Numbers:
        """Return an index into `ROLES_IN_PLAY`."""
        return steps_to(self.card_seat, start=self.plays.start.declarers[self.rows])

    @property
    def chooser(self) -> Seats:
        """Return the seat of the player who chose the card. Declarer chooses dummy's."""
        return np.where(self.role == PARTNER, clockwise(self.card_seat, PARTNER), self.card_seat)

    def seat_of(self, player: str) -> Value:
        if player in CARD_PLAYERS:
            return Value(clockwise(self.card_seat, CARD_PLAYERS[player]))
        return self._for_each_card(seats_of(player, self.plays.records))

    # The card, and its trick.

    @cached_property
    def card(self) -> Cards:
        return self._flat(self.plays.cards)

    @cached_property
    def suit(self) -> Numbers:
        return self.card // len(RANKS)

    @cached_property
    def _trumps(self) -> Numbers:
        return self.plays.start.trumps[self.rows]

    @cached_property
    def _lead_place(self) -> Numbers:
        """Return the place, among our rows, of the card that was led to each card's trick."""
        return np.arange(len(self), dtype=np.int32) - (self.turn - 1)

    @cached_property
    def led(self) -> Cards:
        return self.card[self._lead_place]

    @property
    def led_seat(self) -> Seats:
        return self.card_seat[self._lead_place]

    @cached_property
    def action(self) -> Numbers:
        """Return an index into `ACTIONS`."""
        off_suit = np.where(self.suit == self._trumps, _RUFF, _DISCARD)
        following = np.where(self.suit == self.led // len(RANKS), _FOLLOW, off_suit)
        return np.where(self.turn == 1, _LEAD, following)

    def _winner_among(self, counts: tuple[int, int, int, int]) -> Numbers:
        """Return the place of the best of a trick's first cards, so many at each of the turns."""
        tricks, trumps = self.plays.cards.reshape(-1, TRICKS, 4), self.plays.start.trumps[:, None]
        turns = {count: winning_turn(tricks[..., :count], trumps) for count in set(counts)}
        by_turn = np.stack([turns[count] for count in counts], axis=2).reshape(-1, len(CARDS))
        return np.asarray(self._lead_place + self._flat(by_turn))

    @cached_property
    def _winning_place(self) -> Numbers:
        return self._winner_among((1, 1, 2, 3))

    @cached_property
    def winning(self) -> Cards:
        """Return the best card of the trick before this one. A lead has `NO_CARD`."""
        return np.where(self.turn == 1, np.int8(NO_CARD), self.card[self._winning_place])

    @property
    def winning_seat(self) -> Seats:
        return self.card_seat[self._winning_place]

    @cached_property
    def won(self) -> Mask:
        return np.asarray(self._winner_among((4, 4, 4, 4)) == np.arange(len(self)))

    @cached_property
    def covers(self) -> Mask:
        return np.asarray((self.suit == self.winning // len(RANKS)) & (self.card > self.winning))

    # The hands.

    def holding(self, player: str) -> Value:
        """Return a player's holding as dealt, in the suit of each card."""
        seats, known = self.seat_of(player)
        return self._if_dealt(self.plays.deals[self.rows, seats, self.suit], known)

    def left(self, player: str) -> Value:
        """Return what is left of that holding just before each card is played."""
        seats, known = self.seat_of(player)
        return self._if_dealt(self._hands[self.number - 1, self.rows, seats, self.suit], known)

    def _if_dealt(self, holdings: Holdings, known: Mask | None) -> Value:
        if self._has_deal is not None:
            known = self._has_deal if known is None else known & self._has_deal
        return Value(holdings, known)

    @cached_property
    def _hands(self) -> Holdings:
        """Return the unplayed cards by (turn, record, seat, suit)."""
        return np.stack([state.hands for state in self.plays.states()])

    @property
    def place_in_holding(self) -> Numbers:
        return self._place_in(self.holding(HAND))

    @property
    def place_in_left(self) -> Numbers:
        return self._place_in(self.left(HAND))

    def _place_in(self, held: Value) -> Numbers:
        """Count the cards of a holding from its top down to the one that was played."""
        return np.asarray(LENGTH[held.numbers >> self.card % len(RANKS)])

    @cached_property
    def _legal(self) -> Holdings:
        """Return the cards that could have been played instead, by (card, suit)."""
        return np.stack([state.legal for state in self.plays.states()])[self.number - 1, self.rows]

    @cached_property
    def forced(self) -> Mask:
        return np.asarray(LENGTH[self._legal].sum(axis=1) == 1)

    @cached_property
    def could_cover(self) -> Mask:
        suits, ranks = np.divmod(self.winning, len(RANKS))
        higher = self._legal[np.arange(len(self)), suits] >> ranks + 1
        return np.asarray((higher != 0) & (self.turn > 1))

    @cached_property
    def could_win(self) -> Mask:
        trumps = np.minimum(self._trumps, NOTRUMP - 1)
        has_a_trump = (self._legal[np.arange(len(self)), trumps] != 0) & (self._trumps != NOTRUMP)
        could_ruff = has_a_trump & (self.turn > 1) & (self.winning // len(RANKS) != trumps)
        return np.asarray(self.could_cover | could_ruff)

    # Double dummy.

    @property
    def dd_tricks(self) -> Numbers:
        return self._flat(self.plays.traces[:, 1:])

    @property
    def dd_cost(self) -> Numbers:
        return self._flat(self.plays.costs)

    @property
    def dd_claim(self) -> Numbers:
        return self.plays.claims.fill_null(0).to_numpy()[self.rows]
