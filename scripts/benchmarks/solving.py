"""This part times `solve` and `lead`, with start-up, beside endplay's batch calls."""

import math
import time
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

import pbntools as library
from benchmarks.harness import Figure, Setup, pbntools
from pbntools.bridge.cards import DENOMINATIONS
from pbntools.bridge.seats import LHO, SEATS

CONTRACTS, TABLES = 2000, 160
ROUNDS = 3
TARGET = 0.9
LEADS = 1500
NOTRUMP = "--dealer", "S", "--calls", "1NT P 3NT AP"
CLOSE_LEAD, CLEAR_LEAD = "west AJT32.JT832.32.2", "west KQJT4.A83.752.64"


def run(setup: Setup) -> Iterator[Figure]:
    from endplay.dds import calc_all_tables
    from endplay.dds.solve import SolveMode, solve_all_boards
    from endplay.types import Deal, Denom, Player

    rng, n = np.random.default_rng(1), setup.size(CONTRACTS)
    strains, declarers = rng.integers(5, size=n), rng.integers(4, size=n)
    records = library.simulate(n=n, seed=1).with_columns(
        contract=pl.Series(f"3{DENOMINATIONS[strain]}" for strain in strains),
        declarer=pl.Series(SEATS[seat] for seat in declarers),
    )
    deals = [
        Deal(deal, first=Player((seat + LHO) % 4), trump=Denom(strain))
        for deal, seat, strain in zip(records["deal"], declarers, strains, strict=True)
    ]

    def compare(
        what: str, count: int, batch: int, call: Callable[[list[Deal]], object], *options: str
    ) -> Figure:
        library.write(records.head(count), source := setup.folder / f"{what}.pbn")
        ours = theirs = math.inf
        for _ in range(setup.runs(ROUNDS)):
            start = time.perf_counter()
            for first in range(0, count, batch):
                call(deals[first : min(first + batch, count)])
            theirs = min(theirs, time.perf_counter() - start)
            output = setup.folder / f"{what}-solved.pbn"
            ours = min(ours, pbntools("solve", source, *options, "-o", output).seconds)
        return Figure(
            f"`solve`, {count:,} {what}",
            f"{count / ours:.1f} a second, {theirs / ours:.0%} of endplay's batch call",
            f"at least {TARGET:.0%}",
            theirs / ours >= TARGET,
        )

    # endplay gets its largest batches, and its quickest mode: one best lead, not every lead.
    yield compare("contracts", n, 200, lambda d: solve_all_boards(d, SolveMode.OptimalOne))
    yield compare("tables", setup.size(TABLES), 40, calc_all_tables, "--table")
    yield _leading(setup)
    yield _settling(setup)


def _leading(setup: Setup) -> Figure:
    from endplay.dds.solve import solve_all_boards
    from endplay.types import Deal, Denom, Player

    n = setup.size(LEADS)
    options = "--hand", CLOSE_LEAD, *NOTRUMP, "-n", n, "--seed", 1
    saved, ours, theirs = setup.folder / "leads.parquet", math.inf, math.inf
    for _ in range(setup.runs(ROUNDS)):
        ours = min(ours, pbntools("lead", *options, "--save-deals", saved).seconds)
        texts = library.read(saved)["deal"]
        deals = [Deal(deal, first=Player.west, trump=Denom.nt) for deal in texts]
        start = time.perf_counter()
        for first in range(0, n, 200):
            solve_all_boards(deals[first : first + 200])
        theirs = min(theirs, time.perf_counter() - start)
    return Figure(
        f"`lead`, {n:,} deals",
        f"{n / ours:.1f} a second, {theirs / ours:.0%} of endplay's batch call",
        f"at least {TARGET:.0%}",
        theirs / ours >= TARGET,
    )


def _settling(setup: Setup) -> Figure:
    seconds, deals, output = [], [], setup.folder / "lead.csv"
    for seed in range(setup.runs(5)):
        options = "--hand", CLEAR_LEAD, *NOTRUMP, "--seed", seed
        seconds.append(pbntools("lead", *options, "-o", output).seconds)
        deals.append(pl.read_csv(output)["deals"][0])
    return Figure(
        f"`lead`, until it is clear, from {CLEAR_LEAD.split()[1]} after 1NT-3NT",
        f"{min(seconds):.1f} to {max(seconds):.1f} s over {len(seconds)} seeds, "
        f"on {min(deals)} to {max(deals)} deals",
        "under 10 s",
        max(seconds) < 10,
    )
