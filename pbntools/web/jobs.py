"""Work on a thread of its own, told to a page as it goes, and stopped when the page leaves."""

import asyncio
import json
import threading
import time
import traceback
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from pbntools.analysis.answer import Answer
from pbntools.core.errors import PbnToolsError
from pbntools.core.notes import Notes
from pbntools.options.spelling import FormSpelling, spelled_by

MOST_JOBS = 12
_BETWEEN_PROGRESS, _BETWEEN_INTERIMS = 0.2, 1.0  # Seconds.

Event = dict[str, Any]


class Abandoned(BaseException):
    """Nobody is waiting for the answer. Like Ctrl-C, it passes any handler of errors."""


class Job(Notes):
    """The notes of one piece of work, in which any report of progress is a chance to stop."""

    def __init__(self, tell: Callable[[Event], object] = id) -> None:
        super().__init__()
        self.tell, self.is_abandoned = tell, False
        self.draw_interim: Callable[[Answer], str] | None = None
        self._progressed, self._drawn = time.monotonic(), 0.0

    def show_warning(self, text: str) -> None:
        pass

    def show_progress(self, doing: str, done: int, total: int | None) -> None:
        if self.is_abandoned:
            raise Abandoned
        if time.monotonic() > self._progressed + _BETWEEN_PROGRESS:
            self._progressed = time.monotonic()
            self.tell({"doing": doing, "done": int(done), "total": total and int(total)})

    def show_interim(self, so_far: Callable[[], Answer]) -> None:
        if self.draw_interim and time.monotonic() > self._drawn + _BETWEEN_INTERIMS:
            self.tell({"interim": self.draw_interim(so_far())})
            self._drawn = time.monotonic()


class Jobs:
    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(MOST_JOBS)

    async def events(self, work: Callable[[Job], Event]) -> AsyncGenerator[Event, None]:
        """Run some work and yield its events. The last is what it returns, or an `error`."""
        if not self._places.acquire(blocking=False):
            yield {"error": f"{MOST_JOBS} questions are being worked on. Stop one, or wait."}
            return
        loop, events = asyncio.get_running_loop(), asyncio.Queue[Event | None]()

        def tell(event: Event | None) -> None:
            loop.call_soon_threadsafe(events.put_nowait, event)

        def run() -> None:
            try:
                with job, spelled_by(FormSpelling({})):
                    tell(work(job))
            except Abandoned:
                pass
            except PbnToolsError as error:
                tell({"error": str(error)})
            except Exception:
                traceback.print_exc()
                tell({"error": "pbntools has failed. The window that started it has the details."})
            finally:
                self._places.release()
                tell(None)

        job = Job(tell)
        threading.Thread(target=run, daemon=True).start()
        try:
            while (event := await events.get()) is not None:
                yield event
        finally:
            job.is_abandoned = True

    async def lines(self, work: Callable[[Job], Event]) -> AsyncIterator[str]:
        """Yield the same events as JSON, one to a line."""
        async with aclosing(self.events(work)) as events:
            async for event in events:
                yield json.dumps(event) + "\n"
