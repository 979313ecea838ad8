import re

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.commands.auctions import auctions
from pbntools.commands.results import results
from pbntools.commands.splits import splits
from pbntools.core.errors import PbnToolsWarning, UsageError
from pbntools.core.notes import Notes
from tests.invented import bid, records, shuffled

DEAL = "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 63.T865.T964.Q75"
OTHER = "N:AK52.K74.Q83.J62 QJ3.Q93.KJ72.T84 9874.AJ2.A5.AK93 T6.T865.T964.Q75"


def table(contract, declarer, tricks, names="", deal=DEAL, **tags):
    tags = {"Deal": deal, "Vulnerable": "None", "Contract": contract, "Declarer": declarer} | tags
    tags |= {"Result": tricks} | dict(zip(["North", "East", "South", "West"], names, strict=False))
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value != "") + "\n"


# North-South score 420, -50, 300 and 0 on one board. The other is played once.
EVENING = [
    table("4S", "S", 10, "ABCD"),
    table("3NT", "N", 8, "EFGH"),
    table("2HX", "E", 6, "IJKL"),
    table("Pass", "", "", "MNOP"),
    table("4S", "S", "?", "QRST"),
    table("4S", "N", 9, "cBaD", deal=OTHER),
]


@pytest.fixture
def read(tmp_path):
    def read(*tables, name="in.pbn"):
        (tmp_path / name).write_text("".join(tables))
        return pbntools.read(tmp_path / name)

    return read


def rows(frame, *columns):
    return {group: tuple(values) for group, *values in frame.select("group", *columns).iter_rows()}


def test_an_evening_scored_by_hand(read):
    with Notes() as notes:
        frame = results(read(*EVENING), by="contract").frame
    assert rows(frame, "records", "deals", "makes", "tricks", "score", "imps", "matchpoints") == {
        "2HX": (1, 1, 0, 6, -300, pytest.approx((3 - 8 - 7) / 3), pytest.approx(1 / 3)),
        "3NT": (1, 1, 0, 8, -50, pytest.approx((-10 - 8 - 2) / 3), 0),
        "4S": (2, 2, 0.5, 9.5, 185, pytest.approx((10 + 3 + 9) / 3), 1),
    }
    assert notes.remarks == ["Left out: 1 passed out, 1 without a result."]


def test_a_board_played_once_has_no_imps(read):
    frame = pbntools.results(read(EVENING[-1], table("4S", "N", 10, Event="Another", deal=OTHER)))
    assert frame.select("group", "records", "imps", "matchpoints").rows() == [
        ("all", 2, None, None)
    ]


def test_a_filter_does_not_hide_the_other_tables(read):
    frame = pbntools.results(read(*EVENING), where="contract(3NT)")
    assert frame["imps"].item() == pytest.approx(-20 / 3)


def test_a_second_copy_of_a_table_is_no_opposition(read):
    twice = pl.concat([read(*EVENING[:2]), read(*EVENING[:2], name="copy.pbn")])
    assert rows(pbntools.results(twice, by="level"), "imps") == {"3": (-10,), "4": (10,)}


def test_pairs_and_players_are_scored_for_their_own_side(read):
    pairs = rows(pbntools.results(read(*EVENING), by="pair"), "records", "played", "makes", "score")
    assert pairs["A & C"] == (2, 2, 0.5, 185)
    assert pairs["B & D"] == (2, 0, None, -185)
    assert pairs["M & O"] == (1, 0, None, 0)
    players = rows(pbntools.results(read(*EVENING), by="player"), "played", "imps")
    assert (players["I"], players["J"], players["L"]) == ((0, 4), (1, -4), (0, -4))
    assert pbntools.results(read(*EVENING), player="F")["score"].item() == 50


def test_a_pattern_is_scored_for_its_own_side():
    deals = shuffled(1, np.random.default_rng(1))
    played = records(deals, "1H 1S Pass Pass Pass", tricks=[7], score=[-80])
    frame = pbntools.results(played, auctions=["1H-(1S)", "(1H)-1S"])
    assert frame.select("auction", "makes", "score").rows() == [
        ("1H-(1S)", 1, -80),
        ("(1H)-1S", 1, 80),
    ]


@pytest.mark.parametrize(
    ("by", "groups"),
    [
        ("level", ["2", "3", "4"]),
        ("strain", ["H", "S", "NT"]),
        ("declarer", ["N", "E", "S"]),
        ("hcp(declarer) + hcp(dummy)", ["11", "29"]),
        (["Strain", "made"], ["H, 0", "S, 0", "S, 1", "NT, 0"]),
        ("year", ["unknown"]),
        ("file", ["in.pbn"]),
    ],
)
def test_groups_come_in_order(read, by, groups):
    frame = pbntools.results(read(*EVENING), by=by)
    assert (frame["group"].to_list(), frame["records"].sum()) == (groups, 4)


@pytest.mark.parametrize(
    ("west", "lead", "kind"),
    [
        ("J2.KQJ3.A98.T765", "S2", "trump"),
        ("J2.KQJ3.A98.T765", "HK", "sequence"),
        ("J2.KQJ3.A98.T765", "H3", "from length"),
        ("J2.KQJ3.A98.T765", "DA", "unsupported ace"),
        ("J2.KQJ3.A98.T765", "D9", "from three"),
        ("J2.KQJ3.A98.T765", "C5", "partner's suit"),
        ("J32.KQJ32.A98.T7", "CT", "partner's suit"),
        ("J32.K2.A9876.T76", "HK", "doubleton"),
        ("J32.KQJ32.A987.7", "C7", "singleton"),
    ],
)
def test_kinds_of_lead(west, lead, kind):
    deal = pbntools.simulate(1, predeal=f"west {west}", seed=1).with_columns(
        dealer=pl.lit("E"),
        auction=pl.lit("1C 1S Pass Pass Pass"),
        contract=pl.lit("1S"),
        declarer=pl.lit("S"),
        tricks=7,
        lead=pl.lit(lead),
    )
    frame = pbntools.results(deal, by=["lead", "lead-suit", "lead-kind"])
    assert frame["group"].item() == f"{lead}, {lead[0]}, {kind}"


def test_double_dummy_stands_beside_the_same_records_as_played(read):
    solved = read(*EVENING).with_columns(dd_tricks=pl.Series([9, None, None, None, 9, 10]))
    frame = pbntools.results(solved, mean="taken - level")
    figures = "makes", "solved", "dd_makes", "dd_tricks", "solved_makes", "mean(taken - level)"
    assert frame.select(figures).row(0) == (0.25, 2, 0.5, 9.5, 0.5, 5)


def test_deals_that_nobody_played_can_still_be_averaged():
    deals = pbntools.simulate(50, where="hcp(north) == 12", seed=1)
    frame = pbntools.results(deals, mean="hcp(north)")
    assert frame.select("records", "makes", "mean(hcp(north))").row(0) == (50, None, 12)
    with pytest.warns(PbnToolsWarning, match="No record has a result"):
        assert pbntools.results(deals).is_empty()


def test_intervals_allow_for_a_deal_played_at_many_tables():
    rng, covered = np.random.default_rng(1), []
    for _ in range(4):
        deals, groups = shuffled(2000, rng).repeat(8, axis=0), np.arange(16_000) // 320
        tricks = rng.integers(8, 12, size=2000).repeat(8)
        played = records(deals, tricks=tricks, event=groups.astype(str))
        covered.append(
            pbntools.results(played, by="event").select(
                makes=pl.lit(0.5).is_between("low", "high"),
                tricks=pl.lit(9.5).is_between("tricks_low", "tricks_high"),
            )
        )
    assert all(0.91 < share < 0.995 for share in pl.concat(covered).mean().row(0))


@pytest.mark.parametrize(
    ("by", "message"),
    [("contrct", "Give contract"), (["pair", "player"], "one partner"), (3, "is text")],
)
def test_a_wrong_key_is_refused(read, by, message):
    with pytest.raises(UsageError, match=message):
        pbntools.results(read(*EVENING), by=by)


def test_a_figure_is_thin_by_its_own_deals_and_not_by_its_rows(fixtures):
    club = pbntools.read(fixtures / "club.pbn")
    solved = club.with_columns(dd_tricks=pl.when(pl.col("board").is_in(["1", "2"])).then(13))
    page = pbntools.to_html(pbntools.results(solved))
    deals = solved.drop_nulls(["dd_tricks", "tricks"])["deal"].n_unique()
    assert f"but on only {deals} deals" in page.split("that make double dummy")[1]
    assert "†" not in page.split("Double dummy, on")[0] and "13.00†" in page


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "lead(spades)"}, r"They may lack a lead\.$"),
        ({"mean": "fittricks(north)"}, "may lack a deal or the double-dummy tricks"),
        ({"by": "lead"}, r"They lack a lead\.$"),
        ({"by": "year"}, r"They lack a date whose year is certain\.$"),
        ({"by": "hcp(opener)"}, r"They may lack a deal or an auction\.$"),
    ],
)
def test_what_the_records_lack_is_named(read, options, cause):
    with pytest.warns(PbnToolsWarning, match=cause):
        pbntools.results(read(*EVENING), **options)


@pytest.mark.filterwarnings("ignore::pbntools.core.errors.PbnToolsWarning")
def test_a_score_that_is_for_neither_side_is_warned_of(read):
    smiths = table("4S", "S", 10, ["Ann Smith", "Joe Smith", "Lee", "Kay"])
    with Notes() as notes:
        assert results(read(smiths, *EVENING), player="Smith").frame["score"].to_list() == [None]
        results(read(table("", "", "", Score="NS 420")))
    assert "In 1 record the name Smith is on both sides" in " ".join(notes.warnings)
    assert "In 1 record there is a score but no declarer" in " ".join(notes.warnings)


def test_the_headline_names_only_rows_that_are_in_the_table(cli, read, tmp_path):
    """Each event has 31 deals, but for the one that makes most often, which has 30."""
    deals = pbntools.simulate(31, seed=1)["deal"]
    tables = [
        table("1NT", "S", 6 + (n < event / 3), deal=deal, Event=f"Cup {event}")
        for event in range(60)
        for n, deal in enumerate(deals)
    ]
    read(*tables, *(table("1NT", "S", 7, deal=deal, Event="Plate") for deal in deals[:30]))
    page = cli("results", tmp_path / "in.pbn", "--by=event", "--format=markdown").out
    assert "among the 60 largest groups: the most is 64.5%" in page and "Plate" not in page


def test_a_players_page_says_that_makes_count_only_their_sides_contracts(cli, read, tmp_path):
    read(table("4S", "S", 10, "ABCD"), table("4S", "E", 9, "ABCD"), table("4S", "N", 10, "ABCD"))
    page = cli("results", tmp_path / "in.pbn", "--player=B", "--format=markdown").out
    assert "count only the contracts that the side of B declared" in page
    assert re.search(r"Records *\| *Declared", page) and re.search(r"\| *3 *\| *1 *\| *0.0", page)


@pytest.mark.parametrize("command", [results, splits, auctions])
def test_the_filters_leave_out_only_records_that_fit_the_pattern(command):
    notrump, hearts = "1NT Pass 3NT Pass Pass Pass", "1H Pass 4H Pass Pass Pass"
    played = bid(*[notrump] * 3, *[hearts] * 5, tricks=[9] * 8, date=["1998", *["1999"] * 7])
    with Notes() as notes:
        command(played, year=1998, **{"auctions" if command is splits else "auction": "1NT-3NT"})
    assert "Left out by the filters: 2." in notes.remarks


@pytest.mark.parametrize(
    "options", [{"player": "A"}, {"by": "pair"}, {"by": "board"}, {"by": "level"}]
)
def test_a_fact_or_a_single_deal_has_no_interval(read, options):
    played = read(*(text.replace("[Deal", '[Board "1"]\n[Deal') for text in EVENING[:3]))
    frame = pbntools.results(played, **options)
    assert frame["makes"].count() and not any(frame.select(pl.col("^.*(low|high)$").count()).row(0))
    assert not re.search(r"\d \(\d+–\d+|±", pbntools.to_html(frame))


def test_a_players_many_boards_are_still_a_fact(fixtures):
    frame = pbntools.results(pbntools.read(fixtures / "club.pbn"), player="Alder", by="level")
    assert frame["deals"].max() > 5 and frame["imps_low"].count() == frame["low"].count() == 0
    assert "†" not in pbntools.to_html(frame)


@pytest.mark.parametrize(
    ("scoring", "winners", "said"),
    [
        ("MatchPoints;MP1", {"A & C", "F & H"}, "Matchpoints: the most is 66.7%"),
        ("BAM", {"A & C", "F & H"}, "The order is by matchpoints"),
        ("IMP;Cross", {"B & D", "E & G"}, "IMPs a board: the most is +3.00"),
        ("", {"B & D", "E & G"}, "do not say how the game was scored"),
    ],
)
def test_pairs_are_ranked_by_the_games_own_scoring(read, scoring, winners, said):
    """A and C gain an overtrick on two boards, and lose a slam, worth 11 IMPs, on the third."""
    boards = zip(pbntools.simulate(3, seed=1)["deal"], ("4S", "4S", "6S"), strict=True)
    tables = []
    for deal, contract in boards:
        tricks = (11, 10) if contract == "4S" else (12, 12)
        tables.append(table("4S", "S", tricks[0], "ABCD", deal, Scoring=scoring))
        tables.append(table(contract, "S", tricks[1], "EFGH", deal, Scoring=scoring))
    frame = pbntools.results(read(*tables), by="pair")
    assert set(frame["group"][:2]) == winners
    assert said in pbntools.to_html(frame)


def test_boards_come_in_natural_order_and_are_scored_for_north_south(read):
    deals = pbntools.simulate(4, seed=1)["deal"]
    played = read(
        table("4S", "E", 10, deal=deals[0], Board="10"),
        table("Pass", "", "", deal=deals[0], Board="10"),
        table("3NT", "N", 9, deal=deals[1], Board="02"),
        table("3NT", "N", 8, deal=deals[2], Board="A10"),
        table("3NT", "W", 8, deal=deals[3], Board="A9"),
    )
    frame = pbntools.results(played, by="board")
    assert frame.select("group", "score").rows() == [
        ("2", 400),
        ("10", -210),
        ("A9", 50),
        ("A10", -50),
    ]
    assert pbntools.show(played, by="board", group="2").height == 1
    with pytest.warns(PbnToolsWarning, match="stand for several deals"):
        pbntools.results(played.with_columns(board=pl.lit("1")), by="board")


def test_the_headline_doubts_an_order_that_the_intervals_do_not_show():
    deals, events = shuffled(80, np.random.default_rng(1)), ["A"] * 40 + ["B"] * 40

    def page(made_in_b):
        tricks = [10] * 20 + [9] * 20 + [10] * made_in_b + [9] * (40 - made_in_b)
        played = records(deals, tricks=tricks, event=events)
        return pbntools.to_html(pbntools.results(played, by="event"))

    assert "that order is uncertain" in page(22) and "uncertain" not in page(40)
    assert "all are level" in page(20)


def test_standings_say_that_adjusted_scores_are_not_in_them(fixtures):
    game = pbntools.read(fixtures / "field" / "adjusted-and-bye.pbn", score_tables=True)
    with pytest.warns(PbnToolsWarning, match="leave out 1 adjusted score,"):
        pbntools.results(game.with_columns(north=pl.col("pair_ns")), by="player")
