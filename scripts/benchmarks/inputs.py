"""Large files of export-format records, every deal different, made from a seed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

import pbntools
from pbntools.bridge.auction import judge
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import encode
from pbntools.bridge.seats import SEAT_NAMES, SEATS
from pbntools.core.records import Stream, auction_columns, completed, holding_columns, named
from pbntools.dealing.dealer import deal

BLOCK = 50_000
PLAYERS = [f"Player {number:03}" for number in range(400)]


def records(count: int) -> Stream:
    """Return random deals with all fifteen mandatory tags, and auctions as varied as experts'.

    The auctions are the model's for 200,000 other deals: bidding 5 million would take too long.
    """
    bids = pbntools.bid(pbntools.simulate(min(count, 200_000), seed=1), seed=1)["auction"]
    calls = encode(bids)

    def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
        rng = np.random.default_rng(1)
        for start in range(0, count, BLOCK):
            boards = np.arange(start, min(start + BLOCK, count))
            chosen = calls[boards % len(calls)]
            played = judge(chosen).contract > 0
            tricks = pl.Series(rng.integers(5, 14, len(boards))).scatter(
                np.flatnonzero(~played), None
            )
            block = pl.DataFrame(holding_columns(deal(len(boards), rng))).with_columns(
                event=pl.lit("Benchmark Teams"),
                site=pl.lit("Lakeside Hall"),
                date=pl.lit("2020.01.01"),
                board=pl.Series(boards + 1),
                dealer=named(SEATS, boards % 4),
                vulnerable=named(VULNERABILITIES, (boards + boards // 4) % 4),
                tricks=tricks,
                **{
                    seat: named(PLAYERS, rng.integers(400, size=len(boards))) for seat in SEAT_NAMES
                },
                **auction_columns(chosen, boards % 4),
            )
            yield completed(block, wanted)

    return Stream(produce)


def pbn_file(folder: Path, count: int) -> Path:
    """Return a PBN file of so many records, which is written unless the folder has it."""
    path = folder / f"{count}.pbn"
    if not path.exists():
        pbntools.write(records(count), path)
    return path


def deals_file(folder: Path, count: int) -> Path:
    """Return a PBN file of so many deals that nobody has bid."""
    path = folder / f"unbid-{count}.pbn"
    if not path.exists():
        pbntools.write(pbntools.simulate(count, seed=1), path)
    return path
