"""Whether some deals look random: the verdict, its limits, and the tests behind it."""

from collections.abc import Iterator

import polars as pl

from pbntools.analysis.intervals import is_significant
from pbntools.commands.fairness import (
    CARDS,
    FREAKS,
    POINTS,
    REPEATED,
    REPEATS,
    SHAPE,
    SPLITS,
    FairnessAnswer,
)
from pbntools.core.words import counted, listed
from pbntools.options.spelling import option
from pbntools.report.chances import odds_percent
from pbntools.report.document import Block, Cell, Document, Heading, Paragraph, Row, Table
from pbntools.report.records_command import command_for_deals
from pbntools.report.views import fairness_plots
from pbntools.report.wording import UNKNOWN, Values, p_text, percent

_GROUPS = {POINTS: "Points", SHAPE: "Shape", SPLITS: "Splits", CARDS: "Where the cards lie"}
_MOST_LISTED = 10


def view(answer: FairnessAnswer) -> Document:
    furthest = pl.col("furthest") + pl.when(group=POINTS).then(pl.lit(" HCP")).otherwise(pl.lit(""))
    rows = answer.frame.with_columns(furthest).rows(named=True)
    title = "Do these deals look random?"
    if not rows or not rows[0]["deals"]:
        return Document(
            title, [Paragraph("There are no deals to test.", "finding"), *command_for_deals(answer)]
        )
    first = rows[0]
    blocks: list[Block] = [_verdict(rows)] if answer.has_every_test else []
    blocks += [*_limits(rows), *fairness_plots.overview(rows)]
    for group, heading in _GROUPS.items():
        if members := [row for row in rows if row["group"] == group]:
            blocks += [Heading(heading, only="page"), _page_table(members)]
            if answer.counts:
                blocks.append(fairness_plots.of_group(group, answer.counts, first["player"]))
    blocks.append(_terminal_table([row for row in rows if row["group"] != REPEATS]))
    blocks.append(
        Paragraph(
            "Adjusted p-values allow for the number of tests, and a star marks one under 0.05: "
            "up to one fair set in twenty earns a star somewhere. A test with no p-value had too "
            "few deals. A test of many values at once shows the share of those furthest out.",
            "note",
        )
    )
    blocks += _repeats([row for row in rows if row["group"] == REPEATS], answer.sharing)
    subtitle = (
        f"{counted(first['deals'], 'distinct deal')} in {counted(first['records'], 'record')}"
    )
    if first["player"]:
        subtitle += f", seen from the seat of {first['player']}"
    return Document(title, [*blocks, *command_for_deals(answer)], subtitle)


def _fails(test: Values) -> bool:
    return is_significant(test["p_adjusted"])


def _figure(test: Values, column: str) -> str:
    if test[column] is None:
        return UNKNOWN
    is_average = test["group"] == POINTS and test["df"] is None

    def written(name: str, more_digits: int) -> str:
        if is_average:
            return f"{test[name]:.{2 + more_digits}f}"
        return odds_percent(test[name], 1 + more_digits)

    # A figure that fails its test must not be printed as equal to the fair one.
    more = 0
    if _fails(test) and test["observed"] is not None:
        more = next((n for n in range(4) if written("observed", n) != written("expected", n)), 0)
    return written(column, more)


def _verdict(tests: list[Values]) -> Block:
    made = sum(test["p_value"] is not None for test in tests)
    failed = sorted(filter(_fails, tests), key=lambda test: test["p_value"])
    if not failed:
        text = f"Yes, as far as can be told: none of {made} tests finds more than chance explains."
        if low := sum(is_significant(test["p_value"]) for test in tests):
            text += (
                f" Taken alone, {low} of them would be significant, but among so many tests "
                "chance does that."
            )
        if any(test["group"] == REPEATS and test["statistic"] for test in tests):
            text += " But some deals are repeated: see below."
        return Paragraph(text, "finding")
    examples = listed([_failure(test) for test in failed[:3]])
    cause = (
        "A hand with 12 or 13 cards of a suit is nearly always a stand-in for a lost deal."
        if failed[0]["test"] == FREAKS
        else "That need not be the dealer's fault: deals that were shuffled by hand, made for a "
        "lesson or picked for their interest fail too."
    )
    return Paragraph(
        f"No: {len(failed)} of {made} tests {'finds' if len(failed) == 1 else 'find'} more than "
        f"chance explains{', among them' if len(failed) > 3 else ':'} {examples}. {cause}",
        "finding",
    )


def _failure(test: Values) -> str:
    if test["observed"] is None:
        return f"“{test['test']}”"
    which = f"{test['furthest']}: " if test["furthest"] else ""
    figures = f"{_figure(test, 'observed')}, where {_figure(test, 'expected')} is due"
    return f"“{test['test']}” ({which}{figures})"


def _limits(tests: list[Values]) -> Iterator[Block]:
    by_name = {test["test"]: test for test in tests if test["detectable"] is not None}
    biases = []
    whose = "the player's side" if tests[0]["player"] else "North-South"
    if side := by_name.get(f"Average HCP, {whose}"):
        biases.append(f"give one side an extra {side['detectable']:.2f} HCP a deal")
    shares = {"Balanced hands": "balanced hands", "5 missing cards split 3-2": "3-2 breaks"}
    for name, what in shares.items():
        if name in by_name:
            points = percent(by_name[name]["detectable"])
            biases.append(f"move the share of {what} by {points} percentage points")
    if biases:
        yield Paragraph(
            f"With {counted(tests[0]['deals'], 'deal')}, a bias could go unseen. To be "
            f"caught four times in five, a dealer would have to {listed(biases, 'or')}. It takes "
            "four times the deals to see half the bias."
        )


def _page_table(tests: list[Values]) -> Table:
    """Return the tests in three columns, so that they fit a phone."""

    def cells(test: Values) -> list[Cell]:
        fair = "" if test["expected"] is None else f"fair: {_figure(test, 'expected')}"
        alone = "" if test["p_value"] is None else f"alone: {p_text(test['p_value'])}"
        return [
            Cell(test["test"], f"furthest out: {test['furthest']}" if test["furthest"] else ""),
            Cell(_figure(test, "observed"), fair),
            Cell(p_text(test["p_adjusted"]), alone, marked=_fails(test)),
        ]

    rows = [Row(cells(test), "thin" if test["p_value"] is None else "plain") for test in tests]
    return Table(["Test", "Observed", "Adjusted p"], rows, accent=[2], only="page")


def _terminal_table(tests: list[Values]) -> Table:
    rows: list[list[str | Cell]] = [
        [
            test["test"] + (f" ({test['furthest']})" if test["furthest"] else ""),
            _figure(test, "observed"),
            _figure(test, "expected"),
            p_text(test["p_value"]),
            Cell(p_text(test["p_adjusted"]), marked=_fails(test)),
        ]
        for test in tests
    ]
    return Table(["Test", "Observed", "Fair", "p", "Adjusted"], rows, accent=[4], only="terminal")


def _repeats(counts: list[Values], shared: pl.DataFrame | None) -> Iterator[Block]:
    is_none = not any(count["statistic"] for count in counts)
    if is_none and len(counts) < len(REPEATED):
        return
    yield Heading("Repeated deals")
    if is_none:
        yield Paragraph("No deal turns up in two events, on two dates or as two boards.")
        return
    yield Paragraph(
        " ".join(f"{count['test']}: {count['statistic']:,.0f}." for count in counts)
        + " A fair dealer never repeats a deal, so these are boards used twice, boards shared by "
        "events that ran together, or records filed twice. Each was tested once, and "
        f"{option('repeats')} lists them."
    )
    if shared is not None:
        more = shared.height - _MOST_LISTED
        yield Table(
            ["Found in", "Deals"],
            [[_places(row), f"{row['deals']:,}"] for row in shared.head(_MOST_LISTED).to_dicts()],
            note=f"And {counted(more, 'more set')} of events." if more > 0 else "",
        )


def _places(shared: Values) -> str:
    places = [place or "an unnamed event" for place in shared["places"]]
    text = " · ".join(places[:4]) + (f" · and {len(places) - 4:,} more" if places[4:] else "")
    return text + (" (under different board numbers)" if shared["kind"] == "board" else "")
