"""The tables of the splits page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from pbntools.bridge.seats import PARTNER, SEAT_NAMES, clockwise
from pbntools.report.document import Cell, Row, Table
from pbntools.report.views.splits.panels import (
    Section,
    SplitPanel,
    SuitLine,
    Values,
    evenest_columns,
    evenest_heading,
    is_marked,
    split_names,
    suit_name,
)
from pbntools.report.views.splits.sentences import PLAYERS, comparison_note, thin_note
from pbntools.report.wording import UNKNOWN, decimal, p_text, percent, signed, span

# With more groups than this, a comparison shows their pooled suits alone.
_MOST_GROUPS_BY_SUIT = 4
_SUIT_ORDER = ("M", "oM", "S", "H", "m", "om", "D", "C", "x", "y", "z", "unbid", "Trumps")


def frequencies(panel: SplitPanel, address: Callable[[str, str], str] = lambda *_: "") -> Table:
    """`address` gives the link to the cases of a suit and a split, or a number missing."""

    def observed(split: Values) -> Cell:
        link = address(split["suit"], f"{split['lho']}-{split['rho']}") if split["observed"] else ""
        return Cell(percent(split["observed"]), span(split["low"], split["high"]), link=link)

    def cases(line: SuitLine) -> Cell:
        return Cell(_cases(line), link=address(line.even["suit"], str(line.even["missing"])))

    caption = f"{_estimate([panel])}ow often each split occurs, in percent, with 95% intervals"
    table = _by_suit(panel, cases, observed, caption)
    return replace(table, rows=[*table.rows, _theory(panel.main, before=1)])


def deviations(panel: SplitPanel) -> Table:
    def deviation(split: Values) -> Cell:
        return Cell(signed(split["deviation"]), marked=is_marked(split["p_adjusted"]))

    starred = any(is_marked(split["p_adjusted"]) for line in panel.lines for split in line.splits)
    caption = f"{'Model' if panel.is_model else 'Observed'} minus theory, in percentage points"
    note = ("* More than chance would explain. " * starred + thin_note(panel)).strip()
    return replace(_by_suit(panel, _cases, deviation, caption), note=note)


def _by_suit(
    panel: SplitPanel,
    cases: Callable[[SuitLine], str | Cell],
    cell: Callable[[Values], Cell],
    caption: str,
) -> Table:
    missing = panel.about["missing"]
    return Table(
        ["Suit", "Cases", *split_names(missing)],
        [_row(line, [cases(line), *map(cell, line.splits)]) for line in panel.lines],
        caption=caption,
        accent=evenest_columns(missing, after=2),
        stacks=missing > 6,
        only="page",
    )


def compact(panel: SplitPanel) -> Table:
    """Both tables in one, for 80 columns."""
    missing = panel.about["missing"]
    rows = [
        Row(
            [
                line.name + " trumps" * line.even["trump"] + "†" * line.even["thin"],
                _cases(line),
                *(
                    Cell(percent(s["observed"]), marked=is_marked(s["p_adjusted"]))
                    for s in line.splits
                ),
                signed(line.even["deviation"]),
                span(line.even["low"], line.even["high"]),
            ],
            _tone(line),
        )
        for line in panel.lines
    ]
    even = evenest_heading(missing)
    note = thin_note(panel)
    return Table(
        ["Suit", "Cases", *split_names(missing), f"{even}\ngap", f"{even}\ninterval"],
        [*rows, _theory(panel.main, before=1, after=2)],
        note=note and f"† {note}",
        accent=evenest_columns(missing, after=2),
        only="terminal",
    )


def comparison(panels: Sequence[SplitPanel], *, only: Literal["page", "terminal"]) -> Table:
    """The groups side by side. Here a star marks a difference between them, not from theory."""
    missing, on_page = panels[0].about["missing"], only == "page"
    suits = [panels[0].main.even["suit"]]
    if len(panels) <= _MOST_GROUPS_BY_SUIT:
        suits += [line.even["suit"] for panel in panels for line in panel.lines]

    rows = []
    for suit in dict.fromkeys(suits):
        lines = [(p, line) for p in panels for line in p.lines if line.even["suit"] == suit]
        rows.append(Row([lines[0][1].name + " (trumps)" * lines[0][1].even["trump"]], "heading"))
        for panel, line in lines:
            thin = line.even["thin"]
            cells = [
                Cell(panel.name, "thin" * thin) if on_page else panel.name + "†" * thin,
                _cases(line),
                *(
                    Cell(
                        percent(split["observed"]),
                        span(split["low"], split["high"]) * on_page,
                        is_marked(split.get("difference_p_adjusted")),
                    )
                    for split in line.splits
                ),
                signed(line.even.get("difference")),
                p_text(line.even.get("difference_p_adjusted")),
            ]
            rows.append(Row(cells, "thin" if thin else "plain"))
    even = evenest_heading(missing)
    return Table(
        ["", "Cases", *split_names(missing), f"{even}\ndiff.", "p"],
        [*rows, _theory(panels[0].main, before=1, after=2)],
        caption="How often each split occurs, in percent, with 95% intervals" * on_page,
        note=comparison_note(panels, thin_mark="" if on_page else "† "),
        accent=evenest_columns(missing, after=2),
        stacks=True,
        only=only,
    )


def overview(
    rows: Sequence[tuple[Section, SplitPanel]], *, only: Literal["page", "terminal"]
) -> Table:
    """Every auction's evenest split."""
    first, on_page = rows[0][1].about, only == "page"
    even = evenest_heading(first["missing"]).replace("\n", " ")
    mixed = not all(panel.is_model for _, panel in rows)

    def line(section: Section, panel: SplitPanel) -> Row:
        about = panel.about
        name = ": ".join(filter(None, [section.title, panel.name]))
        remarks = ["model"] * (mixed and panel.is_model and not panel.name.startswith("Model"))
        remarks += ["thin"] * about["thin"]
        cells = [
            Cell(name, ", ".join(remarks))
            if on_page
            else name + f" ({', '.join(remarks)})" * bool(remarks),
            f"{about['records']:,}",
            Cell(percent(about["observed"])),
            span(about["low"], about["high"]),
            Cell(signed(about["deviation"]), marked=is_marked(about["p_adjusted"])),
        ]
        return Row(cells, "thin" if about["thin"] else "plain")

    return Table(
        ["Auction", "Records", even, "95% interval", "Minus theory"],
        [line(section, panel) for section, panel in rows],
        caption=f"{_estimate([panel for _, panel in rows])}ow often the side suits split {even}, "
        f"in percent; theory says {percent(first['expected'])}",
        accent=[2],
        only=only,
    )


def hands(section: Section, panel: SplitPanel) -> Table:
    """One group's mean hands, in the suits that it has a row for with any number missing."""
    about = panel.about
    lines = (line for other in section.panels if other.name == panel.name for line in other.lines)
    means = {line.even["suit"]: (line.even, "length") for line in lines if not line.is_side}
    if about["player_trumps"] is not None and not any(v["trump"] for v, _ in means.values()):
        means[section.trumps or "Trumps"] = (about, "trumps")
    columns = [(suit_name(suit), *means[suit]) for suit in _SUIT_ORDER if suit in means]
    names = PLAYERS.get(about["relative_to"]) or _partnership(about["relative_to"])
    rows = [
        [
            name,
            decimal(about[f"{player}_hcp"]),
            *(decimal(values[f"{player}_{mean}"], 2) for _, values, mean in columns),
        ]
        for name, player in zip(
            (*names, "LHO", "RHO"), ("player", "partner", "lho", "rho"), strict=True
        )
    ]
    return Table(
        ["", "HCP", *(name for name, _, _ in columns)],
        rows,
        caption="Mean points and suit lengths",
        note=f"Over all the {'deals' if about['origin'] == 'model' else 'records'}, however the "
        "suits split. A suit has few cases when the defenders together usually hold far more "
        "or fewer of it.",
    )


def making(panels: Sequence[SplitPanel], *, only: Literal["page", "terminal"]) -> Table | None:
    """How often the contract makes, where records have been solved."""
    missing, rows = panels[0].about["missing"], []

    def cell(values: Values, kind: str) -> Cell:
        interval = span(
            values[f"{kind}_low"], values[f"{kind}_high"], 0 if only == "terminal" else 1
        )
        return Cell(percent(values[f"{kind}_makes"]), interval)

    for kind, title in (("dd", "Double dummy"), ("real", "As played")):
        solved = [panel for panel in panels if panel.about.get(f"overall_{kind}_cases")]
        if solved:
            rows.append(Row([title], "heading"))
        for panel in solved:
            for line in panel.lines if len(panels) == 1 and only == "page" else [panel.main]:
                overall = [
                    f"{line.even[f'overall_{kind}_cases']:,}",
                    cell(line.even, f"overall_{kind}"),
                ]
                rows.append(
                    Row(
                        [
                            line.name if len(panels) == 1 else panel.name,
                            *(overall if line is panel.main else ["", ""]),
                            *(cell(split, kind) for split in line.splits),
                        ]
                    )
                )
    if not rows:
        return None
    pooled = f", by the split of {panels[0].main.name.lower()}" * (len(panels) > 1)
    return Table(
        ["", "Solved", "Overall", *split_names(missing)],
        rows,
        caption=f"How often the contract makes, in percent, with 95% intervals{pooled}",
        note="Overall counts every solved record, however its suits split. "
        + "As played counts those of them that have a result. "
        * (len(rows) > 1 and any(panel.about.get("overall_real_cases") for panel in panels))
        + f"{UNKNOWN} means no such case.",
        accent=evenest_columns(missing, after=3),
        stacks=True,
        only=only,
    )


def _partnership(seat: str) -> tuple[str, str]:
    return seat.title(), SEAT_NAMES[clockwise(SEAT_NAMES.index(seat), PARTNER)].title()


def _estimate(panels: Sequence[SplitPanel]) -> str:
    return "A model's estimate of h" if all(panel.is_model for panel in panels) else "H"


def _row(line: SuitLine, cells: list[str | Cell]) -> Row:
    remarks = ["trumps"] * line.even["trump"] + ["thin"] * line.even["thin"]
    return Row([Cell(line.name, ", ".join(remarks)), *cells], _tone(line))


def _tone(line: SuitLine) -> Literal["thin", "total", "plain"]:
    return "thin" if line.even["thin"] else "total" if line.is_side else "plain"


def _cases(line: SuitLine) -> str:
    return f"{line.even['cases']:,}"


def _theory(line: SuitLine, *, before: int, after: int = 0) -> Row:
    expected = (percent(split["expected"]) for split in line.splits)
    return Row(["Theory", *[""] * before, *expected, *[""] * after], "theory")
