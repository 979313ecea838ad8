"""Solved plays are kept, and a claim is told apart from the cards."""

import os
from pathlib import Path

import polars as pl
import pytest

import pbntools
from pbntools.solver import connect
from tests.formats.samples import DEAL
from tests.formats.test_play import GAME, HEAD, REVOKE
from tests.solver.fake import FakeSolver


@pytest.fixture
def solver(monkeypatch):
    """A quick solver that counts its plays, and may be told to stop the run after so many."""

    class Counting(FakeSolver):
        plays, stops_at = 0, None

        def trace(self, start, cards):
            if self.stops_at is not None and self.plays >= self.stops_at:
                raise KeyboardInterrupt
            self.plays += len(cards)
            return super().trace(start, cards)

    counting = Counting()
    monkeypatch.setattr(connect, "load_solver", lambda: counting)
    monkeypatch.setattr("pbntools.solver.executor._OVERLAPPING", 1)
    monkeypatch.setattr("pbntools.analysis.card_play.solving._LEAST_A_BATCH", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    return counting


def test_no_play_is_solved_twice(teams, solver):
    first = pbntools.cards(pl.concat([teams.head(4)] * 2), solve=True)
    assert solver.plays == 4
    again = pbntools.cards(teams.head(6).reverse(), solve=True)
    assert solver.plays == 6
    costs = "number", "dd_tricks", "dd_cost"
    assert again.filter(record=5).select(costs).equals(first.filter(record=4).select(costs))
    pbntools.cards(teams.head(6), solve=True, fresh=True)
    assert solver.plays == 12


def test_a_changed_play_or_contract_is_solved_again(teams, solver):
    board = teams.filter(contract="3NT").head(1).with_columns(pl.col("play").str.head(2))
    changed = board.with_columns(contract=pl.lit("3S"))
    longer = teams.filter(contract="3NT").head(1)
    for records in (board, changed, longer, board.with_columns(contract=pl.lit("6NTX"))):
        pbntools.cards(records, solve=True)
    assert solver.plays == 3


def test_only_the_plays_that_may_have_a_chosen_card_are_solved(teams, solver):
    where = "trick == 13 and dd_cost == 0"
    with pytest.warns(pbntools.PbnToolsWarning, match="just the boards that have such a card"):
        assert pbntools.cards(teams.head(12), solve=True, where=where).height == 4 * solver.plays
    assert solver.plays == (teams["play"].head(12).str.count_matches(" ") == 51).sum() > 0


def test_a_stopped_run_carries_on(cli, teams, solver, tmp_path):
    pbntools.write(teams.head(12), source := tmp_path / "match.pbn")
    words = "cards", source, "--solve", "--by", "side", "--format", "csv"
    solver.stops_at = 8
    stopped = cli(*words)
    assert (stopped.status, stopped.out) == (130, "")
    assert "Run the same command to carry on" in stopped.err
    solver.stops_at = None
    resumed = cli(*words)
    assert "To solve: 4 plays. Solved already: 8." in resumed.err
    assert resumed.out == cli(*words, "--fresh").out


def test_a_checkpoint_takes_the_place_of_the_cache(cli, teams, solver, tmp_path):
    for _ in range(2):
        pbntools.cards(teams.head(2), solve=True, checkpoint=tmp_path / "mine.sqlite")
    assert solver.plays == 2
    assert not Path(os.environ["PBNTOOLS_CACHE"]).exists()


def test_another_kind_of_file_is_not_written_over(cli, fixtures, solver, tmp_path):
    (notes := tmp_path / "notes.csv").write_text(text := "Tuesday's results\n" * 50)
    words = "cards", fixtures / "teams.pbn", "--solve", "--checkpoint", notes
    assert "Cannot keep solved plays" in cli(*words).err
    assert "must be different files" in cli(*words, "-o", notes).err
    assert (notes.read_text(), solver.plays) == (text, 0)


def test_a_spoilt_cache_does_not_keep_boards_from_being_shown(teams):
    (folder := Path(os.environ["PBNTOOLS_CACHE"])).mkdir(parents=True)
    (folder / "solved-plays.sqlite").write_text("spoilt" * 100)
    assert "Lead" in pbntools.to_html(pbntools.show(teams, n=1))


def test_a_claim_is_apart_from_the_cards(cli, tmp_path):
    endplay = pytest.importorskip("endplay")
    result = '[Result "{}"]\n'
    games = [GAME, REVOKE, f'{HEAD}[Lead "DT"]\n', GAME.replace(DEAL, "?")]
    (path := tmp_path / "a.pbn").write_text(GAME)
    [board] = pbntools.to_endplay(pbntools.read(path))
    there = list(endplay.dds.analyse_play(board.deal, board.play))[-1]
    claims = [result.format(there + gap) + GAME for gap in (1, 0, -2)]
    path.write_text("\n".join([*claims, GAME, *(result.format(9) + game for game in games[1:])]))

    with pytest.warns(pbntools.PbnToolsWarning, match="for want of a whole deal: 1"):
        played = pbntools.cards(pbntools.read(path), solve=True)
    assert played.drop_nulls("dd_claim")["record", "number", "dd_claim"].rows() == [
        (0, 16, 1),
        (1, 16, 0),
        (2, 16, -2),
    ]
    assert played.filter(record=0)["dd_cost"].equals(played.filter(record=2)["dd_cost"])
    assert played.filter(record=6)["dd_cost"].null_count() == 16
    done = cli("cards", path, "--solve", "--by", "side")
    assert "more tricks than were there on 1 board, and fewer on 1." in done.err
    assert "On 3 boards the opening lead" in done.out
    assert "Claimed beyond what was there −0.33" in " ".join(done.out.split())
