"""Double dummy after every card. Each distinct play is solved once, and never again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.card_play.plays import RECORDS_AT_ONCE, TRACE, Plays
from pbntools.analysis.double_dummy.kept_results import ResultsInMemory
from pbntools.analysis.double_dummy.solved_plays import SolvedPlays, play_keys
from pbntools.bridge.cards import Cards
from pbntools.bridge.play import PlayState
from pbntools.core.errors import UsageError
from pbntools.core.notes import progress, remark, warn
from pbntools.core.output import PathLike, check_writable
from pbntools.core.spool import Spool
from pbntools.core.words import counted
from pbntools.options.spelling import option
from pbntools.query.card_words import needs_solving
from pbntools.query.conditions import Condition
from pbntools.solver.connect import open_executor
from pbntools.solver.executor import Executor
from pbntools.solver.solver import NO_TRICKS, Solver, Tricks

Wanted = Callable[[Plays], NDArray[np.bool_]]
# Some plays: their keys, how they start, and their cards.
_Batch = tuple[Sequence[bytes], PlayState, Cards]
_LEAST_A_BATCH = 32


@dataclass(frozen=True)
class PlaySolving:
    """How the user wants plays to be solved."""

    store: SolvedPlays
    fresh: bool
    cluster: str | None

    @classmethod
    def checked(
        cls,
        solve: bool,
        checkpoint: PathLike | ResultsInMemory | None,
        cluster: str | None,
        fresh: bool = False,
    ) -> Self | None:
        """Return None if nothing is to be solved, and then refuse the options for solving."""
        if solve:
            if checkpoint and not isinstance(checkpoint, ResultsInMemory):
                check_writable(checkpoint)
            return cls(SolvedPlays.at(checkpoint), fresh, cluster)
        given = {"checkpoint": checkpoint, "cluster": cluster, "fresh": fresh}
        if idle := [name for name in given if given[name]]:
            raise _without_solving(option(idle[0]))
        return None

    def solved(self, blocks: Iterable[pl.DataFrame], wanted: Wanted) -> Iterator[pl.DataFrame]:
        """Solve the plays that are `wanted`, and then return the same records with their traces.

        All are read first, so that the time left is known.
        """
        spool, unsolved = Spool(), list[_Batch]()
        with open_executor(self.cluster) as executor:
            self.store.create()
            met, no_deal = set[bytes](), 0
            for block in blocks:
                spool.add(block)
                for plays in map(Plays.of, block.iter_slices(RECORDS_AT_ONCE)):
                    is_wanted = wanted(plays) & (plays.lengths > 0)
                    no_deal += int((is_wanted & ~plays.has_deal).sum())
                    unsolved.append(self._unsolved(plays, is_wanted & plays.has_deal, met))
            if no_deal:
                warn(f"Left unsolved for want of a whole deal: {no_deal:,} of the records.")
            total = sum(len(keys) for keys, _, _ in unsolved)
            remark(f"To solve: {counted(total, 'play')}. Solved already: {len(met) - total:,}.")
            self._solve(unsolved, total, executor)
        return (with_traces(block, self.store) for block in spool.blocks())

    def _unsolved(self, plays: Plays, chosen: NDArray[np.bool_], met: set[bytes]) -> _Batch:
        """Return the chosen plays that are neither in the store nor among those `met` before."""
        rows = np.flatnonzero(chosen)
        keys = play_keys(plays.start[rows], plays.cards[rows])
        row_of = {key: row for key, row in zip(keys, rows.tolist(), strict=True) if key not in met}
        met.update(row_of)
        keys = list(row_of)
        if not self.fresh:
            known = self.store.traces(keys)[:, 0] != NO_TRICKS
            keys = [key for key, is_known in zip(keys, known, strict=True) if not is_known]
        rows = np.array([row_of[key] for key in keys], dtype=np.intp)
        return keys, plays.start[rows], plays.cards[rows]

    def _solve(self, unsolved: Sequence[_Batch], total: int, executor: Executor) -> None:
        # Each batch is checked and stored, which would cost a few percent if they were smaller.
        size, done = max(executor.batch_size(tables=False), _LEAST_A_BATCH), 0
        batches = (
            (keys[first : first + size], start[first : first + size], cards[first : first + size])
            for keys, start, cards in unsolved
            for first in range(0, len(keys), size)
        )
        progress("Solving", done, total)
        for keys, _ in executor.map(_solve_batch, batches, lambda found: self.store.add(*found)):
            progress("Solving", done := done + len(keys), total)


def require_solving(conditions: Iterable[Condition], solving: PlaySolving | None) -> None:
    """Refuse a condition that asks what a card cost, if nothing is to be solved."""
    for condition in conditions:
        if needs_solving(condition) and not solving:
            raise _without_solving(f"“{condition.text:.60}”")


def _without_solving(what: str) -> UsageError:
    return UsageError(f"{what} is for plays that are solved. Add {option('solve')}.")


def with_traces(block: pl.DataFrame, store: SolvedPlays) -> pl.DataFrame:
    """Give records that can be followed the traces that the store has of them."""
    plays = Plays.of(block)
    return block.with_columns(pl.Series(TRACE, store.traces(play_keys(plays.start, plays.cards))))


def _solve_batch(solver: Solver, batch: _Batch) -> tuple[Sequence[bytes], Tricks]:
    keys, start, cards = batch
    return keys, solver.trace(start, cards)
