"""Work on a thread of its own, told to a page as it goes, and stopped when the page leaves."""

import asyncio
import threading
import time
import traceback
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from typing import Any

from pbntools.analysis.answer import Answer
from pbntools.core.errors import PbnToolsError
from pbntools.core.notes import Notes
from pbntools.options.spelling import FormSpelling, spelled_by

MOST_JOBS = 12
BETWEEN_EVENTS = 0.25  # Seconds. Each event is also a chance to find that nobody is listening.
_BETWEEN_INTERIMS = 1.0
FAILED = "pbntools has failed. The window that started it has the details."

Event = dict[str, Any]


class Abandoned(BaseException):
    """Nobody is waiting for the answer. Like Ctrl-C, it passes any handler of errors."""


class Job(Notes):
    """The notes of one piece of work, which another thread may look at and may stop."""

    def __init__(self) -> None:
        super().__init__()
        self.is_abandoned = False
        self.progress: Event = {}
        self.interims: list[str] = []  # The answers so far that have not yet been sent.
        self.draw_interim: Callable[[Answer], str] | None = None
        self._drawn = 0.0

    def run(self, work: Callable[["Job"], Event]) -> Event:
        """Do the work on this thread, and return what it returns, or else an `error`."""
        try:
            with self, spelled_by(FormSpelling({})):
                return work(self)
        except Abandoned:
            return {"error": "Stopped."}
        except PbnToolsError as error:
            return {"error": FormSpelling.tidied(str(error))}
        except Exception:
            traceback.print_exc()
            return {"error": FAILED}

    def check_stop(self) -> None:
        if self.is_abandoned:
            raise Abandoned

    def show_warning(self, text: str) -> None:
        pass

    def show_progress(self, doing: str, done: int, total: int | None) -> None:
        self.progress = {"doing": doing, "done": int(done), "total": total and int(total)}

    def show_interim(self, so_far: Callable[[], Answer]) -> None:
        if self.draw_interim and time.monotonic() > self._drawn + _BETWEEN_INTERIMS:
            self.interims.append(self.draw_interim(so_far()))
            self._drawn = time.monotonic()


class Jobs:
    def __init__(self) -> None:
        self._running = 0  # Of the jobs that somebody is waiting for.

    async def events(self, work: Callable[[Job], Event]) -> AsyncGenerator[Event, None]:
        """Run some work and yield its events. The last is what it returns, or an `error`."""
        if self._running >= MOST_JOBS:
            yield {"error": f"{MOST_JOBS} questions are being worked on. Stop one, or wait."}
            return
        job, done = Job(), Future[Event]()
        outcome = asyncio.wrap_future(done)
        self._running += 1
        try:
            threading.Thread(target=lambda: done.set_result(job.run(work)), daemon=True).start()
            while not (await asyncio.wait([outcome], timeout=BETWEEN_EVENTS))[0]:
                yield job.progress
                while job.interims:
                    yield {"interim": job.interims.pop(0)}
            yield outcome.result()
        finally:
            job.is_abandoned = True
            self._running -= 1
