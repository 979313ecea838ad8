"""An exact distribution, and the observed one beside it."""

from typing import Any

from pbntools.analysis.intervals import ALPHA
from pbntools.commands.odds.table import DistributionAnswer
from pbntools.core.words import counted, listed
from pbntools.report import plots
from pbntools.report.chances import odds_percent, one_in
from pbntools.report.document import Axes, Block, Cell, Document, Medium, Paragraph, Plot, Table
from pbntools.report.records_command import command_for_deals
from pbntools.report.wording import percent, signed, span

Line = dict[str, Any]

# The title, the name of a value, and what is counted.
_TABLES = {
    "hcp": ("High-card points in a hand", "HCP", "hand"),
    "side-hcp": ("High-card points of a side", "HCP", "deal"),
    "length": ("A hand's length in a suit", "Cards", "holding"),
    "pattern": ("Hand patterns", "Pattern", "hand"),
    "fit": ("A side's best fit", "Cards", "deal"),
}
_FAINTEST_BAR = 0.001


def view(answer: DistributionAnswer) -> Document:
    title, name, case = _TABLES[answer.frame["table"][0]]
    rows = answer.frame.rows(named=True)
    first = rows[0]
    figure = Plot(
        lambda canvas: draw(canvas.subplots(), rows, name),
        "Bars are the exact chances"
        + (", and dots what was observed, with 95% intervals." if first.get("cases") else ".")
        + (" The rarest values are left out." if len(_plotted(rows)) < len(rows) else ""),
    )
    if not first.get("cases"):
        return Document(
            title, [figure, _exact_table(rows, name), *command_for_deals(answer)], "Exact odds"
        )

    subtitle = f"{counted(first['deals'], 'distinct deal')}, looking at {first['whose']}"
    if case != "deal":
        subtitle += f": {counted(first['cases'], case)}"
    tables = _observed_table(rows, name, "page"), _observed_table(rows, name, "terminal")
    return Document(title, [_finding(rows), figure, *tables, *command_for_deals(answer)], subtitle)


def _exact_table(rows: list[Line], name: str) -> Table:
    sums = {"Or fewer": "at_most", "Or more": "at_least"} if "at_most" in rows[0] else {}
    return Table(
        [name, "Chance", *sums, "About"],
        [
            [
                str(row["value"]),
                *(odds_percent(row[column], 4) for column in ("probability", *sums.values())),
                one_in(row["probability"]),
            ]
            for row in rows
        ],
        text_columns=(),
        accent=[1],
    )


def _observed_table(rows: list[Line], name: str, medium: Medium) -> Table:
    """A page puts each interval under its figure, to fit a phone. A terminal has room beside it."""

    def observed(row: Line) -> list[Cell]:
        share, interval = percent(row["observed"], 2), span(row["low"], row["high"], 2)
        return [Cell(share, interval)] if medium == "page" else [Cell(share), Cell(interval)]

    shown = [row for row in rows if row["count"] or row["probability"] >= 0.00005]
    unseen = len(rows) - len(shown)
    return Table(
        [name, "Count", "Observed", *["Interval"] * (medium == "terminal"), "Exact", "Deviation"],
        [
            [
                str(row["value"]),
                f"{row['count']:,}",
                *observed(row),
                percent(row["probability"], 2),
                Cell(signed(row["deviation"], 2), marked=row["p_adjusted"] < ALPHA),
            ]
            for row in shown
        ],
        note="In percent, with 95% intervals. A star marks a deviation that is significant, "
        "allowing for the number of rows."
        + (f" Not shown: {counted(unseen, 'rare value')} never seen." if unseen else ""),
        text_columns=(),
        accent=[2],
        only=medium,
    )


def _finding(rows: list[Line]) -> Block:
    marked = [row for row in rows if row["p_adjusted"] < ALPHA]
    if not marked:
        return Paragraph("No row is further from the exact odds than chance explains.", "finding")
    ways = {
        "Too common": [str(row["value"]) for row in marked if row["deviation"] > 0],
        "Too rare": [str(row["value"]) for row in marked if row["deviation"] < 0],
    }
    found = " ".join(f"{way}: {listed(values)}." for way, values in ways.items() if values)
    return Paragraph(f"These deals differ from random ones by more than chance. {found}", "finding")


def _plotted(rows: list[Line]) -> list[Line]:
    return [r for r in rows if max(r["probability"], r.get("observed") or 0) >= _FAINTEST_BAR]


def draw(axes: Axes, rows: list[Line], name: str) -> None:
    """Exact chances as bars, under the observed ones if there are any."""
    rows = _plotted(rows)
    values, observed = [row["value"] for row in rows], bool(rows and rows[0].get("cases"))
    chances = [100 * row["probability"] for row in rows]
    axes.bar(values, chances, color=plots.GREY if observed else plots.BLUE)
    if observed:
        low, seen, high = ([100 * row[key] for row in rows] for key in ("low", "observed", "high"))
        axes.vlines(values, low, high, color=plots.BLUE, linewidth=1)
        axes.plot(values, seen, "o", color=plots.BLUE, markersize=3)
    if name == "Pattern":
        axes.tick_params(axis="x", labelrotation=90, labelsize=8)
    elif values and isinstance(values[0], int):
        axes.locator_params(axis="x", integer=True)
    axes.set(xlabel=name, ylabel="Percent")
