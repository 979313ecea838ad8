"""The page of `advise`: the card to play, the reason, and every legal card ranked."""

from collections.abc import Iterator

import polars as pl

from pbntools.analysis.choices.figures import Ranking
from pbntools.analysis.choices.scales import SCALES
from pbntools.bridge.seats import SEATS, SIDE_NAMES, seat_name, side
from pbntools.commands.advise import ONE_PLAN, AdviceAnswer
from pbntools.report import choices, why
from pbntools.report.diagram import position_blocks
from pbntools.report.document import Block, Columns, Document, Paragraph
from pbntools.report.reasons import reason_blocks
from pbntools.report.wording import card_text, give_or_take, hedged_percent, share_and_span

_ONE_PLAN = (
    "After each card, declarer follows one plan on all the layouts that look alike so far, and so "
    "pays for any guess. The defenders see all the cards. A better plan may exist."
)
_DOUBLE_DUMMY = "Double dummy never misguesses later on, so a line that needs a guess is flattered."


def view(answer: AdviceAnswer) -> Document:
    frame, ranking = answer.frame, answer.ranking
    rows, scale = frame.rows(named=True), SCALES[frame["scoring"][0]]
    columns: Columns = {
        "Card": map(choices.equal_cards, frame["equals"]),
        "Makes, %": map(share_and_span, *frame.select("makes", "makes_low", "makes_high")),
        "Tricks": (give_or_take(row, "tricks", 2) for row in rows),
        "Experts, %": map(hedged_percent, frame["experts"]),
    }
    table = choices.table(rows, columns, _note(frame, ranking), scale)
    if ranking is None:
        named = [f"the {card_text(card)}" for card in frame["card"]]
        blocks = [*choices.opening(None, named, frame, scale), table]
    else:
        position = ranking.experiment.position
        blocks = [
            *position_blocks(position, ranking.experiment.reading),
            *_findings(frame, ranking),
        ]
        if answer.why:
            blocks += [why.reason(ranking, answer.why), table, *why.example(ranking, answer.why)]
        else:
            blocks.append(table)
        blocks += reason_blocks(position, answer.inference)
    how = "By one plan" if frame["method"][0] == ONE_PLAN else "Double dummy"
    return Document("Which card now?", blocks, choices.subtitle(ranking, how))


def _findings(frame: pl.DataFrame, ranking: Ranking) -> Iterator[Block]:
    position, first = ranking.experiment.position, frame.row(0, named=True)
    named = [f"the {card_text(card)}" for card in ranking.names]
    player, state = seat_name(position.seat), position.state
    verb = "play" if state.trick.shape[1] else "lead"
    source = "" if first["seat"] == SEATS[position.seat] else " from dummy"
    said = f"{player} should {verb} {named[ranking.best]}{source}."
    if frame.height == 1:
        said += " The legal cards are all equal." if " " in first["equals"] else " It is forced."
    if first["claims"]:
        left = "the last trick" if state.tricks_left == 1 else f"all {state.tricks_left} tricks"
        said += f" The rest can be claimed: {player} then takes {left}, however the cards lie."
    yield Paragraph(said, "finding")
    if frame.height > 1 and not first["claims"]:
        yield from choices.findings(ranking, named)


def _note(frame: pl.DataFrame, ranking: Ranking | None) -> str:
    ours = SIDE_NAMES[side(SEATS.index(frame["seat"][0]))]
    said = [f"Tricks are {ours}'s, on the whole board."]
    if frame.height > 1:
        first = "the first card" if ranking else "the card that was ranked first"
        said.append(f"IMPs are against {first}, and matchpoints against all the others.")
    said.append("Experts is how often the model of their play chooses a card of the row.")
    said.append(choices.method(ranking, frame))
    if frame["method"][0] == ONE_PLAN:
        said.append(_ONE_PLAN)
    elif frame["deals"][0] > 1 and not frame["claims"].any():
        said.append(_DOUBLE_DUMMY)
    return " ".join(said)
