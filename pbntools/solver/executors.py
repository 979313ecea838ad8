"""Where batches are solved: on this machine's cores, or on a cluster. The results are the same."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar

from pbntools.formats.endplay_boards.exchange import require_endplay

Batch = TypeVar("Batch")
Solved = TypeVar("Solved")


class Executor(Protocol):
    def __call__(
        self,
        solve: Callable[[Batch], Solved],
        batches: Iterable[Batch],
        keep: Callable[[Solved], object] | None = None,
    ) -> Iterator[Solved]:
        """Each batch's results, in order. `keep` is shown them first, on this machine."""


@contextmanager
def open_executor(cluster: str | None) -> Iterator[Executor]:
    """Those of the Dask scheduler at this address, or else this one."""
    require_endplay()
    if cluster is None:
        yield _on_this_machine
        return
    from pbntools.solver.cluster import connected, on_cluster

    with connected(cluster) as client:
        yield partial(on_cluster, client)


def _on_this_machine(
    solve: Callable[[Batch], Solved],
    batches: Iterable[Batch],
    keep: Callable[[Solved], object] | None = None,
) -> Iterator[Solved]:
    """DDS cannot be stopped midway. On a thread of its own it leaves this one free for Ctrl-C,
    and the batch in hand is still kept."""

    def solve_and_keep(batch: Batch) -> Solved:
        solved = solve(batch)
        if keep:
            keep(solved)
        return solved

    thread = ThreadPoolExecutor(max_workers=1)
    try:
        for batch in batches:
            yield thread.submit(solve_and_keep, batch).result()
    finally:
        thread.shutdown(wait=keep is not None)
