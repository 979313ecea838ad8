"""The threads on which DDS works, which the whole process shares.

DDS has calls that share a batch among the cores, but they cannot be stopped, and take many seconds.
So we share out the boards ourselves, and a stop leaves no more than one board running on each core.
"""

import ctypes
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any, TypeVar

from pbntools.core.libraries import require_endplay
from pbntools.core.notes import check_stop
from pbntools.core.stoppable import result_of

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

# DDS has a numbered piece of memory for each thread. Two calls in one piece would crash it.
_own = threading.local()
_STARTING = threading.Lock()


class _Info(ctypes.Structure):
    """`DDSInfo` as DDS 2.9 declares it. endplay's own class lacks some of the fields."""

    _fields_ = (
        ("version", ctypes.c_int * 3),
        ("version_text", ctypes.c_char * 10),
        ("build", ctypes.c_int * 6),
        ("threads", ctypes.c_int),
        ("description", ctypes.c_char * (128 + 1024)),
    )


def library() -> Any:
    """Return endplay's bindings of DDS. On a cluster's worker, this is what first loads them."""
    require_endplay()
    return import_module("endplay._dds")


def on_all_cores(solve: Callable[[_Task, int], _Result], tasks: Iterable[_Task]) -> list[_Result]:
    """Return `solve(task, thread)` for each task, where `thread` is the number to give to DDS."""

    def run(task: _Task) -> _Result:
        check_stop()
        return solve(task, _own.number)

    with _STARTING:
        threads = _threads()
    futures = []
    try:
        for task in tasks:
            futures.append(threads.submit(copy_context().run, run, task))
        return [result_of(future) for future in futures]
    finally:
        for future in futures:
            future.cancel()


def thread_count() -> int:
    """Return how many threads DDS has made room for: one for each core, if memory allows."""
    library()._dll.GetDDSInfo(ctypes.byref(info := _Info()))
    return int(info.threads)


@cache
def _threads() -> ThreadPoolExecutor:
    numbers = count()

    def take_a_number() -> None:
        _own.number = next(numbers)

    return ThreadPoolExecutor(thread_count(), "dds", initializer=take_a_number)
