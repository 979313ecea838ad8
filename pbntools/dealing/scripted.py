"""A script's deals, and how many shuffles `dealer` would have spent on them.

The sampler draws from a share of all deals that holds those that fit. A shuffle would fall in that
share once in so many times, and drawing that wait for each try gives the count of shuffles exactly
the distribution that shuffling does.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from math import log1p

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings
from pbntools.bridge.seats import EAST, NORTH, SEAT_NAMES, SOUTH, WEST
from pbntools.core.errors import RefusalError
from pbntools.core.notes import progress
from pbntools.core.records import holding_columns, holdings
from pbntools.core.schema import DD_CELLS, SCHEMA
from pbntools.core.seeds import generator
from pbntools.dealing.constrained import ConstrainedDeals, RandomRequest
from pbntools.dealing.request import numbered_boards
from pbntools.dealing.sampler import Sampler, give_up_if_hopeless
from pbntools.query.conditions import Condition, Count, Fact, Number, Term, Tricks, operation
from pbntools.query.script import PRINTED_DEALS, Script, numbers
from pbntools.query.selection import Selection
from pbntools.query.where import value_of
from pbntools.solver.connect import solve_here
from pbntools.solver.dds import CONTRACTS_A_BATCH
from pbntools.solver.solver import before_the_lead

MOST_SOLVED_IN_VAIN = 2000

# By `dealer`'s flag: whose cards North, East, South and West hold in each deal of one shuffle.
SWAPS: dict[int, list[tuple[int, ...]]] = {
    0: [(NORTH, EAST, SOUTH, WEST)],
    2: [(NORTH, EAST, SOUTH, WEST), (NORTH, WEST, SOUTH, EAST)],
    3: [
        *((NORTH, EAST, SOUTH, WEST), (NORTH, WEST, SOUTH, EAST), (NORTH, WEST, EAST, SOUTH)),
        *((NORTH, EAST, WEST, SOUTH), (NORTH, SOUTH, WEST, EAST), (NORTH, SOUTH, EAST, WEST)),
    ],
}
# These many tries are enough to tell how long a run will be, and cost as much as the slow counts.
_TO_JUDGE_BY, _WORTH_COUNTING = 200_000, 20_000_000
_NOT_YET_KNOWN = operation("/", Number(0), Number(0))


@dataclass
class Run:
    """One run of a script, which is endless without `generate` or `produce`."""

    script: Script
    seed: int
    swap: int = 0
    generated: int = 0
    produced: int = 0

    def blocks(self) -> Iterator[pl.DataFrame]:
        """Yield numbered boards, with their holdings and any tricks that the script asks for."""
        script, solved = self.script, 0
        to_choose = _cells([script.condition])
        to_act = _cells(n for action in script.actions for n in numbers(action)) - to_choose
        for block, shuffles in self._candidates(small=bool(to_choose or to_act)):
            if to_choose or self.swap or not script.condition.is_about_counts:
                solved += block.height if to_choose else 0
                block = _with_tricks(block, to_choose)
                block = block.filter(value_of(script.condition, block).true())
            if script.produce and self.produced + block.height >= script.produce:
                block = block.head(script.produce - self.produced)
                shuffles = block["shuffle"][-1]
            block = _with_tricks(block, to_act)
            boards = numbered_boards(block, self.produced, script.dealer, script.vulnerability)
            self.generated, self.produced = int(shuffles), self.produced + block.height
            progress("Dealing", *self._done())
            if block.height:
                yield boards
            if self.produced == script.produce:
                return
            if solved > MOST_SOLVED_IN_VAIN and not self.produced:
                raise RefusalError(
                    f"No deal fitted in {solved:,} that were solved. Loosen the tricks asked for."
                )

    def _done(self) -> tuple[int, int | None]:
        if self.script.produce:
            return self.produced, self.script.produce
        return self.generated, self.script.generate

    def _candidates(self, *, small: bool) -> Iterator[tuple[pl.DataFrame, float]]:
        """Yield deals that may fit, each with its `shuffle`, and the shuffles spent so far."""
        script, swaps, rng = self.script, SWAPS[self.swap], generator(self.seed)
        either = reduce(partial(operation, "or"), (self._may_fit(seats) for seats in swaps))
        request = RandomRequest(script.predealt, Selection(where=Condition(either)))
        proposal = ConstrainedDeals(Condition(either), script.predealt, is_hurried=True)
        sampler, for_waits = Sampler(request, proposal), rng.spawn(1)[0]
        limit, spent, tries, found = script.generate or np.inf, 0.0, 0, 0
        for batch in sampler.batches(rng):
            waits = _waits(batch.tries - tries, proposal.share, for_waits)
            shuffles = spent + waits.cumsum()
            # Tries are independent, so those that fitted may as well have been any of them.
            fitted = np.sort(for_waits.choice(len(shuffles), batch.records.height, replace=False))
            spent, tries, found = shuffles[-1], batch.tries, found + len(fitted)
            block = _swapped(holdings(batch.records), shuffles[fitted], swaps)
            block = block.filter(pl.col("shuffle") <= limit)
            size = CONTRACTS_A_BATCH // 4 if small else block.height
            while block.height > size:
                yield block.head(size), block["shuffle"][size - 1]
                block = block.slice(size)
            yield block, min(spent * len(swaps), limit)
            if spent * len(swaps) >= limit:
                return
            if self._will_be_long(tries, found, proposal.share):
                proposal.try_harder()
            give_up_if_hopeless(1 if script.generate else script.produce or 1, found, batch)

    def _will_be_long(self, tries: int, found: int, share: float) -> bool:
        produce, generate = self.script.produce, self.script.generate or np.inf
        wanted = produce or (np.inf if self.script.generate else PRINTED_DEALS)
        in_all = min(wanted * tries / found if found else np.inf, generate * share)
        return tries > _TO_JUDGE_BY and in_all > _WORTH_COUNTING

    def _may_fit(self, seats: tuple[int, ...]) -> Term:
        """Tell whether a shuffle may fit, once these seats' cards are in front of N, E, S and W."""

        def before_the_swap(fact: Fact) -> Term:
            if not isinstance(fact, Count):
                return _NOT_YET_KNOWN
            return replace(fact, player=SEAT_NAMES[seats[SEAT_NAMES.index(fact.player)]])

        condition = self.script.condition
        term = condition.with_facts(before_the_swap)
        return term if condition.is_about_counts else operation("maybe", term)


def _waits(tries: int, share: float, rng: np.random.Generator) -> NDArray[np.float64]:
    """Draw geometric waits, as floats, since those for the rarest deals overflow an integer."""
    if share >= 1:
        return np.ones(tries)
    return 1 + np.floor(rng.standard_exponential(tries) / -log1p(-share))


def _swapped(
    deals: Holdings, shuffles: NDArray[np.float64], swaps: list[tuple[int, ...]]
) -> pl.DataFrame:
    """Return each deal in every swap, which `dealer` counts as a shuffle of its own."""
    counts = np.add.outer((shuffles - 1) * len(swaps), 1 + np.arange(len(swaps)))
    return pl.DataFrame(holding_columns(deals[:, swaps]) | {"shuffle": counts.ravel()})


def _cells(asked: Iterable[Condition]) -> set[int]:
    """Return the places in a double-dummy table that these conditions name."""
    tricks = (fact for condition in asked for fact in condition.facts if isinstance(fact, Tricks))
    return {DD_CELLS.index((SEAT_NAMES.index(fact.player), fact.strain)) for fact in tricks}


def _with_tricks(block: pl.DataFrame, cells: set[int]) -> pl.DataFrame:
    """Solve these cells of each deal's `dd_table`."""
    if not cells:
        return block
    empty: list[list[int | None]] = [[None] * len(DD_CELLS) for _ in range(block.height)]
    tables = block["dd_table"].to_list() if "dd_table" in block else empty
    for cell in cells:
        solved = solve_here(before_the_lead(holdings(block), np.array(cell)))
        for table, tricks in zip(tables, solved.tolist(), strict=True):
            table[cell] = tricks
    return block.with_columns(dd_table=pl.Series(tables, dtype=SCHEMA["dd_table"]))
