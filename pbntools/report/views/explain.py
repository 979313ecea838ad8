"""The page of `explain`: each call's meaning, what each hand has shown, and the next call."""

from collections.abc import Iterator

import polars as pl

from pbntools.board.board import Position
from pbntools.bridge.cards import LENGTH, SUIT_SYMBOLS, points
from pbntools.bridge.seats import SEATS, seat_name
from pbntools.commands.explain import MEASURES, ExplainAnswer
from pbntools.core.schema import MODEL
from pbntools.report.diagram import call_text, position_blocks, with_name
from pbntools.report.document import Block, Document, Heading, Paragraph, Table
from pbntools.report.wording import Values, hedged_percent

_RANGES = (
    "A limit that a card or an alert states is given as stated. Any other is the model's, and "
    "holds 19 times in 20."
)
_CHANCES = "The chances are the model's, within the card. Calls under 2% are left out."
_VERBS = {"Pass": "pass", "X": "double", "XX": "redouble"}


def view(answer: ExplainAnswer) -> Document:
    made, coming = (
        answer.frame.filter(pl.col("chance").is_null() == null) for null in (True, False)
    )
    blocks = position_blocks(answer.position) if answer.position else []
    if coming.height:
        blocks += _next_call(coming, answer.position)
    if made.height:
        rows = [[_seat(row), *_called(row), row["source"]] for row in made.rows(named=True)]
        blocks += [
            Heading("The calls", 2),
            Table(["Seat", "Call", "Meaning", "From"], rows, text_columns=range(4)),
            Heading("What each hand has shown", 2),
            _shown(made),
        ]
    subtitle = f"With {answer.systems}" if answer.systems else ""
    return Document("What do the calls mean?", blocks, subtitle)


def _next_call(coming: pl.DataFrame, position: Position | None) -> Iterator[Block]:
    rows = coming.rows(named=True)
    best = rows[0]
    deed = _VERBS.get(best["call"], f"bid {call_text(best['call'])}")
    said = f"{_seat(best)} would {'' if best['chance'] > 0.9 else 'most likely '}{deed}"
    if position:
        hand = position.given[SEATS.index(best["seat"])]
        lengths = "=".join(map(str, LENGTH[hand].tolist()))
        said = f"With {points(hand)} HCP and {lengths} shape, {said}"
    why = "No agreement covers that, so it is the model's judgement."
    if best["origin"] != MODEL:
        why = f"The hand fits its meaning: {best['meaning']}."
    yield Paragraph(f"{said}. {why}", "finding")
    lines = [
        [_called(row)[0], hedged_percent(row["chance"]), _called(row)[1], row["source"]]
        for row in rows
    ]
    header = ["Next call", "Chance, %", "It would show", "From"]
    yield Table(header, lines, note=_CHANCES, text_columns=(0, 2, 3))


def _called(row: Values) -> tuple[str, str]:
    return call_text(row["call"]), with_name(row["name"], row["meaning"])


def _shown(made: pl.DataFrame) -> Table:
    def span(row: Values, name: str) -> str:
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return str(low) if low == high else f"{low}–{high}"

    latest = made.group_by("seat", maintain_order=True).last().rows(named=True)
    rows = [[_seat(row), *(span(row, name) for name in MEASURES)] for row in latest]
    return Table(["", "HCP", *SUIT_SYMBOLS], rows, note=_RANGES)


def _seat(row: Values) -> str:
    return seat_name(SEATS.index(row["seat"]))
