import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS
from pbntools.analysis.review.comparison import Comparison, Sample, Standard, compared
from tests.commands.review.made_up import (
    BARE_KING_OFFSIDE,
    KING_ONSIDE,
    NORTH,
    SOUTH,
    TO_THE_FINESSE,
    board,
    read,
)

pytest.importorskip("endplay")

FAIR = ["kind", "number", "chosen", "best", "cost", "cost_low", "cost_high", "doubt", "deals"]
BARE = {"auction": None, "Contract": "7NT", "Declarer": "S"}


def reviewed(folder, *boards, seat="S", **options):
    """Review with a checkpoint of its own, so that no verdict can come from another call."""
    kept = folder / f"{len(list(folder.iterdir()))}.sqlite"
    return pbntools.review(read(folder, *boards), seat=seat, checkpoint=kept, **options)


def last(frame):
    return frame.row(-1, named=True)


def test_hindsight_never_leaks_and_a_losing_finesse_is_only_unlucky(tmp_path):
    lost, won = (
        reviewed(tmp_path, board(deal, play=f"{TO_THE_FINESSE} HQ"))
        for deal in (BARE_KING_OFFSIDE, KING_ONSIDE)
    )
    assert lost["kind"].to_list() == ["call"] * 3 + ["card"] * 4
    assert lost.select(FAIR).equals(won.select(FAIR))
    assert (last(lost)["dd_cost"], last(lost)["verdict"]) == (1, "unlucky")
    assert (last(won)["dd_cost"], last(won)["verdict"]) == (0, "fine")
    # Declarer answers for dummy's card. A grand slam instead of one down is 17 IMPs.
    assert (last(lost)["seat"], last(lost)["hand"], last(lost)["dd_imps"]) == ("S", "N", 17)


def test_an_error_is_one_whether_or_not_it_cost(tmp_path):
    """With the king guarded offside nothing makes 7NT, and so ducking a heart costs nothing."""
    guarded = f"N:{NORTH} 8765.KJ98.876.98 {SOUTH} T9.T765.T95.JT76"
    play = "ST S3 S6 SA H3 H5 H2"
    onside = f"N:{NORTH} 8765.JT98.876.98 {SOUTH} T9.K765.T95.JT76"
    free, costly = (reviewed(tmp_path, board(deal, play=play)) for deal in (guarded, onside))
    assert free.select(FAIR).equals(costly.select(FAIR))
    assert (last(free)["dd_cost"], last(costly)["dd_cost"]) == (0, 1)
    for row in map(last, (free, costly)):
        assert (row["verdict"], row["best"], row["theme"]) == ("error", "HQ", "playing too low")
        # The finesse is about an even chance of 17 IMPs.
        assert 0 < row["cost_low"] < row["cost"] < row["cost_high"]
        assert 5 < row["cost"] < 12
    assert last(costly)["best_dd_cost"] == 0


def test_a_defender_cannot_see_partner_or_declarer(tmp_path):
    """Two cards that are never played change hands between the seats that West cannot see."""
    deal = f"N:{NORTH} 8765.K.8765.9876 {SOUTH} T9.JT98765.T9.JT"
    other = f"N:{NORTH} 8765.K.A765.9876 AKQ2.43.KQ82.AKQ T9.JT98765.T9.JT"
    one, two = (reviewed(tmp_path, board(d, play=TO_THE_FINESSE), seat="W") for d in (deal, other))
    assert one["kind"].to_list() == ["call"] * 3 + ["lead"]  # West's hearts are all equal.
    assert one.select(FAIR).equals(two.select(FAIR))


def test_a_player_whose_opponents_hands_are_not_recorded_is_judged_without_hindsight(tmp_path):
    frame = reviewed(tmp_path, board(f"N:- - {SOUTH} -", "2C Pass 2D Pass 3NT Pass Pass Pass"))
    assert frame["verdict"].null_count() == 0 < frame.height
    assert frame["dd_imps"].null_count() == frame.height


def test_a_call_is_compared_with_the_likely_ones(tmp_path):
    """South passes with 27 points."""
    row = last(reviewed(tmp_path, board(auction="Pass Pass Pass Pass")))
    assert (row["chosen"], row["best"], row["verdict"]) == ("Pass", "2C", "error")
    assert (row["theme"], row["dd_cost"]) == ("bidding too little", None)
    assert row["dd_imps"] >= 9  # Any game would have made.


def test_a_call_that_breaks_the_card_is_pointed_out(tmp_path):
    card = tmp_path / "ours.bml"
    card.write_text("1NT = 12-14 HCP; balanced\n2C = 22+ HCP; forcing\n", encoding="utf-8")
    opening = reviewed(tmp_path, board(auction="1NT Pass Pass Pass"), system=card)
    assert last(opening)["breaks"] == "it shows 12-14 HCP, balanced"
    assert "1NT breaks the system: it shows 12-14 HCP" in pbntools.to_html(opening)
    reply = reviewed(tmp_path, board(auction="2C Pass Pass Pass"), seat="N", system=card)
    assert last(reply)["breaks"] == "the auction is forcing"


def test_an_alerted_call_that_is_not_understood_is_no_error(tmp_path):
    text = board(auction='1H =1= Pass Pass Pass\n[Note "1:our gadget"]')
    row = last(reviewed(tmp_path, text))
    assert (row["verdict"], row["doubt"]) == ("doubtful", "may be a convention")


def test_an_odd_reply_may_be_a_convention(tmp_path):
    """South answers Stayman with 3D, holding four spades."""
    text = board(auction="2NT Pass 3C Pass 3D Pass Pass Pass")
    assert last(reviewed(tmp_path, text))["verdict"] != "error"


def test_calls_that_promise_more_points_than_there_are_can_still_be_judged(tmp_path):
    """Partner tries for a slam and both opponents show values. This seed first finds no deal."""
    text = board("E:AJ5.KT63.K3.QT95 - - -", "1C 1D 3NT Pass 4NT X 5C").replace('"S"', '"W"')
    assert last(reviewed(tmp_path, text, seat="E", system="any", seed=2))["deals"] > 0


def test_a_lead_without_its_auction_is_never_an_error(tmp_path):
    """West holds five top spades against 3NT, and leads a heart."""
    deal = "N:432.AKQ.JT98.432 65.JT98.765.JT98 987.765.AKQ.AKQ7 AKQJT.432.432.65"
    text = board(deal, play="H2", **BARE | {"Contract": "3NT"})
    row = last(reviewed(tmp_path, text, seat="W"))
    assert (row["kind"], row["best"][0], row["dd_cost"]) == ("lead", "S", 2)
    assert (row["verdict"], row["doubt"]) == ("doubtful", "no auction")


def test_an_overtrick_matters_by_the_games_own_scoring(tmp_path):
    """In 3NT the heart finesse is free, and is for one IMP half of the time."""
    play, auction = f"{TO_THE_FINESSE} H2", "2C Pass 2D Pass 3NT Pass Pass Pass"
    row = last(reviewed(tmp_path, board(auction=auction, play=play, Scoring="MP")))
    assert (row["scoring"], row["verdict"], row["best"]) == ("matchpoints", "error", "HQ")
    assert 0.15 < row["matchpoint_cost"] < 0.35
    assert row["cost"] < 0.8


def comparison(scores, habits, scale=IMPS):
    standard = Standard(looks=(16, 48, 320), risk=1e-4, often=0.25)

    def first(count):
        sample = Sample(np.zeros((count, 4, 4)), np.full(count, 1 / count), np.inf)
        return Comparison(sample, scores[:count], np.array(habits), 0, scale, standard)

    return compared(first, standard)


@pytest.mark.parametrize("scale", [IMPS, MATCHPOINTS])
def test_equally_good_choices_are_not_shown_to_lose_in_hundreds_of_decisions(scale):
    rng = np.random.default_rng(1)
    guesses = (rng.choice([-100, 620], (320, 4)) for _ in range(500))
    found = [comparison(scores, [0.01, 0.9, 0.05, 0.04], scale) for scores in guesses]
    # Three rivals at two looks, each with a risk of 1 in 10,000, give 0.3 in 500 decisions.
    assert sum(each.is_shown_to_lose and not each.is_common for each in found) <= 1


def test_the_solver_is_spent_where_the_verdict_is_open():
    alike, worse = np.full((320, 2), 620), np.tile([-100, 620], (320, 1))
    assert len(comparison(alike, [0.9, 0.1]).sample) == 16
    plain = comparison(worse, [0.01, 0.99])
    assert (len(plain.sample), plain.is_shown_to_lose, plain.loss) == (48, True, 12)
    rare = np.where(np.arange(320)[:, None] % 12 == 0, worse, alike)
    assert len(comparison(rare, [0.01, 0.99]).sample) == 320
    assert len(comparison(rare, [0.5, 0.5]).sample) == 48


def test_a_card_has_the_company_of_those_that_do_no_better():
    always = np.tile([-100, -100, 620], (320, 1))
    assert not comparison(always, [0.01, 0.89, 0.1]).is_excused  # A sure loss has no excuse.
    found = comparison(np.where(np.arange(320)[:, None] % 2, always, 620), [0.01, 0.89, 0.1])
    assert (found.best, found.company, found.is_excused) == (2, pytest.approx(0.9), True)


def test_hindsight_agrees_with_endplay(fixtures):
    from endplay.dds import analyse_play
    from endplay.types import Card, Contract, Deal

    records = pbntools.read(fixtures / "teams.pbn").drop_nulls("play").head(4)
    frame = pbntools.review(records, seat="all", quick=True).filter(pl.col("kind") != "call")
    assert frame["dd_cost"].sum() > 0
    assert frame["verdict"].null_count() == frame["cost"].null_count() == frame.height
    for row, record in enumerate(records.to_dicts()):
        contract = Contract(record["contract"] + record["declarer"] + "=")
        deal = Deal(record["deal"], first=contract.declarer.lho, trump=contract.denom)
        cards = record["play"].split()
        costs = abs(np.diff(list(analyse_play(deal, [Card(card) for card in cards]))))
        rows = frame.filter(record=row).select("number", "chosen", "dd_cost").rows()
        assert rows == [(number, cards[number - 1], costs[number - 1]) for number, _, _ in rows]
        assert sum(cost for _, _, cost in rows) == costs.sum()
