"""The deals of a position.

They are drawn to fit the cards seen, the show-outs, and what the calls say of shape and points.
The rest of the evidence then gives them their weights. If the play is read, a tilt favours the
deals that will weigh most.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import polars as pl

from pbntools.agreements.single_calls import said_of
from pbntools.board.board import Position
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import CARD_NAMES, Holdings
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import LHO, NOBODY, SEATS, clockwise, seat_name, side
from pbntools.core.errors import RefusalError
from pbntools.core.notes import progress, warn
from pbntools.core.records import auction_columns, holding_columns, holdings
from pbntools.core.schema import MODEL
from pbntools.core.seeds import generator
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.belief import Belief
from pbntools.dealing.constrained import ConstrainedDeals, impossible
from pbntools.dealing.doubts import warn_of_conflict, warn_of_doubts, warn_of_odd_cards
from pbntools.dealing.evidence import Evidence, evidence_in
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.inference import checked_reader
from pbntools.dealing.refusals import refuse_unknown_facts
from pbntools.dealing.request import Proposal, Request, Weighing, Weights
from pbntools.dealing.weighted import possible_cells
from pbntools.exact.hands import completions
from pbntools.exact.layouts import Layouts
from pbntools.models.bidder import Bidder
from pbntools.models.flags import Flags
from pbntools.models.play.reader import CardReader
from pbntools.options.lookup import given_of
from pbntools.options.table import SystemOptions
from pbntools.query.conditions import Condition
from pbntools.query.selection import Selection
from pbntools.query.where import value_of

_PILOT, _EFFECTIVE_PILOT = 2048, 800
_WEIGHED_AT_ONCE, _MOST_TRIES = 4096, 1 << 18
_EFFORT_OF_A_CARD = 3
_MOST_LOOSENINGS = 4


@dataclass(frozen=True, eq=False)
class PositionRequest(Request):
    position: Position
    where: Condition | None
    bidder: Bidder | None  # For the position's calls, whether made or still to come.
    reader: CardReader | None  # For its choices of card, if they are evidence.
    must_infer: bool = False  # Whether the question is one that always reads the play.

    @classmethod
    def checked(
        cls,
        position: Position,
        where: Condition | None,
        options: Mapping[str, Any],
        *,
        bids_on: bool = False,
        must_infer: bool = False,
    ) -> Self:
        """Ask for the deals of a position. The opponents are those of its player."""
        if where:
            refuse_unknown_facts(where, position)
        auction, bidder = position.auction, None
        said = said_of(auction, options.get("means"), bids_on=bids_on)
        if auction.calls or bids_on:
            opponents = side(clockwise(position.seat, LHO))
            bidder = replace(Bidder.checked(**options), opponents=opponents)
            bidder = bidder.told(said, auction.dealer)
            for turn, call in enumerate(auction.calls):
                seat = auction.seat_at(turn)
                if bidder.opponents_never_act and call != PASS and side(seat) == opponents:
                    raise RefusalError(
                        f"{seat_name(seat)} calls {CALLS[call]}, but with aggression "
                        "'never' the opponents always pass. Give a number, such as -1 for timid "
                        "opponents."
                    )
        elif given_of(SystemOptions, options):
            Bidder.checked(**options)  # A slip is refused even where it would change nothing.
        reader = checked_reader(
            position, bidder, {**options, "infer": True} if must_infer else options
        )
        return cls(
            position.cards, Selection(where=where), position, where, bidder, reader, must_infer
        )

    @property
    def turns_read(self) -> list[int]:
        """Return the turns whose cards the model of play has to explain."""
        turns = range(self.reader.from_turn, len(self.position.played)) if self.reader else ()
        return [turn for turn in turns if self.position.can_tell(turn)]

    @property
    def is_by_model(self) -> bool:
        return bool(self.bidder or self.turns_read)

    @cached_property
    def calls(self) -> AuctionLikelihood | None:
        """Return how likely each hand is to have made the position's calls, if it has any."""
        position = self.position
        if not (self.bidder and position.auction.calls):
            return None
        assert position.vulnerability is not None
        auction, possible = position.auction, possible_cells(position)
        likelihood = AuctionLikelihood.start(
            self.bidder, auction.dealer, position.vulnerability, possible
        )
        for call in auction.calls:
            [likelihood] = likelihood.onward([call])
        return _loosened_if_at_odds(likelihood, position)

    @property
    def evidence(self) -> Sequence[Evidence]:
        return evidence_in(self.calls, self.reader)

    def proposal(self) -> "PositionDeals":
        return AdaptedDeals(self) if self.turns_read else PositionDeals(self)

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

    def every_deal_weighed(self) -> tuple[pl.DataFrame, Weights]:
        """List the deals that fit a position which has few, each with the evidence's weight."""
        position, belief = self.position, Belief.of_every_deal(self.position, self.evidence)
        if self.calls:
            warn_of_doubts(position, self.calls, belief.thinned(_PILOT, generator(0))[0])
        if len(belief.deals):
            warn_of_odd_cards(position, self.turns_read, belief.chances_of_cards(), self.must_infer)
        records = pl.DataFrame(holding_columns(belief.deals) | {"weight": belief.weights})
        records = records.join(_settled_columns(position), how="cross", maintain_order="left")
        if (records := records.filter(self.is_met(), pl.col("weight") > 0)).is_empty():
            raise impossible(self.cards)
        return records.drop("weight"), records["weight"].to_numpy()


class PositionDeals(Proposal):
    lost_weight = 0.002

    def __init__(self, request: PositionRequest) -> None:
        position, where, calls = request.position, request.where, request.calls
        self._position, self._columns = position, _settled_columns(position)
        self.calls, self._evidence = calls, request.evidence
        self.is_weighted = bool(calls or position.played)
        # This counts what it can of the condition, and so refuses at once what cannot be.
        about_seats = where if where and where.is_about_seats else None
        self._hands: FourHands | ConstrainedDeals = ConstrainedDeals(about_seats, position.cards)
        if calls:
            self._hands = FourHands(calls.scaled_weights, position.cards)
            pilot = self._hands.draw(_PILOT, generator(0))
            warn_of_doubts(position, calls, pilot)
            if where and len(pilot):
                free = ConstrainedDeals(None, position.cards).draw(_PILOT, generator(0))
                warn_of_conflict(self._share(where, pilot), self._share(where, free))
        elif position.shown_out.any():
            self._hands = FourHands(possible_cells(position), position.cards)

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        return self._as_records(self._hands.draw(tries, rng)), tries

    def belief(self, proposed: pl.DataFrame) -> Belief:
        """Weigh some of these proposals by the evidence."""
        return Belief.of(self._position, self._evidence, holdings(proposed))

    def weigh(self, proposed: pl.DataFrame) -> Weighing:
        belief = self.belief(proposed)
        return Weighing(
            belief.weights, np.log(belief.prior) + belief.log_likelihoods.cumsum(axis=0)
        )

    def _as_records(self, deals: Holdings) -> pl.DataFrame:
        cards = pl.DataFrame(holding_columns(deals))
        return cards.join(self._columns, how="cross", maintain_order="left")

    def _share(self, where: Condition, deals: Holdings) -> float:
        return float(self._meet(where, deals).mean())

    def _meet(self, where: Condition, deals: Holdings) -> Flags:
        return np.broadcast_to(value_of(where, self._as_records(deals)).true(), len(deals))


class AdaptedDeals(PositionDeals):
    """Deals for a position whose play is read. A pilot sample shows which are worth drawing."""

    def __init__(self, request: PositionRequest) -> None:
        super().__init__(request)
        self.effort_of_a_weight += _EFFORT_OF_A_CARD * len(request.turns_read)
        meets = partial(self._meet, request.where) if request.where else None
        none_yet = Belief.before_any_deal(self._position, self._evidence)
        pilot = none_yet.mended(generator(0), _EFFECTIVE_PILOT, meets)
        self._source = none_yet.source
        self._tilt = pilot.tilt(self._source)
        if len(pilot.deals):
            chances = pilot.chances_of_cards()
            warn_of_odd_cards(self._position, request.turns_read, chances, request.must_infer)

    def batch_size(self, tries: int, met: int) -> int:
        """Aim at some thousands to weigh, as the model of play has much to do once a batch."""
        return min(
            _WEIGHED_AT_ONCE * (tries + 1) // (met + 1), _MOST_TRIES // self._source.tries_a_deal
        )

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        deals = self._source.draw(tries, self._tilt, rng)
        return self._as_records(deals), tries * self._source.tries_a_deal

    def belief(self, proposed: pl.DataFrame) -> Belief:
        deals = holdings(proposed)
        return Belief.of(self._position, self._evidence, deals, self._tilt.of(deals))


def _loosened_if_at_odds(likelihood: AuctionLikelihood, position: Position) -> AuctionLikelihood:
    """Read the calls more loosely, if their meanings need more or fewer points than are unseen."""
    turns = (turn for turn in likelihood.turns if turn.seat in position.unseen)
    if not any(turn.point.place.meaning_of(turn.call).test for turn in turns):
        return likelihood
    for _ in range(_MOST_LOOSENINGS):
        hands = FourHands(likelihood.scaled_weights, position.cards)
        if any(len(hands.draw(_PILOT, rng)) > 1 for rng in generator(0).spawn(8)):
            break
        warn(
            "The meanings of the calls can hardly all be true, given the cards in view, so they "
            "are read loosely. Check the hands, the calls and the system."
        )
        likelihood = replace(likelihood, weights=likelihood.weights**0.5)
    return likelihood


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
