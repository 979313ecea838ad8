import warnings
from functools import cache

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.cards import CLUBS, HCP, HEARTS, LENGTH
from pbntools.bridge.seats import EAST, SOUTH, WEST
from pbntools.core.errors import PbnToolsWarning, RefusalError, UsageError
from pbntools.core.records import holdings, seat_index
from pbntools.dealing import sampler
from pbntools.dealing.by_auction import request_for
from pbntools.models.bidder import Bidder
from pbntools.query.selection import Selection

pytestmark = pytest.mark.filterwarnings("ignore:Thin support")


@cache
def simulated(auction, n=10_000, **options):
    return pbntools.simulate(n, auction=auction, seed=1, **options)


def requested(auction, **filters):
    bidder = Bidder.checked(aggression=0, system="natural", model=None)
    return request_for(Selection.checked(filters, auction), bidder)


@cache
def dealt_and_bid():
    deals = pbntools.simulate(40_000, where="hcp(south) >= 9", vulnerable="we", seed=2)
    return pbntools.bid(deals.with_columns(dealer=pl.lit("S")), seed=3, aggression=-0.5)


def measures(records):
    deals = holdings(records)
    calls = records["auction"].str.count_matches(" ").to_numpy()
    return np.column_stack([LENGTH[deals].reshape(-1, 16), HCP[deals].reshape(-1, 16), calls])


@pytest.mark.calibration
@pytest.mark.parametrize("pattern", ["1NT-3NT", "1M-2M-...", "1m-(1S)-(...)", "uncontested"])
def test_the_deals_are_those_on_which_the_model_bids_so(pattern):
    plain = measures(dealt_and_bid().filter(pbntools.matches(pattern), opener="S"))
    ours = measures(
        simulated(pattern, 3000, vulnerable="we", aggression=-0.5, where="hcp(south) >= 9")
    )
    assert len(plain) > 150
    error = np.sqrt(ours.var(axis=0) / len(ours) + plain.var(axis=0) / len(plain))
    assert (np.abs(ours.mean(axis=0) - plain.mean(axis=0)) <= 4 * error).all()


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("pattern", "position", "dealer"), [("1S-2S-...", 1, "S"), ("1S-...", 3, "N")]
)
def test_one_request_takes_known_cards_a_condition_and_an_auction(pattern, position, dealer):
    hand, where = "south AQ542.KJ8.32.A73", "hcp(north) >= 6"
    deals = pbntools.simulate(8000, predeal=hand, where=where, vulnerable="none", seed=2)
    bid = pbntools.bid(deals.with_columns(dealer=pl.lit(dealer)), seed=3)
    plain = measures(bid.filter(pbntools.matches(pattern), opener="S"))
    records = simulated(pattern, 400, predeal=hand, where=where, position=position)
    assert records["deal"].str.contains(" AQ542.KJ8.32.A73 ", literal=True).all()
    assert (records["deal"].n_unique(), set(records["dealer"])) == (400, {dealer})
    ours = measures(records)
    assert len(plain) > 150
    error = np.sqrt(ours.var(axis=0) / len(ours) + plain.var(axis=0) / len(plain))
    assert (np.abs(ours.mean(axis=0) - plain.mean(axis=0)) <= 4 * error).all()


@pytest.mark.parametrize(("pattern", "call"), [("1NT-3NT", "1NT"), ("P-1NT-3NT", "1NT")])
def test_a_predealt_hand_that_would_not_bid_so_is_warned_of(pattern, call):
    with pytest.warns(PbnToolsWarning, match=f"South's {call} most unlikely with that hand"):
        pbntools.simulate(1, auction=pattern, predeal="south AJT32.JT832.32.2", seed=1)


@pytest.mark.calibration
def test_alternatives_come_in_their_right_proportions():
    bid = dealt_and_bid().filter(pbntools.matches("1S|2S|1NT-(...)"), opener="S")
    ours = simulated("1S|2S|1NT-(...)", 3000, vulnerable="we", where="hcp(south) >= 9")
    for opening in ("1S", "2S"):
        shares = [records["auction"].str.starts_with(opening).mean() for records in (bid, ours)]
        assert shares[0] == pytest.approx(shares[1], abs=0.03)


def test_records_are_ordinary_distinct_and_marked():
    records = simulated("1H-2H-4H")
    assert records["deal"].n_unique() == 10_000
    assert records["board"].to_list() == [str(number) for number in range(1, 10_001)]
    told = "dealer", "vulnerable", "auction", "auction_origin", "opener", "contract", "declarer"
    assert records.select(told).unique().rows() == [
        ("S", "None", "1H Pass 2H Pass 4H Pass Pass Pass", "model", "S", "4H", "S")
    ]


def test_a_seed_repeats_the_deals():
    deals = [pbntools.simulate(20, auction="3NT", seed=seed)["deal"] for seed in (1, 1, 2)]
    assert deals[0].equals(deals[1])
    assert not set(deals[0]) & set(deals[2])


@pytest.mark.calibration
def test_openers_look_like_their_bids():
    assert (LENGTH[holdings(simulated("1H-2H-4H"))[:, SOUTH, HEARTS]] >= 5).mean() >= 0.95

    def natural_clubs(**options):
        hands = holdings(simulated("1C-1H-2H-4H", **options))[:, SOUTH]
        hcp = HCP[hands].sum(axis=1)
        return ((hcp >= 11) & (hcp <= 21) & (LENGTH[hands[:, CLUBS]] >= 3)).mean()

    assert natural_clubs() >= 0.93 > natural_clubs(system="any")


@pytest.mark.calibration
def test_a_weak_two_has_its_honours_in_its_suit():
    hands = holdings(simulated("2S", 3000))[:, SOUTH]
    six = hands[LENGTH[hands[:, 0]] == 6]
    # Were honours placed by chance, six cards of thirteen would hold at most that share of them.
    assert HCP[six[:, 0]].sum() / HCP[six].sum() > 6 / 13 + 0.04


@pytest.mark.calibration
def test_a_notrump_overcall_has_a_stopper():
    hands = holdings(simulated("(1H)-1NT", 2000))[:, SOUTH]
    unguarded = (HCP[hands] < 2) & (LENGTH[hands] == 3)
    rates = unguarded.sum(axis=0) / (LENGTH[hands] == 3).sum(axis=0)
    assert rates[HEARTS] < rates[CLUBS] / 2


@pytest.mark.calibration
def test_silence_says_more_of_bolder_opponents():
    def three_three(records):
        lengths = LENGTH[holdings(records)]
        return (lengths[:, WEST][lengths[:, EAST] + lengths[:, WEST] == 6] == 3).mean()

    never = three_three(simulated("1H-2H-4H", aggression="never"))
    assert never == pytest.approx(0.35528, abs=0.017)
    bold = three_three(simulated("1H-2H-4H", aggression=2))
    assert never + 0.02 < three_three(simulated("1H-2H-4H")) < bold - 0.02


@pytest.mark.calibration
def test_opponents_who_never_act_pass_before_the_opening_too():
    def strongest_dealer(**options):
        records = simulated("1NT", 500, position=2, **options)
        assert set(records["dealer"]) == {"E"}
        return (HCP[holdings(records)[:, EAST]].sum(axis=1) >= 14).mean()

    assert strongest_dealer() < 0.02 < 0.08 < strongest_dealer(aggression="never")


@pytest.mark.parametrize(
    ("pattern", "options", "dealer", "vulnerable", "words"),
    [
        ("P-1S-2S", {}, "N", "None", "third seat, nobody vulnerable"),
        ("(1H)-1S", {"vulnerable": "they"}, "E", "EW", "first seat, their side vulnerable"),
        ("(1H)-X-1S", {}, "W", "None", "first seat, nobody vulnerable"),
        ("2S", {"position": 4, "vulnerable": "both"}, "W", "All", "fourth seat, both sides"),
        ("6S-*", {"vulnerable": "we"}, "S", "NS", "first seat, our side vulnerable"),
    ],
)
def test_south_bids_first_for_us(pattern, options, dealer, vulnerable, words):
    records = simulated(pattern, 30, **options)
    assert records.filter(pbntools.matches(pattern)).height == 30
    assert records.select("dealer", "vulnerable").unique().rows() == [(dealer, vulnerable)]
    assert requested(pattern, **options).setting.startswith(words)


def test_with_no_pattern_of_ours_we_are_the_declaring_side():
    records = simulated("contested", 200, vulnerable="we")
    sides = records.select(seat_index("declarer") % 2, "vulnerable").unique()
    assert sorted(sides.rows()) == [(0, "NS"), (1, "EW")]


def test_the_control_has_no_auction():
    records = simulated("random", 50)
    assert (records["deal"].n_unique(), records["auction"].count()) == (50, 0)


def test_conditions_may_use_roles():
    deals = holdings(simulated("1S-2S", 50, where="spades(responder) == 4 and hcp(lho) >= 12"))
    assert (LENGTH[deals[:, 0, 0]] == 4).all()
    assert (HCP[deals[:, WEST]].sum(axis=1) >= 12).all()


def test_only_a_thinly_supported_auction_is_warned_of():
    with pytest.warns(PbnToolsWarning, match=r"1C-7S occurs 0 times in the [\d,]+ auctions"):
        requested("1C-7S")
    with warnings.catch_warnings(action="error"):
        requested("1H-2H-4H")


@pytest.mark.parametrize(
    ("pattern", "options", "error", "message"),
    [
        ("1H-(1S)-2H", {"aggression": "never"}, RefusalError, "they always pass"),
        ("(1H)-1S", {"aggression": "never"}, RefusalError, "they always pass"),
        ("contested", {"aggression": "never"}, RefusalError, "they always pass"),
        ("P-1S", {"position": 1}, RefusalError, "first seat. Give position 3 or 4"),
        ("1S", {"position": 5}, UsageError, "no position 5"),
        ("1S", {"aggression": float("nan")}, UsageError, "Aggression must be"),
        ("1S", {"aggression": "often"}, UsageError, "Aggression must be"),
        ("1S", {"system": "acoll"}, UsageError, "must be natural, standard"),
        ("1S", {"vulnerable": "red"}, UsageError, "none, we, they, both, NS or EW"),
        ("1S", {"model": 3}, UsageError, "path of a file"),
    ],
)
def test_refusals(pattern, options, error, message):
    with pytest.raises(error, match=message):
        pbntools.simulate(10, auction=pattern, **options)


def test_an_impossible_condition_stops(monkeypatch):
    monkeypatch.setattr(sampler, "MOST_EFFORT_A_DEAL", 10_000)
    with pytest.raises(RefusalError, match="impossible or too rare"):
        pbntools.simulate(10, auction="1NT", where="spades(south) + spades(north) > 13", seed=1)
