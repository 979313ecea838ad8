"""Positions with calls, which the model weighs."""

import json
import re
import warnings

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.calls import encode
from pbntools.bridge.cards import CARDS, HOLDS, LENGTH, SUITS, points
from pbntools.bridge.seats import SEATS, WEST
from pbntools.core.errors import PbnToolsWarning, RefusalError, UsageError
from pbntools.core.records import holdings
from pbntools.models.file import load
from pbntools.models.leads import lead_chances

HANDS = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
GAME = {"hand": HANDS, "dealer": "E", "calls": "2H 2S P 4S AP", "play": "H9"}
LEADER = {"hand": "west AJT32.JT832.32.2", "dealer": "S", "calls": "1NT P 3NT AP"}


def assert_agrees(frame, deals, weights=None):
    """Each row of `locate`, against deals that were made in some other way."""
    weights = np.ones(len(deals)) if weights is None else weights.astype(float)
    size = weights.sum() ** 2 / (weights**2).sum()
    assert size > 300
    for row in frame.iter_rows(named=True):
        hands = deals[:, SEATS.index(row["seat"])]
        if row["kind"] == "card":
            happened = HOLDS[hands].reshape(-1, 52)[:, CARDS[row["card"]]]
        elif row["kind"] == "length":
            happened = LENGTH[hands[:, SUITS.index(row["suit"])]] == row["length"]
        else:
            happened = points(hands) == row["hcp"]
        chance = row["probability"]
        error = (chance * (1 - chance) * (1 / size + 1 / row["deals"])) ** 0.5
        assert np.average(happened, weights=weights) == pytest.approx(
            chance, abs=4 * error + 4 / size
        )


def dealt_and_bid(predeal, dealer, n, **options):
    deals = pbntools.simulate(n, predeal=predeal, vulnerable="none", seed=2)
    return pbntools.bid(deals.with_columns(dealer=pl.lit(dealer)), seed=3, **options)


@pytest.mark.calibration
def test_during_the_auction_it_agrees_with_dealing_and_bidding():
    bid = dealt_and_bid(HANDS[0], "W", 50_000, aggression=1)
    deals = holdings(bid.filter(pl.col("auction").str.starts_with("Pass 1D 1H")))
    frame = pbntools.locate(hand=HANDS[0], dealer="W", calls="P 1D 1H", aggression=1, seed=1)
    assert_agrees(frame, deals)


@pytest.mark.calibration
def test_the_lead_weighs_each_deal_by_its_chance():
    before = GAME | {"play": None}
    deals = holdings(
        pbntools.simulate(8000, **before, seed=2).filter(pbntools.where("hascard(west, 9H)"))
    )
    auction = encode(pl.Series(["2H 2S Pass 4S Pass Pass Pass"]))[0]
    weights = lead_chances(load(None).leads, deals[:, WEST], auction, CARDS["H9"])
    assert_agrees(pbntools.locate(**GAME, seed=1), deals, weights)


@pytest.mark.calibration
@pytest.mark.parametrize("position", [LEADER, GAME | {"play": "H9 H3 HT HK SA S3 S2 H2"}])
def test_simulate_deals_the_same_position(position):
    records = pbntools.simulate(3000, **position, seed=2)
    assert_agrees(pbntools.locate(**position, seed=1), holdings(records))
    assert records.select("dealer", "auction_origin").unique().rows() == [
        (position["dealer"], "model")
    ]
    assert records["deal"].n_unique() > 2000


def test_a_simulated_deal_keeps_its_position(tmp_path):
    position = GAME | {"play": "H9 H3 HT HK SA S3"}
    pbntools.write(pbntools.simulate(1, **position, seed=1), tmp_path / "board.pbn")
    again = pbntools.locate(pbntools.read(tmp_path / "board.pbn"), seat="S", after=6, seed=1)
    assert again.equals(pbntools.locate(**position, seed=1))


def test_lho_is_the_openers_and_says_so():
    with pytest.warns(PbnToolsWarning, match="lho is the opener's, who here is South"):
        pbntools.chance("hascard(lho, QS)", **GAME, n=100, seed=1)


@pytest.mark.calibration
def test_odds_event_answers_for_it_too():
    answer = pbntools.chance("hascard(west, QS)", **GAME, seed=1).row(0, named=True)
    queen = pbntools.locate(**GAME, seed=2).filter(card="SQ", seat="W")["probability"].item()
    assert answer["probability"] == pytest.approx(queen, abs=0.025)
    assert (answer["method"], answer["origin"]) == ("simulated", "model")


def test_chances_add_up_and_intervals_are_narrow():
    frame = pbntools.locate(**LEADER, seed=1)
    cards = frame.filter(kind="card")
    assert cards.height == 39 * 3
    assert np.allclose(cards.group_by("card").agg(pl.sum("probability"))["probability"], 1)
    assert np.allclose(cards.group_by("seat").agg(pl.sum("probability"))["probability"], 13)
    assert (frame["high"] - frame["low"]).max() < 0.021
    assert frame.filter(pl.col("textbook") > 0)["probability"].min() > 0


@pytest.mark.calibration
def test_intervals_cover_the_long_run_value():
    truth = pbntools.locate(**GAME, n=150_000, seed=0)["probability"]
    with warnings.catch_warnings(action="ignore"):
        runs = [pbntools.locate(**GAME, n=1500, seed=seed) for seed in range(1, 31)]
    covered = np.array([(run["low"] <= truth) & (truth <= run["high"]) for run in runs])
    assert 0.94 < covered[:, truth.is_between(0.02, 0.98).to_numpy()].mean() < 0.995


def test_a_condition_narrows_it():
    frame = pbntools.locate(**GAME, where="hascard(opener, QS)", seed=1)
    assert frame.filter(card="SQ")["probability"].to_list() == pytest.approx([1, 0])


@pytest.mark.parametrize(("seat", "after"), [("S", 0), ("S", 1), ("S", 5), ("W", 0), ("N", 4)])
def test_cards_that_a_player_cannot_see_change_nothing(seat, after):
    def answer(hands, play):
        link = f"https://www.bridgebase.com/tools/handviewer.html?{hands}&d=e&v=o&a=2H2SP4SPPP&p={play}"
        return pbntools.locate(pbntools.read(link), seat=seat, after=after, n=3000, seed=1)

    real = "s=SAJ965HK4DA83CQ72&n=SKT72HA53DKJ4CJ83&w=SQ83H98DQT76CKT64"
    other = {
        ("S", 0): "s=SAJ965HK4DA83CQ72&n=SQ832HA53DKJ4CJ83&w=SKT7H98DQT76CKT64",
        ("W", 0): "s=SAK965HK4DA83CQ72&n=SJT72HA53DKJ4CA83&w=SQ83H98DQT76CKT64",
        ("N", 4): "s=SAQ965HK4DQ83CA72&n=SKT72HA53DKJ4CJ83&w=SJ83H98DAT76CKT64",
    }.get((seat, after), "s=SAJ965HK4DA83CQ72&n=SKT72HA53DKJ4CJ83&w=S843H98DQT76CAT64")
    with warnings.catch_warnings(action="ignore"):
        assert answer(real, "H9H3HTHKSAS3S2S4").equals(answer(other, "H9H3HTHKSA"))


def test_the_opponents_are_those_of_the_first_hand():
    def points_of(seat, hand):
        frame = pbntools.locate(hand=hand, dealer=seat, calls="P", aggression="never", seed=1)
        rows = frame.filter(kind="hcp", seat=seat)
        return rows["hcp"].dot(rows["probability"])

    # A pass that had to be made says nothing, so each unseen hand has a third of 26 points.
    assert points_of("N", "west AJ965.K4.A83.Q72") == pytest.approx(26 / 3, abs=0.15)
    assert points_of("N", "south AJ965.K4.A83.Q72") < 7.5


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (
            {"hand": HANDS[0], "dealer": "S", "calls": "3C"},
            "South's 3C most unlikely with that hand.*1S",
        ),
        (
            {"hand": "south 2.AKQJT987654.2.", "dealer": "E", "calls": "2H"},
            "East's 2H does not fit its meaning with any hand",
        ),
        (
            {"hand": "south 2.AKQJT987654.2.", "dealer": "E", "calls": "1H"},
            "East's 1H most unlikely with any hand",
        ),
        (
            {"hand": HANDS[0], "dealer": "E", "calls": "1NT", "where": "hcp(opener) <= 9"},
            "The calls tell against `where`",
        ),
        (
            {"hand": HANDS[0], "dealer": "W", "calls": "1NT P 7C"},
            "began 1NT Pass 7C. From East's 7C",
        ),
        (GAME | {"n": 200}, "only [0-9]+ effective deals"),
    ],
)
def test_doubt_is_voiced(position, message):
    with pytest.warns(PbnToolsWarning) as raised:
        pbntools.locate(**position, seed=1)
    assert any(re.search(message, str(warning.message)) for warning in raised)


@pytest.mark.parametrize("position", [GAME, LEADER])
def test_an_everyday_position_raises_none(position):
    with warnings.catch_warnings(action="error"):
        assert pbntools.locate(**position, seed=1)["deals"][0] > 2400


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"hand": None}, UsageError, "Give a hand"),
        ({"aggression": "never"}, RefusalError, "East calls 2H"),
        ({"calls": None, "contract": "4S:S", "where": "hcp(lho) > 3"}, UsageError, "no lho"),
        ({"where": "spades(west) > 4"}, RefusalError, "impossible"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        pbntools.locate(**GAME | options)


def test_a_model_with_no_leads_places_the_lead_by_rule(fixtures):
    with warnings.catch_warnings(action="ignore"):
        frame = pbntools.locate(**GAME, model=fixtures / "models" / "version-1.npz", seed=1)
    assert frame.filter(seat="W", suit="H", length=0)["probability"].item() == 0
    assert frame.filter(card="HQ", seat="E")["probability"].item() > 0.6


def test_the_page_leads_with_the_diagram_and_what_changed(cli):
    arguments = [f"--{name}={value}" for name, value in GAME.items() if name != "hand"]
    arguments = ["locate", *(f"--hand={hand}" for hand in HANDS), *arguments, "--seed=1"]
    rows = json.loads(cli(*arguments, "--format", "json").out)
    queen = next(row for row in rows if (row["card"], row["seat"]) == ("SQ", "W"))
    finding = f"West has the ♠Q {queen['probability']:.0%} of the time, not 49%."
    for format in ([], ["--format=markdown"], ["--format=html"]):
        text = " ".join(re.sub("<[^>]*>", "", cli(*arguments, *format).out).split())
        assert text.index("model") < text.index("♠ K 10 7 2") < text.index(finding)
