"""Work on other threads, which never keeps a run from stopping."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from threading import Event
from typing import ParamSpec, Self, TypeVar

from pbntools.core.notes import POOL_ENDINGS, check_stop

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

BETWEEN_CHECKS = 0.05  # Seconds.


class StoppablePool:
    """Threads that share the notes of the run, and are not waited for when their block ends.

    Work that has not begun by then never begins, and the rest ends at its next `check_stop`.
    """

    def __init__(self, threads: int) -> None:
        self._threads, self._ending = ThreadPoolExecutor(threads), Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.set()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def submit(
        self,
        work: Callable[_Arguments, _Result],
        /,
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> Future[_Result]:
        def run() -> _Result:
            POOL_ENDINGS.set((*POOL_ENDINGS.get(), self._ending))
            check_stop()
            return work(*arguments, **keywords)

        return self._threads.submit(copy_context().run, run)


def result_of(future: Future[_Result]) -> _Result:
    """Wait for a result in short spells, since on Windows one long wait would not hear Ctrl-C."""
    while not wait([future], BETWEEN_CHECKS).done:
        check_stop()
    return future.result()


def off_thread(work: Callable[[], _Result]) -> _Result:
    """Return the result of one long call that cannot be interrupted. A stop leaves it behind."""
    with StoppablePool(1) as thread:
        return result_of(thread.submit(work))
