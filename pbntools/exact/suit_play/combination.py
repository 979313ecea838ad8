"""One suit as a game: its layouts, and the cards that can be played at each turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from math import prod
from operator import mul
from typing import NamedTuple

from pbntools.bridge.seats import (
    EAST,
    LHO,
    NOBODY,
    NORTH,
    PARTNER,
    SOUTH,
    WEST,
    clockwise,
    steps_to,
)

Ranks = tuple[int, ...]  # Lowest first.
Layout = tuple[int, ...]  # How many cards West has of each run.
Entries = tuple[int, int]  # North's and South's, in other suits.

VOID = -2  # What a hand plays when it has none of the suit.
LOWEST = -1  # Under any card.


class SuitState(NamedTuple):
    """All that declarer knows. Between tricks no card is `due`.

    With free entries, either hand may then lead. Otherwise a hand that did not win the last trick
    must use up one of its `entries`, and tricks that can no longer be reached are lost.
    """

    north: Ranks
    south: Ranks
    unseen: tuple[int, ...]  # How many cards of each run the defenders still hold.
    entries: Entries | None = None  # None while there are enough for any line.
    void: int = NOBODY  # The defender who has shown out.
    seat: int = NOBODY  # Who is to play.
    due: int = 0  # The cards still to be played to this trick.
    best: int = VOID  # The card that is winning it.
    is_ours: bool = True  # Whether that card is declarer's or dummy's.
    # Which of declarer's hands is winning it, or won the last. It is kept only with `entries`.
    winner: int = NOBODY

    @property
    def is_over(self) -> bool:
        if self.entries is not None:
            return not (self.due or self.can_lead(NORTH) or self.can_lead(SOUTH))
        return not self.due and not ((self.north or self.south) and any(self.unseen))

    @property
    def stranded(self) -> int:
        """Return the tricks that are lost for want of an entry, once the play is over."""
        return 0 if self.entries is None else max(len(self.north), len(self.south))

    def can_lead(self, seat: int) -> bool:
        return bool(self.hand(seat)) and (self.entries is None or self._leads_left(seat) > 0)

    def _leads_left(self, seat: int) -> int:
        """Return how often a hand can be on lead without winning another trick in the suit."""
        assert self.entries is not None
        return self.entries[seat == SOUTH] + (self.winner == seat)

    def between_tricks(self, winner: int) -> "SuitState":
        """Return the state with this hand on lead. Entries that cannot be needed are dropped."""
        if self.entries is None:
            return self
        state = self._replace(winner=winner)
        if all(state._leads_left(seat) >= len(self.hand(seat)) for seat in (NORTH, SOUTH)):
            return self._replace(entries=None, winner=NOBODY)
        north, south = self.entries
        return state._replace(entries=(min(north, len(self.north)), min(south, len(self.south))))

    @property
    def is_defenders(self) -> bool:
        return self.seat in (EAST, WEST)

    def has_played(self, seat: int) -> bool:
        """Return whether this seat has played to the current trick."""
        return 0 < self.due <= steps_to(seat, start=self.seat)

    def hand(self, seat: int) -> Ranks:
        return self.north if seat == NORTH else self.south


class Move(NamedTuple):
    seat: int
    card: int  # A defender's card is given as the lowest of its run.
    then: SuitState
    step: int  # How much a layout's number falls when this card is played.
    loses: bool  # Whether it ends a trick that the defenders win.


@dataclass(frozen=True)
class Combination:
    """Declarer's two holdings, and the defenders' cards in `runs` of equals.

    Only the number of cards that a defender has of a run matters. A layout's number has a digit for
    each run, which is West's count. So when West plays a card, every number falls by the same step.
    """

    north: Ranks
    south: Ranks
    runs: tuple[Ranks, ...]

    @cached_property
    def layouts(self) -> list[Layout]:
        digits = (range(len(run) + 1) for run in reversed(self.runs))
        return [layout[::-1] for layout in product(*digits)]

    @property
    def size(self) -> int:
        return prod(len(run) + 1 for run in self.runs)

    @cached_property
    def steps(self) -> list[int]:
        """Return the place value of each run's digit in a layout's number."""
        return list(accumulate((len(run) + 1 for run in self.runs), mul, initial=1))[:-1]

    def number(self, layout: Sequence[int]) -> int:
        return sum(map(mul, layout, self.steps))

    def by_run(self, holding: int) -> tuple[int, ...]:
        """Count the cards that a defender's holding has of each run."""
        return tuple(sum(holding >> rank & 1 for rank in run) for run in self.runs)

    def number_of(self, west: int) -> int:
        """Return the number of the layout in which West has this holding."""
        return self.number(self.by_run(west))

    def start(
        self,
        trick: Sequence[tuple[int, int]] = (),
        entries: Entries | None = None,
        on_lead: int = NOBODY,
    ) -> SuitState:
        """Return the first state, given any trick in progress as seats and cards now played."""
        state = SuitState(self.north, self.south, tuple(map(len, self.runs)), entries)
        if not trick:
            return state.between_tricks(on_lead)
        seat, best = max(trick, key=lambda played: played[1])
        following = clockwise(trick[-1][0], LHO)
        is_ours = seat in (NORTH, SOUTH)
        winner = seat if is_ours and entries is not None else NOBODY
        return state._replace(
            seat=following, due=4 - len(trick), best=best, is_ours=is_ours, winner=winner
        )

    def possible(self, state: SuitState) -> Iterator[int]:
        """Return the number of each layout that the unseen cards can still have."""
        if state.void == NOBODY:
            return map(self.number, product(*(range(count + 1) for count in state.unseen)))
        return iter([0 if state.void == WEST else self.number(state.unseen)])

    def moves(self, state: SuitState) -> list[Move]:
        """Return all of a defender's moves, or those of declarer's that are worth trying."""
        if state.is_defenders:
            return self._defences(state)
        seats = [state.seat] if state.due else filter(state.can_lead, (SOUTH, NORTH))
        return [
            self.play(state, seat, card)
            for seat in seats
            for card in self._useful_cards(state, seat)
        ]

    def _useful_cards(self, state: SuitState, seat: int) -> list[int]:
        """Return the cards that are worth trying from one of declarer's hands.

        With free entries, a card that does not take the lead may as well be the lowest. Without
        them, any card may be needed, to unblock or to overtake.
        """
        if state.entries is not None:
            highest_first = reversed(state.hand(seat) or (VOID,))
            kinds = {(self.lowest_alike(state, seat, c), c > state.best): c for c in highest_first}
            return sorted(kinds.values())
        lowest, *others = state.hand(seat) or (VOID,)
        seen = {self.lowest_equal(state, card) for card in (lowest, max(state.best, lowest))}
        cards = [lowest]
        for card in others:
            equal = self.lowest_equal(state, card)
            takes_the_lead = card > state.best and not state.is_ours and cards[-1] < state.best
            if card > state.best and (equal not in seen or takes_the_lead):
                seen.add(equal)
                cards.append(card)
        return cards

    def lowest_equal(self, state: SuitState, card: int) -> int:
        """Return the lowest rank that beats the same unseen cards as this card of declarer's."""
        for run, count in zip(reversed(self.runs), reversed(state.unseen), strict=True):
            if count and run[0] < card:
                return run[0] + 1
        return LOWEST

    def lowest_alike(self, state: SuitState, seat: int, card: int) -> int:
        """Return the lowest rank that would play as this card does in one of declarer's hands.

        Where entries count, so does which hand wins: it must beat the same cards of partner's too.
        """
        equal = self.lowest_equal(state, card)
        if state.entries is None:
            return equal
        opposite = state.hand(clockwise(seat, PARTNER))
        return max([equal, *(lower + 1 for lower in opposite if lower < card)])

    def play(self, state: SuitState, seat: int, card: int) -> Move:
        """Return the move in which one of declarer's hands plays this card."""
        hand = list(state.hand(seat))
        if card != VOID:
            hand.remove(card)
        north, south = (tuple(hand), state.south) if seat == NORTH else (state.north, tuple(hand))
        entries = state.entries
        if entries is not None and not state.due and seat != state.winner:
            entries = entries[0] - (seat == NORTH), entries[1] - (seat == SOUTH)
        left = SuitState(north, south, state.unseen, entries, state.void)
        return _move(state, seat, card, left, 0)

    def _defences(self, state: SuitState) -> list[Move]:
        north, south, unseen, entries, void, seat, *_ = state
        moves = []
        for index, count in enumerate(unseen):
            if count and void != seat:
                left = (*unseen[:index], count - 1, *unseen[index + 1 :])
                step = self.steps[index] if seat == WEST else 0
                after = SuitState(north, south, left, entries, void)
                moves.append(_move(state, seat, self.runs[index][0], after, step))
        if void == NOBODY or not moves:
            moves.append(
                _move(state, seat, VOID, SuitState(north, south, unseen, entries, seat), 0)
            )
        return moves


def _move(state: SuitState, seat: int, card: int, left: SuitState, step: int) -> Move:
    """Return the move that plays a card. `left` holds the cards that remain after it."""
    best = card if card > state.best else state.best
    is_ours = seat in (NORTH, SOUTH) if card > state.best else state.is_ours
    winner = NOBODY
    if left.entries is not None and is_ours:
        winner = seat if card > state.best else state.winner
    if state.due == 1:
        return Move(seat, card, left.between_tricks(winner), step, not is_ours)
    then = SuitState(*left[:5], clockwise(seat, LHO), (state.due or 4) - 1, best, is_ours, winner)
    return Move(seat, card, then, step, False)
