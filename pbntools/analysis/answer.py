"""What a command returns. Python hands out its frame; a page or a terminal draws all of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, TypeVar

import polars as pl

from pbntools.core.notes import Notes, current_notes
from pbntools.query.selection import Selection

MOST_ROWS_SHOWN = 520  # Of a long answer, on a page. That is all the cards of ten boards.


class NoPageError(Exception):
    """A frame cannot be drawn as its command's page. The text is a clause that says why."""


@dataclass(frozen=True)
class Answer:
    """Each kind of answer adds, as fields, what its page shows beyond the frame."""

    # A frame that has all these columns is taken to be of this kind.
    marks: ClassVar[tuple[str, ...]]
    # Columns of text that a CSV reader may take for numbers.
    texts: ClassVar[tuple[str, ...]] = ()
    # What the page of a copy cannot show, to be followed by "are not shown".
    lost: ClassVar[str] = "Any warnings and filters"
    # The rows of one question agree in the columns `alike`, and each has its own `key`.
    alike: ClassVar[tuple[str, ...]] = ()
    key: ClassVar[str] = ""

    frame: pl.DataFrame
    selection: Selection = field(default_factory=Selection)
    notes: Notes = field(default_factory=current_notes)
    is_copy: bool = False  # It was rebuilt from its frame alone, which may have lost some rows.

    def in_brief(self) -> str:
        """Return a few words to show while the work goes on, if this kind of answer has any."""
        return ""

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        """Rebuild an answer from a copy of its frame, or raise `NoPageError`."""
        return cls.as_copy(frame)

    @classmethod
    def as_copy(cls, frame: pl.DataFrame, **rebuilt: Any) -> Self:
        """Return the answer of a copy, with the fields that could be `rebuilt` from its rows."""
        if cls.alike:
            require_one_question(frame, *cls.alike, key=cls.key)
        return cls(frame, notes=Notes(), is_copy=True, **rebuilt)


@dataclass(frozen=True)
class LongAnswer:
    """An answer whose frame may be too long to hold, and so comes in one or more parts.

    Once they have all gone by, `answer` takes the rows that were kept, and the count of them all.
    """

    parts: Iterator[pl.DataFrame]
    answer: Callable[[pl.DataFrame, int], Answer]

    def first(self, most: int | None = None) -> Answer:
        """Go through the parts, and return the answer with only so many rows, or else with all."""
        kept, count = list[pl.DataFrame](), 0
        for part in self.parts:
            if most is None or count < most:
                kept.append(part if most is None else part.head(most - count))
            count += part.height
        return self.answer(pl.concat(kept, rechunk=False), count)


Kind = TypeVar("Kind", bound=Answer)


def require_one_question(frame: pl.DataFrame, *alike: str | pl.Expr, key: str = "") -> None:
    """Refuse rows from several calls: they differ in what is `alike`, or repeat the `key`."""
    questions = frame.select(pl.struct(*alike).n_unique()).item()
    if questions > 1 or (key and frame[key].is_duplicated().any()):
        raise NoPageError("its rows answer more than one question")
