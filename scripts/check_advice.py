"""Set `advise` and `play` against the experts, on boards that the model never saw.

    python scripts/check_advice.py DATA [--decisions N] [--boards N] [--endings N] [PART...]

DATA is a folder with vugraph.zip, tournaments.zip and championships.zip. A card's cost is the
tricks that it gives away, double dummy, on the real deal. It takes over an hour on two cores, and
the exit status is 1 if a target is missed.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from held_out import ARCHIVES, Finding, mean_and_error, parsed, played_records, report

import pbntools
from pbntools.analysis.advice import player
from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.choices.scales import IMPS
from pbntools.board.board import Board
from pbntools.board.recorded import recorded_board
from pbntools.bridge.cards import CARDS
from pbntools.bridge.contracts import CONTRACTS, TRICKS_NEEDED
from pbntools.bridge.scoring import imps
from pbntools.exact.layouts import has_few_layouts
from pbntools.models.bidder import Bidder
from pbntools.solver.connect import load_solver
from pbntools.solver.solver import NO_TRICKS

SEED = 1
SIDES = ("declarer", "the defence")
MOST_COST = 0.6  # Of a decision, as a share of the expert's.
DEALS = 100  # For a decision that has too many layouts to count.
ENDING = 20  # The cards after which the look-ahead may begin.


def decisions_on(board: Board) -> Iterator[tuple[int, str, np.ndarray]]:
    """Yield each turn after the lead at which the choice mattered, its side, and the costs."""
    for turn, state in enumerate(board.states(board.given[None])[1:-1], 1):
        [tricks] = load_solver().card_tricks(state)
        possible = tricks[tricks != NO_TRICKS]
        if board.chooser(turn) == board.auction.declarer:
            side, costs = SIDES[0], possible.max() - tricks
        else:
            side, costs = SIDES[1], tricks - possible.min()
        if np.ptp(possible):
            yield turn, side, costs


def advised(board: Board, turn: int, model: Path | None) -> int:
    position = board.seen_by(board.chooser(turn), cards=turn)
    n = None if has_few_layouts(position) else DEALS
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        cards = pbntools.advise(position, n=n, system="any", model=model, seed=SEED)
    return CARDS[cards["card"][0]]


def given_away(board: Board, after: int) -> tuple[int, int]:
    """Return the tricks that declarer's cards cost, and the defence's, after so many cards."""
    [tricks] = load_solver().trace(board.states(board.given[None])[0], np.array([board.played]))
    changes = np.diff(tricks[after:])
    return int(-changes[changes < 0].sum()), int(changes[changes > 0].sum())


def gain_by_looking_ahead(board: Board, model: Path | None) -> dict[str, int]:
    """Play an ending with the look-ahead and, if that changed a card, without it too."""
    foursome = player.Foursome(Bidder.checked(system="any", model=model), "any", IMPS, SEED)
    by_plan, changes = player.Player._by_plan, []

    def watched(self, position, candidates, solved):
        choice = by_plan(self, position, candidates, solved)
        changes.append(choice != solved.merits.argmax())
        return choice

    start = replace(board, played=board.played[:ENDING])
    with patch.object(player.Player, "_by_plan", watched):
        ahead = plain = foursome.play_out(load_solver(), start)
    if any(changes):
        plain = replace(foursome, looks_ahead=False).play_out(load_solver(), start)
    scores = scores_by_tricks(board.seen_by(board.auction.declarer))
    ours, theirs = (int(each.state.declarers_tricks[0]) for each in (ahead, plain))
    return {
        "changed": int(any(changes)),
        "tricks given away": given_away(ahead, ENDING)[0] - given_away(plain, ENDING)[0],
        "tricks taken": ours - theirs,
        "IMPs": int(imps(scores[ours] - scores[theirs])),
    }


@dataclass
class Checks:
    """Each method that yields findings is one part of the report."""

    arguments: argparse.Namespace

    @cached_property
    def records(self) -> pl.DataFrame:
        return played_records([self.arguments.data / name for name in ARCHIVES], 5000, SEED)

    def decisions(self) -> Iterator[Finding]:
        chosen = {side: [] for side in SIDES}
        for number, board in enumerate(_boards(self.records)):
            for turn, side, costs in decisions_on(board):
                chosen[side].append((number, board, turn, costs))
            if min(map(len, chosen.values())) >= self.arguments.decisions:
                break
        for side, found in chosen.items():
            numbers, boards, turns, costs = zip(*found[: self.arguments.decisions], strict=True)
            with get_context("spawn").Pool() as pool:
                ask = partial(advised, model=self.arguments.model)
                cards = pool.starmap(ask, zip(boards, turns, strict=True), chunksize=5)
            played = [board.played[turn] for board, turn in zip(boards, turns, strict=True)]
            ours, theirs = (np.array(costs)[np.arange(len(costs)), c] for c in (cards, played))
            ratio = ours.mean() / theirs.mean() if theirs.any() else np.nan
            residuals = pl.DataFrame(
                {"board": numbers, "left": ours - np.nan_to_num(ratio) * theirs}
            )
            error = mean_and_error(residuals, "left")[1] / (theirs.mean() or np.nan)
            yield (
                f"{side}, {len(cards):,} decisions on {len(set(numbers)):,} boards: ours cost "
                f"{ours.mean():.4f} and the experts' {theirs.mean():.4f}, a ratio of {ratio:.2f} "
                f"(standard error {error:.2f})",
                bool(ours.mean() <= MOST_COST * theirs.mean()),
            )

    def boards(self) -> Iterator[Finding]:
        real = self.records.head(self.arguments.boards)
        with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
            played = pbntools.play(
                real,
                after=1,
                system="any",
                model=self.arguments.model,
                seed=SEED,
                checkpoint=self.arguments.checkpoint,
            )
        ours, theirs = (
            np.array([given_away(board, 1) for board in _boards(each)]).T for each in (played, real)
        )
        for side, own, experts in zip(SIDES, ours, theirs, strict=True):
            error = (own - experts).std() / len(own) ** 0.5
            yield (
                f"{side}, {len(own):,} boards: we gave away {own.mean():.3f} and the experts "
                f"{experts.mean():.3f} (standard error of the gap {error:.3f})",
                bool(own.mean() <= experts.mean()),
            )
        needed = TRICKS_NEEDED[[CONTRACTS.index(contract) for contract in real["contract"]]]
        results = {"in our play": played["tricks"], "at the table": real["tricks"]}
        for name, tricks in (results | {"double dummy": played["dd_tricks"]}).items():
            makes = (tricks.to_numpy() >= needed).mean()
            yield f"{name}: {makes:.1%} make, with {tricks.mean():.2f} tricks", None

    def endings(self) -> Iterator[Finding]:
        boards = [board for board in _boards(self.records) if len(board.played) > ENDING]
        with get_context("spawn").Pool() as pool:
            gain = partial(gain_by_looking_ahead, model=self.arguments.model)
            gains = pl.DataFrame(pool.map(gain, boards[: self.arguments.endings], chunksize=2))
        yield f"the look-ahead changed a card in {gains['changed'].sum()} of {len(gains):,}", None
        for name in gains.columns[1:]:
            mean, error = mean_and_error(gains.with_row_index("board"), name)
            yield f"declarer's {name}: {mean:+.3f} a board, standard error {error:.3f}", None


def _boards(records: pl.DataFrame) -> Iterator[Board]:
    return map(recorded_board, records.iter_rows(named=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--decisions", type=int, default=1500, help="for each side")
    parser.add_argument("--boards", type=int, default=300, help="to play from the experts' lead")
    parser.add_argument("--endings", type=int, default=700, help="to test the look-ahead on")
    parser.add_argument("--checkpoint", type=Path, help="keeps the boards that were played")
    arguments = parsed(parser, ["decisions", "boards", "endings"])
    return report(Checks(arguments), arguments.parts)


if __name__ == "__main__":
    sys.exit(main())
