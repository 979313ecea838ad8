"""From records to ranked games: which method each is scored by, and what was left out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from pbntools.analysis.ranking.games import Game, games_in, some_boards
from pbntools.analysis.ranking.pairs import rank_pairs
from pbntools.analysis.ranking.ranked_game import ASKED, STATED, USUAL, RankedGame
from pbntools.analysis.ranking.rules import MATCHPOINTS, TEAMS, stated_methods
from pbntools.analysis.ranking.teams import rank_teams
from pbntools.analysis.ranking.travellers import Travellers
from pbntools.core.errors import RefusalError
from pbntools.core.notes import progress, remark, warn
from pbntools.core.records import Records
from pbntools.core.words import counted
from pbntools.options.spelling import command, option


def ranked_games(records: Records, asked: Mapping[str, Any]) -> list[RankedGame]:
    """Rank each game. Among several, one that cannot be ranked costs only itself."""
    games = _distinct(games_in(Travellers.of(records)))
    if not games:
        raise RefusalError(
            f"No record has a score, so there is nothing to rank. {command('show')} draws deals "
            f"that have no results, and {command('check')} lists any faults."
        )
    ranked, refusals = [], []
    for done, game in enumerate(games):
        progress("Ranking", done, len(games))
        try:
            ranked.append(ranked_game(game, asked))
        except RefusalError as error:
            refusals.append(error)
    if not ranked:
        raise refusals[0]
    for refusal in refusals:
        warn(f"{refusal} It was left out.")
    return ranked


def _distinct(games: list[Game]) -> list[Game]:
    """Keep the first of any games that have the same results, as one that is saved twice has."""
    firsts: dict[object, Game] = {}
    for game in games:
        results = pl.struct("board", "score_ns", "contract", "north", "pair_ns").hash()
        key = game.lines.select(results.cast(pl.Int128).sum()).item()
        if firsts.setdefault(key, game) is not game:
            warn(f"{game.label} is there twice, and was counted once.")
    labels = Counter(game.label for game in firsts.values() if game.date)
    for label in (label for label, count in labels.items() if count > 1):
        warn(
            f"{labels[label]:,} games are called {label}, and each was counted. If one is a "
            "correction of another, leave the old one out."
        )
    return list(firsts.values())


def ranked_game(game: Game, asked: Mapping[str, Any]) -> RankedGame:
    chosen = asked.get("scoring")
    try:
        stated = stated_methods(game)
    except RefusalError:
        if not chosen:
            raise
        stated = [""]
    methods = [chosen] if chosen else stated or [MATCHPOINTS]
    if methods == [TEAMS]:
        ranked = rank_teams(game)
    else:
        if game.lines["home"].count() and not chosen:
            warn(
                f"{game.title} names teams, but says that it was scored as pairs. To rank the "
                f"teams, give {option('scoring', TEAMS)}."
            )
        ranked = rank_pairs(game, methods, asked, is_comparable=not stated or methods[0] in stated)
    if not (chosen or stated):
        warn(
            f"{game.title} does not say how it was scored, so it is ranked by matchpoints. "
            f"{option('scoring')} gives another method."
        )
    _warn_of_odd_scores(game)
    reason = ASKED if chosen else STATED if stated else USUAL
    return replace(ranked, reasons={"scoring": reason, **ranked.reasons})


def _warn_of_odd_scores(game: Game) -> None:
    if len(game.unscored):
        remark(
            f"In {game.title}, left out for want of a score: "
            f"{counted(len(game.unscored), 'table')} {some_boards(game.unscored)}."
        )
    unlawful = (pl.col("score_ns") != pl.col("score")) | (pl.col("score_ew") != -pl.col("score"))
    if len(boards := game.lines.filter(unlawful)["board"]):
        warn(
            f"In {game.title}, {counted(len(boards), 'score')} on the travellers cannot follow "
            f"from the contract and tricks {some_boards(boards)}. The ranking uses the score, as a "
            "club does."
        )
    north_south, east_west = (
        pl.col(f"score_{side}").is_null() & pl.col(f"award_{side}").is_null()
        for side in ("ns", "ew")
    )
    if len(boards := game.lines.filter(north_south | east_west)["board"]):
        warn(
            f"In {game.title}, only one side has an artificial score {some_boards(boards)}."
            " The board does not count for the other. Give both, as in 60/40."
        )
