"""Deals proposed in proportion to the chance that the model bids them as a pattern says."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.bridge.auction import first_of_side
from pbntools.bridge.boards import VULNERABILITIES, as_seen_by
from pbntools.bridge.calls import FIRST_BID, NO_CALL, Calls
from pbntools.bridge.cards import Holdings
from pbntools.bridge.seats import (
    EAST,
    NORTH,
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
from pbntools.core.schema import MODEL
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.doubts import warn_of_seen_hands
from pbntools.dealing.four_hands import FourHands, Weights
from pbntools.dealing.plans import Plan, routes
from pbntools.dealing.request import Bidding
from pbntools.query.patterns import ALL, CONTESTED

# Beside a try at dealing, which costs 1.
_EFFORT_OF_A_RECORD = _EFFORT_OF_A_CALL = 10


class AuctionDeals:
    """A mixture of components, each tried in proportion to its mass."""

    def __init__(self, bidding: Bidding, vulnerability: int, cards: Holdings) -> None:
        self.is_weighted = bool(bidding.bidder.model.honours)
        self._components = list(_components(bidding, vulnerability, cards))
        masses = np.array([component.hands.mass for component in self._components])
        if not masses.any():
            raise RefusalError(
                f"The model never bids {bidding.pattern.text} here. "
                "Check the pattern, or try another position."
            )
        self._shares = masses / masses.sum()
        likeliest = self._components[masses.argmax()]
        is_swapped = not np.array_equal(likeliest.hands.known, cards)
        warn_of_seen_hands(likeliest.route, likeliest.hands.known, turned_by=PARTNER * is_swapped)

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

    def weights(self, proposed: pl.DataFrame) -> Weights:
        """A route's deals were drawn by shape and points, so their honours are still to count."""
        deals, weights = holdings(proposed), np.ones(proposed.height)
        dealers = proposed.select(seat_index("dealer")).to_series().to_numpy()
        numbers = proposed["component"].to_numpy()
        for number in np.unique(numbers).tolist():
            rows, component = np.flatnonzero(numbers == number), self._components[number]
            as_dealt = turned(deals[rows], dealers[rows], to=component.plan.dealer)
            weights[rows] = component.route.honour_weights(as_dealt)
        return weights


@dataclass(frozen=True)
class _Component:
    """The deals whose auction begins with a route's calls. The model bids on from there."""

    plan: Plan
    vulnerability: int
    route: AuctionLikelihood
    hands: FourHands

    def bid(self, deals: Holdings, rng: np.random.Generator) -> tuple[Holdings, Calls, int]:
        """The deals whose auctions keep to the plan, those auctions, and the calls that it took."""
        begun = self.route.calls
        calls = np.tile(np.array(begun, dtype=np.int8), (len(deals), 1))
        if self.route.table.finished[0] or not len(deals):
            return deals, calls, 0
        rest, finished = self.route.bidder.bid_out(
            deals,
            np.full(len(deals), self.route.seat),
            self.route.table,
            np.zeros(len(deals), dtype=np.intp),
            rng,
            lambda later: self.plan.allowed(len(begun) + later, begun),
        )
        return deals[finished], np.hstack([calls, rest])[finished], int((rest != NO_CALL).sum())

    def records(self, deals: Holdings, calls: Calls) -> pl.DataFrame:
        """Partners change places where that makes South the first of us to bid."""
        dealers = np.full(len(deals), self.plan.dealer)
        first_bidders = clockwise(dealers, first_of_side(calls >= FIRST_BID, side(dealers)))
        swapped = first_bidders == NORTH
        deals = np.where(swapped[:, None, None], partners_swapped(deals), deals)
        dealers = clockwise(dealers, PARTNER * swapped)
        return pl.DataFrame(holding_columns(deals) | auction_columns(calls, dealers)).with_columns(
            dealer=named(SEATS, dealers),
            vulnerable=pl.lit(VULNERABILITIES[self.vulnerability]),
            auction_origin=pl.lit(MODEL),
        )


def _components(bidding: Bidding, vulnerability: int, cards: Holdings) -> Iterator[_Component]:
    # For these words "we" are whoever declares, which is not known until the bidding is over.
    we_may_be = [NORTH, EAST] if bidding.pattern.keyword in (ALL, CONTESTED) else [NORTH]
    vulnerabilities = np.unique(as_seen_by(np.array(vulnerability), np.array(we_may_be))).tolist()
    for plan in bidding.plans:
        for vulnerable in vulnerabilities:
            for route in routes(
                AuctionLikelihood.start(bidding.bidder, plan.dealer, vulnerable), plan
            ):
                for placed in _placings(cards, route):
                    yield _Component(plan, vulnerable, route, FourHands(route.weights, placed))


def _placings(cards: Holdings, route: AuctionLikelihood) -> list[Holdings]:
    """Where known cards start, if they are to end in place once South is the first of us to bid."""
    if not cards.any():
        return [cards]
    by_first_bidder = {SOUTH: cards, NORTH: partners_swapped(cards[None])[0]}
    ours = [t.seat for t in route.turns if t.call >= FIRST_BID and t.seat in by_first_bidder]
    return [by_first_bidder[seat] for seat in ours[:1] or by_first_bidder]
