"""Suit play at the textbook's odds: against published figures, brute force and its own words."""

import json
import random
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest

import pbntools
from pbntools.core.errors import RefusalError, UsageError
from pbntools.exact.suit_play import search
from tests.commands.suit.by_hand import RANKS, Reader, deals, every_result

# From SuitC, SuitPlay (Jeroen Warmerdam), jdh8/suit-combination and Robert Todd.
PUBLISHED = {
    "AQ2 543": {2: 50.4845},
    "5432 9876": {1: 67.8261},
    "AKJT 432": {4: 51.2112},
    "KJ9 432": {2: 24.7267, 1: 79.3913},
    "AKJT32 54": {6: 48.0435, 5: 98.0435},
    "AK43 J52": {3: 68.9752},
    "AQJ 432": {3: 50.0},
    "KQT -": {2: 0.79},
    "KQT 32": {2: 52.32},
    "KQT 432": {2: 54.84},
    "KQT 65432": {4: 47.48, 3: 87.61},
    "KQT 765432": {5: 71.78},
    "KQT2 3": {3: 0.31},
    "KQT2 43": {3: 5.17},
    "KQT2 6543": {3: 57.35},
    "KQT2 76543": {4: 76.57},
    "KQT32 4": {3: 31.81},
    "KQT32 54": {4: 19.38, 2: 94.41, 3: 67.83},
    "KQT32 7654": {4: 76.57},
    "KQT432 -": {4: 26.65, 3: 78.16},
    "AJ52 K76": {3: 77.05},
    "AJ983 Q2": {4: 71.46},
    "KJ43 A952": {3: 100.0},
    "AJ32 K954": {4: 36.7391},
    "AJ98 5432": {2: 92.3913, 3: 40.3913},
    "AJT98 5432": {4: 76.0},
    "AQJ T9876543": {8: 52.0},
    "AQT98 5432": {4: 82.7826, 5: 26.5652},
    "KJ2 A9876": {4: 98.0435, 5: 39.5652},
    "QJ82 A93": {3: 79.0062, 4: 1.6149},
}


def by_tricks(north, south, **options):
    return pbntools.suit_play(north, south, **options).rows_by_key(
        "tricks", named=True, unique=True
    )


@pytest.mark.parametrize("holdings", PUBLISHED)
def test_published_chances(holdings):
    rows = by_tricks(*holdings.split())
    for tricks, percent in PUBLISHED[holdings].items():
        assert 100 * rows[tricks]["probability"] == pytest.approx(percent, abs=0.01)
        assert float(Fraction(rows[tricks]["fraction"])) == rows[tricks]["probability"]


def test_published_means_and_the_price_of_safety():
    for holdings, mean in {"AQ2 543": 1.5048, "AKJT 432": 3.5121, "J98 AK32": 2.8537}.items():
        assert pbntools.suit_play(*holdings.split())["best_mean"][0] == pytest.approx(
            mean, abs=5e-5
        )
    assert by_tricks("J98", "AK32")[3]["mean"] == pytest.approx(2.7947, abs=5e-5)


def test_vacant_places_are_wests_and_then_easts():
    assert by_tricks("AQJ", "432", vacant=(3, 5))[3]["fraction"] == "3/8"


def test_a_guess_is_not_played_double_dummy():
    """With the cards known, the queen would always be found."""
    assert 0.5 < by_tricks("AJT", "K98")[3]["probability"] < 0.54


def chance(odds, tricks, least):
    return sum(weight for deal, weight in odds.items() if tricks[deal] >= least)


def mean(odds, tricks):
    return float(sum(weight * tricks[deal] for deal, weight in odds.items()))


def check_words(north, south, vacant=(13, 13)):
    odds, frame = deals(north, south, vacant), pbntools.suit_play(north, south, vacant=vacant)
    played = {
        line: Reader(odds).tricks(line) for line in {*frame["line"], *frame["matchpoint_line"]}
    }
    for row in frame.iter_rows(named=True):
        assert chance(odds, played[row["line"]], row["tricks"]) == Fraction(row["fraction"]), row
        assert mean(odds, played[row["line"]]) == pytest.approx(row["mean"]), row
        assert mean(odds, played[row["matchpoint_line"]]) == pytest.approx(row["best_mean"]), row
    return odds, frame


def check_against_brute_force(north, south, vacant=(13, 13)):
    odds, frame = check_words(north, south, vacant)
    results = every_result(tuple(odds))
    stated = dict(frame.select("tricks", "fraction").iter_rows())
    for least in range(1, 14):
        best = max(chance(odds, result, least) for result in results)
        assert best == Fraction(stated.get(least, 0)), (north, south, least)
    assert frame["best_mean"][0] == pytest.approx(max(mean(odds, result) for result in results))


def small_combinations(top, missing):
    """Every way to give out the top cards. The defenders have small ones too, up to `missing`."""
    for owners in product("NS-", repeat=top):
        north, south = (
            "".join(r for r, o in zip(RANKS[::-1], owners, strict=False) if o == s) for s in "NS"
        )
        if (small := missing - owners.count("-")) >= 0 and north >= south:
            ours = RANKS[: 13 - top - small]
            yield north + ours[::2], south + ours[1::2]


@pytest.mark.calibration
@pytest.mark.parametrize("missing", [1, 2, 3])
def test_small_combinations_against_brute_force(missing):
    for north, south in small_combinations(3, missing):
        check_against_brute_force(north, south)


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("holdings", "vacant"),
    [
        ("AJ32 K954", (13, 13)),
        ("AQT98 5432", (13, 13)),
        ("KJ2 A9876", (5, 9)),
        ("AT32 K954", (2, 12)),
        ("Q9763 A52", (13, 13)),
    ],
)
def test_guesses_against_brute_force(holdings, vacant):
    check_against_brute_force(*holdings.split(), vacant)


@pytest.mark.calibration
@pytest.mark.parametrize("seed", range(6))
def test_a_line_makes_its_chance_as_it_is_worded(seed):
    rng = random.Random(seed)
    cards = rng.sample(RANKS, 7 + seed % 2)
    check_words("".join(cards[:4]), "".join(cards[4:]))


@pytest.mark.calibration
@pytest.mark.parametrize("holdings", ["AKJT 432", "J98 AK32", "KJ9 432", "QJ82 A93", "KQT432 -"])
def test_so_do_the_classics(holdings):
    check_words(*holdings.split())


def test_the_words_are_a_players():
    assert (
        by_tricks("AKJT", "432")[4]["line"]
        == "Cash the ace, then low to the jack, then low to the ten."
    )
    assert "or ten, cover and next low to the nine)" in by_tricks("AJ9", "432")[2]["line"]
    assert by_tricks("AKQ", "432")[3]["line"] == "Play from the top."


@pytest.mark.parametrize(
    "typed",
    [
        ("aq10x", "xxx"),
        ("A Q 10 5", "4,3,2"),
        ("♠5TQA", "XXX"),
        ("A-Q-10-x", "x-x-x"),
        ("AQ10x/xxx",),
    ],
)
def test_holdings_as_people_write_them(typed):
    assert pbntools.suit_play(*typed).equals(pbntools.suit_play("AQT5", "432"))


def test_no_trick_and_every_trick():
    assert pbntools.suit_play("32", "-").select("tricks", "fraction").rows() == [(0, "1")]
    assert by_tricks("AKQJT98", "765432")[7]["probability"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["AKQ", "Q32"], "The Q is given twice"),
        (["AKQxxxx", "xxxxxxx"], "14 cards"),
        (["AKZ", "32"], "'Z' in 'AKZ' is not a card"),
        (["-", "-"], "Both hands are void"),
        (["AKQ"], "Give two holdings"),
        (["A", "K", "Q"], "Give two holdings"),
        (["AKQ", "32", "--vacant", "3", "4"], "8 missing cards do not fit"),
        (["AKQ", "32", "--calls", "1S"], "goes with a position"),
        (["S", "--hand", "south AJ965.K4.A83.Q72"], "declarer's hand and dummy's"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, message):
    finished = cli("suit", *arguments)
    assert finished.status
    assert message in finished.err
    assert finished.err.count("\n") == 1


def test_a_hard_suit_prints_nothing_but_its_result():
    """SciPy's solver writes to standard output itself when a programme is badly scaled."""
    command = [sys.executable, "-m", "pbntools", "suit", "3", "KJ975", "--format", "json"]
    assert json.loads(subprocess.check_output(command))[0]["method"] == "exact"


def test_a_wrong_type_is_refused():
    with pytest.raises(UsageError, match="A holding is text"):
        pbntools.suit_play("AKQ", 432)


def test_past_its_effort_it_refuses(monkeypatch):
    monkeypatch.setattr(search, "MOST_EFFORT", 1000)
    with pytest.raises(RefusalError, match="too many ways"):
        pbntools.suit_play("AKJT", "432")


def test_the_page_prices_the_safety_play_and_lists_the_layouts(cli):
    text = " ".join(cli("suit", "J98", "AK32").out.split())
    assert "Entries are free" in text
    assert "The safety play for 3 tricks differs" in text
    assert "costs 0.06 of a trick" in text
    assert "Q10xxxx — 1 0.75 2 3" in text  # A 6-0 split is 0.7453%.
