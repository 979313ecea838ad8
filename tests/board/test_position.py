import polars as pl
import pytest

import pbntools
from pbntools.core.errors import PbnToolsWarning, RefusalError, SourceError, UsageError
from pbntools.core.notes import Notes

SOUTH, NORTH = "south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"
GAME = {"hand": [SOUTH, NORTH], "dealer": "E", "calls": "2H 2S P 4S AP"}
SEEN = f"{NORTH}; {SOUTH}; dealer E; 2H 2S Pass 4S Pass Pass Pass; vulnerable"


def typed(records=None, vulnerable=None, **options):
    return pbntools.position(records, vulnerable=vulnerable, **options).in_one_line()


@pytest.mark.parametrize(
    "hand",
    [
        "south AJT65.K432..Q732",
        "S:AJ1065.K432.-.Q732",
        "N:- - AJT65.K432..Q732 -",
        "s ajt65.k432..q732",
        "South: AJ1065 K432 - Q732",
        "south A J 10 6 5 . K 4 3 2 . — . Q 7 3 2",
        "south AJT65, K432, void, Q732",
        "south AJT65-K432--Q732",
        "south AJT65/K432/-/Q732",
        "south SAJT65, HK432, CQ732",
        "south SAJT65HK432DCQ732",
        "south S: AJT65 H: K432 D: - C: Q732",
        "S ♠AJ1065 ♥K432 ♦– ♣Q732",
        "south ♠ A J 10 6 5\n♥ K 4 3 2\n♦ —\n♣ Q 7 3 2",
        "south ♠\ufe0fAJT65\xa0♥\ufe0fK432 ♣\ufe0fQ732",
        "south ♧Q732 ♡K432 ♤AJT65",
        "south A♠ J♠ 10♠ 6♠ 5♠ K♥ 4♥ 3♥ 2♥ Q♣ 7♣ 3♣ 2♣",
        "south AJT65.Kxxx..Q7Xx",
        "south ♠A-J-10-6-5 ♥K-4-3-2 ♦void ♣Q-7-3-2",
        "south !sAJT65 !hK432 !d-- !cQ732",
        "south AJT65 K432 -- Q732",
    ],
)
def test_each_way_to_write_a_hand(hand):
    assert typed(hand=hand) == "south AJT65.K432..Q732"


def test_an_x_is_a_card_that_its_holder_played_or_else_the_lowest_free():
    with Notes() as notes:
        hands = ["south AJxxx.Kx.Axx.Qxx", "north KT72.Axx.KJ4.J83"]
        typed(hand=hands, contract="4S:S", play="H2 H7 HQ HK")
    chosen = "South AJ543.K3.A32.Q42 and North KT72.A74.KJ4.J83"
    assert notes.remarks == [f"With small cards chosen for each x: {chosen}."]


@pytest.mark.parametrize(
    "calls",
    [
        "2H 2S Pass 4S Pass Pass Pass",
        "2h-2s-p-4s-ap",
        "2H 2S no bid 4S AP",
        "2H 2S No 4S end",
        "2H 2S P 4S PPP",
        "2♥! 2♠, pass; 4♠ all pass",
        "(2H) 2S (P) 4S (P) P (P)",
        "2 ♥ – 2 ♠ – P – 4 ♠ – AP",
        ["2H", "2S", "P", "4S", "P", "AP"],
    ],
)
@pytest.mark.parametrize("play", ["H9 H3 HT", "9h,3h,10h", "♥9 ♥ 3-♥10", "H9H3HT"])
def test_each_way_to_write_calls_and_cards(calls, play):
    assert typed(**GAME | {"calls": calls}, play=play) == f"{SEEN} None; play H9 H3 HT"


@pytest.mark.parametrize("contract", ["3NTX:N", "3nx-n", "3NT X by North", "3NTXN"])
def test_each_way_to_write_a_contract(contract):
    assert typed(contract=contract) == "3NTX:N"


@pytest.mark.parametrize(
    ("who", "hand", "vulnerable"),
    [("we", "west", "EW"), ("they", "west", "NS"), ("ns", "west", "NS"), ("all", "south", "All")],
)
def test_we_are_the_side_of_the_first_hand(who, hand, vulnerable):
    found = typed(hand=[f"{hand} AJ965.K4.A83.Q72", NORTH], vulnerable=who)
    assert found.endswith(f"vulnerable {vulnerable}")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hand": "south AJ96.K4.A83.Q72"}, "South's hand has 12 cards, not 13"),
        ({"hand": "south AJ965.K42.A83.Q72"}, "14 cards"),
        ({"hand": "south AJ966.K4.A83.Q72"}, "S6 is given twice: to South"),
        ({"hand": [SOUTH, "north AT72.A53.KJ4.J83"]}, "SA is given twice: to South and to North"),
        ({"hand": "AJ965.K4.A83.Q72"}, "does not begin with its seat"),
        ({"hand": "♠ AJ965 ♥ K4 ♦ A83 ♣ Q72"}, "does not begin with its seat"),
        ({"hand": "south AJ965 K4A83 Q72"}, "Cannot tell the four suits"),
        ({"hand": "south xxxxxxxxx.K4.A.Q"}, "9 x in spades, but only 8"),
        ({"hand": 7}, "must be text"),
        ({"calls": "P " * 3000}, "more than 4,000 characters"),
        ({"calls": "2H 1S"}, "Call 2, South's 1S, is illegal: it does not outrank 2H"),
        ({"calls": "2H P X"}, "Call 3, West's X, is illegal"),
        ({"calls": "2H XX"}, "no double of the opponents'"),
        ({"calls": "2H AP 3H"}, "the auction is over"),
        ({"calls": "2H 8S"}, "'8S' is not a call"),
        ({"calls": "- - 1H"}, "Write P for each pass"),
        ({"calls": "1NT---"}, "Write P for each pass"),
        ({"calls": "2H 2S - 4S"}, "Write P for each pass"),
        ({"hand": [SOUTH, SOUTH]}, "South is given two hands"),
        ({"dealer": None}, "dealer="),
        ({"contract": "4S:S"}, "in place of `calls`"),
        ({"calls": None, "contract": "4S"}, "not a contract and its declarer"),
        ({"calls": None, "play": "H9"}, "needs a contract"),
        ({"calls": "2H 2S", "play": "H9"}, "auction is not over"),
        ({"calls": "AP", "play": "H9"}, "passed out"),
        ({"play": "H9 Hx"}, "'HX' in the play is not a card"),
        ({"play": "H9 H3 H9"}, "H9 is played twice"),
        ({"play": "HK"}, "West plays HK to trick 1, but South holds it"),
        ({"play": "H9 H2"}, "North plays H2 to trick 1, but does not hold it"),
        ({"play": "H9 C3"}, "North revokes, playing C3 to trick 1 while holding hearts"),
        ({"play": "H9 H3 D2 HK H4 H8 HA H2"}, "East revokes, playing D2 to trick 1"),
        ({"play": "H9 H3 H2 HK SA D2 S2 D5"}, "East and West showed out.*missing spades"),
        ({"seat": "S"}, "`seat` is about a record"),
        ({"hands": SOUTH}, "no option 'hands'"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(options, message):
    with pytest.raises(UsageError, match=message) as raised:
        typed(**GAME | options)
    assert "\n" not in str(raised.value)


def test_an_auction_without_the_opponents_passes_is_queried():
    with pytest.warns(PbnToolsWarning, match="both sides are bidding"):
        typed(dealer="N", calls="1H-2H-4H")


LINK = (
    "https://www.bridgebase.com/tools/handviewer.html?s=SAJ965HK4DA83CQ72&n=SKT72HA53DKJ4CJ83"
    "{}&d=e&v=n&b=3&a=2H2SP4SPPP&p=H9H3HTHKSAS3"
)
WHOLE = LINK.format("&w=SQ83H98DQT76CKT64")


@pytest.mark.parametrize("link", [WHOLE, LINK.format("")])
def test_a_link_gives_what_its_player_saw(link):
    record = pbntools.read(link)
    assert typed(record, seat="S", after=5) == f"{SEEN} NS; play H9 H3 HT HK SA"
    assert NORTH not in typed(record, seat="south")
    assert SOUTH not in typed(record, seat="N", after=2)


def test_a_defender_sees_dummy_after_the_lead():
    seen = typed(pbntools.read(WHOLE), seat="W", after=1)
    assert seen.startswith(f"{NORTH}; west Q83.98.QT76.KT64; dealer")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"seat": "S"}, UsageError, "3 records. Choose one with `board`"),
        ({"seat": "S", "board": "03"}, UsageError, "`record`: 1 is 4S by S; 2 is 4S by S"),
        ({"seat": "S", "board": 9}, RefusalError, "0 records of board 9"),
        ({"seat": "S", "board": 3, "record": 3}, RefusalError, "record=2 or less"),
        ({"seat": "S", "record": 3, "after": 7}, RefusalError, "6 cards of the play, not 7"),
        ({"seat": "W", "board": 4}, RefusalError, "lacks West's hand"),
        ({"board": 4}, UsageError, "seat="),
        ({"seat": "S", "hand": SOUTH}, UsageError, "leave out `hand`"),
    ],
)
def test_a_record_must_be_chosen_and_have_what_is_asked(options, error, message):
    partial = pbntools.read(LINK.format("")).with_columns(board=pl.lit("4"))
    with pytest.raises(error, match=message):
        typed(pl.concat([pbntools.read(WHOLE, WHOLE), partial]), **options)


def test_no_link_is_fetched():
    with pytest.raises(SourceError, match="would have to fetch"):
        pbntools.read("https://www.bridgebase.com/tools/handviewer.html?myhand=M-1-2")
