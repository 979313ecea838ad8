import html
import re

import polars as pl
import pytest

import pbntools
from pbntools.commands.review import review
from tests.commands.review.made_up import board, read

pytest.importorskip("endplay")
pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

NAMES = {"South": "Ann Lee", "North": "Bob Lee", "West": "Cy Ash", "East": "Di Birch"}


def words(frame):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", pbntools.to_html(frame))).split())


def sittings(records, **options):
    return [each.sitting for each in review(records, quick=True, **options).boards]


@pytest.fixture
def table(tmp_path):
    return read(tmp_path, board(Result=13, **NAMES))


@pytest.mark.parametrize(
    ("options", "seats"),
    [
        ({"player": "ann"}, "S"),
        ({"player": "LEE, Bob"}, "N"),
        ({"player": "Lee", "seat": "north"}, "N"),
        ({"player": "Ann Lee & Bob Lee"}, "NS"),
        ({"player": "birch and ash"}, "EW"),
        ({"seat": "e-w"}, "EW"),
        ({"seat": "ALL"}, "ENSW"),
    ],
)
def test_whose_decisions(table, options, seats):
    assert set(pbntools.review(table, quick=True, **options)["seat"]) == set(seats)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say whose boards.*Ann Lee; Bob Lee"),
        ({"player": "Lee"}, r"more than one player at a table \(Bob Lee; Ann Lee\)"),
        ({"player": "Zed"}, "No table has 'Zed'"),
        ({"player": "Ann & Cy"}, "No table has 'Ann' as partner of 'Cy'"),
        ({"player": "a & b & c"}, "one name, or a pair's two"),
        ({"player": " "}, "no player's name"),
        ({"player": "Ann", "pair": 1}, "not both"),
        ({"pair": 9}, "no pair '9'"),
        ({"seat": "NE"}, "NS, EW or all"),
        ({"seat": "S", "board": 7}, "No record has the board '7'"),
        ({"seat": "S", "scoring": "rubber"}, "imps"),
        ({"seat": "S", "quiz": True}, "needs the verdicts"),
    ],
)
def test_a_slip_is_named(table, options, message):
    with pytest.raises(pbntools.PbnToolsError, match=message):
        pbntools.review(table, quick=True, **options)


def test_too_many_boards_are_refused_before_any_is_solved(table, monkeypatch):
    monkeypatch.setattr("pbntools.commands.review.hindsights", None)
    with pytest.raises(pbntools.RefusalError, match="2,001 boards, and a review may have 2,000"):
        pbntools.review(pl.concat([table] * 2001), seat="S")


def test_the_field_and_par_are_the_players_own_sides(tmp_path):
    """Seven makes at our table, beside one down and six: 1520, -50 and 1020."""
    tables = [
        board(Result=13, Scoring="MP", **NAMES),
        board(Result=12, Scoring="MP", South="A", North="B", West="C", East="D"),
        board(auction="6NT AP", Result=13, Scoring="MP", South="E", North="F", West="G", East="H"),
    ]
    records = read(tmp_path, *tables)
    [ann], [cy] = (review(records, player=name, quick=True).boards for name in ("Ann", "Cy"))
    assert (ann.sitting.score, ann.sitting.points, ann.par) == (1520, 1, 1520)
    assert (cy.sitting.score, cy.sitting.points, cy.par) == (-1520, 0, -1520)
    [at_imps] = sittings(records, player="Ann", scoring="imps")
    assert at_imps.points == (17 + 11) / 2
    with pytest.warns(pbntools.PbnToolsWarning, match="mixes different players"):
        pbntools.review(records, seat="S", quick=True)


def test_a_club_game_has_the_scorecard_that_rank_gives(fixtures):
    records = pbntools.read(fixtures / "clubs" / "tuesday.xml")
    card = pbntools.rank(records, pair=4).head(4)
    found = sittings(records, pair=4, board="1-4")
    assert [(s.score, s.points) for s in found] == card.select("score", "percentage").rows()
    assert [s.row for s in sittings(records, player="Gwen Hazel", board="1-4")] == [
        s.row for s in found
    ]
    with pytest.warns(pbntools.PbnToolsWarning, match="no calls or cards to judge"):
        frame = pbntools.review(records, pair=4, board="1-4")
    assert frame.is_empty()
    assert "There is no auction and no play for any board." in words(frame)
    assert "Costliest against the field: board 2." in words(frame)


@pytest.mark.parametrize(
    ("cells", "seat", "points"),
    [
        ('"score">120</td><td class="score">62.50%', "N", 0.625),
        ('"score">120</td><td class="score">62,50 %', "E", 0.375),
        ('"negscore">-120</td><td class="negscore">-3.20', "E", -3.2),
        ('"negscore">-120</td><td class="negscore">-3.20', "S", 3.2),
        ('"score">400</td><td class="score">62.50%', "N", None),  # It is not this table's score.
    ],
)
def test_a_list_of_ones_own_hands_has_bbos_figure(fixtures, tmp_path, cells, seat, points):
    page = (fixtures / "field" / "myhands-no-claim.html").read_text(encoding="utf-8")
    (path := tmp_path / "hands.html").write_text(page.replace('"score">120', cells), "utf-8")
    records = pbntools.read(path).head(1)
    assert records["score"].item() == 120
    assert sittings(records, seat=seat)[0].points == points


def test_the_real_tournament_lists_one_players_boards(archives):
    records = pbntools.read(archives / "myhands.zip")
    found = sittings(records, player="player2")
    assert [each.record["board"] for each in found] == [str(n) for n in range(1, 13)]
    assert found[0].points == pytest.approx(0.9787)


def test_a_table_that_is_saved_twice_counts_once(table):
    assert len(sittings(pl.concat([table, table]), player="Ann")) == 1


def test_everybody_has_a_row_before_any_verdict(table):
    assert "Ann Lee13– Bob Lee12–" in words(pbntools.review(table, seat="all", quick=True))


def test_names_stay_text(tmp_path):
    records = read(tmp_path, board(Event="<b>x</b>", South="<script>Ann</script>", Result=13))
    page = pbntools.to_html(pbntools.review(records, seat="S", quick=True))
    assert "<script>" not in page
    assert "<b>x" not in page
    assert "&lt;script&gt;Ann" in page
