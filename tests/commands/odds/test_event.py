"""Chances against published figures, binomial working, brute force and simulation."""

from fractions import Fraction
from itertools import combinations
from math import comb, factorial

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

import pbntools
from pbntools.bridge.cards import RANKS
from pbntools.core.errors import PbnToolsWarning, RefusalError, UsageError
from pbntools.core.records import complete
from pbntools.core.schema import SCHEMA
from pbntools.core.seeds import generator
from pbntools.dealing.dealer import deal
from pbntools.query.predeal import predealt
from tests.invented import value_on

SUITS = ("spades", "hearts", "diamonds", "clubs")
UNCOUNTABLE = "cccc(north) > cccc(south)"


def answer(*arguments, **options):
    return pbntools.chance(*arguments, **options).row(0, named=True)


def exact(event, **options):
    found = answer(event, **options)
    assert found["method"] == "exact"
    assert (
        found["low"] == found["high"] == found["probability"] == float(Fraction(found["fraction"]))
    )
    return Fraction(found["fraction"])


def missing(cards):
    return f"spades(east) + spades(west) == {cards}"


def fit_of(cards):
    return " or ".join(f"{suit}(north) + {suit}(south) >= {cards}" for suit in SUITS)


@pytest.mark.parametrize(
    ("event", "given", "published"),
    [
        ("hcp(south) == 10", None, "0.094051"),
        ("hcp(south) >= 13", None, "0.267903"),
        ("shape(south, any 4432)", None, "0.215512"),
        ("spades(west) == 3", missing(6), "0.355280"),
        (f"({fit_of(8)}) and not ({fit_of(9)})", None, "0.457447"),
        (
            "hascard(west, QS) ? spades(west) <= 2 : spades(east) <= 2",
            missing(4) + " and (hascard(west, QS) or hascard(east, QS))",
            "0.531304",
        ),
        ("points(south) >= 13", None, "0.40730113"),
        ("points(south) >= 13 or points(north) >= 13", None, "0.69810735"),
        ("points(north) >= 13", "points(south) < 13", "0.49064750"),
    ],
)
def test_known_figures(event, given, published):
    assert f"{float(exact(event, given=given)):.{len(published) - 2}f}" == published


def test_fractions_by_binomial_working():
    assert exact("spades(east) == 2", given=missing(5)) == Fraction(39, 115)
    assert exact("top5(south) == 0") == Fraction(comb(32, 13), comb(52, 13))
    assert exact("hcp(north) + hcp(south) == 40") == Fraction(comb(36, 10), comb(52, 26))
    assert exact("aces(north) * aces(east) * aces(south) * aces(west)") == Fraction(
        13**4, comb(52, 4)
    )
    assert exact("spades(north) + hearts(east) + diamonds(south) == 39") == Fraction(
        factorial(13) ** 4, factorial(52)
    )
    assert (exact("hcp(west) > 37"), exact("hcp(west) <= 37"), exact("1")) == (0, 1, 1)


# Nine cards are left: three for East, and two for each of the others.
ENDING = "N:AJ94.T85.K7.63 Q76.63.T86.AQ 85.K97.J532.J8 3.J4.A94.T9542"


@pytest.fixture(scope="module")
def endings():
    known = predealt(ENDING)
    held = np.bitwise_or.reduce(known)
    loose = [(s, r) for s in range(4) for r in range(len(RANKS)) if not held[s] >> r & 1]

    def finish(hands, cards, seat):
        if seat == 4:
            yield hands
            return
        for taken in combinations(cards, 13 - int(np.bitwise_count(known[seat]).sum())):
            more = hands.copy()
            for suit, rank in taken:
                more[seat, suit] |= 1 << rank
            yield from finish(more, [card for card in cards if card not in taken], seat + 1)

    return np.array(list(finish(known, loose, 0)))


@pytest.mark.parametrize(
    ("event", "given"),
    [
        ("hcp(north) + hcp(south) > hcp(east) + hcp(west)", "1"),
        ("shape(north, any 4333 + any 4432) and hcp(north) > 9", "spades(west) < 3"),
        ("losers(east) + losers(west) <= 15", "hascard(south, KS) or controls(west) > 2"),
        ("cccc(north) > cccc(south) + 500", "quality(east, clubs) > 150"),
        ("points(south, diamonds) + points(west) > 10", "not shape(east, any 4333)"),
        ("pointcount 3 -2 1 0 5 condition hcp(north) > hcp(west, spades) + 8", "tens(north) < 3"),
    ],
)
@pytest.mark.filterwarnings("ignore:.* is predealt")
def test_against_a_list_of_every_deal(event, given, endings):
    holds = value_on(endings, given).true()
    happens = int((value_on(endings, event).true() & holds).sum())
    assert 0 < happens < holds.sum()
    assert exact(event, given=given, predeal=ENDING) == Fraction(happens, int(holds.sum()))


@pytest.mark.parametrize(
    "event",
    [
        "shape(west, any 5xxx) and points(west) > hcp(west) + 1 and "
        + " and ".join(f"hcp(west, {suit}) < {suit}(west) + 3" for suit in SUITS),
        "shape(north, any 4432 + 5332) and shape(east, any 5xxx) and clubs(east) < clubs(north)",
        "hcp(south) * 2 > hcp(west) * 3",
        "cccc(south) >= 1200",
        "losers(north) + losers(south) <= 14",
    ],
)
def test_what_is_promised_exact_is_exact_and_agrees_with_dealing(event):
    seen = int(value_on(deal(200_000, generator(1)), event).true().sum())
    assert binomtest(seen, 200_000, float(exact(event))).pvalue > 0.001


def test_where_is_one_more_thing_given():
    both = answer("hcp(north) > 9", given="hcp(south) > 14", where="hcp(east) > 9")
    assert both["given"] == "(hcp(south) > 14) and (hcp(east) > 9)"
    assert Fraction(both["fraction"]) == exact("hcp(north) > 9", given=both["given"])


def test_otherwise_it_is_simulated_with_an_exact_binomial_interval():
    found = answer(UNCOUNTABLE, given="cccc(north) != cccc(south)", n=20_000, seed=1)
    assert (found["method"], found["cases"], found["fraction"]) == ("simulated", 20_000, None)
    assert binomtest(found["times"], 20_000, 0.5).pvalue > 0.001  # By symmetry.
    bounds = binomtest(found["times"], 20_000).proportion_ci()
    assert (found["low"], found["high"]) == pytest.approx(tuple(bounds))
    assert found == answer(UNCOUNTABLE, given="cccc(north) != cccc(south)", n=20_000, seed=1)


def test_deals_on_which_the_event_has_no_value_are_left_out_aloud():
    with pytest.warns(PbnToolsWarning, match="1.28% of deals"):
        ratio = exact("6 / spades(north) >= 3")
    assert ratio == exact("spades(north) <= 2", given="spades(north) > 0")
    with pytest.raises(RefusalError, match="every deal"):
        pbntools.chance("1 / 0")


@pytest.mark.parametrize("event", ["hcp(south) > 9", UNCOUNTABLE])
def test_an_impossible_premise_is_refused(event):
    with pytest.raises(RefusalError, match="impossible"):
        pbntools.chance(event, given="spades(north) > 6 and spades(east) > 6")


@pytest.mark.parametrize(
    ("event", "options", "words"),
    [
        ("hcp(opener) > 9", {}, "no opener"),
        ("1", {"given": "tricks(south, clubs) > 6"}, "solved records"),
        ("1", {"year": 2015}, "`year` narrows records"),
        ("1", {"auction": "1NT-3NT"}, "make one with pbntools.simulate"),
        ("1", {"n": 0}, "whole number"),
        ("1", {"gven": "1"}, "no option 'gven'"),
        (None, {}, "A condition is text"),
    ],
)
def test_wrong_questions_are_refused(event, options, words):
    with pytest.raises(UsageError, match=words):
        pbntools.chance(event, **options)


@pytest.fixture(scope="module")
def records():
    return pbntools.simulate(400, seed=1)


def test_observed_in_records(records):
    north = records["deal"].str.slice(2, 16)
    long = north.str.find(r"\.") >= 4
    with_ace = int((long & north.str.starts_with("A")).sum())
    mixed = pl.concat([records, complete(3, SCHEMA, {})])
    found = answer("hascard(north, AS)", mixed, given="spades(north) >= 4")
    assert (found["method"], found["unknown"]) == ("observed", 3)
    assert (found["times"], found["cases"], found["deals"]) == (with_ace, long.sum(), long.sum())
    assert found["expected"] == float(exact("hascard(north, AS)", given="spades(north) >= 4"))
    assert answer("1", records.lazy(), vulnerable="both")["cases"] == 100


def test_playing_each_deal_at_twenty_tables_adds_no_certainty(records):
    once, often = (answer("hcp(south) > 11", pl.concat([records] * n)) for n in (1, 20))
    assert (often["cases"], often["deals"]) == (8000, 400)
    for column in ("probability", "low", "high"):
        assert often[column] == pytest.approx(once[column])


def test_roles_have_no_exact_chance_beside_them(records):
    opened = records.with_columns(opener=pl.when(pl.col("dealer") != "N").then(pl.lit("S")))
    found = answer("hcp(responder) > 9", opened)
    assert (found["cases"], found["unknown"], found["expected"]) == (300, 100, None)
    assert found["times"] == answer("hcp(north) > 9", opened.drop_nulls("opener"))["times"]


def test_an_auction_selects_and_a_models_records_are_kept_apart(records):
    auctions = ["1NT Pass 3NT Pass Pass Pass", "1S Pass Pass Pass"] * 200
    origins = ["recorded"] * 300 + ["model"] * 100
    bid = records.with_columns(auction=pl.Series(auctions), auction_origin=pl.Series(origins))
    found = pbntools.chance("hcp(south) > 9", bid, auction="1NT-3NT")
    assert found.select("origin", "cases").rows() == [("records", 150), ("model", 50)]
    assert "bidding model" in pbntools.to_html(found)
    with pytest.warns(PbnToolsWarning, match="nearest auctions.*1NT-3NT"):
        assert answer("1", bid, auction="1NT-2NT")["probability"] is None
    assert pbntools.chance("1", bid.tail(100))["origin"].to_list() == ["model"]


def test_no_record_to_go_by_gives_null(records):
    with pytest.warns(PbnToolsWarning, match=r"For tricks\(\), run pbntools.solve"):
        found = answer("tricks(south, spades) > 9", records)
    assert (found["probability"], found["low"], found["cases"]) == (None, None, 0)
