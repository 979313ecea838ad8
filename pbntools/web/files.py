"""The files that the explorer has open, and those that wait their turn to be read.

The reading belongs to the server and not to any page, so it goes on whatever the user does next.
No file can be reached but those that were given, and the library's.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, dropwhile, groupby
from pathlib import PurePosixPath
from uuid import uuid4

from pbntools.core.errors import OutputError, RefusalError
from pbntools.core.notes import progress
from pbntools.core.words import file_name, first_few
from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input
from pbntools.formats.reading import SourceReader
from pbntools.web.jobs import Event, Job
from pbntools.web.library.database import Library
from pbntools.web.library.kept_files import KeptFile, KeptFiles
from pbntools.web.open_files import OpenFile
from pbntools.web.record_store import RecordStore

_MOST_REFUSALS = 1000


@dataclass(eq=False)
class Waiting:
    """A file, zip or folder that is being read, or is yet to be."""

    name: str
    inputs: list[Input]
    is_upload: bool
    batch: str  # Files that were given together have the same.
    kept: KeptFile | None = None  # If it is to come from the library, and so has no inputs.
    job: Job = field(default_factory=Job)
    outcome: Event | None = None


class Files:
    def __init__(self, library: Library, prepare: Callable[[RecordStore], object]) -> None:
        self.store, self.kept = RecordStore(), KeptFiles(library)
        self.kept_as: dict[str, str] = {}  # The ids in the library of open files, by their names.
        self.latest: list[str] = []  # The names of the files that were given last.
        self._batch = ""
        self.waiting: tuple[Waiting, ...] = ()
        self.refusals: deque[str] = deque(maxlen=_MOST_REFUSALS)  # Until the user dismisses them.
        self.version = 0  # It goes up whenever the store, the queue or the refusals change.
        self._prepare, self._lock = prepare, threading.RLock()
        self._opening = threading.Lock()  # So that no file slips past `keep_all`.
        self._reader = SourceReader([], Limits(), None, False)
        self._at_start: set[str] = set()

    def start_with(self, reading: SourceReader, words: Sequence[str]) -> None:
        """Begin to read the sources of a command line. Its options hold for uploads too."""
        self._reader = replace(reading, inputs=[])
        options = tuple(dropwhile(lambda word: not word.startswith("--"), words))
        self.store, batch = RecordStore(options=options), uuid4().hex
        for source, group in groupby(reading.inputs, lambda given: given.source):
            inputs = list(group)
            name = inputs[0].content.decode() if inputs[0].content else file_name(source)
            self._enqueue(Waiting(_unused(name, self._names), inputs, False, batch))

    def open_kept(self, kept: KeptFile) -> None:
        """Have a file of the library opened in its turn."""
        with self._lock:
            if kept.id not in [
                *self.kept_as.values(),
                *(w.kept.id for w in self.waiting if w.kept),
            ]:
                name = _unused(kept.name, self._names)
                self._enqueue(Waiting(name, [], is_upload=False, batch=kept.batch, kept=kept))

    def keep(self, file: OpenFile) -> None:
        self.kept_as[file.name] = self.kept.save(file)

    def keep_all(self) -> None:
        """Keep the files that are open. Any that are being read will be kept when they are."""
        with self._opening:
            for file in self.store.files:
                if file.name not in self.kept_as:
                    self.keep(file)

    def remove(self, id: str) -> None:
        """Take a file out of the library, and close it."""
        self.kept.remove(id)
        self.close_kept(id)

    def close_kept(self, id: str) -> None:
        for name in [name for name, kept_as in self.kept_as.items() if kept_as == id]:
            self.close(name)

    def add(
        self, name: str, contents: bytes | Sequence[tuple[str, bytes]], batch: str = ""
    ) -> Waiting:
        """Have a file read in its turn, or a folder, which is its files with their paths."""
        with self._lock:
            name = _unused(name, self._names | {each.name for each in self.kept.all()})
            if isinstance(contents, bytes):
                inputs = [Input(name, name, None, True, contents)]
            else:
                inputs = [Input(name, path, None, False, content) for path, content in contents]
            waiting = Waiting(name, inputs, is_upload=True, batch=batch or uuid4().hex)
            self._enqueue(waiting)
        return waiting

    @property
    def is_starting(self) -> bool:
        """Tell whether an answer about records should wait, having none or only some of them."""
        return any(not (each.is_upload and self.store) for each in self.waiting)

    @property
    def stamp(self) -> str:
        """Return a text that changes whenever the answers about records may."""
        return "starting" if self.is_starting else f"{self.store.stamp}{hash(tuple(self.latest))}"

    @property
    def uploads(self) -> list[str]:
        """Return the names of the open files that did not come from the command line."""
        return [each.name for each in self.store.files if each.name not in self._at_start]

    @property
    def waiting_bytes(self) -> int:
        return sum(len(given.content or b"") for each in self.waiting for given in each.inputs)

    def ready(self) -> RecordStore:
        while self.is_starting:
            progress("Reading your files", 0)
            threading.Event().wait(0.1)
        return self.store

    def refuse(self, reason: str) -> None:
        with self._lock:
            self.refusals.append(reason)
            self.version += 1

    def dismiss_refusals(self) -> None:
        with self._lock:
            self.refusals.clear()
            self.version += 1

    def stop_reading(self) -> None:
        with self._lock:
            stopped, self.waiting = self.waiting, ()
            for each in stopped:
                each.job.is_abandoned = True
                each.outcome = {"error": f"{each.name} was not opened, as you stopped the reading."}
                self.refuse(each.outcome["error"])

    def close(self, name: str | None) -> None:
        """Close one file, or with None all those that were uploaded."""
        with self._lock:
            names = {name} if name else set(self.uploads)
            for each in names & self.kept_as.keys():
                try:
                    self.kept.mark(self.kept_as.pop(each), is_open=False)
                except OutputError as error:
                    self.refuse(f"{each} is closed, but only until the next start. {error}")
            self._at_start -= names
            self.store = self.store.with_files([f for f in self.store.files if f.name not in names])
            self.version += 1

    @property
    def _names(self) -> set[str]:
        return {each.name for each in self.store.files} | {each.name for each in self.waiting}

    def _enqueue(self, waiting: Waiting) -> None:
        with self._lock:
            self.waiting += (waiting,)
            self.version += 1
            if len(self.waiting) == 1:
                self._read_in_background(waiting)

    def _read_in_background(self, first: Waiting) -> None:
        def read() -> None:
            outcome = first.job.run(lambda _: self._open(first))
            with self._lock:
                if first.job.is_abandoned:
                    return
                if "error" in outcome:
                    self.refusals.append(outcome["error"])
                first.outcome, self.waiting = outcome, self.waiting[1:]
                self.version += 1
                if self.waiting:
                    self._read_in_background(self.waiting[0])

        threading.Thread(target=read, daemon=True).start()

    def _open(self, waiting: Waiting) -> Event:
        before = self.store
        if waiting.kept:
            opened = self.kept.load(waiting.kept, waiting.name, before.records)
        else:
            reading = replace(self._reader, inputs=waiting.inputs)
            opened = OpenFile.read(waiting.name, reading, before.records)
            opened = replace(opened, batch=waiting.batch)
        holders, copies = self.store.copies_in(opened)
        if copies and copies == len(opened.fingerprints):
            self._note_given(holders, waiting.batch)
            raise RefusalError(
                f"{opened.name} was not opened, as the same records are open already, in "
                f"{first_few(holders)}."
            )
        store = before.with_files([*before.files, opened])
        # A kept file opens in less time than preparing it would take.
        if self.waiting == (waiting,) and not waiting.kept:
            self._prepare(store)
        with self._opening:
            waiting.job.check_stop()
            if waiting.is_upload and self.kept.library.is_kept:
                try:
                    self.keep(opened)
                except OutputError as error:
                    self.refuse(f"{opened.name} is open, but has not been kept. {error}")
            self._add_to_store(waiting, opened, before, store)
        return {"reload": True}

    def _add_to_store(
        self, waiting: Waiting, opened: OpenFile, before: RecordStore, store: RecordStore
    ) -> None:
        with self._lock:
            if waiting.job.is_abandoned:
                self.kept_as.pop(opened.name, None)
                return
            if self.store is not before:  # A file was closed meanwhile.
                store = self.store.with_files([*self.store.files, opened])
            self.store = store
            self._note_given([opened.name], waiting.batch)
            if waiting.kept:
                self.kept_as[opened.name] = waiting.kept.id
            elif not waiting.is_upload:
                self._at_start.add(opened.name)

    def _note_given(self, names: list[str], batch: str) -> None:
        self.latest, self._batch = [*(self.latest if batch == self._batch else ()), *names], batch


def _unused(name: str, taken: set[str]) -> str:
    """Return the name, or if another file has it, the name with a number: `round1 (2).pbn`."""
    if name not in taken:
        return name
    suffix = PurePosixPath(name).suffix
    numbered = (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))
    return next(other for other in numbered if other not in taken)
