"""The games in which some tables were played, and each table's result against the others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, Scale
from pbntools.analysis.ranking import rules
from pbntools.analysis.ranking.games import Game, games_in
from pbntools.analysis.ranking.ranked_game import RankedGame
from pbntools.analysis.ranking.scorecards import entrant_named
from pbntools.analysis.ranking.scoring import ranked_game
from pbntools.analysis.ranking.travellers import Travellers
from pbntools.bridge.seats import NORTH_SOUTH, SIDES, side
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import check_stop, unheard
from pbntools.core.records import Stream
from pbntools.core.spool import Spool
from pbntools.core.tag_columns import BBO_SCORE
from pbntools.formats.stored_sections import Record, stored_tag
from pbntools.options.spelling import command, option

FILE = ("source", "file")


class ScoredGame(NamedTuple):
    """A game, ranked if it can be. The `record` of its lines is the row of the input."""

    game: Game
    stated: Scale | None  # Its own scoring.
    ranked: RankedGame | None


def games_around(spool: Spool, tables: pl.DataFrame, scale: Scale | None) -> list[ScoredGame]:
    """Score every game in the files that hold these tables. A `scale` outranks a game's own."""
    files, rows = tables.select(FILE).unique(), [pl.Series(dtype=pl.UInt32)]

    def in_those_files(_: object) -> Iterator[pl.DataFrame]:
        for block in spool.blocks():
            block = block.cast(dict.fromkeys(FILE, pl.String))
            block = block.join(files, FILE, "semi", nulls_equal=True, maintain_order="left")
            rows.append(block["row"])
            yield block

    with unheard():
        travellers = Travellers.of(Stream(in_those_files))
        row = pl.concat(rows)
        standings = {row[at]: listed for at, listed in travellers.standings.items()}
        games = games_in(Travellers(travellers.lines.with_columns(record=row), standings))
        return [_scored(game, scale) for game in games]


def _scored(game: Game, asked: Scale | None) -> ScoredGame:
    check_stop()
    own = ranked = None
    with suppress(RefusalError):
        if methods := rules.stated_methods(game):
            own = MATCHPOINTS if methods[0] == rules.MATCHPOINTS else IMPS
    scale = asked or own or usual_scale(game)
    method = rules.MATCHPOINTS if scale == MATCHPOINTS else rules.CROSS_IMPS
    with suppress(RefusalError):  # There may be no other table.
        ranked = ranked_game(game, {} if scale == own else {"scoring": method})
    return ScoredGame(game, own, ranked)


def usual_scale(game: Game) -> Scale:
    """Take a game that does not say to be at matchpoints if it has a field, as `rank` does."""
    tables = game.lines.drop_nulls("board").group_by("board", "deal").len()["len"]
    return MATCHPOINTS if (tables > 2).any() else IMPS


def seats_of_pair(typed: str, games: list[ScoredGame]) -> pl.DataFrame:
    """Return each `row` and `seat` at which a pair sat."""
    found = []
    for ranked in (each.ranked for each in games if each.ranked and each.ranked.kind == "pair"):
        # A number means another pair each week.
        if (entrant := entrant_named(ranked, typed, by_number=len(games) == 1)) is not None:
            results = ranked.results.filter(entrant=entrant)
            rows = ranked.lines["record"].gather(results["line"])
            for row, name in zip(rows, results["side"], strict=True):
                found += [(row, seat) for seat in range(4) if SIDES[side(seat)] == name]
    if not found:
        raise UsageError(
            f"There is no pair {typed!r:.40}. A number needs one game for pairs, which "
            f"{command('rank')} lists. Otherwise give a name, with {option('player')}."
        )
    return pl.DataFrame(found, {"row": pl.UInt32, "seat": pl.Int32}, orient="row")


def result_in_field(
    record: Record, game: ScoredGame | None, scale: Scale
) -> tuple[int | None, float | None]:
    """Return the score of a record's `side`, and its share of a top or its IMPs."""
    sign = 1 if record["side"] == NORTH_SOUTH else -1
    score, points = None if record["score"] is None else sign * record["score"], None
    if game and (ranked := game.ranked):
        lines = (ranked.lines["record"] == record["row"]).arg_true().implode()
        results = ranked.results.filter(pl.col("line").is_in(lines), side=SIDES[record["side"]])
        if results.height:
            is_alike = ranked.is_matchpoints == (scale == MATCHPOINTS)
            score, points = results["score"][0], results["points"][0] if is_alike else None
    stated = _as_bbo_scored(record, score, scale)
    return score, points if stated is None else stated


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
