"""Check that `review` finds errors, does not invent them, and tells experts from amateurs.

    python scripts/check_review.py DATA [--blunders N] [--own N] [--tables N] [PART...]

DATA is a folder with myhands.zip, vugraph.zip, tournaments.zip and championships.zip. The experts'
boards are held out. It takes about an hour on two cores, and the exit status is 1 if a target is
missed. With --rates it writes the experts' rates, which every review's page shows.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from blunders import with_call_blunder, with_card_blunder
from held_out import ARCHIVES, Finding, mean_and_error, parsed, played_records, report

import pbntools
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS
from pbntools.analysis.review import summary
from pbntools.analysis.review.decisions import Decision, decisions_of
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.judgement import (
    BLIND_SPOT,
    COMMON,
    CONVENTION,
    DOUBTFUL,
    ERROR,
    Judgement,
)
from pbntools.board.board import Board
from pbntools.board.recorded import recorded_board
from pbntools.commands.play import play
from pbntools.commands.review import ReviewAnswer, review
from pbntools.core.notes import unheard
from pbntools.core.records import collect
from pbntools.solver.connect import open_executor

SEED, ANOTHER_SEED, A_THIRD_SEED = 1, 2, 3
STUDENT = 2.1  # Standard errors in half an interval, since the amateurs played only 23 deals.
SYSTEM = "any"  # Nobody's card is known.


def last_decision(board: Board) -> Decision:
    auction, turn = board.auction, len(board.played) - 1
    seat = board.chooser(turn) if board.played else auction.seat_at(len(auction.calls) - 1)
    return list(decisions_of(board, seat))[-1]


def judged(decisions: list[Decision], seed: int) -> list[Judgement]:
    judge = Judge.checked(seed, {"system": SYSTEM})
    with open_executor(None) as executor:
        return list(
            executor.map(
                lambda solver, each: next(judge.judgements(solver, [each], IMPS)),
                decisions,
                keep=lambda _: None,
                at_once=4,
            )
        )


@dataclass
class Checks:
    """Each method that yields findings is one part of the report."""

    arguments: argparse.Namespace

    @cached_property
    def _held_out(self) -> pl.DataFrame:
        return played_records([self.arguments.data / name for name in ARCHIVES], 3000, SEED)

    def _review(self, records: pl.DataFrame, seed: int = ANOTHER_SEED) -> ReviewAnswer:
        kept = self.arguments.checkpoint
        with unheard():
            return review(
                records, seat="all", scoring="imps", system=SYSTEM, seed=seed, checkpoint=kept
            )

    @cached_property
    def _experts(self) -> ReviewAnswer:
        return self._review(self._held_out.head(self.arguments.tables))

    @cached_property
    def _amateurs(self) -> ReviewAnswer:
        """Take about as many tables of each deal. Robots sat at some of them."""
        records = pbntools.read(self.arguments.data / "myhands.zip").drop_nulls("play")
        records = records.sample(fraction=1, shuffle=True, seed=SEED)
        in_turn = records.sort(pl.int_range(pl.len()).over("deal"), maintain_order=True)
        return self._review(in_turn.head(self.arguments.tables))

    def blunders(self) -> Iterator[Finding]:
        rng, count = np.random.default_rng(SEED), self.arguments.blunders
        boards = map(recorded_board, self._held_out.iter_rows(named=True))
        spoilt = []
        for spoil, wanted in ((with_call_blunder, count // 10), (with_card_blunder, count)):
            while len(spoilt) < wanted:
                spoilt += filter(None, [spoil(next(boards), rng)])
        decisions = [*map(last_decision, spoilt)]
        found = judged(decisions, ANOTHER_SEED)
        errors = sum(each.verdict == ERROR for each in found)
        yield f"{errors} of {count} blunders are called errors", errors >= 0.9 * count
        for area, total in Counter(each.area for each in decisions).items():
            pairs = zip(decisions, found, strict=True)
            verdicts = Counter(j.doubt or j.verdict for d, j in pairs if d.area == area)
            yield f"{area}, {total}: {dict(verdicts)}", None

    def own(self) -> Iterator[Finding]:
        with unheard():
            deals = self._held_out.tail(self.arguments.own)
            played = collect(play(deals, system=SYSTEM, seed=SEED))
        cards = self._review(played).frame.filter(pl.col("kind") != "call")
        errors, doubtful = (cards.filter(verdict=word).height for word in (ERROR, DOUBTFUL))
        yield (
            f"of {cards.height:,} cards of `play` on {played.height} boards, {errors} are called "
            f"errors and {doubtful} doubtful",
            errors <= 0.02 * cards.height,
        )

    def again(self) -> Iterator[Finding]:
        boards = [*self._amateurs.boards, *self._experts.boards]
        errors = [each.reviewed.decision for each in summary.errors_in(boards)]
        verdicts = Counter(each.verdict for each in judged(errors, A_THIRD_SEED))
        yield (
            f"of {len(errors)} errors, {verdicts[ERROR]} are errors with another seed, and "
            f"{verdicts[DOUBTFUL]} doubtful",
            verdicts[ERROR] + verdicts[DOUBTFUL] >= 0.9 * len(errors),
        )

    def skill(self) -> Iterator[Finding]:
        frames = {"amateurs": _by_deal(self._amateurs), "experts": _by_deal(self._experts)}
        for name, frame in frames.items():
            shares = frame["verdict"].value_counts(normalize=True, sort=True).rows()
            yield (
                f"{name}: {frame.height:,} decisions on {frame['board'].n_unique()} deals; "
                + ", ".join(f"{share:.1%} {verdict}" for verdict, share in shares),
                None,
            )
        is_doubted = pl.col("doubt").is_in([COMMON, CONVENTION, BLIND_SPOT]).fill_null(False)
        for name, figure in {
            "`cost`": pl.col("cost"),
            "the cost that the page adds up": pl.col("cost") * ~is_doubted,
            "errors": (pl.col("verdict") == ERROR).cast(pl.Float64),
        }.items():
            (amateurs, their_error), (experts, error) = (
                mean_and_error(frame.with_columns(figure=figure), "figure")
                for frame in frames.values()
            )
            gap, margin = amateurs - experts, STUDENT * np.hypot(their_error, error)
            yield (
                f"{name}, a decision: amateurs {amateurs:.4f} and experts {experts:.4f}, so the "
                f"gap is {gap:.4f} ±{margin:.4f}",
                bool(gap > margin),
            )

        errors = _by_deal(self._amateurs).filter(pl.col("kind") != "call", verdict=ERROR)
        if errors.height:
            errors = errors.with_columns(more=pl.col("dd_cost") - pl.col("best_dd_cost"))
            more, error = mean_and_error(errors, "more")
            yield (
                f"the amateurs' {errors.height} cards called errors cost "
                f"{errors['dd_cost'].mean():.2f} tricks double dummy, and the advised ones "
                f"{errors['best_dd_cost'].mean():.2f}: {more:.2f} ±{STUDENT * error:.2f} more",
                bool(more > STUDENT * error),
            )
        if self.arguments.rates:
            self.arguments.rates.write_text(_rates(self._experts), encoding="utf-8")


def _by_deal(answer: ReviewAnswer) -> pl.DataFrame:
    """Return the rows with their deal as their `board`, by which errors are clustered."""
    deals = {board.sitting.row: board.sitting.record["deal"] for board in answer.boards}
    return answer.frame.with_columns(board=pl.col("record").replace_strict(deals))


def _rates(answer: ReviewAnswer) -> str:
    rates = {
        scale.name: {
            area: {name: round(value, 4) for name, value in asdict(rate).items()}
            for area, rate in summary.by_area(answer.hands, scale).items()
        }
        for scale in (IMPS, MATCHPOINTS)
    }
    return json.dumps(rates, indent=1) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--blunders", type=int, default=200)
    parser.add_argument("--own", type=int, default=25, help="boards for `play` to play")
    parser.add_argument("--tables", type=int, default=120, help="of amateurs, and of experts")
    parser.add_argument("--rates", type=Path, help="write the experts' rates to this file")
    parser.add_argument("--checkpoint", type=Path, help="keeps the verdicts for the next run")
    arguments = parsed(parser, ["blunders", "own", "skill", "again"])
    if arguments.model:
        parser.error("only the model that comes with pbntools can be checked")
    with tempfile.TemporaryDirectory() as folder:
        arguments.checkpoint = arguments.checkpoint or Path(folder, "verdicts.sqlite")
        return report(Checks(arguments), arguments.parts)


if __name__ == "__main__":
    sys.exit(main())
