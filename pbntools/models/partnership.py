"""One side's card and the model, put together at each point that an auction reaches.

What is found at a point is kept, since many auctions pass through the same ones.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from pbntools.agreements.card import ConventionCard
from pbntools.agreements.hands import (
    ANY_HAND,
    POINTS,
    Ranges,
    measures,
    ranges_beyond,
    usual_ranges,
)
from pbntools.agreements.place import Place
from pbntools.bridge.calls import PASS
from pbntools.core.notes import check_stop
from pbntools.exact.hands import POINT_COUNTS
from pbntools.models.agreed_chances import as_agreed
from pbntools.models.card_rules import CardRules, rules_at
from pbntools.models.features import AuctionStates
from pbntools.models.flags import Numbers
from pbntools.models.hand_samples import HandSample, judged_anywhere
from pbntools.models.model import Model
from pbntools.models.network import Floats, masked_softmax
from pbntools.models.plain_bidding import Situation, shown_plainly

_TAIL = 0.05  # Of a player's hands, left out at each end of the ranges that are shown.
_MOST_LENT = 6  # Points. A call that is misjudged by more is another call altogether.
_SHARE_LENT = 0.7  # The model allows for a stronger hand now and then, so it needs less than all.
_TOO_FEW = 0.01  # A call that is rarer than this is too rare for a sample to describe.


class Shown(NamedTuple):
    """What a player's calls have shown, by the card or by the model."""

    ranges: Ranges = ANY_HAND
    is_misread: bool = False  # The model takes this player for another kind of hand.
    extra_points: int = 0  # Or it takes the player for the right kind, but so much weaker.


_NOTHING_SHOWN = Shown(), Shown()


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

    @property
    def lent_points(self) -> int:
        """Return the points to add to the caller's hand, so that the model's total is right."""
        own, partner = self.shown
        return partner.extra_points - own.extra_points if self.place.is_our_turn else 0

    @cached_property
    def rules(self) -> CardRules | None:
        if not (rules := rules_at(self.place)) or not rules.tests:
            return rules
        if not self.place.is_in_a_table:
            return judged_anywhere(rules)
        rules = self._sample.judged(rules, self.place)
        # A call that the card has for a hand is better than one that is found by points and fit.
        return replace(rules, is_complete=np.array([True])) if self.situation else rules

    @cached_property
    def _sample(self) -> HandSample:
        check_stop()
        model = partial(self.side.models_chances, self.place, self.lent_points)
        return HandSample.of(self.place, self.shown[0].ranges, model)

    @cached_property
    def _chances(self) -> Floats:
        """Return the sample's chances by (hand, call), as the side really bids."""
        sample = self._sample
        return as_agreed(sample.by_model.copy(), [self], np.zeros_like(sample.cells), sample.hands)

    def after(self, call: int) -> "AuctionPoint":
        return self.side.after(self, call)

    def shown_by(self, call: int, onward: Place) -> Shown:
        """Return what the player to call has shown, once this call has led `onward`."""
        before, test = self.shown[0], self.rules.tests.get(call) if self.rules else None
        if self.situation and not test:
            if self.place.meaning_of(call).counts:
                return before
            return before._replace(ranges=shown_plainly(self.situation, before.ranges, call))
        if not (self.place.is_in_a_table and (test or (call != PASS and onward.is_in_a_table))):
            return before
        sample, chances = self._sample, self._chances[:, call]
        ranges = ranges_beyond(_TAIL, sample.weights * chances, measures()[:, sample.cells])
        if not test:
            return before._replace(ranges=ranges)
        if sample.weights @ chances < _TOO_FEW * sample.weights.sum():
            ranges = usual_ranges(onward.promises[1].tests)
        if call == PASS:
            return before._replace(ranges=ranges)
        has_wrong_suits, extra = sample.misreading(call, test, chances)
        if has_wrong_suits or abs(extra) > _MOST_LENT:
            return Shown(ranges, is_misread=True)
        return Shown(ranges, extra_points=round(_SHARE_LENT * extra))


@dataclass(frozen=True, eq=False)
class Partnership:
    card: ConventionCard
    style: int  # The nearest that the model knows.
    model: Model
    _points: dict[object, AuctionPoint] = field(default_factory=dict, repr=False)
    _states: dict[object, AuctionStates] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the points behind when it is sent to a worker."""
        return Partnership, (self.card, self.style, self.model)

    def start(self, *, is_our_turn: bool, vulnerable: tuple[bool, bool]) -> AuctionPoint:
        """Return the point before the dealer's call."""
        if not any(row.line.scope.turns_on_vulnerability for row in self.card.roots):
            vulnerable = False, False
        place = Place(self.card, is_our_turn, vulnerable)
        return self._point(place if self.card.roots else place.without_history(), _NOTHING_SHOWN)

    def after(self, point: AuctionPoint, call: int) -> AuctionPoint:
        if known := self._points.get((point, call)):
            return known
        place, (own, partner) = point.place.after(call).simplified(), point.shown
        if point.place.is_our_turn:
            own, partner = partner, point.shown_by(call, place)
        if not place.is_in_a_table:
            if own.is_misread or partner.is_misread:  # Such points are too many to keep.
                return AuctionPoint(self, place, (own, partner))
            place = place.without_history()
            own, partner = (each._replace(ranges=ANY_HAND) for each in (own, partner))
        following = self._point(place, (own, partner))
        if point.place.is_in_a_table or point.place.calls is None:
            self._points[point, call] = following
        return following

    def _point(self, place: Place, shown: tuple[Shown, Shown]) -> AuctionPoint:
        return self._points.setdefault((place, shown), AuctionPoint(self, place, shown))

    def models_chances(self, place: Place, lent_points: int, cells: Numbers) -> Floats:
        """Return the model's own chances by (hand, call)."""
        assert place.calls is not None
        is_dealers_side = place.is_our_turn == (len(place.calls) % 2 == 0)
        state = self._state(place.calls, place.vulnerable[:: 1 if is_dealers_side else -1])
        at = np.zeros(len(cells), dtype=np.intp)
        hcp = with_lent(measures()[POINTS, cells], lent_points)
        hands = state.hand_features(measures()[:POINTS, cells].T, hcp, at)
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


def with_lent(hcp: Numbers, lent_points: Numbers | int) -> Numbers:
    return np.asarray(hcp + lent_points).clip(0, POINT_COUNTS - 1)
