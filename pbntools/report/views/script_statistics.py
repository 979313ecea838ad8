"""A script's averages and frequencies."""

from math import floor, log10

import polars as pl

from pbntools.commands.dealer import DealerAnswer
from pbntools.core.words import counted
from pbntools.report.document import Block, Columns, Document, Paragraph, Table
from pbntools.report.wording import UNKNOWN, Values, percent, span, thousands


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


def _finding(fitting: Values) -> str:
    chance = fitting["probability"]
    if chance == 1:
        deals = "" if fitting["deals"] is None else f" There are {fitting['deals']:,} here."
        return f"Every deal fits the condition.{deals}"
    digits = max(1, -floor(log10(chance)) + (2 if fitting["deals"] is None else 0))
    share = f"{percent(chance, digits)}% of"
    once = f", or 1 in {1 / chance:,.0f}" if chance < 0.05 else ""
    if fitting["deals"] is None:
        return f"By exact count, {share} deals fit the condition{once}."
    shuffles = counted(fitting["deals"], "shuffle")
    return f"The condition fits {fitting['count']:,} deals: {share} {shuffles}{once}."


def _name(row: Values) -> str:
    return str((row["label"] or "").strip() or row["expression"])


def _average(row: Values) -> list[str]:
    if row["mean"] is None:
        return [UNKNOWN]
    if row["method"] == "exact":
        return [f"{row['mean']:.4f}", "exact"]
    bounds = "" if row["low"] is None else f"{row['low']:z.2f} to {row['high']:z.2f}"
    return [f"{row['mean']:z.2f}", bounds]


def _labelled(cells: pl.DataFrame, column: str) -> pl.DataFrame:
    """Name the Low and High cells by their bounds, and drop them where they are empty."""
    _, least, *_ = values = cells[column].unique(maintain_order=True)
    is_idle = pl.col(column).is_in(["Low", "High"]) & (pl.sum("probability").over(column) == 0)
    names = {"Low": f"Under {least}", "High": f"Over {values[-2]}"}
    return cells.filter(~is_idle).with_columns(pl.col(column).replace(names))


def _one_way(cells: pl.DataFrame) -> Table:
    first, rows = cells.row(0, named=True), _labelled(cells, "value")
    columns: Columns = {first["expression"]: rows["value"]}
    if first["method"] == "exact":
        columns["Exact %"] = (percent(chance, 4) for chance in rows["probability"])
    else:
        columns["Deals"] = map(thousands, rows["count"])
        columns["%"] = (percent(chance, 2) for chance in rows["probability"])
        columns["95% interval"] = (span(low, high, 2) for low, high in rows["low", "high"].rows())
    return Table.from_columns(columns, caption=(first["label"] or "").strip())


def _two_ways(cells: pl.DataFrame) -> Table:
    first = cells.row(0, named=True)
    rows = _labelled(_labelled(cells, "value"), "second_value").partition_by("value")
    whole = "all such deals, exactly" if first["deals"] is None else counted(first["deals"], "deal")
    shares = {row["value"][0]: [*row["probability"], sum(row["probability"])] for row in rows}
    return Table(
        ["", *rows[0]["second_value"], "All"],
        [[value, *(percent(share, 2) for share in line)] for value, line in shares.items()],
        caption=(first["label"] or "").strip(),
        note=f"In percent of {whole}. Down: {first['expression']}. "
        f"Across: {first['second_expression']}.",
    )
