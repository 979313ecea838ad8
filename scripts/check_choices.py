"""Set `lead` and `compare` beside Richard Pavlicek's simulations, and test their statistics.

    python scripts/check_choices.py [-n DEALS] [--runs N]

Each problem is solved once, on many deals. Those then stand for the long run: runs are drawn from
them again and again, to count how often an interval misses or the wrong choice is named.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import polars as pl

import pbntools
from pbntools.analysis.choices import every_deal
from pbntools.analysis.choices.figures import Figures
from pbntools.analysis.choices.scales import IMPS
from pbntools.analysis.choices.trials import MOST_DEALS, Choices, Trials, to_next_look, try_out
from pbntools.analysis.choices.verdicts import (
    AS_GOOD,
    BEST,
    UNDECIDED,
    best_choice,
    sequential_test,
    verdicts,
)
from pbntools.bridge.scoring import imps, score
from pbntools.commands import compare

FIXED = 200
WEST, SOUTH = "west AJT32.JT832.32.2", "south J743.K54.QJ.A972"
# His ranges, as nearly as HCP and shape can say them. He also counts revalued points and playing
# tricks.
NOTRUMP = (
    "hcp({0}) >= 15 and hcp({0}) <= 17 and shape({0}, any 4333 + any 4432 + any 5332) and "
    "(shape({0}, xxxx - 5xxx - x5xx) or ((spades({0}) > 2 or hcp({0}, spades)) and "
    "(hearts({0}) > 2 or hcp({0}, hearts)) and (diamonds({0}) > 2 or hcp({0}, diamonds)) and "
    "(clubs({0}) > 2 or hcp({0}, clubs))))"
)
RAISE = (
    "hcp(north) <= 14"
    " and hcp(north) + shape(north, any 5xxx) + 2 * shape(north, any 6xxx + any 7xxx) >= 10"
    " and ((spades(north) <= 3 and hearts(north) <= 3) or shape(north, any 4333))"
    " and shape(north, xxxx - any 7xxx - any 8xxx - any 9xxx + any 7222)"
)
QUIET = (
    "shape({0}, xxxx - any 8xxx - any 9xxx) and "
    "not (hcp({0}) >= 9 and shape({0}, any 7xxx + any 65xx + any 66xx))"
)
GAMES = partial(pbntools.compare, ["3NT:N", "4S:N"], hand=SOUTH)
LEADS = partial(pbntools.lead, hand=WEST, vulnerable="we")
LEAD_RANGES = NOTRUMP.format("south"), RAISE, QUIET.format("east")
GAME_RANGES = NOTRUMP.format("north"), "spades(north) >= 4", *map(QUIET.format, ("east", "west"))
PROBLEMS = {
    "the lead, by the model": partial(LEADS, dealer="S", calls="1NT P 3NT AP"),
    "the lead, by ranges": partial(LEADS, contract="3NT:S", where=" and ".join(LEAD_RANGES)),
    "the game, by the model": partial(GAMES, dealer="N", calls="1NT P 2C P 2S P"),
    "the game, by ranges": partial(GAMES, where=" and ".join(GAME_RANGES)),
}


def solved(problem: partial, n: int) -> tuple[pl.DataFrame, Trials, Choices]:
    """Return a problem's answer on `n` deals, with the trials and choices behind it."""
    seen = []

    def watched(request, choices, n, seed, cluster, as_result):
        def kept(trials):
            seen[:] = trials, choices
            return as_result(trials)

        return try_out(request, choices, n, seed, cluster, kept)

    with patch.object(every_deal, "try_out", watched), patch.object(compare, "try_out", watched):
        return problem(n=n, seed=1), *seen


def figures(trials: Trials, choices: Choices, against: int) -> dict[str, np.ndarray]:
    """Return the figures that users are given, with their intervals, by column."""
    found = Figures(trials, choices)
    return found.makes("makes") | found.tricks() | found.imps(against=against) | found.matchpoints()


def rerun(pool: Trials, choices: Choices, runs: int, *, is_fixed: bool) -> tuple[bool, str]:
    """Draw runs from the pool, and return whether they keep their promises, and their figures."""
    rng, test = np.random.default_rng(1), partial(sequential_test, choices.largest_swing)
    truths = [figures(pool, choices, against) for against in range(len(choices.names))]
    covered, ends, sizes, wrong = {}, Counter(), [], 0
    for _ in range(runs):
        rows = rng.integers(len(pool.scores), size=MOST_DEALS)
        made = FIXED if is_fixed else 0
        while not is_fixed and made < MOST_DEALS:
            made += min(to_next_look(made), 200 // choices.contracts_a_deal)
            if UNDECIDED not in (said := verdicts(pool.scores[rows[:made]], test)):
                break
        parts = {
            name: getattr(pool, name)[rows[:made]] for name in ("contracts", "tricks", "scores")
        }
        best = best_choice(parts["scores"])
        run = figures(replace(pool, **parts, is_fixed=is_fixed), choices, best)
        for name in ("makes", "tricks", "imps", "matchpoints"):
            inside = (run[f"{name}_low"] <= truths[best][name]) & (
                truths[best][name] <= run[f"{name}_high"]
            )
            covered.setdefault(name, []).extend(
                np.delete(inside, best) if name == "imps" else inside
            )
        if not is_fixed:
            loss = imps(pool.scores - pool.scores[:, [best]]).mean(axis=0).max()
            wrong += loss > {BEST: 0, AS_GOOD: IMPS.close_enough}.get(said[best], np.inf)
            ends[said[best]] += 1
            sizes.append(made)
    story = ", ".join(f"{name} {np.mean(inside):.1%}" for name, inside in covered.items())
    if not is_fixed:
        story += f"; median {np.median(sizes):.0f} deals, {dict(ends)}, {wrong} wrong of {runs}"
    # 92.5% and not 95%, to allow for the luck of the runs themselves.
    is_sound = wrong <= 0.05 * runs and min(map(np.mean, covered.values())) >= 0.925
    return is_sound, story


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-n", type=int, default=2000, help="deals for each problem")
    parser.add_argument("--runs", type=int, default=300, help="to draw from each problem's deals")
    arguments, all_sound = parser.parse_args(), True
    for name, problem in PROBLEMS.items():
        frame, pool, choices = solved(problem, arguments.n)
        print(name)
        print(frame.drop("equals", "contracts", strict=False).write_csv(float_precision=3))
        if "choice" in frame:
            vulnerable = score(pool.contracts, pool.tricks, True)
            print(f"  vulnerable, it gains {imps(vulnerable[:, 1] - vulnerable[:, 0]).mean():.3f}")
        for how, is_fixed in ((f"{FIXED} deals", True), ("until clear", False)):
            is_sound, story = rerun(pool, choices, arguments.runs, is_fixed=is_fixed)
            print(f"  {'ok' if is_sound else 'MISSED':7}{how}: covered {story}", flush=True)
            all_sound &= is_sound
    return int(not all_sound)


if __name__ == "__main__":
    sys.exit(main())
