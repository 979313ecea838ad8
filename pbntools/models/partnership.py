"""One side's card and the model, put together at each point that an auction reaches.

The model has its own idea of every call. To learn whether that is the card's, we show it a few
hundred of the hands that the player may hold, and compare those that it would bid with those that
fit. What is found is kept, since many auctions pass through the same points.
"""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbntools.agreements.card import ConventionCard
from pbntools.agreements.hands import (
    ANY_HAND,
    FIT,
    MAYBE,
    Ranges,
    cell_chances,
    fit_by_cell,
    measures,
    ranges_beyond,
    usual_ranges,
)
from pbntools.agreements.place import Place
from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import NO_CARDS, Holdings
from pbntools.core.notes import check_stop
from pbntools.exact.hands import POINT_COUNTS, cell_index
from pbntools.exact.possible_hands import PossibleHands
from pbntools.models.card_rules import CardRules
from pbntools.models.features import AuctionStates
from pbntools.models.flags import Numbers
from pbntools.models.model import Model
from pbntools.models.network import Floats, masked_softmax
from pbntools.models.plain_bidding import PlainBidder

_SAMPLE = 300
_RAREST = 1e-6  # Hands of a rarer shape and point count are left out of a sample.
_OUTSIDE = 0.002  # How much a hand counts if it is outside the ranges that have been shown.
_TAIL = 0.07
# The model knows a call if it makes it with so many of the hands that fit, or so many of its own do.
_RECALL, _PRECISION = 0.12, 0.5
# It misreads a call if its average hand differs so much from the card's: in a suit, or in points.
_MISREAD_BY = np.array([1.3, 1.3, 1.3, 1.3, 3.5])
_COMPLETE = 0.97
_MODELS_SHARE = 0.001  # Of the chances, where a side bids plainly.
_MOST_POINTS_KEPT = 50_000


class Shown(NamedTuple):
    """What a player's calls have shown, by the card or by the model."""

    ranges: Ranges = ANY_HAND
    is_misread: bool = False  # The model takes this player for another kind of hand.


class _Sample(NamedTuple):
    """Some hands that the player to call may hold."""

    cells: Numbers
    weights: NDArray[np.float64]
    by_model: Floats  # The chances by (hand, call).


@dataclass(frozen=True, eq=False)
class AuctionPoint:
    """One side's understanding of an auction so far."""

    side: "Partnership"
    place: Place
    shown: tuple[Shown, Shown]  # By our next caller, and by partner.

    @cached_property
    def plain_bidder(self) -> PlainBidder | None:
        """Return the bidder who takes the model's place, if the model has misread us."""
        own, partner = self.shown
        if self.place.is_our_turn and (own.is_misread or partner.is_misread):
            return PlainBidder(self.place, own.ranges, partner.ranges)
        return None

    @cached_property
    def rules(self) -> CardRules | None:
        check_stop()
        if not (rules := CardRules.at(self.place)):
            return None
        if not (rules.tests or (rules.otherwise == FIT).any()):
            return rules
        cells, weights, by_model = self._sample
        is_fit = rules.fits_of(cells, _some_hands()[cells]) == FIT
        covered = weights @ is_fit.any(axis=1) >= _COMPLETE * weights.sum()
        rules = replace(rules, is_complete=np.array([covered]))
        if self.place.calls is None:
            return rules
        both = weights @ (by_model * is_fit)
        is_foreign = (both < _RECALL * (weights @ is_fit)) & (
            both < _PRECISION * (weights @ by_model)
        )
        return replace(rules, is_foreign=is_foreign)

    def before_rules(self, by_model: Floats, cells: Numbers) -> Floats:
        """Return the chances to which the rules apply: the model's, unless it has misread us."""
        if not self.plain_bidder:
            return by_model
        lengths, hcp = measures()[:4, cells].T, measures()[4, cells]
        plain = self.plain_bidder.chances(lengths, hcp) * (by_model > 0)
        # Among the card's own calls, the model is still the better judge.
        on_card = by_model * np.isin(
            range(len(CALLS)), list(self.rules.tests if self.rules else ())
        )
        chances = on_card + plain * (1.01 - on_card.sum(axis=1, keepdims=True))
        chances += _MODELS_SHARE * by_model
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    @cached_property
    def _sample(self) -> _Sample:
        """Choose hands by systematic sampling, with half of them from the rarer meanings."""
        cells, chances = _common_cells()
        for test in self.place.promises[0].tests:
            chances = chances * np.where(fit_by_cell(test)[cells] >= MAYBE, 1, 1e-9)
        low, high = (np.array(ends, dtype=np.int8)[:, None] for ends in self.shown[0].ranges)
        of_cells = _common_measures()
        chances = chances * np.where(((low <= of_cells) & (of_cells <= high)).all(0), 1, _OUTSIDE)
        proposal = chances / chances.sum()
        tests = {meaning.test for _, meaning in self.place.agreements.values() if meaning.test}
        for test in sorted(tests):
            within = chances * (fit_by_cell(test)[cells] >= MAYBE)
            proposal = proposal + within / (within.sum() * len(tests) or 1)
        marks = (np.arange(_SAMPLE) + 0.5) / _SAMPLE * proposal.sum()
        drawn, times = np.unique(proposal.cumsum().searchsorted(marks), return_counts=True)
        weights = times * chances[drawn] / proposal[drawn]
        return _Sample(cells[drawn], weights, self.side.models_chances(self.place, cells[drawn]))

    @cached_property
    def _chances(self) -> Floats:
        """Return the sample's chances by (hand, call), as the side really bids."""
        cells, _, by_model = self._sample
        chances = self.before_rules(by_model, cells)
        if not self.rules:
            return chances
        return self.rules.applied(chances, self.rules.fits_of(cells, _some_hands()[cells]))

    def after(self, call: int) -> "AuctionPoint":
        return self.side.after(self, call)

    def shown_by(self, call: int, place: Place) -> Shown:
        """Return what the player to call has shown, once this call has led to a new `place`."""
        cells, weights, by_model = self._sample
        ours, models = weights * self._chances[:, call], weights * by_model[:, call]
        if ours.sum() < 1e-3 * weights.sum() and (tests := place.promises[1].tests):
            ranges = usual_ranges(tests) if call in self.place.agreements else self.shown[0].ranges
        else:
            ranges = ranges_beyond(_TAIL, ours, measures()[:, cells])
        if not (self.rules and call in self.rules.tests and ours.sum() and models.sum()):
            return Shown(ranges, self.shown[0].is_misread)
        gap = measures()[:, cells] @ (ours / ours.sum() - models / models.sum())
        return Shown(ranges, call != PASS and bool((abs(gap) > _MISREAD_BY).any()))


@dataclass(frozen=True, eq=False)
class Partnership:
    card: ConventionCard
    style: int  # The nearest that the model knows.
    model: Model
    _points: dict[object, AuctionPoint] = field(default_factory=dict, repr=False)
    _states: dict[object, AuctionStates] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Partnership, (self.card, self.style, self.model)

    def start(self, *, is_our_turn: bool, vulnerable: tuple[bool, bool]) -> AuctionPoint:
        """Return the point before the dealer's call."""
        if not any(row.line.scope.is_limited for row in self.card.roots):
            vulnerable = False, False
        place = Place(self.card, is_our_turn, vulnerable)
        return self._point(
            place if self.card.roots else place.without_history(), (Shown(), Shown())
        )

    def after(self, point: AuctionPoint, call: int) -> AuctionPoint:
        if known := self._points.get((point, call)):
            return known
        place, (own, partner) = point.place.after(call).simplified(), point.shown
        if point.place.is_our_turn:
            matters = place.calls is not None and not place.is_unopened
            matters &= bool(
                place.is_in_a_table or point.plain_bidder or call in point.place.agreements
            )
            own, partner = partner, point.shown_by(call, place) if matters else Shown()
        if not (place.is_in_a_table or own.is_misread or partner.is_misread):
            place, own, partner = place.without_history(), Shown(), Shown()
        self._points[point, call] = following = self._point(place, (own, partner))
        return following

    def _point(self, place: Place, shown: tuple[Shown, Shown]) -> AuctionPoint:
        if len(self._points) > _MOST_POINTS_KEPT:
            self._points.clear()
            self._states.clear()
        return self._points.setdefault((place, shown), AuctionPoint(self, place, shown))

    def models_chances(self, place: Place, cells: Numbers) -> Floats:
        """Return the model's own chances by (hand, call). They are equal if the calls are forgotten."""
        if place.calls is None:
            return np.ones((len(cells), len(CALLS)), dtype=np.float32) / len(CALLS)
        is_dealers_side = place.is_our_turn == (len(place.calls) % 2 == 0)
        state = self._state(place.calls, place.vulnerable[:: 1 if is_dealers_side else -1])
        at = np.zeros(len(cells), dtype=np.intp)
        hands = state.hand_features(measures()[:4, cells].T, measures()[4, cells], at)
        scores = self.model.calls.scores(hands, state.auction_features(), at)
        return masked_softmax(scores, state.legal)

    def _state(self, calls: tuple[int, ...], vulnerable: tuple[bool, ...]) -> AuctionStates:
        if not calls:
            return AuctionStates.start(np.array([vulnerable]), np.array(self.style))
        if (state := self._states.get((calls, vulnerable))) is None:
            state = self._state(calls[:-1], vulnerable).only(np.array([0]))
            state.call(np.array(calls[-1:]))
            self._states[calls, vulnerable] = state
        return state


def as_agreed(
    by_model: Floats, points: NDArray[np.object_], at: Numbers, hands: Holdings
) -> Floats:
    """Change the model's chances in place to follow the cards. `at` is each hand's point."""
    numbers: dict[AuctionPoint, int] = {}
    by_state = [
        numbers.setdefault(point, len(numbers)) if point.rules or point.plain_bidder else -1
        for point in points
    ]
    if not numbers:
        return by_model
    of_hands, cells = np.array(by_state)[at], cell_index(hands)
    order = of_hands.argsort(kind="stable")
    _, *groups = np.split(order, of_hands[order].searchsorted(range(len(numbers))))
    ruled = []
    for point, rows in zip(numbers, groups, strict=True):
        check_stop()
        if point.plain_bidder:
            by_model[rows] = point.before_rules(by_model[rows], cells[rows])
        if point.rules:
            ruled.append((point.rules, rows, point.rules.fits_of(cells[rows], hands[rows])))
    if ruled:
        rules, by_rule, found = zip(*ruled, strict=True)
        rows = np.concatenate(by_rule)
        stacked = CardRules.stacked(rules, np.arange(len(rules)).repeat([*map(len, by_rule)]))
        by_model[rows] = stacked.applied(by_model[rows], np.concatenate(found))
    return by_model


@cache
def _common_cells() -> tuple[Numbers, NDArray[np.float64]]:
    """Return all but the rarest cells in order of points, and the chance of each."""
    cells = np.flatnonzero(cell_chances() > _RAREST)
    cells = cells[(cells % POINT_COUNTS).argsort(kind="stable")]
    return cells, cell_chances()[cells]


@cache
def _common_measures() -> NDArray[np.int8]:
    return measures()[:, _common_cells()[0]]


@cache
def _some_hands() -> Holdings:
    """Return by cell one hand of that shape and points, for the tests that turn on honours."""
    cells, hands = _common_cells()[0], np.zeros((len(cell_chances()), 4), dtype=np.uint16)
    shapes, hcp = np.divmod(cells, POINT_COUNTS)
    hands[cells] = PossibleHands(NO_CARDS, 0).draw(shapes, hcp, np.random.default_rng(0))
    return hands
