"""The tables at which the players sat, each with its game and its score against the field."""

import re
from collections import Counter
from dataclasses import dataclass

import polars as pl

from pbntools.analysis.at_the_table.scoring_method import stated_figure
from pbntools.analysis.choices.scales import IMPS, SCALES, Scale
from pbntools.analysis.review.field import (
    FILE,
    ScoredGame,
    games_around,
    result_in_field,
    seats_of_pair,
    usual_scale,
)
from pbntools.analysis.review.whose import Whose
from pbntools.board.board import Board
from pbntools.board.laws import check_play
from pbntools.board.recorded import recorded_board
from pbntools.bridge.seats import NORTH_SOUTH, SEAT_NAMES, seat_name, side
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import check_stop, progress, remark, unheard, warn
from pbntools.core.records import Records, blocks
from pbntools.core.schema import MISSEATED, PLACEHOLDER
from pbntools.core.spool import Spool
from pbntools.core.words import counted, file_name
from pbntools.formats.block import CountedBlock
from pbntools.formats.score_tables import File, Standings, with_score_rows
from pbntools.formats.stored_sections import Record
from pbntools.options.spelling import command, option
from pbntools.query.selection import of_boards

MOST_BOARDS = 2000  # For one player they would take two cores about two hours.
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

    def name(self, seat: int) -> str:
        """Return a player's name, or else the seat's."""
        return str(self.record[SEAT_NAMES[seat]] or seat_name(seat))

    @property
    def sign(self) -> int:
        """Return what North-South's scores are multiplied by, to be this side's."""
        return 1 if side(self.seats[0]) == NORTH_SOUTH else -1


def sittings_in(
    records: Records, whose: Whose, boards: int | str | None, scale: Scale | None
) -> list[Sitting]:
    """Return the sittings in order of game and board. A `scale` outranks the games' own."""
    spool, tables = _read(records)
    wanted = tables.filter(of_boards(boards))
    if wanted.is_empty():
        raise RefusalError(
            f"No record has the board {str(boards)!r:.20}. Give one board, or a run such as 1-8."
            if tables.height
            else "There is no record to review."
        )
    seated = whose.seated(wanted)
    if not whose.pair:
        _check_count(seated)
    games = games_around(spool, tables.join(seated, on="row", how="semi"), scale)
    if whose.pair:
        seated = seated.join(seats_of_pair(whose.pair, games), on=["row", "seat"], how="semi")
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
    by_file = {file: each for each in games for file in each.game.lines[FILE].iter_rows()}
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
    names = (*FILE, "board", "pair_ns", *SEAT_NAMES)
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


def _sitting(record: Record, game: ScoredGame | None, asked: Scale | None) -> Sitting:
    check_stop()
    # One page of BBO may list games of both kinds.
    stated = asked or SCALES.get(record["figure"]) or (game.stated if game else None)
    scale = stated or (usual_scale(game.game) if game else IMPS)
    title, date, place = record["event"] or file_name(record["file"] or ""), record["date"], None
    if game:
        title, date, place = game.game.title, date or game.game.date, game.game.lines["record"][0]
    day = (date or "").rstrip(".?") or None
    session = Session(title or "The game", day, scale, bool(stated), place)
    result = result_in_field(record, game, scale)
    return Sitting(record["row"], record, _board(record), tuple(record["seat"]), session, *result)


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
