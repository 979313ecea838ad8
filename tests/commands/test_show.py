import html
import re

import polars as pl
import pytest

import pbntools
from pbntools.core.errors import PbnToolsWarning, UsageError

HOSTILE = '<script>alert(1)</script>" onclick="x](y) |md|3S|'


@pytest.fixture(scope="module")
def match(fixtures):
    return pbntools.read(fixtures / "lin" / "match.lin")


def text(page):
    return " ".join(html.unescape(re.sub("<(?:/?span[^>]*)>", "", page)).split())


@pytest.mark.parametrize("format", [[], ["--format=markdown"], ["--format=html"]])
def test_a_board_has_its_names_calls_lead_and_result(cli, fixtures, format):
    page = text(cli("show", fixtures / "lin" / "match.lin", "--board=7", "-n1", *format).out)
    for said in (
        *("Board 7, open room", "Both sides vulnerable", "Cedar", "♥ 10 8 6 5", "2♣¹"),
        *("¹ asks for majors", "4♠ by South makes. Lead: ♦10. North-South +620.", "handviewer"),
    ):
        assert said in page
    assert "closed room" not in page


def test_the_double_dummy_table_is_by_declarer_from_clubs_up(match):
    solved = match.head(1).with_columns(dd_table=pl.Series([[n % 14 for n in range(20)]]), par=-100)
    page = " ".join(re.sub("<[^>]*>", " ", pbntools.to_html(pbntools.show(solved))).split())
    assert "N 3 2 1 0 4 S 13 12 11 10 0 E 8 7 6 5 9 W 4 3 2 1 5 Par: North-South −100." in page


def test_a_link_holds_the_board_and_text_stays_text(match):
    note = pl.element().struct.with_fields(pl.field("value").str.replace("asks.*", HOSTILE))
    hostile = match.with_columns(
        pl.col("tags").list.eval(note), north=pl.lit(HOSTILE), event=pl.lit(HOSTILE)
    )
    boards = pbntools.show(hostile)
    facts = "deal", "dealer", "vulnerable", "auction", "lead", "tricks"
    assert pbntools.read(boards["link"].to_list()).select(facts).equals(match.select(facts))
    assert (
        boards["link"]
        .str.contains(r"^https://www.bridgebase.com/tools/handviewer.html\?lin=[\w%.~-]+$")
        .all()
    )
    page = pbntools.to_html(boards, title=HOSTILE)
    assert "<script" not in page and '" onclick' not in page
    assert text(page).count(HOSTILE) >= 5


@pytest.mark.parametrize("by", [["pair"], ["contract"], ["fit(declarer)", "vulnerable"], ["file"]])
def test_a_row_of_results_leads_to_its_records(fixtures, by):
    records = pbntools.read(fixtures / "club.pbn")
    row = pbntools.results(records, auction="1x-(...)", by=by).sort("records").row(-1, named=True)
    shown = pbntools.show(records, auction="1x-(...)", by=by, group=row["group"].split(", "))
    assert shown.height == row["records"] > 10


def test_a_label_may_be_given_as_the_page_has_it(match):
    for by, group in (("strain", "♠"), ("made", "yes"), ("pair", "cedar & ash")):
        assert pbntools.show(match, by=by, group=group)["contract"][0] == "4S"
    with pytest.warns(PbnToolsWarning, match="The groups are NT; S; unknown"):
        pbntools.show(match, by="strain", group="hearts")


def test_a_long_list_is_cut_short_aloud(fixtures):
    with pytest.warns(PbnToolsWarning, match="first 500 of 600"):
        assert pbntools.show(pbntools.simulate(600, seed=1)).height == 500


def test_a_group_needs_its_key(match):
    with pytest.raises(UsageError, match="one `group` for each `by`"):
        pbntools.show(match, group="4S")


def test_played_keeps_the_records_that_results_counts(fixtures):
    records = pbntools.read(fixtures / "lin/match.lin").head(2)
    unfinished = records.head(1).with_columns(pl.col("tricks", "score") + None)
    assert pbntools.show(pl.concat([unfinished, records]), played=True).height == 2


@pytest.fixture(scope="module")
def club(fixtures):
    return pbntools.read(fixtures / "club.pbn")


def test_a_split_is_read_from_declarers_left(club):
    def spades(record, steps):
        seat = ("north", "east", "south", "west")[("NESW".index(record["declarer"]) + steps) % 4]
        first, hands = record["deal"].split(":")
        return hands.split()["NESW".index(seat[0].upper()) - "NESW".index(first)].index(".")

    played = club.filter(pl.col("declarer").is_not_null(), pl.col("auction").is_not_null())
    expected = [r["deal"] for r in played.to_dicts() if (spades(r, 1), spades(r, 3)) == (4, 2)]
    for suit in ("S", "s", "♠"):
        assert pbntools.show(club, split="4-2", suit=suit)["deal"].to_list() == expected != []


@pytest.mark.parametrize(
    ("auction", "options"),
    [("1M-(...)", {}), ("1x-(...)", {"relative_to": "declarer", "vulnerable": "we"})],
)
def test_each_cell_of_splits_has_its_records(club, auction, options):
    table = pbntools.splits(club, auctions=auction, **options).filter(pl.col("count") > 0)
    assert table.height > 5
    for cell in table.to_dicts():
        split = f"{cell['lho']}-{cell['rho']}"
        shown = pbntools.show(club, auction=auction, split=split, suit=cell["suit"], **options)
        if cell["suit"] in ("side", "unbid"):  # A record may count for up to four suits.
            assert cell["count"] / 4 <= shown.height <= cell["count"]
        else:
            assert shown.height == cell["count"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "4-x"}, "is no split"),
        ({"split": "9-5"}, "is no split"),
        ({"suit": "S"}, "go with a split"),
        ({"split": 6, "auction": "1M", "suit": "m"}, "Give M, oM, D, C or side"),
        ({"split": 6, "auction": "random"}, "no defenders"),
    ],
)
def test_a_cell_that_no_table_has_is_refused(club, options, message):
    with pytest.raises(UsageError, match=message):
        pbntools.show(club, **options)


def test_a_run_of_boards():
    boards = pbntools.simulate(12, seed=1)
    assert pbntools.show(boards, board="9-11")["board"].to_list() == ["9", "10", "11"]


def test_the_groups_that_are_suggested_are_the_first_in_order(fixtures):
    club = pbntools.read(fixtures / "club.pbn")
    first = sorted(club["contract"].drop_nulls().unique())[:5]
    with pytest.warns(PbnToolsWarning, match=f"The groups are {'; '.join(first)};"):
        pbntools.show(club, by="contract", group="8NT")


def test_the_first_boards_event_is_not_the_title_of_the_rest(cli, match, tmp_path):
    pbntools.write(
        match.head(2).with_columns(event=pl.Series(["Cup", "Plate"])), tmp_path / "a.pbn"
    )
    assert cli("show", tmp_path / "a.pbn", "-n1").out.startswith("Boards\n")
