"""The choice that was made, against the others on the same deals: what does it lose, how surely?"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from pbntools.analysis.advice.why import Swing, swings_between
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, Scale
from pbntools.analysis.choices.verdicts import margin
from pbntools.analysis.intervals import ALPHA, Floats
from pbntools.analysis.review.judgement import Cost
from pbntools.board.board import Position
from pbntools.bridge.cards import Holdings
from pbntools.bridge.scoring import Scores
from pbntools.dealing.belief import Belief

_FIT_BY_LUCK = 4  # Standard errors. Of the hundreds of facts about a deal, one may fit so well.
_NEARLY_AS_GOOD = 0.8  # A choice with so much of the greatest gain is named, if it is more natural.
_USUAL = 0.5  # A choice that more experts make than this is doubted only if it is shown to lose.
_NEARLY_ALWAYS = 0.8  # A choice that loses on so many of the deals needs twice the company.
_ALWAYS = 0.95  # For one that loses on so many, no company is an excuse.
_NO_BETTER = 1 / 3  # A choice with less of it than this shares the fault of the one that was made.


class _Sizes(NamedTuple):
    real: float  # The least mean loss that is worth a player's attention.
    typical: float  # A swing that may simply not have come up yet.


_SIZES = {IMPS.name: _Sizes(0.5, 5), MATCHPOINTS.name: _Sizes(10, 50)}


class Standard(NamedTuple):
    """What it takes to call a choice an error."""

    looks: Sequence[int]  # The deals that have been solved, each time that the trial may stop.
    risk: float  # Of finding a loss where there is none, at one look against one rival.
    often: float  # A choice that so many experts make, or do no better than, is no error.
    risk_of_a_doubt: float = 0.05  # Of taking any rival to be better, when none is.


@dataclass(frozen=True)
class Sample:
    """Deals that fit what a player has seen."""

    deals: Holdings
    shares: Floats
    # The effective size of the weighted deals that these were drawn from. None if they are all.
    drawn_from: float | None

    @classmethod
    def drawn(cls, belief: Belief, count: int, rng: np.random.Generator) -> Self:
        """Draw deals by their weights, so that any first few of them are a fair sample too."""
        weights = belief.weights
        rows = rng.choice(len(weights), count, p=weights / weights.sum())
        return cls(belief.deals[rows], np.full(count, 1 / count), belief.effective)

    @classmethod
    def whole(cls, deals: Holdings, weights: Floats) -> Self:
        return cls(deals, weights / weights.sum(), None)

    def __len__(self) -> int:
        return len(self.deals)

    def first(self, count: int) -> Self:
        return replace(self, deals=self.deals[:count], shares=np.full(count, 1 / count))

    def margins(self, swings: Scores, typical: float, risk: float) -> Floats:
        """Return how far each column's mean may be above the truth, but for this risk."""
        if self.drawn_from is None:
            return np.zeros(swings.shape[1:])
        return margin(swings, typical, 2 * risk) * math.sqrt(1 + len(self) / self.drawn_from)


@dataclass(frozen=True)
class Comparison:
    sample: Sample
    scores: Scores  # For the player's side, by (deal, choice).
    habits: Floats  # By choice, the chance that an expert makes it.
    chosen: int
    scale: Scale
    standard: Standard

    @cached_property
    def _swings(self) -> Scores:
        return self.scale.swings(self.scores - self.scores[:, [self.chosen]])

    @cached_property
    def gains(self) -> Floats:
        """Return what each choice gains on the one that was made, on average."""
        return np.asarray(self.sample.shares @ self._swings)

    def _margins(self, risk: float) -> Floats:
        return self.sample.margins(self._swings, _SIZES[self.scale.name].typical, risk)

    @cached_property
    def best(self) -> int:
        """Return the most natural of the choices that gain most, if any seems to gain at all."""
        risk = self.standard.risk_of_a_doubt / (len(self.habits) - 1)
        if self.habits[self.chosen] > _USUAL:
            risk = self.standard.risk
        seems_better = self.gains - self._margins(risk) > 1e-9
        if not seems_better.any():
            return self.chosen
        gains = self.gains * seems_better
        return int(np.where(gains >= _NEARLY_AS_GOOD * gains.max(), self.habits, -1).argmax())

    @property
    def loss(self) -> float:
        return float(self.gains[self.best])

    @property
    def seems_to_lose(self) -> bool:
        return self.loss >= _SIZES[self.scale.name].real

    @property
    def is_shown_to_lose(self) -> bool:
        """Tell whether the loss is beyond all the luck of the sample, and is a real amount."""
        surely, likely = (
            self._margins(risk)[self.best] for risk in (self.standard.risk, ALPHA / 2)
        )
        return bool(self.loss > surely and self.loss - likely >= _SIZES[self.scale.name].real)

    @property
    def company(self) -> float:
        """Return the chance that an expert makes this choice, or another that is no better."""
        return float(self.habits[self.gains < _NO_BETTER * self.loss].sum())

    @property
    def _share_lost(self) -> float:
        """Return the share of the deals on which the best choice does better."""
        return float(self.sample.shares @ (self._swings[:, self.best] > 0))

    @property
    def is_common(self) -> bool:
        often = self.standard.often * (2 if self._share_lost >= _NEARLY_ALWAYS else 1)
        return max(self.company, float(self.habits[self.chosen])) >= often

    @property
    def is_excused(self) -> bool:
        """Tell whether experts' company keeps the choice from being an error."""
        return self.is_common and self._share_lost < _ALWAYS

    @property
    def _likely_most(self) -> Floats:
        """Return each choice's gain, plus its standard error."""
        return self.gains + self.sample.margins(self._swings, 0, float(scipy.special.ndtr(-1)))

    @property
    def may_lose(self) -> bool:
        """Tell whether more deals might well find a real loss."""
        return bool(self._likely_most.max() >= _SIZES[self.scale.name].real)

    @property
    def may_be_shown(self) -> bool:
        """Tell whether the last look might well be enough to show one."""
        shrinking = math.sqrt(len(self.sample) / self.standard.looks[-1])
        real, risk = _SIZES[self.scale.name].real, self.standard.risk
        needed = np.maximum(
            self._margins(risk) * shrinking, real + self._margins(ALPHA / 2) * shrinking
        )
        return bool((self._likely_most > needed).any())

    def where_the_best_gains(self, position: Position) -> tuple[Swing | None, Swing | None]:
        """Return the deals on which it gains on the chosen one, and those on which it loses."""
        sample, gains = self.sample, self.scores[:, self.best] - self.scores[:, self.chosen]
        by_luck = None if sample.drawn_from is None else _FIT_BY_LUCK / math.sqrt(len(sample))
        return swings_between(position, sample.deals, sample.shares, gains, by_luck)

    def cost(self, scale: Scale) -> Cost:
        """Return the loss on any scale, against the choice that is best on it."""
        on_it = replace(self, scale=scale)
        margins, best = on_it._margins(ALPHA / 2), on_it.best
        unit = 100 if scale == MATCHPOINTS else 1
        if best == self.chosen:
            most = np.delete(on_it.gains + margins, best).max(initial=0)
            return Cost(0.0, 0.0, float(most) / unit)
        ends = max(on_it.loss - margins[best], 0), on_it.loss + margins[best]
        low, high = (float(end) / unit for end in ends)
        return Cost(on_it.loss / unit, low, min(high, 0.5) if scale == MATCHPOINTS else high)


def compared(first: Callable[[int], Comparison], standard: Standard) -> Comparison:
    """Compare on the `first` so many deals, and on more only while they could find an error."""
    glance = first(standard.looks[0])
    if glance.is_common and not glance.may_lose:
        return glance
    for count in standard.looks[1:]:
        comparison = first(count)
        if comparison.is_excused or comparison.is_shown_to_lose or not comparison.may_be_shown:
            break
    return comparison
