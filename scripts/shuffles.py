"""What a poor shuffle does to the odds, and how soon `fairness` sees it: docs/shuffles.md."""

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
    """How often a suit that East-West hold so many of is as even as can be."""
    east, west = lengths[:, EAST], lengths[:, WEST]
    return float((abs(east - west) <= 1)[east + west == missing].mean())


def is_noticed(deals: np.ndarray) -> bool:
    counts = DealCounts()
    counts.add(deals)
    return bool(judge(counts)["p_adjusted"].min() < 0.05)


def boards_needed(deals: np.ndarray) -> str:
    for boards in BOARDS:
        sets = np.split(deals[: SETS * boards], SETS)
        if np.mean([is_noticed(some) for some in sets]) >= POWER:
            return f"{boards:,}"
    return f"over {BOARDS[-1]:,}"


def main() -> None:
    print("| Riffles | 3-2 | 3-3 | Flat hands | Boards to notice |\n|---|---|---|---|---|")
    for riffles in range(1, 11):
        packs, rng = RiffledDeals(riffles), np.random.default_rng(riffles)
        deals = np.concatenate([holdings(packs.propose(BOARDS[-1], rng)[0]) for _ in range(SETS)])
        lengths = LENGTH[deals]
        flat = (lengths.astype(int) ** 2).sum(axis=2) <= 47  # 4333, 4432 and 5332.
        shares = split_rate(lengths, 5), split_rate(lengths, 6), flat.mean()
        cells = riffles, *(f"{share:.1%}" for share in shares), boards_needed(deals)
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
