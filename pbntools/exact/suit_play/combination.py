"""One suit as a game: its layouts, and the cards that can be played at each turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from math import prod
from operator import mul
from typing import NamedTuple

from pbntools.bridge.seats import EAST, LHO, NOBODY, NORTH, SOUTH, WEST, clockwise, steps_to

Ranks = tuple[int, ...]  # Lowest first.
Layout = tuple[int, ...]  # How many cards West has of each run.

VOID = -2  # What a hand plays when it has none of the suit.
LOWEST = -1  # Under any card.


class Turn(NamedTuple):
    """All that declarer knows. Between tricks no card is `due`, and he leads from either hand."""

    north: Ranks
    south: Ranks
    unseen: tuple[int, ...]  # Of each run.
    void: int = NOBODY  # The defender who has shown out.
    seat: int = NOBODY
    due: int = 0  # The cards still to be played to this trick.
    best: int = VOID  # The card that is winning it.
    is_ours: bool = True

    @property
    def is_over(self) -> bool:
        return not self.due and not ((self.north or self.south) and any(self.unseen))

    @property
    def is_defenders(self) -> bool:
        return self.seat in (EAST, WEST)

    def has_played(self, seat: int) -> bool:
        """To this trick."""
        return 0 < self.due <= steps_to(seat, start=self.seat)

    def hand(self, seat: int) -> Ranks:
        return self.north if seat == NORTH else self.south


class Move(NamedTuple):
    seat: int
    card: int  # A defender's is the lowest of its run.
    then: Turn
    step: int  # What it takes off a layout's number.
    loses: bool  # Whether it ends a trick that the defenders win.


@dataclass(frozen=True)
class Combination:
    """The defenders' cards lie in `runs` of equals, within which only their number matters.

    Layouts are numbered with a digit for each run, so a card of West's takes a fixed step off all.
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
        return list(accumulate((len(run) + 1 for run in self.runs), mul, initial=1))[:-1]

    def number(self, layout: Sequence[int]) -> int:
        return sum(map(mul, layout, self.steps))

    def start(self, trick: Sequence[tuple[int, int]] = ()) -> Turn:
        """A `trick` in progress is its seats and their cards, which are no longer in the hands."""
        turn = Turn(self.north, self.south, tuple(map(len, self.runs)))
        if not trick:
            return turn
        seat, best = max(trick, key=lambda played: played[1])
        following = clockwise(trick[-1][0], LHO)
        return turn._replace(
            seat=following, due=4 - len(trick), best=best, is_ours=seat in (NORTH, SOUTH)
        )

    def possible(self, turn: Turn) -> Iterator[int]:
        """The numbers of the layouts of the cards that are still unseen."""
        if turn.void == NOBODY:
            return map(self.number, product(*(range(count + 1) for count in turn.unseen)))
        return iter([0 if turn.void == WEST else self.number(turn.unseen)])

    def moves(self, turn: Turn) -> list[Move]:
        """All of a defender's; and of declarer's, those that no other is as good as."""
        if turn.is_defenders:
            return self._defences(turn)
        seats = [turn.seat] if turn.due else [seat for seat in (SOUTH, NORTH) if turn.hand(seat)]
        return [self.play(turn, seat, card) for seat in seats for card in self._worth(turn, seat)]

    def _worth(self, turn: Turn, seat: int) -> list[int]:
        """With entries to spare, a card that does not take the lead may as well be the lowest."""
        lowest, *others = turn.hand(seat) or (VOID,)
        seen = {self.lowest_equal(turn, card) for card in (lowest, max(turn.best, lowest))}
        cards = [lowest]
        for card in others:
            equal = self.lowest_equal(turn, card)
            takes_the_lead = card > turn.best and not turn.is_ours and cards[-1] < turn.best
            if card > turn.best and (equal not in seen or takes_the_lead):
                seen.add(equal)
                cards.append(card)
        return cards

    def lowest_equal(self, turn: Turn, card: int) -> int:
        """The lowest that one of declarer's cards could be, and beat the same unseen cards."""
        for run, count in zip(reversed(self.runs), reversed(turn.unseen), strict=True):
            if count and run[0] < card:
                return run[0] + 1
        return LOWEST

    def play(self, turn: Turn, seat: int, card: int) -> Move:
        """One of declarer's cards."""
        hand = list(turn.hand(seat))
        if card != VOID:
            hand.remove(card)
        north, south = (tuple(hand), turn.south) if seat == NORTH else (turn.north, tuple(hand))
        return _move(turn, seat, card, Turn(north, south, turn.unseen, turn.void), 0)

    def _defences(self, turn: Turn) -> list[Move]:
        north, south, unseen, void, seat, *_ = turn
        moves = []
        for index, count in enumerate(unseen):
            if count and void != seat:
                left = (*unseen[:index], count - 1, *unseen[index + 1 :])
                step = self.steps[index] * (seat == WEST)
                moves.append(
                    _move(turn, seat, self.runs[index][0], Turn(north, south, left, void), step)
                )
        if void == NOBODY or not moves:
            moves.append(_move(turn, seat, VOID, Turn(north, south, unseen, seat), 0))
        return moves


def _move(turn: Turn, seat: int, card: int, left: Turn, step: int) -> Move:
    """`left` is the cards once this one has gone."""
    best, is_ours = (card, seat in (NORTH, SOUTH)) if card > turn.best else turn[-2:]
    if turn.due == 1:
        return Move(seat, card, left, step, not is_ours)
    then = Turn(*left[:4], clockwise(seat, LHO), (turn.due or 4) - 1, best, is_ours)
    return Move(seat, card, then, step, False)
