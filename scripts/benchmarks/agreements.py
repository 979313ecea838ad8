"""This part times `locate` and `simulate -a` with each card, beside the same with none."""

from collections.abc import Iterator

from benchmarks.harness import Figure, Setup, pbntools

CARDS = ("standard", "two-over-one", "acol", "precision")
DEALS = 20_000
POSITIONS = {
    "a weak two": ("west A74.98.QT952.K64", "2H 2S P 4S AP"),
    "Stayman": ("east AJT32.J83.932.72", "1NT P 2C P 2H P 3NT AP"),
    "key cards": ("north AKJ965.K4.AK3.Q7", "1S P 3S P 4NT P 5H P"),
}


def run(setup: Setup) -> Iterator[Figure]:
    jobs = {
        f"`locate` after {name}": ["locate", "--hand", hand, "--dealer", "N", "--calls", calls]
        for name, (hand, calls) in POSITIONS.items()
    }
    output, n = setup.folder / "cards.parquet", setup.size(DEALS)
    for pattern in ("1H-2H-4H", "1NT-...", "all"):
        jobs[f"`simulate -a {pattern}`, {n:,} deals"] = [
            "simulate",
            "-a",
            pattern,
            "-n",
            n,
            "-o",
            output,
        ]
    for what, words in jobs.items():
        without, *with_cards = (
            pbntools(*words, "--seed", 1, "--system", system, runs=setup.runs(3)).seconds
            for system in ("any", *CARDS)
        )
        ratio = max(with_cards) / without
        yield Figure(
            f"{what}, with the slowest card",
            f"{ratio:.1f} times no card ({max(with_cards):.1f} s against {without:.1f} s)",
            "at most 2 times",
            ratio <= 2,
        )
