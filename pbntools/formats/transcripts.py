"""Calls and cards in order of time, as LIN and endplay keep them, to rows of PBN's tags.

Both come as frames of `game` and `word`, in order. Calls may also have a `meaning`.
"""

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS
from pbntools.core.play_tags import PLAYED_CARDS
from pbntools.core.records import as_lists
from pbntools.formats.pbn.bidding import read_bidding
from pbntools.formats.pbn.restated import play_rows
from pbntools.formats.tag_rows import joined, unplaced_games

_OF_THE_RESULT = ("Deal", "Dealer", "Auction", "Contract", "Declarer", "Result")


def auction_rows(calls: pl.DataFrame, dealers: pl.Series) -> pl.DataFrame:
    """Return the Auction and Note tags."""
    notes = calls.select("game", "meaning").with_row_index("call").drop_nulls()
    notes = notes.with_columns(number=pl.col("call").cum_count().over("game"))
    marked = calls["word"].gather(notes["call"]) + " =" + notes["number"].cast(pl.String) + "="
    words = calls["word"].clone().scatter(notes["call"], marked)
    auctions = pl.DataFrame(
        {"value": dealers.fill_null("?"), "text": _spaced(words, calls["game"], len(dealers))}
    ).with_row_index("game")
    return joined(
        [
            auctions.filter(pl.col("text") != "").with_columns(name=pl.lit("Auction")),
            notes.select(
                "game", name=pl.lit("Note"), value=pl.format("{}:{}", "number", "meaning")
            ),
        ]
    )


def played_cards_rows(played: pl.DataFrame, count: int) -> pl.DataFrame:
    """Return tags that keep the cards in the order played, which needs no contract."""
    plays = _spaced(played["word"], played["game"], count).to_frame("value").with_row_index("game")
    return plays.filter(pl.col("value") != "").with_columns(name=pl.lit(PLAYED_CARDS))


def with_play(rows: pl.DataFrame, played: pl.DataFrame) -> pl.DataFrame:
    """Add the Play, and the Result where there is none and every card was played."""
    if played.is_empty():
        return rows
    games = played["game"].unique(maintain_order=True)
    renumbered = pl.lit(games).search_sorted(pl.col("game")).cast(pl.Int64).alias("game")
    theirs = rows.filter(
        pl.col("game").is_in(games.implode()), pl.col("name").is_in(_OF_THE_RESULT)
    )
    added = _play_rows(theirs.with_columns(renumbered), played.with_columns(renumbered), len(games))
    return joined([rows, added.with_columns(games.gather(added["game"]))])


def _play_rows(rows: pl.DataFrame, played: pl.DataFrame, count: int) -> pl.DataFrame:
    """Return the tags of the play. PBN keeps a trick by seat, so they depend on the contract."""
    bidding = read_bidding(unplaced_games(rows, count))
    plays = _spaced(played["word"], played["game"], count)
    tags, replayed = play_rows(plays, bidding.contract, bidding.declarer)
    whole = tags.filter(pl.col("name") == "Play", replayed.lengths == len(CARDS))["game"].to_numpy()
    counted = np.setdiff1d(whole, rows.filter(name="Result")["game"].to_numpy())
    results = pl.DataFrame({"game": counted, "value": replayed.declarers_tricks[counted]})
    return joined([tags, results.with_columns(name=pl.lit("Result"))])


def _spaced(words: pl.Series, games: pl.Series, count: int) -> pl.Series:
    return as_lists(words, games.to_numpy(), count).list.join(" ")
