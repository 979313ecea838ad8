"""The frame that has a row for each card."""

import polars as pl

from pbntools.analysis.card_play.facts import CardFacts, Mask
from pbntools.analysis.card_play.groups import LABELS
from pbntools.analysis.card_play.plays import ROW, origin
from pbntools.bridge.seats import SEAT_NAMES
from pbntools.query.card_words import SOLVED_WORDS
from pbntools.query.conditions import CardFact

COLUMNS = ("board", *SEAT_NAMES)  # Those of the records that it reads, beside the play's.


def card_rows(facts: CardFacts, chosen: Mask, *, is_solved: bool) -> pl.DataFrame:
    def numbers(*names: str) -> dict[str, pl.Series]:
        return {name: facts.series(CardFact(name, 0), pl.Int8) for name in names}

    def labels(*keys: str) -> dict[str, pl.Series]:
        return {key: LABELS[key](facts).cast(pl.String) for key in keys}

    of_records = facts.plays.records.select(pl.col(ROW).cast(pl.Int64), "board", origin())
    record, board, whose = of_records[facts.rows]
    columns = {
        "record": record,
        **numbers("number", "trick", "turn"),
        **labels("seat", "role", "card", "action"),
        "won": facts.series(CardFact("won", 1), pl.Boolean),
        "board": board,
        **labels("player"),
        "origin": whose,
        **(numbers(*SOLVED_WORDS) if is_solved else {}),
    }
    return pl.DataFrame(columns).filter(chosen)
