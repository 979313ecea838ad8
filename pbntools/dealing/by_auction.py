"""Deals proposed in proportion to the chance that the model bids them as a pattern says."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.bidding.bidder import Bidder
from pbntools.bridge.auction import first_of_side
from pbntools.bridge.boards import VULNERABILITIES, as_seen_by
from pbntools.bridge.calls import FIRST_BID, NO_CALL, Calls
from pbntools.bridge.cards import Holdings
from pbntools.bridge.seats import EAST, NORTH, PARTNER, SEATS, clockwise, partners_swapped, side
from pbntools.dealing.constrained import ConstrainedDeals
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.request import Bidding
from pbntools.dealing.routes import Plan, Route, first_route, routes
from pbntools.errors import RefusalError
from pbntools.query.patterns import ALL, CONTESTED
from pbntools.records import auction_columns, holding_columns, named
from pbntools.schema import MODEL

# Beside a try at dealing, which costs 1.
_EFFORT_OF_A_RECORD = _EFFORT_OF_A_CALL = 10


class AuctionDeals:
    """A mixture of components, each tried in proportion to its mass."""

    def __init__(self, bidding: Bidding, vulnerability: int, cards: Holdings) -> None:
        self._bidder = bidding.bidder
        self._components = list(_components(bidding, vulnerability, cards))
        masses = np.array([component.mass for component in self._components])
        if not masses.any():
            raise RefusalError(
                f"The model never bids {bidding.pattern.text} here. "
                "Check the pattern, or try another position."
            )
        self._shares = masses / masses.sum()

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        blocks, effort = [], tries
        for component, share in zip(
            self._components, rng.multinomial(tries, self._shares), strict=True
        ):
            if share:
                deals, calls, made = component.bid(
                    component.hands.draw(share, rng), self._bidder, rng
                )
                blocks.append(component.records(deals, calls))
                effort += _EFFORT_OF_A_CALL * made + _EFFORT_OF_A_RECORD * len(deals)
        proposed = pl.concat(blocks)
        return proposed[rng.permutation(proposed.height)], effort


@dataclass(frozen=True)
class _Component:
    """The deals whose auction begins with a route's calls. The model bids on from there."""

    plan: Plan
    vulnerability: int
    route: Route
    hands: FourHands | ConstrainedDeals
    mass: float

    def bid(
        self, deals: Holdings, bidder: Bidder, rng: np.random.Generator
    ) -> tuple[Holdings, Calls, int]:
        """The deals whose auctions keep to the plan, those auctions, and the calls that it took."""
        begun = self.route.calls
        calls = np.tile(np.array(begun, dtype=np.int8), (len(deals), 1))
        if self.route.table.finished[0] or not len(deals):
            return deals, calls, 0
        rest, finished = bidder.bid_out(
            deals,
            np.full(len(deals), clockwise(self.plan.dealer, len(begun))),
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
            start = first_route(plan, vulnerable, bidding.bidder)
            if cards.any():
                # Known cards are placed and the model bids from the start. Since partners may yet
                # change places, the cards are placed either way round.
                for placed in (cards, partners_swapped(cards[None])[0]):
                    yield _Component(plan, vulnerable, start, ConstrainedDeals(None, placed), 1)
            else:
                for route in routes(start, plan, bidding.bidder):
                    hands = FourHands(route.weights)
                    yield _Component(plan, vulnerable, route, hands, hands.mass)
