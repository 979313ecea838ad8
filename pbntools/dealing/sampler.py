"""Deals for a request, by rejection sampling: propose some, and keep those that meet it.

A proposal makes independent records, with only the columns that it knows, and says what effort
they took. It gives every deal that meets the request its right chance, and may give others too.
So the choice of proposal changes the effort, and not the distribution.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from pbntools.bridge.boards import VULNERABILITIES, board_settings
from pbntools.bridge.seats import SEATS, SOUTH
from pbntools.dealing.by_auction import AuctionDeals
from pbntools.dealing.constrained import ConstrainedDeals
from pbntools.dealing.request import Request
from pbntools.errors import RefusalError
from pbntools.notes import progress
from pbntools.query.conditions import Condition
from pbntools.records import completed, named
from pbntools.schema import SCHEMA
from pbntools.seeds import generator

# Effort is counted in tries at a deal, some millions a second. It is not timed, so that a seed
# succeeds or fails alike on every machine.
MOST_EFFORT_A_DEAL = 10_000_000  # On average.
_MOST_EFFORT = 3_000_000_000  # For all the deals asked for, unless they come freely.
_FREELY = 2000
_BATCH = 1 << 15  # Deals whose working arrays fit in a processor's cache.


class Sampler:
    def __init__(self, request: Request) -> None:
        self.request = request
        where = request.selection.where
        self.proposal = (
            AuctionDeals(request.bidding, request.vulnerability, request.cards)
            if request.bidding
            else ConstrainedDeals(where if isinstance(where, Condition) else None, request.cards)
        )

    def blocks(
        self, columns: Iterable[str], *, n: int, seed: int | None, within: int | None = None
    ) -> Iterator[pl.DataFrame]:
        """`n` independent records; or as many, one at least, as `within` so much effort gives."""
        rng, is_met, where = generator(seed), self.request.is_met(), self.request.selection.where
        doing = (
            f"Dealing {self.request.bidding.pattern.text}" if self.request.bidding else "Dealing"
        )
        made = tries = effort = 0
        while made < n and not (made and within and effort >= within):
            if effort >= MOST_EFFORT_A_DEAL:
                _give_up_if_hopeless(made + 1 if within else n, made, tries, effort)
            # Sizes that do not depend on n make a longer run begin with a shorter one's deals.
            count = min(max(tries, 256), _BATCH)
            proposed, cost = self.proposal.propose(count, rng)
            if isinstance(where, pl.Expr):  # It may ask about any column.
                proposed = self._as_boards(proposed, made, SCHEMA)
            kept = proposed.filter(is_met).head(n - made)
            if kept.height:
                yield self._as_boards(kept, made, columns)
            made, tries, effort = made + kept.height, tries + count, effort + cost
            progress(doing, made, n)

    def _as_boards(self, block: pl.DataFrame, earlier: int, columns: Iterable[str]) -> pl.DataFrame:
        numbers = earlier + 1 + np.arange(block.height)
        block = block.with_columns(board=pl.Series(numbers))
        if not self.request.bidding:
            dealers, vulnerabilities = board_settings(numbers)
            if self.request.selection.pattern:  # The control sits as a simulated table does.
                dealers[:] = SOUTH
            if self.request.selection.pattern or self.request.selection.vulnerable:
                vulnerabilities[:] = self.request.vulnerability
            block = block.with_columns(
                dealer=named(SEATS, dealers), vulnerable=named(VULNERABILITIES, vulnerabilities)
            )
        return completed(block, columns)


def _give_up_if_hopeless(n: int, made: int, tries: int, effort: int) -> None:
    loosen = "Loosen the condition, or the auction if there is one"
    if not made:
        raise RefusalError(
            f"No deal fitted in {tries:,} tries: what is asked is impossible or too rare. {loosen}."
        )
    each = effort / made
    if each > 2 * MOST_EFFORT_A_DEAL or (each > _FREELY and each * n > _MOST_EFFORT):
        fewer = float(f"{_MOST_EFFORT / each / 3:.1g}")
        raise RefusalError(
            f"What is asked is too rare: {made:,} of {tries:,} tries fitted. {loosen}"
            + ("." if each > MOST_EFFORT_A_DEAL else f", or ask for {fewer:,.0f} deals.")
        )
