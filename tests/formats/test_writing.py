import csv
import json

import polars as pl
import pyarrow.parquet as pq
import pytest

import pbntools
from pbntools.core.records import Stream
from tests.formats.samples import DEAL, PLACE, kinds, pbn, random_records, read

LOOSE = f"""{{Opening remark}}
[Zebra "last"]
[Room "Open"] ; the room
[deal "{DEAL}"]
[Dealer "s"]
[Annotator "A \\"B\\" C"]
[Board "1"]
[Auction "W"]
- - - 1n! p 3N=1= {{a guess}} AP
[Note "1:to play"]
[Play "W"] dt d3 d2 da? s3 sa st s4 *
[Note "1:hasty"]
[Result "NS 9"]
"""
EXPORTED = """% PBN 2.1
% EXPORT
%Content-type: text/x-pbn; charset=UTF-8
{Opening remark}
[Event "?"]
[Site "?"]
[Date "?"]
[Board "1"]
[West "?"]
[North "?"]
[East "?"]
[South "?"]
[Dealer "S"]
[Vulnerable ""]
[Deal "S:9874.AJ2.A5.AK93 63.T865.T964.Q75 AK52.K74.Q83.J62 QJT.Q93.KJ72.T84"]
[Scoring "?"]
[Declarer "S"]
[Contract "3NT"]
[Result "9"]
[Annotator "A \\"B\\" C"]
[Room "Open"]
 ; the room
[Zebra "last"]
[Auction "S"]
1NT$1 Pass 3NT =1= {a guess} Pass
Pass Pass
[Note "1:to play"]
[Play "W"]
DT D3 D2 DA$8
S3 SA ST S4
*
[Note "1:hasty"]

"""


def written(tmp_path, records, name="out.pbn"):
    pbntools.write(records, tmp_path / name)
    return tmp_path / name


def test_export_format(tmp_path):
    path = written(tmp_path, read(tmp_path, LOOSE))
    assert path.read_bytes().decode() == EXPORTED.replace("\n", "\r\n")


def test_pbn_to_parquet_to_pbn_loses_nothing_even_of_unsound_records(fixtures, tmp_path):
    records = pbntools.read(
        fixtures / "cases" / "*.pbn", fixtures / "generators" / "deal*", fixtures / "lin"
    )
    stored = pbntools.read(written(tmp_path, records, "out.parquet"))
    assert stored.equals(records)
    path = written(tmp_path, stored)
    again = pbntools.read(path)
    assert again.drop(*PLACE, "problems").equals(records.drop(*PLACE, "problems"))
    assert kinds(again) == [
        [kind for kind in row if kind != "shared-deal"] for row in kinds(records)
    ]
    text = path.read_text(encoding="utf-8")
    for kept in (
        "AJT.Q93.KJ72.T84",
        "^S 1NT ^I 1H Pass",
        '[Contract "6S"]',
        '[Declarer "W"]',
        "top of a sequence",
    ):
        assert kept in text


def test_endplay_reads_it_back(fixtures, tmp_path):
    endplay = pytest.importorskip("endplay.parsers.pbn")
    records = random_records(3, 30)
    others = pbntools.read(
        fixtures / "cases" / "annotations.pbn",
        fixtures / "generators" / "deal-line.txt",
        fixtures / "lin",
    )
    frame = pl.concat([read(tmp_path, pbn(records)), others])
    with written(tmp_path, frame).open(encoding="utf-8") as file:
        boards = endplay.load(file)
    assert [board.deal.to_pbn() for board in boards] == frame["deal"].to_list()
    assert [len(board.auction) for board in boards[:30]] == [
        len(r["auction"].split()) for r in records
    ]


def test_an_edited_column_wins_over_the_raw_text(tmp_path):
    records = read(tmp_path, LOOSE).with_columns(
        auction=pl.lit("1NT Pass Pass Pass"), contract=pl.lit("1NT"), event=pl.lit('a\\"\nb\\')
    )
    again = pbntools.read(written(tmp_path, records))
    assert again.select("auction", "event").row(0) == ("1NT Pass Pass Pass", 'a\\" b\\')


def test_a_models_auction_stays_marked(tmp_path):
    records = read(tmp_path, LOOSE).with_columns(auction_origin=pl.lit("model"))
    assert pbntools.read(written(tmp_path, records))["auction_origin"][0] == "model"


def test_csv_and_json(tmp_path):
    records = read(tmp_path, f'[North "=1+1"]\n{LOOSE}\n{LOOSE}')
    assert json.loads(written(tmp_path, records, "a.json").read_text()) == records.to_dicts()
    with written(tmp_path, records, "a.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["north"], row["deal"]) for row in rows] == [("'=1+1", DEAL), ("", DEAL)]
    assert json.loads(rows[1]["tags"]) == records["tags"][1].to_list()


def test_no_records(tmp_path):
    none = read(tmp_path, LOOSE).clear()
    assert json.loads(written(tmp_path, none, "a.json").read_text()) == []
    assert pbntools.read(written(tmp_path, none, "a.parquet")).equals(none)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_stored_sample_of_each_version_opens_whole(fixtures, version):
    stored = pbntools.read(fixtures / "stored" / f"records-v{version}.parquet")
    expected = json.loads(
        (fixtures / "stored" / f"records-v{version}.json").read_text(encoding="utf-8")
    )
    assert stored.select(expected[0].keys()).to_dicts() == expected


@pytest.mark.parametrize(
    "name",
    ["v1.parquet", "v1.json", *(f"v{v}.{e}" for v in "23" for e in ("parquet", "json", "csv"))],
)
def test_the_stored_samples_have_their_play(fixtures, name):
    stored = pbntools.read(fixtures / "stored" / f"records-{name}")
    # The stored section is by seat: DT D3 D2 DA, then S3 SA ST S4, then - C2 C4 -.
    board = stored.filter(pl.col("file").str.ends_with("match.lin")).row(0, named=True)
    assert (board["play"], board["play_origin"]) == ("DT D3 D2 DA S4 S3 SA ST C2 C4", "recorded")
    assert stored.equals(pbntools.read(fixtures / "stored" / f"records-{name[:2]}.parquet"))


def test_parquet_that_is_newer_or_foreign_or_corrupt_is_refused(tmp_path):
    path = written(tmp_path, read(tmp_path, pbn(random_records(1, 50))), "a.parquet")
    table, content = pq.read_table(path), path.read_bytes()
    assert pq.read_metadata(path).metadata[b"pbntools.format_version"] == b"3"
    holdings = pq.read_metadata(path).row_group(0).column(table.num_columns + 2)
    last = holdings.data_page_offset + holdings.total_compressed_size - 5
    with pytest.raises(pbntools.PbnToolsError, match="damaged"):
        read(tmp_path, content[:last] + bytes([content[last] ^ 1]) + content[last + 1 :])
    pq.write_table(table.replace_schema_metadata({"pbntools.format_version": "99"}), path)
    with pytest.raises(pbntools.PbnToolsError, match=r"version 99.*Upgrade"):
        pbntools.read(path)
    pl.DataFrame({"price": [1]}).write_parquet(path)
    with pytest.raises(pbntools.PbnToolsError, match="no deal column"):
        pbntools.read(path)


def test_parquet_files_given_together_are_told_apart(tmp_path):
    paths = [str(written(tmp_path, read(tmp_path, LOOSE), f"{name}.parquet")) for name in "ab"]
    assert pbntools.read(paths)["source"].to_list() == paths


@pytest.mark.parametrize("name", ["a.pbn", "a.zip", "a.parquet"])
def test_an_interruption_leaves_the_old_file_whole(tmp_path, name):
    records = read(tmp_path, LOOSE)
    before = written(tmp_path, records, name).read_bytes()

    def interrupted(_):
        yield pl.concat([records] * 2)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        written(tmp_path, Stream(interrupted), name)
    assert (tmp_path / name).read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {name, "games.pbn"}
