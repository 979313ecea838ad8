"""What a player should believe about the unseen hands: some deals, each with its weight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pbntools.board.board import Position
from pbntools.board.laws import check_play
from pbntools.bridge.cards import Holdings
from pbntools.dealing.evidence import Evidence
from pbntools.dealing.four_hands import WEIGHTS
from pbntools.dealing.request import Weights
from pbntools.dealing.tilt import Tilt, effective_size
from pbntools.dealing.tilted_deals import TiltedDeals
from pbntools.exact.hands import cell_index
from pbntools.exact.layouts import Layouts
from pbntools.models.flags import Flags

ENOUGH = 2500  # Effective deals. They put every chance within 2 percentage points.
_MOST_ROUNDS = 8
_FEWEST_DRAWN, _SPARE = 1200, 1.6  # A round draws so many times as many deals as are lacking.


@dataclass(frozen=True, eq=False)
class Belief:
    position: Position
    evidence: Sequence[Evidence]
    deals: Holdings  # As they were dealt. Each agrees with every card that has been seen.
    # By deal, the weight before the evidence. It makes up for any favour in how they were drawn.
    prior: Weights
    # By (step, deal). The first step is the auction, and each card is one more.
    log_likelihoods: Weights

    @classmethod
    def of(
        cls,
        position: Position,
        evidence: Sequence[Evidence],
        deals: Holdings,
        favour: Weights | float = 1.0,
    ) -> Self:
        """Weigh deals that were proposed for a position by all the evidence in it."""
        steps = np.zeros((1 + len(position.played), len(deals)))
        for kind in evidence if len(deals) else ():
            steps[0] += kind.of_auction(position, deals)
        for turn in range(len(position.played)):
            steps[1 + turn] = _of_card(position, evidence, turn, deals)
        return cls(position, evidence, deals, np.ones(len(deals)) / favour, steps)

    @classmethod
    def before_any_deal(cls, position: Position, evidence: Sequence[Evidence]) -> Self:
        """Return a belief that has no deals yet, for `mended` to fill."""
        return cls.of(position, evidence, position.cards[None][:0])

    @classmethod
    def of_every_deal(cls, position: Position, evidence: Sequence[Evidence]) -> Self:
        """Weigh all the deals that a position allows, so that nothing is left to luck."""
        deals = np.concatenate([some for some, _ in Layouts(position).every_deal()])
        cells = _cell_weights(evidence).reshape(4, -1)
        prior = np.ones(len(deals))
        for seat in position.unseen:
            prior *= cells[seat].take(cell_index(deals[:, seat]))
        return cls.of(position, evidence, deals[prior > 0], 1 / prior[prior > 0])

    @property
    def log_weights(self) -> Weights:
        return np.asarray(np.log(self.prior) + self.log_likelihoods.sum(axis=0))

    @property
    def weights(self) -> Weights:
        return np.exp(self.log_weights)

    @property
    def effective(self) -> float:
        return effective_size(self.weights)

    def chances_of_cards(self) -> Weights:
        """Return each card's chance of being chosen, by all that came before it."""
        totals = np.exp(self.log_likelihoods.cumsum(axis=0)) @ self.prior
        return np.asarray(totals[1:] / totals[:-1])

    def after(self, *cards: int) -> "Belief":
        """Take in more cards: drop the deals that forbid them, and weigh the others by them alone.

        No hand comes into view. Once dummy does, the deals must be drawn again.
        """
        position = replace(self.position, played=(*self.position.played, *cards))
        check_play(position)
        known, is_out = position.cards, position.shown_out
        kept = np.where(is_out, self.deals == known, self.deals & known == known).all(axis=(1, 2))
        deals, turns = self.deals[kept], range(len(self.position.played), len(position.played))
        more = [_of_card(position, self.evidence, turn, deals) for turn in turns]
        steps = np.vstack([self.log_likelihoods[:, kept], *more])
        return Belief(position, self.evidence, deals, self.prior[kept], steps)

    def mended(
        self,
        rng: np.random.Generator,
        enough: float = ENOUGH,
        meets: Callable[[Holdings], Flags] | None = None,
    ) -> "Belief":
        """Add deals like the heavy ones, until `enough` are effective.

        Each round fits a tilt to all the deals so far, and draws by it. If the deals must meet a
        condition, `meets` says which do.
        """
        belief = self
        for _ in range(_MOST_ROUNDS):
            if (lacking := enough - belief.effective) <= 0:
                break
            tilt = belief.tilt(self.source)
            deals = self.source.draw(max(int(_SPARE * lacking), _FEWEST_DRAWN), tilt, rng)
            deals = deals[meets(deals)] if meets else deals
            fresh = Belief.of(self.position, self.evidence, deals, tilt.of(deals))
            belief = belief._pooled_with(fresh)
        return belief

    def thinned(self, most: int, rng: np.random.Generator) -> tuple[Holdings, Weights]:
        """Return at most so many of the deals, with weights that make them stand for them all.

        This is systematic resampling. A deal that is drawn twice comes once, with twice the weight.
        """
        weights = self.weights
        if len(weights) <= most:
            return self.deals, weights
        marks = (np.arange(most) + rng.random()) / most * weights.sum()
        drawn = weights.cumsum()[:-1].searchsorted(marks, side="right")
        places, times = np.unique(drawn, return_counts=True)
        return self.deals[places], times.astype(np.float64)

    @cached_property
    def source(self) -> TiltedDeals:
        """Return the way to draw more deals for this position."""
        return TiltedDeals(self.position, _cell_weights(self.evidence))

    def tilt(self, source: TiltedDeals) -> Tilt:
        """Return a tilt under which fresh deals would have nearly equal weights."""
        return Tilt.fitted(source.seats, self.deals, self.prior, self.log_likelihoods.sum(axis=0))

    def _pooled_with(self, other: "Belief") -> "Belief":
        """Join two samples. Each has a say in proportion to its effective size."""
        both = self, other
        return replace(
            self,
            deals=np.concatenate([each.deals for each in both]),
            prior=np.concatenate([each._prior_for_pooling() for each in both]),
            log_likelihoods=np.hstack([each.log_likelihoods for each in both]),
        )

    def _prior_for_pooling(self) -> Weights:
        total = self.weights.sum()
        return self.prior * (self.effective / total) if total else self.prior


def _cell_weights(evidence: Sequence[Evidence]) -> Weights:
    """Return what all the evidence makes of each (seat, shape, HCP)."""
    cells = np.ones(WEIGHTS)
    for kind in evidence:
        cells *= kind.of_shape_and_points()
    return cells


def _of_card(
    position: Position, evidence: Sequence[Evidence], turn: int, deals: Holdings
) -> Weights:
    log_likelihoods = np.zeros(len(deals))
    if position.can_tell(turn) and len(deals):
        for kind in evidence:
            log_likelihoods += kind.of_card(position, turn, deals)
    return log_likelihoods
