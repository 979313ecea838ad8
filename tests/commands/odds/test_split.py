import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import polars as pl
import pytest

import pbntools
from pbntools.core.errors import RefusalError, UsageError


def fractions(odds, *keys, column="fraction"):
    return {row[:-1]: Fraction(row[-1]) for row in odds.select(*keys, column).iter_rows()}


def test_the_published_figures():
    five = pbntools.split_odds(5).row(2, named=True)
    assert (five["lho"], five["fraction"], five["either_way_fraction"]) == (2, "39/115", "78/115")
    assert (100 * pbntools.split_odds(5, vacant=(7, 11))["probability"]).to_list() == pytest.approx(
        [5.3922, 26.9608, 40.4412, 22.4673, 4.4935, 0.2451], abs=5e-5
    )
    queen = pbntools.split_odds(cards="Qxxx")
    short = pl.any_horizontal(pl.col("lho_cards", "rho_cards").is_in(["Q", "Qx"]))
    assert queen.filter(short)["probability"].sum() == pytest.approx(0.531304, abs=5e-7)


def test_an_even_split_is_not_counted_twice_either_way_round():
    even = pbntools.split_odds(6).filter(lho=3)
    assert even["either_way"].item() == pytest.approx(0.355280, abs=5e-7)


def test_named_cards_and_a_second_suit_against_every_deal_of_an_ending():
    hands = list(combinations("KJxxsss----", 4))
    seen = Counter(("".join(c for c in hand if c in "KJx"), hand.count("s")) for hand in hands)
    odds = pbntools.split_odds(4, 3, cards="jxKx", vacant=(4, 7)).filter(pl.col("probability") > 0)
    assert fractions(odds, "lho_cards", "second_lho") == {
        layout: Fraction(count, len(hands)) for layout, count in seen.items()
    }


def test_cards_seen_against_defenders_who_follow_with_a_random_small_card():
    """LHO has played the 2 and then the 3, and RHO the 4."""
    weights = Counter()
    pack = "Q2345-----"
    for places in combinations(range(10), 6):
        lho = "".join(pack[i] for i in places).replace("-", "")
        rho = [card for card in "2345" if card not in lho]
        plays = [(a, b) for a in permutations(lho.replace("Q", ""), 2) for b in rho]
        if (("2", "3"), "4") in plays:
            weights["Q" * ("Q" in lho) + "x" * len(lho.replace("Q", "")),] += Fraction(
                1, len(plays)
            )
    odds = pbntools.split_odds(cards="Qxxxx", vacant=(6, 4), seen=(2, 1))
    assert fractions(odds.filter(pl.col("probability") > 0), "lho_cards") == {
        layout: weight / weights.total() for layout, weight in weights.items()
    }


def test_eight_ever_nine_never():
    odds = pbntools.split_odds(cards="Qxxx", seen=(2, 1))
    assert odds.filter(rho_cards="Qx")["fraction"].item() == "12/23"


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ({"missing": 14}, RefusalError, "13 cards"),
        ({"missing": 5, "vacant": (2, 2)}, RefusalError, "do not fit"),
        ({"missing": 7, "second": 7, "vacant": (6, 7)}, RefusalError, "14 missing cards"),
        ({"missing": 5, "vacant": (14, 13)}, RefusalError, "13 places"),
        ({"missing": 3, "seen": (2, 2)}, RefusalError, "cannot have played 4"),
        ({"missing": 5, "seen": (3, 0), "vacant": (2, 9)}, RefusalError, "no layout fits"),
        ({"cards": "QQx"}, RefusalError, "only one Q"),
        ({"cards": "Q1x"}, UsageError, "not a card"),
        ({"missing": 5, "cards": "Qxxx"}, UsageError, "4 cards, not 5"),
        ({"missing": -1}, UsageError, "whole number"),
        ({"missing": 2.5}, UsageError, "whole number"),
        ({"missing": 5, "vacant": 7}, UsageError, "two numbers"),
        ({}, UsageError, "how many"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(arguments, error, reason):
    with pytest.raises(error, match=reason):
        pbntools.split_odds(**arguments)


def test_the_command_explains_its_working(cli):
    assert "C(5,2) × C(21,11) / C(26,13) = 10 × 352,716 / 10,400,600 = 39/115" in (
        cli("odds", "split", 5, "--explain").out
    )
    rows = json.loads(cli("odds", "split", 5, "--vacant", 7, 11, "--format", "json").out)
    assert rows[0]["fraction"] == "11/204"


def test_the_command_says_how_often_an_honour_drops_or_is_onside(cli):
    assert "Q 50.00% 50.00% 12.43% 53.13%" in " ".join(
        cli("odds", "split", "--cards", "Qxxx").out.split()
    )
    # By vacant places alone: 7 in 18.
    assert "K 38.89% 61.11%" in " ".join(
        cli("odds", "split", "--cards", "Kxx", "--vacant", 7, 11).out.split()
    )


def test_a_page_of_some_rows_still_has_true_totals():
    assert "53.13%" in pbntools.to_html(pbntools.split_odds(cards="Qxxx").head(2))
