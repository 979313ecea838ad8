"""Whether some deals look random: the verdict, its limits, and the tests behind it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import polars as pl

from pbntools.analysis.fairness import CARDS, POINTS, REPEATS, SHAPE, SPLITS, Examination
from pbntools.analysis.intervals import ALPHA
from pbntools.analysis.repeats import sharing
from pbntools.report.document import Block, Cell, Document, Heading, Medium, Paragraph, Row, Table
from pbntools.report.views import fairness_plots
from pbntools.report.wording import UNKNOWN, counted, listed, p_text, percent

Test = dict[str, Any]

_GROUPS = {POINTS: "Points", SHAPE: "Shape", SPLITS: "Splits", CARDS: "Where the cards lie"}
_MOST_LISTED = 10


def view(tests: pl.DataFrame, *, examination: Examination | None = None) -> Document:
    """With the `examination` that gave the tests, the page also plots the counts behind them."""
    rows = tests.rows(named=True)
    title = "Do these deals look random?"
    if not rows or not rows[0]["deals"]:
        return Document(title, [Paragraph("There are no deals to test.", "finding")])
    first = rows[0]
    blocks: list[Block] = [_verdict(rows), *_limits(rows), *fairness_plots.overview(rows)]
    for group, heading in _GROUPS.items():
        if members := [row for row in rows if row["group"] == group]:
            blocks += [Heading(heading, only="page"), _table(members, only="page")]
            if examination:
                blocks += fairness_plots.of_group(group, examination.census, first["player"])
    blocks.append(_table([row for row in rows if row["group"] != REPEATS], only="terminal"))
    blocks.append(
        Paragraph(
            "Adjusted p-values allow for the number of tests, and a star marks one under 0.05: "
            "up to one fair set in twenty earns a star somewhere. A test with no p-value had too "
            "few deals.",
            "note",
        )
    )
    blocks += _repeats([row for row in rows if row["group"] == REPEATS], examination)
    subtitle = (
        f"{counted(first['deals'], 'distinct deal')} in {counted(first['records'], 'record')}"
    )
    if first["player"]:
        subtitle += f", seen from the seat of {first['player']}"
    return Document(title, blocks, subtitle)


def _fails(test: Test) -> bool:
    return test["p_adjusted"] is not None and test["p_adjusted"] < ALPHA


def _figure(test: Test, column: str) -> str:
    if test[column] is None:
        return UNKNOWN
    return f"{test[column]:.2f}" if test["group"] == POINTS else percent(test[column]) + "%"


def _verdict(tests: list[Test]) -> Block:
    made = sum(test["p_value"] is not None for test in tests)
    failed = sorted(filter(_fails, tests), key=lambda t: (t["observed"] is None, t["p_value"]))
    if not failed:
        text = f"Yes, as far as can be told: none of {made} tests finds more than chance explains."
        if any(test["group"] == REPEATS and test["statistic"] for test in tests):
            text += " But some deals are repeated: see below."
        return Paragraph(text, "finding")
    examples = [
        f"“{test['test']}”"
        + (
            ""
            if test["observed"] is None
            else f" ({_figure(test, 'observed')}, where {_figure(test, 'expected')} is due)"
        )
        for test in failed[:3]
    ]
    return Paragraph(
        f"No: {len(failed)} of {made} tests {'finds' if len(failed) == 1 else 'find'} more than "
        f"chance explains{', among them' if len(failed) > 3 else ':'} {listed(examples)}. "
        "That need not be the dealer's fault: deals that were shuffled by hand, made for a lesson "
        "or picked for their interest fail too.",
        "finding",
    )


def _limits(tests: list[Test]) -> Iterator[Block]:
    by_name = {test["test"]: test for test in tests if test["detectable"] is not None}
    biases = []
    if side := by_name.get("Average HCP, North-South") or by_name.get(
        "Average HCP, the player's side"
    ):
        biases.append(f"gave one side an extra {side['detectable']:.2f} HCP a deal")
    for name, what in [
        ("Balanced hands", "balanced hands"),
        ("5 missing cards split 3-2", "3-2 breaks"),
    ]:
        if name in by_name:
            points = percent(by_name[name]["detectable"])
            biases.append(f"moved the share of {what} by {points} percentage points")
    if biases:
        yield Paragraph(
            f"What {counted(tests[0]['deals'], 'deal')} could not show: a dealer that "
            f"{listed(biases, 'or')} would be caught four times in five, and a smaller bias could "
            "well go unseen. It takes four times the deals to see half the bias."
        )


def _table(tests: list[Test], only: Medium) -> Table:
    def line(test: Test) -> Row:
        cells: list[str | Cell] = [
            test["test"],
            _figure(test, "observed"),
            _figure(test, "expected"),
            p_text(test["p_value"]),
            Cell(p_text(test["p_adjusted"]), marked=_fails(test)),
        ]
        return Row(cells, "thin" if test["p_value"] is None else "plain")

    header = ["Test", "Observed", "Fair", "p", "Adjusted"]
    return Table(header, [line(test) for test in tests], accent=[4], only=only)


def _repeats(counts: list[Test], examination: Examination | None) -> Iterator[Block]:
    if not counts:
        return
    yield Heading("Repeated deals")
    if not any(count["statistic"] for count in counts):
        yield Paragraph("No deal turns up in two events, on two dates or as two boards.")
        return
    yield Paragraph(
        " ".join(f"{count['test']}: {count['statistic']:,.0f}." for count in counts)
        + " A fair dealer never repeats a deal, so these are boards used twice, boards shared by "
        "events that ran together, or records filed twice. Each was tested once, and --repeats "
        "lists them."
    )
    if examination:
        shared = sharing(examination.repeats)
        more = shared.height - _MOST_LISTED
        yield Table(
            ["Found in", "Deals"],
            [
                [_places(row), f"{row['deals']:,}"]
                for row in shared.head(_MOST_LISTED).iter_rows(named=True)
            ],
            note=f"And {counted(more, 'more set')} of events." if more > 0 else "",
        )


def _places(shared: dict[str, Any]) -> str:
    places = [place or "an unnamed event" for place in shared["places"]]
    text = " · ".join(places[:4]) + (f" · and {len(places) - 4:,} more" if places[4:] else "")
    return text + (" (under different board numbers)" if shared["kind"] == "board" else "")
