"""Batches on a Dask cluster. Its scheduler gives a lost worker's batches to another."""

import logging
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.libraries import python_command
from pbntools.core.notes import check_stop, warn
from pbntools.core.stoppable import BETWEEN_CHECKS, StoppablePool, off_thread
from pbntools.options.spelling import option
from pbntools.solver import dds
from pbntools.solver.cluster_watch import WORKER_OPTIONS, WorkerWatch
from pbntools.solver.executor import Batch, Executor, Solved
from pbntools.solver.solver import Solver

PATIENCE = 5  # Seconds.


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Open a client of the scheduler at this address."""
    if not isinstance(address, str) or not address.strip():
        raise UsageError("The cluster is a scheduler's address, such as tcp://10.0.0.5:8786.")
    try:
        from distributed import Client
    except ImportError as error:
        line = python_command("-m", "pip", "install", "distributed")
        raise RefusalError(f"{option('cluster')} needs Dask. To get it, run: {line}") from error
    # Whatever goes wrong reaches the user as one line of ours.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            client = off_thread(
                lambda: Client(address.strip(), timeout=PATIENCE, set_as_default=False)
            )
    except (OSError, ValueError) as error:
        raise RefusalError(
            f"No Dask scheduler answers at {address!r:.80}. Check that it is running, and give "
            "the address that it prints, such as tcp://10.0.0.5:8786."
        ) from error
    try:
        if not _has_workers(client):
            raise RefusalError(
                f"The cluster has no workers. Start one: dask worker {address} {WORKER_OPTIONS}"
            )
        yield client
    finally:
        with suppress(OSError):  # A scheduler that does not answer must not hold up a stop.
            client.close(timeout=0.3)


@dataclass(frozen=True)
class ClusterExecutor(Executor):
    client: Any

    def batch_size(self, *, tables: bool) -> int:
        """Return enough for all of a worker's cores, since it takes one batch at a time."""
        return dds.TABLES_A_BATCH if tables else dds.CONTRACTS_A_BATCH

    def map(
        self,
        solve: Callable[[Solver, Batch], Solved],
        batches: Iterable[Batch],
        keep: Callable[[Solved], object] | None = None,
        at_once: int | None = None,
    ) -> Iterator[Solved]:
        """Yield the results in order, with enough batches sent ahead for no worker to wait."""
        waiting, sent, workers = iter(batches), deque[Any](), WorkerWatch(2 * PATIENCE)
        while True:
            with _explaining_failure():
                self._look_at(workers)
            for batch in islice(waiting, max(2 * len(workers) + 1 - len(sent), 0)):
                with _explaining_failure():
                    sent.append(self.client.submit(solve, self.solver, batch, pure=False))
            if not sent:
                return
            with _explaining_failure():
                solved: Solved = self._result(sent.popleft(), workers)
            if keep:
                keep(solved)
            yield solved

    def _result(self, future: Any, workers: WorkerWatch) -> Any:
        """Wait for a result, and meanwhile keep an eye on the workers."""
        with StoppablePool(1) as thread:
            fetching = thread.submit(future.result)
            while not _is_done_soon(fetching):
                self._look_at(workers)
            return fetching.result()

    def _look_at(self, workers: WorkerWatch) -> None:
        try:
            workers.see(_workers_of(self.client))
        except TimeoutError:
            warn("The cluster's scheduler does not answer. The work goes on when it does.")


def _workers_of(client: Any) -> Any:
    """Return the scheduler's account of every worker. `scheduler_info` lists only a few."""
    identity = off_thread(lambda: client.sync(client.scheduler.identity, callback_timeout=PATIENCE))
    return identity["workers"]


def _is_done_soon(future: Future[Any]) -> bool:
    """Wait a little for a result, and return whether it has come."""
    deadline = time.monotonic() + PATIENCE / 5
    while not wait([future], BETWEEN_CHECKS).done:
        check_stop()
        if time.monotonic() > deadline:
            return False
    return True


def _has_workers(client: Any) -> bool:
    """Wait a little for a worker. One that is paused counts, so that the user is told of it."""
    deadline = time.monotonic() + PATIENCE
    with _explaining_failure():
        while not _workers_of(client):
            if time.monotonic() > deadline:
                return False
            check_stop()
            time.sleep(BETWEEN_CHECKS)
    return True


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except RefusalError as error:
        raise RefusalError(f"On a worker of the cluster: {error}") from error
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise RefusalError(
            f"The cluster failed ({cause:.150}). Check that its scheduler is running, and that "
            f"every worker has this release of pbntools and was started with {WORKER_OPTIONS}."
        ) from error
