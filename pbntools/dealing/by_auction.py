"""Deals proposed in proportion to the chance that the model bids them as a pattern says."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

from pbntools.bridge.auction import first_of_side
from pbntools.bridge.boards import VULNERABILITIES, as_seen_by
from pbntools.bridge.calls import FIRST_BID, NO_CALL, Calls
from pbntools.bridge.cards import NO_CARDS, Holdings
from pbntools.bridge.seats import (
    EAST,
    NORTH,
    NORTH_SOUTH,
    PARTNER,
    SEATS,
    SOUTH,
    clockwise,
    partners_swapped,
    side,
    turned,
)
from pbntools.core.errors import RefusalError
from pbntools.core.records import auction_columns, holding_columns, holdings, named, seat_index
from pbntools.core.schema import HOLDING_COLUMNS, MODEL
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.constrained import RandomRequest, refuse_impossible_hands
from pbntools.dealing.doubts import warn_if_pattern_is_thin, warn_of_seen_hands, warn_of_unread_rows
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.plans import PASSED_OUT, Plan, beginnings, plans
from pbntools.dealing.refusals import refuse_comparing_rows, refuse_results
from pbntools.dealing.request import Proposal, Request, Weighing
from pbntools.models.bidder import Bidder
from pbntools.query.conditions import Condition
from pbntools.query.matching import fits, our_side
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, Pattern
from pbntools.query.selection import Selection

_ORDINALS = ("first seat", "second seat", "third seat", "fourth seat", "passed out")
# This effort is measured against a try at dealing, which costs 1.
_EFFORT_OF_A_RECORD = _EFFORT_OF_A_CALL = 10


@dataclass(frozen=True, eq=False)
class AuctionRequest(Request):
    """Deals bid as a pattern says. Our side is North-South, and South is the first of us to bid."""

    pattern: Pattern
    bidder: Bidder
    position: int
    plans: list[Plan]

    def proposal(self) -> "AuctionDeals":
        return AuctionDeals(self)

    @property
    def doing(self) -> str:
        return f"Dealing {self.pattern.text}"

    @property
    def setting(self) -> str:
        return f"{_ORDINALS[self.position - 1]}, {super().setting}"

    def is_met(self) -> pl.Expr:
        tests = [fits(self.pattern), self.selection.passes()]
        # One such as `P|1C-1S` fits some auctions twice, once for each side.
        if not self.pattern.keyword and (ours := our_side(self.pattern)) is not None:
            tests.append(ours == NORTH_SOUTH)
        for name, known in zip(HOLDING_COLUMNS, np.ravel(self.cards).tolist(), strict=True):
            if known:
                tests.append(pl.col(name) & known == known)
        return pl.all_horizontal(tests)


def request_for(selection: Selection, bidder: Bidder, cards: Holdings = NO_CARDS) -> Request:
    """Ask for the deals of a selection's pattern, which may be the random control."""
    pattern, where = selection.pattern, selection.where
    if isinstance(where, pl.Expr):
        refuse_comparing_rows(where)
    if pattern is None or pattern.keyword == RANDOM:
        return RandomRequest.checked(selection, cards)
    if isinstance(where, Condition):
        refuse_results(where, known=["contract"])
        refuse_impossible_hands(where)
    position = _position(pattern, selection.position)
    possible = plans(pattern, position, opponents_act=not bidder.opponents_never_act)
    if bidder.opponents_never_act and (not possible or pattern.keyword == CONTESTED):
        raise RefusalError(
            f"In {pattern.text} the opponents act, but with aggression 'never' they always "
            "pass. Give an uncontested pattern, or a number such as -1 for timid opponents."
        )
    warn_of_unread_rows(bidder)
    warn_if_pattern_is_thin(pattern, bidder)
    return AuctionRequest(cards, selection, pattern, bidder, position, possible)


def _position(pattern: Pattern, position: int | None) -> int:
    """Return the position asked for, or else the earliest that the pattern allows."""
    possible = [seat for seat in range(1, PASSED_OUT + 1) if plans(pattern, seat)]
    if position is None or position in possible:
        return position or possible[0]
    others = " or ".join(str(seat) for seat in possible if seat != PASSED_OUT)
    raise RefusalError(
        f"{pattern.text} cannot be opened in {_ORDINALS[position - 1]}. "
        + (f"Give position {others}, or none." if others else "Leave the position out.")
    )


class AuctionDeals(Proposal):
    """A mixture of components, each tried in proportion to its mass."""

    lost_weight = 0.01

    def __init__(self, request: AuctionRequest) -> None:
        self._components = list(_components(request))
        turns = (turn for each in self._components for turn in each.likelihood.turns)
        self.is_weighted = any(len(turn.drawn_by) for turn in turns)
        masses = np.array([component.hands.mass for component in self._components])
        if not masses.any():
            raise RefusalError(
                f"The model never bids {request.pattern.text} here. "
                "Check the pattern, or try another position."
            )
        self._shares = masses / masses.sum()
        likeliest = self._components[masses.argmax()]
        turned_by = 0 if np.array_equal(likeliest.hands.known, request.cards) else PARTNER
        warn_of_seen_hands(likeliest.likelihood, likeliest.hands.known, turned_by=turned_by)

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        blocks, effort = [], tries
        for number, share in enumerate(rng.multinomial(tries, self._shares)):
            if share:
                component = self._components[number]
                deals, calls, made = component.bid(component.hands.draw(share, rng), rng)
                blocks.append(component.records(deals, calls).with_columns(component=number))
                effort += _EFFORT_OF_A_CALL * made + _EFFORT_OF_A_RECORD * len(deals)
        proposed = pl.concat(blocks)
        return proposed[rng.permutation(proposed.height)], effort

    def weigh(self, proposed: pl.DataFrame) -> Weighing:
        """Weigh the deals by their honours, since they were drawn by shape and points alone."""
        deals, weights = holdings(proposed), np.ones(proposed.height)
        dealers = proposed.select(seat_index("dealer")).to_series().to_numpy()
        numbers = proposed["component"].to_numpy()
        for number in np.unique(numbers).tolist():
            rows, component = np.flatnonzero(numbers == number), self._components[number]
            as_dealt = turned(deals[rows], dealers[rows], to=component.plan.dealer)
            weights[rows] = component.likelihood.honour_weights(as_dealt)
        return Weighing(weights)


@dataclass(frozen=True)
class _Component:
    """The deals whose auction begins with certain calls. The model bids on from there."""

    plan: Plan
    vulnerability: int
    likelihood: AuctionLikelihood
    hands: FourHands

    def bid(self, deals: Holdings, rng: np.random.Generator) -> tuple[Holdings, Calls, int]:
        """Return the deals that are bid as planned, their auctions, and a count of calls made."""
        begun = self.likelihood.calls
        calls = np.tile(np.array(begun, dtype=np.int8), (len(deals), 1))
        if self.likelihood.table.finished[0] or not len(deals):
            return deals, calls, 0
        rest, finished = self.likelihood.bidder.bid_out(
            deals,
            np.full(len(deals), self.likelihood.seat),
            self.likelihood.table,
            np.zeros(len(deals), dtype=np.intp),
            rng,
            lambda later: self.plan.allowed(len(begun) + later, begun),
        )
        return deals[finished], np.hstack([calls, rest])[finished], int((rest != NO_CALL).sum())

    def records(self, deals: Holdings, calls: Calls) -> pl.DataFrame:
        """Return records, with partners swapped where that makes South the first of us to bid."""
        dealers = np.full(len(deals), self.plan.dealer)
        first_bidders = clockwise(dealers, first_of_side(calls >= FIRST_BID, side(dealers)))
        swapped = first_bidders == NORTH
        deals = np.where(swapped[:, None, None], partners_swapped(deals), deals)
        dealers = np.where(swapped, clockwise(dealers, PARTNER), dealers)
        return pl.DataFrame(holding_columns(deals) | auction_columns(calls, dealers)).with_columns(
            dealer=named(SEATS, dealers),
            vulnerable=pl.lit(VULNERABILITIES[self.vulnerability]),
            auction_origin=pl.lit(MODEL),
        )


def _components(request: AuctionRequest) -> Iterator[_Component]:
    # For these words "we" are whoever declares, which is not known until the bidding is over.
    we_may_be = [NORTH, EAST] if request.pattern.keyword in (ALL, CONTESTED) else [NORTH]
    vulnerabilities = as_seen_by(np.array(request.vulnerability), np.array(we_may_be))
    for plan, vulnerable in product(request.plans, np.unique(vulnerabilities).tolist()):
        start = AuctionLikelihood.start(request.bidder, plan.dealer, vulnerable)
        for likelihood in beginnings(start, plan):
            for placed in _placings(request.cards, likelihood):
                hands = FourHands(likelihood.weights, placed)
                yield _Component(plan, vulnerable, likelihood, hands)


def _placings(cards: Holdings, likelihood: AuctionLikelihood) -> list[Holdings]:
    """Return where known cards must start, to be in place once South is our first bidder."""
    if not cards.any():
        return [cards]
    by_first_bidder = {SOUTH: cards, NORTH: partners_swapped(cards[None])[0]}
    ours = [t.seat for t in likelihood.turns if t.call >= FIRST_BID and t.seat in by_first_bidder]
    return [by_first_bidder[seat] for seat in ours[:1] or by_first_bidder]
