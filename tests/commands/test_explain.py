import re

import pytest

import pbntools
from pbntools.agreements.clauses import read_meaning
from pbntools.agreements.hands import fits
from pbntools.agreements.meaning import Context
from pbntools.agreements.single_calls import usable_alerts
from pbntools.board.recorded import recorded_board

HAND = "south KJ83.A742.AQ52.6"


def explained(calls, **options):
    return pbntools.explain(dealer="N", calls=calls, **options)


def test_each_call_has_its_meaning_its_origin_and_what_the_hand_has_shown():
    frame = explained("1NT P 2C P 2H", system="acol")
    assert frame.columns[:8] == [
        *("number", "seat", "call", "name", "meaning", "origin", "hcp_low", "hcp_high")
    ]
    assert frame["origin"].to_list() == ["card", "model", "card", "model", "card"]
    assert frame.select("seat", "call", "name", "hcp_low").row(2) == ("S", "2C", "Stayman", 11)
    shown = frame.select("hcp_low", "hcp_high", "hearts_low", "hearts_high")
    assert [shown.row(0), shown.row(4)] == [(12, 14, 2, 5), (12, 14, 4, 5)]


def test_the_fourth_hand_is_read_with_what_the_other_three_leave_it():
    assert explained("P P P 1S").select("hcp_low", "spades_low").row(3) >= (9, 4)


@pytest.mark.calibration
def test_the_models_limits_hold_as_often_as_is_said():
    calls = "1C 1S X 2S"
    deals = pbntools.simulate(4000, dealer="N", calls=calls, seed=1)
    last = explained(calls).row(3, named=True)
    for name in ("hcp", "spades", "hearts"):
        for test in (f">= {last[f'{name}_low']}", f"<= {last[f'{name}_high']}"):
            assert deals.select(pbntools.where(f"{name}(west) {test}").mean()).item() > 0.92
    assert last["hcp_high"] - last["hcp_low"] < 9


@pytest.mark.parametrize("hand", [HAND, HAND[6:], "S KJ83 H A742 D AQ52 C 6"])
def test_a_hand_gets_its_likely_next_calls(hand):
    coming = explained("1S P", hand=hand, system="standard").filter(number=3)
    assert set(coming["call"].head(2)) <= {"4C", "2NT", "2D"}
    assert coming["chance"].is_sorted(descending=True) and coming["chance"].sum() > 0.9
    assert coming.filter(call="4C").select("name", "clubs_high").row(0) == ("Splinter", 1)


def test_a_hand_that_breaks_its_own_call_is_pointed_out():
    with pytest.warns(pbntools.PbnToolsWarning, match=r"does not fit .*: 15-17 HCP, balanced"):
        explained("P P 1NT", hand=HAND, system="standard")


def test_the_field_is_said_to_be_divided_and_natural_is_not():
    meaning = explained("2D", system="any")["meaning"].item()
    assert re.search(r"divided: the Multi.* \(\d+%\); a weak two in diamonds \(\d+%\)", meaning)
    with pytest.warns(pbntools.PbnToolsWarning, match="The field is divided over North's 2D"):
        pbntools.locate(hand=HAND, dealer="N", calls="2D", system="any", n=2000, seed=1)
    assert explained("2D")["meaning"].item() == "6 ♦, 5-10 HCP"


@pytest.mark.parametrize(
    "means", ["2H: 5+ H; 0-8", "2♥ = 5+ h, 0-8", "South 2h: 5+H 0-8", "3: 5+H 0-8"]
)
def test_what_the_user_means_outranks_the_card_and_its_replies(means):
    frame = explained("1NT P 2H P 2S", system="standard", means=means)
    assert frame.select("meaning", "origin", "hearts_low").row(2) == ("5+ ♥, 0-8 HCP", "alert", 5)
    assert frame["origin"][4] == "model"


@pytest.mark.parametrize(
    ("means", "message"),
    [
        ("5+ H", "is not a call and its meaning"),
        ("3H: 5+ H", "has no such call"),
        ("4S: 5+ S", "has no such call"),
        ("East 2H: 5+ H", "no such call by that player"),
        ("P: 0-5 HCP", "Calls 2 and 4 are each Pass"),
        ("9: 0-5 HCP", "no call 9"),
        ("2H: 8+ H; 6+ S", "No hand fits"),
        ("2H: {hcp(hand) >}", "Expected a number"),
        (["2H: 5+ H", "2H: 0-8"], "two meanings"),
        (5, "must be text"),
    ],
)
def test_a_slip_in_a_meaning_is_refused(means, message):
    with pytest.raises(pbntools.UsageError, match=message):
        explained("1NT P 2H P 4H", means=means)


def test_a_meaning_that_is_not_understood_is_shown_and_the_models_reading_stands():
    with pytest.warns(pbntools.PbnToolsWarning, match="“decent suit” is not understood"):
        row = explained("1NT P 2H", means="2H: 5+ H, decent suit").row(2, named=True)
    assert (row["origin"], row["spades_low"]) == ("model", 5)
    assert "not understood: “5+ H, decent suit”" in row["meaning"]


def test_a_robots_explanation_counts_unless_it_was_cut_short(fixtures):
    record = pbntools.read(fixtures / "cards" / "robots.lin")
    frame = pbntools.explain(record)
    assert frame.select("name", "origin", "hcp_high").row(0) == ("Major suit opening", "alert", 21)
    frame = pbntools.explain(record)
    assert frame["origin"][2] == "model" and "biddable C; 14+”" in frame["meaning"][2]
    assert pbntools.explain(record, at_call=3).height == 3
    flat = pbntools.chance(
        "hcp(south) <= 14 and clubs(south) >= 2", record, seat="W", n=500, seed=1
    )
    assert flat["probability"].item() > 0.97


def test_real_robots_hold_what_they_say(archives):
    truths = []
    for record in pbntools.read(archives / "myhands.zip").rows(named=True):
        board = recorded_board(record)
        for turn, text in usable_alerts(board.auction):
            if " total points" in text:
                test = read_meaning(text, Context(board.auction.calls[turn])).test
                truths += [*fits(test, board.given[None, board.auction.seat_at(turn)])]
    # A robot's human partner gets such explanations too, and need not keep to them.
    assert len(truths) > 20 and sum(truths) > 0.75 * len(truths)


@pytest.mark.parametrize(
    "question",
    [
        lambda **known: pbntools.locate(n=500, **known),
        lambda **known: pbntools.chance("hcp(west) > 9", n=500, **known),
        lambda **known: pbntools.suit_play("S", play="H9", n=500, **known),
    ],
)
def test_every_page_about_a_position_shows_the_meanings(question):
    hands = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
    means = "2H: <b>Ours</b> -- 5 H; 4+ C"
    with pytest.warns(pbntools.PbnToolsWarning):
        answer = question(hand=hands, dealer="E", calls="2H 2S P 4S AP", means=[means, "4S: ?"])
    assert "&lt;b&gt;Ours&lt;/b&gt;: 5 " in pbntools.to_html(answer)


def test_the_command_line_says_what_to_call_and_why(cli):
    done = cli("explain", "--dealer", "N", "--calls", "1NT P", "--hand", "K74.Q8653.42.J93")
    assert "With 6 HCP and 3=5=2=3 shape, South would" in done.out and "bid 2♦" in done.out
    assert "no calls to explain" in cli("explain").err
