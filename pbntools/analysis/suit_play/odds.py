"""The odds of a suit's layouts: the textbook's, or those of a position."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb, lcm
from typing import NamedTuple

import numpy as np
import scipy

from pbntools.analysis.intervals import ALPHA, interval
from pbntools.analysis.reasons import Inference, reasons_for
from pbntools.analysis.suit_play.holdings import Suit
from pbntools.analysis.weighted_deals import WeightedDeals, estimate
from pbntools.board.board import Position
from pbntools.bridge.cards import EVERY_HOLDING, LENGTH, RANKS, SUIT_NAMES, ranks_in
from pbntools.bridge.seats import NORTH, SEAT_NAMES, SOUTH
from pbntools.core.seeds import generator
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.constrained import impossible
from pbntools.dealing.sampler import Sampler
from pbntools.exact.layouts import Layouts
from pbntools.exact.splits import Vacant
from pbntools.exact.suit_play.combination import Combination, Ranks

_SCALE = 10**12  # From a sample's shares to whole numbers.


class Figure(NamedTuple):
    value: Fraction | float
    low: float
    high: float


@dataclass(frozen=True)
class Odds:
    """Whole-number weights by West's unplayed cards or, once `pooled`, by layout."""

    weights: Mapping[int, int]
    squares: Mapping[int, float] | None = None  # Of a sample's shares. None if the odds are exact.

    def pooled(self, combination: Combination) -> "Odds":
        weights, squares = dict.fromkeys(range(combination.size), 0), defaultdict[int, float](float)
        for holding, weight in self.weights.items():
            number = combination.number_of(holding)
            weights[number] += weight
            squares[number] += self.squares[holding] if self.squares else 0
        return Odds(weights, self.squares and {number: squares[number] for number in weights})

    def tells_apart(self, rank: int, higher: int) -> bool:
        """Tell whether two ranks have different odds. A sample's small cards differ by chance."""
        if self.squares:
            return higher >= RANKS.index("T")
        pair = 1 << rank | 1 << higher
        return any(
            self.weights.get(holding ^ pair, 0) != weight
            for holding, weight in self.weights.items()
            if (holding & pair).bit_count() == 1
        )

    @property
    def effective(self) -> float | None:
        """Return the number of deals behind a sample."""
        return 1 / sum(self.squares.values()) if self.squares else None

    def mean(self, amounts: Sequence[int], *, of_several: int = 1) -> Figure:
        """Average a number for each layout. The interval is wider for one `of_several` tests."""
        total = sum(weight * amounts[number] for number, weight in self.weights.items())
        mean = Fraction(total, sum(self.weights.values()))
        if not self.squares:
            return Figure(mean, float(mean), float(mean))
        error = self._variance(amounts, float(mean)) ** 0.5
        margin = error * float(scipy.special.ndtri(1 - ALPHA / 2 / of_several))
        return Figure(float(mean), float(mean) - margin, float(mean) + margin)

    def chance(self, happens: Sequence[int]) -> Figure:
        figure = self.mean(happens)
        if not self.effective or figure.value in (0, 1):
            return figure
        chance = float(figure.value)
        variance = self._variance(happens, chance)
        size = min(self.effective, chance * (1 - chance) / variance if variance else np.inf)
        low, high = interval(chance, size)
        return Figure(chance, float(low), float(high))

    def _variance(self, amounts: Sequence[int], mean: float) -> float:
        return sum(square * (amounts[n] - mean) ** 2 for n, square in (self.squares or {}).items())


def combination_for(suit: Suit, every: Sequence[Odds]) -> Combination:
    """Set up the suit. Missing cards are equal unless declarer's cards or the odds part them."""
    ours = {*ranks_in(suit.north | suit.south), *(r for s, r in suit.trick if s in (NORTH, SOUTH))}
    runs: list[Ranks] = []
    for rank in ranks_in(suit.missing):
        is_apart = not runs or ours & set(range(runs[-1][-1], rank))
        if is_apart or any(odds.tells_apart(runs[-1][-1], rank) for odds in every):
            runs.append(())
        runs[-1] += (rank,)
    return Combination(ranks_in(suit.north), ranks_in(suit.south), tuple(runs))


def by_vacant_places(suit: Suit, vacant: Vacant) -> Odds:
    others = sum(vacant) - suit.missing.bit_count()
    possible = EVERY_HOLDING[(EVERY_HOLDING | suit.missing == suit.missing) & (vacant[0] >= LENGTH)]
    return Odds({west: comb(others, vacant[0] - west.bit_count()) for west in possible.tolist()})


def by_the_cards(suit: Suit, index: int, position: Position) -> Odds:
    """Return the exact odds from the cards seen and played alone."""
    return _whole(suit, Layouts(position).odds_in(index, suit.west))


def by_counting(suit: Suit, index: int, request: PositionRequest) -> Odds:
    """Return the exact odds from those cards and the request's condition."""
    odds: dict[int, Fraction] = defaultdict(Fraction)
    for deals in request.every_deal():
        alike = deals.group_by(
            "against", west=deals[f"{SEAT_NAMES[suit.west]}_{SUIT_NAMES[index]}"]
        )
        for against, west, count in alike.len().iter_rows():
            odds[west] += Fraction(count, against)
    if not odds:
        raise impossible(request.cards)
    return _whole(suit, odds)


def _whole(suit: Suit, as_dealt: Mapping[int, Fraction]) -> Odds:
    scale = lcm(*(weight.denominator for weight in as_dealt.values()))
    return Odds({west & suit.missing: int(weight * scale) for west, weight in as_dealt.items()})


def by_sampling(
    suit: Suit, index: int, request: PositionRequest, textbook: Odds, n: int | None, seed: int
) -> tuple[Odds, Odds, Inference]:
    """Draw two samples, since a line that is chosen on one would look too good on that one."""
    proposal, total = request.proposal(), sum(textbook.weights.values())

    def odds(weighted: WeightedDeals) -> Odds:
        shares, squares = (
            np.bincount(EVERY_HOLDING & suit.missing, sums)
            for sums in weighted.in_suit(suit.west, index)
        )
        # The textbook counts as one more deal, so that nothing possible is given no chance.
        extra = 0 if request.selection.where else 1 / weighted.effective / total
        return Odds(
            {
                w: ceil(_SCALE * (shares[w] + extra * weight))
                for w, weight in textbook.weights.items()
            },
            {west: float(squares[west]) for west in textbook.weights},
        )

    first, second = (
        estimate(Sampler(request, proposal), [suit.west], n and ceil(n / 2), each)
        for each in generator(seed).integers(1 << 62, size=2).tolist()
    )
    whereabouts = Layouts(request.position).whereabouts()
    reasons = reasons_for(request, proposal, second, whereabouts, [index])
    return odds(first), odds(second), Inference.of(request, reasons)
