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
