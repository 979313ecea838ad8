"""Where a solver's batches run. This machine's cores and a cluster give the same results."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from pbntools.solver.solver import Solver

Batch = TypeVar("Batch")
Solved = TypeVar("Solved")


@dataclass(frozen=True)
class Executor:
    """It runs batches on this machine. `ClusterExecutor` sends them elsewhere."""

    solver: Solver

    def map(
        self,
        solve: Callable[[Solver, Batch], Solved],
        batches: Iterable[Batch],
        keep: Callable[[Solved], object] | None = None,
    ) -> Iterator[Solved]:
        """Yield each batch's results, in order. `keep` is shown them first, on this machine.

        DDS cannot be stopped midway. On a thread of its own it leaves this one free to hear Ctrl-C,
        and the batch in hand is still kept.
        """

        def solve_and_keep(batch: Batch) -> Solved:
            solved = solve(self.solver, batch)
            if keep:
                keep(solved)
            return solved

        thread = ThreadPoolExecutor(max_workers=1)
        try:
            for batch in batches:
                yield thread.submit(solve_and_keep, batch).result()
        finally:
            thread.shutdown(wait=keep is not None)
