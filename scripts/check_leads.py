"""Set `lead` against the experts' own leads, on held-out boards. It takes over half an hour.

    python scripts/check_leads.py DATA [--boards N] [-n DEALS]

DATA is a folder with the archives that the model learned from. A lead's cost is the tricks that it
gives away, double dummy, on the real deal. The exit status is 1 if ours cost more than theirs.
"""

import argparse
import os
import sys
import warnings
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from held_out import ARCHIVES, PlayedBoard, read_boards, sample

import pbntools
from pbntools.bridge.cards import CARDS, NOTRUMP
from pbntools.bridge.contracts import DENOMINATION
from pbntools.bridge.play import PlayState
from pbntools.solver.connect import load_solver


def costs(board: PlayedBoard, n: int) -> dict[str, float]:
    """Return the tricks that each way of choosing a lead gives away on the real deal."""
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        leads = pbntools.lead(**board.position("leader"), n=n, system="any", seed=1)
    strain = int(DENOMINATION[board.contract])
    start = PlayState.start(board.deal[None], np.array(strain), np.array(board.declarer))
    tricks = load_solver().card_tricks(start)[0, [CARDS[card] for card in leads["card"]]]
    cost = dict(zip(leads["card"], np.subtract(tricks, min(tricks)).tolist(), strict=True))
    return {
        "notrump": strain == NOTRUMP,
        "ours for tricks": cost[leads["card"][leads["tricks"].arg_max()]],
        "ours at IMPs": cost[leads["card"][0]],
        "the expert's": cost[board.lead],
        "a random card": np.mean(list(cost.values())),
        "random and free": np.mean([tricks == 0 for tricks in cost.values()]),
    }


def percentage(shares: pl.Series) -> str:
    return f"{shares.mean():.1%}" if len(shares) else "no boards"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--boards", type=int, default=1000)
    parser.add_argument("-n", type=int, default=60, help="deals for each board")
    arguments = parser.parse_args()
    if arguments.boards < 2:
        parser.error("a standard error needs two boards or more")
    played = read_boards([arguments.data / name for name in ARCHIVES])
    boards = sample(played, arguments.boards, seed=3)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with get_context("spawn").Pool(2) as pool:  # One deals while the other solves.
        found = pl.DataFrame(pool.map(partial(costs, n=arguments.n), boards, chunksize=5))

    print(f"{found.height:,} boards, {arguments.n} deals each")
    for name in ("ours for tricks", "ours at IMPs", "the expert's", "a random card"):
        free = found["random and free"] if name == "a random card" else found[name] == 0
        gap = found[name] - found["the expert's"]
        print(
            f"{name:16} costs {found[name].mean():.3f}, which is {gap.mean():+.3f} on the expert's "
            f"(standard error {gap.std() / found.height**0.5:.3f}). It costs none on "
            f"{free.mean():.1%}: {percentage(free.filter(~found['notrump']))} against suits and "
            f"{percentage(free.filter(found['notrump']))} against notrump"
        )
    return int(found["ours for tricks"].mean() > found["the expert's"].mean())


if __name__ == "__main__":
    sys.exit(main())
