"""Errors as boards for a lesson, each stopped just before its decision."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pbntools.analysis.choices.scales import MATCHPOINTS
from pbntools.analysis.review.decisions import CALL
from pbntools.analysis.review.summary import Lesson
from pbntools.bridge.cards import CARD_NAMES
from pbntools.bridge.seats import seat_name
from pbntools.core.records import completed, holding_columns
from pbntools.core.schema import SCHEMA

_OF_A_FINISHED_AUCTION = ("auction", "auction_origin", "opener", "contract", "declarer")


def lesson_set(errors: Sequence[Lesson]) -> pl.DataFrame:
    """Return records numbered from 1, without names, with `Question` and `Answer` tags."""
    rows = [_row(number, error) for number, error in enumerate(errors, 1)]
    deals = np.array(
        [error.board.hindsight.board.given for error in errors if error.board.hindsight]
    )
    known = pl.DataFrame(rows, {name: SCHEMA[name] for name in rows[0]})
    return completed(known.with_columns(**holding_columns(deals)))


def _row(number: int, error: Lesson) -> dict[str, object]:
    record, decision = error.board.sitting.record, error.reviewed.decision
    position, judgement = decision.position, error.reviewed.judgement
    assert judgement is not None
    row = {name: record[name] for name in ("dealer", "vulnerable", *_OF_A_FINISHED_AUCTION)}
    if decision.kind == CALL:
        has_opened = any(position.auction.calls)
        row |= {"auction": position.auction.text or None, "contract": None, "declarer": None}
        row |= {"opener": record["opener"] if has_opened else None}
        row |= {} if position.auction.calls else {"auction_origin": None}
    played = [CARD_NAMES[card] for card in position.played]
    verb = "call" if decision.kind == CALL else "play"
    tags = {
        "Scoring": "MP" if error.reviewed.scale == MATCHPOINTS else "IMP",
        "Question": f"What should {seat_name(position.seat)} {verb} now?",
        "Answer": f"{decision.name(judgement.best)}, and not {decision.name(decision.chosen)}",
    }
    return row | {
        "event": "Lessons from a review",
        "board": str(number),
        "lead": played[0] if played else None,
        "play": " ".join(played) or None,
        "play_origin": record["play_origin"] if played else None,
        "tags": [{"name": name, "value": value, "text": None} for name, value in tags.items()],
    }
