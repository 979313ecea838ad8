"""Suit play by the odds of a position."""

from fractions import Fraction

import pytest

import pbntools
from pbntools.core.errors import RefusalError
from tests.commands.suit.by_hand import cards, every_result

HANDS = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
WEAK_TWO = {"hand": HANDS, "dealer": "E", "calls": "2H 2S P 4S AP", "play": "H9", "seed": 1}


def best(suit, **options):
    return pbntools.suit_play(suit, **options).row(0, named=True)


def test_before_any_card_is_played_the_odds_are_the_textbooks():
    assert pbntools.suit_play("S", hand=HANDS).equals(pbntools.suit_play("KT72", "AJ965"))


def test_restricted_choice():
    """The jack lost to the king, and West follows low again."""
    hands = ["north AJT98.A2.A32.AK2", "south 5432.K43.K54.Q43"]
    play = "H5 H2 H6 HK S2 S6 SJ SK H7 H3 H8 HA C2 C5 CQ C6 S3 S7"
    position = {"hand": hands, "contract": "4S:S", "play": play}
    row, queen = best("S", **position), pbntools.locate(**position).filter(card="SQ", seat="W")
    assert (row["tricks"], row["probability"]) == (4, pytest.approx(queen["probability"].item()))
    # That both have followed in the side suits moves it a little.
    assert row["probability"] == pytest.approx(11 / 17, abs=0.005)
    assert row["line"].startswith("Play the ten from North")


def test_a_trick_that_has_begun_is_played_on():
    """West leads the two through AQ. It comes from the king or it does not."""
    hands = ["south 543.AKQJ.AKQ.AKQ", "north AQ.5432.5432.543"]
    row = best("S", hand=hands, contract="7NT:S", play="S2")
    king = pbntools.locate(hand=hands, contract="7NT:S", play="S2").filter(card="SK", seat="W")
    assert row["tricks"] == 2
    assert row["probability"] == pytest.approx(king["probability"].item())
    assert row["line"].startswith("Play the queen from North and low from South")


def test_a_trick_is_won_unless_holding_up_gains():
    hands = ["south 8765.AKQ6.A75.32", "north AKJT9.84.842.A54"]
    assert best("H", hand=hands, contract="4S:S", play="H3 H4 HT")["line"].startswith(
        "Play the ace"
    )


def test_a_ruffed_trick_and_a_spent_suit_are_refused():
    with pytest.raises(RefusalError, match="ruffed"):
        best("H", hand=HANDS, contract="4S:S", play="H9 H3 S3")
    with pytest.raises(RefusalError, match="no clubs left"):
        best("C", hand=["south AKQJT.AKQJ.AKQJ.-", "north 98765.5432.5432.-"])


def test_east_west_declare_in_their_own_seats():
    hands = ["west J432.K4.A832.Q72", "east AK65.A53.KJ4.J83"]
    ours = pbntools.suit_play("S", hand=hands)
    usual = pbntools.suit_play("AK65", "J432")
    assert ours["fraction"].equals(usual["fraction"])
    assert "West" not in "".join(ours["line"]).replace("from West", "")


@pytest.mark.calibration
def test_a_condition_that_tells_equal_cards_apart_against_brute_force():
    """West is given the king, which is otherwise the queen's equal."""
    hands = ["south 8754.K43.K54.Q43", "north AJT96.A2.A32.AK2"]
    frame = pbntools.suit_play("S", hand=hands, where="hascard(west, KS)")
    odds = {
        (cards("AJT96"), cards("Q32") - cards(west), cards("8754"), cards("K" + west)): weight
        for wests, weight in [
            ([""], 13 * 12 * 11),
            (["Q", "3", "2"], 12 * 13 * 12),
            (["Q3", "Q2", "32"], 12 * 11 * 13),
            (["Q32"], 12 * 11 * 10),
        ]
        for west in wests
    }
    made = (sum(w for d, w in odds.items() if r[d] >= 4) for r in every_result(tuple(odds)))
    expected = Fraction(max(made), sum(odds.values()))
    assert frame.filter(tricks=4)["fraction"].item() == str(expected)


@pytest.mark.calibration
def test_a_weak_two_turns_the_drop_into_a_finesse():
    row = best("S", **WEAK_TWO)
    assert row["changed"] and row["gain_low"] > 0.1 and row["fraction"] is None
    assert row["line"] == "Cash the ace, then low to the ten."
    # That line wins when West has the queen, or East has it bare.
    position = WEAK_TWO | {"seed": 2}
    event = pbntools.chance("hascard(west, QS) or spades(east) == 1", **position).row(0, named=True)
    assert row["low"] < event["high"] and event["low"] < row["high"]


@pytest.mark.calibration
@pytest.mark.filterwarnings("ignore:The figures rest")
def test_a_small_sample_announces_no_change_that_luck_could_explain():
    """Silent opponents leave the drop best, though a few deals often favour a finesse."""
    quiet = {"hand": HANDS, "dealer": "S", "calls": "1S P 4S AP", "n": 40}
    rows = [best("S", **quiet, seed=seed) for seed in range(12)]
    assert sum(row["gain"] != 0 for row in rows) >= 3
    assert sum(row["changed"] for row in rows) <= 1
    assert all(row["changed"] or row["line"] == row["textbook_line"] for row in rows)


def test_from_a_record(cli, fixtures):
    finished = cli(
        "suit", "S", fixtures / "lin/match.lin", "--record", 1, "--seat", "S", "--after", 1
    )
    assert finished.status == 0, finished.err
    assert "textbook" in finished.out
