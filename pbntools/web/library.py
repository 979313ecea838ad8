"""The files that the explorer has open, and those that wait their turn to be read.

The reading belongs to the server and not to any page, so it goes on whatever the user does next.
Nothing is kept but in memory, and no other file can be reached.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, dropwhile, groupby
from pathlib import PurePosixPath

from pbntools.core.errors import RefusalError
from pbntools.core.notes import progress
from pbntools.core.words import file_name
from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input
from pbntools.formats.reading import SourceReader
from pbntools.web.jobs import Event, Job
from pbntools.web.open_files import OpenFile
from pbntools.web.record_store import RecordStore

_MOST_REFUSALS = 1000


@dataclass(eq=False)
class Waiting:
    """A file, zip or folder that is being read, or is yet to be."""

    name: str
    inputs: list[Input]
    is_upload: bool
    job: Job = field(default_factory=Job)
    outcome: Event | None = None


class Library:
    def __init__(self, prepare: Callable[[RecordStore], object]) -> None:
        self.store = RecordStore()
        self.waiting: tuple[Waiting, ...] = ()
        self.refusals: deque[str] = deque(maxlen=_MOST_REFUSALS)  # Until the user dismisses them.
        self.version = 0  # It goes up whenever any of those three changes.
        self._prepare, self._lock = prepare, threading.RLock()
        self._reader = SourceReader([], Limits(), None, False)
        self._at_start: set[str] = set()

    def start_with(self, reading: SourceReader, words: Sequence[str]) -> None:
        """Begin to read the sources of a command line. Its options hold for uploads too."""
        self._reader = replace(reading, inputs=[])
        options = tuple(dropwhile(lambda word: not word.startswith("--"), words))
        self.store = RecordStore(options=options)
        for source, group in groupby(reading.inputs, lambda given: given.source):
            inputs = list(group)
            name = inputs[0].content.decode() if inputs[0].content else file_name(source)
            self._enqueue(Waiting(self._unused(name), inputs, is_upload=False))

    def add(self, name: str, contents: bytes | Sequence[tuple[str, bytes]]) -> Waiting:
        """Have a file read in its turn, or a folder, which is its files with their paths."""
        with self._lock:
            name = self._unused(name)
            if isinstance(contents, bytes):
                inputs = [Input(name, name, None, True, contents)]
            else:
                inputs = [Input(name, path, None, False, content) for path, content in contents]
            self._enqueue(waiting := Waiting(name, inputs, is_upload=True))
        return waiting

    @property
    def is_starting(self) -> bool:
        """Tell whether an answer about records should wait, having none or only some of them."""
        return any(not (each.is_upload and self.store) for each in self.waiting)

    @property
    def stamp(self) -> str:
        """Return a text that changes whenever the answers about records may."""
        return "starting" if self.is_starting else self.store.stamp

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
            self._at_start -= names
            self.store = self.store.with_files([f for f in self.store.files if f.name not in names])
            self.version += 1

    def _unused(self, name: str) -> str:
        """Return the name, or if another file has it, the name with a number: `round1 (2).pbn`."""
        taken = {each.name for each in self.store.files} | {each.name for each in self.waiting}
        if name not in taken:
            return name
        suffix = PurePosixPath(name).suffix
        numbered = (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))
        return next(other for other in numbered if other not in taken)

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
        before, reading = self.store, replace(self._reader, inputs=waiting.inputs)
        opened = OpenFile.read(waiting.name, reading, before.records)
        holders, copies = self.store.copies_in(opened)
        if copies == len(opened.fingerprints):
            raise RefusalError(
                f"{opened.name} was not opened, as the same records are open already, in {holders}."
            )
        store = before.with_files([*before.files, opened])
        if self.waiting == (waiting,):
            self._prepare(store)
        with self._lock:
            waiting.job.check_stop()
            if self.store is not before:  # A file was closed meanwhile.
                store = self.store.with_files([*self.store.files, opened])
            self.store = store
            self._at_start |= set() if waiting.is_upload else {waiting.name}
        return {"reload": True}
