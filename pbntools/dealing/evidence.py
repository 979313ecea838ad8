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
from pbntools.models.leads import lead_chances
from pbntools.models.network import Network

LogLikelihoods = NDArray[np.float64] | float  # By deal, or one for them all.


class Evidence:
    """A kind of evidence speaks of the auction, of single cards, or of both."""

    def of_auction(self, position: Position, deals: Holdings) -> LogLikelihoods:
        return 0.0

    def of_card(self, position: Position, turn: int, deals: Holdings) -> LogLikelihoods:
        """Weigh the card that an unseen hand played at this turn, the lead's being 0.

        It may look only at what came before that card, so that a later one changes nothing.
        """
        return 0.0


@dataclass(frozen=True)
class CallEvidence(Evidence):
    """The calls. Deals are drawn by what they say of shape and points, so only honours are left."""

    likelihood: AuctionLikelihood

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
class RestrictedChoice(Evidence):
    """A player with several equal cards is taken to pick one at random."""

    from_turn: int = 0  # Other evidence accounts for the cards before this.

    def of_card(self, position: Position, turn: int, deals: Holdings) -> LogLikelihoods:
        if turn < self.from_turn:
            return 0.0
        return -_log(count_equals(position, turn, deals[:, :, position.play[turn].suit]))


def evidence_in(calls: AuctionLikelihood | None) -> Sequence[Evidence]:
    """Return the kinds of evidence that apply to a position with these calls, or with none."""
    if calls is None:
        return [RestrictedChoice()]
    if (leads := calls.bidder.model.leads) is None:
        return [CallEvidence(calls), RestrictedChoice()]
    return [CallEvidence(calls), LeadEvidence(leads), RestrictedChoice(from_turn=1)]


def _log(chances: NDArray[np.number]) -> NDArray[np.float64]:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(chances, dtype=np.float64))
