"""`suit_records`, on plays that are written out by hand and on brute force."""

import itertools
from functools import cache

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.analysis.suit_records.cases import SuitInRecords
from pbntools.bridge.cards import RANKS, holding, ranks_in
from tests import invented
from tests.commands.cards.test_boards import printed_commands

pytestmark = pytest.mark.filterwarnings("error::pbntools.PbnToolsWarning")

NINE, EIGHT = ("AKJ32", "7654"), ("AKJ2", "6543")


def board(ours, west, play, contract="1NT", turned=0, suit="S"):
    """North and South hold the spades `ours`, and South declares and wins a club lead.

    In `play` a bare rank is a spade, and `-` is a discard. `>` crosses to the other hand.
    """
    north, south = ours
    east = "".join(rank for rank in RANKS if rank not in north + south + west)
    hands = [[f"S{rank}" for rank in spades] for spades in (north, east, south, west)]
    others = [
        ["DA", "DK", "DQ", "C2", "C3", "C4"],
        ["D2", "D3", "D4", "C5", "C6", "C7"],
        ["CA", "CK", "CQ", "D5", "D6", "D7"],
        ["C8", "C9", "CT", "D8", "D9", "DT"],
    ]
    spare = [*(f"H{rank}" for rank in RANKS), "CJ", "DJ"]
    discards = [[spare.pop(0) for _ in range(7 - len(hand))] for hand in hands]
    hands = [[*a, *b, *c] for a, b, c in zip(hands, others, discards, strict=True)]

    def trick_in(suit, leader):
        seats = [(leader + step) % 4 for step in range(4)]
        return [others[s].pop([c[0] for c in others[s]].index(suit)) for s in seats]

    cards, leader = trick_in("C", 3), 2
    for trick in play.split(","):
        if trick.strip() == ">":
            cards += trick_in("D" if leader == 2 else "C", leader)
            leader = 2 - leader
        elif words := trick.split():
            for step, word in enumerate(words):
                seat = (leader + step) % 4
                cards.append(
                    discards[seat].pop(0) if word == "-" else word if word[1:] else f"S{word}"
                )
            ranks = [RANKS.find(word) for word in words]
            leader = (leader + ranks.index(max(ranks))) % 4
    swap = str.maketrans(f"S{suit}", f"{suit}S")
    deal = np.zeros((1, 4, 4), dtype=np.uint16)
    for seat, hand in enumerate(hands):
        for card in hand:
            deal[0, (seat + turned) % 4, "SHDC".index(card[0].translate(swap))] |= holding(card[1])
    declarer = "NESW"[(2 + turned) % 4]
    return invented.from_deals(
        deal, contract=contract, declarer=declarer, play=" ".join(cards).translate(swap)
    )


def rows(table, *kinds):
    return table.filter(pl.col("kind").is_in(kinds), pl.col("cases") > 0)


@pytest.mark.parametrize(
    ("ours", "west", "play", "words", "worked"),
    [
        (NINE, "Q8", "4 8 A 9, K T 5 Q", "Cash the ace, then the king", 1),
        (NINE, "Q98", "4 8 K T, A - 5 9", "Cash the ace, then the king", 0),
        (NINE, "98", "4 8 A T, >, 5 9 K Q", "Cash the ace, then the king", 1),
        (NINE, "Q98", "4 8 A T, >, 5 9 J -", "Cash the ace, then low to the jack", 1),
        (NINE, "98", "4 8 A T, >, 5 9 J Q", "Cash the ace, then low to the jack", 0),
        (NINE, "T98", "4 8 A Q", "Cash the ace (the queen falls)", 1),
        (NINE, "QT98", "4 8 A -", "Cash the ace (a defender shows out)", 0),
        (NINE, "", "4 - A 8", "Low from South (West shows out)", 0),
        (
            NINE,
            "Q8",
            "4 8 A 9, >, 5 Q K T",
            "Cash the ace, then low from South (West plays the queen)",
            1,
        ),
        (NINE, "Q8", "4 8 J 9", "Low to the jack", 1),
        (NINE, "Q8", "4 8 2 T", "Duck a round", 0),
        (
            ("AQ2", "543"),
            "J98",
            "3 8 2 T, 6 4 9 Q",
            "Duck a round, then play the queen on East's lead",
            1,
        ),
        (EIGHT, "Q87", "3 7 A 9, >, 4 8 J T", "Cash the ace, then low to the jack", 1),
        (EIGHT, "Q987", "3 7 A T, >, 4 8 J -", "Cash the ace, then low to the jack", 0),
        (("AJT2", "K43"), "Q87", "3 7 T 5", "Low to the jack", 1),
        (("AJT2", "K43"), "987", "3 7 J Q", "Low to the jack", 0),
        (("AJT2", "K43"), "987", ">, J 5 3 7", "Run the jack", 1),
        (("AJT2", "K43"), "987", ">, T Q K 7", "Lead the jack (East covers)", 1),
        (
            ("AJT2", "K43"),
            "Q87",
            ">, J 5 K 7, 3 8 T 6",
            "Lead the jack to the king, then low to the ten",
            1,
        ),
        (
            ("AQT32", "7654"),
            "J98",
            "4 8 A K, >, 5 9 T -",
            "Cash the ace (the king falls), then low to the ten",
            1,
        ),
        (("AQT32", "7654"), "J8", "4 8 Q K", "Low to the queen", 0),
    ],
)
def test_a_line_in_words(ours, west, play, words, worked):
    typed = ["".join(r if r in "AKQJT" else "x" for r in hand) for hand in ours]
    for options in ({}, {"turned": 1, "suit": "D"}):
        table = pbntools.suit_records(*typed, board(ours, west, play, **options))
        assert rows(table, "line", "their lead")["label", "worked"].rows() == [(words, worked)]


@pytest.mark.parametrize(
    ("play", "contract", "kind", "words"),
    [
        ("4 8 A 9", "1NT", "claim", "Cash the ace, then claim"),
        ("4 8 A 9, K T", "1NT", "claim", "Cash the ace, then claim"),
        ("", "1NT", "claim", "Claim before the suit is played"),
        (
            "4 8 A 9, DA D2 D5 D8, DK D3 D6 D9, DQ D4 D7 DT",
            "1NT",
            "claim",
            "Cash the ace, then claim",
        ),
    ],
)
def test_a_suit_that_is_not_settled_is_not_judged(play, contract, kind, words):
    table = pbntools.suit_records("AKJxx", "xxxx", board(NINE, "Q8", play, contract))
    assert rows(table, kind)["label", "judged", "worked", "best"].rows() == [(words, 0, None, 1)]
    assert rows(table, "layout")["label"].to_list() == ["Qx / xx"]


def test_a_finesse_of_a_small_card_is_left_aside_whether_it_wins_or_loses():
    boards = [
        board(("AJ9", "432"), west, play) for west, play in (("KQT5", "2 5 9 6"), ("85", "2 5 9 T"))
    ]
    table = pbntools.suit_records("AJx", "xxx", pl.concat(boards))
    assert rows(table, "disturbance")["label", "cases"].rows() == [
        ("A small card is finessed, or wins", 2)
    ]
    assert "nine" in pbntools.suit_records("AJ9", "xxx", boards[1]).filter(kind="claim")["label"][0]


def test_a_ruff_disturbs_the_suit():
    ruffed = board(("AQ432", ""), "K65", ">, 2 7 - 5", contract="1H")
    table = pbntools.suit_records("AQxxx", "-", ruffed)
    assert rows(table, "disturbance", "use")["label"].to_list() == [
        "side",
        "Declarer ruffs the suit",
    ]


def test_the_page_says_what_claims_may_do_to_the_figures():
    drop, loss = board(NINE, "Q8", "4 8 A 9, K T 5 Q"), board(NINE, "Q98", "4 8 A T, K - 5 9")
    claim = board(NINE, "Q98", "4 8 A T", contract="4S")
    bare = claim.with_columns(play=None)
    table = pbntools.suit_records(
        "AKJxx", "xxxx", pl.concat([drop, loss, claim, claim, bare], how="vertical_relaxed")
    )
    assert rows(table, "ending")["cases"].to_list() == [2, 2, 1]
    assert rows(table, "use")["label", "cases"].rows() == [("trumps", 3), ("notrump", 2)]
    page = pbntools.to_html(table)
    assert "works on 0.0% of those layouts, against 50.0%" in page
    assert "anywhere from 25.0% to 75.0%" in page


@cache
def random_records():
    deals = invented.shuffled(30_000, np.random.default_rng(1))
    declarers = pl.Series(list("NESW") * 7500)
    return deals, invented.from_deals(deals, contract="2H", declarer=declarers)


@pytest.mark.parametrize(
    ("north", "south", "highest_x"),
    [
        ("AKJx", "xxx", "9"),
        ("AQ9x", "xx", "8"),
        ("xxx", "xxx", "9"),
        ("AKx", "Qx", "9"),
        ("Axxx", "", "9"),
    ],
)
def test_the_cases_are_those_of_a_plain_search(north, south, highest_x):
    deals, records = random_records()

    def typed(mask):
        ranks = (RANKS[rank] for rank in reversed(ranks_in(mask)))
        return "".join("x" if RANKS.index(r) <= RANKS.index(highest_x) else r for r in ranks)

    suits = [
        suit
        for row, deal in enumerate(deals.tolist())
        for suit in range(4)
        if sorted(typed(deal[(row + steps) % 4][suit]) for steps in (0, 2))
        == sorted([north, south])
    ]
    for use, count in ((None, len(suits)), ("trumps", suits.count(1))):
        table = pbntools.suit_records(north, south or "-", records, use=use)
        assert table.filter(kind="all")["cases"].item() == count


def test_on_random_deals_the_layouts_fall_as_theory_says():
    table = pbntools.suit_records("Axx", "Qxx", random_records()[1])
    layouts, total = table.filter(kind="layout"), table.row(0, named=True)
    errors = layouts.select(
        (pl.col("share") - pl.col("theory")) / (pl.col("theory") / total["cases"]).sqrt()
    )
    assert errors.to_series().abs().max() < 3.5
    assert layouts["theory"].sum() == pytest.approx(1)
    assert total["best"] == pytest.approx(total["theory"], abs=0.08)


def test_the_textbooks_figures_for_nine_cards():
    table = pbntools.suit_records("AKJxx", "xxxx", board(NINE, "Q8", "")).row(0, named=True)
    assert (table["tricks"], table["best_line"]) == (5, "Cash the ace, then the king.")
    assert table["theory"] == pytest.approx(0.531304, abs=1e-6)


@cache
def by_minimax(hands, leader=None, trick=()):
    """Return the rounds that North and South lose, when either may lead and all is seen."""
    if len(trick) == 4:
        return (trick.index(max(trick)) % 2) + by_minimax(hands)
    if leader is None:
        leaders = [seat for seat in (0, 2) if hands[seat] and (hands[1] or hands[3])]
        return min((by_minimax(hands, seat) for seat in leaders), default=0)
    seat = (leader + len(trick)) % 4

    def after(rank):
        left = tuple(hand & ~(1 << rank) if rank >= 0 else hand for hand in hands)
        return by_minimax(left, leader, (*trick, rank))

    return (max if seat % 2 else min)(map(after, ranks_in(hands[seat]) or [-1]))


def test_the_rest_of_a_suit_is_played_as_well_as_by_minimax():
    suit = typed_suit("AJ94", "K53")
    adviser, missing = SuitInRecords.of(suit, None).adviser, ranks_in(suit.missing)
    north, south = holding("AJ9"), holding("53")
    for holders in itertools.product((1, 3, None), repeat=len(missing)):
        if holders.count(None) == 2:  # A round has been played.
            east, west = (
                sum(1 << r for r, h in zip(missing, holders, strict=True) if h == seat)
                for seat in (1, 3)
            )
            hands = north, east, south, west
            assert adviser.tricks_double_dummy(hands) == 4 - by_minimax(hands)


def test_each_row_opens_its_boards(cli, fixtures, monkeypatch):
    monkeypatch.chdir(fixtures)
    teams = pbntools.read("teams.pbn")
    table = pbntools.suit_records("AJx", "xx", teams)
    keys = {"use": "use", "layout": "layout", "ending": "ending", "lead": "lead", "start": "start"}
    for kind, label, cases in table.filter(pl.col("cases") > 0)[1:][
        "kind", "label", "cases"
    ].rows():
        shown = pbntools.show(teams, combination="AJx xx", by=keys.get(kind, "line"), group=label)
        assert shown.height == cases
    page = cli("suit", "AJx/xx", "--records", "teams.pbn", "--format", "html").out
    [words] = printed_commands(page)
    assert f"{table['cases'][0]} records" in cli(*words).out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["S", "--records", "a.pbn"], "goes with two holdings"),
        (["AQx", "xxx", "--records", "a.pbn", "--vacant", 3, 5], "--vacant does not go with"),
        (["AQx", "xxx", "--use", "trumps"], "Add --records"),
    ],
)
def test_a_slip_gets_its_cure(cli, words, message):
    assert message in cli("suit", *words).err


def test_no_case_gives_a_warning(fixtures):
    with pytest.warns(pbntools.PbnToolsWarning, match="hold AKQJT98 opposite -"):
        assert pbntools.suit_records(
            "AKQJT98", "-", pbntools.read(fixtures / "teams.pbn")
        ).is_empty()


def test_a_line_ends_when_the_tricks_that_are_wanted_are_gone_or_there():
    records = board(("AQT", "432"), "J65", "2 5 Q K")
    endings = (
        rows(pbntools.suit_records("AQT", "xxx", records, tricks=n), "line", "claim")
        for n in (3, 2)
    )
    assert [ending["label", "worked"].row(0) for ending in endings] == [
        ("Low to the queen", 0),
        ("Low to the queen, then claim", None),
    ]


@pytest.mark.parametrize(("ours", "tricks"), [(("AQT", "432"), 1), (("AKQ2", "543"), None)])
def test_no_line_is_put_down_to_declarer_where_there_was_no_guess(ours, tricks):
    table = pbntools.suit_records(*ours, board(ours, "J76", ""), tricks=tricks)
    assert rows(table, "ending", "lead", "start", "line")["label"].to_list() == ["no guess"]
    assert table["judged"].sum() == 0
    page = pbntools.to_html(table)
    assert "no guess to take" in page and "How the missing cards lay" in page


def test_a_start_counts_all_its_lines_and_a_defenders_opening_is_kept_apart():
    own = [board(NINE, "Q8", "4 8 A 9, K T 5 Q"), board(NINE, "QT98", "4 8 A -")]
    gift = board(NINE, "Q98", "").with_columns(play=pl.lit("S8 SJ ST S4"))
    table = pbntools.suit_records("AKJxx", "xxxx", pl.concat([*own, gift]))
    figures = rows(table, "all", "start", "their lead")["label", "cases", "judged", "worked"]
    assert figures.rows() == [
        ("all", 3, 2, 0.5),
        ("Cash the ace", 2, 2, 0.5),
        ("Play the jack on West's lead", 1, 1, 1.0),
    ]


def test_equal_cards_under_all_of_declarers_are_x_in_a_layout():
    table = pbntools.suit_records("AQx", "xxx", board(("AQ2", "543"), "7", "3 7 Q K"))
    assert rows(table, "layout")["label"].to_list() == ["x / Kxxxxx"]


def test_the_boards_of_a_row_have_its_suit_in_brackets_and_take_the_pages_labels():
    records = board(NINE, "Q8", "4 8 A 9", contract="4D", suit="D")
    options = {"by": ["use", "layout"], "group": ["As trumps", "Qx xx"]}
    page = pbntools.to_html(pbntools.show(records, combination="AKJxx opposite xxxx", **options))
    assert page.count('[<span class="suit diamonds">') == page.count("[<span") == 4
