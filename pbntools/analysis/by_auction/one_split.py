"""The records behind one cell of a `splits` table."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.compact_records import UNKNOWN, Numbers
from pbntools.analysis.by_auction.pattern_match import SIDE, UNBID, match, suit_labels
from pbntools.analysis.by_auction.samples import Viewpoint, is_from_declarer, sample
from pbntools.bridge.cards import SUIT_SYMBOLS, SUITS
from pbntools.bridge.seats import LHO, RHO, SOUTH
from pbntools.core.errors import UsageError
from pbntools.core.words import listed
from pbntools.options.spelling import option
from pbntools.query.patterns import ALL, RANDOM, Pattern, parse
from pbntools.query.typed_names import strain_in

_IN_WORDS = {SIDE: "a side suit", UNBID: "an unbid suit"}
_IN_WORDS |= dict(zip(SUITS, SUIT_SYMBOLS, strict=True))


@dataclass(frozen=True)
class OneSplit:
    pattern: Pattern
    viewpoint: Viewpoint
    suit: str  # The label of a row.
    missing: int
    lho: int | None  # With None, any split of the missing cards.

    @classmethod
    def checked(
        cls, pattern: Pattern | None, split: object, suit: str | None, relative_to: str
    ) -> Self:
        """Check the options as a user gave them, and return the cell that they name."""
        pattern = pattern or parse(ALL)
        if pattern.keyword == RANDOM:
            raise UsageError(
                f"Under random there are no defenders. Leave out {option('auction')}, or name the "
                f"seats: {option('where', 'spades(west) == 4 and spades(east) == 2')}."
            )
        typed = re.fullmatch(r"([0-9]{1,2})(?:\s*[-–=:]\s*([0-9]{1,2}))?", str(split).strip())
        lengths = [int(n) for n in typed.groups() if n] if typed else []
        if not 1 <= sum(lengths) <= 13:
            raise UsageError(
                f"{split!r} is no split. Give LHO's cards and RHO's, as in 4-2, or 6 for any "
                "split of six."
            )
        viewpoint = Viewpoint((), None, is_from_declarer(relative_to), SOUTH)
        lho = lengths[0] if lengths[1:] else None
        return cls(pattern, viewpoint, _label(pattern, suit or SIDE), sum(lengths), lho)

    def cases(self, block: pl.DataFrame) -> Numbers:
        """Return how many of each record's suits are counted in the cell."""
        records, counts = self.viewpoint.compact(block), np.zeros(block.height, dtype=int)
        # A sample keeps its records' deal numbers, so these tell which rows it took.
        rows = np.where(records.has_deal, np.arange(block.height), UNKNOWN)
        matched = match(self.pattern, records.auctions)
        found, _ = sample(replace(records, deal=rows), records.has_deal, matched, self.viewpoint)
        if found:
            lho, rho = found.lengths[LHO], found.lengths[RHO]
            is_case = found.suits(self.suit) & (lho + rho == self.missing)
            counts[found.deal] = (is_case & (self.lho is None or lho == self.lho)).sum(axis=0)
        return counts

    def in_words(self) -> str:
        suit = _IN_WORDS.get(self.suit, self.suit)
        if self.lho is None:
            return f"the defenders hold {self.missing} of {suit}"
        return f"LHO holds {self.lho} of {suit} and RHO {self.missing - self.lho}"


def _label(pattern: Pattern, typed: str) -> str:
    """Return the row that was typed. Case matters only to tell `M` from `m` and `oM` from `om`."""
    labels = [*suit_labels(pattern), SIDE]
    label = strain_in(typed) or str(typed).strip()
    label = SIDE if label.lower() in ("side suits", "all suits") else label
    label = label if label.lower() in ("m", "om") else label.lower()
    label = label.upper() if label.upper() in SUITS else label
    if label not in labels:
        raise UsageError(
            f"After {pattern.text} no row is called {typed!r}. Give {listed(labels, 'or')}."
        )
    return label
