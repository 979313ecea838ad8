"""The model bids by a card, and reads the calls by it."""

import pickle

import polars as pl
import pytest

import pbntools
from pbntools.models.bidder import Bidder

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

FLAT = "shape({}, any 4333 + any 4432 + any 5332)"


def share(records, condition):
    return records.select(pbntools.where(condition).mean()).item()


@pytest.fixture
def own(fixtures):
    return fixtures / "cards" / "weak-notrump.bml"


def test_a_convention_that_the_model_lacks_is_bid_and_answered(own):
    flannery = "spades(north) == 4 and hearts(north) == 5 and hcp(north) >= 11 and hcp(north) <= 15"
    deals = pbntools.simulate(300, where=flannery, seed=1).with_columns(dealer=pl.lit("N"))
    boards = pbntools.bid(deals, system=own, aggression="never", seed=1)
    assert boards["auction"].str.starts_with("2D").mean() > 0.95
    fits = boards.filter(pbntools.where("hearts(south) >= 3 and hcp(south) >= 14"))
    assert fits["contract"].str.contains("[4-7][HS]").mean() > 0.95


def test_partner_passes_a_weakness_takeout(own, tmp_path):
    (bare := tmp_path / "bare.bml").write_text("1NT = 12-14; bal\n  2H = 5+ H; 0-8 HCP\n")
    for system in (own, bare):
        deals = pbntools.simulate(300, auction="1NT-2H-...", system=system, seed=1)
        assert (deals["contract"] == "2H").mean() > 0.85
        assert not deals["contract"].str.contains("S").any()
        assert share(deals, "hearts(north) >= 5") > 0.98


def next_calls(calls, hand, **options):
    frame = pbntools.explain(dealer="N", calls=calls, hand=hand, **options).drop_nulls("chance")
    return dict(frame.select("call", "chance").rows())


def test_a_force_outranks_the_pass_that_an_included_card_allows():
    for means in ("1C: 16+ HCP; artificial; forcing", "1C: 2+ C; 11-21 HCP; forcing"):
        assert "Pass" not in next_calls("1C P", "8753.982.J542.T7", system="standard", means=means)


def test_a_cards_reply_comes_before_bidding_by_points_and_fit(tmp_path):
    (path := tmp_path / "benji.bml").write_text("2D = 23+ HCP, GF\n  2H = 0-7 HCP\n")
    assert next_calls("2D P", "J9632.T5.8.J5432", system=path)["2H"] > 0.95
    assert next_calls("2D P 2H P", "AK6.AQ97.-.AKQJT5", system=path)["3C"] > 0.95


@pytest.mark.parametrize(
    ("calls", "means", "imagined"),
    [("1S P 2NT", "2NT: 13-15; bal", "spades"), ("1C P 1D", "1D: 4+ H; 5+ HCP", "diamonds")],
)
def test_the_model_adds_no_suit_of_its_own_to_a_shape_that_is_given(calls, means, imagined):
    deals = pbntools.simulate(500, dealer="N", calls=calls, means=means, seed=1)
    assert share(deals, f"{imagined}(south) >= 4") < 0.45


def test_opener_weighs_a_limit_raise_as_one():
    assert next_calls("1H P 3H P", "A4.AJ854.Q52.983", system="standard")["Pass"] > 0.9
    strong = next_calls("1S P 3S P", "AKJ854.-.AQ52.K93", system="two-over-one")
    assert strong.get("4S", 0) < 0.5 and "Pass" not in strong


def test_a_row_that_is_not_understood_is_mentioned_when_the_model_bids(fixtures):
    with pytest.warns(pbntools.PbnToolsWarning, match=r"1 row .* with-slips.bml, line 2"):
        pbntools.bid(pbntools.simulate(1), system=fixtures / "cards" / "with-slips.bml")


def test_kidds_study_can_be_run_for_a_weak_notrump():
    deals = pbntools.simulate(500, auction="1NT-3NT", system="acol", seed=1)
    assert share(deals, f"hcp(south) >= 12 and hcp(south) <= 14 and {FLAT.format('south')}") > 0.97
    assert share(deals, "hcp(north) + hcp(south) >= 24") > 0.97


def test_the_opponents_bid_by_their_own_card():
    boards = pbntools.bid(pbntools.simulate(1500, seed=1), system="acol", opponents="precision")
    clubs = boards.filter(pl.col("auction").str.contains("^(Pass )*1C"))
    ours, theirs = (clubs.filter(pl.col("opener").is_in(list(side))) for side in ("NS", "EW"))
    assert share(theirs, "hcp(opener) >= 16") > 0.97
    assert share(ours, "clubs(opener) >= 4") > 0.97 and share(ours, "hcp(opener) >= 16") < 0.6


def test_no_slam_is_bid_when_the_answer_shows_two_key_cards_missing():
    deals = pbntools.simulate(300, auction="1S-3S-4NT-5C-...", system="standard", seed=1)
    keys = "aces(north) + aces(south) + kings(north, spades) + kings(south, spades)"
    slams = deals["contract"].str.contains("[67]")
    assert share(deals.filter(slams), f"{keys} >= 4") > 0.93  # A few answers are miscounted.
    assert not slams.all()


def test_a_hand_that_is_shown_to_break_the_card_is_still_placed():
    known = {"dealer": "N", "calls": "1NT P 3NT AP", "system": "standard", "seed": 1, "n": 500}
    hands = ["east KQJT9876.2.32.32", "south A543.AQ3.K54.Q54"]  # North has one spade at most.
    with pytest.warns(pbntools.PbnToolsWarning, match="North's 1NT does not fit its meaning"):
        cards = pbntools.locate(hand=hands, **known)
    assert cards.filter(kind="card")["probability"].sum() == pytest.approx(26)


def test_meanings_that_need_more_points_than_there_are_still_get_an_answer():
    """East has 19 points, and the others have promised 31."""
    known = {"dealer": "N", "calls": "2NT P 4NT P 6NT AP", "system": "standard", "n": 500}
    with pytest.warns(pbntools.PbnToolsWarning, match="can hardly all be true"):
        cards = pbntools.locate(hand="east AKQ2.AK2.K32.432", seed=1, **known)
    assert cards.filter(kind="card")["probability"].sum() == pytest.approx(39)


@pytest.mark.calibration
def test_deals_drawn_for_a_call_are_those_on_which_it_is_bid(tmp_path):
    """Drawing goes by tables and weights, and bidding hand by hand, so each checks the other."""
    text = "2D = 4+ C; {controls(hand) > 3 or hcp(hand) < 6}\n1NT = 11-14; bal; stopper in S\n"
    (path := tmp_path / "odd.bml").write_text(text)
    deals = pbntools.simulate(40_000, seed=1).with_columns(
        dealer=pl.lit("N"), vulnerable=pl.lit("None")
    )
    bid = pbntools.bid(deals, system=path, seed=1)
    for call in ("2D", "1NT", "1S"):
        made = bid.filter(pl.col("auction").str.starts_with(call))
        drawn = pbntools.simulate(20_000, dealer="N", calls=call, system=path, seed=1)
        for fact in ("hcp(north) < 6", "hcp(north) > 13", "aces(north) > 1", "clubs(north) > 3"):
            error = 0.5 * (1 / made.height + 1 / drawn.height) ** 0.5
            assert share(drawn, fact) == pytest.approx(share(made, fact), abs=3.5 * error)


def test_a_bidder_can_be_sent_to_a_worker_without_what_it_has_worked_out():
    bidder = Bidder.checked(system="two-over-one")
    fresh = len(pickle.dumps(bidder))
    before = bidder.state_after(0, 0, [7, 0]).points[0, 0].rules.tests
    assert len(pickle.dumps(bidder)) < 1.05 * fresh
    assert (
        pickle.loads(pickle.dumps(bidder)).state_after(0, 0, [7, 0]).points[0, 0].rules.tests
        == before
    )
