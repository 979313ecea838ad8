"""The columns that are read from tags which also stay in `tags`: the play, the pairs and so on."""

from collections.abc import Collection

import polars as pl

from pbntools.bridge.cards import CARD_NAMES, Holdings
from pbntools.bridge.contracts import Contracts
from pbntools.bridge.play import decode
from pbntools.bridge.seats import Seats
from pbntools.core.adjustments import artificial_scores
from pbntools.core.play_tags import read_leads, read_play
from pbntools.core.schema import MODEL, RECORDED
from pbntools.core.stored_tags import Tags

# Our own tags. `[PlayOrigin "model"]` marks cards that nobody played.
PLAY_ORIGIN, ADJUSTMENT = "PlayOrigin", "Adjustment"
BBO_SCORE = "BBOScore"  # A saved page's score for one side, and what it earned: `-100 12.50%`.
# By column, the tag that states it.
LABEL_TAGS = {
    "session": "Session",
    "section": "Section",
    "pair_ns": "PairNS",
    "pair_ew": "PairEW",
    "adjustment": ADJUSTMENT,
}
PLAY_COLUMNS = ("lead", "play", "play_origin")


def play_columns(
    tags: Tags,
    deals: Holdings,
    contracts: Contracts,
    declarers: Seats,
    wanted: Collection[str] = PLAY_COLUMNS,
) -> dict[str, pl.Series]:
    """Return `lead` and `play_origin`, and `play` if it is wanted."""
    leads = read_leads(tags, deals, contracts, declarers)
    columns = {"lead": pl.Series([None, *CARD_NAMES]).gather(leads + 1)}
    columns["play_origin"] = play_origins(tags).set(columns["lead"].is_null(), None)
    if "play" in wanted:
        played = read_play(tags, deals, contracts, declarers, leads)
        columns["play"] = decode(played.sound_cards)
    return columns


def play_origins(tags: Tags) -> pl.Series:
    """Return who made each record's play, supposing that it has one."""
    by_model = tags.values(PLAY_ORIGIN).str.strip_chars().str.to_lowercase().eq_missing(MODEL)
    return pl.Series([RECORDED, MODEL]).gather(by_model.cast(pl.UInt32))


def label_column(tags: Tags, column: str) -> pl.Series:
    """Return one of the columns of `LABEL_TAGS`."""
    stated = tags.values(LABEL_TAGS[column])
    if LABEL_TAGS[column] in tags.names:
        stated = stated.str.strip_chars().replace(["", "?", "-"], None)
    if column != "adjustment" or (awards := artificial_scores(tags)) is None:
        return stated
    return awards.zip_with(tags.values(ADJUSTMENT).is_null(), stated)
