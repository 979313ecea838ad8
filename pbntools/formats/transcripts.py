"""Calls and cards in order of time, as LIN and endplay keep them, to rows of PBN's tags.

Both come as frames of `game` and `word`, in order. Calls may also have a `meaning`.
"""

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS, NO_CARD, Cards
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.play import Play
from pbntools.bridge.seats import SEATS, from_seat
from pbntools.core.play_tags import PLAYED_CARDS
from pbntools.core.records import as_lists, named
from pbntools.formats.pbn.bidding import read_bidding
from pbntools.formats.tag_rows import joined, unplaced_games

_OF_THE_RESULT = ("Deal", "Dealer", "Auction", "Contract", "Declarer", "Result")


def auction_rows(calls: pl.DataFrame, dealers: pl.Series) -> pl.DataFrame:
    """The Auction and Note tags."""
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
    """PBN keeps a trick by seat, so it needs the contract. Without one, the cards stay in order."""
    bidding = read_bidding(unplaced_games(rows, count))
    game = played["game"].to_numpy()
    codes = played["word"].cast(pl.Enum(list(CARDS)), strict=False).to_physical().cast(pl.Int8)
    card = codes.fill_null(NO_CARD).to_numpy()
    lengths = np.bincount(game, minlength=count)
    sound = lengths <= len(CARDS)
    sound &= (bidding.contract > PASSED_OUT) & (bidding.declarer >= 0)
    sound[game[card == NO_CARD]] = False

    cards = np.full((count, len(CARDS)), NO_CARD, dtype=np.int8)
    cards[np.arange(len(CARDS)) < (lengths * sound)[:, None]] = card[sound[game]]
    play = Play.in_order(cards[sound], bidding.contract[sound], bidding.declarer[sound])
    games, leaders = np.flatnonzero(sound), play.leaders[:, 0]
    sections = pl.DataFrame(
        {"game": games, "value": named(SEATS, leaders), "text": _sections(play.cards, leaders)}
    )
    stated = rows.filter(name="Result")["game"].to_numpy()
    counted = (lengths[sound] == len(CARDS)) & ~np.isin(games, stated)
    results = pl.DataFrame({"game": games, "value": play.declarers_tricks}).filter(counted)
    others = played.filter(~sound[game])
    in_order = _spaced(others["word"], others["game"], count).to_frame("value")
    in_order = in_order.with_row_index("game").filter(pl.col("value") != "")
    added = {"Play": sections, "Result": results, PLAYED_CARDS: in_order}
    return joined(part.with_columns(name=pl.lit(name)) for name, part in added.items())


def _spaced(words: pl.Series, games: pl.Series, count: int) -> pl.Series:
    return as_lists(words, games.to_numpy(), count).list.join(" ")


def _sections(cards: Cards, leaders: np.ndarray) -> pl.Series:
    """A line for each trick, with a column for each seat from the opening leader's on."""
    tricks = from_seat(cards.swapaxes(1, 2), leaders).swapaxes(1, 2)
    cells = np.array([f"{card} " for card in (*CARDS, "-")], dtype="S3").take(tricks)
    lines = np.full((*tricks.shape[:2], 5), b"\n", dtype="S3")
    lines[..., :4] = cells
    lines[(tricks == NO_CARD).all(axis=2)] = b""
    lines[(tricks[:, -1] == NO_CARD).any(axis=1), -1, -1] += np.bytes_(b"*")
    texts = lines.reshape(len(tricks), -1 if len(tricks) else 1)
    sections = [text.tobytes().replace(b"\0", b"").replace(b" \n", b"\n") for text in texts]
    return pl.Series(sections, dtype=pl.Binary).cast(pl.String)
