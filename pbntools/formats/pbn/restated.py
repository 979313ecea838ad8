"""Tags made to say what the columns say, for records whose columns were set or changed."""

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARD_NAMES, CARDS
from pbntools.bridge.contracts import PASSED_OUT, Contracts
from pbntools.bridge.play import TRICKS, decode, encode
from pbntools.bridge.replay import Replay, replay_unchecked
from pbntools.bridge.seats import LHO, SEATS, Seats, seated
from pbntools.core.play_tags import PLAY_TAGS, PLAYED_CARDS, read_leads, read_play
from pbntools.core.records import named, played_in
from pbntools.core.stored_tags import StoredTags
from pbntools.core.tag_columns import (
    ADJUSTMENT,
    LABEL_TAGS,
    PLAY_ORIGIN,
    label_column,
    play_origins,
)

# The text of a section, four bytes at a time: a card by its column, and the two ways to end.
_CELLS = np.array([[card + gap for card in (*CARD_NAMES, "-")] for gap in "   \n"], "S4").view(
    np.uint32
)
_ENDS = np.array(["*|", "|"], "S4").view(np.uint32)


def restated_entries(block: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each tag, with new tags for the play and the labels where they differ."""
    tags = StoredTags(block)
    entries = tags.entries
    if len(rows := _rows_with_new_play(block, tags)):
        # The notes that follow a Play section are about its cards.
        follows_play = (pl.col("name") == "Play").fill_null(False).cum_max().over("row")
        stale = pl.col("name").is_in(PLAY_TAGS) | ((pl.col("name") == "Note") & follows_play)
        new, _ = play_rows(block["play"].gather(rows), *played_in(block[rows])[1:])
        entries = _replaced(entries, rows, stale, new)

    origins = play_origins(tags)
    stated = {PLAY_ORIGIN: (block["play_origin"].fill_null(origins), origins)}
    stated |= {name: (block[c], label_column(tags, c)) for c, name in LABEL_TAGS.items()}
    for name, (column, stored) in stated.items():
        if len(rows := column.ne_missing(stored).arg_true()):
            # An empty tag outranks an adjustment that the scores would give.
            values = column.gather(rows).replace(None, "" if name == ADJUSTMENT else None)
            new = values.to_frame("value").with_row_index("game").drop_nulls()
            new = new.with_columns(name=pl.lit(name))
            entries = _replaced(entries, rows, pl.col("name") == name, new)
    return entries


def _rows_with_new_play(block: pl.DataFrame, tags: StoredTags) -> pl.Series:
    """Return the rows whose `play` is not that of their tags. With no such tags, none is read."""
    if not any(name in tags.names for name in PLAY_TAGS):
        return block["play"].is_not_null().arg_true()
    _, is_stored = stored_play(block, tags)
    return (~is_stored).arg_true()


def stored_play(block: pl.DataFrame, tags: StoredTags) -> tuple[Replay, pl.Series]:
    """Return the play that the tags hold, and whether the `play` column is still made from it."""
    board = played_in(block)
    stored = read_play(tags, *board, read_leads(tags, *board))
    return stored, decode(stored.sound_cards).eq_missing(block["play"])


def plays_to_pass_on(block: pl.DataFrame) -> pl.Series:
    """Return `play`, with the unsound cards that follow it in the tags unless it was changed."""
    stored, is_stored = stored_play(block, StoredTags(block))
    return decode(stored.cards).zip_with(is_stored, block["play"])


def play_rows(
    plays: pl.Series, contracts: Contracts, declarers: Seats
) -> tuple[pl.DataFrame, Replay]:
    """Return the `game`, `name`, `value` and `text` of each play's tag, and the replay.

    A Play section lists each trick by seat, which needs the contract. Without one, or with a word
    that is no card, the words stay in order in a PlayedCards tag.
    """
    played = replay_unchecked(contracts, declarers, encode(plays))
    words = plays.str.count_matches(" ", literal=True).fill_null(0).to_numpy() + 1
    fits = (played.lengths == words) & (declarers >= 0) & ((contracts > PASSED_OUT) | (words == 1))
    leaders = named(SEATS, seated(declarers, np.full(1, LHO)))
    rows = pl.DataFrame({"play": plays, "fits": fits, "seat": leaders, "text": _sections(played)})
    rows = rows.with_row_index("game").drop_nulls("play")
    name = pl.when("fits").then(pl.lit("Play")).otherwise(pl.lit(PLAYED_CARDS))
    value, text = pl.when("fits").then("seat").otherwise("play"), pl.when("fits").then("text")
    return rows.select("game", name=name, value=value, text=text), played


def _sections(played: Replay) -> pl.Series:
    """Return a line for each trick, and a star after a play that stops short."""
    tricks = played.by_seat()
    words = np.zeros((*tricks.shape[:2], 5), dtype=np.uint32)
    words[..., :4] = _CELLS[np.arange(4), tricks]
    words[np.arange(TRICKS) * 4 >= played.lengths[:, None]] = 0
    words[:, -1, -1] = np.where(played.lengths < len(CARDS), *_ENDS)
    text = words.tobytes().translate(None, b"\0").decode()
    sections = pl.Series([text]).str.split("|").explode().head(len(tricks))
    return sections.str.strip_suffix("\n")


def _replaced(
    entries: pl.DataFrame, rows: pl.Series, stale: pl.Expr, new: pl.DataFrame
) -> pl.DataFrame:
    """Swap the stale tags of some rows for new ones, whose `game` is an index into `rows`."""
    kept = entries.remove(pl.col("row").is_in(rows.implode()) & stale)
    new = new.with_columns(row=rows.gather(new["game"])).drop("game")
    return pl.concat([kept, new], how="diagonal_relaxed")
