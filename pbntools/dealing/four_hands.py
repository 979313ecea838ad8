"""Deals drawn in proportion to the product of four weights, one for each player's hand.

Dealing at random and keeping a deal with the chance of its weight would be right, but keeps one in
thousands. Here all four shapes, and the points of one hand, are drawn in their right proportions
to begin with. Only the other three hands' points are left to chance. Nothing is approximated.
"""

from functools import cache
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, LENGTH, WHOLE_SUIT, Holdings, points, undealt
from pbntools.bridge.seats import LHO, PARTNER, RHO, clockwise
from pbntools.dealing.dealer import picked
from pbntools.dealing.request import Weights
from pbntools.dealing.weighted import Groups, pick, possible_hands
from pbntools.exact.hands import POINT_COUNTS, SHAPES, completions

Indexes = NDArray[np.intp]

WEIGHTS = (4, len(SHAPES), POINT_COUNTS)

_FACTORIALS = np.array([float(factorial(n)) for n in range(14)])
_SIDE_SHAPES = 14**3  # A side's spades, hearts and diamonds, as a number in base 14.


class FourHands:
    """Deals drawn by `weights`, which are by (seat, row of SHAPES, HCP) and run from 0 to 1.

    The mean weight of a random deal that has the `known` cards is `mass` times the share of
    attempts that `draw` keeps.
    """

    def __init__(self, weights: Weights, known: Holdings) -> None:
        self.known, possible = known, possible_hands(known)
        counts = np.array([hands.counts for hands in possible])
        of_shape = counts.sum(axis=2)
        ceilings = np.where(counts > 0, weights, 0).max(axis=2)
        means = (weights * counts).sum(axis=2) / np.maximum(of_shape, 1)
        self._keep = weights / np.maximum(ceilings, 1e-300)[:, :, None]
        # The hand whose points would cost the most discards is the one to draw outright.
        acceptance = (means * of_shape).sum(axis=1)
        acceptance /= np.maximum((ceilings * of_shape).sum(axis=1), 1e-300)
        self._first = first = int(acceptance.argmin())
        self._first_player = possible[first]

        # The deals with given shapes number the factorials of the suits' undealt cards, over those
        # of the cards that each hand draws in each suit.
        self._drawn = SHAPES - LENGTH[known][:, None]
        orders = _FACTORIALS[self._drawn].prod(axis=2)
        ways = ceilings / orders
        ours, by_side, theirs = _pairs()
        lho, rho = np.divmod(by_side, len(SHAPES))
        pair_ways = ways[clockwise(first, LHO), lho] * ways[clockwise(first, RHO), rho]
        self._opponents = Groups(pair_ways, theirs, _SIDE_SHAPES)
        partners = ways[clockwise(first, PARTNER)] * _what_is_left(self._opponents.totals)[ours]
        own_shapes = np.arange(len(SHAPES)).repeat(len(SHAPES))
        self._partners = Groups(partners.ravel(), own_shapes, len(SHAPES))

        # By the first hand's shape: the deals, each counted by the other three hands' ceilings.
        others = self._partners.totals * _FACTORIALS[LENGTH[undealt(known)]].prod() / orders[first]
        self.mass = float(means[first] @ others / float(completions(known)))
        by_hand = weights[first] * (others / np.maximum(of_shape[first], 1))[:, None]
        self._first_hands = (by_hand * counts[first]).cumsum()  # By shape and HCP.

    def draw(self, count: int, rng: np.random.Generator) -> Holdings:
        """Make so many independent attempts, and return the deals kept, by (deal, seat, suit)."""
        ours, by_side, _ = _pairs()
        shape, hcp = np.divmod(pick(self._first_hands, count, rng), POINT_COUNTS)
        partner = self._partners.draw(shape, rng) % len(SHAPES)
        deals = np.tile(self.known, (count, 1, 1))
        deals[:, self._first] = self._first_player.draw(shape, hcp, rng)

        def seat_next(steps: int, shapes: Indexes) -> NDArray[np.bool_]:
            """Deal this player his shape from the cards left, and keep him or not by his points."""
            nonlocal deals
            seat = clockwise(self._first, steps)
            free = np.uint16(WHOLE_SUIT) ^ (deals[:, 0] | deals[:, 1] | deals[:, 2] | deals[:, 3])
            deals[:, seat] |= (
                free if steps == RHO else _some_of(free, self._drawn[seat, shapes], rng)
            )
            hcp = points(deals[:, seat])
            kept = rng.random(len(deals)) < self._keep[seat, shapes, hcp]
            deals = deals[kept]
            return np.asarray(kept)

        left = _SIDE_SHAPES - 1 - ours[shape, partner][seat_next(PARTNER, partner)]
        lho, rho = np.divmod(by_side[self._opponents.draw(left, rng)], len(SHAPES))
        seat_next(RHO, rho[seat_next(LHO, lho)])
        return deals


@cache
def _pairs() -> tuple[Indexes, Indexes, Indexes]:
    """Return the side's shape for each two shapes, or -1 if they overfill a suit.

    Also return the possible pairs in order of their side's shape, and those sides' shapes.
    """
    together = SHAPES[:, None] + SHAPES
    number = SHAPES[:, :3] @ np.array([14 * 14, 14, 1])
    sides = np.where((together <= 13).all(axis=2), number[:, None] + number, -1)
    order = sides.astype(np.int16).argsort(axis=None, kind="stable")[np.sum(sides < 0) :]
    return sides, order, sides.ravel()[order]


def _what_is_left(by_their_shape: Weights) -> Weights:
    """Index the same values by our side's shape, which has the rest of each suit. -1 gives 0."""
    return np.append(by_their_shape[::-1], 0)


def _some_of(free: Holdings, lengths: NDArray[np.integer], rng: np.random.Generator) -> Holdings:
    """Pick so many cards at random from each holding."""
    choices, starts, ways = _choices()
    number = rng.integers(ways[LENGTH[free], lengths], dtype=np.int32)
    return picked(free, choices.take(starts.take(lengths) + number))


@cache
def _choices() -> tuple[Holdings, NDArray[np.int32], NDArray[np.int32]]:
    """Return all holdings in order of length, where each length starts, and n choose k.

    Of the masks with k cards, the first n choose k are those that use only the n lowest.
    """
    ways = np.array([[comb(n, k) for k in range(14)] for n in range(14)], dtype=np.int32)
    return EVERY_HOLDING[LENGTH.argsort(kind="stable")], ways[13].cumsum() - ways[13], ways
