"""Pieces of text, gathered until they are worth cutting into a block of records."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeVar

from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input

# A file's problem: its line, kind and message.
Report = Callable[[Input, int | None, str, str], None]
_Cut = TypeVar("_Cut")


@dataclass(slots=True)
class Piece:
    """Some lines of one file. The last piece of each file is `final`."""

    origin: Input
    text: bytes
    final: bool
    first_line: int = 1
    continued: bool = False  # Whether an earlier block holds games of this file.
    double_spaced: bool = False

    @classmethod
    def each_of(
        cls, chunks: Iterator[bytes], origin: Input, *, double_spaced: bool = False
    ) -> Iterator[Self]:
        """Return a piece for each chunk of one file's text."""
        text = next(chunks)
        for following in chunks:
            yield cls(origin, text, final=False, double_spaced=double_spaced)
            text = following
        yield cls(origin, text, final=True, double_spaced=double_spaced)

    def after(self, offset: int, lines: int | None = None) -> "Piece":
        """Return what is left from here on. `lines`, if known, saves counting those passed over."""
        lines = self.text.count(b"\n", 0, offset) if lines is None else lines
        return replace(
            self,
            text=self.text[offset:],
            first_line=self.first_line + lines,
            continued=self.continued or offset > 0,
        )


@dataclass
class Gatherer(ABC, Generic[_Cut]):
    """A gatherer lets small files share a block, and makes a record that is cut short wait."""

    limits: Limits
    report: Report
    _waiting: list[Piece] = field(default_factory=list)
    _size: int = 0
    _skipping: bool = False  # The rest of a record that is too large.

    @abstractmethod
    def add(self, piece: Piece) -> list[_Cut]:
        """Take a piece, and return a block if there is now enough for one."""

    @abstractmethod
    def finish(self) -> list[_Cut]:
        """Return a block of what still waits."""

    def end_file(self) -> list[_Cut]:
        """Close a file that had to be given up part way."""
        if self._waiting and not self._waiting[-1].final:
            return self.add(replace(self._waiting[-1], text=b"", final=True))
        return []

    def _continued(self, piece: Piece) -> Piece:
        """Return the piece, with what waits of its file before it."""
        self._size += len(piece.text)
        if self._waiting and not self._waiting[-1].final:
            before = self._waiting.pop()
            return replace(before, text=before.text + piece.text, final=piece.final)
        return piece
