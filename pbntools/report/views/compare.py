"""Contracts or calls against each other."""

import re

from pbntools.analysis.choices.figures import Example
from pbntools.analysis.choices.verdicts import WORSE
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.seats import SEATS, SIDE_NAMES, side
from pbntools.commands.compare import CompareAnswer
from pbntools.report import choices
from pbntools.report.diagram import call_text, contract_text, result_text
from pbntools.report.document import Block, Document, Row, Table
from pbntools.report.wording import give_or_take, seat_text, share_and_span


def view(answer: CompareAnswer) -> Document:
    frame, ranking = answer.frame, answer.ranking
    named = [_named(choice) for choice in frame["choice"]]
    rows, both_declare = frame.rows(named=True), answer.both_declare()

    def outcome(example: Example, which: int) -> str:
        contract, choice = example.contracts[which], example.choices[which]
        fate = contract_text(contract, example.declarers[which])
        if contract != PASSED_OUT:
            fate += f" {result_text(contract, example.tricks[which])}"
        return fate if ":" in rows[choice]["choice"] else f"{named[choice]}: {fate}"

    table = Table(
        ["Choice", "Makes, %", "Tricks", "Score", "IMPs", "MPs, %", "At IMPs"],
        [
            Row(
                [
                    name,
                    share_and_span(row["makes"], row["makes_low"], row["makes_high"])
                    + "†" * is_mixed,
                    give_or_take(row, "tricks", 2) + "†" * is_mixed,
                    give_or_take(row, "score", 0, signed=True),
                    give_or_take(row, "imps", 2, signed=True),
                    give_or_take(row, "matchpoints", 1, scale=100),
                    row["verdict"],
                ],
                "plain" if row["verdict"] == WORSE else "total",
            )
            for name, row, is_mixed in zip(named, rows, both_declare, strict=True)
        ],
        note=_note(answer),
        text_columns=(0, 6),
        stacks=True,
    )
    reached = [
        [name, _named(row["contracts"]).replace("Pass", "passed out")]
        for name, row in zip(named, rows, strict=True)
        if ":" not in row["choice"]
    ]
    blocks: list[Block] = [
        *choices.opening(ranking, named, frame),
        table,
        *[Table(["Call", "Where it most often ends"], reached, text_columns=(0, 1))]
        * bool(reached),
        *choices.examples(ranking, named, outcome),
    ]
    return Document(
        "Which is better?" if len(rows) > 1 else "How does it fare?",
        blocks,
        choices.subtitle(ranking),
    )


def _note(answer: CompareAnswer) -> str:
    frame, ranking = answer.frame, answer.ranking
    ours = (
        SIDE_NAMES[side(ranking.experiment.position.seat)] if ranking else "the side that chooses"
    )
    said = [f"Makes and tricks are declarer's. The rest is for {ours}."]
    if any(answer.both_declare()):
        said.append("† Of the contracts that the call leads to, ours and theirs together.")
    if frame["matchpoints"].count():
        first = "the first choice" if ranking else "the choice that was given first"
        said.append(f"IMPs are against {first}, and matchpoints against all the others.")
    if frame.height > 2:
        said.append("The IMPs between two others are not the difference of theirs.")
    return " ".join([*said, choices.method(ranking, frame["deals"][0])])


def _named(text: str) -> str:
    """`4S:N` as `4♠ by North`."""
    return re.sub(":(.)", lambda seat: f" by {seat_text(SEATS.index(seat[1]))}", call_text(text))
