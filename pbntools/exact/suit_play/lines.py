"""A line of play as a player states it: a play to one trick, and what to do next.

A line is silent where no guess is left: where one way of playing does as well as double dummy on
every layout that is still possible, as after a show-out.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pbntools.bridge.cards import RANKS
from pbntools.bridge.seats import PARTNER, clockwise
from pbntools.exact.suit_play.combination import LOWEST, VOID, Combination, Move, Ranks, Turn


class Trick(NamedTuple):
    """What the defenders did."""

    second: int
    fourth: int
    is_lost: bool
    is_covered: bool  # Whether third hand had to beat second, in place of the card that was meant.


@dataclass(frozen=True)
class Sign:
    """Something to see in a trick. A card stands for its run, and none for any card."""

    second: Ranks = ()
    fourth: Ranks = ()
    either: Ranks = ()
    is_lost: bool | None = None  # By the card that was meant.
    is_covered: bool = False  # In every trick that it stands for.

    def is_in(self, trick: Trick) -> bool:
        return (
            (not self.second or trick.second in self.second)
            and (not self.fourth or trick.fourth in self.fourth)
            and (not self.either or trick.second in self.either or trick.fourth in self.either)
            and (self.is_lost is None or (self.is_lost == trick.is_lost and not trick.is_covered))
        )

    @property
    def size(self) -> int:
        """About how much there is to say. One that names no card is the plainest."""
        cards = self.second + self.fourth + self.either
        return 3 + len(cards) + 2 * bool(cards)


Branches = tuple[tuple[Sign, "Line"], ...]


@dataclass(frozen=True)
class Play:
    """Declarer's two cards. `LOWEST` is whichever is lowest in that hand.

    If second hand beats them both, third hand wins as cheaply as it can, unless it is a duck.
    """

    seat: int  # That plays first.
    lead: int | None  # None if it has.
    third: int
    kind: Literal["cash", "run", "lead", "duck", "low", "follow", "hold up"] = "lead"
    instead: tuple[tuple[int, int], ...] = ()  # Second hand's card, and third hand's answer.

    def answer(self, hand: Ranks, led: int, second: int) -> int:
        """Third hand's card, which it may not have."""
        card = dict(self.instead).get(second)
        if card is None and self.kind != "duck" and second > max(led, self.third):
            card = next((own for own in hand if own > second), LOWEST)
        card = self.third if card is None else card
        return min(hand, default=VOID) if card == LOWEST else card


def named(combination: Combination, before: Turn, turn: Turn, move: Move) -> int:
    """Players name the top of a sequence, and call a card low if it is not played to win.

    Cards are equals if they were so `before` the trick.
    """
    hand, equal = turn.hand(move.seat), combination.lowest_equal(before, move.card)
    if move.card == VOID or move.card < turn.best:
        return LOWEST
    takes_a_begun_trick = before.due and not turn.is_ours
    if equal == LOWEST and move.card == hand[0] and not takes_a_begun_trick:
        return LOWEST
    if turn.due and turn.is_ours and equal == combination.lowest_equal(before, turn.best):
        return LOWEST
    return max(card for card in hand if combination.lowest_equal(before, card) == equal)


def play_of(combination: Combination, turn: Turn, play: Play) -> Play:
    """The same cards, with the `kind` of play that they make."""

    def equal(card: int) -> int:
        return combination.lowest_equal(turn, card)

    if turn.due or play.lead is None:
        gives_way = not turn.is_ours and play.lead in (None, LOWEST) and play.third == LOWEST
        return replace(play, kind="hold up" if gives_way else "follow")
    own, opposite = turn.hand(play.seat), turn.hand(clockwise(play.seat, PARTNER))
    if play.third != LOWEST:
        is_low = equal(play.lead) == equal(own[0])
        return replace(play, lead=LOWEST) if is_low else play
    if play.lead == LOWEST:
        return replace(play, kind="duck" if opposite else "low")
    if equal(play.lead) == equal(len(RANKS)):
        return replace(play, kind="cash")
    return (
        replace(play, kind="run") if opposite and equal(opposite[-1]) > equal(play.lead) else play
    )


@dataclass(frozen=True)
class Line:
    """With no `play`, it is to cash the top cards."""

    play: Play | None = None
    branches: Branches = ()  # The first that fits is taken.
    otherwise: "Line | None" = None

    def after(self, trick: Trick) -> "Line | None":
        if self.play is None:
            return self
        return next((line for sign, line in self.branches if sign.is_in(trick)), self.otherwise)

    @property
    def size(self) -> float:
        """About how much there is to say."""
        if self.play is None:
            return 5
        play = self.play
        own = 4 - 0.1 * (play.kind == "cash") + (play.lead != LOWEST != play.third)
        own += 100 * (
            play.kind == "hold up"
        )  # In a real deal, a trick is not given up for nothing.
        return own + 6 * len(play.instead) + size_of(self.branches, self.otherwise)


def size_of(branches: Branches, otherwise: Line | None) -> float:
    each = (sign.size + line.size for sign, line in branches)
    return sum(each) + (otherwise.size if otherwise else 0)


FROM_THE_TOP = Line()
