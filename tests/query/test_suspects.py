import polars as pl
import pyarrow.parquet as pq
import pytest

import pbntools
from pbntools.cli.main import run
from tests.formats.samples import pbn, random_records

SUIT = "AKQJT98765432"
PLACEHOLDER = f"N:{SUIT}... .{SUIT}.. ..{SUIT}. ...{SUIT}"


@pytest.fixture
def folder(tmp_path):
    """30 sound records, 2 placeholders, and a file of 20 in which 15 declarers are wrong."""
    played = [record for record in random_records(3, 120) if record["declarer"]]
    for record in played[30:32]:
        record["deal"] = PLACEHOLDER
    for record in played[32:47]:
        record["declarer"] = "NESWN"["NESW".index(record["declarer"]) + 1]
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "sound.pbn").write_text(pbn(played[:32]), encoding="utf-8")
    (tmp_path / "data" / "turned.pbn").write_text(pbn(played[32:52]), encoding="utf-8")
    return tmp_path / "data"


@pytest.fixture
def records(folder):
    with pytest.warns(pbntools.PbnToolsWarning, match="calls of 20 records"):
        return pbntools.read(folder)


def test_bad_data_stays_out_unless_asked_for(records):
    assert pbntools.auctions(records).equals(pbntools.auctions(records.head(30)))
    assert pbntools.auctions(records, keep_suspect=True)["records"].sum() == 52


def test_a_misseated_auction_does_not_spoil_its_deal(records):
    dealt = pbntools.distribution("hcp", records)
    assert dealt.equals(
        pbntools.distribution("hcp", records.filter(records["deal"] != PLACEHOLDER))
    )
    assert not dealt.equals(pbntools.distribution("hcp", records.head(30)))


def test_commands_count_them_by_reason_and_convert_keeps_them(folder, tmp_path, capsys):
    assert run(["auctions", str(folder)]) == 0
    said = " ".join(capsys.readouterr().err.split())
    assert "a deal that was lost: 2." in said
    assert "wrong hands: 20." in said
    assert run(["convert", str(folder), "-o", str(tmp_path / "all.parquet")]) == 0
    assert pq.read_metadata(tmp_path / "all.parquet").num_rows == 52


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_format_1_has_its_misseated_files_found_again(records, tmp_path):
    unmarked = pl.col("problems").list.filter(pl.element().struct["kind"] != "misseated-auction")
    table = records.drop("lead", "score").with_columns(unmarked).to_arrow()
    pq.write_table(table.replace_schema_metadata({"pbntools.format_version": "1"}), tmp_path / "a")
    assert pbntools.auctions(pbntools.scan(tmp_path / "a"))["records"].sum() == 30
