import polars as pl
import polars.selectors as cs
import pytest

import pbntools
import pbntools.formats.parquet  # Loaded now, or it would keep the block size that a test sets.
from pbntools.core.errors import UsageError
from pbntools.core.records import collect
from pbntools.query.selection import Selection
from tests.invented import FOUR_HEARTS, bid

FRAME = bid(
    FOUR_HEARTS,
    f"Pass {FOUR_HEARTS}",
    f"Pass Pass Pass {FOUR_HEARTS}",
    None,
    dealers=[0, 3, 2, 1],
    board=["1", "2", "3", "4"],
    date=["2015.03.??", "31/12/1999", "20100102", "????.??.??"],
    vulnerable=["NS", "EW", "All", None],
    north=["Ann Lee", "Leeson", None, "a.b"],
    west=[None, "", "LEE, Ann", "axb"],
)


@pytest.mark.parametrize(
    ("filters", "boards"),
    [
        ({"vulnerable": "we"}, "1"),
        ({"vulnerable": "They"}, "2"),
        ({"vulnerable": "none"}, ""),
        ({"position": 2}, "2"),
        ({"position": 4}, "3"),
        ({"year": 1999}, "2"),
        ({"year": "2010-2015"}, "13"),
        ({"player": "ann lee"}, "13"),
        ({"player": "Lee", "year": 2010}, "3"),
        ({"player": "a.c"}, ""),
        ({"where": "hcp(north) >= 0", "position": 1}, "1"),
    ],
)
def test_filters(filters, boards):
    assert "".join(FRAME.filter(Selection.checked(filters).passes())["board"]) == boards


def test_no_filter_takes_every_record():
    assert FRAME.filter(Selection.checked({"year": None}).passes()).height == 4


@pytest.mark.parametrize(
    "filters",
    [
        {"vulnerable": "red"},
        {"position": 0},
        {"year": 15},
        {"year": "2015-2010"},
        {"player": " "},
        {"yaer": 1},
    ],
)
def test_a_wrong_filter_is_refused(filters):
    with pytest.raises(UsageError, match=r"(?i)vulnerable|position|year|name|yaer"):
        pbntools.auctions(FRAME, **filters)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    "question",
    [
        pl.col("north") == "Alder",
        pl.col("^north$") == "Alder",
        pl.nth(8) == "Alder",
        pl.any_horizontal(cs.string() == "Alder"),
        pl.any_horizontal((~cs.nested()).cast(pl.String) == "Alder"),
        pl.col("^(north|south)$").is_in(["Alder", "Beech", "Cedar"]),
        pl.col("north") == pl.col("north").min(),
        pl.col("deal").is_first_distinct(),
        pl.col("mine"),
    ],
    ids=str,
)
def test_any_expression_sees_the_whole_frame(fixtures, monkeypatch, question, lazy):
    monkeypatch.setattr("pbntools.core.records.BLOCK_ROWS", 7)
    records = (pbntools.scan if lazy else pbntools.read)(fixtures / "club.pbn")
    records = records.with_columns(mine=pl.col("north") == "Alder")
    assert pbntools.auctions(records, where=question)["records"].sum() == 96


@pytest.mark.parametrize(
    "question", [pl.col("^nobody$") == "Alder", pl.col("nobody") == 1, pl.col("tricks")], ids=str
)
def test_an_expression_that_asks_nothing_of_the_records_is_refused(question):
    with pytest.raises(UsageError, match="where"):
        pbntools.auctions(FRAME, where=question)


def test_an_expression_also_chooses_simulated_deals():
    long_spades = pl.col("^north_spades$").bitwise_count_ones() == 4
    options = {"auctions": "1NT-3NT", "simulate": 30, "seed": 1}
    assert set(
        pbntools.splits(where=long_spades, **options).filter(suit="S")["partner_length"]
    ) == {4}
    ours = pbntools.splits(where=pbntools.where("spades(north) == 4"), **options)
    assert set(ours.filter(suit="S")["partner_length"]) == {4}
    with pytest.raises(UsageError, match="cannot compare rows"):
        pbntools.splits(where=pl.col("north_spades") > pl.col("north_spades").mean(), **options)


@pytest.mark.parametrize(
    "condition", ["hcp(north) > 15", "hcp(north)" + " + 0" * 3000 + " > 15"], ids=len
)
def test_a_condition_filters_a_scan(fixtures, condition):
    lazy = pbntools.scan(fixtures / "club.pbn").filter(pbntools.where(condition))
    norths = (deal[2:].split()[0] for deal in pbntools.read(fixtures / "club.pbn")["deal"])
    strong = [sum("JQKA".find(card) + 1 for card in hand) > 15 for hand in norths]
    assert lazy.collect().height == sum(strong) > 0


def test_a_selection_says_itself_in_words():
    filters = {
        "where": "hcp(opener) > 15",
        "vulnerable": "they",
        "position": 3,
        "year": "2010-2015",
    }
    assert Selection.checked(filters | {"player": "Lee"}, "1NT-3NT").in_words() == (
        "Only records that fit “1NT-3NT”, where hcp(opener) > 15, with just their side vulnerable, "
        "opened in seat 3, played in 2010-2015, at the table of Lee."
    )
    assert Selection.checked({"vulnerable": "we", "year": 1999}).in_words() == (
        "Only records with just North-South vulnerable, played in 1999."
    )
    assert Selection().in_words() == ""


@pytest.mark.parametrize(("who", "kept"), [("NS", "NS"), ("ew", "EW"), ("all", "All")])
def test_compass_sides_are_vulnerable_whoever_bid(who, kept):
    boards = pbntools.bid(pbntools.simulate(64, seed=1), seed=1)
    chosen = collect(Selection.checked({"vulnerable": who}, "1x-(...)").apply(boards))
    assert set(chosen["vulnerable"]) == {kept}
    with pytest.raises(UsageError, match="give we or they"):
        pbntools.splits(boards, vulnerable="NS")
