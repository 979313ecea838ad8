"""A short line of play that loses no more than a given way does, on any layout."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pbntools.bridge.seats import NOBODY, PARTNER, RHO, clockwise
from pbntools.exact.suit_play.best import Aim
from pbntools.exact.suit_play.branching import Case, branched
from pbntools.exact.suit_play.combination import LOWEST, VOID, Move, Turn
from pbntools.exact.suit_play.lines import FROM_THE_TOP, Line, Play, Trick, named, play_of
from pbntools.exact.suit_play.search import Losses, Search

_EFFORT_OF_A_PLAY = 1000


class Goal(NamedTuple):
    """What is still to be done at some turn."""

    turn: Turn
    allowed: Losses
    shift: int = 0  # How many bits higher its losses stand among those of the whole suit.
    # Whether nothing odd has happened, so that the line is stated even without a guess.
    is_usual: bool = True


class Planner:
    def __init__(self, search: Search, aim: Aim) -> None:
        self._search, self._combination, self._aim = search, search.combination, aim
        self._lines = cache(self._lines_for)
        self._serves = cache(self._does_serve)
        self._has_guess = cache(self._guess_is_left)

    def line(self, losses: Losses) -> Line:
        return self._lines(Goal(self._search.start, losses | self._aim.excused))[0]

    def _lines_for(self, goal: Goal) -> list[Line]:
        """One for each play that will do, the shortest first."""
        if not self._has_guess(goal) and self._serves(FROM_THE_TOP, goal):
            return [FROM_THE_TOP]
        lines, plays = [], list(self._plays(goal))
        after_a_low_lead = {play.third for play in plays if play.lead == LOWEST} - {LOWEST}
        for play in plays:
            if play.lead != LOWEST and play.third in after_a_low_lead:
                continue
            outcomes = self._outcomes(play, goal)
            assert outcomes is not None
            cases = [Case(trick, then, self._has_guess(then)) for trick, then in outcomes]
            lines.append(Line(play, *branched(cases, self._lines, self._serves)))
        return sorted(lines, key=lambda line: line.size)

    def _does_serve(self, line: Line | None, goal: Goal) -> bool:
        if line is None:
            return not self._has_guess(goal)
        plays = [line.play] if line.play else self._top_cards(goal.turn)
        return bool(plays) and all(
            (outcomes := self._outcomes(play, goal)) is not None
            and all(self._serves(line.after(trick), then) for trick, then in outcomes)
            for play in plays
        )

    def _top_cards(self, turn: Turn) -> list[Play]:
        """The highest card, or one in each hand if they are equals."""
        seats = dict.fromkeys(move.seat for move in self._search.moves(turn) if not turn.due)
        tops = {seat: self._combination.lowest_equal(turn, turn.hand(seat)[-1]) for seat in seats}
        best = [seat for seat in seats if tops[seat] == max(tops.values())]
        return [Play(seat, turn.hand(seat)[-1], LOWEST) for seat in best]

    def _excused(self, goal: Goal) -> Losses:
        return self._aim.excused >> goal.shift

    def _guess_is_left(self, goal: Goal) -> bool:
        search = self._search
        return not search.can_keep_to(goal.turn, search.least(goal.turn) | self._excused(goal))

    def _needs_words(self, goal: Goal) -> bool:
        if goal.turn.is_over or not self._search.layouts(goal.turn) & ~self._excused(goal):
            return False
        return goal.is_usual or self._has_guess(goal)

    def _then(self, goal: Goal, move: Move) -> Goal | None:
        """None if the goal is then out of reach."""
        search, is_usual = self._search, goal.is_usual
        allowed = search.after(move, goal.allowed)
        if allowed is None or not search.can_keep_to(move.then, allowed):
            return None
        if goal.turn.is_defenders:
            is_lowest = move.card == search.moves(goal.turn)[0].card
            wins = move.loses and move.card > goal.turn.best
            is_usual &= move.then.void == NOBODY and (is_lowest or wins)
        then = Goal(move.then, allowed, goal.shift + move.step + search.row * move.loses, is_usual)
        return self._tightened(then) if is_usual and not move.then.due else then

    def _tightened(self, goal: Goal) -> Goal:
        """A defender may have missed a better card, so make the most of the one that he played."""
        ways = (way for way in self._search.front(goal.turn) if way | goal.allowed == goal.allowed)
        best = min(ways, key=lambda way: self._aim.cost(way << goal.shift))
        return goal._replace(allowed=best | self._excused(goal))

    def _ours(self, goal: Goal, seat: int, card: int) -> Goal | None:
        """After one of declarer's cards, if he has it and it will do."""
        hand = goal.turn.hand(seat)
        card = min(hand, default=VOID) if card == LOWEST else card
        if card not in (hand or [VOID] * bool(goal.turn.due)):
            return None
        return self._then(goal, self._combination.play(goal.turn, seat, card))

    def _theirs(self, goal: Goal) -> list[tuple[int, Goal]]:
        """After each card of a defender's that needs words. He may have played to the trick."""
        moves = self._search.moves(goal.turn) if goal.turn.is_defenders else []
        after = [(move.card, self._then(goal, move)) for move in moves] or [(VOID, goal)]
        return [(card, then) for card, then in after if then and self._needs_words(then)]

    def _led(self, play: Play, goal: Goal) -> Goal | None:
        return goal if play.lead is None else self._ours(goal, play.seat, play.lead)

    def _answered(self, play: Play, led: Goal, second: int, due: Goal) -> Goal | None:
        if not due.turn.due:
            return due
        seat = due.turn.seat
        return self._ours(due, seat, play.answer(due.turn.hand(seat), led.turn.best, second))

    def _outcomes(self, play: Play, goal: Goal) -> list[tuple[Trick, Goal]] | None:
        """The tricks after which the line must go on. None if the play will not do."""
        self._search.spend(_EFFORT_OF_A_PLAY)
        if (led := self._led(play, goal)) is None:
            return None
        outcomes, row = [], self._search.row
        for second, due in self._theirs(led):
            if (answered := self._answered(play, led, second, due)) is None:
                return None
            is_covered = answered.turn.best > second > max(led.turn.best, play.third)
            outcomes += [
                (Trick(second, fourth, then.shift // row > goal.shift // row, is_covered), then)
                for fourth, then in self._theirs(answered)
            ]
        return outcomes

    def _plays(self, goal: Goal) -> Iterator[Play]:
        """All that will do."""
        for first in self._leads(goal.turn):
            if (led := self._led(first, goal)) is None:
                continue
            seconds = [(card, due) for card, due in self._theirs(led) if due.turn.due]
            answers = [self._answers(goal.turn, due) for _, due in seconds]
            for third in answers[0] if answers else [LOWEST]:
                play = play_of(self._combination, goal.turn, replace(first, third=third))
                instead = (
                    (second, cards[0])
                    for (second, due), cards in zip(seconds, answers, strict=True)
                    if self._answered(play, led, second, due) is None
                )
                yield replace(play, instead=tuple(instead))

    def _leads(self, turn: Turn) -> list[Play]:
        """In a trick that has begun, declarer's first card may have been played."""
        if turn.is_defenders or turn.due in (1, 2):
            return [Play(clockwise(turn.seat, RHO if turn.is_defenders else PARTNER), None, LOWEST)]
        return [
            Play(move.seat, named(self._combination, turn, turn, move), LOWEST)
            for move in self._search.moves(turn)
        ]

    def _answers(self, before: Turn, due: Goal) -> list[int]:
        """Third hand's cards that will do."""
        moves = (move for move in self._search.moves(due.turn) if self._then(due, move))
        return [named(self._combination, before, due.turn, move) for move in moves]
