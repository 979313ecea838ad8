"""Which system a partnership plays, judged from the hands on which it opened at the one level.

The records do not say. But a 1C opening on a doubleton, or a 1NT on 12 points, is a tell, and a
few boards of tells go a long way.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import CLUBS, DIAMONDS, HEARTS, SPADES
from pbntools.exact.hands import POINT_COUNTS, SHAPES
from pbntools.models.flags import Numbers

# What 1C shows: three cards; also any flat hand; that or 18 HCP and up; 16 HCP and up.
CLUB_OPENINGS = ("natural", "short", "polish", "strong")
MAJOR_LENGTHS = (5, 4)
# The HCP for 1NT, not vulnerable and vulnerable.
NOTRUMP_RANGES = (
    ((15, 17), (15, 17)),
    ((14, 16), (14, 16)),
    ((12, 14), (12, 14)),
    ((10, 13), (15, 17)),
)

# A model's file depends on these, and on their order.
STYLES = tuple(product(CLUB_OPENINGS, MAJOR_LENGTHS, NOTRUMP_RANGES))
NATURAL = 0
HOME_MADE = len(STYLES)  # Openings that fit none of the others.
UNKNOWN = HOME_MADE + 1  # Not a style: the model is not told, and bids as the whole field does.

OPENINGS = 5  # 1C to 1NT.
_ODD_OPENINGS = 0.02  # Psyches, whims and slips of the transcriber's pen.


@dataclass(frozen=True)
class Openings:
    """One-level openings in first or second seat: in third seat everybody takes liberties."""

    partnership: Numbers
    strain: Numbers
    cell: Numbers  # The hand's shape and HCP, as `cell_index` has them.
    vulnerable: NDArray[np.bool_]


def style_chances(openings: Openings, partnerships: int) -> NDArray[np.float64]:
    """By (partnership, style), the chance that it plays that style."""
    evidence = np.zeros((partnerships, UNKNOWN))
    made = openings.vulnerable.astype(int), openings.cell, openings.strain
    for style in range(UNKNOWN):
        chance = (1 - _ODD_OPENINGS) * _choices(style)[made] + _ODD_OPENINGS / OPENINGS
        evidence[:, style] = np.bincount(openings.partnership, np.log(chance), partnerships)
    likelihood = np.exp(evidence - evidence.max(axis=1, keepdims=True))

    # A pair with few tells probably plays what the rest of its field does.
    chances: NDArray[np.float64] = np.zeros_like(likelihood)
    for _ in range(50):
        chances = likelihood * (chances.sum(axis=0) + 0.1)
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


@cache
def traits() -> NDArray[np.bool_]:
    """By style, what it is made of, so that styles with a trait in common learn from each other."""
    kinds = [*CLUB_OPENINGS, *MAJOR_LENGTHS, *NOTRUMP_RANGES]
    rows = [[kind in style for kind in kinds] for style in (*STYLES, (), ())]
    styles = np.arange(UNKNOWN + 1)
    return np.column_stack([rows, styles == NATURAL, styles == HOME_MADE])


def book_openings(
    styles: Numbers, vulnerable: NDArray[np.bool_], cells: Numbers
) -> NDArray[np.bool_]:
    """By (hand, strain), whether the opening is in the style's book for it, given the strength."""
    styles, vulnerable, cells = np.broadcast_arrays(styles, vulnerable, cells)
    book = np.zeros((len(cells), OPENINGS), dtype=bool)
    for style in np.flatnonzero(np.bincount(styles)[:HOME_MADE]).tolist():
        rows = styles == style
        book[rows] = _choices(style)[vulnerable[rows].astype(int), cells[rows]] > 0.03
    return book


@cache
def _choices(style: int) -> NDArray[np.float64]:
    """By (vulnerable, shape and HCP, strain), how often a player would choose each opening."""
    if style == HOME_MADE:
        return np.full_like(_choices(NATURAL), 1 / OPENINGS)
    club_opening, major_length, notrump_ranges = STYLES[style]
    lengths, hcp = SHAPES.T[:, :, None], np.arange(POINT_COUNTS)
    shortest, next_shortest, _, longest = np.sort(lengths, axis=0)
    flat = (shortest >= 2) & (longest <= 6)
    balanced = flat & (next_shortest >= 3)
    long_major = np.maximum(lengths[SPADES], lengths[HEARTS]) >= 5

    def major(suit: int) -> NDArray[np.float64]:
        length = lengths[suit]
        return np.asarray((length >= major_length) * np.where(length == longest, 1, 0.15))

    def minor(suit: int, other: int, fewest: int) -> NDArray[np.float64]:
        length = lengths[suit]
        first_choice = (length >= lengths[other]) & (~long_major | (length > 5))
        return np.asarray((length >= fewest) * np.where(first_choice, 1, 0.025))

    club = minor(CLUBS, DIAMONDS, 3)
    diamond = minor(DIAMONDS, CLUBS, 3 if (club_opening, major_length) == ("natural", 5) else 4)
    if club_opening in ("short", "polish"):
        club = np.maximum(club, (balanced & ~long_major) * np.where(lengths[DIAMONDS] > 3, 0.5, 1))
    if club_opening == "strong":
        club = np.where(hcp == 15, 0.05, 0)
        diamond = np.maximum(diamond, ~long_major)
    suits = [club, diamond, major(HEARTS), major(SPADES)]
    if strong_from := {"polish": 18, "strong": 16}.get(club_opening):
        limited = np.select([hcp < strong_from, hcp == strong_from], [1, 0.2], 0.02)
        suits = [np.where(hcp >= strong_from, 1, club), *(suit * limited for suit in suits[1:])]

    low, high = np.array(notrump_ranges).T[:, :, None, None]
    in_range = np.where((hcp >= low) & (hcp <= high), 1, (hcp == low - 1) * 0.012)
    notrump = in_range * np.where(balanced, np.where(long_major, 2, 12), flat * 0.5)

    choices = np.stack(np.broadcast_arrays(*suits, notrump), axis=-1) + 1e-9
    return np.asarray(choices / choices.sum(axis=-1, keepdims=True)).reshape(2, -1, OPENINGS)
