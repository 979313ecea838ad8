"""This part times dealing, beside Debian's `dealer`."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.harness import Figure, Setup, cost, flat_memory, game, pbntools

RAISE = (
    "hearts(south)>=5 and hcp(south)>=17 and hcp(south)<=20 and "
    "hearts(north)>=3 and hearts(north)<=4 and hcp(north)>=6 and hcp(north)<=9"
)
FITTING_DEALS = 100_000
FREE_DEALS = 10_000_000
HCP_DEVIATION = 4.13  # The standard deviation of one hand's HCP.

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


def run(setup: Setup) -> Iterator[Figure]:
    yield _free(setup.folder, setup.size(FREE_DEALS))
    yield _fitting(setup)
    yield _memory(setup)


@cache
def dealer_seconds(setup: Setup) -> float:
    """Return how long `dealer` takes to write the deals that fit `RAISE`, as PBN."""
    n, output = setup.size(FITTING_DEALS), setup.folder / "dealer.pbn"
    seconds = _dealer(f"produce {n}\ncondition {RAISE}\naction printpbn", output)
    _check_deals(output, n)
    return seconds


def _dealer(script: str, output: Path) -> float:
    file = output.with_suffix(".script")
    file.write_text(f"generate 2000000000\n{script}\n")
    return cost([game("dealer"), "-v", "-s", "1", file], stdout=output).seconds


def _check_deals(file: Path, n: int) -> None:
    if (found := file.read_bytes().count(b'[Deal "')) != n:
        raise SystemExit(f"{file} has {found:,} deals, not {n:,}.")


def _free(folder: Path, n: int) -> Figure:
    averages = folder / "ours.txt", folder / "theirs.txt"
    ours = cost([sys.executable, "-c", _AVERAGE, str(n)], stdout=averages[0]).seconds
    theirs = _dealer(f"produce {n}\naction average hcp(north)", averages[1])
    for file in averages:
        if abs(float(file.read_text()) - 10) > 7 * HCP_DEVIATION / n**0.5:
            raise SystemExit(f"North's mean HCP in {file} is not 10.")
    return Figure(
        f"{n:,} deals, with HCP counted",
        f"{theirs / ours:.1f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
        "at least as fast",
        ours <= theirs,
    )


def _fitting(setup: Setup) -> Figure:
    n, output = setup.size(FITTING_DEALS), setup.folder / "fitting.pbn"
    ours = pbntools("simulate", "-n", n, "--where", RAISE, "-o", output, runs=setup.runs(3)).seconds
    _check_deals(output, n)
    theirs = dealer_seconds(setup)
    return Figure(
        f"{n:,} deals that fit a heart raise, as PBN",
        f"{theirs / ours:.0f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
        "at least 10 times",
        theirs >= 10 * ours,
    )


def _memory(setup: Setup) -> Figure:
    output = setup.folder / "many.pbn"
    costs = {
        n: pbntools("simulate", "-n", n, "--where", RAISE, "-o", output)
        for n in map(setup.size, (400_000, 4_000_000))
    }
    output.unlink()
    return flat_memory("simulate", costs)
