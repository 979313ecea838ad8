"""This part times `suit_play`, start-up aside, on published and on random combinations."""

import csv
import random
import time
from collections.abc import Iterator

import numpy as np

import pbntools as library
from benchmarks.harness import DATA, Figure, Setup, pbntools
from pbntools.bridge.cards import RANKS

PUBLISHED = DATA / "suit-combinations.csv"
SAMPLE = 300


def run(setup: Setup) -> Iterator[Figure]:
    rng, combinations = random.Random(1), []
    while len(combinations) < SAMPLE:
        owners = dict(zip(RANKS[::-1], rng.choices("NS-", k=len(RANKS)), strict=True))
        if 1 <= list(owners.values()).count("-") <= 8:
            hands = ("".join(rank for rank in owners if owners[rank] == seat) for seat in "NS")
            combinations.append(tuple(hand or "-" for hand in hands))
    if PUBLISHED.exists():
        rows = csv.DictReader(PUBLISHED.read_text().splitlines())
        combinations += dict.fromkeys((row["north"], row["south"]) for row in rows)
    combinations += [("3", "KJ975"), ("J53", "K972"), ("KJ973", "5")]  # The hardest that we know.
    del combinations[setup.size(len(combinations)) :]

    seconds = []
    for holdings in combinations:
        start = time.perf_counter()
        library.suit_play(*holdings)
        seconds.append(time.perf_counter() - start)
    slowest = combinations[np.argmax(seconds)]
    megabytes = pbntools("suit", *slowest).megabytes
    yield Figure(
        f"`suit`, {len(combinations)} combinations",
        f"median {np.median(seconds):.2f} s; slowest {max(seconds):.1f} s "
        f"({' opposite '.join(slowest)}), in {megabytes:.0f} MB",
        "under 1 s, 30 s and 1,000 MB",
        np.median(seconds) < 1 and max(seconds) < 30 and megabytes < 1000,
    )
