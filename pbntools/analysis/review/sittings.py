"""The tables at which the players sat, each with its game and its score against the field."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from pbntools.analysis.at_the_table.scoring_method import stated_figure
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, Scale
from pbntools.analysis.ranking import rules
from pbntools.analysis.ranking.games import Game, games_in
from pbntools.analysis.ranking.ranked_game import RankedGame
from pbntools.analysis.ranking.scorecards import entrant_named
from pbntools.analysis.ranking.scoring import ranked_game
from pbntools.analysis.ranking.travellers import Travellers
from pbntools.analysis.review.whose import Whose
from pbntools.board.board import Board
from pbntools.board.laws import check_play
from pbntools.board.recorded import recorded_board
from pbntools.bridge.seats import NORTH_SOUTH, SEAT_NAMES, SIDES, side
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import check_stop, progress, remark, unheard, warn
from pbntools.core.records import Records, Stream, blocks
from pbntools.core.schema import MISSEATED, PLACEHOLDER
from pbntools.core.spool import Spool
from pbntools.core.tag_columns import BBO_SCORE
from pbntools.core.words import counted, file_name
from pbntools.formats.block import CountedBlock
from pbntools.formats.score_tables import File, Standings, with_score_rows
from pbntools.formats.stored_sections import Record, stored_tag
from pbntools.options.spelling import command, option
from pbntools.query.selection import of_boards

MOST_BOARDS = 2000  # For one player they would take two cores about two hours.
_FILE = ("source", "file")
_SAME_TABLE = (*SEAT_NAMES, "pair_ns", "pair_ew", "deal", "board", "auction", "play", "score")


@dataclass(frozen=True)
class Session:
    """One game, as far as the players took part in it."""

    title: str
    date: str | None
    scale: Scale
    is_stated: bool  # Whether the file or the user gave the scoring.
    place: object  # It tells apart two games of the same title and date.


@dataclass(frozen=True, eq=False)
class Sitting:
    """One side of one table."""

    row: int  # Of the input.
    record: Record
    board: Board | None  # It is None if the record cannot be trusted.
    seats: tuple[int, ...]  # The one or two that are reviewed.
    session: Session
    score: int | None  # For this side, as are the points.
    points: float | None  # Against the other tables: a share of a top, or IMPs.

    @property
    def sign(self) -> int:
        """Return what North-South's scores are multiplied by, to be this side's."""
        return 1 if side(self.seats[0]) == NORTH_SOUTH else -1


class _Played(NamedTuple):
    """A game, ranked if it can be. The `record` of its lines is the row of the input."""

    game: Game
    scale: Scale | None
    ranked: RankedGame | None


def sittings_in(
    records: Records, whose: Whose, boards: int | str | None, scale: Scale | None
) -> list[Sitting]:
    """Return the sittings in order of game and board. A `scale` outranks the games' own."""
    spool, tables = _read(records)
    wanted = tables.filter(of_boards(boards))
    if wanted.is_empty():
        of_board = f" of board {boards!s:.20}" if tables.height else ""
        raise RefusalError(f"There is no record{of_board} to review.")
    seated = whose.seated(wanted)
    if not whose.pair:
        _check_count(seated)
    games = _games(spool, tables.join(seated, on="row", how="semi"), scale)
    if whose.pair:
        seated = seated.join(_seats_of_pair(whose.pair, games), on=["row", "seat"], how="semi")
        _check_count(seated)

    sides = seated.group_by("row", side=side(pl.col("seat"))).agg(pl.col("seat").sort())
    chosen = pl.concat(
        (block.join(sides, on="row") for block in spool.blocks()), how="vertical_relaxed"
    ).sort("row", "side")
    has_cards = pl.col("deal").is_not_null()
    distinct = chosen.filter(pl.struct("side", *_SAME_TABLE).is_first_distinct() | ~has_cards)
    if twice := chosen.height - distinct.height:
        remark(f"Left out, being the same table again: {counted(twice, 'record')}.")
    rows = distinct.with_columns(figure=stated_figure()).iter_rows(named=True)
    by_row = {row: each for each in games for row in each.game.lines["record"]}
    # A table that has no result is in no game's lines.
    by_file = {file: each for each in games for file in each.game.lines[_FILE].iter_rows()}
    sittings = [
        _sitting(r, by_row.get(r["row"]) or by_file.get((r["source"], r["file"])), scale)
        for r in rows
    ]
    _warn_of_doubts(sittings, whose)
    firsts = {each.session: each.row for each in reversed(sittings)}
    return sorted(sittings, key=lambda each: (_day(each), firsts[each.session], _number(each)))


def _warn_of_doubts(sittings: list[Sitting], whose: Whose) -> None:
    if untrusted := sum(each.board is None for each in sittings):
        warn(
            f"Not judged, because the cards, calls and seats may not belong together: "
            f"{counted(untrusted, 'board')}. {command('check')} says why."
        )
    met = [(each.session, deal) for each in sittings if (deal := each.record["deal"])]
    if len(set(met)) < len(met) and not (whose.names or whose.pair or whose.is_everyone):
        warn(
            "A board was played at more than one table, so this review mixes different players. "
            f"For just one, give {option('player')} or {option('pair')}."
        )


def _day(sitting: Sitting) -> str:
    return re.sub(r"\D", "", sitting.session.date or "")


def _number(sitting: Sitting) -> int:
    label = (sitting.record["board"] or "").strip()
    return int(label) if re.fullmatch("[0-9]{1,9}", label) else 0


def _read(records: Records) -> tuple[Spool, pl.DataFrame]:
    """Set the records aside, a ScoreTable's rows among them, and return who sat at each."""
    spool, latest, count = Spool(), dict[File, Standings](), 0
    names = (*_FILE, "board", "pair_ns", *SEAT_NAMES)
    tables = [pl.DataFrame(schema={"row": pl.UInt32, **dict.fromkeys(names, pl.String)})]
    for given in blocks(records):
        block = with_score_rows(CountedBlock(given, Counter()), latest).frame
        spool.add(block := block.with_row_index("row", count))
        tables.append(block.select("row", pl.col(names).cast(pl.String)))
        progress("Reading", count := count + block.height)
    return spool, pl.concat(tables)


def _check_count(seated: pl.DataFrame) -> None:
    if (count := seated["row"].n_unique()) > MOST_BOARDS:
        raise RefusalError(
            f"That is {count:,} boards, and a review may have {MOST_BOARDS:,}. Give fewer games, "
            f"or choose some with {command('convert')}."
        )


def _games(spool: Spool, ours: pl.DataFrame, scale: Scale | None) -> list[_Played]:
    """Score every game in the files that hold some of our tables."""
    files, rows = ours.select(_FILE).unique(), [pl.Series(dtype=pl.UInt32)]

    def in_those_files(_: object) -> Iterator[pl.DataFrame]:
        for block in spool.blocks():
            block = block.cast(dict.fromkeys(_FILE, pl.String))
            block = block.join(files, _FILE, "semi", nulls_equal=True, maintain_order="left")
            rows.append(block["row"])
            yield block

    with unheard():
        travellers = Travellers.of(Stream(in_those_files))
        row = pl.concat(rows)
        standings = {row[at]: listed for at, listed in travellers.standings.items()}
        games = games_in(Travellers(travellers.lines.with_columns(record=row), standings))
        return [_scored(game, scale) for game in games]


def _scored(game: Game, asked: Scale | None) -> _Played:
    check_stop()
    own = ranked = None
    with suppress(RefusalError):
        if methods := rules.stated_methods(game):
            own = MATCHPOINTS if methods[0] == rules.MATCHPOINTS else IMPS
    scale = asked or own or _usual_scale(game)
    method = rules.MATCHPOINTS if scale == MATCHPOINTS else rules.CROSS_IMPS
    with suppress(RefusalError):  # There may be no other table.
        ranked = ranked_game(game, {} if scale == own else {"scoring": method})
    return _Played(game, own, ranked)


def _usual_scale(game: Game) -> Scale:
    """Take a game that does not say to be at matchpoints if it has a field, as `rank` does."""
    tables = game.lines.drop_nulls("board").group_by("board", "deal").len()["len"]
    return MATCHPOINTS if (tables > 2).any() else IMPS


def _seats_of_pair(typed: str, games: list[_Played]) -> pl.DataFrame:
    found = []
    for ranked in (each.ranked for each in games if each.ranked):
        # A number means another pair each week.
        if (entrant := entrant_named(ranked, typed, by_number=len(games) == 1)) is not None:
            results = ranked.results.filter(entrant=entrant)
            rows = ranked.lines["record"].gather(results["line"])
            for row, name in zip(rows, results["side"], strict=True):
                found += [(row, seat) for seat in range(4) if SIDES[side(seat)] == name]
    if not found:
        raise UsageError(
            f"There is no pair {typed!r:.40}. Give a name, or one game and a number. "
            f"{command('rank')} lists the pairs."
        )
    return pl.DataFrame(found, {"row": pl.UInt32, "seat": pl.Int32}, orient="row")


def _sitting(record: Record, played: _Played | None, asked: Scale | None) -> Sitting:
    check_stop()
    # One page of BBO may list games of both kinds.
    own = {"matchpoints": MATCHPOINTS, "imps": IMPS}.get(record["figure"]) or (
        played and played.scale
    )
    scale = asked or own or (_usual_scale(played.game) if played else IMPS)
    title = played.game.title if played else record["event"] or file_name(record["file"] or "")
    date = (record["date"] or (played and played.game.date) or "").rstrip(".?") or None
    place = played.game.lines["record"][0] if played else None
    session = Session(title or "The game", date, scale, bool(asked or own), place)

    sign = 1 if record["side"] == NORTH_SOUTH else -1
    score, points = None if record["score"] is None else sign * record["score"], None
    if played and played.ranked and (result := _result(played.ranked, record)):
        score = result["score"]
        points = (
            result["points"] if played.ranked.is_matchpoints == (scale == MATCHPOINTS) else None
        )
    stated = _as_bbo_scored(record, score, scale)
    points = points if stated is None else stated
    return Sitting(
        record["row"], record, _board(record), tuple(record["seat"]), session, score, points
    )


def _result(ranked: RankedGame, record: Record) -> dict[str, Any] | None:
    lines = (ranked.lines["record"] == record["row"]).arg_true().implode()
    results = ranked.results.filter(pl.col("line").is_in(lines), side=SIDES[record["side"]])
    return results.row(0, named=True) if results.height else None


def _as_bbo_scored(record: Record, score: int | None, scale: Scale) -> float | None:
    """Return a saved page's own figure. It is for the side whose score stands beside it."""
    found = re.fullmatch(r"(-?\d{1,4}) (-?\d{1,3}\.\d+)(%?)", stored_tag(record, BBO_SCORE)[0])
    if not (found and score and abs(int(found[1])) == abs(score)):
        return None
    if bool(found[3]) != (scale == MATCHPOINTS):
        return None
    figure, is_ours = float(found[2]), int(found[1]) == score
    if scale == MATCHPOINTS:
        return figure / 100 if is_ours else 1 - figure / 100
    return figure if is_ours else -figure


def _board(record: Record) -> Board | None:
    if any(problem["kind"] in (MISSEATED, PLACEHOLDER) for problem in record["problems"] or ()):
        return None
    try:
        with unheard():
            board = recorded_board(record)
        check_play(board)
    except UsageError:
        return None
    return board
