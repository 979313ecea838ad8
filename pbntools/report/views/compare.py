"""The page of `compare`: contracts or calls against each other."""

import re

from pbntools.analysis.choices.figures import Example
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.seats import SEATS, SIDE_NAMES, seat_name, side
from pbntools.commands.compare import CompareAnswer
from pbntools.report import choices
from pbntools.report.diagram import call_text, contract_text, result_text
from pbntools.report.document import Columns, Document, Table
from pbntools.report.wording import give_or_take, share_and_span


def view(answer: CompareAnswer) -> Document:
    frame, ranking = answer.frame, answer.ranking
    named = [_named(choice) for choice in frame["choice"]]
    rows = frame.rows(named=True)

    def outcome(example: Example, which: int) -> str:
        contract, choice = example.contracts[which], example.choices[which]
        fate = contract_text(contract, example.declarers[which])
        if contract != PASSED_OUT:
            fate += f" {result_text(contract, example.tricks[which])}"
        return fate if ":" in rows[choice]["choice"] else f"{named[choice]}: {fate}"

    marks = ["†" if is_mixed else "" for is_mixed in answer.both_declare()]
    makes = map(share_and_span, frame["makes"], frame["makes_low"], frame["makes_high"])
    columns: Columns = {
        "Choice": named,
        "Makes, %": map(str.__add__, makes, marks),
        "Tricks": map(str.__add__, (give_or_take(row, "tricks", 2) for row in rows), marks),
        "Score": (give_or_take(row, "score", 0, signed=True) for row in rows),
    }
    blocks = [*choices.opening(ranking, named, frame), choices.table(rows, columns, _note(answer))]
    if reached := [
        [name, _named(row["contracts"]).replace("Pass", "passed out")]
        for name, row in zip(named, rows, strict=True)
        if ":" not in row["choice"]
    ]:
        blocks.append(Table(["Call", "Where it most often ends"], reached, text_columns=(0, 1)))
    blocks += choices.examples(ranking, named, outcome)
    title = "Which is better?" if len(rows) > 1 else "How does it fare?"
    return Document(title, blocks, choices.subtitle(ranking))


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
    return " ".join([*said, choices.method(ranking, frame)])


def _named(text: str) -> str:
    """Write `4S:N` as `4♠ by North`."""
    return re.sub(":(.)", lambda seat: f" by {seat_name(SEATS.index(seat[1]))}", call_text(text))
