"""What passes between a run and its user: warnings, remarks, progress, and the wish to stop.

A face, such as the command line, runs an analysis `with` its own `Notes`. Code at any depth then
reaches them through the functions here. Each thread has its own.
"""

import inspect
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Self

from pbntools.core.errors import PbnToolsWarning
from pbntools.core.tally import Tally


@dataclass
class Notes:
    """The notes of one run. This base class gives Python's warnings, and shows nothing else."""

    warnings: list[str] = field(default_factory=list)  # To be known before quoting the result.
    remarks: list[str] = field(default_factory=list)  # Such as how many records were left out.
    tally: Tally | None = None  # What was read, if the face read the sources.
    # The words that read the same sources on a command line, if the face read them.
    sources: list[str] = field(default_factory=list)
    was_interrupted: bool = False  # By Ctrl-C, and yet there is a result.

    def __enter__(self) -> Self:
        self._before = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.clear_progress()
        _CURRENT.reset(self._before)

    def show_warning(self, text: str) -> None:
        # Python names the line that a warning came from: let that be the caller's own, not ours.
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").startswith("pbntools."):
            level, frame = level + 1, frame.f_back
        warnings.warn(text, PbnToolsWarning, stacklevel=level)

    def show_remark(self, text: str) -> None:
        pass

    def show_news(self, text: str) -> None:
        """Tell of a part of the work that is finished. Unlike a remark, it is not kept."""

    def show_progress(self, doing: str, done: int, total: int | None) -> None:
        pass

    def clear_progress(self) -> None:
        pass

    def show_interim(self, so_far: Callable[[], Any]) -> None:
        """Take up the offer of a result as it stands. It is made only if `so_far` is called."""

    def check_stop(self) -> None:
        """Raise a `BaseException` if the user has asked for a stop. Any thread may call this."""


@dataclass
class _Unheard(Notes):
    """Notes that show nothing, and stop when those around them do."""

    around: Notes = field(default_factory=Notes)

    def show_warning(self, text: str) -> None:
        pass

    def check_stop(self) -> None:
        self.around.check_stop()


class LeftBehind(BaseException):
    """It ends the work on a thread whose result nobody is waiting for any more."""


_CURRENT: ContextVar[Notes] = ContextVar("notes")
# On a thread of a `StoppablePool`, the events that mark the end of that pool and of those above it.
POOL_ENDINGS: ContextVar[tuple[Event, ...]] = ContextVar("pool_endings", default=())


def current_notes() -> Notes:
    return _CURRENT.get(Notes())


def unheard() -> Notes:
    """Return notes for a part of a run whose warnings and progress would only confuse its user."""
    return _Unheard(around=current_notes())


def warn(text: str) -> None:
    if text not in (notes := current_notes()).warnings:
        notes.warnings.append(text)
        notes.show_warning(text)


def remark(text: str) -> None:
    (notes := current_notes()).remarks.append(text)
    notes.show_remark(text)


def check_stop() -> None:
    """Give the run a chance to stop. Long work must call this, or `progress`, every half second."""
    for ending in POOL_ENDINGS.get():
        if ending.is_set():
            raise LeftBehind
    if (notes := _CURRENT.get(None)) is not None:
        notes.check_stop()


def progress(doing: str, done: int, total: int | None = None) -> None:
    check_stop()
    current_notes().show_progress(doing, done, total)
