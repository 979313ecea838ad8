"""Find every strategy for one suit that can be the best, whatever the odds of the layouts.

A strategy says which card declarer plays in every state. It is known here only by its `Losses`: the
tricks that it loses on each layout, against the best defence to that very strategy. The defenders
see the layout and choose the worst for each, so their moves make a union of losses. Declarer cannot
see it, and must choose one strategy for all layouts. A strategy is dominated, and is dropped, if
another does as well on every layout. Those that remain are the Pareto front of Frank and Basin's
best-defence model.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import and_, or_

from pbntools.bridge.seats import NORTH, SOUTH
from pbntools.core.errors import RefusalError
from pbntools.exact.suit_play.combination import Combination, Move, SuitState

# The tricks that a strategy loses, as a set held in the bits of an integer. The bits stand in rows,
# and a row has one bit for each layout. The first row marks the layouts on which at least one trick
# is lost, the second those on which at least two are, and so on. So `|` gives the worse of two
# results on every layout, and `&` gives the better.
Losses = int

# Effort is counted in comparisons, some ten million a second, so that every machine refuses alike.
MOST_EFFORT = 200_000_000
_EFFORT_OF_A_STATE = 200
TOO_HARD = (
    "This suit can be played in too many ways to be solved exactly. Write x for the small cards "
    "that cannot matter."
)


def is_subset(losses: Losses, allowed: Losses) -> bool:
    """Return whether the first loses no more tricks than the second, on every layout."""
    return losses | allowed == allowed


def lost_bits(losses: Losses) -> Iterator[int]:
    """Yield the position of each bit that is set, highest first."""
    while losses:
        yield (bit := losses.bit_length() - 1)
        losses ^= 1 << bit


def first_bits(count: int) -> Losses:
    return (1 << count) - 1


class Search:
    """Finds and remembers the Pareto front of each state of one suit combination."""

    def __init__(self, combination: Combination, start: SuitState) -> None:
        self.combination, self.start = combination, start
        self.row = combination.size  # The number of bits in a row of `Losses`.
        self.rounds = max(len(start.hand(seat)) + start.has_played(seat) for seat in (NORTH, SOUTH))
        self._effort = 0
        self.front = cache(self._front)
        self.moves = cache(combination.moves)
        self.layouts = cache(self._layouts)
        self.double_dummy = cache(self._double_dummy)

    def spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > MOST_EFFORT:
            raise RefusalError(TOO_HARD)

    def _layouts(self, state: SuitState) -> Losses:
        """Return the loss of one trick on each layout that is still possible."""
        return sum(1 << number for number in self.combination.possible(state))

    def before(self, move: Move, losses: Losses) -> Losses:
        """Convert the losses that follow a move into losses counted from before it."""
        if move.loses:
            losses = losses << self.row | self.layouts(move.then)
        return losses << move.step

    def after(self, move: Move, allowed: Losses) -> Losses | None:
        """Return what may still be lost after a move, or None if it has already lost too much."""
        allowed >>= move.step
        if not move.loses:
            return allowed
        return None if self.layouts(move.then) & ~allowed else allowed >> self.row

    def _front(self, state: SuitState) -> list[Losses]:
        """Return the losses of each strategy from this state that no other dominates."""
        if state.is_over:
            return [sum(self.layouts(state) << (self.row * lost) for lost in range(state.stranded))]
        if not state.due and (canonical := self._canonical(state)) != state:
            return self.front(canonical)
        self.spend(_EFFORT_OF_A_STATE)
        fronts = [
            [self.before(move, losses) for losses in self.front(move.then)]
            for move in self.combination.moves(state)
        ]
        if len(fronts) == 1:
            return fronts[0]
        if state.is_defenders:
            return self._against_all(fronts)
        return self.undominated(losses for front in fronts for losses in front)

    def _canonical(self, state: SuitState) -> SuitState:
        """Lower declarer's cards to their lowest equals, so that like states share a front."""
        north, south = (
            tuple(self.combination.lowest_alike(state, seat, card) for card in state.hand(seat))
            for seat in (NORTH, SOUTH)
        )
        return state._replace(north=north, south=south)

    def _against_all(self, fronts: Sequence[list[Losses]]) -> list[Losses]:
        """Combine the fronts that follow a defender's cards, since each card needs an answer."""
        # Adding the unavoidable losses first makes many of the answers equal.
        unavoidable = reduce(or_, (reduce(and_, front) for front in fronts))
        choices = [
            self.undominated(losses | unavoidable for losses in f) for f in fronts if len(f) > 1
        ]
        together = [unavoidable]
        for choice in sorted(choices, key=len):
            self.spend(len(together) * len(choice) * 10)
            together = self.undominated(one | other for one in together for other in choice)
        return together

    def undominated(self, strategies: Iterable[Losses]) -> list[Losses]:
        """Return the strategies that no other of them dominates."""
        kept: list[Losses] = []
        for losses in sorted(set(strategies), key=int.bit_count):
            self.spend(len(kept))
            if all(better | losses != losses for better in kept):  # `is_subset`, inlined for speed.
                kept.append(losses)
        return kept

    def _double_dummy(self, state: SuitState) -> Losses:
        """Return the tricks that are lost even double dummy."""
        if not state.due and state != self.start:
            return reduce(and_, self.front(state))
        each = [self.before(move, self.double_dummy(move.then)) for move in self.moves(state)]
        return reduce(or_ if state.is_defenders else and_, each)

    def can_keep_to(self, state: SuitState, allowed: Losses | None) -> bool:
        """Return whether any single strategy loses no more than is `allowed`."""
        if allowed is None:
            return False
        if not state.due and state != self.start:
            # This is `is_subset`, inlined for speed.
            return any(losses | allowed == allowed for losses in self.front(state))
        each = (self.can_keep_to(m.then, self.after(m, allowed)) for m in self.moves(state))
        return all(each) if state.is_defenders else any(each)

    def tricks(self, losses: Losses) -> list[int]:
        """Return the number of tricks that declarer takes on each layout."""
        lost = set(lost_bits(losses))
        rows = range(0, self.rounds * self.row, self.row)
        return [sum(row + layout not in lost for row in rows) for layout in range(self.row)]
