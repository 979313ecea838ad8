"""The cards by group: how many, their share, the means that were asked for, and what they cost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Self

from pbntools.analysis.at_the_table.groups import UNKNOWN as NO_LABEL
from pbntools.commands.cards import CardGroupsAnswer
from pbntools.core.schema import MODEL
from pbntools.core.words import counted, listed, without_folders
from pbntools.query.condition_parser import parse
from pbntools.report.document import Aside, Block, Document, Heading, Paragraph, Row, Table
from pbntools.report.labels import label_text
from pbntools.report.records_command import command_for_cards
from pbntools.report.views.cards.account import HINDSIGHT, account_blocks
from pbntools.report.wording import (
    FEWEST_FOR_A_MARGIN,
    NO_CARDS,
    THIN,
    UNKNOWN,
    Values,
    give_or_take,
    share_and_span,
)

_MANY = 500  # From so many deals, a third decimal tells something.
_MOST_ROWS = 60
_MOST_ACROSS = 5  # A last key with no more labels than this goes across the page.


@dataclass(frozen=True)
class _Group:
    labels: tuple[str, ...]
    row: Values

    @classmethod
    def of(cls, row: Values, keys: Sequence[str]) -> Self:
        return cls(tuple(_label(key, row[f"by({key})"]) for key in keys), row)

    @property
    def is_thin(self) -> bool:
        return bool(self.row["deals"] < THIN)

    def count(self, column: str) -> str:
        return f"{self.row[column]:,}"

    def percent(self, column: str) -> str:
        prefix = "" if column == "share" else f"{column}_"
        return share_and_span(
            *(self.row[name] for name in (column, f"{prefix}low", f"{prefix}high"))
        )

    def mean(self, column: str, digits: int = 2) -> str:
        has_margin = self.row["deals"] >= FEWEST_FOR_A_MARGIN
        return give_or_take(self.row, column, digits, has_margin=has_margin)


@dataclass(frozen=True)
class _Figure:
    column: str  # Of the frame.
    heading: str  # Of its column, where all figures share a table.
    caption: str  # Of its table, where it has one to itself.
    written: Callable[[_Group, str], str]

    def cell(self, group: _Group | None) -> str:
        if group is None or group.row[self.column] is None:
            return UNKNOWN
        return self.written(group, self.column) + ("†" if group.is_thin else "")


def view(answer: CardGroupsAnswer) -> Document:
    keys = _named(answer.frame.columns, "by")
    blocks: list[Block] = []
    for origin, rows in groupby(answer.frame.to_dicts(), lambda row: row["origin"]):
        if origin == MODEL:
            blocks.append(Heading("Played by a model, not by people", badge="model"))
        blocks += _section([_Group.of(row, keys) for row in rows], keys)
    if not blocks:
        return Document("The play", [Paragraph(NO_CARDS)])
    is_solved = "per_board" in answer.frame
    note = "Intervals are 95%, and allow for a deal played at many tables."
    if (answer.frame["deals"] < THIN).any():
        note += f" † Thin: from under {THIN} deals."
    if is_solved:
        note += " A group's tricks a board are over the boards on which it has a card. " + HINDSIGHT
    if is_solved and "player" in keys:
        note += " Declarer answers for dummy's cards."
    blocks += [Paragraph(note, "note"), *command_for_cards(answer, keys, solve=is_solved)]
    blocks += account_blocks(answer)
    return Document("The play", blocks, f"By {listed(keys)}" if keys else "")


def _named(columns: Sequence[str], function: str) -> list[str]:
    """Return what stands in the brackets of columns such as `by(trick)`."""
    start = f"{function}("
    return [name[len(start) : -1] for name in columns if name.startswith(start) and name[-1] == ")"]


def _label(key: str, value: object) -> str:
    if value is None:
        return NO_LABEL
    if isinstance(value, bool):
        return "yes" if value else "no"
    return without_folders(str(value)) if key in ("source", "file") else label_text(key, str(value))


def _figures(groups: Sequence[_Group]) -> Iterator[_Figure]:
    """Yield the figures that were asked for."""
    columns = list(groups[0].row)
    digits = 3 if max(group.row["deals"] for group in groups) >= _MANY else 2
    for text in _named(columns, "mean"):
        column, name = f"mean({text})", " ".join(text.split())
        if parse(text, of_cards=True).is_question:
            yield _Figure(column, f"{name}, %", f"How often “{name}” holds, %", _Group.percent)
        else:
            yield _Figure(column, name, f"The mean of {name}", partial(_Group.mean, digits=digits))
    if "per_board" in columns:
        caption = "Tricks given away a board, double dummy"
        yield _Figure("per_board", "A board", caption, partial(_Group.mean, digits=digits))


def _section(groups: list[_Group], keys: Sequence[str]) -> Iterator[Block]:
    figures = list(_figures(groups))
    if not keys:
        yield from _of_all_cards(groups[0], figures)
        return
    yield from (Paragraph(text, "finding") for f in figures for text in _extremes(groups, f))
    if not figures:  # Beside the figures that were asked for, it would only crowd the page.
        among = "each row's cards" if keys[1:] else "the cards"
        figures = [_Figure("share", "Share, %", f"The share of {among}, %", _Group.percent)]

    across = list(dict.fromkeys(group.labels[-1] for group in groups))
    if keys[1:] and len(across) <= _MOST_ACROSS:
        yield from _crossed(groups, keys, figures)
    else:
        yield _listed(groups, keys, figures)


def _of_all_cards(group: _Group, figures: Sequence[_Figure]) -> Iterator[Block]:
    counts = [counted(group.row[f"{noun}s"], noun) for noun in ("card", "record", "deal")]
    yield Paragraph("There are {}, in {} of {}.".format(*counts), "finding")
    yield Table(["", "All"], [[figure.caption, figure.cell(group)] for figure in figures])


def _extremes(groups: Sequence[_Group], figure: _Figure) -> Iterator[str]:
    """Name the highest and the lowest group, if their intervals show that they differ."""
    name = figure.column
    solid = [g for g in groups if not g.is_thin and g.row[f"{name}_low"] is not None]
    solid = sorted((g for g in solid if NO_LABEL not in g.labels), key=lambda g: g.row[name])
    # Among hundreds of groups, the two at the ends would differ by chance alone.
    if 1 < len(solid) <= _MOST_ROWS and solid[0].row[f"{name}_high"] < solid[-1].row[f"{name}_low"]:
        least, most = (
            f"{figure.cell(g)} for “{', '.join(g.labels)}”" for g in (solid[0], solid[-1])
        )
        yield f"{figure.caption}: the most is {most}, and the least {least}."


def _listed(groups: list[_Group], keys: Sequence[str], figures: Sequence[_Figure]) -> Table:
    """Return one table, with a row for each group and a column for each figure."""
    counts = {"Cards": "cards", "Records": "records"}
    if "given_away" in groups[0].row:
        counts["Tricks given away"] = "given_away"
    shown, note = _largest([group.row["cards"] for group in groups])
    if keys[1:] and figures[0].column == "share":
        note = f"Each share is of the cards with the same {listed(keys[:-1])}. {note}"

    def row(group: _Group) -> Row:
        sizes = (UNKNOWN if group.row[n] is None else f"{group.row[n]:,}" for n in counts.values())
        cells = [*group.labels, *sizes, *(figure.cell(group) for figure in figures)]
        return Row(cells, "thin" if group.is_thin else "plain")

    header = [*map(_heading, keys), *counts, *(figure.heading for figure in figures)]
    rows = [row(groups[place]) for place in shown]
    return Table(header, rows, note=note.strip(), text_columns=range(len(keys)))


def _crossed(
    groups: list[_Group], keys: Sequence[str], figures: Sequence[_Figure]
) -> Iterator[Block]:
    """Yield a table for each figure, with the labels of the last key across the top."""
    lines = [
        (labels, {group.labels[-1]: group for group in some})
        for labels, some in groupby(groups, lambda group: group.labels[:-1])
    ]
    # The fullest row has the labels in their own order.
    fullest_first = sorted((cells for _, cells in lines), key=len, reverse=True)
    across = list(dict.fromkeys(label for cells in fullest_first for label in cells))
    sizes = [sum(group.row["cards"] for group in cells.values()) for _, cells in lines]
    shown, note = _largest(sizes)

    def table(figure: _Figure) -> Table:
        rows = [
            [*lines[at][0], f"{sizes[at]:,}", *(figure.cell(lines[at][1].get(a)) for a in across)]
            for at in shown
        ]
        header = [*map(_heading, keys[:-1]), "Cards", *across]
        caption = f"{figure.caption}, by {keys[-1]}"
        return Table(header, rows, caption, note, text_columns=range(len(keys) - 1))

    yield from map(table, figures)
    counts = (_Figure(name, "", name.title(), _Group.count) for name in ("cards", "records"))
    yield Aside("The counts behind each cell", list(map(table, counts)))


def _largest(sizes: Sequence[int]) -> tuple[list[int], str]:
    """Return the places of the rows to show, in order, and a note if they are not all."""
    shown = sorted(sorted(range(len(sizes)), key=lambda place: -sizes[place])[:_MOST_ROWS])
    cut = f"These are the {len(shown)} largest of {len(sizes):,} rows; a CSV has them all."
    return shown, cut if len(shown) < len(sizes) else ""


def _heading(key: str) -> str:
    return key.capitalize() if key.isalpha() else " ".join(key.split())
