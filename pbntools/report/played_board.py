"""The play of a whole board, trick by trick."""

from collections.abc import Iterator, Mapping, Sequence

from pbntools.analysis.card_play.boards import DrawnCard, DrawnPlay
from pbntools.bridge.cards import CARD_NAMES, CARDS
from pbntools.bridge.seats import SEATS
from pbntools.core.words import counted
from pbntools.report.document import Cell, Table
from pbntools.report.wording import card_text


def played_board(
    play: DrawnPlay, *, is_models: bool, marks: Mapping[int, str] | None = None
) -> Table:
    """Return a row for each trick, with its cards in the order played, as bridge books have it.

    Some cards may have `marks` after them, by their turns from 0.
    """
    cells = [_cell(card, (marks or {}).get(turn, "")) for turn, card in enumerate(play.cards)]
    tricks = [play.cards[first : first + 4] for first in range(0, len(play.cards), 4)]
    rows: list[list[str | Cell]] = [
        [
            f"{number}. {SEATS[trick[0].seat]}",
            *cells[4 * number - 4 : 4 * number],
            *[""] * (4 - len(trick)),
            _winner(trick),
        ]
        for number, trick in enumerate(tricks, 1)
    ]
    caption = "Played by a model, not by people" if is_models else ""
    header = ["Trick", "Lead", "2nd", "3rd", "4th", "Won"]
    return Table(header, rows, caption, " ".join(_notes(play)), text_columns=range(len(header)))


def _cell(card: DrawnCard, mark: str) -> Cell:
    text = card_text(CARD_NAMES[card.card]) + mark
    if card.is_asked_for:
        text = f"[{text}]"
    return Cell(f"{text} −{card.cost}" if card.cost else text, is_flagged=bool(card.cost or mark))


def _winner(trick: Sequence[DrawnCard]) -> str:
    return next((SEATS[card.seat] for card in trick if card.won), "")


def _notes(play: DrawnPlay) -> Iterator[str]:
    if play.is_cut_short:
        yield "The next card is a revoke, or is impossible or unknown."
    elif 1 < len(play.cards) < len(CARDS):
        yield "The rest was claimed, or not recorded."
    if any(card.is_asked_for for card in play.cards):
        yield "The cards asked for are in brackets."
    if play.double_dummy is None:
        return
    first, last = play.double_dummy
    if any(card.cost for card in play.cards):
        yield (
            f"Double dummy, declarer had {counted(first, 'trick')} before the lead, and {last} "
            "after these cards. A minus marks what a card cost its side."
        )
    else:
        yield f"Double dummy, declarer had {counted(first, 'trick')}, and no card cost one."
    if play.claim:
        more = "more" if play.claim > 0 else "fewer"
        yield f"The result gives declarer {abs(play.claim)} {more} than that."
