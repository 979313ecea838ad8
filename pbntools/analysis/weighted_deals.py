"""The chances in a position, from weighted deals."""

import numpy as np

from pbntools.analysis.intervals import ratio
from pbntools.bridge.cards import EVERY_HOLDING, HOLDS, LENGTH, Holdings, points
from pbntools.core.notes import progress, warn
from pbntools.core.records import holdings
from pbntools.core.seeds import generator
from pbntools.dealing.sampler import Sampler, give_up_if_hopeless
from pbntools.exact.layouts import HCP_COUNTS, Floats, Whereabouts
from pbntools.options.spelling import option

# The widest interval aimed at, either side of its figure, until so much effort has been spent.
_AIMS = ((0.01, 1_500_000), (0.02, 40_000_000))
_FEWEST = 1000  # Effective deals, before their intervals are believed.
_MOST_KEPT = 40_000  # Deals that are kept whole, to show what moved the answer.
_NORMAL = 1.96  # Standard errors in half of a 95% interval.

_RANKS_HELD, _LENGTHS = HOLDS.astype(float), np.eye(14)[LENGTH]  # By holding.

# Where each chance stands in a row of them all.
CARD_PLACES = np.arange(4 * 4 * 13).reshape(4, 4, 13)  # By (seat, suit, rank).
LENGTH_PLACES = CARD_PLACES.size + np.arange(4 * 4 * 14).reshape(4, 4, 14)
HCP_PLACES = CARD_PLACES.size + LENGTH_PLACES.size + np.arange(4 * HCP_COUNTS).reshape(4, -1)


def as_chances(whereabouts: Whereabouts) -> Floats:
    parts = whereabouts.holdings @ _RANKS_HELD, whereabouts.holdings @ _LENGTHS, whereabouts.hcp
    return np.concatenate([part.ravel() for part in parts])


class WeightedDeals:
    """Running sums of the weights, and of their squares."""

    def __init__(self, seats: list[int]) -> None:
        self._seats, self.deals = seats, 0
        self._holdings = np.zeros((2, 4, 4, len(EVERY_HOLDING)))
        self._hcp, self._totals = np.zeros((2, 4, HCP_COUNTS)), np.zeros(2)
        self._first: list[tuple[Holdings, Floats]] = []

    def add(self, deals: Holdings, weights: Floats, by_step: Floats | None = None) -> None:
        if by_step is not None and self.deals < _MOST_KEPT:
            self._first.append((deals, by_step[:, : len(deals)]))
        self.deals += len(deals)
        for power, amounts in enumerate((weights, weights**2)):
            self._totals[power] += amounts.sum()
            for seat in self._seats:
                self._hcp[power, seat] += np.bincount(points(deals[:, seat]), amounts, HCP_COUNTS)
                for suit in range(4):
                    sums = self._holdings[power, seat, suit]
                    sums += np.bincount(deals[:, seat, suit], amounts, len(sums))

    def steps(self) -> tuple[Holdings, Floats]:
        """Return the first deals, and by (step, deal) their log weights as the evidence came in."""
        deals, by_step = zip(*self._first, strict=True)
        return np.concatenate(deals), np.hstack(by_step)

    @property
    def effective(self) -> float:
        """Return how many deals of equal weight these are worth, by Kish's formula."""
        return float(ratio(self._totals[0] ** 2, self._totals[1], otherwise=0))

    def in_suit(self, seat: int, suit: int) -> tuple[Floats, Floats]:
        """Return, by holding, the sums of the deals' shares of the weight and of their squares."""
        sums, squares = self._holdings[:, seat, suit]
        return sums / self._totals[0], squares / self._totals[0] ** 2

    def chances(self) -> tuple[Floats, Floats]:
        """Return a row of chances, and the effective number of deals behind each.

        That is fewer where the heavy deals are the ones that bear on it.
        """
        sums, squares = (as_chances(Whereabouts(self._holdings[p], self._hcp[p])) for p in (0, 1))
        total, total_squares = self._totals
        chances = (sums / total).clip(0, 1)
        variances = (squares * (1 - 2 * chances) + chances**2 * total_squares) / total**2
        sizes = ratio(chances * (1 - chances), variances - 1e-15, otherwise=np.inf)
        return chances, np.minimum(sizes, self.effective)

    def margin(self) -> float:
        """Return half of the widest interval."""
        if self.effective < _FEWEST:
            return 1.0
        chances, sizes = self.chances()
        return float(_NORMAL * np.sqrt(ratio(chances * (1 - chances), sizes, otherwise=0).max()))


def estimate(sampler: Sampler, seats: list[int], n: int | None, seed: int) -> WeightedDeals:
    """Weigh `n` deals, or else as many as narrow intervals need."""
    weighted = WeightedDeals(seats)
    for batch in sampler.batches(generator(seed)):
        room = n - weighted.deals if n else len(batch.weights)
        weighted.add(holdings(batch.records.head(room)), batch.weights[:room], batch.by_step)
        progress("Weighing deals", weighted.deals, n)
        give_up_if_hopeless(n or weighted.deals + 1, weighted.deals, batch)
        if weighted.deals == n:
            break
        if not n and weighted.deals:
            aim = next((aim for aim, effort in _AIMS if batch.effort < effort), 1.0)
            if weighted.margin() <= aim:
                break
    if weighted.effective < _FEWEST:
        warn(
            f"The figures rest on only {weighted.effective:,.0f} effective deals of the "
            f"{weighted.deals:,} weighed, so they are rough. A larger {option('n')} gives more."
        )
    return weighted
