"""What a pattern makes of each distinct auction: whose side is ours, and which suit is which."""

from dataclasses import dataclass

import numpy as np

from pbntools.analysis.by_auction.compact_records import DistinctAuctions, Mask, Numbers
from pbntools.bridge.cards import SUITS
from pbntools.bridge.seats import Seats, side
from pbntools.query.matching import first_turn, fits
from pbntools.query.patterns import FREE_LETTERS, PAIRED_LETTERS, RANDOM, Pattern, Reading

UNBID, SIDE = "unbid", "side"

_JUST = dict(zip(SUITS, np.eye(len(SUITS), dtype=bool), strict=True))


@dataclass(frozen=True)
class PatternMatch:
    """For each distinct auction, whether it fits a pattern, and if so in what way."""

    pattern: Pattern
    fits: Mask
    first_turn: Numbers  # Where the pattern's first call stands.
    our_side: Seats  # 0 for the dealer's, 1 for the other.
    suits: dict[str, Mask]  # For each row of a table, by (suit, auction): the suits it stands for.


def match(pattern: Pattern, auctions: DistinctAuctions) -> PatternMatch:
    turn = np.zeros(len(auctions), dtype=np.int8)
    fitting = np.ones(len(auctions), dtype=bool)
    if pattern.keyword != RANDOM:
        fitting = auctions.frame.select(fits(pattern)).to_series().to_numpy()
    if pattern.keyword:
        suits = {
            name: np.broadcast_to(just[:, None], (4, len(turn))) for name, just in _JUST.items()
        }
        return PatternMatch(pattern, fitting, turn, side(auctions.declarer), suits)

    matched = auctions.frame.filter(fitting)
    turn[fitting] = matched.select(first_turn(pattern)).to_series().to_numpy()
    # A suit has a role only if every reading that fits agrees: after 1NT, `1M|1NT` has no M.
    suits = {label: np.ones((4, len(auctions)), dtype=bool) for label in suit_labels(pattern)}
    for reading in pattern.readings:
        reads_so = matched.select(fits(pattern, [reading])).to_series().to_numpy()
        places = np.flatnonzero(fitting)[reads_so]
        for label, meant in _suits(pattern, reading).items():
            suits[label][:, places] &= meant[:, None]
    return PatternMatch(pattern, fitting, turn, side(turn + np.int8(not pattern.we_start)), suits)


def suit_labels(pattern: Pattern) -> list[str]:
    """Return the rows of a pattern's table, except the one for the side suits together."""
    return [*(SUITS if pattern.keyword else _suits(pattern, pattern.readings[0]))]


def _suits(pattern: Pattern, reading: Reading) -> dict[str, Mask]:
    """Return the rows of a pattern's table, with the suits they stand for in one reading."""
    labels: list[str] = []
    for letters, pair in PAIRED_LETTERS.items():
        labels += letters if letters[0] in reading.suits else pair
    if free := [letter for letter in FREE_LETTERS if letter in reading.suits]:
        labels = [*(label for label in labels if label in pattern.strains), *free]
    suits = {label: _JUST[reading.suits.get(label, label)] for label in labels}
    if free:
        suits[UNBID] = ~np.any(list(suits.values()), axis=0)
    return suits
