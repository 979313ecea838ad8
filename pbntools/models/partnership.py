"""One side's card and the model, put together at each point that an auction reaches.

The model has its own idea of every call. To learn whether that is the card's, we show it a few
hundred of the hands that the player may hold, and compare those that it would bid with those that
fit. What is found is kept, since many auctions pass through the same points.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pbntools.agreements.card import ConventionCard
from pbntools.agreements.hands import (
    ANY_HAND,
    FIT,
    MAYBE,
    POINTS,
    Ranges,
    cell_chances,
    common_cells,
    fit_by_cell,
    measures,
    ranges_beyond,
    usual_ranges,
)
from pbntools.agreements.meaning import GAME
from pbntools.agreements.place import Place
from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import NO_CARDS, Holdings
from pbntools.core.notes import check_stop
from pbntools.exact.hands import POINT_COUNTS, cell_index
from pbntools.exact.possible_hands import PossibleHands
from pbntools.models.card_rules import CardRules, rules_at
from pbntools.models.features import AuctionStates
from pbntools.models.flags import Flags, Numbers
from pbntools.models.model import Model
from pbntools.models.network import Floats, masked_softmax
from pbntools.models.plain_bidding import Situation, plain_chances, shown_plainly

_SAMPLE = 200
_OUTSIDE = 0.002  # How much a hand counts if it is outside the ranges that have been shown.
_TAIL = 0.07
# The model knows a call if it makes it with so many of the hands that fit, or so many of its own do.
_RECALL, _PRECISION = 0.12, 0.5
# It misreads a call if its average hand differs so much from the card's: in a suit, or in points.
_MISREAD_BY = np.array([1.3, 1.3, 1.3, 1.3, 3.5])
_FEW_FIT = 0.3  # If more of its own hands do fit, the gap must be twice as wide.
_COMPLETE = 0.97
_MODELS_SHARE = 0.001  # Of the chances, where a side bids plainly.

_Key = TypeVar("_Key")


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
    def situation(self) -> Situation | None:
        """Return what the player goes by, if the model has misread us and so we bid plainly."""
        own, partner = self.shown
        if self.place.is_our_turn and (own.is_misread or partner.is_misread):
            return Situation.at(self.place, own.ranges, partner.ranges)
        return None

    @cached_property
    def rules(self) -> CardRules | None:
        if not (rules := rules_at(self.place)) or not rules.tests:
            return rules
        if not self.place.is_in_a_table:
            return _of_a_general_table(rules)
        cells, weights, by_model = self._sample
        is_fit = rules.fits_of(cells, _some_hands()[cells]) == FIT
        both = weights @ (by_model * is_fit)
        is_foreign = (both < _RECALL * (weights @ is_fit)) & (
            both < _PRECISION * (weights @ by_model)
        )
        return replace(rules, is_foreign=is_foreign, is_complete=_covers(weights, is_fit))

    @cached_property
    def _sample(self) -> _Sample:
        """Choose hands by systematic sampling, with half of them from the rarer meanings."""
        check_stop()
        cells, chances = common_cells()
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
        return as_agreed(by_model.copy(), [self], np.zeros_like(cells), _some_hands()[cells])

    def after(self, call: int) -> "AuctionPoint":
        return self.side.after(self, call)

    def shown_by(self, call: int, place: Place) -> Shown:
        """Return what the player to call has shown, once this call has led to a new `place`."""
        before, is_tested = self.shown[0], self.rules is not None and call in self.rules.tests
        if self.situation and not is_tested:
            is_bare = call in self.place.agreements and self.place.agreements[call].meaning.counts
            ranges = (
                before.ranges if is_bare else shown_plainly(self.situation, before.ranges, call)
            )
            return before._replace(ranges=ranges)
        if not (self.place.is_in_a_table and (is_tested or (call != PASS and place.is_in_a_table))):
            return before
        cells, weights, by_model = self._sample
        ours, models = weights * self._chances[:, call], weights * by_model[:, call]
        ranges = ranges_beyond(_TAIL, ours, measures()[:, cells])
        if not (is_tested and ours.sum() and models.sum()):
            return before._replace(ranges=ranges)
        if ours.sum() < 1e-3 * weights.sum():  # Too few of the sample make the call.
            ranges = usual_ranges(place.promises[1].tests)
        gap = measures()[:, cells] @ (ours / ours.sum() - models / models.sum())
        assert self.rules is not None
        fitting = models @ (self.rules.fits_of(cells)[:, call] >= MAYBE) / models.sum()
        limit = _MISREAD_BY * (1 if fitting < _FEW_FIT else 2)
        if (
            place.course.forced_to >= GAME
        ):  # It cannot stop short, whatever it thinks of the points.
            gap[POINTS] = 0
        return Shown(ranges, call != PASS and bool((abs(gap) > limit).any()))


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
        if point.place.is_our_turn and place.calls is not None:
            own, partner = partner, point.shown_by(call, place)
        if not place.is_in_a_table:
            if own.is_misread or partner.is_misread:  # Such points are too many to keep.
                return AuctionPoint(self, place, (own, partner))
            place, own, partner = place.without_history(), Shown(), Shown()
        following = self._point(place, (own, partner))
        if point.place.is_in_a_table or point.place.calls is None:
            self._points[point, call] = following
        return following

    def _point(self, place: Place, shown: tuple[Shown, Shown]) -> AuctionPoint:
        return self._points.setdefault((place, shown), AuctionPoint(self, place, shown))

    def models_chances(self, place: Place, cells: Numbers) -> Floats:
        """Return the model's own chances by (hand, call)."""
        assert place.calls is not None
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
    by_model: Floats, points: Iterable[AuctionPoint], at: Numbers, hands: Holdings
) -> Floats:
    """Change the model's chances in place to follow the cards. `at` is each hand's point."""
    cells, points = cell_index(hands), list(points)
    plain, rows, places = _grouped([point if point.situation else None for point in points], at)
    if plain:
        by_model[rows] = bid_plainly(by_model[rows], plain, places, cells[rows])
    rules, rows, places = _grouped([point.rules for point in points], at)
    if rules:
        groups = zip(rules, np.split(rows, places.searchsorted(range(1, len(rules)))), strict=True)
        found = np.concatenate([each.fits_of(cells[some], hands[some]) for each, some in groups])
        by_model[rows] = CardRules.stacked(rules, places).applied(by_model[rows], found)
    return by_model


def _grouped(keys: list[_Key | None], at: Numbers) -> tuple[list[_Key], Numbers, Numbers]:
    """Return the distinct keys; the hands that have one, in its order; and the place of each's."""
    numbers: dict[_Key, int] = {}
    places = np.array([numbers.setdefault(key, len(numbers)) if key else -1 for key in keys])[at]
    rows = np.flatnonzero(places >= 0)
    rows = rows[places[rows].argsort(kind="stable")]
    return list(numbers), rows, places[rows]


def bid_plainly(
    by_model: Floats, points: list[AuctionPoint], at: Numbers, cells: Numbers
) -> Floats:
    """Return a plain bidder's chances. Among a card's own calls, the model still judges."""
    situations = [point.situation for point in points if point.situation]
    plain = plain_chances(situations, at, measures()[:, cells]) * (by_model > 0)
    is_tested = np.zeros((len(points), len(CALLS)), dtype=bool)
    for row, point in zip(is_tested, points, strict=True):
        row[list(point.rules.tests if point.rules else ())] = True
    on_card = by_model * is_tested[at]
    chances = on_card + plain * (1.01 - on_card.sum(axis=1, keepdims=True))
    chances += _MODELS_SHARE * by_model
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def _covers(weights: NDArray[np.float64], is_fit: Flags) -> Flags:
    """Tell whether nearly every hand has a call that fits it."""
    return np.array([weights @ is_fit.any(axis=1) >= _COMPLETE * weights.sum()])


@lru_cache(maxsize=256)
def _of_a_general_table(rules: CardRules) -> CardRules:
    """Complete rules that hold after any auction, and so cannot be set beside the model's."""
    cells, chances = common_cells()
    is_fit = rules.fits_of(cells, _some_hands()[cells]) == FIT
    return replace(rules, is_complete=_covers(chances, is_fit))


@cache
def _common_measures() -> NDArray[np.int8]:
    return measures()[:, common_cells()[0]]


@cache
def _some_hands() -> Holdings:
    """Return by cell one hand of that shape and points, for the tests that turn on honours."""
    cells, hands = common_cells()[0], np.zeros((len(cell_chances()), 4), dtype=np.uint16)
    shapes, hcp = np.divmod(cells, POINT_COUNTS)
    hands[cells] = PossibleHands(NO_CARDS, 0).draw(shapes, hcp, np.random.default_rng(0))
    return hands
