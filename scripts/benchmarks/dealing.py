"""Dealing, beside Debian's `dealer`."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.harness import Figure, cost, game, pbntools

RAISE = (
    "hearts(south)>=5 and hcp(south)>=17 and hcp(south)<=20 and "
    "hearts(north)>=3 and hearts(north)<=4 and hcp(north)>=6 and hcp(north)<=9"
)
FITTING_DEALS = 100_000
FREE_DEALS = 10_000_000

# As `dealer` does for `action average`: deal, count North's HCP, and keep nothing.
_AVERAGE = """
import sys
from pbntools.bridge.cards import HCP
from pbntools.commands.simulate import simulate
from pbntools.core.records import blocks
from pbntools.core.schema import HOLDING_COLUMNS

n = int(sys.argv[1])
dealt = blocks(simulate(n, seed=1), HOLDING_COLUMNS)
north = (block[name].to_numpy() for block in dealt for name in HOLDING_COLUMNS[:4])
print(sum(int(HCP.take(suit).sum()) for suit in north) / n)
"""


def run(folder: Path) -> Iterator[Figure]:
    yield _free(folder)
    yield _fitting(folder)
    yield _memory(folder)


@cache
def dealer_seconds(folder: Path) -> float:
    """How long `dealer` takes to write `FITTING_DEALS` deals that fit `RAISE`, as PBN."""
    script = f"produce {FITTING_DEALS}\ncondition {RAISE}\naction printpbn"
    seconds = _dealer(script, folder / "dealer.pbn")
    _check_deals(folder / "dealer.pbn")
    return seconds


def _dealer(script: str, output: Path) -> float:
    file = output.with_suffix(".script")
    file.write_text(f"generate 2000000000\n{script}\n")
    return cost([game("dealer"), "-v", "-s", "1", file], stdout=output).seconds


def _check_deals(file: Path) -> None:
    if (found := file.read_bytes().count(b'[Deal "')) != FITTING_DEALS:
        raise SystemExit(f"{file} has {found:,} deals, not {FITTING_DEALS:,}.")


def _free(folder: Path) -> Figure:
    averages = folder / "ours.txt", folder / "theirs.txt"
    ours = cost([sys.executable, "-c", _AVERAGE, str(FREE_DEALS)], stdout=averages[0]).seconds
    theirs = _dealer(f"produce {FREE_DEALS}\naction average hcp(north)", averages[1])
    for file in averages:
        if abs(float(file.read_text()) - 10) > 0.01:
            raise SystemExit(f"North's mean HCP in {file} is not 10.")
    return Figure(
        f"{FREE_DEALS:,} deals, with HCP counted",
        f"{theirs / ours:.1f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
        "at least as fast",
        ours <= theirs,
    )


def _fitting(folder: Path) -> Figure:
    output = folder / "fitting.pbn"
    ours = pbntools("simulate", "-n", FITTING_DEALS, "--where", RAISE, "-o", output, runs=3).seconds
    _check_deals(output)
    theirs = dealer_seconds(folder)
    return Figure(
        f"{FITTING_DEALS:,} deals that fit a heart raise, as PBN",
        f"{theirs / ours:.0f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
        "at least 10 times",
        theirs >= 10 * ours,
    )


def _memory(folder: Path) -> Figure:
    output = folder / "many.pbn"
    few, many = (
        pbntools("simulate", "-n", n, "--where", RAISE, "-o", output).megabytes
        for n in (400_000, 4_000_000)
    )
    output.unlink()
    return Figure(
        "Peak memory of simulate, at 400,000 and 4,000,000 deals",
        f"{few:.0f} MB and {many:.0f} MB",
        "flat (within 25%)",
        many <= 1.25 * few,
    )
