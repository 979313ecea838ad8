"""What each call of an auction is taken to mean, and what its player has shown by then.

A reading is what anybody at the table could work out. It uses no hand, not even the user's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import NamedTuple, Self

import numpy as np

from pbntools.agreements.hands import (
    ANY_HAND,
    FIT,
    POINTS,
    Ranges,
    cell_chances,
    chances_within,
    fit_by_cell,
    fits,
    measures,
    ranges_beyond,
    usual_ranges,
)
from pbntools.agreements.single_calls import origin_of, source_of
from pbntools.agreements.terms import BALANCED
from pbntools.analysis.intervals import ratio
from pbntools.board.board import Position
from pbntools.bridge.calls import DENOMINATION, PASS
from pbntools.bridge.cards import RANKS, SUIT_SYMBOLS, Holdings
from pbntools.core.schema import MODEL
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.request import Weights
from pbntools.models import field
from pbntools.models.bidder import Bidder
from pbntools.models.flags import Flags

_TAIL, _MOSTLY = 0.05, 0.85
_NEGLIGIBLE = 2e-6  # Of a player's hands. Kinds that are rarer are dropped, to save time.
# A meaning that allows more than this in a suit, or in points, has not limited it.
_NO_LIMIT = (7, 7, 7, 7, 29)


@dataclass(frozen=True)
class CallReading:
    number: int
    seat: int
    call: int
    name: str | None
    meaning: str
    origin: str  # The `card`, an `alert` or the `model`.
    source: str  # The same, more exactly: the card's name and line, for one.
    ranges: Ranges  # What the player has shown, with this call and those before.

    @property
    def is_idle_pass(self) -> bool:
        return self.call == PASS and self.origin == MODEL


class _Stated(NamedTuple):
    """The tests that one player's calls have met so far, and the ranges that were last given."""

    tests: frozenset[str] = frozenset()
    ranges: Ranges = ANY_HAND


@dataclass(frozen=True, eq=False)
class CallsRead:
    """The first calls of an auction with their readings, from which any next call can be read."""

    bidder: Bidder
    likelihood: AuctionLikelihood
    stated: tuple[_Stated, ...] = (_Stated(),) * 4  # By seat.
    readings: tuple[CallReading, ...] = ()

    @classmethod
    def start(cls, bidder: Bidder, dealer: int, vulnerability: int) -> Self:
        return cls(bidder, AuctionLikelihood.start(bidder, dealer, vulnerability))

    def onward(self, calls: Sequence[int], alerts: Sequence[tuple[int, str]]) -> list[Self]:
        """Return the auction after each of these next calls. `alerts` are the whole auction's."""
        alert = dict(alerts).get(len(self.readings))
        return [self._read(each, alert) for each in _pruned(self.likelihood).onward(calls)]

    def _read(self, likelihood: AuctionLikelihood, alert: str | None) -> Self:
        """Read the one call that a likelihood has beyond these."""
        turn, number = likelihood.turns[-1], len(likelihood.turns)
        row, meaning = turn.agreement
        earlier, stated = self.likelihood.weights, self.stated[turn.seat]
        room = cell_chances() * _room_left_by_others(earlier, turn.seat)
        before, after = (each[turn.seat].ravel() * room for each in (earlier, likelihood.weights))
        stated = _with_test(stated, meaning.test, ranges_beyond(_TAIL, after, measures()))
        usually = _news(before, after, turn.call, is_first=number <= 4)
        if meaning.counts:
            said = [meaning.words, "" if meaning.test else usually]
        elif turn.point.situation:
            said = [usually and f"{usually}, by points and fit"]
        elif rivals := field.rival_meanings(self.bidder, turn.table, turn.seat, likelihood.calls):
            said = [f"the field is divided: {field.in_words(rivals)}"]
        else:
            said = [usually]
        said = [words for words in said if words] or ["nothing new"]
        if meaning.unread:
            said.append(f"not understood: “{meaning.words}”")
        if alert and (row is None or origin_of(row) != "alert"):
            said.append(f"alerted as “{alert[:200]}”")
        origin, source = MODEL, "the model"
        if row and meaning.counts:
            origin, source = origin_of(row), source_of(row)
        name, words = meaning.name or None, "; ".join(said)
        reading = CallReading(
            number, turn.seat, turn.call, name, words, origin, source, stated.ranges
        )
        return replace(
            self,
            likelihood=likelihood,
            stated=(*self.stated[: turn.seat], stated, *self.stated[turn.seat + 1 :]),
            readings=(*self.readings, reading),
        )


@dataclass(frozen=True, eq=False)
class AuctionReading:
    """The readings are worked out when they are first wanted, since only a page needs them."""

    position: Position
    bidder: Bidder
    choices: Sequence[int] = ()  # Calls that might come next.

    @property
    def calls(self) -> list[CallReading]:
        return self._all[: len(self.position.auction.calls)]

    @property
    def of_choices(self) -> list[CallReading]:
        return self._all[len(self.position.auction.calls) :]

    def is_kept_on(self, deals: Holdings) -> Flags:
        """Tell on which deals the unseen hands fit all the meanings of their calls."""
        position, is_kept = self.position, np.ones(len(deals), dtype=bool)
        assert position.vulnerability is not None
        state = self.bidder.state_after(position.auction.dealer, position.vulnerability, ())
        for turn, call in enumerate(position.auction.calls):
            if (seat := position.auction.seat_at(turn)) in position.unseen:
                is_kept &= fits(state.points[0, 0].place.meaning_of(call).test, deals[:, seat])
            state.call(np.array([call]))
        return is_kept

    @cached_property
    def _all(self) -> list[CallReading]:
        auction = self.position.auction
        assert self.position.vulnerability is not None
        so_far = CallsRead.start(self.bidder, auction.dealer, self.position.vulnerability)
        for call in auction.calls:
            [so_far] = so_far.onward([call], auction.alerts)
        choices = so_far.onward(self.choices, auction.alerts) if self.choices else []
        return [*so_far.readings, *(each.readings[-1] for each in choices)]


def reading_of(request: PositionRequest, choices: Sequence[int] = ()) -> AuctionReading | None:
    """Return the reading of a request's calls, if the model reads any."""
    return AuctionReading(request.position, request.bidder, choices) if request.bidder else None


def _pruned(likelihood: AuctionLikelihood) -> AuctionLikelihood:
    """Drop the hands that the next player can hardly hold, unless a card may give them a call."""
    weights, seat = likelihood.weights.copy(), likelihood.seat
    shares = weights[seat] * cell_chances().reshape(weights[seat].shape)
    if not likelihood.table.points[0, 0].rules:
        weights[seat] *= shares > _NEGLIGIBLE * shares.sum()
    weights[seat] /= weights[seat].max()
    return replace(likelihood, weights=weights)


def _room_left_by_others(weights: Weights, seat: int) -> Weights:
    """Return by cell how well a hand goes with what the other three players have shown.

    After three passes the fourth hand must be strong, whatever it calls. Four hands are like four
    independent ones whose lengths and points happen to add up, and we take each sum by itself.
    """
    room = np.ones(len(cell_chances()))
    for values, alone in zip(measures(), _if_independent(), strict=True):
        usual, shown = np.ones(1), np.ones(1)
        of_value = np.bincount(values, cell_chances(), len(alone))
        for other in set(range(4)) - {seat}:
            likely = np.bincount(values, cell_chances() * weights[other].ravel(), len(alone))
            shown = np.convolve(shown, alone * ratio(likely / likely.sum(), of_value, otherwise=0))
            usual = np.convolve(usual, alone)
        room *= ratio(shown, usual, otherwise=0)[len(alone) - 1 - values]
    return room


@cache
def _if_independent() -> list[Weights]:
    """Return the chances of each length and point count, if each card came 1 time in 4."""
    worths = [[1] * len(RANKS)] * len(SUIT_SYMBOLS) + [[4, 3, 2, 1] * len(SUIT_SYMBOLS)]
    return [
        reduce(np.convolve, (np.array([0.75, *[0] * (n - 1), 0.25]) for n in each))
        for each in worths
    ]


def _with_test(before: _Stated, test: str, likely: Ranges) -> _Stated:
    """Return what a player has shown. A limit that the card states is given as it is stated."""
    if not test:
        return _Stated(before.tests, likely)
    tests = before.tests | {test}
    usual, firm = usual_ranges(tests), ranges_beyond(0, chances_within(tests), measures())
    low, high = list(likely.low), list(likely.high)
    for at, (fewest, most) in enumerate(zip(*firm, strict=True)):
        has_top = most == usual.high[at] <= _NO_LIMIT[at]
        if fewest == usual.low[at] and (fewest or has_top):
            low[at] = max(fewest, min(before.ranges.low[at], low[at]))
        if has_top:
            high[at] = min(most, max(before.ranges.high[at], high[at]))
    return _Stated(tests, Ranges(tuple(low), tuple(map(max, low, high))))


def _news(before: Weights, after: Weights, call: int, *, is_first: bool) -> str:
    """Say what a call adds to the picture of a hand, as in `usually 6-9 HCP, 3+ ♥`.

    A bid is always given its points, and its length in the suit that it names.
    """
    (was_low, was_high), (low, high) = (_usually(each) for each in (before, after))
    is_flat, said = fit_by_cell(BALANCED) == FIT, []
    narrowed = low[POINTS] - was_low[POINTS] + was_high[POINTS] - high[POINTS]
    if is_first or call != PASS or narrowed > 1:
        said.append(f"{low[POINTS]}-{high[POINTS]} HCP")
    if after @ is_flat / after.sum() > _MOSTLY >= before @ is_flat / before.sum():
        said.append("balanced")
    for suit, symbol in enumerate(SUIT_SYMBOLS):
        is_named, is_long = suit == DENOMINATION[call], low[suit] > 2
        is_shorter = high[suit] < min(was_high[suit], 3) and max(low[:POINTS]) < 5
        is_longer = low[suit] > max(was_low[suit], 3 if call == PASS else 2)
        if is_named or is_shorter or is_longer:
            more = "" if low[suit] == high[suit] else "+" if is_long else f"-{high[suit]}"
            said.append(f"{low[suit]}{more} {symbol}")
    return f"usually {', '.join(said)}" if said else ""


def _usually(weights: Weights) -> Ranges:
    """Return the likely ranges, with the lengths a little more boldly than the points."""
    bold, safe = (ranges_beyond(tail, weights, measures()) for tail in (1 - _MOSTLY, _TAIL))
    return Ranges(*((*one[:POINTS], other[POINTS]) for one, other in zip(bold, safe, strict=True)))
