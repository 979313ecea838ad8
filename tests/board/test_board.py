"""What a player sees of a board, at each call and card."""

import pickle

import polars as pl
import pytest

import pbntools
from pbntools.core.errors import RefusalError, UsageError

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

NORTH, EAST = "KT72.A53.KJ4.J83", "8.QJT872.Q96.K54"
SOUTH, WEST = "AJ965.K4.A83.Q72", "Q43.96.T752.AT96"
BOARD = f"""[Board "1"]
[Dealer "E"]
[Vulnerable "NS"]
[Deal "N:{NORTH} {EAST} {SOUTH} {WEST}"]
[Declarer "S"]
[Contract "4S"]
[Auction "E"]
2H 2S Pass 4S Pass Pass Pass
[Play "W"]
H9 H3 HT HK
S3 S2 S8 SA
*
"""
CALLS = "dealer E; 2H 2S Pass 4S Pass Pass Pass; vulnerable NS"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "board.pbn").write_text(BOARD)
    return path


@pytest.fixture
def records(file):
    return pbntools.read(file)


@pytest.mark.parametrize(
    ("options", "seen"),
    [
        ({"seat": "E", "at_call": 0}, f"east {EAST}; vulnerable NS"),
        ({"seat": "N", "at_call": 3}, f"north {NORTH}; dealer E; 2H 2S Pass; vulnerable NS"),
        ({"seat": "S", "at_call": 7}, f"south {SOUTH}; {CALLS}"),
        ({"seat": "W"}, f"west {WEST}; {CALLS}"),
        ({"seat": "E", "after": 1}, f"north {NORTH}; east {EAST}; {CALLS}; play H9"),
        ({"seat": "N", "after": 5, "at_call": 7}, f"north {NORTH}; {CALLS}; play H9 H3 HT HK SA"),
    ],
)
def test_a_player_sees_nothing_from_later_or_from_another_hand(records, options, seen):
    assert pbntools.position(records, **options).in_one_line() == seen


def test_going_back_into_the_auction_is_the_same_as_typing_it(records):
    typed = {"hand": f"north {NORTH}", "dealer": "E", "calls": "2H 2S P", "vulnerable": "NS"}
    back = pbntools.locate(records, seat="N", at_call=3, n=300, seed=1)
    assert back.equals(pbntools.locate(**typed, n=300, seed=1))


def test_compare_goes_back_into_a_record(cli, file):
    pytest.importorskip("endplay")
    common = ["-n", 4, "--seed", 1, "--format", "csv"]
    back = cli("compare", "3S", "4S", file, "--seat", "N", "--at-call", 3, *common)
    typed = ["--hand", f"north {NORTH}", "--dealer", "E", "--calls", "2H 2S P", "--vulnerable=NS"]
    assert back.out == cli("compare", "3S", "4S", *typed, *common).out != ""
    assert "--at-call" in cli("compare", "3S", "4S", file, "--seat", "N").err


def test_an_auction_that_was_left_unfinished_can_be_gone_into(records):
    cut = records.with_columns(auction=pl.lit("2H 2S"))
    assert "dealer E; 2H;" in repr(pbntools.position(cut, seat="S", at_call=1))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"at_call": 8}, RefusalError, "has 7 calls, not 8. Give at_call=7 or less"),
        ({"at_call": -1}, UsageError, "whole number"),
        ({"at_call": 3, "after": 1}, UsageError, "before the auction is over"),
        ({"at_calls": 3}, UsageError, "no option 'at_calls'.*at_call,"),
    ],
)
def test_a_moment_that_never_was_is_refused(records, options, error, message):
    with pytest.raises(error, match=message):
        pbntools.position(records, seat="S", **options)


@pytest.mark.parametrize(
    "ask",
    [
        lambda *source, **options: pbntools.locate(*source, **options, n=200, seed=1),
        lambda *source, **options: pbntools.suit_play("S", *source, **options, n=200, seed=1),
        lambda *source, **options: pbntools.simulate(3, *source, **options, seed=1),
        lambda *source, **o: pbntools.chance("hascard(west, SQ)", *source, **o, n=50, seed=1),
    ],
)
def test_a_position_is_made_once_and_passed_on(records, ask):
    here = pickle.loads(pickle.dumps(pbntools.position(records, seat="S", after=4)))
    assert ask(here).equals(ask(records, seat="S", after=4))
    for extra in ({"after": 5}, {"play": "H9"}, {"vulnerable": "none"}):
        with pytest.raises(UsageError, match="already made"):
            ask(here, **extra)


def test_simulated_deals_carry_the_play_so_far(records, tmp_path):
    pbntools.write(pbntools.simulate(2, records, seat="S", after=6), tmp_path / "deals.pbn")
    assert set(pbntools.read(tmp_path / "deals.pbn")["play"]) == {"H9 H3 HT HK SA S3"}


def test_a_fault_later_in_the_play_does_not_reach_an_earlier_position(records):
    repeated = records.with_columns(play=pl.lit("H9 H3 HT HK H9"))
    assert pbntools.position(repeated, seat="S", after=4).in_one_line().endswith("H9 H3 HT HK")
    with pytest.raises(UsageError, match="H9 is played twice, again to trick 2"):
        pbntools.position(repeated, seat="S", after=5)


def test_a_lead_alone_is_the_play_and_a_play_must_be_text(records):
    only_lead = records.with_columns(play=pl.lit(None, pl.String))
    assert repr(pbntools.position(only_lead, seat="S", after=1)).endswith("play H9>")
    with pytest.raises(UsageError, match="must be text"):
        pbntools.position(records.with_columns(pl.col("play").str.split(" ")), seat="S")
