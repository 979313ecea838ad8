"""What a player should believe about the unseen hands: some deals, each with its weight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pbntools.board.board import Position
from pbntools.board.laws import check_play
from pbntools.bridge.cards import Holdings
from pbntools.dealing.evidence import Evidence
from pbntools.dealing.request import Weights


@dataclass(frozen=True, eq=False)
class Belief:
    position: Position
    evidence: Sequence[Evidence]
    deals: Holdings  # As they were dealt. Each agrees with every card that has been seen.
    log_weights: Weights

    @classmethod
    def of(cls, position: Position, evidence: Sequence[Evidence], deals: Holdings) -> Self:
        """Weigh deals that were proposed for a position by all the evidence in it."""
        log_weights = np.zeros(len(deals))
        for kind in evidence:
            log_weights += kind.of_auction(position, deals)
        belief = cls(position, evidence, deals, log_weights)
        for turn in range(len(position.played)):
            belief = belief._weighed_by_card(turn)
        return belief

    @property
    def weights(self) -> Weights:
        return np.exp(self.log_weights)

    def after(self, card: int) -> "Belief":
        """Take in the next card: drop the deals that forbid it, and weigh the others by it alone.

        No hand comes into view. Once dummy does, the deals must be drawn again.
        """
        position = replace(self.position, played=(*self.position.played, card))
        check_play(position)
        kept = self.position.states(self.deals)[-1].allows(np.full(len(self.deals), card))
        belief = Belief(position, self.evidence, self.deals[kept], self.log_weights[kept])
        return belief._weighed_by_card(len(self.position.played))

    def _weighed_by_card(self, turn: int) -> Self:
        """Count one card as evidence. One from a hand that is in view tells nothing."""
        if self.position.play[turn].seat not in self.position.unseen or not len(self.deals):
            return self
        more = sum(kind.of_card(self.position, turn, self.deals) for kind in self.evidence)
        return replace(self, log_weights=self.log_weights + more)
