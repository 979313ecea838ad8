"""This part times `locate` on experts' held-out boards, start-up aside."""

from collections.abc import Iterator

import numpy as np
from held_out import ARCHIVES, located, read_boards, sample

from benchmarks.harness import Figure, Setup

BOARDS = 200


def run(setup: Setup) -> Iterator[Figure]:
    played = read_boards([setup.archive(name) for name in ARCHIVES])
    boards = sample(played, setup.size(BOARDS), seed=2)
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
            f"`locate`, {what} known, {len(boards)} boards",
            f"median {median:.2f} s, 95% within {slow:.1f} s, slowest {slowest:.1f} s; every "
            f"interval within 1 point on {(margins <= 0.0105).mean():.0%} of them, and within 2 on "
            f"{(margins <= 0.0205).mean():.1%}",
            f"{share}% within {limit} s",
            np.percentile(seconds, share) <= limit,
        )
