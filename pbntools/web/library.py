"""The records that the explorer has read. They stay in memory, and nothing else can be reached."""

import threading
from collections.abc import Callable, Sequence

from pbntools.core.errors import PbnToolsError, RefusalError
from pbntools.core.notes import Notes, progress
from pbntools.formats.reading import SourceReader
from pbntools.options.spelling import FormSpelling, spelled_by
from pbntools.web.record_store import RecordStore


class Library(Notes):
    """The sources that the server was started with, and then the uploads."""

    def __init__(self, prepare: Callable[[RecordStore], object]) -> None:
        super().__init__()
        self.store = self._own = RecordStore()
        self.failure = ""  # Why the sources at the start could not be read.
        self.is_starting, self._progress = False, ("Reading", 0)
        self._prepare, self._changing = prepare, threading.Lock()

    def start_with(self, reading: SourceReader, sources: Sequence[str]) -> None:
        """Read the first sources in the background, so that the page can show the progress."""

        def read() -> None:
            try:
                with self, spelled_by(FormSpelling({})):
                    self._own = self._add(reading, sources)
            except PbnToolsError as error:
                self.failure = str(error)
            finally:
                self.is_starting = False

        self.is_starting = True
        threading.Thread(target=read, daemon=True).start()

    def show_progress(self, doing: str, done: int, total: int | None) -> None:
        self._progress = doing, done

    def ready(self) -> RecordStore:
        while self.is_starting:
            progress(*self._progress)
            threading.Event().wait(0.1)
        return self.store

    def add(self, reading: SourceReader) -> None:
        self.ready()
        self._add(reading, [given.source for given in reading.inputs])

    def _add(self, reading: SourceReader, sources: Sequence[str]) -> RecordStore:
        with self._changing:
            if again := set(sources) & set(self.store.sources):
                raise RefusalError(f"{again.pop()} is open already. Rename it if it is another.")
            store = self.store.with_more(reading, sources)
            self._prepare(store)
            self.store = store
        return store

    @property
    def has_uploads(self) -> bool:
        return self.store is not self._own and not self.is_starting

    def close_uploads(self) -> None:
        with self._changing:
            self.store = self._own
