"""A block of LIN boards to a block of records, by way of the PBN tags that they amount to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pbntools.bridge.cards import SUITS, SYMBOLS_TO_LETTERS
from pbntools.bridge.contracts import RESULT, tricks_from_results
from pbntools.bridge.seats import SEATS, SOUTH, clockwise, seat_name
from pbntools.core.records import as_lists
from pbntools.core.schema import MODEL
from pbntools.core.tag_columns import PLAY_COLUMNS, PLAY_ORIGIN
from pbntools.formats.block import CountedBlock
from pbntools.formats.lin.boards import LinBoards, MatchHeading
from pbntools.formats.pbn.columns import to_records
from pbntools.formats.pbn.spans import Ints
from pbntools.formats.pbn.tags import ORIGIN
from pbntools.formats.tag_rows import games_of, joined, rows_of
from pbntools.formats.transcripts import auction_rows, with_play

# LIN goes round the table from South, in names, hands and the dealer's number.
SEAT_ORDER = [clockwise(SOUTH, step) for step in range(4)]
VULNERABLE = {"0": "None", "-": "None", "o": "None", "n": "NS", "e": "EW", "b": "All"}
# Our remarks on a board that nobody bid or played, by the tag that says the same.
BY_THE_MODEL = {
    ORIGIN: "This auction is a model's, from pbntools.",
    PLAY_ORIGIN: "This play is a model's, from pbntools.",
}

_SCORING = {"I": "IMP", "P": "MP", "B": "BAM"}
_SUMMARY = rf"^(?<level>[1-7])(?<strain>[SHDCN])T?(?<by>[NESW])(?<doubled>X?X?)(?<over>{RESULT})?$"
_CALL = re.compile(r"[1-7](?:NT?|[SHDC])!?|PASS!?|XX!?|[PDRX]!?|[^\s?-]+")
_CARD = re.compile(r"[SHDC][2-9TJQKA]|\S+")
_HAND = "S[^SHDC,]*H[^SHDC,]*D[^SHDC,]*C[^SHDC,]*"
# A damaged call must stay one unreadable word, so PBN's own marks become their wide twins.
_INERT = {ord(mark): ord(mark) + 0xFEE0 for mark in '{}[];%"*+=$!^'}


def lin_records(boards: LinBoards, wanted: Sequence[str], *, thorough: bool) -> CountedBlock:
    """Return the records of some boards. Only the tags that the wanted columns need are made."""
    headings = pl.DataFrame(boards.headings, list(MatchHeading._fields), orient="row")
    table = boards.table.with_columns(
        own_players=boards.pairs.values(boards.table["players"].to_numpy()),
        **{key: boards.value(key) for key in ("qx", "ah", "sv", "md", "mc")},
    )
    tags = _bridge_tags(table, headings)
    labels = _labels(headings)
    everything = "tags" in wanted
    rows = [
        rows_of(tags),
        auction_rows(_calls(boards, meanings=everything), tags["Dealer"]),
        *(
            rows_of(table.select(**{n: v}))
            for n, v in labels.items()
            if everything or n.lower() in wanted
        ),
        _origins(boards),
        *([_commentary(boards)] if everything else []),
    ]
    found = joined(rows)
    if thorough or {*PLAY_COLUMNS, "tags"}.intersection(wanted):
        found = with_play(found, _cards(boards, np.arange(len(boards))))
    elif {"tricks", "score"}.intersection(wanted):
        unstated = tags["Result"].fill_null("") == ""
        found = with_play(found, _cards(boards, unstated.arg_true().to_numpy()))
    games = games_of(found, boards.origins, table["origin"].to_numpy(), table["line"].to_numpy())
    return to_records(games, wanted, thorough=thorough)


def _part(text: pl.Expr, index: int | pl.Expr) -> pl.Expr:
    return text.str.split(",").list.get(index, null_on_oob=True).str.strip_chars()


def _room() -> pl.Expr:
    letter = pl.col("qx").str.head(1).str.to_lowercase()
    return letter.replace_strict({"o": "Open", "c": "Closed"}, default=None)


def _number() -> pl.Expr:
    return _part(pl.col("qx").str.strip_chars_start("ocOC"), 0)


def _labels(headings: pl.DataFrame) -> dict[str, pl.Expr]:
    """Return the tags that name the match, the board and the players."""

    def of_heading(column: str, index: int) -> pl.Expr:
        return _part(pl.lit(headings[column]), index).gather(pl.col("heading"))

    # A heading with eight names has the closed room's last.
    in_second_four = _room().eq_missing("Closed") & of_heading("players", 4).is_not_null()
    players = {
        seat_name(seat): pl.when(pl.col("own_players").is_not_null())
        .then(_part(pl.col("own_players"), place))
        .when(in_second_four)
        .then(of_heading("players", 4 + place))
        .otherwise(of_heading("players", place))
        for place, seat in enumerate(SEAT_ORDER)
    }
    return players | {
        "Event": of_heading("title", 0),
        "Stage": of_heading("title", 1),
        "Scoring": of_heading("title", 2).str.to_uppercase().replace_strict(_SCORING, default=None),
        "HomeTeam": of_heading("title", 5),
        "VisitTeam": of_heading("title", 7),
        "Board": pl.col("ah").str.replace(r"(?i)^board\s*", "").fill_null(_number()),
        "Room": _room(),
    }


def _bridge_tags(table: pl.DataFrame, headings: pl.DataFrame) -> pl.DataFrame:
    summary = _summaries(table, headings)
    stated = summary.str.extract_groups(_SUMMARY).struct.unnest()
    dealers = {str(place): SEATS[seat] for place, seat in enumerate(SEAT_ORDER, 1)}
    return table.hstack(stated).select(
        Dealer=pl.col("md").str.head(1).replace_strict(dealers, default=None),
        Vulnerable=pl.col("sv").str.to_lowercase().replace_strict(VULNERABLE, default=pl.col("sv")),
        Deal=_deals(table["md"]),
        Contract=pl.concat_str("level", "strain", "doubled").fill_null(
            pl.when(summary.str.starts_with("P")).then(pl.lit("Pass"))
        ),
        Declarer="by",
        # The heading has the score as it stood in the end, after any correction or ruling.
        Result=tricks_from_results(pl.col("level"), pl.col("over"))
        .cast(pl.String)
        .fill_null(pl.col("mc")),
    )


def _summaries(table: pl.DataFrame, headings: pl.DataFrame) -> pl.Series:
    """Return each board's result from its heading, such as `4SWX-4`. The open room's is first."""

    def whole(text: pl.Expr) -> pl.Expr:
        return text.str.extract("^([0-9]{1,4})$").cast(pl.Int64)

    results = headings["results"].str.to_uppercase().str.split(",")
    counts = results.list.len().cast(pl.Int64)
    first_board = whole(_part(pl.lit(headings["title"]), 3)).gather(pl.col("heading"))
    place = 2 * (whole(_number()) - first_board) + (_room() == "Closed").cast(pl.Int64)
    count, before = (
        pl.lit(n).gather(pl.col("heading")) for n in (counts, counts.cum_sum() - counts)
    )
    entries = table.select(pl.when(place.is_between(0, count - 1)).then(before + place)).to_series()
    return results.explode(empty_as_null=True).gather(entries).str.strip_chars()


def _deals(dealt: pl.Series) -> pl.Series:
    hands = dealt.str.to_uppercase().str.replace_all(r"\s", "").fill_null("")
    cards = hands.str.strip_chars_start("01234")
    deals = "S:" + cards.str.replace_many({",": " ", "S": "", "H": ".", "D": ".", "C": "."})
    untidy = (~cards.str.contains(f"^(?:{_HAND},){{2,3}}{_HAND}$|^(?:{_HAND},){{3}}$")).arg_true()
    spelled = [
        "S:" + " ".join(map(_hand, cards[board].split(","))) if hands[board] else "?"
        for board in untidy
    ]
    return deals.str.replace(" $", " -").scatter(untidy, pl.Series(spelled, dtype=pl.String))


def _hand(text: str) -> str:
    """Spell a hand as PBN does. Suits may come in any order, or be left out."""
    if not text:
        return "-"
    before, *suits = re.split("([SHDC])", text.translate(SYMBOLS_TO_LETTERS))
    ranks = dict.fromkeys(SUITS, "")
    for suit, cards in zip(suits[0::2], suits[1::2], strict=True):
        ranks[suit] += cards
    return text if before else ".".join(ranks.values())


def _calls(boards: LinBoards, *, meanings: bool) -> pl.DataFrame:
    def words(value: str) -> list[str]:
        calls = (re.fullmatch("(.+?)(!?)", call) for call in _CALL.findall(value))
        return [call[1].translate(_INERT) + (call[2] if meanings else "") for call in calls if call]

    calls = _steps(boards, "mb", "ub", words)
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
    cards = _steps(some, "pc", "up", lambda value: _CARD.findall(value.replace("10", "T")))
    return cards.with_columns(game=pl.Series(chosen, dtype=pl.Int64).gather(cards["game"]))


def _steps(
    boards: LinBoards, key: str, undo: str, words: Callable[[str], list[str]]
) -> pl.DataFrame:
    """Return the calls or the cards that stand in the end: `game`, `pair` and `word`."""
    pairs, game = boards.every(key, undo)
    values, which = boards.pairs.text.distinct(boards.pairs.start[pairs], boards.pairs.end[pairs])
    found = [
        words(value.decode().replace("\n", "").upper().translate(SYMBOLS_TO_LETTERS))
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


def _origins(boards: LinBoards) -> pl.DataFrame:
    pairs, game = boards.every("nt")
    tags = {remark: name for name, remark in BY_THE_MODEL.items()}
    names = boards.pairs.values(pairs).replace_strict(tags, default=None, return_dtype=pl.String)
    return (
        pl.DataFrame({"game": game, "name": names}).drop_nulls().with_columns(value=pl.lit(MODEL))
    )


def _commentary(boards: LinBoards) -> pl.DataFrame:
    pairs, game = boards.every("nt", "at")
    texts = boards.pairs.values(pairs)
    said = (~texts.is_in(["", *BY_THE_MODEL.values()])).to_numpy()
    comments = "{" + texts.filter(said).str.replace_all(r"[{}]|(?:\n\s*)?[\r\n]", " ") + "}"
    text = as_lists(comments, game[said], len(boards)).list.join("\n")
    return text.to_frame("text").with_row_index("game").filter(pl.col("text") != "")
