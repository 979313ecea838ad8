"""The deals of a position.

They are drawn to fit the cards seen, the show-outs, and what the calls say of shape and points.
The rest of the evidence then gives them their weights.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from pbntools.board.board import Position
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import CARD_NAMES, LENGTH, Holdings
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import LHO, NOBODY, SEATS, clockwise, seat_name, side
from pbntools.core.errors import RefusalError
from pbntools.core.notes import progress
from pbntools.core.records import auction_columns, holding_columns, holdings
from pbntools.core.schema import MODEL
from pbntools.core.seeds import generator
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.belief import Belief
from pbntools.dealing.constrained import ConstrainedDeals
from pbntools.dealing.doubts import warn_of_conflict, warn_of_doubts
from pbntools.dealing.evidence import evidence_in
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.refusals import refuse_unknown_facts
from pbntools.dealing.request import Proposal, Request, Weights
from pbntools.dealing.weighted import possible_hands
from pbntools.exact.hands import SHAPES, completions
from pbntools.exact.layouts import Layouts
from pbntools.models.bidder import Bidder
from pbntools.query.conditions import Condition
from pbntools.query.selection import Selection
from pbntools.query.where import value_of

_PILOT = 2048


@dataclass(frozen=True, eq=False)
class PositionRequest(Request):
    position: Position
    where: Condition | None
    bidder: Bidder | None  # For the position's calls, whether made or still to come.

    @classmethod
    def checked(
        cls,
        position: Position,
        where: Condition | None,
        model_options: Mapping[str, Any],
        *,
        bids_on: bool = False,
    ) -> Self:
        """Ask for the deals of a position. The opponents are those of its player."""
        if where:
            refuse_unknown_facts(where, position)
        auction, bidder = position.auction, None
        if auction.calls or bids_on:
            opponents = side(clockwise(position.seat, LHO))
            bidder = replace(Bidder.checked(**model_options), opponents=opponents)
            for turn, call in enumerate(auction.calls):
                seat = auction.seat_at(turn)
                if bidder.opponents_never_act and call != PASS and side(seat) == opponents:
                    raise RefusalError(
                        f"{seat_name(seat)} calls {CALLS[call]}, but with aggression "
                        "'never' the opponents always pass. Give a number, such as -1 for timid "
                        "opponents."
                    )
        return cls(position.cards, Selection(where=where), position, where, bidder)

    def proposal(self) -> "PositionDeals":
        return PositionDeals(self)

    def numbered(self, block: pl.DataFrame, earlier: int) -> pl.DataFrame:
        if play := self.position.as_options()["play"]:
            block = block.with_columns(play=pl.lit(play), play_origin=pl.lit(MODEL))
        return super().numbered(block, earlier)

    def every_deal(self) -> Iterator[pl.DataFrame]:
        """List the deals that fit. Each is played as it was 1 time in its column `against`.

        This gives exact answers, and is quick enough where at most two hands are unseen.
        """
        settled, is_met, done = _settled_columns(self.position), self.is_met(), 0
        for deals, against in Layouts(self.position).every_deal():
            block = pl.DataFrame(holding_columns(deals) | {"against": against})
            yield block.join(settled, how="cross").filter(is_met)
            done += len(deals)
            progress("Counting deals", done, completions(self.cards))


class PositionDeals(Proposal):
    lost_weight = 0.002

    def __init__(self, request: PositionRequest) -> None:
        position, bidder, where = request.position, request.bidder, request.where
        self._position, self._columns = position, _settled_columns(position)
        calls = _likelihood(position, bidder) if bidder and position.auction.calls else None
        self._evidence = evidence_in(calls)
        self.is_weighted = bool(calls or position.played)
        # This counts what it can of the condition, and so refuses at once what cannot be.
        about_seats = where if where and where.is_about_seats else None
        self._hands: FourHands | ConstrainedDeals = ConstrainedDeals(about_seats, position.cards)
        if calls:
            scaled = calls.weights / calls.weights.max(axis=(1, 2), keepdims=True)
            self._hands = FourHands(scaled, position.cards)
            pilot = self._hands.draw(_PILOT, generator(0))
            warn_of_doubts(position, calls, pilot)
            if where and len(pilot):
                free = ConstrainedDeals(None, position.cards).draw(_PILOT, generator(0))
                warn_of_conflict(self._share(where, pilot), self._share(where, free))
        elif position.shown_out.any():
            self._hands = FourHands(_possible(position), position.cards)

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        return self._as_records(self._hands.draw(tries, rng)), tries

    def belief(self, proposed: pl.DataFrame) -> Belief:
        """Weigh some of these proposals by the evidence."""
        return Belief.of(self._position, self._evidence, holdings(proposed))

    def weights(self, proposed: pl.DataFrame) -> Weights:
        return self.belief(proposed).weights

    def _as_records(self, deals: Holdings) -> pl.DataFrame:
        cards = pl.DataFrame(holding_columns(deals))
        return cards.join(self._columns, how="cross", maintain_order="left")

    def _share(self, where: Condition, deals: Holdings) -> float:
        return float(value_of(where, self._as_records(deals)).true().mean())


def _settled_columns(position: Position) -> pl.DataFrame:
    """Return one row, with those columns of the records that the position settles."""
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
    if position.played:
        columns["lead"] = CARD_NAMES[position.played[0]]
    return pl.DataFrame(columns)


def _likelihood(position: Position, bidder: Bidder) -> AuctionLikelihood:
    assert position.vulnerability is not None
    auction, possible = position.auction, _possible(position)
    likelihood = AuctionLikelihood.start(bidder, auction.dealer, position.vulnerability, possible)
    for call in auction.calls:
        [likelihood] = likelihood.onward([call])
    return likelihood


def _possible(position: Position) -> Weights:
    """Return 1 for each (seat, shape, HCP) that the cards seen and the show-outs allow, else 0."""
    cards = position.cards
    counts = np.array([hands.counts for hands in possible_hands(cards)])
    too_long = position.shown_out[:, None] & (LENGTH[cards][:, None] < SHAPES)
    return np.asarray((counts > 0) & ~too_long.any(axis=2, keepdims=True), dtype=np.float64)
