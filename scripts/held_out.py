"""Other scripts take from here the experts' boards that the model never saw, and their scoring."""

import argparse
import os
import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

import pbntools
from pbntools.board.board import Auction
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import NO_CALL
from pbntools.bridge.cards import (
    CARD_NAMES,
    CARDS,
    LENGTH,
    NO_CARD,
    SUITS,
    hand_text,
    holds,
    keys_however_turned,
)
from pbntools.bridge.seats import LHO, NORTH, PARTNER, SEAT_NAMES, SEATS, clockwise
from pbntools.core.records import blocks, holdings
from pbntools.models.training_data import HELD_OUT, TrainingBoards, boards
from pbntools.query.selection import Selection

ARCHIVES = ("vugraph.zip", "tournaments.zip", "championships.zip")

# A line of a report, and whether it meets its target: None if it has none.
Finding = tuple[str, bool | None]


@dataclass(frozen=True)
class PlayedBoard:
    """A board that experts played, turned so that North deals."""

    deal: np.ndarray
    calls: str
    vulnerable: str
    contract: int
    declarer: int
    lead: str
    play: tuple[str, ...] = ()

    @property
    def leader(self) -> int:
        return clockwise(self.declarer, LHO)

    def seen_by(self, *seats: int) -> dict:
        """Return the keywords of the position in which these seats' hands are seen."""
        hands = [f"{SEAT_NAMES[seat]} {hand_text(self.deal[seat])}" for seat in seats]
        return {"hand": hands, "dealer": "N", "calls": self.calls, "vulnerable": self.vulnerable}

    def seat_of(self, view: str) -> int:
        """Return the seat of the `declarer`, the `leader`, `dummy` or `third hand`."""
        return clockwise(self.declarer, ("declarer", "leader", "dummy", "third hand").index(view))

    def position(self, view: str, after: int | None = None) -> dict:
        """Return the keywords of a view: by default the leader's before the lead, others' after."""
        if after is None and view == "leader":
            return self.seen_by(self.leader)
        play = self.lead if after is None else " ".join(self.play[:after])
        return self.seen_by(*dict.fromkeys(map(self.seat_of, (view, "dummy")))) | {"play": play}


def read_boards(archives: list[Path]) -> TrainingBoards:
    """Return all the boards that `train` takes from the archives."""
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        return boards(Selection().apply(pbntools.scan(archives)))[0]


def sample(played: TrainingBoards, count: int, seed: int, *, cards: int = 0) -> list[PlayedBoard]:
    """Return held-out boards with a lead and at least so many `cards`, each on a different deal."""
    is_long = (played.plays != NO_CARD).sum(axis=1) >= cards
    rows = np.flatnonzero(played.held_out & (played.leads != NO_CARD) & is_long)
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
            tuple(CARD_NAMES[card] for card in play if card != NO_CARD),
        )
        for deal, auction, (we, they), lead, play in zip(
            chosen.deals,
            auctions,
            chosen.vulnerable.astype(int),
            chosen.leads,
            chosen.plays,
            strict=True,
        )
    ]


def played_records(archives: list[Path], count: int, seed: int) -> pl.DataFrame:
    """Return sound records of held-out deals, with a result and more than a trick of play."""
    is_sound = pl.col("problems").list.len() == 0
    is_whole = pl.all_horizontal(pl.col("auction", "vulnerable", "tricks", "deal").is_not_null())
    kept = []
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        for block in blocks(pbntools.scan(archives)):
            block = block.filter(is_sound, is_whole, pl.col("play").str.count_matches(" ") >= 4)
            keyed = block.with_columns(key=keys_however_turned(holdings(block)))
            kept.append(keyed.filter(pl.col("key") % HELD_OUT == 0))
    shuffled = pl.concat(kept).sample(fraction=1, shuffle=True, seed=seed)
    return shuffled.unique("key", keep="first", maintain_order=True).head(count).drop("key")


def located(board: PlayedBoard, view: str, after: int | None = None, **options) -> pl.DataFrame:
    """Return `locate`'s rows for cards and one hand's lengths, with what `happened` and `seconds`.

    That hand is the first unseen one on the player's left.
    """
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        frame = pbntools.locate(
            **board.position(view, after), seed=1, **{"system": "any"} | options
        )
    seconds = time.perf_counter() - start
    margin = frame.select(((pl.col("high") - pl.col("low")) / 2).max()).item()
    to_the_left = (SEATS[clockwise(board.seat_of(view), steps)] for steps in (LHO, PARTNER))
    first = next(seat for seat in to_the_left if seat in frame["seat"])
    frame = frame.filter(
        (pl.col("kind") == "card") | (pl.col("seat") == first), pl.col("hcp").is_null()
    )

    def happened(seat: str, card: str | None, suit: str, length: int | None) -> bool:
        hand = board.deal[SEATS.index(seat)]
        return holds(hand, CARDS[card]) if card else bool(LENGTH[hand[SUITS.index(suit)]] == length)

    facts = frame.select("seat", "card", "suit", "length").iter_rows()
    return frame.with_columns(
        happened=pl.Series([happened(*fact) for fact in facts]), seconds=seconds, margin=margin
    )


def mean_and_error(cases: pl.DataFrame, column: str) -> tuple[float, float]:
    """Return a column's mean, and a standard error that allows for rows of the same `board`."""
    mean = cases[column].mean()
    by_board = cases.group_by("board").agg((pl.col(column) - mean).sum())[column]
    return mean, (by_board**2).sum() ** 0.5 / cases.height


def calibration(rows: pl.DataFrame) -> Iterator[Finding]:
    """Set the chances that `located` stated beside what happened, in each fifth of the scale."""
    fifths = rows.group_by("kind", fifth=(pl.col("probability") * 5).floor().clip(0, 4)).agg(
        pl.len(), pl.col("probability", "happened").mean()
    )
    for kind, fifth, count, stated, seen in fifths.sort("kind", "fifth").iter_rows():
        yield (
            f"{kind}s, {fifth / 5:.0%} up: {count:,} chances, stated {stated:.1%}, "
            f"happened {seen:.1%}",
            abs(stated - seen) <= 0.03,
        )


def report(checks: object, parts: Iterable[str]) -> int:
    """Print the findings of these methods, and return 1 if any misses its target."""
    missed = False
    for part in parts:
        print(part)
        for line, met in getattr(checks, part)():
            print(f"  {'' if met is None else 'ok' if met else 'MISSED':7}{line}", flush=True)
            missed |= met is not None and not met
    return int(missed)


def parsed(parser: argparse.ArgumentParser, parts: list[str]) -> argparse.Namespace:
    """Read a check's command line: its own options, the archives' folder, parts and a model."""
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    if absent := [name for name in ARCHIVES if not (arguments.data / name).is_file()]:
        parser.error(f"there is no {absent[0]} in {arguments.data}")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the pool, which has a process for each core.
    arguments.parts = arguments.parts or parts
    return arguments
