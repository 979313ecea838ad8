"""What an answer says to people, apart from how it is drawn.

A view turns an answer into a `Document`; the terminal, Markdown and HTML renderers draw it.
All text is plain: the renderers escape it, and colour the suit symbols.
"""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from textwrap import wrap
from typing import TYPE_CHECKING, Any, Literal

from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST, seat_name

if TYPE_CHECKING:
    from pbntools.report.plots import Canvas

# A page is HTML or Markdown.
Medium = Literal["page", "html", "terminal"]

_COLUMN = 24  # Letters across, for each of the three columns of a diagram in plain text.


@dataclass(frozen=True)
class Block:
    only: Medium | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Heading(Block):
    text: str
    level: Literal[1, 2] = 1
    badge: str = ""  # A word or two beside it, such as "model".
    anchor: str = ""  # A name of our own making, by which a link on the page reaches it.
    starts_page: bool = False  # In print.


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
    is_flagged: bool = False  # To catch the eye, as a card that cost a trick must.
    link: str = ""  # To an address of our own making, in HTML.
    bar: float | None = None  # A share to draw behind the text, in HTML.


@dataclass(frozen=True)
class Row:
    cells: Sequence[str | Cell]
    # A heading has one cell, which names the rows beneath.
    tone: Literal["plain", "thin", "total", "theory", "heading"] = "plain"

    def __iter__(self) -> Iterator[Cell]:
        return (Cell(cell) if isinstance(cell, str) else cell for cell in self.cells)


Columns = dict[str, Iterable[str | Cell]]  # A table's cells, under the heading of each column.


@dataclass(frozen=True)
class Table(Block):
    header: Sequence[str]
    rows: Sequence[Row | Sequence[str | Cell]]
    caption: str = ""
    note: str = ""
    text_columns: Sequence[int] = (0,)  # These are set left and may wrap; the rest are numbers.
    accent: Sequence[int] = ()  # These columns are blue.
    stacks: bool = False  # On a phone, each row's name stands on a line above its numbers.
    wraps: bool = False  # However many columns it has, its names may take more than one line.

    @classmethod
    def from_columns(cls, columns: Columns, **other_fields: Any) -> Table:
        return cls(list(columns), list(zip(*columns.values(), strict=True)), **other_fields)

    def __iter__(self) -> Iterator[Row]:
        for row in self.rows:
            whole = row if isinstance(row, Row) else Row(row)
            yield Row([*whole.cells, *[""] * (len(self.header) - len(whole.cells))], whole.tone)


@dataclass(frozen=True)
class Diagram(Block):
    """A deal as bridge books print it, North at the top."""

    # By seat, a line for each suit. An unseen hand has none, and a played card is in brackets.
    hands: Sequence[Sequence[str]]
    facts: Sequence[str] = ()  # For the corner: the dealer, the vulnerability, the contract.
    names: Sequence[str | None] = (None,) * 4  # Of the players, by seat.

    def as_text(self) -> str:
        """Return it as plain text, for a fixed-width font."""

        def hand(seat: int) -> list[str]:
            name = " ".join((self.names[seat] or "").split())
            title = f"{seat_name(seat)}: {name}" if name else seat_name(seat)
            return [*wrap(title, _COLUMN - 2), *(self.hands[seat] or ["?"])]

        def band(*columns: Sequence[str]) -> Iterator[str]:
            for parts in zip_longest(*columns, fillvalue=""):
                yield "".join(f"{part} ".ljust(_COLUMN) for part in parts).rstrip()

        facts = [line for fact in self.facts for line in wrap(fact, _COLUMN - 2)]
        bands = band(facts, hand(NORTH)), band(hand(WEST), [], hand(EAST)), band([], hand(SOUTH))
        return "\n".join(line for lines in bands for line in lines)


@dataclass(frozen=True)
class Link(Block):
    """A link to a web address that we made ourselves, never to one read from a file."""

    text: str
    url: str


@dataclass(frozen=True)
class RecordsCommand(Block):
    """Commands that give the records behind the table above. A fragment leaves them out."""

    commands: Sequence[Sequence[str]]
    text: str

    @property
    def lines(self) -> list[str]:
        return [command_line(words) for words in self.commands]


@dataclass(frozen=True)
class Plot(Block):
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
    command: Sequence[str] = ()  # It shows the records.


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
class Stack(Block):
    """Blocks that stay together, one above another: in a column of a `Beside`, or on one page."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Box(Block):
    """One board's blocks, which a printed page keeps together."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Sheet(Block):
    """Boards in a grid, as on a hand record."""

    blocks: Sequence[Box]
    is_wide: bool = False  # Each board has the whole width.


@dataclass(frozen=True)
class Appendix(Block):
    """The long parts of a page, which a terminal and a fragment leave out."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Contents(Block):
    """A row of links to the anchors of a page, for HTML only."""

    links: Mapping[str, str]  # By its text, each anchor.


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    subtitle: str = ""
    scope: str = ""  # Which records it is about. Even a fragment says this.

    @property
    def strapline(self) -> str:
        """Return the line that stands under the title."""
        if self.subtitle and self.scope:
            return f"{self.subtitle.removesuffix('.')}. {self.scope}"
        return self.subtitle or self.scope


def shown(blocks: Iterable[Block], medium: Medium) -> list[Block]:
    fitting = (None, medium, "page") if medium == "html" else (None, medium)
    return [block for block in blocks if block.only in fitting]


def in_sequence(blocks: Iterable[Block], medium: Medium) -> Iterator[Block]:
    """Yield the blocks one after another, for a medium that cannot set them side by side."""
    for block in shown(blocks, medium):
        if isinstance(block, Beside | Stack | Box | Sheet):
            yield from in_sequence(block.blocks, medium)
        else:
            yield block


def tables_alone(document: Document) -> list[Block]:
    """Return the tables and diagrams of a page, each under the headings that name it."""
    kept: list[Block] = [Paragraph(document.scope, "note")] if document.scope else []
    if sheets := [block for block in document.blocks if isinstance(block, Sheet)]:
        return [*kept, *sheets]
    waiting: list[Heading] = []
    for block in in_sequence(document.blocks, "page"):
        if isinstance(block, Heading):
            waiting = [*(h for h in waiting if h.level < block.level), block]
        elif isinstance(block, Table | Diagram):
            kept += [*waiting, block]
            waiting = []
    return kept


def command_line(words: Sequence[str]) -> str:
    """Return a command, quoted so that it can be pasted into this system's shell."""
    if sys.platform != "win32":
        return shlex.join(["pbntools", *words])
    # Windows's own rule leaves < > | & and brackets bare, and its shells would act on them.
    quoted = (
        w if re.fullmatch(r"[\w.:=-]+", w) else '"' + w.replace('"', '""') + '"' for w in words
    )
    return " ".join(["pbntools", *quoted])
