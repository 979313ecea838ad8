"""Work on blocks of records, done on threads and taken in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

_Made = TypeVar("_Made")


def in_order(jobs: Iterable[Callable[[], _Made]], workers: int) -> Iterator[_Made]:
    """Run jobs on threads, only a few ahead of their consumer, so that memory stays flat."""
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[_Made]] = deque()
        for job in jobs:
            running.append(pool.submit(copy_context().run, job))
            while running and (len(running) > workers or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
