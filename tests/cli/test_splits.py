import csv
import io
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import pbntools
from tests.invented import FOUR_HEARTS, records, shuffled

NOTRUMP = "1NT Pass 3NT Pass Pass Pass"
HOSTILE = ["<script>alert(1)</script>", "=1+1|$x$ \x1b[2J"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    rng = np.random.default_rng(0)
    frame = records(
        shuffled(403, rng),
        [FOUR_HEARTS, NOTRUMP] * 200 + [None, "1H Pass", "Pass Pass Pass Pass"],
        event=rng.choice(HOSTILE, 403),
        north=HOSTILE[0],
        board=[str(n) for n in range(403)],
        tricks=rng.integers(8, 12, 403),
        dd_tricks=rng.integers(8, 12, 403),
    )
    path = tmp_path_factory.mktemp("splits") / "invented.parquet"
    pbntools.write(frame, path)
    return path


def test_the_terminal_table_fits_80_columns_and_holds_only_the_result(cli, source, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    done = cli("splits", source)
    assert done.status == 0
    assert max(map(len, done.out.splitlines())) <= 80
    assert "1♥–2♥–4♥" in done.out
    theory = next(line for line in done.out.splitlines() if line.startswith("Theory"))
    assert theory.split()[1:] == ["0.7", "7.3", "24.2", "35.5", "24.2", "7.3", "0.7"]
    assert "1 without a legal auction, 1 with an unfinished auction, 1 passed out" in done.err
    assert "Left out" not in done.out


def test_a_narrow_terminal_cuts_no_number(cli, source, monkeypatch):
    def numbers(columns):
        monkeypatch.setenv("COLUMNS", columns)
        lines = cli("splits", source, "-a", "1NT-3NT").out.splitlines()
        return [line.split() for line in lines if line.startswith(("♠†", "Theory"))]

    assert numbers("30") == numbers("200") != []


def test_every_data_format_holds_the_library_result(cli, source, tmp_path):
    expected = pbntools.splits(pbntools.read(source), auctions="1h 2h 4h", missing=[5, 6])
    asked = ("splits", source, "-a", "1h 2h 4h", "--missing", 5, "--missing", 6)
    assert cli(*asked, "-o", tmp_path / "r.parquet").out == ""
    assert_frame_equal(pl.read_parquet(tmp_path / "r.parquet"), expected)
    assert json.loads(cli(*asked, "--format", "json").out) == expected.to_dicts()
    text = cli(*asked, "--format", "csv").out
    assert_frame_equal(pl.read_csv(text.encode(), schema=expected.schema), expected)
    assert set(expected["auction"]) == {"1h 2h 4h"}


def test_the_page_stands_alone_and_says_how_it_was_made(cli, source, tmp_path):
    cli("splits", source, "-a", "random", "-a", "all", "--position", 1, "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert not any(word in page for word in ("<script", "http", "src=", "<link", "@import"))
    for said in (
        *("<svg", "Observed minus theory", "Mean points and suit lengths", "left of declarer"),
        *("should not be expected to match theory", "Double dummy, the contract makes"),
        *("opened in seat 1", "Left out by the filters: 2.", "403 records in invented.parquet"),
        "-a all --position 1",
    ):
        assert said in page


def test_a_fragment_is_the_tables_alone(cli, source):
    fragment = cli("splits", source, "-a", "1NT-3NT", "--fragment").out
    assert fragment.count("<table") == 4
    assert "1NT–3NT" in fragment
    assert not any(part in fragment for part in ("<html", "<body", "<svg", "pbntools splits"))


def test_text_from_files_stays_text(cli, source):
    asked = ("splits", source, "-a", "1NT-3NT", "--by", "event", "--player", HOSTILE[0])
    for format in ("html", "markdown"):
        page = cli(*asked, "--format", format).out
        assert "&lt;script&gt;alert(1)" in page
        assert "\x1b" not in page
        assert "<script" not in page.split("```")[0]
    assert r"=1+1\|\$x\$" in page
    assert "\x1b" not in cli(*asked).out
    groups = {
        row["group"] for row in csv.DictReader(io.StringIO(cli(*asked, "--format", "csv").out))
    }
    assert groups == {HOSTILE[0], "'" + HOSTILE[1]}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-a", "1H-1C"], 2, "1C is not higher than 1H"),
        (["-o", "absent/r.html"], 1, "no folder"),
        (["-o", "."], 1, "is a folder"),
        (["-o", "r.xls"], 2, "End it in .html"),
        (["-o", "r.csv", "--format", "json"], 2, "does not fit"),
        (["--format", "csv", "--fragment"], 2, "--fragment is for HTML"),
        (["--aggression", "1"], 2, "Add --simulate"),
        (["--year", "last"], 2, "is no year"),
    ],
)
def test_a_mistake_gets_one_line_before_anything_is_read(
    cli, source, tmp_path, monkeypatch, arguments, status, cause
):
    monkeypatch.chdir(tmp_path)
    done = cli("splits", source, *arguments)
    assert (done.status, done.out, len(done.err.splitlines())) == (status, "", 1)
    assert cause in done.err
    assert not list(tmp_path.iterdir())


def test_the_source_is_not_overwritten(cli, source):
    before = source.read_bytes()
    assert cli("splits", source, "-o", source).status == 1
    assert source.read_bytes() == before


@pytest.mark.parametrize("command", ["splits", "auctions"])
@pytest.mark.parametrize("format", [[], ["--format", "html"], ["--format", "json"]])
def test_matching_nothing_is_no_error(cli, source, command, format):
    done = cli(command, source, "-a", "1H-2H-3H", *format)
    assert done.status == 0
    assert "The nearest auctions that occur, with their records: 1H-2H-4H (200)" in done.err


def test_with_no_source_and_no_pattern_it_is_kidds_study(cli):
    done = cli("splits", "--simulate", 30, "--seed", 5, "--format", "markdown")
    headings = [line[3:] for line in done.out.splitlines() if line.endswith("(model)")]
    assert [heading.split(" ")[0] for heading in headings] == [
        *("1♥–2♥–4♥", "1♠–2♠–4♠", "1♣–1♥–2♥–4♥", "1♦–1♥–2♥–4♥"),
        *("1♣–1♠–2♠–4♠", "1♦–1♠–2♠–4♠", "1♣–1♥–1♠–4♠", "1♣–1♦–1♠–4♠", "Random"),
    ]
    assert "first seat, nobody vulnerable" in done.out
    assert "--seed 5" in done.err


def test_the_explorer_is_a_table_or_a_tree(cli, source):
    assert "3NT" in cli("auctions", source, "-a", "1NT-...").out
    page = cli("auctions", source, "-a", "...", "--format", "html").out
    # 1NT then 3NT; 1H, 2H then 4H; and the pass of a board that nobody opened is no opening.
    assert page.count('<details class="branch">') == 5
    assert "<script" not in page


def test_csv_output_loads_nothing_that_draws(source):
    script = (
        "import sys; from pbntools.cli.main import run; "
        f"run(['splits', {str(source)!r}, '--format', 'csv']); "
        "sys.exit(any(m in sys.modules for m in ('rich', 'jinja2', 'matplotlib', 'scipy.stats')))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.returncode == 0
    assert done.stdout.startswith(b"origin,")
