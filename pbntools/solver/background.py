"""An executor whose batches run in a process of low priority, and so delay nothing else.

A thread would not do. It would queue with every other user of DDS, and hold Python's lock.
Requests and replies are pickles on the worker's standard input and output, and the worker ends
when its input does, so it never outlives the process that started it.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import IO, Any, cast

from pbntools.core.errors import PbnToolsError, RefusalError
from pbntools.core.notes import unheard
from pbntools.core.stoppable import result_of
from pbntools.solver import connect
from pbntools.solver.executor import Batch, Executor, Solved
from pbntools.solver.solver import Solver

_LOWEST_PRIORITY = 19
_ENDED = "The work was cut short, perhaps because the computer ran out of memory."


class _Worker:
    """The other process, which is started only when there is work for it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._waiting: dict[int, Future[Any]] = {}
        self._numbers, self._lock, self._has_ended = count(), threading.Lock(), False

    def result(self, function: bytes, *arguments: object) -> Any:
        """Return what a pickled function gives for these arguments."""
        with self._lock:
            if self._has_ended:
                raise RefusalError(_ENDED)
            requests = cast(IO[bytes], (self._process or self._start()).stdin)
            self._waiting[number := next(self._numbers)] = reply = Future[Any]()
            with suppress(OSError):  # If it has ended, `_listen` says so.
                _send(requests, (number, function, arguments))
        return result_of(reply)

    def end(self) -> None:
        with self._lock:
            self._has_ended = True
            if self._process:
                self._process.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        # In a group of its own, it does not hear the terminal's Ctrl-C.
        apart: dict[str, Any] = {"process_group": 0}
        if sys.platform == "win32":
            flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
            apart = {"creationflags": flags}
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            **apart,
        )
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
        threading.Thread(target=self._listen, args=[process], daemon=True).start()
        return process

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        for number, solved, error in _messages(cast(IO[bytes], process.stdout)):
            reply = self._waiting.pop(number)
            reply.set_exception(error) if error else reply.set_result(solved)
        self.end()
        for reply in self._waiting.values():
            reply.set_exception(RefusalError(_ENDED))
        with suppress(OSError), process:  # This closes its pipes.
            pass


@dataclass(frozen=True)
class BackgroundExecutor(Executor):
    worker: _Worker

    def map(
        self,
        solve: Callable[[Solver, Batch], Solved],
        batches: Iterable[Batch],
        keep: Callable[[Solved], object] | None = None,
        at_once: int | None = None,
    ) -> Iterator[Solved]:
        function = pickle.dumps(solve)

        def elsewhere(solver: Solver, batch: Batch) -> Solved:
            return cast(Solved, self.worker.result(function, solver, batch))

        return super().map(elsewhere, batches, keep, at_once)


@contextmanager
def in_background() -> Iterator[Executor]:
    """Open an executor whose work ends at once when the block does."""
    executor = BackgroundExecutor(connect.load_solver(), _Worker())
    try:
        yield executor
    finally:
        executor.worker.end()


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _work() -> None:
    """Answer requests, each on a thread of its own, until there can be no more."""
    # The batches of one function share it, and with it all that it has worked out.
    loaded, sending = lru_cache(maxsize=2)(pickle.loads), threading.Lock()

    def answer(number: int, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
        solved, failure = None, None
        try:
            with unheard():
                solved = function(*arguments)
        except PbnToolsError as error:
            failure = error
        except Exception:
            traceback.print_exc()
            failure = RefusalError("pbntools has failed. Its window has the details.")
        with sending, suppress(OSError):
            _send(sys.stdout.buffer, (number, solved, failure))

    for number, function, arguments in _messages(sys.stdin.buffer):
        threading.Thread(target=answer, args=[number, loaded(function), arguments]).start()
    os._exit(0)


if __name__ == "__main__":
    _work()
