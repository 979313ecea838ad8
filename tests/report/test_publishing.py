"""Pages can be published as they are."""

import html
import json
import re
import shlex
import shutil

import polars as pl
import pytest

import pbntools


@pytest.fixture
def folder(tmp_path, fixtures):
    """Make a folder with a faulty file, and records that remember where they were read."""
    folder = tmp_path / "my secret folder" / "files"
    folder.mkdir(parents=True)
    shutil.copy(fixtures / "club.pbn", folder)
    shutil.copy(fixtures / "models" / "version-1.npz", folder)
    (folder / "bad.pbn").write_text('[Board "1"]\n[Deal "N:AKQ"]\n')
    (elsewhere := tmp_path / "another secret").mkdir()
    pbntools.write(
        pbntools.read(shutil.copy(folder / "club.pbn", elsewhere)), folder / "stored.parquet"
    )
    return folder


@pytest.mark.parametrize("format", ["html", "md"])
@pytest.mark.parametrize(
    "command",
    [
        "splits {}/club.pbn {}/stored.parquet {}/bad.pbn -a 1NT-3NT --by source",
        "splits {}/stored.parquet -a all --by source --by file",
        "splits -a 1NT --simulate 20 --model={}/version-1.npz",
        "results {}/*.pbn --by file",
        "results {}/stored.parquet --by source",
        "check {}/../files",
        "check {}/b*.pbn",
        "auctions {}/club.pbn -a 1NT-...",
        "show {}/club.pbn -n 1",
        "odds table hcp {}/club.pbn",
        "odds event made {}/club.pbn",
        "locate {}/club.pbn --record 1 --seat S -n 50 --model {}/version-1.npz",
    ],
)
def test_no_path_appears(cli, folder, command, format):
    arguments = [word.replace("{}", str(folder)) for word in command.split()]
    cli(*arguments, "-o", output := folder / f"page.{format}")
    page = output.read_text(encoding="utf-8")
    assert "secret" not in page and folder.parents[1].name not in page
    assert f"-o page.{format}" in page


@pytest.mark.parametrize(
    "command",
    [
        'splits club.pbn -a "1x-(...)" --vulnerable we --where "hcp(opener) > 12"',
        'results club.pbn --where "level >= 4 or doubled" --position 1',
        'results club.pbn -a "1M-(...)" --player Ash',
        'auctions club.pbn -a "1NT-(...)" --top 1',
    ],
)
def test_the_command_under_a_table_shows_its_records(cli, folder, monkeypatch, command):
    monkeypatch.chdir(folder)
    page = cli(*shlex.split(command), "--format=html").out
    show = shlex.split(html.unescape(re.search("<code>pbntools (show .*?)</code>", page)[1]))
    counted = json.loads(cli(*shlex.split(command), "--format=json").out)[0]["records"]
    assert len(json.loads(cli(*show, "--format=json").out)) == counted > 5


@pytest.mark.parametrize(
    "command",
    ["splits club.pbn", "splits club.pbn -a all", "results club.pbn", "auctions club.pbn"],
)
def test_the_finding_comes_first_under_a_title_of_ones_own(cli, folder, monkeypatch, command):
    monkeypatch.chdir(folder)
    page = cli(*command.split(), "--title", "Ours & <theirs>", "--format=html").out
    assert page.count("Ours &amp; &lt;theirs&gt;") == 3  # The tab, the head and the command.
    assert re.search('<table|<figure|<p>|class="finding"', page)[0] == 'class="finding"'


def test_no_command_is_better_than_one_that_shows_other_records(cli, fixtures):
    page = cli("results", fixtures / "club.pbn", "--where=x = hcp(north); x > 9", "--format=html")
    assert "Contracts made" in page.out and "pbntools show" not in page.out


def test_the_model_is_dealt_at_the_records_own_tables_and_a_thin_figure_says_so(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    tables = [(30, "we", 1), (10, "both", 3)]
    deals = [
        pbntools.simulate(n, auction="1NT-3NT", vulnerable=v, position=p, seed=1)
        for n, v, p in tables
    ]
    pbntools.write(
        pl.concat(deals).with_columns(auction_origin=pl.lit("recorded")), "played.parquet"
    )
    arguments = "splits", "played.parquet", "-a", "1NT-3NT", "--simulate", 200, "--seed", 5
    page = cli(*arguments, "--format=markdown").out
    assert re.search(r"\(Records: thin, only \d+ cases\)", page)
    assert "own mix of seats and vulnerabilities" in page

    commands = [
        shlex.split(line) for line in re.findall("^pbntools (simulate .*)", page, re.MULTILINE)
    ]
    assert [" ".join(words[3:9]) for words in commands] == [
        "--vulnerable both --position 3 -n 50",
        "--vulnerable we --position 1 -n 150",
    ]
    for words in commands:
        cli(*words)
    again = pbntools.splits(pbntools.read("deals1.pbn", "deals2.pbn"), auctions="1NT-3NT")
    counts = [
        row["count"]
        for row in json.loads(cli(*arguments, "--format=json").out)
        if row["origin"] == "model"
    ]
    assert again["count"].to_list() == counts
