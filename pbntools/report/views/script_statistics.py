"""A script's averages and frequencies."""

from math import floor, log10
from typing import Any

import polars as pl

from pbntools.commands.dealer import DealerAnswer
from pbntools.core.words import counted
from pbntools.report.document import Block, Document, Paragraph, Table
from pbntools.report.wording import UNKNOWN, percent, span

Figure = dict[str, Any]


def view(answer: DealerAnswer) -> Document:
    frame = answer.frame
    blocks: list[Block] = [
        Paragraph(_finding(row), "finding") for row in frame.filter(kind="condition").to_dicts()
    ]
    if averages := frame.filter(kind="average").to_dicts():
        rows = [[_name(row), *_average(row)] for row in averages]
        blocks.append(Table(["Average", "Mean", "95% interval"], rows))
    for cells in frame.filter(kind="frequency").partition_by("action"):
        blocks.append(_two_ways(cells) if cells["second_value"][0] else _one_way(cells))
    subtitle = "Exact figures" if (frame["method"] == "exact").all() else "By simulation"
    if answer.seed is not None:
        subtitle += f", from seed {answer.seed}"
    return Document("A script's statistics", blocks, subtitle)


def _finding(fitting: Figure) -> str:
    chance = fitting["probability"]
    if chance == 1:
        deals = "" if fitting["deals"] is None else f" There are {fitting['deals']:,} here."
        return f"Every deal fits the condition.{deals}"
    digits = max(1, -floor(log10(chance)) + (2 if fitting["deals"] is None else 0))
    share = f"{percent(chance, digits)}% of"
    once = f", or 1 in {1 / chance:,.0f}" * (chance < 0.05)
    if fitting["deals"] is None:
        return f"By exact count, {share} deals fit the condition{once}."
    shuffles = counted(fitting["deals"], "shuffle")
    return f"The condition fits {fitting['count']:,} deals: {share} {shuffles}{once}."


def _name(row: Figure) -> str:
    return str((row["label"] or "").strip() or row["expression"])


def _average(row: Figure) -> list[str]:
    if row["mean"] is None:
        return [UNKNOWN]
    if row["method"] == "exact":
        return [f"{row['mean']:.4f}", "exact"]
    bounds = "" if row["low"] is None else f"{row['low']:z.2f} to {row['high']:z.2f}"
    return [f"{row['mean']:z.2f}", bounds]


def _labelled(cells: pl.DataFrame, column: str) -> pl.DataFrame:
    """Low and High by their bounds, and only if there are any."""
    _, least, *_ = values = cells[column].unique(maintain_order=True)
    is_idle = pl.col(column).is_in(["Low", "High"]) & (pl.sum("probability").over(column) == 0)
    names = {"Low": f"Under {least}", "High": f"Over {values[-2]}"}
    return cells.filter(~is_idle).with_columns(pl.col(column).replace(names))


def _one_way(cells: pl.DataFrame) -> Table:
    first, rows = cells.row(0, named=True), _labelled(cells, "value").to_dicts()
    if first["method"] == "exact":
        header, lines = ["Exact %"], [[percent(row["probability"], 4)] for row in rows]
    else:
        header = ["Deals", "%", "95% interval"]
        lines = [
            [f"{row['count']:,}", percent(row["probability"], 2), span(row["low"], row["high"], 2)]
            for row in rows
        ]
    return Table(
        [first["expression"], *header],
        [[row["value"], *line] for row, line in zip(rows, lines, strict=True)],
        caption=(first["label"] or "").strip(),
    )


def _two_ways(cells: pl.DataFrame) -> Table:
    first = cells.row(0, named=True)
    rows = _labelled(_labelled(cells, "value"), "second_value").partition_by("value")
    whole = "all such deals, exactly" if first["deals"] is None else counted(first["deals"], "deal")
    return Table(
        ["", *rows[0]["second_value"], "All"],
        [
            [
                row["value"][0],
                *(percent(p, 2) for p in [*row["probability"], sum(row["probability"])]),
            ]
            for row in rows
        ],
        caption=(first["label"] or "").strip(),
        note=f"In percent of {whole}. Down: {first['expression']}. "
        f"Across: {first['second_expression']}.",
    )
