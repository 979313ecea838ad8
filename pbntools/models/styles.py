"""Which system a partnership plays, judged from the hands on which it opened at the one level.

The records do not say. But a 1C opening on a doubleton, or a 1NT on 12 points, is strong
evidence, and a few such boards are usually enough.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pbntools.agreements.card import ANY, ConventionCard
from pbntools.agreements.hands import POINTS
from pbntools.agreements.place import opening_ranges
from pbntools.bridge.cards import CLUBS, DIAMONDS, HEARTS, SPADES
from pbntools.exact.hands import POINT_COUNTS, SHAPES
from pbntools.models.flags import Numbers

# A natural 1C shows three cards, and a short one may be any balanced hand. A Polish 1C is short or
# has at least 18 HCP, and a strong one has at least 16.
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
class OpeningBids:
    """One-level openings in first or second seat. Those in third seat are too often light."""

    partnership: Numbers
    strain: Numbers
    cell: Numbers  # The hand's shape and HCP, as `cell_index` has them.
    vulnerable: NDArray[np.bool_]


def style_chances(openings: OpeningBids, partnerships: int) -> NDArray[np.float64]:
    """Return the chance that each partnership plays each style, by (partnership, style)."""
    log_likelihood = np.zeros((partnerships, UNKNOWN))
    made = openings.vulnerable.astype(int), openings.cell, openings.strain
    for style in range(UNKNOWN):
        chance = (1 - _ODD_OPENINGS) * _opening_chances(style)[made] + _ODD_OPENINGS / OPENINGS
        log_likelihood[:, style] = np.bincount(openings.partnership, np.log(chance), partnerships)
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))

    # A pair with little evidence probably plays what the rest of its field does, so the styles'
    # shares of the field are estimated too, by expectation-maximisation.
    chances: NDArray[np.float64] = np.zeros_like(likelihood)
    for _ in range(50):
        chances = likelihood * (chances.sum(axis=0) + 0.1)
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


def style_of(card: ConventionCard) -> int:
    """Return the style that is nearest to a card's openings. Those that it lacks are natural."""
    if card.name == ANY:
        return UNKNOWN
    club, heart, *notrumps = (
        opening_ranges(card, call, is_vulnerable)
        for call, is_vulnerable in (("1C", False), ("1H", False), ("1NT", False), ("1NT", True))
    )
    club_opening = "natural"
    if club and club.low[CLUBS] < 3:
        club_opening = "strong" if club.low[POINTS] >= 15 else "short"
    major_length = 4 if heart and heart.low[HEARTS] == 4 else 5
    fewest = np.array([each.low[POINTS] if each else 15 for each in notrumps])
    gaps = abs(np.array(NOTRUMP_RANGES)[:, :, 0] - fewest).sum(axis=1)
    return STYLES.index((club_opening, major_length, NOTRUMP_RANGES[gaps.argmin()]))


@cache
def traits() -> NDArray[np.bool_]:
    """Return each style's traits, so that styles with one in common learn from each other."""
    all_traits = [*CLUB_OPENINGS, *MAJOR_LENGTHS, *NOTRUMP_RANGES]
    rows = [[trait in style for trait in all_traits] for style in (*STYLES, (), ())]
    styles = np.arange(UNKNOWN + 1)
    return np.column_stack([rows, styles == NATURAL, styles == HOME_MADE])


def book_openings(
    styles: Numbers, vulnerable: NDArray[np.bool_], cells: Numbers
) -> NDArray[np.bool_]:
    """Return whether each hand's style lets it open one of each strain, by (hand, strain)."""
    styles, vulnerable, cells = np.broadcast_arrays(styles, vulnerable, cells)
    book = np.zeros((len(cells), OPENINGS), dtype=bool)
    for style in np.flatnonzero(np.bincount(styles)[:HOME_MADE]).tolist():
        rows = styles == style
        book[rows] = _opening_chances(style)[vulnerable[rows].astype(int), cells[rows]] > 0.03
    return book


@cache
def _opening_chances(style: int) -> NDArray[np.float64]:
    """Return the chance of each opening in a style, by (vulnerable, shape and HCP, strain)."""
    if style == HOME_MADE:
        return np.full_like(_opening_chances(NATURAL), 1 / OPENINGS)
    club_opening, major_length, notrump_ranges = STYLES[style]
    lengths, hcp = SHAPES.T[:, :, None], np.arange(POINT_COUNTS)
    shortest, next_shortest, _, longest = np.sort(lengths, axis=0)
    flat = (shortest >= 2) & (longest <= 6)
    balanced = flat & (next_shortest >= 3)
    long_major = np.maximum(lengths[SPADES], lengths[HEARTS]) >= 5

    def major(suit: int) -> NDArray[np.float64]:
        length = lengths[suit]
        return np.where(length >= major_length, np.where(length == longest, 1, 0.15), 0)

    def minor(suit: int, other: int, fewest: int) -> NDArray[np.float64]:
        length = lengths[suit]
        first_choice = (length >= lengths[other]) & (~long_major | (length > 5))
        return np.where(length >= fewest, np.where(first_choice, 1, 0.025), 0)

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
    in_range = np.select([(hcp >= low) & (hcp <= high), hcp == low - 1], [1, 0.012])
    notrump = in_range * np.select([balanced & long_major, balanced, flat], [2, 12, 0.5])

    choices = np.stack(np.broadcast_arrays(*suits, notrump), axis=-1) + 1e-9
    return np.asarray(choices / choices.sum(axis=-1, keepdims=True)).reshape(2, -1, OPENINGS)
