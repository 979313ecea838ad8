"""The tables of the splits page."""

from collections.abc import Callable, Sequence
from typing import Literal

from pbntools.analysis.by_auction.split_frame import is_either_way
from pbntools.analysis.intervals import is_significant
from pbntools.bridge.seats import PARTNER, SEAT_NAMES, clockwise, seat_name
from pbntools.report.against_theory import digits_for, gap, is_starred, star_note
from pbntools.report.document import Cell, Columns, Row, Table
from pbntools.report.views.splits.panels import (
    Section,
    SplitPanel,
    SuitLine,
    evenest_columns,
    evenest_heading,
    split_names,
)
from pbntools.report.views.splits.sentences import PLAYERS, comparison_note, thin_note
from pbntools.report.wording import (
    UNKNOWN,
    Values,
    decimal,
    p_text,
    percent,
    span,
    suit_text,
    thousands,
)

# With more groups than this, a comparison shows their pooled suits alone.
_MOST_GROUPS_BY_SUIT = 4
_SUIT_ORDER = ("M", "oM", "S", "H", "m", "om", "D", "C", "x", "y", "z", "unbid", "Trumps")


def frequencies(panel: SplitPanel, address: Callable[[str, str], str] = lambda *_: "") -> Table:
    """Return how often each split occurs. `address` links a suit and a split to their cases."""
    missing, digits = panel.about["missing"], _digits([panel])

    def observed(split: Values) -> Cell:
        link = address(split["suit"], f"{split['lho']}-{split['rho']}") if split["observed"] else ""
        interval = span(split["low"], split["high"], digits)
        return Cell(percent(split["observed"], digits), interval, link=link)

    def row(line: SuitLine) -> Row:
        cases = Cell(_cases(line), link=address(line.even["suit"], str(missing)))
        return _row(line, [cases, *map(observed, line.splits)])

    return Table(
        ["Suit", "Cases", *split_names(missing)],
        [*map(row, panel.lines), _theory(panel.main, digits)],
        caption=f"{_how([panel])} often each split occurs, in percent, with 95% intervals",
        accent=evenest_columns(missing, after=2),
        stacks=missing > 6,
        only="page",
    )


def deviations(panel: SplitPanel) -> Table:
    """Return each split's gap from theory, and that of the two evenest if they are added up."""
    missing, digits = panel.about["missing"], _digits([panel])
    tested = [row for line in panel.lines for row in line.tested]
    either_way = [evenest_heading(missing)] if is_either_way(missing) else []
    return Table(
        ["Suit", "Cases", *split_names(missing), *either_way],
        [
            _row(line, [_cases(line), *(_gap(row, digits) for row in line.tested)])
            for line in panel.lines
        ],
        caption=f"{'Model' if panel.is_model else 'Observed'} minus theory, in percentage points",
        note=f"{star_note(tested, digits)} {thin_note(panel)}".strip(),
        accent=evenest_columns(missing, after=2),
        stacks=missing > 6,
        only="page",
    )


def _digits(panels: Sequence[SplitPanel]) -> int:
    """Return the decimals that keep each starred figure's interval clear of theory."""
    tested = (row for panel in panels for line in panel.lines for row in line.tested)
    return digits_for(filter(is_starred, tested))


def _gap(row: Values, digits: int) -> Cell:
    return Cell(gap(row["observed"], row["expected"], digits), marked=is_starred(row))


def compact(panel: SplitPanel) -> Table:
    """Return the frequencies and the deviations in one table, to fit 80 columns."""
    missing, digits, rows = panel.about["missing"], _digits([panel]), []
    for line in panel.lines:
        name = line.name + (" trumps" if line.even["trump"] else "") + _dagger(line)
        observed = (
            Cell(percent(split["observed"], digits), marked=is_starred(split))
            for split in line.splits
        )
        evenest = _gap(line.even, digits), span(line.even["low"], line.even["high"], digits)
        rows.append(Row([name, _cases(line), *observed, *evenest], _tone(line)))
    even = evenest_heading(missing)
    note = thin_note(panel)
    return Table(
        ["Suit", "Cases", *split_names(missing), f"{even}\ngap", f"{even}\ninterval"],
        [*rows, _theory(panel.main, digits)],
        note=note and f"† {note}",
        accent=evenest_columns(missing, after=2),
        only="terminal",
    )


def comparison(panels: Sequence[SplitPanel], *, only: Literal["page", "terminal"]) -> Table:
    """Return the groups side by side. A star marks a difference between them, not from theory."""
    missing, on_page = panels[0].about["missing"], only == "page"
    suits = [panels[0].main.even["suit"]]
    if len(panels) <= _MOST_GROUPS_BY_SUIT:
        suits += [line.even["suit"] for panel in panels for line in panel.lines]

    def observed(split: Values) -> Cell:
        interval = span(split["low"], split["high"]) if on_page else ""
        differs = is_significant(split.get("difference_p_adjusted"))
        return Cell(percent(split["observed"]), interval, differs)

    rows = []
    for suit in dict.fromkeys(suits):
        lines = [(p, line) for p in panels for line in p.lines if line.even["suit"] == suit]
        first = lines[0][1]
        rows.append(Row([first.name + (" (trumps)" if first.even["trump"] else "")], "heading"))
        for panel, line in lines:
            thin = line.even["thin"]
            cells = [
                Cell(panel.name, "thin" if thin else "") if on_page else panel.name + _dagger(line),
                _cases(line),
                *map(observed, line.splits),
                _difference(line.even),
                p_text(line.even.get("difference_p_adjusted")),
            ]
            rows.append(Row(cells, "thin" if thin else "plain"))
    even = evenest_heading(missing)
    return Table(
        ["", "Cases", *split_names(missing), f"{even}\ndiff.", "p"],
        [*rows, _theory(panels[0].main)],
        caption="How often each split occurs, in percent, with 95% intervals" if on_page else "",
        note=comparison_note(panels, thin_mark="" if on_page else "† "),
        accent=evenest_columns(missing, after=2),
        stacks=True,
        only=only,
    )


def _difference(even: Values) -> Cell:
    if even.get("difference") is None:
        return Cell(UNKNOWN)
    # Rounding undoes the error of the subtraction, which could tip the other row's last digit.
    other = round(even["observed"] - even["difference"], 12)
    return Cell(gap(even["observed"], other), marked=is_significant(even["difference_p_adjusted"]))


def overview(
    rows: Sequence[tuple[Section, SplitPanel]], *, only: Literal["page", "terminal"]
) -> Table:
    """Return a table of every auction's evenest split."""
    first, on_page = rows[0][1].about, only == "page"
    even = evenest_heading(first["missing"], " ")
    digits = digits_for(panel.about for _, panel in rows if is_starred(panel.about))
    mixed = not all(panel.is_model for _, panel in rows)

    def line(section: Section, panel: SplitPanel) -> Row:
        about = panel.about
        name = ": ".join(filter(None, [section.title, panel.name]))
        is_unmarked = mixed and panel.is_model and not panel.name.startswith("Model")
        remarks = _remarks(model=is_unmarked, thin=about["thin"])
        cells = [
            Cell(name, remarks) if on_page or not remarks else f"{name} ({remarks})",
            f"{about['records']:,}",
            Cell(percent(about["observed"], digits)),
            span(about["low"], about["high"], digits),
            _gap(about, digits),
        ]
        return Row(cells, "thin" if about["thin"] else "plain")

    return Table(
        ["Auction", "Records", even, "95% interval", "Minus theory"],
        [line(section, panel) for section, panel in rows],
        caption=f"{_how([panel for _, panel in rows])} often the side suits split {even}, "
        f"in percent; theory says {percent(first['expected'], digits)}",
        note=star_note((panel.about for _, panel in rows), digits),
        accent=[2],
        only=only,
    )


def hands(section: Section, panel: SplitPanel) -> Table:
    """Return one group's mean hands, in the suits that it has a row for with any number missing."""
    about = panel.about
    lines = (line for other in section.panels if other.name == panel.name for line in other.lines)
    means = {line.even["suit"]: (line.even, "length") for line in lines if not line.is_side}
    if about["player_trumps"] is not None and not any(v["trump"] for v, _ in means.values()):
        means[section.trumps or "Trumps"] = (about, "trumps")
    names = PLAYERS.get(about["relative_to"]) or _partnership(about["relative_to"])
    players = ("player", "partner", "lho", "rho")
    columns: Columns = {"": (*names, "LHO", "RHO")}
    columns["HCP"] = [decimal(about[f"{player}_hcp"]) for player in players]
    for suit in (suit for suit in _SUIT_ORDER if suit in means):
        values, mean = means[suit]
        columns[suit_text(suit)] = [decimal(values[f"{player}_{mean}"], 2) for player in players]
    return Table.from_columns(
        columns,
        caption="Mean points and suit lengths",
        note=f"Over all the {'deals' if about['origin'] == 'model' else 'records'}, however the "
        "suits split. A suit has few cases when the defenders together usually hold far more "
        "or fewer of it.",
    )


def making(panels: Sequence[SplitPanel], *, only: Literal["page", "terminal"]) -> Table:
    """Return how often the contract makes, for panels of which some have solved records."""
    missing, rows, digits = panels[0].about["missing"], [], 0 if only == "terminal" else 1

    def cell(values: Values, kind: str) -> Cell:
        interval = span(values[f"{kind}_low"], values[f"{kind}_high"], digits)
        return Cell(percent(values[f"{kind}_makes"]), interval)

    for kind, title in (("dd", "Double dummy"), ("real", "As played")):
        solved = [panel for panel in panels if panel.about.get(f"overall_{kind}_cases")]
        if solved:
            rows.append(Row([title], "heading"))
        for panel in solved:
            cases = thousands(panel.about[f"overall_{kind}_cases"])
            overall = cases, cell(panel.about, f"overall_{kind}")
            for line in panel.lines if len(panels) == 1 and only == "page" else [panel.main]:
                name = line.name if len(panels) == 1 else panel.name
                totals = overall if line is panel.main else ("", "")
                rows.append(Row([name, *totals, *(cell(split, kind) for split in line.splits)]))
    pooled = f", by the split of {panels[0].main.name.lower()}" if len(panels) > 1 else ""
    note = "Overall counts every solved record, however its suits split. "
    if any(panel.about.get("overall_real_cases") for panel in panels):
        note += "As played counts those of them that have a result. "
    return Table(
        ["", "Solved", "Overall", *split_names(missing)],
        rows,
        caption=f"How often the contract makes, in percent, with 95% intervals{pooled}",
        note=f"{note}{UNKNOWN} means no such case.",
        accent=evenest_columns(missing, after=3),
        stacks=True,
        only=only,
    )


def _partnership(seat: str) -> tuple[str, str]:
    return seat.title(), seat_name(clockwise(SEAT_NAMES.index(seat), PARTNER))


def _how(panels: Sequence[SplitPanel]) -> str:
    return "A model's estimate of how" if all(panel.is_model for panel in panels) else "How"


def _row(line: SuitLine, cells: list[str | Cell]) -> Row:
    remarks = _remarks(trumps=line.even["trump"], thin=line.even["thin"])
    return Row([Cell(line.name, remarks), *cells], _tone(line))


def _remarks(**words: bool) -> str:
    return ", ".join(word for word, applies in words.items() if applies)


def _dagger(line: SuitLine) -> str:
    return "†" if line.even["thin"] else ""


def _tone(line: SuitLine) -> Literal["thin", "total", "plain"]:
    return "thin" if line.even["thin"] else "total" if line.is_side else "plain"


def _cases(line: SuitLine) -> str:
    return f"{line.even['cases']:,}"


def _theory(line: SuitLine, digits: int = 1) -> Row:
    chances = (percent(split["expected"], digits) for split in line.splits)
    return Row(["Theory", "", *chances], "theory")
