"""What a pattern makes of each distinct auction: whose side is ours, and which suit is which."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.by_auction.ledger import Auctions, Small
from pbntools.analysis.by_auction.summaries import EVERY_SUIT, SuitSets, suit_set
from pbntools.bridge.cards import SUITS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.query.matching import first_turn, fits
from pbntools.query.patterns import FREE_LETTERS, PAIRED_LETTERS, RANDOM, Pattern, Reading

UNBID, SIDE = "unbid", "side"

_SETS = {suit: suit_set(index) for index, suit in enumerate(SUITS)}
_TRUMPS = np.array([_SETS.get(name[1:].rstrip("X"), 0) for name in CONTRACTS], dtype=np.uint16)
_LEVELS = np.array([0, *(int(name[0]) for name in CONTRACTS[1:])], dtype=np.int8)
_BOOK = 6


@dataclass(frozen=True)
class Fit:
    """For each distinct auction, whether it fits a pattern, and if so in what way."""

    matches: NDArray[np.bool_]
    first_turn: Small  # Where the pattern's first call stands.
    our_side: Small  # 0 for the dealer's, 1 for the other.
    suits: dict[str, SuitSets | int]  # The suit or suits that each row's label stands for.


def fit(pattern: Pattern, auctions: Auctions) -> Fit:
    start = np.zeros(len(auctions), dtype=np.int8)
    if pattern.keyword == RANDOM:
        return Fit(np.ones(len(auctions), dtype=bool), start, start, dict(_SETS))
    matches = auctions.answer(fits(pattern))
    if pattern.keyword:
        return Fit(matches, start, auctions.declarer % 2, dict(_SETS))

    fitting = auctions.frame.filter(matches)
    start[matches] = fitting.select(first_turn(pattern)).to_series().to_numpy()
    our_side = (start + np.int8(not pattern.we_start)) % 2
    if len(pattern.readings) == 1:
        return Fit(matches, start, our_side, dict(_suits(pattern, pattern.readings[0])))
    return Fit(matches, start, our_side, _suits_by_auction(pattern, fitting, matches))


def trumps(contracts: Small) -> SuitSets:
    """The trump suit of each contract. Notrump has none."""
    return _TRUMPS.take(contracts.clip(min=0))


def tricks_needed(contracts: Small) -> Small:
    return np.asarray(_LEVELS[contracts.clip(min=0)] + _BOOK)


def _suits_by_auction(
    pattern: Pattern, fitting: pl.DataFrame, matches: NDArray[np.bool_]
) -> dict[str, SuitSets | int]:
    """A suit has a role only if every reading that fits agrees: after 1NT, `1M|1NT` has no M."""
    places = np.flatnonzero(matches)
    labels = _suits(pattern, pattern.readings[0])
    suits = {label: np.full(len(matches), EVERY_SUIT, dtype=np.uint16) for label in labels}
    for reading in pattern.readings:
        read_so = places[fitting.select(fits(pattern, [reading])).to_series().to_numpy()]
        for label, meant in _suits(pattern, reading).items():
            suits[label][read_so] &= meant
    return dict(suits)


def _suits(pattern: Pattern, reading: Reading) -> dict[str, int]:
    """The rows of a pattern's table, and their suits in one reading."""
    labels: list[str] = []
    for letters, pair in PAIRED_LETTERS.items():
        labels += letters if letters[0] in reading.suits else pair
    if free := [letter for letter in FREE_LETTERS if letter in reading.suits]:
        labels = [*(label for label in labels if label in pattern.strains), *free]
    suits = {label: _SETS[reading.suits.get(label, label)] for label in labels}
    if free:
        suits[UNBID] = EVERY_SUIT & ~sum(set(suits.values()))
    return suits
