"""Deals proposed for a position, and their weights.

The proposal knows the cards seen, the show-outs, and what the calls say of shape and points. The
weights add what the calls say of honours, the opening lead, and restricted choice.
"""

import numpy as np
import polars as pl

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import CARD_NAMES, LENGTH, Holdings
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import NOBODY, SEATS, steps_to
from pbntools.core.records import auction_columns, holding_columns, holdings
from pbntools.core.schema import MODEL, SCHEMA
from pbntools.core.seeds import generator
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.constrained import ConstrainedDeals
from pbntools.dealing.doubts import warn_of_conflict, warn_of_doubts
from pbntools.dealing.four_hands import FourHands, Weights
from pbntools.dealing.weighted import possible_hands
from pbntools.exact.hands import SHAPES
from pbntools.models.bidder import Bidder
from pbntools.models.leads import lead_chances
from pbntools.position.position import Position
from pbntools.position.restricted_choice import choices
from pbntools.query.conditions import Condition
from pbntools.query.where import value_of

_PILOT = 2048


class PositionDeals:
    """A position that has calls needs a `bidder`."""

    def __init__(self, position: Position, bidder: Bidder | None, where: Condition | None) -> None:
        self._position, self._columns = position, position_columns(position)
        self._route = _route(position, bidder) if bidder and position.auction.calls else None
        self.is_weighted = bool(self._route or position.tricks)
        self._hands: FourHands | ConstrainedDeals
        # Counting what it can of the condition, it refuses at once what cannot be.
        uniform = ConstrainedDeals(
            where if where and where.is_about_seats else None, position.cards
        )
        if self._route:
            weights = self._route.weights
            scaled = weights / weights.max(axis=(1, 2), keepdims=True)
            self._hands = FourHands(scaled, position.cards)
            pilot = self._hands.draw(_PILOT, generator(0))
            warn_of_doubts(position, self._route, pilot)
            if where and len(pilot):
                free = ConstrainedDeals(None, position.cards).draw(_PILOT, generator(0))
                warn_of_conflict(self._share(where, pilot), self._share(where, free))
        elif position.shown_out.any():
            self._hands = FourHands(_possible(position), position.cards)
        else:
            self._hands = uniform

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        return self._as_records(self._hands.draw(tries, rng)), tries

    def _as_records(self, deals: Holdings) -> pl.DataFrame:
        cards = pl.DataFrame(holding_columns(deals))
        return cards.join(self._columns, how="cross", maintain_order="left")

    def _share(self, where: Condition, deals: Holdings) -> float:
        return float(value_of(where, self._as_records(deals)).true().mean())

    def weights(self, proposed: pl.DataFrame) -> Weights:
        position, deals = self._position, holdings(proposed)
        weights, by_model = np.ones(len(deals)), []
        if self._route:
            weights = self._route.honour_weights(deals, position.unseen)
            leads = self._route.bidder.model.leads
            if leads and position.tricks and (lead := position.play[0]).seat in position.unseen:
                hands = deals[:, lead.seat]
                weights *= lead_chances(leads, hands, position.auction.codes, lead.card)
                by_model.append(lead)
        for suit in range(4):
            weights /= choices(position, suit, deals[:, :, suit], apart_from=by_model)
        return weights


def position_columns(position: Position) -> pl.DataFrame:
    """One row, with those columns of the records that the position settles."""
    auction = position.auction
    columns: dict[str, object] = {"lead": None}
    if auction.dealer != NOBODY:
        columns["dealer"] = SEATS[auction.dealer]
    if position.vulnerability is not None:
        columns["vulnerable"] = VULNERABILITIES[position.vulnerability]
    if auction.calls:
        columns |= auction_columns(auction.codes[None], np.array([auction.dealer]))
        columns["auction_origin"] = MODEL
    elif auction.declarer != NOBODY:
        columns |= {"contract": CONTRACTS[auction.contract], "declarer": SEATS[auction.declarer]}
    if position.tricks:
        columns["lead"] = CARD_NAMES[position.play[0].card]
    return pl.DataFrame(columns)


def play_tags(position: Position) -> pl.Series:
    """One record's `tags`. A Play section lists each trick from the opening leader round."""
    leader, rows = position.play[0].seat, []
    for trick in position.tricks:
        cards = {steps_to(played.seat, start=leader): CARD_NAMES[played.card] for played in trick}
        rows.append(" ".join(cards.get(step, "-") for step in range(4)))
    text = "\n".join(rows) + "\n*" * (len(position.play) < len(CARD_NAMES))
    return pl.Series(
        [[{"name": "Play", "value": SEATS[leader], "text": text}]], dtype=SCHEMA["tags"]
    )


def _route(position: Position, bidder: Bidder) -> AuctionLikelihood:
    assert position.vulnerability is not None
    auction = position.auction
    route = AuctionLikelihood.start(
        bidder, auction.dealer, position.vulnerability, _possible(position)
    )
    for call in auction.calls:
        (route,) = route.onward([call])
    return route


def _possible(position: Position) -> Weights:
    """By (seat, shape, HCP), 1 if the cards seen and the show-outs allow it."""
    cards = position.cards
    counts = np.array([hands.counts for hands in possible_hands(cards)])
    too_long = position.shown_out[:, None] & (LENGTH[cards][:, None] < SHAPES)
    return np.asarray((counts > 0) & ~too_long.any(axis=2, keepdims=True), dtype=np.float64)
