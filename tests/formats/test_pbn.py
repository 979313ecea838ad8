import polars as pl
import pytest

import pbntools
from tests.formats.samples import DEAL, OTHER_DEAL, kinds, pbn, random_records, read

HEAD = f'[Board "1"]\n[Dealer "S"]\n[Deal "{DEAL}"]\n'
NOTRUMP = '[Auction "S"]\n1NT Pass 3NT AP\n'


def test_holdings_are_masks_with_the_two_as_the_lowest_bit(tmp_path):
    record = read(tmp_path, HEAD).row(0, named=True)
    assert record["north_spades"] == 0b1100000001001  # AK52
    assert record["west_clubs"] == 0b0010000101000  # Q75


@pytest.mark.parametrize(
    "deal",
    [
        "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 -",
        "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93",
        "N:AK52.K74.Q83.J62 ... 9874.AJ2.A5.AK93 63.T865.T964.Q75",
        " N: AK52.K74.Q83.J62  QJ10.Q93.KJ72.1084 9874.AJ2.A5.AK93 63.10865.10964.Q75 ",
    ],
)
def test_loose_deals(tmp_path, deal):
    records = read(tmp_path, f'[Deal "{deal}"]')
    assert (records["deal"][0], kinds(records)) == (DEAL, [[]])


@pytest.mark.parametrize(
    ("deal", "reason"),
    [
        (DEAL.replace("QJT.", "AJT."), "SA is in two hands"),
        (DEAL.replace("AK52", "AA52"), "SA twice"),
        (DEAL.replace("AK52", "AKx2"), '"X", which is not a card'),
        (DEAL.replace("AK52", "AK5").replace("QJT.", "QJT2."), "N 12, E 14"),
        (DEAL.replace("AK52.K74", "AK52 K74"), "5 hands"),
        (DEAL[2:], "does not start with a seat"),
    ],
)
def test_a_bad_deal_is_null_explained_and_kept(tmp_path, deal, reason):
    record = read(tmp_path, f'[Board "1"]\n[Deal "{deal}"]').row(0, named=True)
    assert record["deal"] is record["north_spades"] is None
    [problem] = record["problems"]
    assert (problem["kind"], problem["severity"], problem["line"]) == ("bad-deal", "error", 2)
    assert reason in problem["message"]
    assert record["tags"] == [{"name": "Deal", "value": deal, "text": None}]


@pytest.mark.parametrize(
    ("calls", "auction", "problems"),
    [
        ("1n p 2d* P 2H=?= x== PASS pass P", "1NT Pass 2D Pass 2H X Pass Pass Pass", []),
        ("1♠ {natural} Dbl Rdbl ; strong\nAP", "1S X XX Pass Pass Pass", []),
        ("Pass Pass Pass 1C AP", "Pass Pass Pass 1C Pass Pass Pass", []),
        ("1C Pass Pass Pass Pass", "1C Pass Pass Pass", ["repaired-auction"]),
        ("Pass Pass Pass", "Pass Pass Pass", ["unfinished-auction"]),
        ("", None, []),
        ("1S 1H AP", None, ["bad-auction"]),
        ("1S Pass X AP", None, ["bad-auction"]),
        ("1S XX AP", None, ["bad-auction"]),
        ("1S X X AP", None, ["bad-auction"]),
        ("X AP", None, ["bad-auction"]),
        ("1S AP 2S", None, ["bad-auction"]),
        ("1S - 2S AP", None, ["bad-auction"]),
        ("8S AP", None, ["bad-auction"]),
        ("Pass " * 400, None, ["bad-auction"]),
    ],
)
def test_auctions(tmp_path, calls, auction, problems):
    records = read(tmp_path, f'{HEAD}[Auction "S"]\n{calls}\n')
    assert (records["auction"][0], kinds(records)) == (auction, [problems])


def test_declarer_is_the_first_of_the_side_to_name_the_strain(tmp_path):
    records = read(tmp_path, f'{HEAD}[Auction "S"]\nPass 1H 2H Pass 2S Pass 4H X AP')
    assert records.select("opener", "contract", "declarer").row(0) == ("W", "4HX", "N")


@pytest.mark.parametrize(
    ("result", "tricks"),
    [("NS 9", 9), ("EW 5", 8), ("EW 3 NS 10", 10), ("^7", 7), ("NS 3 EW 2", None), ("14", None)],
)
def test_results_are_declarers_tricks(tmp_path, result, tricks):
    assert read(tmp_path, f'{HEAD}[Result "{result}"]\n{NOTRUMP}')["tricks"][0] == tricks


@pytest.mark.parametrize(
    ("tag", "contract"), [("7N", "7NT"), ("PAS", "Pass"), ("4sx", "4SX"), ("3NR", "3NTXX")]
)
def test_contract_spellings(tmp_path, tag, contract):
    assert read(tmp_path, f'{HEAD}[Contract "{tag}"]')["contract"][0] == contract


def test_another_contracts_result_is_not_credited_to_the_auctions(tmp_path):
    records = read(tmp_path, f'{HEAD}[Contract "4S"]\n[Result "10"]\n{NOTRUMP}')
    assert records.select("contract", "tricks").row(0) == ("3NT", None)
    assert kinds(records) == [["contract-mismatch"]]


@pytest.mark.parametrize(("declarer", "dealer"), [("W", "W"), ("S", "S"), ("?", "W")])
def test_the_declarer_tag_settles_who_dealt(tmp_path, declarer, dealer):
    records = read(tmp_path, f'{HEAD}[Declarer "{declarer}"]\n[Auction "W"]\n1NT AP')
    assert (records["dealer"][0], kinds(records)) == (dealer, [["dealer-mismatch"]])


@pytest.mark.parametrize(
    ("tag", "event", "problems"),
    [
        ('[EVENT "Cup"]', "Cup", []),
        ('[Event"Cup"]', "Cup", []),
        ('  [ Event\n\t"Cup" ]  ', "Cup", []),
        ('[Event "Random]"]', "Random]", []),
        ('[Event "the "big" one"]', 'the "big" one', []),
        (r'[Event "a \"b\" \\ c"]', 'a "b" \\ c', []),
        (r'[Event "C:\deals\"]', "C:\\deals\\", []),
        ('[Event "{not; a comment"]', "{not; a comment", []),
        ("[Event “Cup”]", "Cup", []),
        ("[Event Random Deal]", "Random Deal", ["malformed-tag"]),
        ('[Event "Cup', "Cup", ["malformed-tag"]),
        ('; [Event "Cup"]', None, []),
        ('%[Event "Cup"] {', None, []),
    ],
)
def test_tags_as_programs_write_them(tmp_path, tag, event, problems):
    records = read(tmp_path, f"{tag}\n{HEAD}")
    assert (records["event"].to_list(), records["deal"][0]) == ([event], DEAL)
    assert kinds(records) == [problems]


def test_games_that_run_together_part_at_their_first_tag(tmp_path):
    records = random_records(1, 4)
    frame = read(tmp_path, pbn(records).replace("\n\n", "\n"))
    assert frame.select(records[0].keys()).to_dicts() == records


def test_an_empty_auction_yields_to_a_later_one(tmp_path):
    records = read(tmp_path, f'{HEAD}[Auction "S"]\n{NOTRUMP}')
    assert (records["contract"][0], kinds(records)) == ("3NT", [["repeated-tag"]])


def test_a_brace_left_open_does_not_hide_later_games(tmp_path):
    text = f'{HEAD}{{oops\n\n[Board "2"]\n[Deal "{OTHER_DEAL}"]\n\n{HEAD}{{a real comment}}\n'
    records = read(tmp_path, text)
    assert records["deal"].to_list() == [DEAL, OTHER_DEAL, DEAL]
    assert kinds(records) == [["unclosed-comment"], [], []]


def test_a_deal_is_shared_only_with_the_game_just_before(tmp_path):
    games = [HEAD, '[Deal "#"]\n', NOTRUMP, f'[Board "2"]\n{NOTRUMP}', '[Deal "#"]\n', NOTRUMP]
    assert read(tmp_path, "\n".join(games))["deal"].to_list() == [DEAL] * 3 + [None] * 3


def test_nothing_is_inherited_from_another_file(tmp_path):
    (tmp_path / "a.pbn").write_text(f'[Event "##Cup"]\n[Site "Hall"]\n{HEAD}{{open')
    (tmp_path / "b.pbn").write_text(f'[Site "#"]\n{NOTRUMP}{{closed}}')
    records = pbntools.read(tmp_path).select("file", "line", "event", "site", "deal")
    assert records.rows() == [("a.pbn", 1, "Cup", "Hall", DEAL), ("b.pbn", 1, None, None, None)]


def test_calls_cut_off_by_a_blank_line_are_not_lost_in_silence(tmp_path):
    records = read(tmp_path, f'{HEAD}[Auction "S"]\n1NT Pass\n\n3NT Pass Pass Pass\n')
    assert kinds(records) == [["unfinished-auction", "stray-text"]]


def test_a_placeholder_deal_is_suspect(tmp_path):
    suits = ["." * n + "AKQJT98765432" + "." * (3 - n) for n in range(4)]
    assert kinds(read(tmp_path, f'[Deal "E:{" ".join(suits)}"]')) == [["suspect-deal"]]


def test_double_dummy_results(fixtures, tmp_path):
    table = (fixtures / "cases" / "optimum-table.pbn").read_text()
    record = read(tmp_path, f'{table}[OptimumScore "EW -420"]\n{NOTRUMP}').row(0, named=True)
    assert record["dd_table"] == [10, 8, 7, 8, 9, 3, 5, 6, 5, 4] * 2
    assert (record["dd_tricks"], record["par"]) == (9, 420)
    digits = read(tmp_path, f'{HEAD}[DoubleDummyTricks "9a8789a8784356543565"]')
    assert digits["dd_table"].to_list() == [record["dd_table"]]


@pytest.mark.parametrize(
    ("digits", "north", "east"),
    [
        ("9a1789a1781181111811", [10, None, 7, 8, 9], [None, 8, None, None, None]),
        ("7c5c67c5c61181711817", [12, 5, 12, 6, 7], [1, 8, 1, 7, 1]),
    ],
)
def test_a_one_is_unknown_only_where_it_stands_for_fewer_than_seven(tmp_path, digits, north, east):
    cells = read(tmp_path, f'{HEAD}[DoubleDummyTricks "{digits}"]')["dd_table"][0]
    assert cells.to_list() == (north + east) * 2


def test_a_file_whose_auctions_seem_rotated_is_warned_of(tmp_path):
    with pytest.warns(pbntools.PbnToolsWarning, match="the calls of 12 records") as caught:
        read(tmp_path, f'{HEAD}[Declarer "E"]\n{NOTRUMP}\n' * 12)
    assert caught[0].filename.endswith("samples.py")  # The caller's line, not one of ours.


def test_scan_agrees_with_read(fixtures):
    cases = fixtures / "cases" / "*.pbn"
    whole, lazy = pbntools.read(cases), pbntools.scan(cases)
    assert lazy.collect().equals(whole)
    for query in (
        lambda frame: frame.filter(pl.col("contract") == "4S").select("file", "tricks"),
        lambda frame: frame.head(7).filter(pl.col("dealer") == "S").select("deal"),
        lambda frame: frame.select(pl.len()),
    ):
        assert query(lazy).collect().equals(query(whole))


def test_only_so_many_tags_are_handed_down(tmp_path):
    standing = "".join(f'[Tag{n} "##x"]\n' for n in range(5000))
    records = read(tmp_path, f"{standing}{HEAD}\n{HEAD}")
    assert records["tags"].list.len().to_list() == [5000, 100]
    assert kinds(records) == [["malformed-tag"], []]
