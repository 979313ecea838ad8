"""Batches on a Dask cluster. Its scheduler gives a lost worker's batches to another."""

import logging
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.options.spelling import option
from pbntools.solver import dds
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
        raise RefusalError(
            f"{option('cluster')} needs Dask. Get it with 'python -m pip install distributed'."
        ) from error
    # Whatever goes wrong reaches the user as one line of ours.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            client = Client(address.strip(), timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RefusalError(
            f"No Dask scheduler answers at {address!r:.80}. Check that it is running, and give "
            "the address that it prints, such as tcp://10.0.0.5:8786."
        ) from error
    try:
        if not _has_workers(client):
            raise RefusalError(f"The cluster has no workers. Start one: dask worker {address}")
        yield client
    finally:
        client.close()


@dataclass(frozen=True)
class ClusterExecutor(Executor):
    client: Any

    def batch_size(self, *, tables: bool) -> int:
        """A worker takes one batch at a time, so a batch must be enough for all its cores."""
        return dds.TABLES_A_BATCH if tables else dds.CONTRACTS_A_BATCH

    def map(
        self,
        solve: Callable[[Solver, Batch], Solved],
        batches: Iterable[Batch],
        keep: Callable[[Solved], object] | None = None,
    ) -> Iterator[Solved]:
        """Yield the results in order, with enough batches sent ahead for no worker to wait."""
        client, waiting, sent = self.client, iter(batches), deque[Any]()
        while True:
            with _explaining_failure():
                room = 2 * len(client.nthreads()) + 1 - len(sent)
            for batch in islice(waiting, max(room, 0)):
                with _explaining_failure():
                    sent.append(client.submit(solve, self.solver, batch, pure=False))
            if not sent:
                return
            with _explaining_failure():
                solved: Solved = _result(client, sent.popleft())
            if keep:
                keep(solved)
            yield solved


def _result(client: Any, future: Any) -> Any:
    while True:
        try:
            return future.result(timeout=PATIENCE)
        except TimeoutError:
            if not client.nthreads():
                warn("The cluster has lost all its workers. Start one, and the work goes on.")


def _has_workers(client: Any) -> bool:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        return False
    return True


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise RefusalError(
            f"The cluster failed ({cause:.150}). Check that its scheduler is running, and that "
            "every machine has this release of pbntools, with endplay."
        ) from error
