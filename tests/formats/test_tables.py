"""Records as CSV, JSON and Parquet, after other programs have handled them."""

import csv
import io

import polars as pl
import pyarrow.parquet as pq
import pytest

import pbntools
from pbntools.formats import containers
from tests.formats.samples import DEAL, kinds, read


@pytest.fixture(scope="module")
def records(fixtures):
    found = pbntools.read(
        fixtures / "cases" / "*.pbn",
        fixtures / "generators" / "deal*",
        fixtures / "lin",
        fixtures / "score-tables",
    )
    hostile = pl.Series(["=1+1", "'=x", 'a;b\n"c"', " Åse ", "-", "None"])
    return found.with_columns(site=hostile.extend_constant(None, found.height - len(hostile)))


def written(folder, records, name):
    pbntools.write(records, folder / name)
    return folder / name


@pytest.mark.parametrize("name", ["out.csv", "out.json"])
@pytest.mark.parametrize("chunk", [20_000, 6_000_000])
def test_what_we_write_comes_back_whole(tmp_path, records, name, chunk, monkeypatch):
    monkeypatch.setattr(containers, "CHUNK_BYTES", chunk)
    monkeypatch.setattr("pbntools.formats.input_file._SAMPLE_BYTES", chunk)
    assert pbntools.read(written(tmp_path, records, name)).equals(records)


@pytest.mark.parametrize(("separator", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_csv_after_a_spreadsheet(tmp_path, records, separator, encoding):
    text = written(tmp_path, records, "out.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(io.StringIO(text))
    empty = [""] * len(header)
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(
        [["Our deals", *empty[1:]], empty, map(str.upper, header), *rows[:3], empty, [], *rows[3:]]
    )
    assert read(tmp_path, saved.getvalue().encode(encoding)).equals(records)


def test_parquet_with_looser_types(tmp_path, records):
    loose = records.with_columns(
        pl.selectors.integer().cast(pl.Float64),
        pl.col("dd_table").cast(pl.List(pl.Float64)),
        pl.col("dealer", "event").cast(pl.Categorical),
    )
    loose.write_parquet(tmp_path / "a.parquet")
    assert pbntools.read(tmp_path / "a.parquet").equals(records)


def test_any_table_with_a_deal_column(tmp_path):
    rows = [
        "Board,Deal,Dealer,Vul,Auction,Result,Lead,My note",
        f"7,{DEAL},s,both,1N-P-3N-P-P-P,10,10D,easy",
        "8,N:AK,,,,,,",
    ]
    found = read(tmp_path, "\n".join(rows))
    columns = ("line", "board", "deal", "contract", "declarer", "lead", "score", "north_spades")
    assert found.select(columns).row(0) == (2, "7", DEAL, "3NT", "S", "DT", 630, 0b1100000001001)
    assert {"name": "MyNote", "value": "easy", "text": None} in found["tags"][0].to_list()
    assert kinds(found) == [[], ["bad-deal"]]
    assert read(tmp_path, f'{{"deal": "{DEAL}"}}\n' * 2)["deal"].to_list() == [DEAL] * 2


def test_spaces_quotes_and_a_row_of_totals(tmp_path):
    text = f'deal, north, south, score\n"{DEAL}", Ash, "", 420\n, Total, , 420\n'
    with pytest.warns(pbntools.PbnToolsWarning, match="line 3.*left out: 1"):
        assert read(tmp_path, text).select("north", "south").rows() == [("Ash", None)]


def test_tricks_against_the_contract(tmp_path):
    rows = "".join(f"{DEAL};3N;{result}\n" for result in ("1", "=", "-1", "10,0"))
    assert read(tmp_path, f"deal;contract;result\n{rows}")["tricks"].to_list() == [10, 9, 8, 10]


def test_lists_that_are_not_json_are_reported(tmp_path):
    text = f"deal,tags\n{DEAL},[{{'name': Play}}]\n{DEAL},[]\n"
    assert kinds(read(tmp_path, text)) == [["bad-table"], []]


def test_a_double_dummy_table_of_the_wrong_size_is_not_used(tmp_path):
    found = read(tmp_path, f"deal,dd_table\n{DEAL},[7]\n")
    assert (found["dd_table"][0], kinds(found)) == (None, [["bad-table"]])


@pytest.mark.parametrize(
    ("boards", "read_as"), [(["1.0", "2.0"], ["1", "2"]), ([" 1", "2.0"], [" 1", "2.0"])]
)
def test_a_board_is_text_unless_all_became_decimals(tmp_path, boards, read_as):
    text = "deal,board\n" + "".join(f"{DEAL},{board}\n" for board in boards)
    assert read(tmp_path, text)["board"].to_list() == read_as


def test_an_edited_table_is_judged_again(fixtures, tmp_path):
    record = pbntools.read(fixtures / "lin" / "match.lin").head(1).with_columns(tricks=9)
    assert pbntools.read(written(tmp_path, record, "a.parquet"))["score"][0] == -100
    record.drop("problems", "tags", "dd_table").write_csv(tmp_path / "a.csv")
    found = pbntools.read(tmp_path / "a.csv")
    assert (found["score"][0], kinds(found)) == (-100, [["score-mismatch"]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [(f"deal,board\n{DEAL},1,2,3\n", "more cells"), (f'[{{"deal": "{DEAL}", "bo', "cut short")],
)
def test_a_broken_table_names_the_cause(tmp_path, text, cause):
    with pytest.raises(pbntools.PbnToolsError, match=cause):
        read(tmp_path, text)


def test_format_1_gets_its_leads_and_scores(tmp_path, records):
    old = records.drop("lead", "score")
    table = old.to_arrow().replace_schema_metadata({"pbntools.format_version": "1"})
    pq.write_table(table, tmp_path / "1.parquet")
    assert min(records["lead"].count(), records["score"].count()) > 3
    assert pbntools.read(tmp_path / "1.parquet").equals(records)
    assert pbntools.read(written(tmp_path, old, "2.parquet")).equals(records)
    assert pbntools.auctions(old).equals(pbntools.auctions(records))


# As each program's own writer prints them. pandas prints a numpy array, and DuckDB quotes little.
PRINTED_LISTS = {
    "pandas": (
        "[{'name': None, 'value': None, 'text': \"{It's easy}\"}\n"
        " {'name': 'Note', 'value': 'None', 'text': 'a, b\\nc\\\\d'}]",
        "[{'kind': 'stray-text', 'severity': 'warning', 'line': 5.0, 'message': 'Odd.'}]",
        "[ 7. nan" + "  6." * 9 + "\n" + "  6." * 9 + "]",
        "['1NT' 'Pass' 'Pass' 'Pass']",
    ),
    "DuckDB": (
        "[{'name': NULL, 'value': NULL, 'text': '{It\\'s easy}'}, "
        "{'name': Note, 'value': None, 'text': 'a, b\nc\\\\d'}]",
        "[{'kind': stray-text, 'severity': warning, 'line': 5, 'message': Odd.}]",
        "[7, NULL" + ", 6" * 18 + "]",
        "[1NT, Pass, Pass, Pass]",
    ),
    "Python": (
        str([
            {"name": None, "value": None, "text": "{It's easy}"},
            {"name": "Note", "value": "None", "text": "a, b\nc\\d"},
        ]),
        str([{"kind": "stray-text", "severity": "warning", "line": 5, "message": "Odd."}]),
        str([7, None, *[6] * 18]),
        str(["1NT", "Pass", "Pass", "Pass"]),
    ),
}  # fmt: skip


@pytest.mark.parametrize("program", PRINTED_LISTS)
def test_lists_as_other_programs_print_them(tmp_path, program):
    saved = io.StringIO()
    header = ["", "deal", "tags", "problems", "dd_table", "auction"]
    csv.writer(saved).writerows([header, [0, DEAL, *PRINTED_LISTS[program]]])
    found = read(tmp_path, saved.getvalue()).row(0, named=True)
    assert [tuple(tag.values()) for tag in found["tags"]] == [
        (None, None, "{It's easy}"),
        ("Note", "None", "a, b\nc\\d"),
    ]
    assert [tuple(p.values()) for p in found["problems"]] == [("stray-text", "warning", 5, "Odd.")]
    assert (found["dd_table"], found["auction"]) == ([7, None, *[6] * 18], "1NT Pass Pass Pass")


def test_headings_and_gaps_as_other_programs_have_them(tmp_path):
    header = "Deal,Board No.,N/S Pair,pair_ew,Contract,By,Tricks,North"
    found = read(tmp_path, f"{header}\n{DEAL},3,1.0,2.0,1N,N,7,NA\n{DEAL},4,NA,,NA,NA,NaN,\n")
    assert found.select("board", "pair_ns", "pair_ew", "score", "north").rows() == [
        ("3", "1", "2", 90, "NA"),
        ("4", None, None, None, None),
    ]
    assert kinds(found) == [[], []]
