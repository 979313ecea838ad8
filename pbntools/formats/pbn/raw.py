"""The `tags` column: all that a game says beyond the other columns, in export order.

A tag that has a column of its own appears only if there is more to keep: a comment, annotated
calls, or a value that the column could not take. Otherwise its `value` is null.
"""

import re
from bisect import bisect_left

import numpy as np
import polars as pl

from pbntools.calls import CALLS, NO_CALL
from pbntools.formats.pbn import auctions, tags
from pbntools.formats.pbn.bidding import Bidding
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.pbn.values import unescaped
from pbntools.schema import TAG

_DIRECTIVE = re.compile(r"% *(PBN +\d\.\d|EXPORT|IMPORT|Content-type:.*)\s*", re.IGNORECASE)
_SUFFIXES = {suffix: f"${n}" for n, suffix in enumerate(("!", "?", "!!", "??", "!?", "?!"), 1)}


def raw_tags(games: Games, bidding: Bidding, unused: dict[str, Mask]) -> pl.Series:
    """`unused` says, for each tag with a column, in which games the column lacks its value."""
    has_text = games.text_end - games.text_start > 1
    keep_value = ~games.is_named(*tags.COLUMNS)
    is_first = np.zeros(len(games.game), dtype=bool)
    length = games.value_end - games.value_start
    # The writer puts these for a null of its own accord.
    says_unknown = (length == 1) & (games.raw.codes[games.value_start] == ord("?"))
    passed_out = (bidding.contract == 0)[games.game]
    says_unknown = np.where(
        passed_out & games.is_named("Declarer", "Result"), length == 0, says_unknown
    )
    says_unknown &= games.is_named(*tags.MANDATORY)
    keep_value &= ~says_unknown
    for name in tags.COLUMNS:
        first = games.first(name)
        is_first[first[first >= 0]] = True
        keep_value[first[(first >= 0) & unused[name]]] = True
    keep_value &= ~(says_unknown & is_first)
    repeats = np.flatnonzero(games.is_named(*tags.COLUMNS) & ~is_first)
    keep_value[repeats] = True
    keep = keep_value.copy()
    for tag in repeats.tolist():  # The first must stand too, to show which one that was.
        keep[games.first(games.names[games.name[tag]])[games.game[tag]]] = True

    rewritten = _mended_texts(games) | _tidy_auctions(games, bidding, has_text)
    chosen = np.flatnonzero(keep | has_text)
    text = games.raw.strings(
        games.text_start[chosen], np.where(has_text, games.text_end, games.text_start)[chosen]
    )
    if rewritten:
        edited = np.intersect1d(chosen, list(rewritten))
        text = text.scatter(
            np.searchsorted(chosen, edited), [rewritten[tag] for tag in edited.tolist()]
        )
    entries = pl.DataFrame(
        {
            "game": games.game[chosen],
            "place": _places(games)[chosen],
            "later": ~is_first[chosen],
            "name": pl.Series(games.names).gather(games.name[chosen]),
            "value": unescaped(
                games.raw.strings(games.value_start[chosen], games.value_end[chosen])
            ),
            "text": text,
            "keep": keep[chosen],
            "keep_value": keep_value[chosen] | (~is_first & ~says_unknown)[chosen],
            "spaced": np.array([piece.double_spaced for piece in games.pieces])[
                games.piece[games.game[chosen]]
            ],
        }
    )
    text_column = pl.col("text").str.replace(r"^[ \t]*\n", "").str.strip_chars_end()
    if entries["spaced"].any():
        single = text_column.str.replace_all(r"\n[ \t]*\n", "\n").str.strip_chars_start("\n")
        text_column = pl.when("spaced").then(single).otherwise(text_column)
    entries = entries.with_columns(
        value=pl.when("keep_value").then("value"), text=text_column.replace("", None)
    ).filter(pl.col("keep") | pl.col("text").is_not_null())
    entries = pl.concat([_between_games(games), entries], how="diagonal_relaxed")
    entries = entries.sort("game", "place", "name", "later", maintain_order=True)
    return as_lists(
        entries.select(*TAG.to_schema()).to_struct(), entries["game"].to_numpy(), len(games)
    )


def as_lists(items: pl.Series, rows: Ints, height: int) -> pl.Series:
    """A list for each row, of items that are in order of row."""
    import pyarrow as pa

    offsets = np.searchsorted(rows, np.arange(height + 1))
    values = items.rechunk().to_arrow()
    return pl.Series(pa.LargeListArray.from_arrays(offsets, values), dtype=pl.List(items.dtype))


def _places(games: Games) -> Ints:
    places: Ints = np.array([tags.export_place(name) for name in games.names])[games.name]
    notes = np.flatnonzero(places == tags.AUCTION_NOTES)
    play, auction = (games.first(name)[games.game[notes]] for name in ("Play", "Auction"))
    places[notes[(play >= 0) & (play < notes) & ~((play < auction) & (auction < notes))]] = (
        tags.PLAY_NOTES
    )
    return places


def _parts(games: Games, start: int, end: int) -> list[tuple[bool, str]]:
    """A stretch of text as (is a comment, text), with every comment closed."""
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


def _mended_texts(games: Games) -> dict[int, str]:
    """Close the comments that were left open, or they would run on in a file that we write."""
    mended = {}
    for _, position, kind, _ in games.problems:
        if kind == "unclosed-comment":
            for tag in np.flatnonzero(
                (games.text_start <= position) & (position < games.text_end)
            ).tolist():
                parts = _parts(games, games.text_start[tag], games.text_end[tag])
                mended[tag] = "".join(text for _, text in parts)
    return mended


def _tidy_auctions(games: Games, bidding: Bidding, has_text: Mask) -> dict[int, str]:
    """Annotated auctions in export format. Of the others, the `auction` column says it all."""
    first = games.first("Auction")
    usable = bidding.calls[:, 0] != NO_CALL
    openings = np.array([start for start, _ in games.comments], dtype=np.int64)
    commented = np.searchsorted(openings, games.text_end[first]) > np.searchsorted(
        openings, games.text_start[first]
    )
    has_text[first[usable & ~bidding.annotated & ~commented]] = False
    tidied = {}
    for game in np.flatnonzero(usable & (bidding.annotated | commented)).tolist():
        tag = int(first[game])
        calls = [CALLS[call] for call in bidding.calls[game].tolist() if call != NO_CALL]
        tidied[tag] = _export_section(
            calls, _parts(games, games.text_start[tag], games.text_end[tag])
        )
    return tidied


def _export_section(calls: list[str], parts: list[tuple[bool, str]]) -> str:
    # What follows each call; `after[0]` comes before the first.
    after: list[list[str]] = [[] for _ in range(len(calls) + 1)]
    made, ending = 0, []
    for is_comment, text in parts:
        if is_comment:
            after[made].append(text if text.startswith("{") else f"\n{text}\n")
            continue
        for code, mark in (part for word in text.encode().split() for part in auctions.parts(word)):
            if code <= auctions.ALL_PASS:
                made = len(calls) if code == auctions.ALL_PASS else min(made + 1, len(calls))
            elif code == auctions.ANNOTATION:
                # A star is an alert, which PBN can only hold in a comment.
                after[made].append("{alert}" if mark.startswith("*") else _SUFFIXES.get(mark, mark))
            elif code in (auctions.STOP, auctions.AWAITED):
                ending = [mark]
    words = after[0]
    for turn, call in enumerate(calls, 1):
        words += [call, *sorted(after[turn], key=lambda mark: {"=": 0, "$": 1}.get(mark[0], 2))]
        words += ["\n"] * (turn % 4 == 0)
    text = ""
    for word in words + ending:
        if not text or text.endswith("\n"):
            text += word.lstrip("\n")
        else:
            text += word if word.startswith("\n") else f" {word}"
    return text


def _between_games(games: Games) -> pl.DataFrame:
    """What stands before a game, or after a file's last, as comments with no tag name."""
    rows = []
    for game in np.flatnonzero(
        (games.start - games.lead > 1) | (games.tail_end - games.end > 1)
    ).tolist():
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
            spaced = games.pieces[games.piece[game]].double_spaced
            rows.append((game, -1, re.sub(r"\n[ \t]*\n", "\n", text) if spaced else text))
    return pl.DataFrame(
        rows, {"game": pl.Int64, "place": pl.Int64, "text": pl.String}, orient="row"
    )
