"""A line of play as a player states it: a play to one trick, and what to do next.

A line is silent where no guess is left: where one strategy does as well as double dummy on
every layout that is still possible, as after a show-out.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pbntools.bridge.cards import RANKS
from pbntools.bridge.seats import PARTNER, clockwise
from pbntools.exact.suit_play.combination import LOWEST, VOID, Combination, Move, Ranks, SuitState


class TrickResult(NamedTuple):
    """The cards that the defenders played to a trick, and how it ended."""

    second: int
    fourth: int
    is_lost: bool
    is_covered: bool  # Whether third hand had to beat second, in place of the card that was meant.


@dataclass(frozen=True)
class Sign:
    """What declarer may see in a trick, which decides the branch of a line to follow.

    Each card stands for its whole run, and an empty tuple matches any card.
    """

    second: Ranks = ()
    fourth: Ranks = ()
    either: Ranks = ()
    is_lost: bool | None = None  # Whether the card that declarer meant to play lost.
    is_covered: bool = False  # Whether third hand had to cover in every trick that it matches.

    def is_in(self, trick: TrickResult) -> bool:
        return (
            (not self.second or trick.second in self.second)
            and (not self.fourth or trick.fourth in self.fourth)
            and (not self.either or trick.second in self.either or trick.fourth in self.either)
            and (self.is_lost is None or (self.is_lost == trick.is_lost and not trick.is_covered))
        )

    @property
    def size(self) -> int:
        """Estimate how long this is in words. It is shortest if it names no card."""
        cards = self.second + self.fourth + self.either
        return 5 + len(cards) if cards else 3


Branches = tuple[tuple[Sign, "LineOfPlay"], ...]


@dataclass(frozen=True)
class TrickPlan:
    """The two cards that declarer means to play to a trick. `LOWEST` is a hand's lowest card.

    If second hand beats them both, third hand wins as cheaply as it can, unless it is a duck.
    """

    seat: int  # The hand that plays first.
    lead: int | None  # None if that hand has already played.
    third: int
    kind: Literal["cash", "run", "lead", "duck", "low", "follow", "hold up", "unblock"] = "lead"
    instead: tuple[tuple[int, int], ...] = ()  # Second hand's card, and third hand's answer.

    def answer(self, hand: Ranks, led: int, second: int) -> int:
        """Return the card for third hand to play. The caller checks that the hand holds it."""
        card = dict(self.instead).get(second)
        if card is None and self.kind != "duck" and second > max(led, self.third):
            card = next((own for own in hand if own > second), LOWEST)
        card = self.third if card is None else card
        return min(hand, default=VOID) if card == LOWEST else card


def spoken_card(combination: Combination, before: SuitState, state: SuitState, move: Move) -> int:
    """Return the card by which a player would name this move, or `LOWEST` for "low".

    Players name the top of a sequence, and call a card low if it is not played to win. Cards count
    as equals if they were equals `before` the trick.
    """
    hand, equal = state.hand(move.seat), combination.lowest_equal(before, move.card)
    if before.entries is not None and move.card != VOID:
        takes_a_begun_trick = before.due and not state.is_ours and move.card > state.best
        is_small = equal == LOWEST or move.card < state.best
        if move.card == hand[0] and is_small and not takes_a_begun_trick:
            return LOWEST
        return max(
            card for card in hand if _are_alike(combination, before, move.seat, card, move.card)
        )
    if move.card == VOID or move.card < state.best:
        return LOWEST
    takes_a_begun_trick = before.due and not state.is_ours
    if equal == LOWEST and move.card == hand[0] and not takes_a_begun_trick:
        return LOWEST
    if state.due and state.is_ours and equal == combination.lowest_equal(before, state.best):
        return LOWEST
    return max(card for card in hand if combination.lowest_equal(before, card) == equal)


def _are_alike(combination: Combination, state: SuitState, seat: int, *cards: int) -> bool:
    """Tell whether it makes no difference which of these cards of one hand is played."""
    kinds = {(combination.lowest_alike(state, seat, card), card > state.best) for card in cards}
    return len(kinds) == 1


def classify_play(combination: Combination, state: SuitState, play: TrickPlan) -> TrickPlan:
    """Return the same play with its `kind` filled in, such as a duck or a cash."""

    def equal(card: int) -> int:
        return combination.lowest_equal(state, card)

    if state.due or play.lead is None:
        gives_way = not state.is_ours and play.lead in (None, LOWEST) and play.third == LOWEST
        return replace(play, kind="hold up" if gives_way else "follow")
    own, opposite = state.hand(play.seat), state.hand(clockwise(play.seat, PARTNER))
    if play.third != LOWEST:
        if play.third < play.lead and state.entries is not None:
            return replace(play, kind="unblock")
        is_low = play.lead == LOWEST or _are_alike(combination, state, play.seat, play.lead, own[0])
        return replace(play, lead=LOWEST) if is_low else play
    if play.lead == LOWEST:
        return replace(play, kind="duck" if opposite and any(state.unseen) else "low")
    if equal(play.lead) == equal(len(RANKS)):
        return replace(play, kind="cash")
    has_higher_opposite = opposite and equal(opposite[-1]) > equal(play.lead)
    return replace(play, kind="run") if has_higher_opposite else play


@dataclass(frozen=True)
class LineOfPlay:
    """A play to one trick and the lines that follow it. With no `play`, cash the top cards."""

    play: TrickPlan | None = None
    branches: Branches = ()  # The first that fits is taken.
    otherwise: "LineOfPlay | None" = None

    def after(self, trick: TrickResult) -> "LineOfPlay | None":
        if self.play is None:
            return self
        return next((line for sign, line in self.branches if sign.is_in(trick)), self.otherwise)

    @property
    def size(self) -> float:
        """Estimate how long this line is in words, so that the shortest can be chosen."""
        if self.play is None:
            return 5
        play = self.play
        own = 3.9 if play.kind == "cash" else 4
        if LOWEST not in (play.lead, play.third):
            own += 1
        if play.kind == "unblock":
            own += 4
        if play.kind == "hold up":
            own += 100  # In a real deal, a trick is not given up for nothing.
        return own + 6 * len(play.instead) + size_of(self.branches, self.otherwise)


def size_of(branches: Branches, otherwise: LineOfPlay | None) -> float:
    each = (sign.size + line.size for sign, line in branches)
    return sum(each) + (otherwise.size if otherwise else 0)


FROM_THE_TOP = LineOfPlay()
