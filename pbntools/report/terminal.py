"""Documents on a terminal."""

import sys
from collections.abc import Iterable

from rich import box
from rich import table as rich_table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from pbntools.report.document import (
    Aside,
    Block,
    Bullets,
    Cell,
    Code,
    Document,
    Heading,
    Paragraph,
    Table,
    in_sequence,
    inert,
)

_WIDEST_PROSE = 100
_NARROWEST_TEXT_COLUMN = 16
_TONES = {"heading": "bold", "note": "dim", "warning": "yellow", "thin": "dim", "theory": "italic"}
_ACCENT = "bright_blue"
_RULE_UNDER_HEADER = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")


def print_document(document: Document) -> None:
    console = Console(file=sys.stdout, highlight=False, markup=False, emoji=False)
    _prose(console, _text(document.title, "bold"))
    if document.subtitle:
        _prose(console, _text(document.subtitle, "dim"))
    _print_blocks(console, document.blocks)


def _print_blocks(console: Console, blocks: Iterable[Block]) -> None:
    after_heading = False
    for block in in_sequence(blocks, "terminal"):
        if not isinstance(block, Heading | Paragraph | Bullets | Code | Table | Aside):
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
                    _prose(console, _text(item), bullet="- ")
            case Code(text):
                console.print(_text(text), soft_wrap=True)
            case Table():
                _print_table(console, block)
            case Aside(title, inner):
                _prose(console, _text(title, "bold"))
                _print_blocks(console, inner)


def _print_table(console: Console, table: Table) -> None:
    rows = [(row.tone, list(row)) for row in table]
    starred = {i for _, cells in rows for i, cell in enumerate(cells) if cell.marked}

    def lettered(column: int, cell: Cell) -> Text:
        # Digits stay in line whether or not a star follows them.
        room = " " if column in starred else ""
        text = _text(cell.text + ("*" if cell.marked else room), "bold" if cell.marked else "")
        return text + _text(f"\n{cell.detail}{room}", "dim") if cell.detail else text

    header = [lettered(i, Cell(name)) for i, name in enumerate(table.header)]
    body = [[lettered(i, cell) for i, cell in enumerate(cells)] for _, cells in rows]
    widths, gap = _widths([header, *body], table, console.width)
    drawn = rich_table.Table(box=_RULE_UNDER_HEADER, show_edge=False, padding=0, border_style="dim")
    for i, (name, width) in enumerate(zip(header, widths, strict=True)):
        is_text = i in table.text_columns
        drawn.add_column(
            name if is_text else _flush_right(name, width),
            width=width,
            overflow="fold",
            style=_ACCENT if i in table.accent else "",
            header_style=f"bold {_ACCENT}" if i in table.accent else "bold",
        )
    drawn.padding = (0, gap - 1, 0, 0)
    drawn.pad_edge = False
    for (tone, _), texts in zip(rows, body, strict=True):
        placed = [
            text if i in table.text_columns else _flush_right(text, widths[i])
            for i, text in enumerate(texts)
        ]
        drawn.add_row(*placed, style=_TONES.get(tone, ""))

    if table.caption:
        _prose(console, _text(table.caption))
    # A table too wide for the window runs over its edge: a number is never cut short.
    drawn.width = sum(widths) + gap * (len(widths) - 1)
    for line in console.render_lines(drawn, console.options.update_width(drawn.width), pad=False):
        text = Text.assemble(*((part.text, part.style or "") for part in line))
        text.rstrip()
        console.print(text, soft_wrap=True)
    if table.note:
        _prose(console, _text(table.note, "dim"))


def _widths(rows: list[list[Text]], table: Table, room: int) -> tuple[list[int], int]:
    """The columns' widths and the gap between them. Text, then gaps, narrow to fit the room."""
    widths = [
        max(1, *(cell_len(line) for text in column for line in text.plain.split("\n")))
        for column in zip(*rows, strict=True)
    ]
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - room):
        widest = max(table.text_columns, key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST_TEXT_COLUMN:
            break
        widths[widest] -= 1
    return widths, 2 if sum(widths) + 2 * (len(widths) - 1) <= room else 1


def _flush_right(text: Text, width: int) -> Text:
    # Rich's own justifying would drop the room that is kept for a star.
    lines = text.split(allow_blank=True)
    for line in lines:
        line.pad_left(width - line.cell_len)
    return Text("\n").join(lines)


def _prose(console: Console, text: Text, bullet: str = "") -> None:
    lines = text.wrap(console, min(console.width, _WIDEST_PROSE) - len(bullet))
    for number, line in enumerate(lines):
        line.rstrip()
        console.print(Text(" " * len(bullet) if number else bullet) + line, soft_wrap=True)


def _text(text: str, style: str = "") -> Text:
    lettered = Text.assemble((inert(text), style))
    lettered.highlight_regex("[♥♦]", "red")
    return lettered
