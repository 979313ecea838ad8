"""Other scripts take from here the experts' boards that the model never saw, as positions."""

import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

import pbntools
from pbntools.board.board import Auction
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import NO_CALL
from pbntools.bridge.cards import CARD_NAMES, CARDS, LENGTH, NO_CARD, SUITS, hand_text, holds
from pbntools.bridge.seats import LHO, NORTH, PARTNER, SEAT_NAMES, SEATS, clockwise
from pbntools.models.training_data import TrainingBoards, boards
from pbntools.query.selection import Selection

ARCHIVES = ("vugraph.zip", "tournaments.zip", "championships.zip")


@dataclass(frozen=True)
class PlayedBoard:
    """A board that experts played, turned so that North deals."""

    deal: np.ndarray
    calls: str
    vulnerable: str
    contract: int
    declarer: int
    lead: str

    @property
    def leader(self) -> int:
        return clockwise(self.declarer, LHO)

    def seen_by(self, *seats: int) -> dict:
        """Return the keywords of the position in which these seats' hands are seen."""
        hands = [f"{SEAT_NAMES[seat]} {hand_text(self.deal[seat])}" for seat in seats]
        return {"hand": hands, "dealer": "N", "calls": self.calls, "vulnerable": self.vulnerable}

    def position(self, view: str) -> dict:
        """Return the keywords of the `leader`'s view, or of the `declarer`'s after the lead."""
        if view == "leader":
            return self.seen_by(self.leader)
        return self.seen_by(self.declarer, clockwise(self.declarer, PARTNER)) | {"play": self.lead}


def read_boards(archives: list[Path]) -> TrainingBoards:
    """Return all the boards that `train` takes from the archives."""
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        return boards(Selection().apply(pbntools.scan(archives)))[0]


def sample(played: TrainingBoards, count: int, seed: int) -> list[PlayedBoard]:
    """Return some held-out boards whose lead is known, each on a different deal."""
    rows = np.flatnonzero(played.held_out & (played.leads != NO_CARD))
    rows = np.random.default_rng(seed).permutation(rows)
    rows = rows[np.sort(np.unique(played.keys[rows], return_index=True)[1])][:count]
    chosen = played.only(rows)
    auctions = [
        Auction.of_calls(NORTH, tuple(row[row != NO_CALL].tolist())) for row in chosen.calls
    ]
    return [
        PlayedBoard(
            deal,
            auction.text,
            VULNERABILITIES[we + 2 * they],
            auction.contract,
            auction.declarer,
            CARD_NAMES[lead],
        )
        for deal, auction, (we, they), lead in zip(
            chosen.deals, auctions, chosen.vulnerable.astype(int), chosen.leads, strict=True
        )
    ]


def located(board: PlayedBoard, view: str, model: Path | None = None) -> pl.DataFrame:
    """Return `locate`'s rows for cards and LHO's lengths, with what `happened` and `seconds`."""
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        frame = pbntools.locate(**board.position(view), system="any", model=model, seed=1)
    seconds = time.perf_counter() - start
    margin = frame.select(((pl.col("high") - pl.col("low")) / 2).max()).item()
    lho = SEATS[clockwise(board.leader if view == "leader" else board.declarer, LHO)]
    frame = frame.filter(
        (pl.col("kind") == "card") | (pl.col("seat") == lho), pl.col("hcp").is_null()
    )

    def happened(seat: str, card: str | None, suit: str, length: int | None) -> bool:
        hand = board.deal[SEATS.index(seat)]
        return holds(hand, CARDS[card]) if card else bool(LENGTH[hand[SUITS.index(suit)]] == length)

    facts = frame.select("seat", "card", "suit", "length").iter_rows()
    return frame.with_columns(
        happened=pl.Series([happened(*fact) for fact in facts]), seconds=seconds, margin=margin
    )
