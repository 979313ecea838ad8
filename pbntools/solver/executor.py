"""Where a solver's batches run. This machine's cores and a cluster give the same results."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Lock
from typing import TypeVar

from pbntools.core.notes import check_stop
from pbntools.core.stoppable import StoppablePool, result_of
from pbntools.solver.solver import Solver

Batch = TypeVar("Batch")
Solved = TypeVar("Solved")

_OVERLAPPING = 12  # Enough small batches to keep the other cores busy during one hard deal.


@dataclass(frozen=True)
class Executor:
    """It runs batches on this machine. `ClusterExecutor` sends them elsewhere."""

    solver: Solver

    def batch_size(self, *, tables: bool) -> int:
        """Return how many tables or contracts to put in a batch whose results are to be kept.

        A stop costs the batches in hand, so they are small.
        """
        cores = os.cpu_count() or 1
        return max(cores // 2, 1) if tables else 4 * cores

    def map(
        self,
        solve: Callable[[Solver, Batch], Solved],
        batches: Iterable[Batch],
        keep: Callable[[Solved], object] | None = None,
        at_once: int | None = None,
    ) -> Iterator[Solved]:
        """Yield each batch's results, in order. A stop leaves the work in hand behind.

        `keep` is shown the results on this machine as soon as they are found. To give it is to say
        that every batch is wanted, and so several are worked on at once: a dozen, or `at_once`.
        """
        keeping = Lock()

        def solve_and_keep(batch: Batch) -> Solved:
            solved = solve(self.solver, batch)
            if keep:
                with keeping:
                    keep(solved)
            return solved

        at_once, running = (at_once or _OVERLAPPING) if keep else 1, deque[Future[Solved]]()
        with StoppablePool(at_once) as threads:
            for batch in batches:
                check_stop()
                running.append(threads.submit(solve_and_keep, batch))
                if len(running) == at_once:
                    yield result_of(running.popleft())
            while running:
                yield result_of(running.popleft())
