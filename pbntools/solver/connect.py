"""The way to get a solver, and a place to run it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbntools.bridge.play import PlayState
from pbntools.core.libraries import require_endplay
from pbntools.solver.cluster import ClusterExecutor, connected
from pbntools.solver.dds import DdsSolver
from pbntools.solver.executor import Executor
from pbntools.solver.solver import Solver, Tricks, solve_contracts


def load_solver() -> Solver:
    """Return the solver, or say how to install it. Tests put a fake in this function's place."""
    require_endplay()
    return DdsSolver()


@contextmanager
def open_executor(cluster: str | None) -> Iterator[Executor]:
    """Open an executor on the Dask scheduler at this address, or else on this machine."""
    solver = load_solver()
    if cluster is None:
        yield Executor(solver)
    else:
        with connected(cluster) as client:
            yield ClusterExecutor(solver, client)


def solve_here(state: PlayState) -> Tricks:
    """Return declarer's tricks on each of one batch of boards, solved on this machine."""
    [tricks] = Executor(load_solver()).map(solve_contracts, [state])
    return tricks
