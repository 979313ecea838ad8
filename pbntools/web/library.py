"""The records that the explorer has read. They stay in memory, and nothing else can be reached."""

import threading
from collections.abc import Callable, Sequence

from pbntools.errors import PbnToolsError, RefusalError
from pbntools.formats.reading import Reading
from pbntools.notes import Notes, progress
from pbntools.web.shelf import Shelf


class Library(Notes):
    """The sources that the server was started with, and then the uploads."""

    def __init__(self, prepare: Callable[[Shelf], object]) -> None:
        super().__init__()
        self.shelf = self._own = Shelf()
        self.failure = ""  # Why the sources at the start could not be read.
        self.is_starting, self._progress = False, ("Reading", 0)
        self._prepare, self._changing = prepare, threading.Lock()

    def start_with(self, reading: Reading, sources: Sequence[str]) -> None:
        """In the background, so that the page can show the progress."""

        def read() -> None:
            try:
                with self:
                    self._own = self._add(reading, sources)
            except PbnToolsError as error:
                self.failure = str(error)
            finally:
                self.is_starting = False

        self.is_starting = True
        threading.Thread(target=read, daemon=True).start()

    def show_progress(self, doing: str, done: int, total: int | None) -> None:
        self._progress = doing, done

    def ready(self) -> Shelf:
        while self.is_starting:
            progress(*self._progress)
            threading.Event().wait(0.1)
        return self.shelf

    def add(self, reading: Reading) -> None:
        self.ready()
        self._add(reading, [given.source for given in reading.inputs])

    def _add(self, reading: Reading, sources: Sequence[str]) -> Shelf:
        with self._changing:
            if again := set(sources) & set(self.shelf.sources):
                raise RefusalError(f"{again.pop()} is open already. Rename it if it is another.")
            shelf = self.shelf.with_more(reading, sources)
            self._prepare(shelf)
            self.shelf = shelf
        return shelf

    @property
    def has_uploads(self) -> bool:
        return self.shelf is not self._own and not self.is_starting

    def close_uploads(self) -> None:
        with self._changing:
            self.shelf = self._own
