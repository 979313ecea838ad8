"""Lesson sets."""

import polars as pl
import pytest

import pbntools
from pbntools.core.errors import RefusalError, UsageError

NAMES = dict(zip("NESW", ("north", "east", "south", "west"), strict=True))
LAW_2 = [("N", "None"), ("E", "NS"), ("S", "EW"), ("W", "All"), ("N", "NS"), ("E", "EW")]
SUITS = ("spades", "hearts", "diamonds", "clubs")
STRONG = "hcp(south) >= 22 and spades(west) >= 6"


def holders(boards, condition):
    """On each board, the seat that this is true of."""
    fits = boards.select(**{s: pbntools.where(condition.format(name)) for s, name in NAMES.items()})
    return "".join(seat for row in fits.to_dicts() for seat in row if row[seat])


def table(boards):
    return boards.select("dealer", "vulnerable").rows()


def test_boards_go_by_their_numbers_and_the_key_hand_stays():
    boards = pbntools.lesson(STRONG, n=4, first_board=3)
    assert boards["board"].to_list() == ["3", "4", "5", "6"]
    assert table(boards) == LAW_2[2:]
    assert holders(boards, "hcp({}) >= 22") == "SSSS"


def test_the_scripts_dealer_and_vulnerability_turn_with_the_hands():
    script = f"produce 2 dealer west vulnerable NS {STRONG}"
    boards = pbntools.lesson(script, seat="E", seed=1)
    assert table(boards) == [("S", "EW")] * 2
    assert holders(boards, "hcp({}) >= 22") == "EE"
    assert boards.filter(pbntools.where("spades(south) >= 6")).height == 2
    assert table(pbntools.lesson(script, dealer="board", vulnerable="board")) == LAW_2[:2]
    assert (
        table(pbntools.lesson(script, seat="W", dealer="E", vulnerable="they")) == [("E", "NS")] * 2
    )


def test_round_the_table_the_scripts_dealer_sits_in_the_boards_dealers_seat():
    boards = pbntools.lesson(f"dealer west {STRONG}", n=6, seat="round")
    assert table(boards) == LAW_2
    assert holders(boards, "hcp({}) >= 22") == "WNESWN"


def test_the_key_hand_is_whoever_the_script_is_about():
    assert holders(pbntools.lesson("hcp(east) > 25", n=2, seat="N"), "hcp({}) > 25") == "NN"
    assert holders(pbntools.lesson(STRONG, n=2, key_hand="W", seat="N"), "hcp({}) > 21") == "WW"


def test_an_auction_is_bid_at_each_boards_own_table():
    boards = pbntools.lesson(auction="1NT-3NT", n=4, answers=True, seed=1)
    assert table(boards) == LAW_2[:4]
    assert [auction.split().index("1NT") for auction in boards["auction"]] == [2, 1, 0, 3]
    assert set(boards["declarer"]) == {"S"}
    assert pbntools.check(boards).is_empty()
    for_the_class = pbntools.lesson(auction="1NT-3NT", n=4, seed=1)
    assert for_the_class["deal"].equals(boards["deal"])
    assert for_the_class.select(pl.col("auction", "contract").count()).row(0) == (0, 0)


@pytest.mark.parametrize(
    ("auction", "fitting"),
    [
        # The natural notrump is 15-17, and an expert may stretch it a little.
        ("1NT-3NT", "hcp(south) >= 13 and hcp(south) <= 18"),
        # An opening 3NT is rare with any hand. It shows a long, running suit.
        ("3NT", " or ".join(f"{suit}(south) >= 6" for suit in SUITS)),
    ],
)
def test_no_pupil_is_given_a_psyche(auction, fitting):
    boards = pbntools.lesson(auction=auction, n=400, dealer="S", vulnerable="none", seed=1)
    assert boards.filter(pbntools.where(fitting)).height == 400


def test_a_condition_can_still_ask_for_an_unusual_hand():
    light = "hcp(south) == 13"
    boards = pbntools.lesson(auction="1NT-3NT", where=light, n=4, seat="round", seed=1)
    assert boards.height == 4 and "N" in holders(boards[:1], "hcp({}) == 13")


def test_only_contracts_that_make():
    pytest.importorskip("endplay")
    script = "hcp(north) + hcp(south) == 24"
    boards = pbntools.lesson(script, n=8, seat="round", contract="3NT:S", makes=True, answers=True)
    assert "".join(boards["declarer"]) == "NESWNESW"
    assert pbntools.solve(boards, fresh=True)["dd_tricks"].min() >= 9


@pytest.mark.parametrize("name", ["set.pbn", "set.lin", "set.html"])
def test_each_kind_of_file(cli, fixtures, tmp_path, name):
    assert (
        cli("lesson", fixtures / "raises.dlr", "--seat", "round", "-o", tmp_path / name).status == 0
    )
    if name.endswith("html"):
        page = (tmp_path / name).read_text(encoding="utf-8")
        assert "Board 8" in page and str(fixtures) not in page
    else:
        assert table(pbntools.read(tmp_path / name))[:6] == LAW_2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give a script"),
        ({"script": STRONG, "auction": "1NT"}, "or else an auction"),
        ({"script": STRONG, "makes": True}, "contract='4S:S'"),
        ({"script": STRONG, "n": 10**6}, "to 10,000"),
        ({"auction": "1NT", "contract": "1NT:S"}, "Leave out `contract`"),
        ({"auction": "uncontested"}, "needs calls"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(UsageError, match=message):
        pbntools.lesson(**options)


@pytest.mark.filterwarnings("ignore:Thin support")
def test_an_auction_that_needs_a_passed_hand_cannot_follow_every_dealer():
    with pytest.raises(RefusalError, match="seat='round'"):
        pbntools.lesson(auction="P-1S-2C", n=4)
    assert table(pbntools.lesson(auction="P-1S-2C", n=2, seat="round")) == LAW_2[:2]


def test_a_scripts_produce_is_never_cut():
    assert pbntools.lesson("produce 24 hcp(south) > 9").height == 24
    assert pbntools.lesson("produce 20000 hcp(south) > 9", n=3).height == 3
    with pytest.raises(RefusalError, match="says produce 20000, and a lesson may have 10,000"):
        pbntools.lesson("produce 20000 hcp(south) > 9")


def test_a_hand_record_has_every_board_under_its_title(cli, tmp_path):
    arguments = "lesson", "-", "--title", "Week 3: raises"
    page = cli(*arguments, "--format=markdown", stdin=b"produce 501").out
    assert page.startswith("# Week 3: raises") and "Board 501" in page
    cli(*arguments, "-o", tmp_path / "week.pbn", stdin=b"produce 2")
    assert pbntools.read(tmp_path / "week.pbn")["event"].to_list() == ["Week 3: raises"] * 2
