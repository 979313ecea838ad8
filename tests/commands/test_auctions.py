import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.core.errors import UsageError
from tests.invented import bid, records, shuffled


def finished(*auctions):
    return [f"{calls} P P P".replace("P", "Pass") for calls in auctions]


def test_auctions_are_merged_across_seats_and_written_for_declarers_side():
    deals = shuffled(6, np.random.default_rng(0))[[0, 0, 1, 2, 3, 4, 5]]
    calls = [*finished("1NT P 3NT", "P 1NT P 3NT", "P P 1NT P 3NT", "1H 1S P 2S", "P"), "1H", None]
    assert pbntools.auctions(records(deals, calls)).drop("origin").rows() == [
        ("1NT-3NT", 3, 2, 0.6),
        ("(1H)-1S-2S", 1, 1, 0.2),
        ("Pass", 1, 1, 0.2),
    ]


def test_a_pattern_chooses_the_auctions_and_the_side():
    frame = bid(*finished("1H 2C", "1S 2C", "1S 2C", "1D 2C"))
    assert pbntools.auctions(frame, auction="1M-(2C)", top=1).select("auction", "share").rows() == [
        ("1S-(2C)", 2 / 3)
    ]


@pytest.mark.parametrize("pattern", [None, "1NT-..."])
def test_model_made_auctions_are_listed_apart(pattern):
    calls = finished("1NT P 3NT")
    frame = pl.concat([bid(*calls * 2), bid(*calls * 3, origin="model")])
    assert pbntools.auctions(frame, auction=pattern).select(
        "origin", "records", "share"
    ).rows() == [
        ("records", 2, 1.0),
        ("model", 3, 1.0),
    ]


TREE = bid(
    *finished(
        "1NT P 2C P 2H P 4H", "P 1NT P 2C P 2D P 3NT", "1NT P 2C P 2H P 4H", "1NT", "1NT 2S", "1C"
    ),
    tricks=[10, 8, None, 7, 8, 7],
)


def test_the_next_calls_of_our_side():
    stayman, passed = pbntools.auctions(TREE, auction="1NT-...").to_dicts()
    assert [stayman[k] for k in ("auction", "caller", "records", "share")] == [
        "1NT-2C-...",
        "responder",
        3,
        0.75,
    ]
    assert (passed["call"], passed["contract_1"], passed["made"]) == ("P", "1NT", 1)
    assert (stayman["played"], stayman["made"]) == (2, 0.5)
    assert [stayman[f"contract_1{part}"] for part in ("", "_share", "_made")] == ["4H", 2 / 3, 1]
    assert (stayman["contract_2"], stayman["contract_2_made"], stayman["contract_3"]) == (
        "3NT",
        0,
        None,
    )

    # North deals, so responder is South, then West, then South.
    hands = [deal[2:].split()[seat] for deal, seat in zip(TREE["deal"], (2, 3, 2), strict=False)]
    points = [sum("JQKA".find(card) + 1 for card in hand) for hand in hands]
    assert (stayman["hcp_min"], stayman["hcp_max"]) == (min(points), max(points))
    assert stayman["hcp_mean"] == pytest.approx(np.mean(points))
    assert stayman["hearts"] == pytest.approx(np.mean([len(h.split(".")[1]) for h in hands]))
    assert stayman["call_length"] == stayman["clubs"]


def test_the_next_calls_of_either_side():
    rows = pbntools.auctions(TREE, auction="1NT-(...)").select(
        "call", "records", "caller", "contract_1"
    )
    assert rows.rows() == [("(P)", 4, "lho", "4H"), ("(2S)", 1, "lho", "(2S)")]


def test_a_deep_tree_is_in_reading_order_and_stops_at_the_last_bid():
    assert pbntools.auctions(TREE, auction="1NT-...", depth=9)["auction"].to_list() == [
        *("1NT-2C-...", "1NT-2C-2H-...", "1NT-2C-2H-4H-...", "1NT-2C-2D-...", "1NT-2C-2D-3NT-..."),
        "1NT-P-...",
    ]


@pytest.mark.parametrize("pattern", ["...", "(...)", "1M-...", "(1NT)-(...)", "(1NT)-..."])
def test_each_row_is_a_pattern_that_finds_its_own_records(pattern):
    frame = pl.concat([TREE, bid(*finished("1H P 2H", "1S P 2S P 4S", "1S P 2H", "1S P 2C"))])
    rows = pbntools.auctions(frame, auction=pattern, depth=4).select("auction", "records").rows()
    assert len(rows) > 1
    assert rows == [(text, frame.filter(pbntools.matches(text)).height) for text, _ in rows]


def test_a_raise_is_one_call_in_either_major():
    frame = bid(*finished("1H P 2H", "1S P 2S", "1S P 2H"))
    assert pbntools.auctions(frame, auction="1M-...").select("call", "records").rows() == [
        ("2M", 2),
        ("2oM", 1),
    ]


@pytest.mark.parametrize("options", [{"depth": 2}, {"top": 0}, {"auction": "random"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(UsageError):
        pbntools.auctions(TREE, **options)


def test_each_call_has_our_score_and_hands_that_made_it(fixtures):
    match = pbntools.read(fixtures / "lin" / "match.lin")
    calls = pbntools.auctions(match, auction="(1NT)-(...)", depth=2).filter(depth=2)
    assert sorted(calls.select("call", "score", "hands").rows()) == [
        ("(2C)", -620, "AK52.K74.Q83.J62"),
        ("(3NT)", 200, "AK52.K74.Q83.J62"),
    ]
