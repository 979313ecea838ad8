"""The `tags` column: all that a game says beyond the other columns, in export order.

A tag that has a column of its own appears only if there is more to keep: a comment, annotated
calls, or a value that the column could not take. Otherwise its `value` is null.
"""

import re
from bisect import bisect_left

import numpy as np
import polars as pl

from pbntools.bridge.calls import CALLS, NO_CALL, decode
from pbntools.core.records import as_lists
from pbntools.core.schema import MISSEATED, TAG
from pbntools.formats.pbn import sections, tags
from pbntools.formats.pbn.bidding import GameBidding
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask

_DIRECTIVE = re.compile(r"% *(PBN +\d\.\d|EXPORT|IMPORT|Content-type:.*)\s*", re.IGNORECASE)
_EMPTY_LINE = r"\n[^\S\n]*\n"


def raw_tags(games: Games, bidding: GameBidding, unused: dict[str, Mask]) -> pl.Series:
    """Return the `tags` column.

    `unused` says, for each tag with a column, in which games the column lacks its value.
    """
    is_first = np.zeros(len(games.game), dtype=bool)
    lacking = ~games.is_named(*tags.COLUMNS)
    for name in (*tags.COLUMNS, "Scoring"):
        first = games.first(name)
        is_first[first[first >= 0]] = True
        if name in unused:
            lacking[first[(first >= 0) & unused[name]]] = True
    repeats = np.flatnonzero(games.is_named(*tags.COLUMNS, "Scoring") & ~is_first)
    keeps_value = lacking & ~_says_only_null(games, bidding)
    keeps_value[repeats] = True
    kept = keeps_value.copy()
    for tag in repeats.tolist():  # The first must stand too, to show which one that was.
        kept[games.first(games.names[games.name[tag]])[games.game[tag]]] = True

    if tags.SUSPECT in games.names:  # The mark is among the problems.
        marked = games.values(tags.SUSPECT).eq_missing(MISSEATED).to_numpy()
        kept[games.first(tags.SUSPECT)[marked]] = False

    has_text = games.text_end - games.text_start > 1
    auctions = games.first("Auction")
    called = bidding.calls[:, 0] != NO_CALL
    plain = called & ~bidding.annotated & ~_has_comment(games, auctions)
    has_text[auctions[plain]] = False

    chosen = np.flatnonzero(kept | has_text)
    values = games.raw.strings(games.value_start[chosen], games.value_end[chosen])
    entries = pl.DataFrame(
        {
            "game": games.game[chosen],
            "place": _places(games)[chosen],
            "later": ~is_first[chosen],
            "name": pl.Series(games.names).gather(games.name[chosen]),
            "value": tags.unescaped(values).scatter(np.flatnonzero(~keeps_value[chosen]), None),
            "text": _texts(games, chosen, has_text, bidding, called & ~plain),
        }
    ).filter(pl.Series(kept[chosen]) | pl.col("text").is_not_null())
    entries = pl.concat([_between_games(games), entries], how="diagonal_relaxed")
    entries = entries.sort("game", "place", "name", "later", maintain_order=True)
    return as_lists(
        entries.select(*TAG.to_schema()).to_struct(), entries["game"].to_numpy(), len(games)
    )


def _says_only_null(games: Games, bidding: GameBidding) -> Mask:
    """Return the tags that say no more than the writer would for a null."""
    length = games.value_end - games.value_start
    empty, query = length == 0, (length == 1) & (games.raw.codes[games.value_start] == ord("?"))
    not_applicable = (bidding.contract == 0)[games.game] & games.is_named("Declarer", "Result")
    null: Mask = np.where(not_applicable, empty, query)
    null |= games.is_named(*tags.WRITTEN_FOR_NULL) & (empty | query)
    return null & games.is_named(*tags.MANDATORY)


def _has_comment(games: Games, chosen: Ints) -> Mask:
    openings = np.array([start for start, _ in games.comments], dtype=np.int64)
    before, by_the_end = (
        np.searchsorted(openings, at[chosen]) for at in (games.text_start, games.text_end)
    )
    return by_the_end > before


def _places(games: Games) -> Ints:
    places: Ints = np.array([tags.export_place(name) for name in games.names])[games.name]
    notes = np.flatnonzero(places == tags.AUCTION_NOTES)
    play, auction = (games.first(name)[games.game[notes]] for name in ("Play", "Auction"))
    follows_play = (play >= 0) & (play < notes) & ~((play < auction) & (auction < notes))
    places[notes[follows_play]] = tags.PLAY_NOTES
    return places


def _texts(
    games: Games, chosen: Ints, has_text: Mask, bidding: GameBidding, annotated: Mask
) -> pl.Series:
    starts = games.text_start[chosen]
    texts = _trimmed(
        games.raw.strings(starts, np.where(has_text[chosen], games.text_end[chosen], starts))
    )

    def parts(tag: int) -> sections.Parts:
        return _parts(games, games.text_start[tag], games.text_end[tag])

    # A comment left open would run on in a file that we write.
    unclosed = np.sort(
        [position for _, position, kind, _ in games.problems if kind == "unclosed-comment"]
    )
    holding = np.searchsorted(unclosed, games.text_end[chosen]) > np.searchsorted(unclosed, starts)
    edits = {tag: "".join(text for _, text in parts(tag)) for tag in chosen[holding].tolist()}
    games_noted = np.flatnonzero(annotated)
    places = np.searchsorted(chosen, games.first("Auction")[games_noted])
    laid_out = sections.noted_auctions(decode(bidding.calls[games_noted]), texts.gather(places))
    texts.scatter(places, laid_out)
    for game in games_noted[laid_out.is_null().to_numpy()].tolist():
        tag = int(games.first("Auction")[game])
        calls = [CALLS[call] for call in bidding.calls[game].tolist() if call != NO_CALL]
        edits[tag] = sections.auction_section(calls, parts(tag))
    plays = np.flatnonzero(games.is_named("Play")[chosen])
    is_tidy = texts.gather(plays).str.contains(sections.TIDY_PLAY).to_numpy()
    for tag in chosen[plays[~is_tidy]].tolist():
        if (tidied := sections.play_section(parts(tag))) is not None:
            edits[tag] = tidied
    if edits:
        edited = sorted(edits)
        texts.scatter(
            np.searchsorted(chosen, edited), _trimmed(pl.Series([edits[tag] for tag in edited]))
        )

    spaced = games.double_spaced[games.game[chosen]]
    if spaced.any():
        single = texts.str.replace_all(_EMPTY_LINE, "\n").str.strip_chars_start("\n")
        texts = single.zip_with(pl.Series(spaced), texts)
    return texts.replace("", None)


def _trimmed(texts: pl.Series) -> pl.Series:
    return texts.str.replace(r"^\s*\n", "").str.strip_chars_end()


def _parts(games: Games, start: int, end: int) -> sections.Parts:
    """Return a stretch of text, parted into comments and the rest, with every comment closed."""
    parts = []
    index = bisect_left(games.comments, (start, 0))
    while index < len(games.comments) and games.comments[index][0] < end:
        opening, closing = games.comments[index]
        comment = games.raw.data[opening:closing].decode()
        if comment.startswith("{") and not comment.endswith("}"):
            comment = comment.replace("}", ")") + "}"
        parts += [(False, games.raw.data[start:opening].decode()), (True, comment)]
        start, index = closing, index + 1
    return [*parts, (False, games.raw.data[start:end].decode())]


def _between_games(games: Games) -> pl.DataFrame:
    """Return what stands before a game, or after a file's last, as comments with no tag name."""
    rows, spaced = [], games.double_spaced
    has_text = (games.start - games.lead > 1) | (games.tail_end - games.end > 1)
    for game in np.flatnonzero(has_text).tolist():
        parts = _parts(games, games.lead[game], games.start[game])
        parts += _parts(games, games.end[game], games.tail_end[game])
        lines = []
        for is_comment, text in parts:
            if not is_comment:
                lines += [f"; {line.strip()}" for line in text.split("\n") if line.strip()]
            elif not _DIRECTIVE.fullmatch(text):
                lines.append(text.rstrip())
        if lines:
            text = "\n".join(lines)
            rows.append((game, -1, re.sub(_EMPTY_LINE, "\n", text) if spaced[game] else text))
    return pl.DataFrame(
        rows, {"game": pl.Int64, "place": pl.Int64, "text": pl.String}, orient="row"
    )
