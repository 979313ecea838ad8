"""Turn a strategy into a short line of play that loses no more than it does on any layout."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pbntools.bridge.seats import NOBODY, NORTH, PARTNER, RHO, SOUTH, clockwise
from pbntools.exact.suit_play.best import Objective
from pbntools.exact.suit_play.branching import Continuation, choose_branches
from pbntools.exact.suit_play.combination import LOWEST, VOID, Move, SuitState
from pbntools.exact.suit_play.lines import (
    FROM_THE_TOP,
    LineOfPlay,
    TrickPlan,
    TrickResult,
    classify_play,
    spoken_card,
)
from pbntools.exact.suit_play.search import Losses, Search, is_subset

_EFFORT_OF_A_PLAY = 1000


class Goal(NamedTuple):
    """A state of the suit, and the most that declarer may lose from there."""

    state: SuitState
    allowed: Losses
    shift: int = 0  # Shifting its losses left by this makes them losses of the whole suit.
    # Whether the defenders have played normally. If so, the line is stated even without a guess.
    is_usual: bool = True


def _may_block(state: SuitState) -> bool:
    """Tell whether the suit is all winners, which for want of entries must be cashed in order."""
    return state.entries is not None and not any(state.unseen) and bool(state.north and state.south)


def _cashes_from_below(play: TrickPlan, state: SuitState) -> bool:
    """Tell whether a play cashes a winner under a higher one, as no player would say first."""
    return (
        state.entries is not None and play.kind == "cash" and play.lead != state.hand(play.seat)[-1]
    )


class Planner:
    def __init__(self, search: Search, objective: Objective) -> None:
        self._search, self._combination, self._objective = search, search.combination, objective
        self._lines = cache(self._lines_for)
        self._serves = cache(self._does_serve)
        self._has_guess = cache(self._guess_is_left)

    def line(self, losses: Losses) -> LineOfPlay:
        """Return the shortest line that loses no more than this strategy."""
        return self._lines(Goal(self._search.start, losses | self._objective.excused))[0]

    def _lines_for(self, goal: Goal) -> list[LineOfPlay]:
        """Return a line for each play that meets the goal, the shortest first."""
        if not self._has_guess(goal) and self._serves(FROM_THE_TOP, goal):
            return [FROM_THE_TOP]
        lines, plays = [], list(self._plays(goal))
        plays = [play for play in plays if not _cashes_from_below(play, goal.state)] or plays
        after_a_low_lead = {play.third for play in plays if play.lead == LOWEST} - {LOWEST}
        for play in plays:
            if play.lead != LOWEST and play.third in after_a_low_lead:
                continue
            outcomes = self._outcomes(play, goal)
            assert outcomes is not None
            cases = [Continuation(trick, then, self._has_guess(then)) for trick, then in outcomes]
            lines.append(LineOfPlay(play, *choose_branches(cases, self._lines, self._serves)))
        return sorted(lines, key=lambda line: line.size)

    def _does_serve(self, line: LineOfPlay | None, goal: Goal) -> bool:
        """Return whether following this line meets the goal against every defence."""
        if line is None:
            return not self._has_guess(goal)
        plays = [line.play] if line.play else self._top_cards(goal.state)
        return bool(plays) and all(
            (outcomes := self._outcomes(play, goal)) is not None
            and all(self._serves(line.after(trick), then) for trick, then in outcomes)
            for play in plays
        )

    def _top_cards(self, state: SuitState) -> list[TrickPlan]:
        """Return the play of declarer's highest card, or of one in each hand if they are equals."""
        seats = [seat for seat in (SOUTH, NORTH) if state.hand(seat) and not state.due]
        tops = {seat: self._combination.lowest_equal(state, state.hand(seat)[-1]) for seat in seats}
        best = [seat for seat in seats if tops[seat] == max(tops.values())]
        return [TrickPlan(seat, state.hand(seat)[-1], LOWEST) for seat in best]

    def _excused(self, goal: Goal) -> Losses:
        return self._objective.excused >> goal.shift

    def _guess_is_left(self, goal: Goal) -> bool:
        at_best = self._search.double_dummy(goal.state) | self._excused(goal)
        return not self._search.can_keep_to(goal.state, at_best)

    def _needs_words(self, goal: Goal) -> bool:
        if goal.state.is_over or not self._search.layouts(goal.state) & ~self._excused(goal):
            return False
        return goal.is_usual or self._has_guess(goal)

    def _after_move(self, goal: Goal, move: Move) -> Goal | None:
        """Return the goal after a move, or None if the move puts it out of reach."""
        search, is_usual = self._search, goal.is_usual
        allowed = search.after(move, goal.allowed)
        if allowed is None or not search.can_keep_to(move.then, allowed):
            return None
        if goal.state.is_defenders:
            is_lowest = move.card == search.moves(goal.state)[0].card
            wins = move.loses and move.card > goal.state.best
            is_usual &= _may_block(goal.state) or (move.then.void == NOBODY and (is_lowest or wins))
        shift = goal.shift + move.step + (search.row if move.loses else 0)
        then = Goal(move.then, allowed, shift, is_usual)
        return self._tightened(then) if is_usual and not move.then.due else then

    def _tightened(self, goal: Goal) -> Goal:
        """Raise the goal to the best that is now possible, since a defender may have erred."""
        good = (each for each in self._search.front(goal.state) if is_subset(each, goal.allowed))
        best = min(good, key=lambda losses: self._objective.cost(losses << goal.shift))
        return goal._replace(allowed=best | self._excused(goal))

    def _after_our_card(self, goal: Goal, seat: int, card: int) -> Goal | None:
        """Return the goal after declarer's card, or None if it cannot be played or is a mistake."""
        hand = goal.state.hand(seat)
        card = min(hand, default=VOID) if card == LOWEST else card
        shows_out = card == VOID and not hand and goal.state.due
        if card not in hand and not shows_out:
            return None
        if not (goal.state.due or goal.state.can_lead(seat)):
            return None
        return self._after_move(goal, self._combination.play(goal.state, seat, card))

    def _after_their_cards(self, goal: Goal) -> list[tuple[int, Goal]]:
        """Return the next defender's cards that need an answer, or `VOID` if he has played."""
        moves = self._search.moves(goal.state) if goal.state.is_defenders else []
        after = [(move.card, self._after_move(goal, move)) for move in moves] or [(VOID, goal)]
        return [(card, then) for card, then in after if then and self._needs_words(then)]

    def _led(self, play: TrickPlan, goal: Goal) -> Goal | None:
        return goal if play.lead is None else self._after_our_card(goal, play.seat, play.lead)

    def _answered(self, play: TrickPlan, led: Goal, second: int, due: Goal) -> Goal | None:
        if not due.state.due:
            return due
        card = play.answer(due.state.hand(due.state.seat), led.state.best, second)
        return self._after_our_card(due, due.state.seat, card)

    def _outcomes(self, play: TrickPlan, goal: Goal) -> list[tuple[TrickResult, Goal]] | None:
        """Return the tricks after which the line must go on, or None if the play is a mistake."""
        self._search.spend(_EFFORT_OF_A_PLAY)
        if (led := self._led(play, goal)) is None:
            return None
        outcomes, row = [], self._search.row
        for second, due in self._after_their_cards(led):
            if (answered := self._answered(play, led, second, due)) is None:
                return None
            is_covered = answered.state.best > second > max(led.state.best, play.third)
            for fourth, then in self._after_their_cards(answered):
                is_lost = then.shift // row > goal.shift // row
                outcomes.append((TrickResult(second, fourth, is_lost, is_covered), then))
        return outcomes

    def _plays(self, goal: Goal) -> Iterator[TrickPlan]:
        """Yield every play to the next trick that meets the goal."""
        for first in self._leads(goal.state):
            if (led := self._led(first, goal)) is None:
                continue
            seconds = [(card, due) for card, due in self._after_their_cards(led) if due.state.due]
            answers = [self._answers(goal.state, due) for _, due in seconds]
            for third in answers[0] if answers else [LOWEST]:
                play = classify_play(self._combination, goal.state, replace(first, third=third))
                instead = (
                    (second, cards[0])
                    for (second, due), cards in zip(seconds, answers, strict=True)
                    if self._answered(play, led, second, due) is None
                )
                yield replace(play, instead=tuple(instead))

    def _leads(self, state: SuitState) -> list[TrickPlan]:
        """Return declarer's possible first cards. In a trick in progress, one may be played."""
        if state.is_defenders or state.due in (1, 2):
            first_hand = clockwise(state.seat, RHO if state.is_defenders else PARTNER)
            return [TrickPlan(first_hand, None, LOWEST)]
        return [
            TrickPlan(move.seat, spoken_card(self._combination, state, state, move), LOWEST)
            for move in self._search.moves(state)
        ]

    def _answers(self, before: SuitState, due: Goal) -> list[int]:
        """Return third hand's cards that meet the goal."""
        moves = (move for move in self._search.moves(due.state) if self._after_move(due, move))
        return [spoken_card(self._combination, before, due.state, move) for move in moves]
