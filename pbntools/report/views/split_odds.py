"""The exact odds of a split, for people."""

from collections.abc import Iterator

import polars as pl

from pbntools.commands.odds.split import SplitOddsAnswer
from pbntools.core.words import counted, listed
from pbntools.report import plots
from pbntools.report.chances import odds_percent
from pbntools.report.document import Block, Code, Document, Heading, Paragraph, Plot, Row, Table
from pbntools.report.plots import Canvas
from pbntools.report.wording import UNKNOWN, Values


def view(answer: SplitOddsAnswer) -> Document:
    rows = answer.frame.rows(named=True)
    first = rows[0]
    blocks: list[Block] = []
    if answer.named_cards is not None and answer.named_cards.height:
        blocks.append(_named_cards(answer.named_cards))
    if answer.evenest_splits is not None:
        blocks.append(_two_suits(answer.evenest_splits))
    blocks += _splits(rows)
    if "second_lho" not in first and "lho_cards" not in first:
        blocks.append(Plot(lambda canvas: _bars(canvas, rows), "The chance of each split."))
    if "working" in first:
        blocks += _working(rows)
    return Document(_title(first), blocks, _subtitle(first))


def _title(row: Values) -> str:
    if "lho_cards" in row:
        title = f"Missing {_all_cards(row)}"
    else:
        title = f"{counted(row['lho'] + row['rho'], 'card')} missing"
    if "second_lho" in row:
        title += f" in one suit, and {row['second_lho'] + row['second_rho']} in another"
    return title


def _all_cards(row: Values) -> str:
    return "".join(sorted(row["lho_cards"] + row["rho_cards"], key="AKQJT98765432x".index))


def _subtitle(row: Values) -> str:
    text = f"Exact odds. Vacant places: LHO {row['vacant_lho']}, RHO {row['vacant_rho']}."
    played = [
        f"{seat.upper()} has played {counted(row[f'seen_{seat}'], 'small card')}"
        for seat in ("lho", "rho")
        if row[f"seen_{seat}"]
    ]
    return f"{text} {listed(played)}." if played else text


def _label(row: Values, *, longer_first: bool = False) -> list[str]:
    """Return a row's name: a split or a layout, and then the second suit's split."""

    def split(lho: int, rho: int) -> str:
        return f"{max(lho, rho)}-{min(lho, rho)}" if longer_first else f"{lho}-{rho}"

    label = [split(row["lho"], row["rho"])]
    if "lho_cards" in row:
        hands = [row["lho_cards"] or "void", row["rho_cards"] or "void"]
        if longer_first:
            hands.sort(key=lambda held: (held == "void", -len(held), held))
        label = [" opposite ".join(hands) if longer_first else " – ".join(hands)]
    if "second_lho" in row:
        label.append(split(row["second_lho"], row["second_rho"]))
    return label


def _splits(rows: list[Values]) -> Iterator[Block]:
    named, two = "lho_cards" in rows[0], "second_lho" in rows[0]
    header = ["First suit", "Second suit"] if two else ["Layout" if named else "Split"]
    labels = range(len(header))
    either = {tuple(_label(row, longer_first=True)): row for row in rows if row["either_way"]}
    yield Table(
        [*header, "Chance", "Fraction"],
        [
            [*label, odds_percent(row["either_way"]), row["either_way_fraction"]]
            for label, row in sorted(either.items(), key=lambda item: -item[1]["either_way"])
        ],
        caption="Either way round",
        text_columns=labels,
        accent=[len(header)],
    )

    def line(row: Values) -> Row:
        ways = [f"{row['combinations']:,}"] if named else []
        if not row["probability"]:
            return Row([*_label(row), *ways, "impossible", UNKNOWN], "thin")
        return Row([*_label(row), *ways, odds_percent(row["probability"]), row["fraction"]])

    yield Table(
        [*header, *(["Ways"] if named else []), "Chance", "Fraction"],
        [line(row) for row in rows],
        caption="Each way round",
        note="LHO's cards come first, as they were dealt."
        + (" Ways counts the choices of small cards that a row stands for." if named else ""),
        text_columns=labels,
        accent=[len(header) + named],
    )


def _named_cards(cards: pl.DataFrame) -> Table:
    return Table(
        ["Card", "With LHO", "With RHO", "Singleton", "Drops in two", "Drops in three"],
        [[card, *map(odds_percent, chances)] for card, *chances in cards.iter_rows()],
        caption="Where each named card lies",
        note="A card is onside with LHO when your finesse is toward dummy, and with RHO when "
        "it is toward your hand. It drops in two rounds when it is singleton or doubleton.",
    )


def _two_suits(evenest: pl.DataFrame) -> Paragraph:
    chance = {name: odds_percent(value) for name, value in evenest.row(0, named=True).items()}
    return Paragraph(
        f"The first suit splits as evenly as it can {chance['first']} of the time, and the second "
        f"{chance['second']}. Both do {chance['both']} of the time, and at least one "
        f"{chance['either']}.",
        "finding",
    )


def _bars(canvas: Canvas, rows: list[Values]) -> None:
    axes = canvas.subplots()
    likeliest = max(row["probability"] for row in rows)
    bars = axes.bar(
        [_label(row)[0] for row in rows],
        [100 * row["probability"] for row in rows],
        color=[plots.BLUE if row["probability"] == likeliest else plots.GREY for row in rows],
    )
    crowded = plots.is_narrow(canvas) and len(rows) > 8
    axes.bar_label(bars, fmt="%.0f" if crowded else "%.1f", padding=2)
    axes.tick_params(axis="x", labelrotation=90 if crowded else 0)
    axes.set(xlabel="Cards with LHO and with RHO", ylabel="Percent")
    axes.margins(y=0.12)


def _working(rows: list[Values]) -> Iterator[Block]:
    first = rows[0]
    places, lho = first["vacant_lho"] + first["vacant_rho"], first["vacant_lho"]
    suit = "the suit's small cards" if "lho_cards" in first else "the missing cards"
    second = ", then from the second suit" if "second_lho" in first else ""
    is_narrowed = first["seen_lho"] or first["seen_rho"]
    yield Heading("The working")
    yield Paragraph(
        f"The defenders hold {places} unknown cards, and LHO is as likely to hold any {lho} "
        f"as any other {lho}. C(n,k) is the number of ways to choose k cards from n: "
        f"n! / (k! (n−k)!). For each row, count LHO's ways to choose from {suit}{second}, and then "
        "to fill the hand from the other suits. Multiply, and divide by the number of all hands"
        + (" that the cards seen leave possible." if is_narrowed else ".")
    )
    labels = [", ".join(_label(row)) + ":" for row in rows]
    width = max(map(len, labels))
    lines = (f"{label:{width}} {row['working']}" for label, row in zip(labels, rows, strict=True))
    yield Code("\n".join(lines))
