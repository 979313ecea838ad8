"""This part times simulating an auction beside `dealer`, and `bid` beside endplay's reader."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.dealing import FITTING_DEALS, dealer_seconds
from benchmarks.harness import Cost, Figure, Setup, endplay_rate, flat_memory, pbntools
from benchmarks.inputs import deals_file

AUCTION = "1H-2H-4H"
UNBID_DEALS = 200_000
PEER_DEALS = 5_000


def run(setup: Setup) -> Iterator[Figure]:
    yield _simulating(setup)
    yield _bidding(setup)
    simulated = {n: _simulate(setup.folder, n) for n in map(setup.size, (400_000, 4_000_000))}
    yield flat_memory(f"simulate -a {AUCTION}", simulated)
    bid = {n: _bid(setup.folder, n) for n in map(setup.size, (250_000, 1_000_000))}
    yield flat_memory("bid", bid)


def _simulate(folder: Path, n: int, runs: int = 1) -> Cost:
    output = folder / "auction.pbn"
    spent = pbntools("simulate", "-n", n, "-a", AUCTION, "--seed", 1, "-o", output, runs=runs)
    _check_auctions(output, n)
    output.unlink()
    return spent


def _bid(folder: Path, n: int) -> Cost:
    unbid, bid = deals_file(folder, n), folder / f"bid-{n}.pbn"
    spent = pbntools("bid", unbid, "--seed", 1, "-o", bid)
    _check_auctions(bid, n)
    return spent


def _check_auctions(file: Path, n: int) -> None:
    with file.open("rb") as lines:
        found = sum(line.startswith(b'[Auction "') for line in lines)
    if found != n:
        raise SystemExit(f"{file} has {found:,} auctions, not {n:,}.")


def _simulating(setup: Setup) -> Figure:
    n = setup.size(FITTING_DEALS)
    ours, theirs = _simulate(setup.folder, n, setup.runs(3)).seconds, dealer_seconds(setup)
    return Figure(
        f"{n:,} deals for {AUCTION}, as PBN",
        f"{theirs / ours:.1f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
        "at least 10 times",
        theirs >= 10 * ours,
    )


def _bidding(setup: Setup) -> Figure:
    n, for_peer = setup.size(UNBID_DEALS), setup.size(PEER_DEALS)
    ours = n / _bid(setup.folder, n).seconds
    _bid(setup.folder, for_peer)
    theirs = endplay_rate([setup.folder / f"bid-{for_peer}.pbn"], runs=setup.runs(3))
    return Figure(
        f"bid, {n:,} deals from PBN to PBN, beside endplay reading records with auctions",
        f"{ours / theirs:.1f} times endplay ({ours:,.0f} against {theirs:,.0f} a second)",
        "at least 2 times",
        ours >= 2 * theirs,
    )
