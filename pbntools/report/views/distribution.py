"""An exact distribution, and the observed one beside it."""

from pbntools.analysis.intervals import is_significant
from pbntools.commands.odds.table import DistributionAnswer
from pbntools.core.words import counted, listed
from pbntools.report import plots
from pbntools.report.against_theory import gap
from pbntools.report.chances import odds_percent, one_in
from pbntools.report.document import Block, Cell, Columns, Document, Medium, Paragraph, Plot, Table
from pbntools.report.plots import Axes
from pbntools.report.records_command import command_for_deals
from pbntools.report.wording import Values, percent, span

# The title, the name of a value, and what is counted.
_TABLES = {
    "hcp": ("High-card points in a hand", "HCP", "hand"),
    "side-hcp": ("High-card points of a side", "HCP", "deal"),
    "length": ("A hand's length in a suit", "Cards", "holding"),
    "pattern": ("Hand patterns", "Pattern", "hand"),
    "fit": ("A side's best fit", "Cards", "deal"),
}
_CHANCES = {"Chance": "probability", "Or fewer": "at_most", "Or more": "at_least"}
_FAINTEST_BAR = 0.001
_NO_STAR = "So an interval can leave out the exact chance and yet earn none."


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
        blocks = [figure, _exact_table(rows, name), *command_for_deals(answer)]
        return Document(title, blocks, "Exact odds")

    subtitle = f"{counted(first['deals'], 'distinct deal')}, looking at {first['whose']}"
    if case != "deal":
        subtitle += f": {counted(first['cases'], case)}"
    tables = _observed_table(rows, name, "page"), _observed_table(rows, name, "terminal")
    return Document(title, [_finding(rows), figure, *tables, *command_for_deals(answer)], subtitle)


def _exact_table(rows: list[Values], name: str) -> Table:
    columns: Columns = {name: (str(row["value"]) for row in rows)}
    for heading, key in _CHANCES.items():
        if key in rows[0]:
            columns[heading] = [odds_percent(row[key], 4) for row in rows]
    columns["About"] = (one_in(row["probability"]) for row in rows)
    return Table.from_columns(columns, text_columns=(), accent=[1])


def _observed_table(rows: list[Values], name: str, medium: Medium) -> Table:
    """Return the observed figures. On a page each interval stands beneath, to fit a phone."""

    def observed(row: Values) -> list[Cell]:
        share, interval = percent(row["observed"], 2), span(row["low"], row["high"], 2)
        return [Cell(share, interval)] if medium == "page" else [Cell(share), Cell(interval)]

    shown = [row for row in rows if row["count"] or row["probability"] >= 0.00005]
    unseen, interval = len(rows) - len(shown), ["Interval"] if medium == "terminal" else []
    return Table(
        [name, "Count", "Observed", *interval, "Exact", "Deviation"],
        [
            [
                str(row["value"]),
                f"{row['count']:,}",
                *observed(row),
                percent(row["probability"], 2),
                Cell(
                    gap(row["observed"], row["probability"], 2),
                    marked=is_significant(row["p_adjusted"]),
                ),
            ]
            for row in shown
        ],
        note="In percent, with 95% intervals. A star marks a deviation that is significant, "
        f"allowing for the number of rows. {_NO_STAR}"
        + (f" Not shown: {counted(unseen, 'rare value')} never seen." if unseen else ""),
        text_columns=(),
        accent=[2],
        only=medium,
    )


def _finding(rows: list[Values]) -> Block:
    marked = [row for row in rows if is_significant(row["p_adjusted"])]
    if not marked:
        return Paragraph("No row is further from the exact odds than chance explains.", "finding")
    ways = {
        "Too common": [str(row["value"]) for row in marked if row["deviation"] > 0],
        "Too rare": [str(row["value"]) for row in marked if row["deviation"] < 0],
    }
    found = " ".join(f"{way}: {listed(values)}." for way, values in ways.items() if values)
    return Paragraph(f"These deals differ from random ones by more than chance. {found}", "finding")


def _plotted(rows: list[Values]) -> list[Values]:
    return [r for r in rows if max(r["probability"], r.get("observed") or 0) >= _FAINTEST_BAR]


def draw(axes: Axes, rows: list[Values], name: str) -> None:
    """Draw the exact chances as bars, under the observed ones if there are any."""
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
