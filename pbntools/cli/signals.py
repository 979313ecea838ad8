"""How Ctrl-C, and the other signals that ask a program to stop, end a command.

Python's way is to raise `KeyboardInterrupt` wherever it happens to be. In an import, a destructor
or the tidying up after an earlier signal, that gives a traceback, and in a long call of a library
it comes late. So here a signal raises nothing. The run learns of it at its next `check_stop`, and
ends in good order. If that takes too long, a thread that has been watching ends the process.

This module is loaded first of all, so it imports little.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

INTERRUPTED = 130  # The exit status.
_PATIENCE, _PATIENCE_FOR_AN_ANSWER, _PATIENCE_FOR_LAST_WORDS = 0.5, 10.0, 0.3  # Seconds.


class Stop:
    """What the signal handlers, the watching thread and the run know of a stop."""

    def __init__(self) -> None:
        self.is_asked_for = False
        self.has_partial_answer = False  # If so, the run gets the time to print it.
        # These are replaced once the rest of the program is loaded.
        self.last_words: Callable[[], object] = lambda: os.write(2, b"Interrupted.\n")
        self.tidy_up: Callable[[], object] = lambda: None
        self._is_listening = self._has_handled = False

    def listen(self) -> None:
        """Take over the signals, for the rest of the process's life."""
        if self._is_listening:
            return
        self._is_listening = True
        # Python runs handlers only on the main thread, but it writes to this pipe at once.
        heard, wake_up = os.pipe()
        if os.name != "nt":
            os.set_blocking(wake_up, False)
        signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)
        threading.Thread(target=self._watch, args=[heard], daemon=True).start()
        for number in _stopping_signals():
            signal.signal(number, self._handle)

    def end_process(self) -> None:
        """End at once. Python's own exit would wait for the threads that were left behind."""
        try:
            self.tidy_up()
        finally:
            os._exit(INTERRUPTED)

    def _handle(self, *_: object) -> None:
        self.is_asked_for = True
        if not self._has_handled:
            self._has_handled = True
            # polars adds a handler of its own, by which a second Ctrl-C would spoil the answer.
            signal.signal(signal.SIGINT, self._handle)

    def _watch(self, heard: int) -> None:
        stopping = _stopping_signals()
        while os.read(heard, 1)[0] not in stopping:
            pass
        self.is_asked_for = True
        time.sleep(_PATIENCE)
        if self.has_partial_answer:
            time.sleep(_PATIENCE_FOR_AN_ANSWER)
        try:
            # Standard error may be a pipe that nobody reads.
            (speaking := threading.Thread(target=self._take_leave, daemon=True)).start()
            speaking.join(_PATIENCE_FOR_LAST_WORDS)
        finally:
            self.end_process()

    def _take_leave(self) -> None:
        with suppress(OSError, ValueError):  # A terminal that has hung up cannot be written to.
            self.last_words()


def _stopping_signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # It is ignored under `nohup`.
        numbers.append(signal.SIGHUP)
    return numbers


STOP = Stop()
