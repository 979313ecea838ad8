"""`locate` on experts' held-out boards, start-up aside."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from held_out import located, read_boards, sample

from benchmarks.harness import Figure
from benchmarks.reading import VUGRAPH

BOARDS = 200


def run(_: Path) -> Iterator[Figure]:
    if not VUGRAPH.exists():
        print(f"Skipped: there is no {VUGRAPH}", file=sys.stderr)
        return
    boards = sample(read_boards(VUGRAPH.parent), BOARDS, seed=2)
    located(boards[0], "declarer")
    for view, what, share, limit in (
        ("declarer", "two hands and the lead", 50, 1.2),
        ("leader", "one hand", 95, 5),
    ):
        seconds, margins = np.array(
            [located(board, view).select("seconds", "margin").row(0) for board in boards]
        ).T
        median, slow, slowest = np.percentile(seconds, [50, 95, 100])
        yield Figure(
            f"`locate`, {what} known, {BOARDS} boards",
            f"median {median:.2f} s, 95% within {slow:.1f} s, slowest {slowest:.1f} s; every "
            f"interval within 1 point on {(margins <= 0.0105).mean():.0%} of them, and within 2 on "
            f"{(margins <= 0.0205).mean():.1%}",
            f"{share}% within {limit} s",
            np.percentile(seconds, share) <= limit,
        )
