"""Documents on a terminal: their headings, paragraphs, code, diagrams and tables."""

import sys
from itertools import starmap
from typing import TextIO

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from pbntools.core.words import inert
from pbntools.report.document import (
    Bullets,
    Cell,
    Code,
    Diagram,
    Document,
    Heading,
    Link,
    Paragraph,
    Table,
    in_sequence,
)

_WIDEST_PROSE = 100
_TONES = {"heading": "bold", "note": "dim", "warning": "yellow", "thin": "dim", "theory": "italic"}
_ACCENT = "bright_blue"
_RULE_UNDER_HEADER = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")


def print_document(document: Document, file: TextIO | None = None) -> None:
    """Print to standard output, unless another `file` is given."""
    file = file or sys.stdout
    # rich would take a file or a pipe on Windows for an old console, and narrow it by a column.
    legacy = None if file.isatty() else False
    console = Console(file=file, highlight=False, markup=False, emoji=False, legacy_windows=legacy)
    _prose(console, _text(document.title, "bold"))
    if document.strapline:
        _prose(console, _text(document.strapline, "dim"))
    after_heading = False
    for block in in_sequence(document.blocks, "terminal"):
        if not isinstance(block, Heading | Paragraph | Bullets | Code | Diagram | Link | Table):
            continue
        if not after_heading or isinstance(block, Table | Heading):
            console.print()
        after_heading = isinstance(block, Heading)
        match block:
            case Heading(text, level, badge):
                title = _text(text + (f"  [{badge}]" if badge else ""), "bold")
                _prose(console, title)
                if level == 1:
                    console.print("═" * min(title.cell_len, console.width), style="dim")
            case Paragraph(text, tone):
                _prose(console, _text(text, _TONES.get(tone, "")))
            case Bullets(items):
                for item in items:
                    _prose(console, _text(f"- {item}"))
            case Code(text):
                console.print(_text(text), soft_wrap=True)
            case Diagram():
                console.print(_text(block.as_text()), soft_wrap=True)
            case Link(text, url):
                console.print(_text(f"{text}: {url}", "dim"), soft_wrap=True)
            case Table():
                _print_table(console, block)


def _print_table(console: Console, table: Table) -> None:
    starred = {i for row in table for i, cell in enumerate(row) if cell.marked}

    def lettered(column: int, cell: Cell) -> Padding:
        text = _text(f"{cell.text}*", "bold") if cell.marked else _text(cell.text)
        text.stylize("bold" if cell.is_flagged else "")
        text += _text(f"\n{cell.detail}" if cell.detail else "", "dim")
        # Digits stay in line whether or not a star follows them.
        return Padding(text, (0, int(column in starred and not cell.marked), 0, 0))

    drawn = rich_table.Table(
        box=_RULE_UNDER_HEADER, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for i, name in enumerate(table.header):
        drawn.add_column(
            lettered(i, Cell(name)),
            justify="left" if i in table.text_columns else "right",
            no_wrap=i not in table.text_columns,
            overflow="fold",
            style=_ACCENT if i in table.accent else "",
            header_style=f"bold {_ACCENT}" if i in table.accent else "bold",
        )
    for row in table:
        drawn.add_row(*starmap(lettered, enumerate(row)), style=_TONES.get(row.tone, ""))

    if table.caption:
        _prose(console, _text(table.caption))
    unbounded = console.options.update_width(10_000)
    for column in (column for column in drawn.columns if column.no_wrap):
        cells = (
            console.measure(cell, options=unbounded) for cell in (column.header, *column.cells)
        )
        column.width = max(cell.maximum for cell in cells)
    if console.measure(drawn, options=unbounded).maximum > console.width:
        drawn.padding = 0
    # A table still too wide for the window runs over its edge: a number is never cut short.
    least = console.measure(drawn, options=unbounded).minimum
    drawn.width = least if least > console.width else None
    console.print(drawn, crop=False)
    if table.note:
        _prose(console, _text(table.note, "dim"))


def _prose(console: Console, text: Text) -> None:
    console.print(text, width=_WIDEST_PROSE)


def _text(text: str, style: str = "") -> Text:
    lettered = Text.assemble((inert(text), style))
    lettered.highlight_regex("[♥♦]", "red")
    return lettered
