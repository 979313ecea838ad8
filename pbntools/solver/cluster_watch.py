"""What the user is told of a Dask cluster's workers, so that a run never waits in silence."""

import time
from typing import Any

from pbntools.core.notes import warn

# With one thread, Dask would allow a worker one core's share of the memory, and DDS uses them all.
WORKER_OPTIONS = "--nthreads 1 --memory-limit 0"


class WorkerWatch:
    """It compares each of the scheduler's accounts of its workers with those before."""

    def __init__(self, longest_silence: float) -> None:
        self._longest_silence = longest_silence  # Seconds.
        # By address, the scheduler's time of the last heartbeat, and ours of learning of it.
        self._heartbeats: dict[str, tuple[float, float]] = {}

    def __len__(self) -> int:
        return len(self._heartbeats)

    def see(self, workers: dict[str, dict[str, Any]]) -> None:
        for address in self._heartbeats.keys() - workers.keys():
            del self._heartbeats[address]
            if workers:
                warn(f"The worker at {address} is gone. The others take over its work.")
        if not workers:
            warn("The cluster has lost all its workers. Start one, and the work goes on.")
        now = time.monotonic()
        for address, worker in workers.items():
            heartbeat, since = self._heartbeats.get(address, (None, now))
            if heartbeat != worker["last_seen"]:
                self._heartbeats[address] = worker["last_seen"], now
            elif now - since > self._longest_silence:
                warn(
                    f"The worker at {address} has gone silent, and the run may be waiting for it. "
                    "Wake its machine, or end that worker so that others take over."
                )
            if worker["status"] == "paused":
                warn(
                    f"Dask has paused the worker at {address}, which is near its memory limit. "
                    f"Start it again with {WORKER_OPTIONS}, and the work goes on."
                )
