"""The players' choices of card as evidence, in `locate` and the commands beside it."""

import re

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import pbntools
from pbntools.core.errors import PbnToolsWarning, UsageError

HANDS = ["south AKJ96.AJT.A83.72", "north QT72.K93.KJ4.J83"]
BIDDING = {"dealer": "S", "calls": "1S P 3S P 4S AP"}
THREE_CLUBS = "CA C3 C4 C2 CK C8 C5 C7 CQ CJ C6 S6"
FINESSE = f"{THREE_CLUBS} SA S3 S2 S4 SK S5 S7 S8 HJ H2 H3 H4"
WON = {"hand": HANDS, **BIDDING, "play": FINESSE, "seed": 1}
BARE = {"hand": HANDS, "contract": "4S:S", "play": FINESSE, "seed": 1}


def east_has(frame, card="HQ"):
    return frame.filter(card=card, seat="E").row(0, named=True)


def flags(options):
    pairs = [(name, v) for name, vs in options.items() for v in (vs if name == "hand" else [vs])]
    return [word for name, value in pairs for word in (f"--{name}", value)]


def prose(done):
    assert done.status == 0
    return " ".join(done.out.split())


def test_a_finesse_that_wins_places_the_queen():
    queen = east_has(pbntools.locate(**WON))
    assert 0 < queen["low"] < queen["probability"] <= 0.15
    assert queen["textbook"] == pytest.approx(0.5)


def test_without_inference_the_answer_is_release_2s():
    """Commit 3b3593f gave these figures for this seed."""
    queen = east_has(pbntools.locate(**WON, infer=False, n=4000))
    assert (queen["probability"], queen["deals"]) == (pytest.approx(0.6394, abs=1e-4), 3622)


def test_a_bare_contract_stays_exact_unless_inference_is_asked_for():
    exact, inferred = (east_has(pbntools.locate(**BARE, infer=infer)) for infer in (None, True))
    assert (exact["method"], exact["probability"]) == ("exact", pytest.approx(0.5))
    assert (inferred["method"], inferred["textbook"]) == ("model", exact["textbook"])
    assert inferred["probability"] < 0.15


@pytest.mark.parametrize("options", [WON, BARE | {"infer": True}])
def test_an_event_and_simulated_deals_take_the_same_evidence(options):
    chance = pbntools.chance("hascard(east, QH)", **options, n=2000).row(0, named=True)
    assert chance["origin"] == "model"
    assert 0 < chance["probability"] < 0.15
    deals = pbntools.simulate(60, **options)
    assert pbntools.chance("hascard(east, QH)", deals)["probability"].item() < 0.25


def test_suit_does_not_think_that_a_queen_was_thrown_from_two(cli):
    hands = ["south AKT96.AJT.A83.72", "north J872.K93.KJ4.J83"]
    options = {"hand": hands, **BIDDING, "play": f"{THREE_CLUBS} SA SQ S2 S3", "seed": 1}
    with_and_without = [
        pbntools.chance("spades(west) > 1", **options, infer=infer, n=2000)["probability"].item()
        for infer in (True, False)
    ]
    assert with_and_without[0] < 0.15 < 0.4 < with_and_without[1]
    page = prose(cli("suit", "S", *flags(options)))
    assert re.search(
        r"West dropped the ♠Q under the ♠A: \d+% to 9\d% that West was dealt at most 1 ", page
    )


def test_dummys_card_is_evidence_for_a_defender():
    """Declarer puts up the queen from two only if that is his one chance to make her."""
    options = {"hand": ["west J9653.J72.T84.Q7", "north Q4.K94.AQ63.9842"], "seed": 1}
    options |= {"dealer": "S", "calls": "1NT P 3NT AP", "n": 3000}
    up, low = (east_has(pbntools.locate(**options, play=p), "ST") for p in ("S5 SQ", "S5 S4"))
    assert up["probability"] > low["probability"] + 0.25


def test_signals_are_read_the_way_that_they_are_played():
    options = {"hand": ["west 84.AK73.J952.T63", "north KJ72.865.KQ4.K84"], **BIDDING, "seed": 1}

    def has_queen(card, signals):
        frame = pbntools.locate(**options, play=f"HA H5 {card}", signals=signals, n=3000)
        return east_has(frame)["probability"]

    assert has_queen("H9", "standard") > has_queen("H9", "any") > has_queen("H9", "REVERSE")
    assert has_queen("H2", "standard") < has_queen("H2", "any") < has_queen("H2", "reverse")


@pytest.mark.parametrize("seat", ["S", "W", "E"])
def test_cards_that_a_player_cannot_see_change_nothing(seat, tmp_path):
    """The two hands that he cannot see exchange a diamond, and the later play differs."""
    hands = {"N": "QT72.K93.KJ4.J83", "E": "84.8764.Q96.9654"}
    hands |= {"S": "AKJ96.AJT.A83.72", "W": "53.Q52.T752.AKQT"}
    exchanged = {
        "S": {"E": "84.8764.T96.9654", "W": "53.Q52.Q752.AKQT"},
        "W": {"E": "84.8764.A96.9654", "S": "AKJ96.AJT.Q83.72"},
        "E": {"W": "53.Q52.A752.AKQT", "S": "AKJ96.AJT.T83.72"},
    }

    def answers(hands, later):
        deal = "N:" + " ".join(hands.values())
        path = tmp_path / "board.csv"
        auction = "1S Pass 3S Pass 4S Pass Pass Pass"
        path.write_text(
            f"deal,dealer,vulnerable,auction,play\n{deal},S,None,{auction},{FINESSE} {later}"
        )
        view = {"seat": seat, "after": 24, "seed": 1}
        records = pbntools.read(path)
        assert records["play"].item().endswith(later)
        located = pbntools.locate(records, **view, n=2000)
        return located, pbntools.simulate(20, records, **view), pbntools.to_html(located)

    one, other = answers(hands, "HA H5"), answers(hands | exchanged[seat], "D3 D2")
    assert_frame_equal(one[0], other[0], check_exact=True)
    assert_frame_equal(one[1], other[1])
    assert one[2] == other[2]


def test_the_page_says_why_and_whose_habits_they_are(cli):
    page = prose(cli("locate", *flags(WON)))
    queen = east_has(pbntools.locate(**WON))["probability"]
    why = re.search(
        r"At trick 6, East did not win the ♥J: (\d+)% to (\d+)% that East has the ♥Q", page
    )
    assert int(why[1]) > 55
    assert int(why[2]) == round(100 * queen)
    assert "experts' habits" in page
    assert "experts' habits" not in prose(cli("locate", *flags(WON), "--no-infer"))


def test_the_page_names_the_calls_that_moved_it(cli):
    options = {"hand": ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"], "seed": 1}
    page = prose(cli("locate", *flags(options | {"dealer": "E", "calls": "2H 2S P 4S AP"})))
    # From the textbook's odds: East has six or more of eight missing hearts 10.1% of the time.
    assert re.search(r"East bid 2♥: 10% to 9\d% that East was dealt at least 6 hearts", page)


def test_a_card_that_no_hand_explains_is_warned_of_and_rules_nothing_out():
    """East has followed with the four, so he did not have to throw the king under partner's ace."""
    odd = WON | {"play": "CA C3 CK C2 CQ C8 C4 C7"}
    with pytest.warns(PbnToolsWarning, match="hardly explain East's CK at trick 1"):
        frame = pbntools.locate(**odd)
    assert frame.filter(pl.col("textbook") > 0)["probability"].min() > 0


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_model_file_reads_cards_by_the_shipped_model(fixtures, version):
    old = fixtures / "models" / f"version-{version}.npz"
    assert_frame_equal(
        *(pbntools.locate(**BARE, infer=True, n=1500, model=model) for model in (old, None))
    )
    with pytest.warns(PbnToolsWarning):  # The toy knows few auctions.
        assert east_has(pbntools.locate(**WON, model=old, n=2000))["probability"] < 0.15


def test_without_dummy_nothing_is_read_and_the_user_is_told(cli):
    alone = WON | {"hand": HANDS[:1], "n": 2000}
    assert (
        "Give dummy's hand too" in cli("locate", *flags(WON | {"hand": HANDS[:1]}), "-n", 2000).err
    )
    with pytest.warns(PbnToolsWarning, match="Give dummy's hand too"):
        asked = pbntools.locate(**alone, infer=True)
    assert_frame_equal(asked, pbntools.locate(**alone, infer=False))


def test_a_condition_that_the_play_tells_against_is_still_answered():
    frame = pbntools.locate(**WON, where="hascard(east, QH) and hcp(east) >= 4", n=3000)
    assert east_has(frame)["probability"] == 1
    assert east_has(frame, "DQ")["probability"] == 1
    assert frame["deals"][0] > 1500


def test_mistakes_are_named():
    with pytest.raises(UsageError, match="must be one of standard, reverse, any, not 'udca'"):
        pbntools.locate(**WON, signals="udca")
    with pytest.raises(UsageError, match="must be True, False or None, not 'no'"):
        pbntools.locate(**WON, infer="no")
    with pytest.warns(PbnToolsWarning, match="No card is read as a signal without infer=True"):
        pbntools.locate(**BARE, signals="standard")
    for ask in (
        lambda: pbntools.simulate(1, signals="reverse"),
        lambda: pbntools.chance("hcp(south) > 9", infer=True),
        lambda: pbntools.suit_play("AQx", "xxx", infer=True),
    ):
        with pytest.raises(UsageError, match="position"):
            ask()
