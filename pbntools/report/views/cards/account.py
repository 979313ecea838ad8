"""Where the tricks went, between double dummy and the result."""

from collections.abc import Iterator

from pbntools.commands.cards import CardGroupsAnswer, CardsAnswer
from pbntools.core.schema import MODEL
from pbntools.core.words import counted
from pbntools.options.spelling import flags
from pbntools.query.conditions import Condition
from pbntools.report.document import Block, Heading, Paragraph, RecordsCommand, Row, Table
from pbntools.report.records_command import show_command
from pbntools.report.wording import Values, give_or_take

HINDSIGHT = (
    "Costs are double dummy, with all four hands in view. A card that cost a trick need not have "
    "been an error, and the transcriber's slips are among them."
)


def account_blocks(answer: CardsAnswer | CardGroupsAnswer) -> Iterator[Block]:
    for row in () if answer.account is None else answer.account.to_dicts():
        yield Heading("The whole boards", badge="model" if row["origin"] == MODEL else "")
        yield Paragraph(
            f"On {counted(row['boards'], 'board')} the opening lead gave away {row['lead']:.2f} "
            f"tricks a board, declarer {row['declarer']:.2f}, and the later defence "
            f"{row['defence']:.2f}.",
            "finding",
        )
        yield _table(row)
        if row["claimed_more"] or row["claimed_fewer"]:
            yield Paragraph(
                f"The claim, or the result as recorded, gave declarer more tricks than were there "
                f"on {counted(row['claimed_more'], 'board')}, and fewer on "
                f"{row['claimed_fewer']:,}. No card is charged with those."
            )
            yield from _command_for_claims(answer)


def _table(row: Values) -> Table:
    def figure(step: str, *, signed: bool = True) -> str:
        return give_or_take(row, step, 2, signed=signed)

    lost = {
        name: row[name] and -row[name] for name in ("declarer", "declarer_low", "declarer_high")
    }
    lost["declarer_low"], lost["declarer_high"] = lost["declarer_high"], lost["declarer_low"]
    rows = [
        Row(["Double dummy, before the lead", figure("double_dummy", signed=False)]),
        Row(["Given by the opening lead", figure("lead")]),
        Row(["Given by the later defence", figure("defence")]),
        Row(["Given away by declarer", give_or_take(lost, "declarer", 2, signed=True)]),
        Row(["Claimed beyond what was there", figure("claim")]),
        Row(["At the table", figure("result", signed=False)], "total"),
    ]
    note = (
        "These are the boards that have a chosen card and a result, and whose play is recorded to "
        "its end or to a claim. All their cards count here."
    )
    return Table(["Declarer's tricks", "A board"], rows, note=note)


def _command_for_claims(answer: CardsAnswer | CardGroupsAnswer) -> Iterator[Block]:
    pattern, where = answer.selection.pattern, answer.selection.where
    words = show_command(answer, pattern.text if pattern else None, solve=True)
    # A condition on cards would have to hold for the last card too.
    if words and not (isinstance(where, Condition) and where.is_about_cards):
        words += flags(by="dd_claim != 0", group="yes")
        yield RecordsCommand([words], "For those boards, run this beside the files", only="page")
