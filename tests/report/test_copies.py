"""`to_html` of a frame that was copied, filtered or stored, for every kind of answer."""

import html
import io
import re
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl
import pytest

import pbntools
from pbntools.analysis.answer import Answer
from pbntools.commands.recognition import KINDS, recognised

FIXTURES = Path(__file__).parents[2] / "fixtures"
HANDS = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
SCRIPT = """
produce 200 hcp(north) > 11
action average "7" hcp(north), frequency(spades(north), 2, 5),
frequency(hearts(north), 3, 4, clubs(north), 3, 4)
"""
PLAIN, COPY = "only as a plain table", "from a copied, changed or stored frame"


@cache
def club():
    return pbntools.read(FIXTURES / "club.pbn")


@cache
def teams():
    return pbntools.read(FIXTURES / "teams.pbn")


@cache
def tuesday():
    return pbntools.read(FIXTURES / "clubs" / "tuesday.xml")


def trained():
    with TemporaryDirectory() as folder:
        return pbntools.train(club(), output=Path(folder) / "club.npz", epochs=1)


def twice_used():
    boards = club().head(2)
    return pl.concat([boards, boards.with_columns(event=pl.lit("2020"))])


class Case(NamedTuple):
    kind: str
    make: Callable[[], pl.DataFrame]
    title: str
    some_rows: pl.Expr  # A filter that leaves it its page.


ALL_BUT_ONE = pl.int_range(pl.len()) > 0
EVERY_ROW = pl.lit(True)
CASES = {
    "advise": Case(
        "advise",
        lambda: pbntools.advise(teams(), record=1, after=10, n=6, seed=1),
        "Which card now?",
        ALL_BUT_ONE,
    ),
    "auctions": Case("auctions", lambda: pbntools.auctions(club()), "most frequent", ALL_BUT_ONE),
    "next calls": Case(
        "auctions",
        lambda: pbntools.auctions(club(), auction="(...)", depth=2, top=3),
        "calls that come next",
        pl.col("depth") == 1,
    ),
    "explain": Case(
        "explain",
        lambda: pbntools.explain(dealer="N", calls="1S P", hand="KJ83.A742.AQ52.6", system="acol"),
        "What do the calls mean?",
        ALL_BUT_ONE,
    ),
    "rank": Case("rank", lambda: pbntools.rank(tuesday()), "Ranking", ALL_BUT_ONE),
    "series": Case(
        "rank", lambda: pbntools.rank(pbntools.read(FIXTURES / "clubs")), "Ada Alder", ALL_BUT_ONE
    ),
    "scorecard": Case(
        "scorecard", lambda: pbntools.rank(tuesday(), pair=7), "Tuesday Pairs", ALL_BUT_ONE
    ),
    "cards": Case("cards", lambda: pbntools.cards(teams().head(2)), "The play", ALL_BUT_ONE),
    "card groups": Case(
        "card_groups",
        lambda: pbntools.cards(teams(), by=["turn", "forced"], mean=["won", "length"]),
        "The play",
        ALL_BUT_ONE,
    ),
    "chance": Case(
        "chance",
        lambda: pbntools.chance("hcp(north) > 11", club()),
        "chance of an event",
        EVERY_ROW,
    ),
    "check": Case(
        "check",
        lambda: pbntools.check(FIXTURES / "cases"),
        "Problems in",
        pl.col("severity") == "error",
    ),
    "compare": Case(
        "compare",
        lambda: pbntools.compare(
            ["7NT:N", "2S:S", "7S:S"], hand=HANDS, vulnerable="none", n=6, seed=1
        ),
        "Which is better?",
        ALL_BUT_ONE,
    ),
    "dealer": Case(
        "dealer", lambda: pbntools.run_dealer(SCRIPT, seed=1), "script's statistics", ALL_BUT_ONE
    ),
    "distribution": Case(
        "distribution",
        lambda: pbntools.distribution("hcp", club()),
        "High-card points in",
        ALL_BUT_ONE,
    ),
    "fairness": Case(
        "fairness", lambda: pbntools.fairness(club()), "look random?", pl.col("group") == "points"
    ),
    "lead": Case(
        "lead",
        lambda: pbntools.lead(
            hand="west KQJT92.A2.432.32", contract="3NT:S", vulnerable="none", n=6, seed=1
        ),
        "What should I lead?",
        ALL_BUT_ONE,
    ),
    "locate": Case(
        "locate",
        lambda: pbntools.locate(hand=HANDS, contract="4S:S", play="H9"),
        "Where are the cards?",
        pl.col("kind") == "card",
    ),
    "locate, one hand": Case(
        "locate",
        lambda: pbntools.locate(hand=HANDS[0], where="hcp(west) > 11", n=300, seed=1),
        "Where are the cards?",
        pl.col("suit") == "S",
    ),
    "luck": Case("luck", lambda: pbntools.luck(4, 15), "4 times in 15", EVERY_ROW),
    "openings": Case("openings", pbntools.openings, "Who can open?", pl.col("probability") > 0.69),
    "repeats": Case(
        "repeats",
        lambda: pbntools.fairness(twice_used(), repeats=True),
        "Repeated deals",
        ALL_BUT_ONE,
    ),
    "results": Case(
        "results",
        lambda: pbntools.results(club(), by="level", mean="hcp(declarer)"),
        "What happened at",
        ALL_BUT_ONE,
    ),
    "quiz": Case(
        "quiz", lambda: pbntools.lesson(auction="1NT", n=2, quiz=True, seed=1), "Quiz", ALL_BUT_ONE
    ),
    "review": Case(
        "review",
        lambda: pbntools.review(teams(), player="Alder", board=1, quick=True),
        "Review",
        ALL_BUT_ONE,
    ),
    "show": Case("show", lambda: pbntools.show(club(), n=3), "Board ", ALL_BUT_ONE),
    "split_odds": Case(
        "split_odds", lambda: pbntools.split_odds(cards="Q98"), "Missing Q98", ALL_BUT_ONE
    ),
    "splits": Case(
        "splits",
        lambda: pbntools.splits(club(), auctions="all", missing=5),
        "How the suits split",
        pl.col("suit") != "S",
    ),
    "suit": Case("suit", lambda: pbntools.suit_play("AQx", "xxx"), "How to play", ALL_BUT_ONE),
    "suit records": Case(
        "suit_records",
        lambda: pbntools.suit_records("AJx", "xx", teams()),
        "in real play",
        pl.col("kind") != "layout",
    ),
    "train": Case("train", trained, "The model", pl.col("model") == "start"),
}


@cache
def made(name):
    with warnings.catch_warnings(action="ignore"):
        return CASES[name].make()


def text_of(frame, **options):
    page = re.sub(r"(?s)<(style|svg).*?</\1>", "", pbntools.to_html(frame, **options))
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def tables_of(frame):
    return re.findall(r"(?s)<table.*?</table>", pbntools.to_html(frame, fragment=True))


def through_parquet(frame):
    frame.write_parquet(file := io.BytesIO())
    return pl.read_parquet(file.getvalue())


def through_csv(frame):
    return pl.read_csv(frame.write_csv().encode(), infer_schema_length=None)


def test_every_kind_of_answer_is_listed_and_has_a_case():
    assert set(Answer.__subclasses__()) == set(KINDS)
    assert sorted(kind.kind for kind in KINDS) == sorted({case.kind for case in CASES.values()})


@pytest.mark.parametrize("name", CASES)
def test_an_exact_copy_has_its_page_however_it_was_made(name):
    frame, case = made(name), CASES[name]
    copies = frame.clone(), through_parquet(frame), through_csv(frame)
    page, *others = map(text_of, copies)
    assert [recognised(copy).kind for copy in copies] == [case.kind] * 3
    assert case.title in page
    assert PLAIN not in page
    assert others == [page, page]
    assert COPY not in text_of(frame)
    assert (COPY in page) == (name not in ("luck", "split_odds"))  # These lose nothing.


@pytest.mark.parametrize(
    "name", sorted(CASES.keys() - {"suit", "results", "rank", "series", "quiz", "review"})
)
def test_a_copy_has_the_tables_of_the_original(name):
    copied = tables_of(made(name).clone())
    assert copied
    assert set(copied) <= set(tables_of(made(name)))


@pytest.mark.parametrize("name", CASES)
def test_a_filtered_frame_has_its_page(name):
    page = text_of(made(name).filter(CASES[name].some_rows))
    assert CASES[name].title in page
    assert PLAIN not in page


@pytest.mark.parametrize("name", CASES)
def test_a_frame_without_its_rows_or_columns_says_why_it_is_plain(name):
    frame = made(name)
    assert f"{PLAIN}, because it has no rows" in text_of(frame.clear())
    assert f"{PLAIN}, because its columns" in text_of(frame[:, :2], fragment=True)


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("locate", lambda rows: rows.filter(seat="W"), "has lost rows"),
        ("locate", lambda rows: rows.filter(pl.col("probability") > 0.01), "has lost rows"),
        ("locate", lambda rows: rows.reverse(), "or their order"),
        ("dealer", lambda rows: rows.filter(pl.col("value") != "3"), "lost some of its rows"),
        ("splits", lambda rows: rows.filter(lho=3), "some splits of a suit"),
        ("next calls", lambda rows: rows.filter(depth=2), "lost the call before"),
        ("lead", lambda rows: pl.concat([rows, rows]), "more than one question"),
        (
            "split_odds",
            lambda rows: pl.concat([rows, pbntools.split_odds(cards="Kxx")]),
            "more than one question",
        ),
        ("compare", lambda rows: rows.drop("makes_low"), "a column that its page needs"),
        ("luck", lambda rows: rows.with_columns(exactly=pl.lit("often")), "of another kind"),
    ],
)
def test_rows_that_would_give_a_false_page_give_the_reason(name, change, reason):
    page = text_of(change(made(name)))
    assert PLAIN in page
    assert reason in page


def test_a_copy_has_no_filter_or_warning_of_another_call():
    with pytest.warns(pbntools.PbnToolsWarning):
        original = pbntools.distribution("hcp", club(), where="hcp(north) > 9")
    for said in ("hcp(north) > 9", "need not match"):
        assert said in text_of(original)
        assert said not in text_of(original.clone())


def test_some_of_the_tests_give_no_verdict_on_the_deals():
    stacked = pbntools.fairness(pbntools.simulate(200, where="hcp(north) > 17", seed=1))
    assert "No: " in text_of(stacked.clone())
    assert "Yes, " not in text_of(stacked.filter(pl.col("p_adjusted") > 0.05))


def test_a_copy_of_results_has_the_figures():
    level = made("results").filter(group="3")
    makes, tricks = level.select("makes", "tricks").row(0)
    assert f"{100 * makes:.1f} (" in text_of(level)
    assert f"{tricks:.2f} ±" in text_of(level)


@pytest.mark.parametrize("name", ["rank", "series"])
def test_a_copy_of_a_ranking_has_the_figures(name):
    names, share = made(name).select("names", "percentage").row(0)
    assert re.search(f"{names}[0-9.]*{100 * share:.2f}", text_of(made(name).clone()))


def test_a_copy_of_a_suit_has_its_lines_and_chances():
    page = text_of(made("suit").clone())
    assert "Cash the ace, then low to the queen." in page
    assert f"{100 * 2032 / 4025:.2f}" in page


def test_the_best_choice_is_named_only_while_its_row_is_there():
    hands = ["south AKQJT9.A2.A32.A2", "north 8765.K43.K54.K43"]
    slam = pbntools.compare(["4S:S", "6S:S"], hand=hands, vulnerable="none", n=12, seed=1)
    assert "6♠ by South is best" in text_of(slam.clone())
    assert "is best" not in text_of(slam.head(1))


def test_a_stored_board_keeps_its_hands_and_links_only_to_bbo():
    def hands(frame):
        return re.findall(r'(?s)<div class="hand.*?</div>', pbntools.to_html(frame))

    boards = made("show")
    assert hands(through_csv(boards)) == hands(boards) != []
    assert "Play it through" in text_of(boards.clone())
    assert "Play it through" not in text_of(boards.with_columns(link=pl.lit("notes.html")))
