from itertools import permutations

import pytest

import pbntools
from tests.formats.samples import DEAL, OTHER_DEAL, kinds, read

TABLE = ("board", "dealer", "vulnerable", "deal", "contract", "declarer", "tricks")


def test_a_vugraph_match(fixtures):
    records = pbntools.read(fixtures / "lin" / "match.lin")
    assert records.select(TABLE).rows() == [
        ("7", "S", "All", DEAL, "4S", "S", 10),
        ("7", "S", "All", DEAL, "3NTX", "S", 8),
        ("8", "W", "None", OTHER_DEAL, "Pass", None, None),
    ]
    assert records.select("event", "room", "south", "west", "north", "east", "line").rows() == [
        ("Lakeside Cup", "Open", "Ash", "Birch", "Cedar", "Elm", 4),
        ("Lakeside Cup", "Closed", "Fir", "Gorse", "Hazel", "Ivy", 11),
        ("Lakeside Cup", "Open", "Ash", "Birch", "Cedar", "Elm", 13),
    ]
    assert kinds(records) == [[], [], []]


def test_alerts_commentary_and_play_are_kept(fixtures):
    entries = pbntools.read(fixtures / "lin" / "match.lin")["tags"][0]
    tags = {entry["name"]: (entry["value"], entry["text"]) for entry in entries}
    assert tags[None] == (None, "{A routine auction.}")
    assert tags["Auction"][1].startswith("1NT Pass 2C =1= Pass\n")
    assert tags["Note"][0] == "1:asks for majors"
    # PBN lists each trick from West, who made the opening lead, whoever led to it.
    assert tags["Play"] == ("W", "DT D3 D2 DA\nS3 SA ST S4\n- C2 C4 -\n*")


def test_single_boards(fixtures):
    records = pbntools.read(fixtures / "lin" / "boards.lin")
    assert records.select(*TABLE, "south").rows() == [
        ("1", "N", "NS", OTHER_DEAL, "4HXX", "N", 12, "Ash"),
        ("2", "E", "EW", DEAL, None, None, None, "Fir"),
    ]
    assert records["auction"][1] == "Pass 1NT Pass"


def test_handviewer_links(fixtures):
    records = pbntools.read(fixtures / "lin" / "links.txt")
    assert records.select(*TABLE, "south", "line").rows() == [
        (None, "N", "NS", OTHER_DEAL, "1H", "N", None, "Ash Tree", 2),
        ("2", "S", "None", DEAL, "1NT", "S", None, None, 3),
        ("3", "S", "All", DEAL, "3NT", "S", 9, "Ash", 4),
    ]
    assert records["tags"][1][-1]["value"] == "1:15+ HCP"


@pytest.mark.parametrize(
    ("old", "new", "kind"), [("S59A", "S59K", "bad-deal"), ("mb|2S", "mb|{", "bad-auction")]
)
def test_a_bad_board_costs_only_itself(fixtures, tmp_path, old, new, kind):
    text = (
        (fixtures / "lin" / "boards.lin")
        .read_text()
        .replace("SH2469QKD5JAC378K,", "SH2469QKD5JAC378K,SKJ8742HJDT962CQ5")
    )
    records = read(tmp_path, text.replace(old, new, 1))
    assert kinds(records)[0] == [kind]
    assert records["deal"][1] == DEAL


HANDS = "md|3S9874HAJ2DA5CAK93,S63HT865DT964CQ75,SAK52HK74DQ83CJ62,|"
PLAYED = "mb|3N|mb|p|mb|p|mb|p|mc|9|"


def test_a_header_before_the_hands(fixtures):
    records = pbntools.read(fixtures / "field" / "lin-header-first.lin")
    labels = records.select("board", "vulnerable", "score")
    assert labels.rows() == [("4", "All", 600), ("1", "None", 400)]


@pytest.mark.parametrize("between", ["\n", ""])
@pytest.mark.parametrize("calls", [PLAYED, ""])
def test_the_pairs_of_a_header_in_any_order(tmp_path, between, calls):
    boards = [("4", "b", "Ash"), ("1", "o", "Elm"), ("2", "n", "Fir")]
    orders = list(permutations(["sv|{1}|", "ah|Board {0}|", "pn|{2},,,|", "st||rh||", HANDS]))
    for number, order in enumerate(orders):
        text = between.join("".join(order).format(*board) + calls for board in boards)
        (tmp_path / f"{number:03}.lin").write_text(text, encoding="utf-8")
    found = pbntools.read(tmp_path).select("board", "vulnerable", "south").rows()
    assert found == [("4", "All", "Ash"), ("1", "None", "Elm"), ("2", "NS", "Fir")] * len(orders)


@pytest.mark.parametrize(
    ("text", "boards"),
    [
        (f"{HANDS}{PLAYED}\nah|Board 2|{HANDS}{PLAYED}", [None, "2"]),
        (f"{HANDS}{PLAYED}ah|Board 1|\n{HANDS}{PLAYED}ah|Board 2|", ["1", "2"]),
        (f"ah|Board 7|qx|o1|{HANDS}{PLAYED}\nah|Board 8|qx|o2|{HANDS}{PLAYED}", ["7", "8"]),
        (f"qx|o5|ah||{HANDS}", ["5"]),
        (f"vg|Cup,1,P,1,2,,0,,0|bn|21,22,|qx|o1|{HANDS}qx|o2|{HANDS}", ["21", "22"]),
    ],
)
def test_whose_number_it_is(tmp_path, text, boards):
    assert read(tmp_path, text)["board"].to_list() == boards


MATCH = "vg|Cup,1,I,1,2,Otters,0,Herons,0|pn|Ash,Birch,Cedar,Elm,Fir,Gorse,Hazel,Ivy|"
OPEN, CLOSED = (f"qx|{room}1|{HANDS}{PLAYED}pg||\n" for room in "oc")


@pytest.mark.parametrize(
    ("text", "souths"),
    [
        (f"pn|Ash,B,C,D|{OPEN}pn|Oak,B,C,D|{CLOSED}", ["Ash", "Oak"]),
        (f"{MATCH}{OPEN}pn|Oak,B,C,D|{OPEN}", ["Ash", "Oak"]),
        (f"{MATCH}{CLOSED}pn|A,B,C,D,Oak,F,G,H|pg||{CLOSED}pn|A,B,C,D,E,F,G,H|", ["Fir", "Oak"]),
        (f"{MATCH}pn|Ash,Birch,Cedar,Elm|{OPEN}pn|Ash,Birch,Cedar,Elm|{CLOSED}", ["Ash", "Fir"]),
        (f"{HANDS}{PLAYED}pn|Ash,B,C,D|", ["Ash"]),
        (MATCH.replace("Ash", "Ash, A") + OPEN + CLOSED, ["Ash, A", "Fir"]),
    ],
)
def test_whose_names_they_are(tmp_path, text, souths):
    records = read(tmp_path, text)
    assert (records["south"].to_list(), any(kinds(records))) == (souths, False)


def test_names_beside_a_stray_comma_are_unknown(tmp_path):
    records = read(tmp_path, MATCH.replace("Elm", "Elm,J") + OPEN + CLOSED)
    assert records.select("south", "west", "north", "east").rows() == [
        ("Ash", "Birch", "Cedar", None),
        (None, "Gorse", "Hazel", "Ivy"),
    ]
    assert kinds(records) == [["doubtful-names"]] * 2


def test_a_match_with_no_hands_keeps_its_results(tmp_path):
    records = read(tmp_path, f"{MATCH}rs|3NN+1,PASS|qx|o1|md||mb|3N|mb|ppp|qx|c1|{HANDS}{PLAYED}")
    assert records.select("contract", "tricks").rows() == [("3NT", 10), ("3NT", 9)]
    assert read(tmp_path, f"{MATCH}qx|o1|md||{PLAYED}")["tricks"].to_list() == [9]
