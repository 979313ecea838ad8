"""This part times the first answer of `advise` at each trick, and whole boards in `play`."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import polars as pl
from held_out import ARCHIVES, played_records

import pbntools
from benchmarks.harness import Figure, Setup
from pbntools.board.board import Position
from pbntools.board.recorded import recorded_board
from pbntools.commands.advise import advise
from pbntools.core.notes import LeftBehind, Notes

POSITIONS, BOARDS = 80, 20
FIRST_ANSWER, WHOLE_BOARD = 2, 15  # Seconds.


class _UntilAnAnswer(Notes):
    """Notes that end a run as soon as it has an answer to show."""

    def show_warning(self, text: str) -> None:
        pass

    def show_interim(self, so_far: Callable[[], object]) -> None:
        so_far()
        raise LeftBehind


def run(setup: Setup) -> Iterator[Figure]:
    records = played_records([setup.archive(name) for name in ARCHIVES], 1000, seed=2)
    turns = [4 + number * 37 % 40 for number in range(setup.size(POSITIONS))]  # Tricks 2 to 11.
    long = (b for b in map(recorded_board, records.iter_rows(named=True)) if len(b.played) > 44)
    positions = [b.seen_by(b.chooser(t), cards=t) for t, b in zip(turns, long, strict=False)]
    _first_answer(positions[0])  # It loads the model and the solver.
    seconds = np.array([_first_answer(position) for position in positions])
    yield Figure(
        f"`advise`, the first answer at tricks 2 to 11, {len(positions)} boards",
        f"median {np.median(seconds):.2f} s, slowest {seconds.max():.2f} s",
        f"{FIRST_ANSWER} s",
        seconds.max() <= FIRST_ANSWER,
    )

    boards = records.head(setup.size(BOARDS))
    seconds = np.array([_playing(boards[number]) for number in range(len(boards))])
    together, start = _playing(boards) / len(boards), time.perf_counter()
    pbntools.solve(boards, table=True, fresh=True)
    tables = together * len(boards) / (time.perf_counter() - start)
    yield Figure(
        f"`play`, {len(boards)} whole boards with their opening leads",
        f"one at a time, mean {seconds.mean():.1f} s and slowest {seconds.max():.1f} s; in one "
        f"run {together:.1f} s a board, as long as {tables:.0f} double-dummy tables",
        f"{WHOLE_BOARD} s a board",
        seconds.max() <= WHOLE_BOARD,
    )


def _first_answer(position: Position) -> float:
    start = time.perf_counter()
    with suppress(LeftBehind), _UntilAnAnswer():
        advise(position, system="any", seed=1)
    return time.perf_counter() - start


def _playing(records: pl.DataFrame) -> float:
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        pbntools.play(records, system="any", seed=1)
    return time.perf_counter() - start
