"""The fair judge: its settings, and the deals that it believes in at each decision."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from importlib.metadata import version
from typing import Any, Self

import numpy as np

from pbntools.agreements.card import ANY
from pbntools.agreements.single_calls import said_of
from pbntools.analysis.choices.bidding_on import endings
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.review.calls import CallJudge
from pbntools.analysis.review.cards import CardJudge
from pbntools.analysis.review.decisions import CALL, Decision
from pbntools.analysis.review.judgement import Judgement
from pbntools.board.board import Auction, Position
from pbntools.bridge.contracts import DENOMINATION, LEVEL
from pbntools.bridge.seats import LHO, NOBODY, clockwise, side
from pbntools.core.notes import unheard
from pbntools.dealing.belief import Belief
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.evidence import CallEvidence, Evidence
from pbntools.dealing.inference import checked_signals, reader_for
from pbntools.exact.layouts import has_few_layouts
from pbntools.models.bidder import Bidder
from pbntools.models.file import digest
from pbntools.models.play.reader import CardReader
from pbntools.query.selection import Selection
from pbntools.solver.solver import Solver

_METHOD = 1  # Raise it when a judgement would come out differently, so that none is reused.
_EFFECTIVE_DEALS = 400
_BID_FOR_A_LEAD = 5000  # Deals, of which those that reach a like contract are kept.
_UNLIKE = 1e-3  # The weight of the others.

_Reading = tuple[CardReader, Sequence[Evidence]]


@dataclass(frozen=True)
class Judge:
    """All that decides a judgement, apart from the decision and the game's scoring."""

    bidder: Bidder
    field: Bidder | None  # For the whole field, if no system was named.
    signals: str
    seed: int
    settings: str  # All these, as a text that changes whenever one does.

    @classmethod
    def checked(cls, seed: int, options: Mapping[str, Any]) -> Self:
        bidder, signals = Bidder.checked(**options), checked_signals(options)
        field = (
            None
            if options.get("system")
            else Bidder.checked(model=options.get("model"), system=ANY)
        )
        cards = bidder.ours.card.digest, bidder.theirs.card.digest, field is None
        release = version("pbntools"), _METHOD, digest(options.get("model"))
        return cls(bidder, field, signals, seed, repr((release, cards, signals, seed)))

    def key(self, decision: Decision, scale: Scale) -> bytes:
        """Return what a judgement is kept under. The same decision at another table shares it."""
        chosen = decision.kind, decision.chosen, decision.alert, scale.name, self.settings
        return _hashed(decision.position, chosen)

    def bidder_for(self, decision: Decision) -> Bidder:
        """Return the bidder with the player's side as ours, told of every alert so far."""
        position, auction = decision.position, decision.position.auction
        if decision.alert:
            alerts = *auction.alerts, (len(auction.calls), decision.alert)
            auction = Auction(auction.dealer, (*auction.calls, decision.chosen), alerts=alerts)
        bidder = replace(self.bidder, opponents=side(clockwise(position.seat, LHO)))
        return bidder.told(said_of(auction, None, bids_on=False), auction.dealer)

    def judgements(
        self, solver: Solver, decisions: Iterable[Decision], scale: Scale
    ) -> Iterator[Judgement]:
        """Judge one player's decisions on a board. None of the judgements depends on another."""
        readings: dict[str, _Reading] = {}  # One serves the lead, and another all the later cards.
        for decision in decisions:
            rng = np.random.default_rng([self.seed, *_hashed(decision.position)])
            with unheard():
                if decision.kind == CALL:
                    judgement = self._of_call(solver, decision, scale, rng)
                else:
                    reading = readings.get(decision.kind) or self._reading(decision)
                    readings[decision.kind] = reading
                    judgement = self._of_card(solver, decision, reading, scale, rng)
            yield judgement

    def _reading(self, decision: Decision) -> _Reading:
        """Read the finished auction, as it stood before any card but the lead was played."""
        position = decision.position
        start = position.seen_by(position.seat, cards=min(len(position.played), 1))
        reader = reader_for(start, self.bidder.model, self.signals)
        return reader, _evidence(start, self.bidder_for(decision), reader)

    def _of_card(
        self,
        solver: Solver,
        decision: Decision,
        reading: _Reading,
        scale: Scale,
        rng: np.random.Generator,
    ) -> Judgement:
        position, (reader, evidence) = decision.position, reading
        belief = _belief(position, evidence, rng)
        if not (position.auction.calls or position.played):
            belief = _by_contract(belief, self.bidder_for(decision), rng)
        return CardJudge(position, belief, reader, scale, solver, rng).judgement(decision.chosen)

    def _of_call(
        self, solver: Solver, decision: Decision, scale: Scale, rng: np.random.Generator
    ) -> Judgement:
        position, bidder = decision.position, self.bidder_for(decision)

        def belief() -> Belief:
            return _belief(position, _evidence(position, bidder, None), rng)

        return CallJudge(decision, bidder, self.field, belief, scale, solver, rng).judgement()


def _hashed(position: Position, *more: object) -> bytes:
    text = repr((position.seat, position.in_one_line(), position.auction.alerts, more))
    return blake2b(text.encode(), digest_size=16).digest()


def _evidence(position: Position, bidder: Bidder, reader: CardReader | None) -> Sequence[Evidence]:
    return PositionRequest(position.cards, Selection(), position, None, bidder, reader).evidence


def _belief(position: Position, evidence: Sequence[Evidence], rng: np.random.Generator) -> Belief:
    if has_few_layouts(position):
        return Belief.of_every_deal(position, evidence)
    belief = Belief.before_any_deal(position, evidence).mended(rng, _EFFECTIVE_DEALS)
    # The calls may promise far more points than are unseen, and must then be read more loosely.
    return belief if belief.effective else _belief(position, [*map(_loosened, evidence)], rng)


def _loosened(evidence: Evidence) -> Evidence:
    if not isinstance(evidence, CallEvidence):
        return evidence
    return CallEvidence(replace(evidence.likelihood, weights=evidence.likelihood.weights**0.5))


def _by_contract(belief: Belief, bidder: Bidder, rng: np.random.Generator) -> Belief:
    """Stand in for a lead's missing auction: favour the deals that are bid to a like contract."""
    position, auction = belief.position, belief.position.auction
    assert position.vulnerability is not None
    belief = belief.mended(rng, _BID_FOR_A_LEAD)
    start = Auction(auction.declarer if auction.dealer == NOBODY else auction.dealer)
    seed = int(rng.integers(1 << 62))
    contracts, declarers = endings([start], position.vulnerability, bidder, belief.deals, seed)
    is_alike = (declarers == auction.declarer) & (
        abs(LEVEL[contracts] - LEVEL[auction.contract]) < 2
    )
    is_alike &= DENOMINATION[contracts] == DENOMINATION[auction.contract]
    return replace(belief, prior=belief.prior * np.where(is_alike[:, 0], 1, _UNLIKE))
