"""A block of LIN boards to a block of records, by way of the PBN tags that they amount to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from pbntools.bridge.cards import SYMBOLS_TO_LETTERS
from pbntools.bridge.contracts import CONTRACTS, NO_CONTRACT, PASSED_OUT
from pbntools.bridge.seats import SEATS
from pbntools.core.records import as_lists, named
from pbntools.core.schema import MISSEATED, MODEL
from pbntools.core.tag_columns import ADJUSTMENT, BBO_SCORE, PLAY_COLUMNS, PLAY_ORIGIN
from pbntools.formats.block import CountedBlock
from pbntools.formats.lin import cuts, labels, words
from pbntools.formats.lin.boards import LinBoards
from pbntools.formats.lin.pairs import AWARDS, DATE, EARNED, OUTCOME, SCORING
from pbntools.formats.lin.stretches import MatchHeading
from pbntools.formats.pbn.columns import to_records
from pbntools.formats.pbn.spans import Ints
from pbntools.formats.pbn.tags import ORIGIN, SUSPECT
from pbntools.formats.pbn.values import outcome
from pbntools.formats.tag_rows import games_of, joined, rows_of
from pbntools.formats.transcripts import auction_rows, played_cards_rows, with_play

VULNERABLE = {"0": "None", "-": "None", "o": "None", "n": "NS", "e": "EW", "b": "All"}
# By the tag that says the same, our remarks on a board that is not what it seems, and their values.
REMARKS = {
    ORIGIN: "This auction is a model's, from pbntools.",
    PLAY_ORIGIN: "This play is a model's, from pbntools.",
    SUSPECT: "This auction may be against the wrong hands, says pbntools.",
}
_REMARKED = {ORIGIN: MODEL, PLAY_ORIGIN: MODEL, SUSPECT: MISSEATED}

_HAND = "S[2-9TJQKA]*H[2-9TJQKA]*D[2-9TJQKA]*C[2-9TJQKA]*"
_WHOLE_HAND = len("SAKQHJT9D876C5432,")


def lin_records(boards: LinBoards, wanted: Sequence[str], *, thorough: bool) -> CountedBlock:
    """Return the records of some boards. Only the tags that the wanted columns need are made."""
    headings = pl.DataFrame(boards.headings, list(MatchHeading._fields), orient="row")
    table = boards.table.with_columns(
        own_players=boards.pairs.values(boards.table["players"].to_numpy()),
        **{key: boards.value(key) for key in ("qx", "ah", "sv", "md", "mc", "dt", OUTCOME, AWARDS)},
    )
    tags = _bridge_tags(table, headings)
    texts = labels.label_tags(headings)
    if boards.pairs.has(DATE):
        texts["Date"] = pl.lit(boards.value(DATE))
    if boards.pairs.has(SCORING):
        texts["Scoring"] = pl.coalesce(pl.lit(boards.value(SCORING)), texts["Scoring"])
    if boards.pairs.has(EARNED):
        texts[BBO_SCORE] = pl.lit(boards.value(EARNED))
    everything = "tags" in wanted
    rows = [
        rows_of(tags),
        auction_rows(_calls(boards, meanings=everything), tags["Dealer"]),
        *(
            rows_of(table.select(**{n: v}))
            for n, v in texts.items()
            if everything or n.lower() in wanted
        ),
        _remarks(boards),
        *([_commentary(boards)] if everything else []),
    ]
    found = joined(rows)
    if thorough or everything:
        found = with_play(found, _cards(boards, np.arange(len(boards))))
    elif {*PLAY_COLUMNS, "tricks", "score"}.intersection(wanted):
        # To lay cards out by seat is slow, and is needed only where they must give the result.
        unstated = tags["Result"].fill_null("") == ""
        found = with_play(found, _cards(boards, unstated.arg_true().to_numpy()))
        if set(PLAY_COLUMNS).intersection(wanted):
            in_order = _cards(boards, (~unstated).arg_true().to_numpy())
            found = joined([found, played_cards_rows(in_order, len(boards))])
    games = games_of(found, boards.origins, table["origin"].to_numpy(), table["line"].to_numpy())
    for board in table["is_cut"].arg_true():
        games.flag(board, None, "cut-short", cuts.MESSAGE)
    for board in headings["has_doubtful_names"].gather(table["heading"]).arg_true():
        message = "The match has too many names, as one holds a comma. Those in doubt are unknown."
        games.flag(board, None, "doubtful-names", message)
    return to_records(games, wanted, thorough=thorough)


def _bridge_tags(table: pl.DataFrame, headings: pl.DataFrame) -> pl.DataFrame:
    # A page or a heading has the result as it stood in the end, after any correction or ruling.
    # In `dt`, a P and a contract stand in for an auction.
    shown = table["dt"].str.extract("(?i)^P([1-7].*)")
    summaries = table[OUTCOME].fill_null(_summaries(table, headings)).fill_null(shown).fill_null("")
    spellings = summaries.unique()
    which = summaries.cast(pl.Enum(spellings)).to_physical().to_numpy()
    contracts, declarers, tricks = np.array([outcome(text.upper()) for text in spellings])[which].T
    # Operators also put PASS for a board that they did not score. A claim shows that it was played.
    was_claimed = (table["mc"].fill_null("0") != "0").to_numpy()
    contracts = np.where(was_claimed & (contracts == PASSED_OUT), NO_CONTRACT, contracts)
    result = pl.Series(tricks).cast(pl.String).replace("-1", None).fill_null(table["mc"])
    dealers = {str(place): SEATS[seat] for place, seat in enumerate(labels.SEAT_ORDER, 1)}
    return table.select(
        Dealer=pl.col("md").str.head(1).replace_strict(dealers, default=None),
        Vulnerable=pl.col("sv").str.to_lowercase().replace_strict(VULNERABLE, default=pl.col("sv")),
        Deal=_deals(table["md"]),
        Contract=named(CONTRACTS, contracts),
        Declarer=named(SEATS, declarers),
        Result=pl.when(pl.col(AWARDS).is_null()).then(result).otherwise(pl.lit("?")),
        **({ADJUSTMENT: pl.col(AWARDS)} if table[AWARDS].count() else {}),
    )


def _summaries(table: pl.DataFrame, headings: pl.DataFrame) -> pl.Series:
    """Return each board's result from its heading, such as `4SWX-4`. The open room's is first."""
    results = headings["results"].str.split(",")
    counts = results.list.len().cast(pl.Int64)
    place = 2 * labels.place_in_match(headings) + (labels.room() == "Closed").cast(pl.Int64)
    count, before = (
        pl.lit(n).gather(pl.col("heading")) for n in (counts, counts.cum_sum() - counts)
    )
    entries = table.select(pl.when(place.is_between(0, count - 1)).then(before + place)).to_series()
    return results.explode(empty_as_null=True).gather(entries).replace("", None)


def _deals(dealt: pl.Series) -> pl.Series:
    hands = dealt.str.to_uppercase().str.replace_all(r"\s", "").fill_null("")
    cards = hands.str.strip_chars_start("01234")
    deals = "S:" + cards.str.replace_many({",": " ", "S": "", "H": ".", "D": ".", "C": "."})
    is_tidy = cards.str.contains(f"^(?:{_HAND},){{2,3}}{_HAND}$|^(?:{_HAND},){{3}}$")
    is_tidy &= cards.str.len_bytes().is_in(
        [3 * _WHOLE_HAND - 1, 3 * _WHOLE_HAND, 4 * _WHOLE_HAND - 1]
    )
    untidy = (~is_tidy).arg_true()
    spelled = [words.deal_of(cards[board].split(",")) if hands[board] else "?" for board in untidy]
    return deals.str.replace(" $", " -").scatter(untidy, pl.Series(spelled, dtype=pl.String))


def _calls(boards: LinBoards, *, meanings: bool) -> pl.DataFrame:
    calls = _steps(boards, "mb", "ub", partial(words.calls_in, alerts=meanings))
    if (is_awaited := calls["word"] == words.AWAITED).any():
        # After the last call it says that the auction is meant to stop, as PBN's plus does.
        is_last = calls["game"].diff(-1).ne_missing(0) & calls["game"].diff().eq_missing(0)
        calls = calls.with_columns(pl.col("word").replace(words.AWAITED, "+"))
        calls = calls.filter(~is_awaited | is_last)
    if not meanings:
        return calls.with_columns(meaning=pl.lit(None, pl.String))
    alerted = pl.col("word").str.ends_with("!")
    calls = calls.with_columns(
        pl.col("word").str.strip_suffix("!"), meaning=pl.when(alerted).then(pl.lit("Alert"))
    )
    # An explanation is of the call before it, unless that was taken back.
    said, game = boards.every("an")
    texts, made = boards.pairs.values(said), boards.every("mb")[0]
    call = np.searchsorted(calls["pair"].to_numpy(), said) - 1
    pair, owner = (np.append(calls[name].to_numpy(), -1)[call] for name in ("pair", "game"))
    latest = np.append(made, -1)[np.searchsorted(made, said) - 1]
    fits = (owner == game) & (pair == latest) & (texts != "").to_numpy()
    fits[fits] = np.diff(call[fits], append=-1) != 0
    return calls.with_columns(calls["meaning"].scatter(call[fits], texts.filter(fits)))


def _cards(boards: LinBoards, chosen: Ints) -> pl.DataFrame:
    some = replace(boards, table=boards.table[chosen])
    cards = _steps(some, "pc", "up", words.cards_in)
    return cards.with_columns(game=pl.Series(chosen, dtype=pl.Int64).gather(cards["game"]))


def _steps(
    boards: LinBoards, key: str, undo: str, words_in: Callable[[str], list[str]]
) -> pl.DataFrame:
    """Return the calls or the cards that stand in the end: `game`, `pair` and `word`."""
    pairs, game = boards.every(key, undo)
    values, which = boards.pairs.text.distinct(boards.pairs.start[pairs], boards.pairs.end[pairs])
    found = [
        words_in(value.decode().replace("\n", "").upper().translate(SYMBOLS_TO_LETTERS))
        for value in values
    ]
    lists = pl.Series(found, dtype=pl.List(pl.String)).gather(which)
    steps = pl.DataFrame({"game": game, "pair": pairs, "word": lists})
    undone = np.intersect1d(boards.pairs.named(undo), pairs, assume_unique=True)
    if not len(undone):
        return steps.explode("word", empty_as_null=False)
    marks = pl.Series([[f"{undo}|{value}"] for value in boards.pairs.values(undone)])
    steps = pl.concat(
        [
            steps.filter(~np.isin(pairs, undone)),
            steps.filter(np.isin(pairs, undone)).with_columns(word=marks),
        ]
    )
    steps = steps.sort("pair").explode("word", empty_as_null=False)
    return steps[_standing(steps, undo)]


def _standing(steps: pl.DataFrame, undo: str) -> Ints:
    """Return the steps that were not taken back.

    `ub|2|` takes back two calls, and `up|2|` two cards. One with no count stays, as a fault.
    """
    standing: list[int] = []
    board = floor = -1
    for step, (game, word) in enumerate(steps["game", "word"].iter_rows()):
        if game != board:
            board, floor = game, len(standing)
        if count := re.fullmatch(rf"{undo}\|([0-9]{{1,3}})", word):
            del standing[max(len(standing) - int(count[1]), floor) :]
        else:
            standing.append(step)
    return np.array(standing, dtype=np.int64)


def _remarks(boards: LinBoards) -> pl.DataFrame:
    pairs, game = boards.every("nt")
    tags = {remark: name for name, remark in REMARKS.items()}
    names = boards.pairs.values(pairs).replace_strict(tags, default=None, return_dtype=pl.String)
    found = pl.DataFrame({"game": game, "name": names}).drop_nulls()
    return found.with_columns(value=pl.col("name").replace(_REMARKED))


def _commentary(boards: LinBoards) -> pl.DataFrame:
    pairs, game = boards.every("nt", "at")
    texts = boards.pairs.values(pairs)
    said = (~texts.is_in(["", *REMARKS.values()])).to_numpy()
    comments = "{" + texts.filter(said).str.replace_all(r"[{}]|(?:\n\s*)?[\r\n]", " ") + "}"
    text = as_lists(comments, game[said], len(boards)).list.join("\n")
    return text.to_frame("text").with_row_index("game").filter(pl.col("text") != "")
