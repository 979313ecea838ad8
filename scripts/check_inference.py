"""Measure the model of play, and what it does for `locate`, on boards that it never saw.

    python scripts/check_inference.py DATA [--model MODEL] [--boards N] [-n DEALS] [PART...]

DATA is a folder with vugraph.zip, tournaments.zip and championships.zip. `locate` is set beside
itself with `infer=False` on the same boards. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from held_out import (
    ARCHIVES,
    Finding,
    PlayedBoard,
    calibration,
    located,
    mean_and_error,
    parsed,
    read_boards,
    report,
    sample,
)

from pbntools.models.evaluation import card_predictions
from pbntools.models.file import load
from pbntools.models.play.signals import SIGNALS, UNTOLD
from pbntools.models.training_data import TrainingBoards

SEED = 1
ROLES = ("declarer", "the leader", "dummy", "third hand")
# After so many cards, the least by which declarer's losses must fall.
GAINS = {12: {"card": 0.03, "length": 0.08}, 24: {"card": 0.06, "length": 0.14}}
SURE = 0.9  # A pair's signals are told only if they are known so surely.


@dataclass
class Checks:
    """Each method that yields findings is one part of the report."""

    data: Path
    model: Path | None
    boards: int
    n: int | None

    @cached_property
    def played(self) -> TrainingBoards:
        return read_boards([self.data / name for name in ARCHIVES])

    @cached_property
    def methods(self) -> np.ndarray:
        """Return each pair's signals as the boards of the training show them, or `UNTOLD`."""
        chances = self.played.signals()
        return np.where(chances.max(axis=1) >= SURE, chances.argmax(axis=1), UNTOLD)

    @cached_property
    def held_out(self) -> TrainingBoards:
        return self.played.only(self.played.held_out).with_play()

    def predicted(self, test: TrainingBoards, **told) -> pl.DataFrame:
        parts = card_predictions(load(self.model), test, **told)
        return pl.concat(parts).rename({"deal": "board"})

    def cards(self) -> Iterator[Finding]:
        cards = self.predicted(self.held_out)
        (loss, error), right = mean_and_error(cards, "loss"), cards["right"].mean()
        yield f"{cards.height:,} choices on {len(self.held_out):,} boards", None
        yield f"by chance: loss {cards['choices'].log().mean():.3f}", None
        yield f"loss {loss:.4f}, standard error {error:.4f}", loss <= 0.65
        yield f"right {right:.2%}, expected {cards['confidence'].mean():.2%}", right >= 0.75
        by_role = cards.group_by("role").agg(pl.col("loss", "right").mean()).sort("role")
        for role, loss, right in by_role.iter_rows():
            yield f"{ROLES[role]}: loss {loss:.3f}, right {right:.1%}", None
        some = self.held_out.only(slice(None, None, 8))
        gap = self.predicted(some, has_calls=False)["loss"] - self.predicted(some)["loss"]
        yield f"without the auction, the loss is {gap.mean():.3f} more", None

    def signals(self) -> Iterator[Finding]:
        methods = self.methods[self.held_out.defenders]
        for name, method in SIGNALS.items():
            yield f"{name}: the defenders of {(methods == method).mean():.1%} of the boards", None
        known = self.held_out.only(methods != UNTOLD).only(slice(None, None, 8))
        untold = self.predicted(known)
        for name, told in (("their own", self.methods), ("the other", 1 - self.methods)):
            gains = untold.with_columns(
                gain=untold["loss"] - self.predicted(known, signals=told)["loss"]
            )
            gain, error = mean_and_error(gains.filter(pl.col("role") % 2 == 1), "gain")
            yield f"told {name} method, a defender's card gains {gain:.4f} ({error:.4f})", None
        for name, method in list(SIGNALS.items())[:2]:
            pairs = self.held_out.only(methods == method)
            boards = sample(pairs, max(self.boards // 6, 1), SEED, cards=max(GAINS))
            rows = self._side_by_side(boards, "defender", 24, {}, {"signals": name})
            yield from _gains(rows, f"{len(boards)} boards of a defender told {name}", {})

    def declarer(self) -> Iterator[Finding]:
        return self._locating("declarer")

    def defender(self) -> Iterator[Finding]:
        return self._locating("defender")

    def _locating(self, view: str) -> Iterator[Finding]:
        for after, targets in GAINS.items():
            # To ask for any more cards would favour bad breaks, since good ones end in a claim.
            boards = sample(self.played, self.boards, SEED, cards=after)
            rows = self._side_by_side(boards, view, after, {"infer": False}, {})
            yield from _gains(
                rows,
                f"{len(boards):,} boards after {after} cards",
                targets if view == "declarer" else {},
            )
            queens = rows.filter(pl.col("card").str.ends_with("Q"), "happened")
            found = queens.select((pl.col("before", "probability") > 0.5).mean()).row(0)
            yield (
                "queen found {:.1%}, then {:.1%}".format(*found) if queens.height else "no queen",
                None,
            )
            yield from calibration(rows.filter(pl.col("textbook").is_between(0, 1, closed="none")))

    def _side_by_side(
        self, boards: list[PlayedBoard], view: str, after: int, before: dict, then: dict
    ) -> pl.DataFrame:
        """Return `located`'s rows by some options, with the chances by others as `before`."""
        first, second = (self._located(boards, view, after, each) for each in (before, then))
        return second.with_columns(before=first["probability"])

    def _located(
        self, boards: list[PlayedBoard], view: str, after: int, options: dict
    ) -> pl.DataFrame:
        """Ask `locate` about each board. A defender is the leader and third hand by turns."""
        views = ("leader", "third hand") if view == "defender" else (view, view)
        questions = [(board, views[number % 2], after) for number, board in enumerate(boards)]
        with get_context("spawn").Pool() as pool:
            ask = partial(located, model=self.model, n=self.n, **options)
            frames = pool.starmap(ask, questions, chunksize=10)
        return pl.concat(frame.with_columns(board=n) for n, frame in enumerate(frames))


def _gains(rows: pl.DataFrame, what: str, targets: dict[str, float]) -> Iterator[Finding]:
    true = rows.filter("happened").with_columns(-pl.col("before", "probability").log())
    for kind in ("card", "length"):
        cases = true.filter(kind=kind).with_columns(gain=pl.col("before") - pl.col("probability"))
        gain, error = mean_and_error(cases, "gain")
        yield (
            f"{what}: {kind} loss {cases['before'].mean():.4f}, then "
            f"{cases['probability'].mean():.4f}; gain {gain:.4f}, standard error {error:.4f}",
            gain >= targets[kind] if targets else None,
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--boards", type=int, default=1500, help="for locate")
    parser.add_argument("-n", type=int, default=4096, help="the deals that locate weighs")
    arguments = parsed(parser, ["cards", "declarer", "defender", "signals"])
    checks = Checks(arguments.data, arguments.model, arguments.boards, arguments.n)
    return report(checks, arguments.parts)


if __name__ == "__main__":
    sys.exit(main())
