"""Dealing to a condition stays uniform, and stops when it cannot go on."""

from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2_contingency, chisquare

import pbntools
from pbntools.bridge.cards import HCP, HOLDS, LENGTH, RANKS
from pbntools.commands.simulate import simulate
from pbntools.core.errors import PbnToolsWarning, RefusalError, UsageError
from pbntools.core.records import blocks, holdings
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA
from pbntools.core.seeds import generator
from pbntools.dealing import sampler
from pbntools.dealing.dealer import deal
from tests.invented import value_on

RAISE = (
    "hearts(south)>=5 and hcp(south)>=17 and hcp(south)<=20 and hearts(north)>=3 and "
    "hearts(north)<=4 and hcp(north)>=6 and hcp(north)<=9"
)


def dealt(n, **options):
    return holdings(pl.concat(blocks(simulate(n, seed=1, **options), HOLDING_COLUMNS)))


@pytest.fixture(scope="module")
def plain():
    return deal(2_000_000, generator(99))


def test_boards_are_ordinary_records():
    records = pbntools.simulate(17, seed=1)
    assert records.schema == SCHEMA
    assert records["board"].to_list() == [str(board) for board in range(1, 18)]
    assert "".join(records["dealer"]) == "NESW" * 4 + "N"
    assert " ".join(records["vulnerable"]) == (  # Law 2.
        "None NS EW All NS EW All None EW All None NS All None NS EW None"
    )
    assert records["auction"].null_count() == records["deal"].n_unique() == 17
    assert set(pbntools.simulate(9, vulnerable="they")["vulnerable"]) == {"EW"}


@pytest.mark.parametrize("where", [None, RAISE])
def test_a_seed_repeats_and_a_longer_run_begins_with_a_shorter(where):
    short, long = (pbntools.simulate(n, where=where, seed=5) for n in (300, 1000))
    assert short.equals(long.head(300))
    assert not set(short["deal"]) & set(pbntools.simulate(300, where=where, seed=6)["deal"])


@pytest.mark.calibration
@pytest.mark.parametrize(
    "where",
    [
        RAISE,
        "hcp(east) >= 20 or hcp(west) >= 20",
        "losers(west) <= 5 and top3(west, clubs) == 3 and hascard(north, AS)",
        "shape(north, any 4333) and hcp(north) > 12 and shape(south, any 5xxx) and hcp(south) > 12",
        "cccc(north) > 1800 and cccc(south) > cccc(east) + 300",
        "points(east) >= 20 and not (controls(east) > 5) or spades(east) > 7",
    ],
)
def test_it_agrees_with_dealing_and_discarding(where, plain):
    def measures(deals):
        yield from HCP[deals].sum(axis=2).T
        for table in (LENGTH, HCP):
            yield from table[deals].reshape(-1, 16).T
        yield from HOLDS[deals].argmax(axis=1).reshape(-1, 52).T

    ours, kept = dealt(20_000, where=where), plain[value_on(plain, where).true()]
    assert value_on(ours, where).true().all() and len(kept) > 3000
    assert (LENGTH[ours].sum(axis=2) == 13).all() and (ours.sum(axis=1) == 8191).all()
    p_values = []
    for pair in zip(measures(ours), measures(kept), strict=True):
        table = np.array([np.bincount(values, minlength=38) for values in pair])
        p_values.append(chi2_contingency(table[:, table.sum(axis=0) >= 50]).pvalue)
    assert min(p_values) > 0.005 / len(p_values)


@pytest.mark.filterwarnings("ignore:At most")
def test_each_fitting_deal_is_as_likely_where_all_can_be_listed():
    predeal = [
        "north AKQJT98765432...",
        "south .AKQJT98765432..",
        "east DT98765432",
        "west C98765432",
    ]
    loose = [*(rank + "D" for rank in "AKQJ"), *(rank + "C" for rank in "AKQJT")]
    fits = {
        frozenset(cards)
        for cards in combinations(loose, 4)
        if sum("JQKA".find(card[0]) + 1 for card in cards) + sum(c[1] == "C" for c in cards) >= 15
    }
    east = dealt(20_000, predeal=predeal, where="hcp(east) + clubs(east) >= 15")[:, 1].tolist()
    seen = Counter(
        frozenset(c for c in loose if hand["SHDC".index(c[1])] >> RANKS.index(c[0]) & 1)
        for hand in east
    )
    assert 5 < len(fits) < 0.2 * comb(9, 4)
    assert set(seen) == fits and chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize("where", [RAISE, "hcp(north) + hcp(south) >= 37"])
def test_a_condition_on_north_south_leaves_the_splits_hypergeometric(where):
    lengths = LENGTH[dealt(100_000, where=where)]
    for suit in range(4):
        for missing in (4, 5, 6):
            west = lengths[lengths[:, 1, suit] + lengths[:, 3, suit] == missing, 3, suit]
            ways = np.array(
                [comb(missing, k) * comb(26 - missing, 13 - k) for k in range(missing + 1)]
            )
            if len(west):
                seen = np.bincount(west, minlength=missing + 1)
                assert chisquare(seen, ways / comb(26, 13) * len(west)).pvalue > 0.0005


@pytest.mark.parametrize(
    "where",
    [
        "hcp(south) == 37",
        "hcp(east) + hcp(west) == 40",
        "shape(north, 76xx) and shape(south, xx76) and hcp(north) >= 15 and hcp(south) >= 15",
    ],
)
def test_very_rare_deals_are_drawn_directly(where):
    records = pbntools.simulate(50, where=where, seed=1)
    assert records.filter(pbntools.where(where))["deal"].n_unique() == 50


def test_predealt_cards_stay_put():
    records = pbntools.simulate(50, predeal="south AQ542.KJ87.32.AK west DA", where="hcp(west) < 6")
    assert records["deal"].str.contains(r" AQ542\.KJ87\.32\.AK \w*\.\w*\.A").all()


def test_it_says_when_deals_must_repeat():
    with pytest.warns(PbnToolsWarning, match="At most 1 different"):
        pbntools.simulate(
            2, where="spades(north) == 13 and hearts(east) == 13 and clubs(west) == 13"
        )


@pytest.mark.parametrize(
    "options",
    [
        {"where": "0"},
        {"where": "hcp(opener) > 17 and hcp(lho) > 5 and hcp(opener) < 15", "auction": "1NT-3NT"},
        {"where": "hcp(north) > 37"},
        {"where": "hcp(north) > 20 and hcp(south) > 20"},
        {"where": "spades(north) > 6 and spades(south) > 6 and cccc(east) > cccc(west)"},
        {"where": "hascard(north, AS)", "predeal": "south SA"},
    ],
)
def test_an_impossible_condition_is_refused(options):
    with pytest.raises(RefusalError, match="is impossible: no deal"):
        pbntools.simulate(1, **options)


def test_too_rare_a_condition_is_refused(monkeypatch):
    monkeypatch.setattr(sampler, "MOST_EFFORT_A_DEAL", 200_000)
    with pytest.raises(RefusalError, match="impossible or too rare"):
        pbntools.simulate(1, where="rnd(2000000000) == 0", seed=1)
    with pytest.raises(RefusalError, match=r"too rare: .* ask for"):
        pbntools.simulate(10**6, where="rnd(20000) == 0", seed=1)
    assert pbntools.simulate(20, where="rnd(20000) == 0", seed=1).height == 20


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n": 0}, "whole number"),
        ({"n": 2.5}, "whole number"),
        ({"where": pl.col("dealer") == "N"}, "as text"),
        ({"where": "hcp(opener) > 11"}, "no opener"),
        ({"where": "tricks(south, spades) > 9"}, r"solve\(table=True\)"),
        ({"vulnerable": "red"}, "none, we, they, both, NS or EW"),
        ({"where": "hcp(dummy) > 11", "auction": "random"}, "no dummy"),
        ({"position": 3}, "`position` is about the bidding"),
        ({"aggression": "never"}, "`aggression` is about the bidding"),
        ({"auction": "1NT-3NT", "contract": "3NT:S"}, "cannot go with `contract`"),
        ({"dealer": "N", "calls": "1NT", "position": 2}, "Leave out `position`"),
    ],
)
def test_wrong_options_are_refused(options, words):
    with pytest.raises(UsageError, match=words):
        pbntools.simulate(**{"n": 1} | options)
