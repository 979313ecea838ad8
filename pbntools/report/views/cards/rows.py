"""A row for each card."""

from collections.abc import Iterator

from pbntools.analysis.answer import MOST_ROWS_SHOWN
from pbntools.commands.cards import CardsAnswer
from pbntools.core.schema import MODEL
from pbntools.core.words import counted
from pbntools.report.document import Block, Cell, Columns, Document, Paragraph, Table
from pbntools.report.records_command import command_for_cards
from pbntools.report.views.cards.account import HINDSIGHT, account_blocks
from pbntools.report.wording import NO_CARDS, UNKNOWN, Values, card_text, decimal


def view(answer: CardsAnswer) -> Document:
    rows = answer.frame.head(MOST_ROWS_SHOWN).to_dicts()
    if not rows:
        return Document("The play", [Paragraph(NO_CARDS)])
    which = counted(answer.count, "card")
    if len(rows) < answer.count:
        which = f"The first {len(rows):,} of {answer.count:,} cards; a CSV has them all"
    return Document("The play", list(_blocks(answer, rows)), which)


def _blocks(answer: CardsAnswer, rows: list[Values]) -> Iterator[Block]:
    columns: Columns = {
        "Record": [str(row["record"]) for row in rows],
        "Board": [row["board"] or UNKNOWN for row in rows],
        "Trick": [str(row["trick"]) for row in rows],
        "Seat": [row["seat"] for row in rows],
        "Role": [row["role"] + (" (model)" if row["origin"] == MODEL else "") for row in rows],
        "Card": [card_text(row["card"]) for row in rows],
        "Action": [row["action"] + (", won" if row["won"] else "") for row in rows],
    }
    note = "Records are counted from 0. The opening leader's partner is “third”."
    if is_solved := "dd_cost" in answer.frame:
        columns["DD"] = [decimal(row["dd_tricks"], 0) for row in rows]
        columns["Cost"] = [_cost(row["dd_cost"]) for row in rows]
        note += f" DD is declarer's tricks, double dummy, after the card. {HINDSIGHT}"
    yield Table.from_columns(columns, note=note, text_columns=(1, 3, 4, 5, 6))
    yield from command_for_cards(answer, solve=is_solved)
    yield from account_blocks(answer)


def _cost(tricks: int | None) -> Cell:
    return Cell("") if tricks == 0 else Cell(decimal(tricks, 0))
