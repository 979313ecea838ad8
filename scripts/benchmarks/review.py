"""This part times `review` on an evening of one amateur's seat, with nothing known beforehand."""

import time
from collections.abc import Iterator

import polars as pl

import pbntools
from benchmarks import harness
from benchmarks.harness import DATA, Figure, NoArchiveError, Setup

BOARDS = 24
QUICK, WHOLE, MEGABYTES = 10, 360, 1000  # The first two are seconds.


def run(setup: Setup) -> Iterator[Figure]:
    if not (archive := DATA / "myhands.zip").exists():
        raise NoArchiveError(f"there is no {archive}")
    # One table of each deal comes first. The archive has 23 deals, so a 24th is a second table.
    records = pbntools.read(archive).drop_nulls("play").sample(fraction=1, shuffle=True, seed=1)
    records = records.sort(pl.int_range(pl.len()).over("deal"), maintain_order=True)
    boards, source = records.head(setup.size(BOARDS)), setup.folder / "evening.pbn"
    pbntools.write(boards, source)
    start = time.perf_counter()
    pbntools.solve(boards, table=True, fresh=True)
    a_table = (time.perf_counter() - start) / boards["deal"].n_unique()

    def review(*options: str, is_fresh: bool = True) -> harness.Cost:
        kept, page = setup.folder / "verdicts.sqlite", setup.folder / "review.html"
        if is_fresh:
            kept.unlink(missing_ok=True)
        return harness.pbntools(
            "review", source, "--seat", "S", "--checkpoint", kept, "-o", page, *options
        )

    def in_words(spent: harness.Cost) -> str:
        return (
            f"{spent.seconds:.1f} s in {spent.megabytes:.0f} MB, as long as "
            f"{spent.seconds / a_table:.0f} double-dummy tables"
        )

    quick, whole, again = review("--quick"), review(), review(is_fresh=False)
    job = f"`review`, {len(boards)} boards"
    yield Figure(f"{job}, with `--quick`", in_words(quick), f"{QUICK} s", quick.seconds <= QUICK)
    is_met = whole.seconds <= WHOLE and whole.megabytes <= MEGABYTES
    yield Figure(job, in_words(whole), f"{WHOLE} s and 1 GB", is_met)
    share = again.seconds / whole.seconds
    measured = f"{again.seconds:.1f} s, which is {share:.0%} of the first run"
    yield Figure(f"{job}, again", measured, f"{QUICK} s", again.seconds <= QUICK)
