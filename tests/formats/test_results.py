"""Contracts and results, however they are spelled or implied, in every format."""

import warnings

import polars as pl
import pytest

import pbntools
from tests.formats.samples import DEAL, kinds, pbn, random_records, read

HANDS = "md|1S9874HAJ2DA5CAK93,S63HT865DT964CQ75,SAK52HK74DQ83CJ62,|sv|o|"
LINK = "https://www.bridgebase.com/tools/handviewer.html?s=s9874haj2da5cak93&d=s&a="
PLAYED = ("contract", "declarer", "tricks", "score")


def as_pbn(tmp_path, *rows):
    head = f'[Vulnerable "None"]\n[Deal "{DEAL}"]\n'
    games = (head + "".join(f'[{name} "{value}"]\n' for name, value in r.items()) for r in rows)
    return read(tmp_path, "\n".join(games))


def as_score_table(tmp_path, *rows):
    cells = "\n".join(" ".join(f'"{cell}"' for cell in row.values()) for row in rows)
    head = f'[Vulnerable "None"]\n[Deal "{DEAL}"]\n[ScoreTable "{";".join(rows[0])}"]\n'
    return read(tmp_path, head + cells, score_tables=True)


def as_csv(tmp_path, *rows):
    lines = (";".join([DEAL, "None", *row.values()]) for row in rows)
    return read(tmp_path, "\n".join([";".join(["Deal", "Vul", *rows[0]]), *lines]))


IN_ANY_FORMAT = pytest.mark.parametrize("written", [as_pbn, as_score_table, as_csv])
CONTRACTS = {
    "3SX": "3Sx,3SD,3S X,3 S dbl,3♠×,3S*,3S doubled,3 spades X,3♤X,3S\xa0X",
    "3SXX": "3Sxx,3SR,3SRD,3S rdbl,3S**,3S redoubled,3SDD",
    "3DX": "3DD,3Dx",
    "3NT": "3N,3 NT,3SA,3 no trumps",
    "3NTX": "3ND,3NTD,3Nx",
    "Pass": "P,PASS,pas,Passed,Passed out,pass-out,All pass,AP,PO",
}


@IN_ANY_FORMAT
def test_spellings_of_a_contract(tmp_path, written):
    spelled = [(text, name) for name, texts in CONTRACTS.items() for text in texts.split(",")]
    records = written(tmp_path, *({"Contract": text} for text, _ in spelled))
    assert records["contract"].to_list() == [name for _, name in spelled]
    assert not any(kinds(records))


@IN_ANY_FORMAT
@pytest.mark.parametrize("column", ["Contract", "Result"])
def test_a_whole_result_in_one_cell(tmp_path, written, column):
    cells = ["4SxW-2", "4SWx-2", "4♠X by West −2", "3NN+1", "2DDS="]
    records = written(tmp_path, *({column: cell} for cell in cells))
    made = [("3NT", "N", 10, 430), ("2DX", "S", 8, 180)]
    assert records.select(PLAYED).rows() == [("4SX", "W", 8, 300)] * 3 + made


@pytest.mark.parametrize(
    ("double", "redouble"),
    [("d", "r"), ("X", "XX"), ("dbl", "rdbl"), ("Db", "Rd"), ("Double", "Redouble"), ("×", "××")],
)
def test_spellings_of_a_double_in_an_auction(tmp_path, double, redouble):
    calls = ["1NT", double, redouble, "Pass", "p", "PASS"]
    texts = [
        f'[Deal "{DEAL}"]\n[Auction "S"]\n{" ".join(calls)}\n',
        f"deal,dealer,auction\n{DEAL},S,{'-'.join(calls)}\n",
        HANDS + "".join(f"mb|{call}|" for call in calls),
        f"{HANDS}mb|{''.join(calls)}|",
        f"{HANDS}mb|1N|mb|{double}!|mb|{redouble}|mb|AP|",
        LINK + "".join(calls),
    ]
    for text in texts:
        assert read(tmp_path, text).select("auction", "declarer").rows() == [
            ("1NT X XX Pass Pass Pass", "S")
        ], text


@IN_ANY_FORMAT
def test_results_against_the_contract(tmp_path, written):
    results = ["=", "+1", "-2", "−1", "– 1", "+0", "+5"]
    records = written(tmp_path, *({"Contract": "3N", "Result": result} for result in results))
    assert records["tricks"].to_list() == [9, 10, 7, 8, 8, 9, None]
    assert kinds(records) == [[]] * 6 + [["bad-value"]]


@pytest.mark.parametrize("written", [as_score_table, as_csv])
@pytest.mark.parametrize(
    ("heading", "rows", "tricks", "problems"),
    [
        ("Result", "3N 1, 4S 0, 2H 2", [10, 10, 10], ["doubtful-result"]),
        ("Overtricks", "3N 1, 4S 0, 1N 5", [10, 10, 12], []),
        ("Result", "3N 1, 4S -1", [10, 9], []),
        ("Result", "1N 5, 2H 6", [5, 6], []),
        ("Result", "3N 2, 4S 10", [2, 10], []),
        ("Result", "7N 1", [1], []),
        ("Result", "4S 4, 2H 3, 3N -1", [10, 9, 8], ["doubtful-result"]),
    ],
)
def test_a_column_of_bare_numbers(tmp_path, written, heading, rows, tricks, problems):
    cells = (dict(zip(("Contract", heading), row.split(), strict=True)) for row in rows.split(", "))
    records = written(tmp_path, *cells)
    assert (records["tricks"].to_list(), kinds(records)[0]) == (tricks, problems)


@pytest.mark.parametrize("written", [as_score_table, as_csv])
@pytest.mark.parametrize(("score", "tricks"), [("460", 11), ("-350", 2)])
def test_a_score_tells_overtricks_from_tricks(tmp_path, written, score, tricks):
    row = {"Contract": "3N", "Declarer": "N", "Result": "2", "Score_NS": score}
    records = written(tmp_path, row)
    assert (records["tricks"][0], kinds(records)) == (tricks, [[]])


@IN_ANY_FORMAT
def test_a_score_gives_the_tricks(tmp_path, written):
    rows = [("4S", "N", "450", ""), ("4SX", "E", "1,100", ""), ("3N", "W", "", "400")]
    rows += [("3N", "N", "410", ""), ("3N", "", "400", "")]
    names = ("Contract", "Declarer", "Score_NS", "Score_EW")
    records = written(tmp_path, *(dict(zip(names, row, strict=True)) for row in rows))
    assert records["tricks"].to_list() == [11, 5, 9, None, None]
    assert records["score"].to_list() == [450, 1100, -400, 410, 400]


def test_a_score_that_fits_two_vulnerabilities_gives_no_tricks(tmp_path):
    games = (f'[Contract "3N"]\n[Declarer "N"]\n[Score "{score}"]\n' for score in (-100, -50, 630))
    assert read(tmp_path, "\n".join(games))["tricks"].to_list() == [None, 8, 10]


@IN_ANY_FORMAT
def test_a_score_that_cannot_be_read_is_reported(tmp_path, written):
    assert kinds(written(tmp_path, {"Contract": "3N", "Score_NS": "4o0"})) == [["bad-value"]]


def test_an_artificial_score_in_a_table(tmp_path):
    rows = [("3N", "400"), ("", "A+/A-"), ("AVE", ""), ("A6040", "")]
    records = as_csv(tmp_path, *({"Contract": contract, "Score": s} for contract, s in rows))
    assert records["adjustment"].to_list() == [None, "60/40", "50/50", "60/40"]
    assert not any(kinds(records))


def test_a_whole_play_gives_the_tricks(fixtures, tmp_path):
    path = fixtures / "field" / "play-without-result.pbn"
    records = pbntools.read(path)
    assert records.select("tricks", "score").row(0) == (8, 120)
    assert pbntools.scan(path).select("score").collect().item() == 120
    records.select("deal", "contract", "declarer", "play").write_csv(tmp_path / "a.csv")
    assert pbntools.read(tmp_path / "a.csv").select("tricks", "score").row(0) == (8, 120)


@pytest.mark.parametrize(
    ("old", "new", "tricks"),
    [
        ("[Auction", '[Result "?"]\n[Auction', 8),
        ("[Auction", '[Result "7"]\n[Auction', 7),
        ("[Auction", '[Score "NS 90"]\n[Auction', 7),  # A ruling.
        ("[Auction", '[Adjustment "60/40"]\n[Auction', None),
        ("C7 CT CA C4", "*", None),
        ("HK H9 H6 H3\nHQ H8 H5 H2\nHJ C8", "HK C8 H6 H3\nHQ H8 H5 H2\nHJ H9", None),  # A revoke.
    ],
)
def test_when_a_play_does_not_give_the_tricks(fixtures, tmp_path, old, new, tricks):
    text = (fixtures / "field" / "play-without-result.pbn").read_text(encoding="utf-8")
    assert read(tmp_path, text.replace(old, new))["tricks"][0] == tricks


@pytest.mark.parametrize("extension", ["pbn", "zip", "lin", "csv", "json", "parquet"])
def test_a_misseated_mark_survives_among_sound_records(tmp_path, extension):
    played = [record for record in random_records(5, 70) if record["declarer"]]
    turned = [r | {"declarer": "NESW"["WNES".index(r["declarer"])]} for r in played[:12]]
    (tmp_path / "a.pbn").write_text(pbn(turned), encoding="utf-8")
    (tmp_path / "b.pbn").write_text(pbn(played[12:]), encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        pbntools.write(pbntools.read(tmp_path / "?.pbn"), tmp_path / f"out.{extension}")
        again = pbntools.read(tmp_path / f"out.{extension}")
    marked = ["misseated-auction" in each for each in kinds(again)]
    assert marked == [True] * 12 + [False] * (len(played) - 12)


@pytest.mark.parametrize(
    ("changes", "loss"),
    [
        ({"tricks": pl.lit(None, pl.Int8)}, "a score without its auction and tricks"),
        ({"auction": pl.lit("3NT Pass")}, "a contract without its auction"),
        ({"adjustment": pl.lit("60/40")}, "an adjusted score"),
        ({"pair_ew": pl.lit("7")}, "pair numbers"),
        ({"section": pl.lit("A")}, "a section"),
        ({"session": pl.lit("2")}, "a session"),
    ],
)
def test_writing_lin_says_what_it_loses(tmp_path, changes, loss):
    records = read(tmp_path, f"{HANDS}mb|3N|mb|ppp|mc|9|")
    with warnings.catch_warnings(action="error"):
        pbntools.write(records, tmp_path / "out.lin")
    with pytest.warns(pbntools.PbnToolsWarning, match=rf"no place for {loss} \(1 record\)"):
        pbntools.write(records.with_columns(**changes), tmp_path / "out.lin")


def test_a_heading_that_is_only_a_sign_is_not_lost(tmp_path):
    text = f"deal,contract,declarer,+/-,%,*\n{DEAL},4S,S,1,75,good\n"
    record = read(tmp_path, text, name="a.csv").row(0, named=True)
    assert record["tricks"] == 11
    assert {"75", "good"} <= {tag["value"] for tag in record["tags"]}
