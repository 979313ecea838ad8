"""What a result says to people, apart from how it is drawn.

A view turns a result into a `Document`; the terminal, Markdown and HTML renderers draw it.
All text is plain: the renderers escape it, and colour the suit symbols.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

# Named so that matplotlib need not be loaded until something is drawn.
Canvas: TypeAlias = "matplotlib.figure.Figure"
Axes: TypeAlias = "matplotlib.axes.Axes"

# A page is HTML or Markdown.
Medium = Literal["page", "html", "terminal"]

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Block:
    only: Medium | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Heading(Block):
    text: str
    level: Literal[1, 2] = 1
    badge: str = ""  # A word or two beside it, such as "model".


@dataclass(frozen=True)
class Paragraph(Block):
    text: str
    tone: Literal["plain", "finding", "note", "warning"] = "plain"


@dataclass(frozen=True)
class Bullets(Block):
    items: Sequence[str]


@dataclass(frozen=True)
class Code(Block):
    """Text whose spacing matters: a command, or a calculation."""

    text: str


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # In small print beneath, such as an interval.
    marked: bool = False  # Significant: bold, with a star.


@dataclass(frozen=True)
class Row:
    cells: Sequence[str | Cell]
    # A heading has one cell, which names the rows beneath.
    tone: Literal["plain", "thin", "total", "theory", "heading"] = "plain"

    def __iter__(self) -> Iterator[Cell]:
        return (Cell(cell) if isinstance(cell, str) else cell for cell in self.cells)


@dataclass(frozen=True)
class Table(Block):
    header: Sequence[str]
    rows: Sequence[Row | Sequence[str | Cell]]
    caption: str = ""
    note: str = ""
    text_columns: Sequence[int] = (0,)  # These are set left and may wrap; the rest are numbers.
    accent: Sequence[int] = ()  # These columns are blue.

    def __iter__(self) -> Iterator[Row]:
        for row in self.rows:
            whole = row if isinstance(row, Row) else Row(row)
            yield Row([*whole.cells, *[""] * (len(self.header) - len(whole.cells))], whole.tone)


@dataclass(frozen=True)
class Figure(Block):
    """A plot, for HTML only. `draw` gets an empty matplotlib figure, already in our style.

    One wider than a phone is drawn a second time, narrow: `draw` may ask `plots.is_narrow`.
    """

    draw: Callable[[Canvas], object]
    caption: str
    size: tuple[float, float] = (7.2, 3.0)  # Inches.
    narrow_height: float | None = None


@dataclass(frozen=True)
class Branch:
    label: str
    summary: str
    share: float
    facts: Sequence[tuple[str, str]] = ()
    branches: Sequence[Branch] = ()


@dataclass(frozen=True)
class Tree(Block):
    """Branches that open and close, for HTML only."""

    branches: Sequence[Branch]


@dataclass(frozen=True)
class Aside(Block):
    """Blocks that HTML folds away under a title, and that a fragment leaves out."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Beside(Block):
    """Small blocks that stand next to each other where the page is wide enough."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    subtitle: str = ""
    scope: str = ""  # Which records it is about. Even a fragment says this.

    @property
    def strapline(self) -> str:
        """What stands under the title."""
        both = self.subtitle and self.scope
        return (
            f"{self.subtitle.removesuffix('.')}. {self.scope}"
            if both
            else self.subtitle + self.scope
        )


def shown(blocks: Iterable[Block], medium: Medium) -> list[Block]:
    fitting = (None, medium, "page") if medium == "html" else (None, medium)
    return [block for block in blocks if block.only in fitting]


def in_sequence(blocks: Iterable[Block], medium: Medium) -> Iterator[Block]:
    """The blocks that a medium shows, for one that cannot set any side by side."""
    for block in shown(blocks, medium):
        yield from shown(block.blocks, medium) if isinstance(block, Beside) else [block]


def tables_alone(document: Document) -> list[Block]:
    """The tables of a page, each under the headings that name it."""
    kept: list[Block] = [Paragraph(document.scope, "note")] if document.scope else []
    waiting: list[Heading] = []
    for block in in_sequence(document.blocks, "page"):
        if isinstance(block, Heading):
            waiting = [*(h for h in waiting if h.level < block.level), block]
        elif isinstance(block, Table):
            kept += [*waiting, block]
            waiting = []
    return kept


def inert(text: str) -> str:
    """Text from a file, without the codes that could steer a terminal or reverse a line."""
    return _CONTROLS.sub("\ufffd", text)
