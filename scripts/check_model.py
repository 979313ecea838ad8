"""Measure the bidding model against real players, against Kidd's robots and against theory.

    python scripts/check_model.py DATA [--model MODEL] [--boards N] [--deals N] [PART...]

DATA is a folder with vugraph.zip, tournaments.zip, championships.zip and kidd-2015.csv. The figures
are those that the manual gives for the model and for `locate`. Kidd's are a check and nothing
more: choosing a model by them would spoil it. The exit status is 1 if a target is missed.
"""

import argparse
import operator
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from held_out import (
    ARCHIVES,
    Finding,
    calibration,
    located,
    mean_and_error,
    parsed,
    read_boards,
    report,
    sample,
)

import pbntools
from pbntools.analysis.by_auction.simulation import KIDDS_STUDY
from pbntools.bridge.cards import CLUBS, HCP, HEARTS, LENGTH, NO_CARD
from pbntools.bridge.seats import SOUTH
from pbntools.core.records import holdings
from pbntools.models.evaluation import evaluate
from pbntools.models.file import load
from pbntools.models.training_data import TrainingBoards

SEED = 1


@dataclass
class Checks:
    """Each method that yields findings is one part of the report."""

    data: Path
    model: Path | None
    boards: int
    deals: int

    @cached_property
    def played(self) -> TrainingBoards:
        return read_boards([self.data / name for name in ARCHIVES])

    @cached_property
    def archives(self) -> pl.DataFrame:
        return pbntools.read([self.data / "tournaments.zip", self.data / "championships.zip"])

    def simulated_splits(self, auctions, **options) -> pl.DataFrame:
        return pbntools.splits(
            auctions=auctions, simulate=self.deals, seed=SEED, model=self.model, **options
        )

    def held_out(self) -> Iterator[Finding]:
        test, styles = self.played.only(self.played.held_out), self.played.styles()
        test = replace(test, plays=np.full_like(test.plays, NO_CARD))  # See check_inference.py.
        model = load(self.model)
        for row in evaluate("trained", model, test, styles):
            is_headline = (row["system"], row["confidence"]) == ("any", "all")
            yield (
                "{system:8} confidence {confidence:8}{calls:8,} calls on {deals:,} deals: log loss "
                "{log_loss:.3f}, right {observed:.1%}, expected {expected:.1%}".format(**row),
                row["log_loss"] <= 0.62 if is_headline else None,
            )
            if "leads" in row:
                leads = "{leads:,} leads: log loss {lead_loss:.3f}, right {leads_right:.1%}"
                yield leads.format(**row), row["lead_loss"] <= 1.47
        blind = next(evaluate("trained", replace(model, honours=None), test, styles))
        yield f"any, without the honours: log loss {blind['log_loss']:.3f}", None

    def declarer(self) -> Iterator[Finding]:
        return self._locating("declarer", most_card=0.65, most_length=1.16, least_queen=0.61)

    def leader(self) -> Iterator[Finding]:
        return self._locating("leader")

    def _locating(self, view, most_card=None, most_length=None, least_queen=None):
        boards = sample(self.played, self.boards, SEED)
        with get_context("spawn").Pool() as pool:
            frames = pool.map(partial(located, view=view, model=self.model), boards, chunksize=10)
        rows = pl.concat(frame.with_columns(board=n) for n, frame in enumerate(frames))
        yield f"{len(boards):,} boards", None

        for column in ("textbook", "probability"):
            true = rows.filter("happened").with_columns(loss=-pl.col(column).log())
            is_likeliest = pl.col(column) == pl.col(column).max()
            queens = (
                rows.filter(pl.col("card").str.ends_with("Q"))
                .group_by("board", "card")
                .agg(found=pl.col("happened").filter(is_likeliest).mean())
            )
            for name, cases, value, target, meets in (
                ("card loss", true.filter(kind="card"), "loss", most_card, operator.le),
                ("length loss", true.filter(kind="length"), "loss", most_length, operator.le),
                ("queen found", queens, "found", least_queen, operator.ge),
            ):
                mean, error = mean_and_error(cases, value)
                line = f"{column}: {name} {mean:.4f}, standard error {error:.4f}"
                yield line, meets(mean, target) if target and column == "probability" else None

        yield from calibration(rows)

    def kidd(self) -> Iterator[Finding]:
        his = (
            pl.read_csv(self.data / "kidd-2015.csv")
            .filter(pl.col("auction") != "random", pl.col("deals") >= 700)
            .unpivot(index=["auction", "suit", "deals"], variable_name="split", value_name="his")
            .with_columns(lho=pl.col("split").str.head(1).cast(pl.Int64))
        )
        ours = self.simulated_splits(his["auction"].unique(maintain_order=True).to_list())
        ours = ours.select("auction", "suit", pl.col("lho").cast(pl.Int64), "observed", "expected")
        cells = his.join(ours, on=["auction", "suit", "lho"])
        assert cells.height == his.height

        def rms(part: pl.DataFrame, column: str = "observed") -> float:
            return ((100 * part[column] - part["his"]) ** 2).mean() ** 0.5

        for name, part, most in (("all", cells, 1.9), ("3-3", cells.filter(lho=3), 2.6)):
            yield (
                f"{name}, {part.height} cells: {rms(part):.2f} points rms (at most {most}); "
                f"textbook odds {rms(part, 'expected'):.2f}",
                rms(part) <= most,
            )
        for (auction,), part in cells.group_by("auction", maintain_order=True):
            yield f"{auction}: {rms(part):.2f}, and {rms(part.filter(lho=3)):.2f} for 3-3", None

    def humans(self) -> Iterator[Finding]:
        def silence(records: pl.DataFrame) -> tuple[float, float]:
            silent, every = (records.select(pbntools.matches(p).sum()).item() for p in words)
            cells = pbntools.splits(records, auctions="uncontested")
            cells = cells.filter(pl.col("suit").is_in(list("SHDC")), lho=3)
            return silent / every, cells["count"].sum() / cells["cases"].sum()

        words = "uncontested", "all"
        yield "the archives: {:.1%} uncontested, 3-3 {:.1%}".format(*silence(self.archives)), None
        deals = pbntools.simulate(self.deals, seed=SEED)
        for system in ("natural", "any"):
            share, even = silence(pbntools.bid(deals, seed=SEED, system=system, model=self.model))
            yield f"{system}: {share:.1%} uncontested (45 +/- 4)", abs(share - 0.45) <= 0.04
            yield f"{system}: 3-3 {even:.1%} (40.7 +/- 1.5)", abs(even - 0.407) <= 0.015

    def openers(self) -> Iterator[Finding]:
        def hands(auction: str, system: str) -> np.ndarray:
            records = pbntools.simulate(
                self.deals, auction=auction, seed=SEED, system=system, model=self.model
            )
            return holdings(records)[:, SOUTH]

        for system in ("natural", "any"):
            club = hands("1C-1H-2H-4H", system)
            hcp = HCP[club].sum(axis=1)
            sound = ((hcp >= 11) & (hcp <= 21) & (LENGTH[club[:, CLUBS]] >= 3)).mean()
            five = (LENGTH[hands("1H-2H-4H", system)[:, HEARTS]] >= 5).mean()
            for share, least, what in (
                (sound, 0.93, "1C-1H-2H-4H openers have 11-21 HCP and three clubs"),
                (five, 0.95, "1H-2H-4H openers have five hearts"),
            ):
                met = share >= least if system == "natural" else None
                yield f"{system}: {share:.1%} of {what}", met

    def aggression(self) -> Iterator[Finding]:
        never = self.simulated_splits(list(KIDDS_STUDY), aggression="never")
        marked = never.filter(pl.col("p_adjusted") < 0.05).height
        yield f"never: {marked} of {never.height} cells of Kidd's study are significant", not marked
        levels = ["never", -2, -1, 0, 1, 2]
        table = self.simulated_splits("1H-2H-4H", aggression=levels).filter(suit="side", lho=3)
        rates = dict(table.select("aggression", "observed").iter_rows())
        yield (
            "3-3 after 1H-2H-4H: " + ", ".join(f"{a} {rate:.1%}" for a, rate in rates.items()),
            all(lower < higher for lower, higher in pairwise(rates.values())),
        )


def main() -> int:
    usual = ["held_out", "declarer", "leader", "kidd", "humans", "openers", "aggression"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--boards", type=int, default=1500, help="for declarer and leader")
    parser.add_argument("--deals", type=int, default=100_000, help="for each simulation")
    arguments = parsed(parser, usual)
    warnings.simplefilter("ignore", pbntools.PbnToolsWarning)
    checks = Checks(arguments.data, arguments.model, arguments.boards, arguments.deals)
    return report(checks, arguments.parts)


if __name__ == "__main__":
    sys.exit(main())
