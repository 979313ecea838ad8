"""Where nothing is sampled, there is no interval."""

import polars as pl
import pytest

import pbntools
from pbntools.core.errors import RefusalError

pytest.importorskip("endplay")

# South has twelve top tricks in spades or notrump, and no squeeze for a thirteenth.
SOUTH, NORTH, WEST = "south AKQJT9.A2.A32.A2", "north 8765.K43.K54.K43", "west 432.QJT9.QJT.QJT"


def has_intervals(frame):
    ends = [name.removesuffix("low") for name in frame.columns if name.endswith("low")]
    return any((frame[f"{name}low"] != frame[f"{name}high"]).any() for name in ends)


@pytest.mark.parametrize("options", [{}, {"n": 50}, {"dealer": "S", "calls": "2C P 2D P"}])
def test_contracts_on_one_deal_are_compared_exactly(options):
    frame = pbntools.compare("4S:S 6S:S 7S:S", hand=[SOUTH, NORTH, WEST], **options)
    assert frame.select("score", "imps", "deals", "verdict").rows() == [
        (480, 0, 1, "worse"),
        (980, 11, 1, "best"),
        (-50, -11, 1, "worse"),
    ]
    assert not has_intervals(frame)
    for page in map(pbntools.to_html, (frame, frame.clone())):
        assert "Only one deal fits" in page and "±" not in page and "95%" not in page


def test_leads_on_one_deal_are_ranked_exactly():
    frame = pbntools.lead(hand=[WEST, NORTH, SOUTH], dealer="S", calls="7S AP")
    assert frame.select("beats", "tricks", "deals").unique().rows() == [(1, 1, 1)]
    assert not has_intervals(frame) and "do equally well" in pbntools.to_html(frame)


def test_each_of_a_few_deals_is_tried_once(tmp_path):
    """West has all eight hearts and three spades, with the ♦Q or the ♦J and the ♣Q or the ♣J."""
    where = "shape(west, 3811) and hcp(west, diamonds) and hcp(west, clubs)"
    saved = tmp_path / "deals.pbn"
    frame = pbntools.compare("4S:S 6S:S", hand=[SOUTH, NORTH], where=where, save_deals=saved)
    assert frame["deals"].to_list() == [4, 4] and not has_intervals(frame)
    assert pbntools.read(saved)["deal"].n_unique() == 4


def test_the_models_calls_on_one_deal_are_still_a_sample():
    frame = pbntools.compare("1S 2C", hand=[SOUTH, NORTH, WEST], dealer="S", n=5, seed=1)
    assert has_intervals(frame) and "The one deal is bid out 5 times" in pbntools.to_html(frame)


def test_passing_the_board_out_scores_exactly_nothing():
    frame = pbntools.compare("P 1S", hand=SOUTH, dealer="W", calls="P P P", n=3, seed=1)
    assert frame.select("score_low", "score", "score_high").row(0) == (0, 0, 0)


@pytest.mark.parametrize(
    "options", [{"dealer": "S", "calls": "6S AP"}, {"where": "hcp(east) == 0"}]
)
def test_the_cards_of_the_fourth_hand_are_certain(options):
    frame = pbntools.locate(hand=[SOUTH, NORTH, WEST], **options)
    assert frame["method"].unique().to_list() == ["exact"] and not has_intervals(frame)
    assert frame.filter(pl.col("kind") == "card")["probability"].to_list() == [1] * 13


def test_a_condition_that_the_one_deal_fails_is_refused():
    for ask in (pbntools.locate, lambda **known: pbntools.compare("4S:S", **known)):
        with pytest.raises(RefusalError):
            ask(hand=[SOUTH, NORTH, WEST], where="hcp(east) > 0")
