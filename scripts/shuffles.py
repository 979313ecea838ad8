"""Measure what a poor shuffle does to the odds, and how soon `fairness` sees it.

    python scripts/shuffles.py [RIFFLES...] [--boards N]

It prints a Markdown table, with a row for each number of riffles.
"""

import argparse

import numpy as np

from pbntools.analysis.fair_dealing.deal_counts import DealCounts
from pbntools.bridge.cards import LENGTH
from pbntools.bridge.seats import EAST, WEST
from pbntools.commands.fairness import judge
from pbntools.core.records import holdings
from pbntools.dealing.riffles import RiffledDeals

BOARDS = (25, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000)
SETS, POWER = 20, 0.8


def split_rate(lengths: np.ndarray, missing: int) -> float:
    """Return how often a suit that East-West hold so many of splits as evenly as it can."""
    east, west = lengths[:, EAST], lengths[:, WEST]
    return float((abs(east - west) <= 1)[east + west == missing].mean())


def is_noticed(deals: np.ndarray) -> bool:
    counts = DealCounts()
    counts.add(deals)
    return bool(judge(counts)["p_adjusted"].min() < 0.05)


def boards_needed(deals: np.ndarray, most: int) -> str:
    """Return the fewest boards at which `fairness` objects to most sets of them."""
    for boards in sorted({min(boards, most) for boards in BOARDS}):
        sets = np.split(deals[: SETS * boards], SETS)
        if np.mean([is_noticed(some) for some in sets]) >= POWER:
            return f"{boards:,}"
    return f"over {boards:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("riffles", type=int, nargs="*", default=range(1, 11))
    parser.add_argument("--boards", type=int, default=BOARDS[-1], help="in the largest set")
    arguments = parser.parse_args()
    print("| Riffles | 3-2 | 3-3 | Flat hands | Boards to notice |\n|---|---|---|---|---|")
    for riffles in arguments.riffles:
        packs, rng = RiffledDeals(riffles), np.random.default_rng(riffles)
        sets = [holdings(packs.propose(arguments.boards, rng)[0]) for _ in range(SETS)]
        deals = np.concatenate(sets)
        lengths = LENGTH[deals]
        flat = (lengths.astype(int) ** 2).sum(axis=2) <= 47  # 4333, 4432 and 5332.
        shares = split_rate(lengths, 5), split_rate(lengths, 6), flat.mean()
        needed = boards_needed(deals, arguments.boards)
        cells = riffles, *(f"{share:.1%}" for share in shares), needed
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
