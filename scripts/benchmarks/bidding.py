"""The bidding model: simulating an auction beside `dealer`, and bidding beside endplay's reader."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.dealing import FITTING_DEALS, dealer_seconds
from benchmarks.harness import Cost, Figure, endplay_rate, pbntools

AUCTION = "1H-2H-4H"
UNBID_DEALS = 200_000
PEER_DEALS = 5_000


def run(folder: Path) -> Iterator[Figure]:
    yield _simulating(folder)
    yield _bidding(folder)
    yield _memory(f"simulate -a {AUCTION}", {n: _simulate(folder, n) for n in (400_000, 4_000_000)})
    yield _memory("bid", {n: _bid(folder, n) for n in (250_000, 1_000_000)})


def _simulate(folder: Path, n: int, runs: int = 1) -> Cost:
    output = folder / "auction.pbn"
    spent = pbntools("simulate", "-n", n, "-a", AUCTION, "--seed", 1, "-o", output, runs=runs)
    _check_auctions(output, n)
    output.unlink()
    return spent


def _bid(folder: Path, n: int) -> Cost:
    unbid, bid = folder / f"unbid-{n}.pbn", folder / f"bid-{n}.pbn"
    pbntools("simulate", "-n", n, "--seed", 1, "-o", unbid)
    spent = pbntools("bid", unbid, "--seed", 1, "-o", bid)
    _check_auctions(bid, n)
    return spent


def _check_auctions(file: Path, n: int) -> None:
    with file.open("rb") as lines:
        found = sum(line.startswith(b'[Auction "') for line in lines)
    if found != n:
        raise SystemExit(f"{file} has {found:,} auctions, not {n:,}.")


def _simulating(folder: Path) -> Figure:
    ours, theirs = _simulate(folder, FITTING_DEALS, runs=3).seconds, dealer_seconds(folder)
    return Figure(
        f"{FITTING_DEALS:,} deals for {AUCTION}, as PBN",
        f"{theirs / ours:.1f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
        "at least 10 times",
        theirs >= 10 * ours,
    )


def _bidding(folder: Path) -> Figure:
    ours = UNBID_DEALS / _bid(folder, UNBID_DEALS).seconds
    _bid(folder, PEER_DEALS)
    theirs = endplay_rate([folder / f"bid-{PEER_DEALS}.pbn"])
    return Figure(
        f"bid, {UNBID_DEALS:,} deals from PBN to PBN, beside endplay reading records with auctions",
        f"{ours / theirs:.1f} times endplay ({ours:,.0f} against {theirs:,.0f} a second)",
        "at least 2 times",
        ours >= 2 * theirs,
    )


def _memory(command: str, costs: dict[int, Cost]) -> Figure:
    few, many = (spent.megabytes for spent in costs.values())
    return Figure(
        f"Peak memory of {command}, at {' and '.join(f'{n:,}' for n in costs)} deals",
        f"{few:.0f} MB and {many:.0f} MB",
        "flat (within 25%)",
        many <= 1.25 * few,
    )
