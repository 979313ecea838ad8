"""Who can open: the nine chances, and how slowly estimates of them settle."""

import textwrap

import polars as pl

from pbntools.analysis.intervals import is_significant
from pbntools.commands.odds.openings import OpeningsAnswer
from pbntools.core.words import counted, listed
from pbntools.report import plots
from pbntools.report.against_theory import gap
from pbntools.report.chances import odds_percent, one_in
from pbntools.report.document import Block, Cell, Columns, Document, Heading, Paragraph, Plot, Table
from pbntools.report.plots import Canvas
from pbntools.report.records_command import command_for_deals
from pbntools.report.wording import Values, percent, span

_COUNTS = {
    "shortness": "high cards plus 3, 2, 1 for a void, singleton, doubleton",
    "length": "high cards plus 1 for each card past a suit's fourth",
    "hcp": "high cards only",
}


def view(answer: OpeningsAnswer) -> Document:
    events = answer.frame.rows(named=True)
    first = events[0]
    rules = f"A hand opens with {first['threshold']} points or more: {_COUNTS[first['count']]}."
    observed = first["method"] == "observed"
    blocks: list[Block] = _observed(events) if observed else [_exact(events)]
    blocks += [
        Heading("How many deals does it take?", only="page"),
        Paragraph(
            "A few sessions say little. In 100 deals an estimate can be ten points out, and it "
            "takes 10,000 to bring that down to one. The nine events, and the idea of watching "
            "their estimates settle, are from Rachel Silverman's article The Bridge Gods (2018).",
            only="page",
        ),
        Plot(
            lambda canvas: _settling(canvas, events, answer.settling()),
            "In percent, as random deals are dealt: the running estimate (blue), its 95% interval "
            "(band) and the exact chance (dashed)."
            + (" Orange is what happened in these records, with its interval." if observed else ""),
            size=(7.6, 6.4),
            narrow_height=9.0,
        ),
        *command_for_deals(answer),
    ]
    return Document("Who can open?", blocks, rules)


def _exact(events: list[Values]) -> Table:
    return Table(
        ["Event", "Chance", "About"],
        [[e["event"], odds_percent(e["probability"]), one_in(e["probability"])] for e in events],
        note="Exact: counted over every possible deal.",
        accent=[1],
    )


def _observed(events: list[Values]) -> list[Block]:
    first = events[0]
    marked = [e["event"] for e in events if is_significant(e["p_adjusted"])]
    finding = f"In {counted(first['deals'], 'distinct deal')}, as {first['whose']} saw them, "
    if marked:
        finding += f"more than chance is at work in: {listed([f'“{name}”' for name in marked])}."
    else:
        finding += "no event is further from its exact chance than luck explains."
    columns: Columns = {
        "Event": (e["event"] for e in events),
        "Times": (Cell(f"{e['times']:,}", f"of {e['cases']:,}") for e in events),
        "Observed": (Cell(percent(e["probability"]), span(e["low"], e["high"])) for e in events),
        "Exact": (percent(e["expected"]) for e in events),
        "Deviation": (
            Cell(gap(e["probability"], e["expected"]), marked=e["event"] in marked) for e in events
        ),
    }
    table = Table.from_columns(
        columns,
        note="In percent, with 95% intervals. A star marks a deviation that is significant, "
        "allowing for the number of events. So an interval can leave out the exact chance and yet "
        "earn none.",
        accent=[2],
    )
    return [Paragraph(finding if first["deals"] else "There are no deals.", "finding"), table]


def _settling(canvas: Canvas, events: list[Values], estimates: pl.DataFrame) -> None:
    columns = 2 if plots.is_narrow(canvas) else 3
    rows = -(-len(events) // columns)
    for place, event in enumerate(events, start=1):
        axes = canvas.add_subplot(rows, columns, place)
        run = estimates.filter(event=event["event"])
        axes.fill_between(
            run["deals"], 100 * run["low"], 100 * run["high"], color=plots.BLUE, alpha=0.15, lw=0
        )
        axes.plot(run["deals"], 100 * run["probability"], color=plots.BLUE, linewidth=1.2)
        shown = []
        if (exact := event.get("expected", event["probability"])) is not None:
            axes.axhline(100 * exact, color=plots.INK, linestyle="--", linewidth=0.8)
            shown += [100 * exact - 20, 100 * exact + 20]
        if event.get("cases"):
            low, high = 100 * event["low"], 100 * event["high"]
            axes.vlines(event["deals"], low, high, color=plots.ORANGE)
            axes.plot(event["deals"], 100 * event["probability"], "o", color=plots.ORANGE, ms=4)
            shown += [low - 2, high + 2]
        axes.set(
            xscale="log", ylim=(max(min(shown, default=0), 0), min(max(shown, default=100), 100))
        )
        axes.set_title(textwrap.fill(event["event"], 22), fontsize=9)
        axes.locator_params(axis="y", nbins=4)
        axes.xaxis.set_major_formatter(lambda deals, _: f"{deals:,.0f}")
        axes.minorticks_off()
        axes.tick_params(labelsize=8)
    canvas.supxlabel("Deals", fontsize=9.5, color=plots.MUTED)
