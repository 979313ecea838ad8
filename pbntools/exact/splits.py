"""How the cards that are missing divide between the two defenders."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb, prod

Vacant = tuple[int, int]
NOTHING_SEEN: Vacant = (13, 13)


def split_chance(missing: int, lho: int, vacant: Vacant = NOTHING_SEEN) -> Fraction:
    """Return the chance that LHO holds exactly `lho` of the `missing` cards.

    `vacant` counts the cards of LHO and of RHO that are still unknown.
    """
    return Fraction(ways([missing], [lho], vacant), comb(sum(vacant), vacant[0]))


def ways(groups: Sequence[int], lho: Sequence[int], vacant: Vacant = NOTHING_SEEN) -> int:
    """Return the number of hands for LHO that take `lho[i]` of the `groups[i]` cards of group i."""
    others, places_left = sum(vacant) - sum(groups), vacant[0] - sum(lho)
    if others < 0 or places_left < 0 or min(lho, default=0) < 0:
        return 0
    return prod(map(comb, groups, lho)) * comb(others, places_left)
