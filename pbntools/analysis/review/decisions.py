"""The decisions that a player made on a board, each with only what could then be seen."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbntools.analysis.advice.candidates import Candidates
from pbntools.board.board import Board, Position
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES

CALL, LEAD, CARD = KINDS = ("call", "lead", "card")
BIDDING, LEADS, DECLARER_PLAY, DEFENCE = AREAS = ("bidding", "leads", "declarer play", "defence")


@dataclass(frozen=True)
class Decision:
    """A judge is handed nothing else, so no hidden card can reach a verdict."""

    position: Position  # Just before the choice.
    kind: str
    chosen: int  # The code of a call, or of a card.
    alert: str | None = None  # What the player said of this call. It is empty for a bare alert.

    @property
    def number(self) -> int:
        """Return its place in the auction, or in the play, from 1."""
        return 1 + len(self.position.auction.calls if self.kind == CALL else self.position.played)

    @property
    def area(self) -> str:
        if self.kind == CARD:
            is_declarer = self.position.seat == self.position.auction.declarer
            return DECLARER_PLAY if is_declarer else DEFENCE
        return BIDDING if self.kind == CALL else LEADS

    def name(self, choice: int) -> str:
        """Spell one of its choices as the frames do."""
        return (CALLS if self.kind == CALL else CARD_NAMES)[choice]


def decisions_of(board: Board, seat: int) -> Iterator[Decision]:
    """Yield a player's calls, and the cards that had a choice. Declarer answers for dummy's."""
    if seat in board.unseen:
        return
    auction, alerts = board.auction, dict(board.auction.alerts)
    for turn, call in enumerate(auction.calls):
        if auction.seat_at(turn) == seat:
            position = board.seen_by(seat, calls=turn).to_score()
            yield Decision(position, CALL, call, alerts.get(turn))
    for turn, card in enumerate(board.played[: 1 if auction.dummy in board.unseen else None]):
        if board.chooser(turn) == seat:
            position = board.seen_by(seat, cards=turn).to_score()
            if len(Candidates.of(position, None)) > 1:
                yield Decision(position, CARD if turn else LEAD, card)
