"""Where a lesson's deals come from, and those of them on which the contract makes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import polars as pl

from pbntools.board.typed import typed_contract
from pbntools.bridge.boards import WHO_IS_VULNERABLE
from pbntools.bridge.calls import encode
from pbntools.bridge.contracts import CONTRACTS, TRICKS_NEEDED
from pbntools.bridge.seats import SEAT_NAMES, SEATS, SOUTH, steps_to
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.records import completed, dd_cell, holdings, seat_index, vulnerability_index
from pbntools.core.schema import SCHEMA
from pbntools.core.seeds import generator
from pbntools.core.words import counted
from pbntools.dealing.by_auction import request_for
from pbntools.dealing.sampler import Sampler
from pbntools.dealing.scripted import MOST_SOLVED_IN_VAIN, Run
from pbntools.models.bidder import Bidder
from pbntools.options.spelling import option
from pbntools.options.table import Filters
from pbntools.query.script import Script
from pbntools.query.selection import Selection
from pbntools.solver.connect import solve_here
from pbntools.solver.dds import CONTRACTS_A_BATCH
from pbntools.solver.solver import before_the_lead

USUAL_BOARDS, MOST_BOARDS = 16, 10_000
# Deals are ranked by the chance of their least likely call. One is kept if it has this share of the
# chance at this quantile.
_NOT_ODD, _CLEAREST = 0.2, 0.95


@dataclass(frozen=True)
class ByScript:
    script: Script
    contract: str | None

    @property
    def usual_number(self) -> int:
        if (produce := self.script.produce or USUAL_BOARDS) > MOST_BOARDS:
            raise RefusalError(
                f"The script says produce {produce}, and a lesson may have {MOST_BOARDS:,} boards. "
                f"Say how many you want: {option('n', USUAL_BOARDS)}."
            )
        return produce

    @property
    def key_hand(self) -> int:
        named = [SEAT_NAMES.index(player) for player in self.script.condition.players]
        named += np.flatnonzero(self.script.predealt.any(axis=1)).tolist()
        return SOUTH if SOUTH in named or not named else named[0]

    @property
    def dealer(self) -> int | None:
        return self.script.dealer

    def endless(self, *_: int, seed: int) -> Iterator[pl.DataFrame]:
        given = {}
        if self.contract is not None:
            contract, declarer = typed_contract(self.contract)
            given = {"contract": pl.lit(CONTRACTS[contract]), "declarer": pl.lit(SEATS[declarer])}
        for block in Run(replace(self.script, generate=None, produce=None), seed).blocks():
            yield completed(block.drop("dd_table", strict=False).with_columns(**given))


@dataclass(frozen=True)
class ByAuction:
    """Deals that the model bids as a pattern says. South is the first of our side to bid."""

    pattern: str
    where: str | None
    bidder: Bidder
    usual_number, key_hand = USUAL_BOARDS, SOUTH

    def _sampler(self, filters: Filters) -> Sampler:
        selection = Selection.checked({"where": self.where, **filters}, self.pattern)
        if selection.pattern and selection.pattern.keyword:
            raise UsageError(f"A lesson needs calls, such as 1NT-3NT, not '{self.pattern}'.")
        return Sampler(request_for(selection, self.bidder))

    @cached_property
    def _as_written(self) -> dict[str, Any]:
        """Return the usual seats of the dealer and the opener."""
        some = pl.concat(self._sampler({}).draws(20, generator(0)))
        seats = some.select(seat_index(role).mode().min() for role in ("dealer", "opener"))
        return seats.row(0, named=True)

    @property
    def dealer(self) -> int:
        return int(self._as_written["dealer"])

    def endless(self, dealer: int, vulnerability: int, *, seed: int) -> Iterator[pl.DataFrame]:
        opener = self._as_written["opener"]
        filters: Filters = {"vulnerable": WHO_IS_VULNERABLE[vulnerability]}
        if opener is not None:
            filters["position"] = 1 + steps_to(opener, start=dealer)
        try:
            sampler, rng = self._sampler(filters), generator(seed)
        except RefusalError as error:
            raise RefusalError(
                f"{self.pattern} cannot be bid with every dealer. Use {option('seat', 'round')}, "
                f"or name one who fits with {option('dealer')}."
            ) from error
        for size in count(50, 200):
            drawn = pl.concat(sampler.draws(size, rng)).filter(dealer=SEATS[dealer])
            if drawn.is_empty():
                raise RefusalError(
                    f"{self.pattern} is not bid with that dealer. Use {option('seat', 'round')}."
                )
            yield completed(self._without_odd_calls(drawn))

    def _without_odd_calls(self, drawn: pl.DataFrame) -> pl.DataFrame:
        """Leave out the deals with a psyche or a slip, which would teach a pupil the wrong thing.

        A rare call is unlikely with any hand, so the standard is set by the clearest of the deals.
        """
        dealers, vulnerabilities = drawn.select(seat_index("dealer"), vulnerability_index())
        chances = self.bidder.least_chances(
            holdings(drawn),
            dealers.to_numpy(),
            vulnerabilities.to_numpy(),
            encode(drawn["auction"]),
        )
        return drawn.filter(chances >= _NOT_ODD * np.quantile(chances, _CLEAREST))


def first_of(offered: Iterator[pl.DataFrame], n: int, *, makes: bool) -> pl.DataFrame:
    """Take so many deals, on each of which the contract makes if that is asked."""
    kept, waiting, tried = SCHEMA.to_frame(), SCHEMA.to_frame(), 0
    while (lacking := n - kept.height) > 0:
        waiting = waiting if waiting.height else next(offered)
        size = min(max(2 * lacking, tried // 2), CONTRACTS_A_BATCH) if makes else lacking
        some, waiting = waiting[:size], waiting[size:]
        kept, tried = pl.concat([kept, _making(some) if makes else some]), tried + some.height
        if tried > MOST_SOLVED_IN_VAIN + 100 * kept.height:
            raise RefusalError(
                f"The contract makes on only {kept.height:,} of {counted(tried, 'deal')}. "
                "Check its declarer, or give the hands more."
            )
    return kept.head(n)


def _making(records: pl.DataFrame) -> pl.DataFrame:
    played = records.filter(dd_cell().is_not_null())
    cells = played.select(dd_cell()).to_series().to_numpy()
    tricks = solve_here(before_the_lead(holdings(played), cells))
    needed = TRICKS_NEEDED[[CONTRACTS.index(contract) for contract in played["contract"]]]
    solved = played.with_columns(dd_tricks=pl.Series(tricks, dtype=SCHEMA["dd_tricks"]))
    return solved.filter(solved["dd_tricks"] >= pl.Series(needed))
