"""The kinds of evidence that a position holds about its unseen hands.

Each gives deals a log-likelihood: that of the players' doing what they were seen to do, had this
been the deal. A new kind is a class here, and a line in `evidence_in`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbntools.board.board import Position
from pbntools.board.restricted_choice import count_equals
from pbntools.bridge.cards import Holdings
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.dealing.request import Weights
from pbntools.models.leads import lead_chances
from pbntools.models.network import Network
from pbntools.models.play.reader import CardReader

LogLikelihoods = NDArray[np.float64] | float  # By deal, or one for them all.


class Evidence:
    """A kind of evidence speaks of the auction, of single cards, or of both."""

    def of_shape_and_points(self) -> Weights | float:
        """Return weights from 0 to 1 by (seat, shape, HCP). Deals are drawn by these."""
        return 1.0

    def of_auction(self, position: Position, deals: Holdings) -> LogLikelihoods:
        return 0.0

    def of_card(self, position: Position, turn: int, deals: Holdings) -> LogLikelihoods:
        """Weigh the card that an unseen hand played or chose at this turn, the lead's being 0.

        It may look only at what came before that card, so that a later one changes nothing.
        """
        return 0.0


@dataclass(frozen=True)
class CallEvidence(Evidence):
    """The calls. Deals are drawn by what they say of shape and points, so only honours are left."""

    likelihood: AuctionLikelihood

    def of_shape_and_points(self) -> Weights:
        return self.likelihood.scaled_weights

    def of_auction(self, position: Position, deals: Holdings) -> LogLikelihoods:
        return _log(self.likelihood.honour_weights(deals, position.unseen))


@dataclass(frozen=True)
class LeadEvidence(Evidence):
    """The opening lead, by the model of what experts lead after such an auction."""

    network: Network

    def of_card(self, position: Position, turn: int, deals: Holdings) -> LogLikelihoods:
        if turn:
            return 0.0
        seat, card = position.play[0]
        return _log(lead_chances(self.network, deals[:, seat], position.auction.codes, card))


@dataclass(frozen=True)
class PlayEvidence(Evidence):
    """The choice of each card, by the model of what experts play."""

    reader: CardReader

    def of_card(self, position: Position, turn: int, deals: Holdings) -> LogLikelihoods:
        if turn < self.reader.from_turn:
            return 0.0
        return _log(self.reader.chances(position, turn, deals))


@dataclass(frozen=True)
class RestrictedChoice(Evidence):
    """A player with several equal cards is taken to pick one at random."""

    from_turn: int = 0  # Other evidence accounts for the cards before this.

    def of_card(self, position: Position, turn: int, deals: Holdings) -> LogLikelihoods:
        played = position.play[turn]
        if turn < self.from_turn or played.seat not in position.unseen:
            return 0.0
        return -_log(count_equals(position, turn, deals[:, :, played.suit]))


def evidence_in(calls: AuctionLikelihood | None, reader: CardReader | None) -> Sequence[Evidence]:
    """Return the kinds of evidence that apply, with or without calls and a reader of the cards."""
    kinds: list[Evidence] = [CallEvidence(calls)] if calls else []
    from_turn = 0
    if calls and (leads := calls.bidder.model.leads):
        kinds, from_turn = [*kinds, LeadEvidence(leads)], 1
    return [*kinds, PlayEvidence(reader) if reader else RestrictedChoice(from_turn)]


def _log(chances: NDArray[np.number]) -> NDArray[np.float64]:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(chances, dtype=np.float64))
