"""All that declarer can achieve from each turn, whatever the odds.

A way of playing is known by its `Losses`: the tricks that it loses on each layout, against the best
defence to that very way. The defenders pick the worst for each layout, which is a union. Declarer
cannot tell layouts apart, so he must pick one way for them all, and every way is kept that no other
is as good as everywhere. This is the Pareto front of Frank and Basin's best-defence model.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import and_, or_

from pbntools.bridge.seats import NORTH, SOUTH
from pbntools.core.errors import RefusalError
from pbntools.exact.suit_play.combination import Combination, Move, Turn

# A set of bits: a row with one for each layout where a trick is lost, then a row for a second...
Losses = int

# Effort is counted in comparisons, some ten million a second, so that every machine refuses alike.
MOST_EFFORT = 200_000_000
_EFFORT_OF_A_TURN = 200
TOO_HARD = (
    "This suit can be played in too many ways to be solved exactly. Write x for the small cards "
    "that cannot matter."
)


class Search:
    def __init__(self, combination: Combination, start: Turn) -> None:
        self.combination, self.start, self.row = combination, start, combination.size
        self.rounds = max(len(start.hand(seat)) + start.has_played(seat) for seat in (NORTH, SOUTH))
        self._effort = 0
        self._fronts: dict[Turn, list[Losses]] = {}
        self.moves = cache(combination.moves)
        self.layouts = cache(self._layouts)
        self.least = cache(self._least)

    def spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > MOST_EFFORT:
            raise RefusalError(TOO_HARD)

    def _layouts(self, turn: Turn) -> Losses:
        """One trick on each layout that is still possible."""
        return sum(1 << number for number in self.combination.possible(turn))

    def before(self, move: Move, losses: Losses) -> Losses:
        """The losses after a move, as they stand before it."""
        if move.loses:
            losses = losses << self.row | self.layouts(move.then)
        return losses << move.step

    def after(self, move: Move, allowed: Losses) -> Losses | None:
        """What may still be lost after a move. None if it has lost too much already."""
        allowed >>= move.step
        if not move.loses:
            return allowed
        return None if self.layouts(move.then) & ~allowed else allowed >> self.row

    def front(self, turn: Turn) -> list[Losses]:
        if (front := self._fronts.get(turn)) is None:
            front = self._fronts[turn] = self._front(turn)
        return front

    def _front(self, turn: Turn) -> list[Losses]:
        if turn.is_over:
            return [0]
        if not turn.due and (plainer := self._plainest(turn)) != turn:
            return self.front(plainer)
        self.spend(_EFFORT_OF_A_TURN)
        fronts = [
            [self.before(move, losses) for losses in self.front(move.then)]
            for move in self.combination.moves(turn)
        ]
        if len(fronts) == 1:
            return fronts[0]
        if turn.is_defenders:
            return self._against_all(fronts)
        return self.best_of(losses for front in fronts for losses in front)

    def _plainest(self, turn: Turn) -> Turn:
        north, south = (
            tuple(self.combination.lowest_equal(turn, card) for card in hand) for hand in turn[:2]
        )
        return turn._replace(north=north, south=south)

    def _against_all(self, fronts: Sequence[list[Losses]]) -> list[Losses]:
        """Declarer needs an answer to each card. What is lost anyway makes many answers alike."""
        anyway = reduce(or_, (reduce(and_, front) for front in fronts))
        choices = [self.best_of(losses | anyway for losses in f) for f in fronts if len(f) > 1]
        together = [anyway]
        for choice in sorted(choices, key=len):
            self.spend(len(together) * len(choice) * 10)
            together = self.best_of(one | other for one in together for other in choice)
        return together

    def best_of(self, ways: Iterable[Losses]) -> list[Losses]:
        kept: list[Losses] = []
        for losses in sorted(set(ways), key=int.bit_count):
            self.spend(len(kept))
            if all(better | losses != losses for better in kept):
                kept.append(losses)
        return kept

    def _least(self, turn: Turn) -> Losses:
        """What is lost even double dummy."""
        if not turn.due and turn != self.start:
            return reduce(and_, self.front(turn))
        each = [self.before(move, self.least(move.then)) for move in self.moves(turn)]
        return reduce(or_ if turn.is_defenders else and_, each)

    def can_keep_to(self, turn: Turn, allowed: Losses | None) -> bool:
        """Whether some one way of playing loses no more than this."""
        if allowed is None:
            return False
        if not turn.due and turn != self.start:
            return any(losses | allowed == allowed for losses in self.front(turn))
        each = (self.can_keep_to(m.then, self.after(m, allowed)) for m in self.moves(turn))
        return all(each) if turn.is_defenders else any(each)

    def tricks(self, losses: Losses) -> list[int]:
        """On each layout."""
        return [
            sum(not losses >> self.row * lost + number & 1 for lost in range(self.rounds))
            for number in range(self.row)
        ]
