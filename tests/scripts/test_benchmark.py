"""Each part runs at a tiny size. Its times mean nothing there, so no test looks at them."""

import os
import re
import shutil
from contextlib import redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path

import benchmark
import pytest
from benchmarks import harness

from pbntools.cli import main

pytest.importorskip("endplay")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="the benchmark needs Linux or macOS")


@pytest.fixture
def dealer():
    if not (shutil.which("dealer") or shutil.which("dealer", path="/usr/games")):
        pytest.skip("dealer is not installed")


@pytest.fixture
def part(script, table_rows, tmp_path, capsys, monkeypatch):
    """Run a part, and return what it measured by the name of the job.

    Its pbntools commands run in this process, since starting Python would take most of the time.
    """

    def cost_here(command):
        with redirect_stdout(TextIOWrapper(BytesIO(), encoding="utf-8")):
            assert main.run(command[3:]) == 0, capsys.readouterr().err
        return harness.Cost(seconds=1, cpu_seconds=1, megabytes=100)

    monkeypatch.setattr(harness, "cost", cost_here)

    def run(name, scale=0.001):
        done = script("benchmark", name, "--scale", scale, "--repeats", 1, "--folder", tmp_path)
        assert done.status == ("**missed**" in done.out)
        assert "Skipped" not in done.err
        return {job: measured for job, measured, _ in table_rows(done.out)}

    return run


def test_every_part_is_offered_and_has_a_test_here():
    modules = Path(harness.__file__).parent.glob("*.py")
    parts = {path.stem for path in modules if "\ndef run(" in path.read_text(encoding="utf-8")}
    assert parts == set(benchmark.PARTS)
    assert {f"test_{name}" for name in parts} <= set(globals())


def test_a_command_is_run_and_measured(tmp_path):
    spent = harness.pbntools("odds", "split", 5, "-o", tmp_path / "odds.csv")
    assert "0.339" in (tmp_path / "odds.csv").read_text()
    assert 20 < spent.megabytes < 500
    with pytest.raises(SystemExit, match="No such command"):
        harness.pbntools("unheard-of")


def test_reading(part, archives, tmp_path):
    figures = part("reading", 0.002)
    assert "times endplay" in figures["`splits`, 1,000 records"]
    assert "times endplay" in figures["`splits`, tournaments.zip"]
    assert "as long as `splits`" in figures["`results --by player`, the same as Parquet"]
    assert (tmp_path / "10000.pbn").read_text().count("[Deal ") == 10_000


def test_ranking(part, tmp_path):
    pytest.importorskip("endplay")
    figures = part("ranking")
    assert "times as long" in figures["`rank`, 30 tables, PBN's score tables to CSV"]
    assert (tmp_path / "ranking.csv").read_text().count("matchpoints") == 60


def test_dealing(part, dealer, tmp_path):
    figures = part("dealing")
    assert "times dealer" in figures["10,000 deals, with HCP counted"]
    assert float((tmp_path / "ours.txt").read_text()) == pytest.approx(10, abs=0.2)
    assert (tmp_path / "fitting.pbn").read_text().count("[Deal ") == 100


def test_bidding(part, dealer, tmp_path):
    figures = part("bidding")
    assert "times dealer" in figures["100 deals for 1H-2H-4H, as PBN"]
    assert "Peak memory of bid, at 250 and 1,000 deals" in figures
    assert (tmp_path / "bid-200.pbn").read_text().count("[Auction ") == 200


def test_agreements(part, monkeypatch):
    monkeypatch.setattr("benchmarks.agreements.CARDS", ("acol",))
    figures = part("agreements")
    assert len(figures) == 6
    assert all(measured.startswith("1.0 times no card") for measured in figures.values())


def test_locating(part, archives):
    figures = part("locating")
    assert len(figures) == 2
    assert all("within 2 on 100.0%" in measured for measured in figures.values())


def test_inference(part, archives):
    timed, _, stepped = part("inference").values()
    assert "times as long as without" in timed
    assert int(re.search(r"at least ([\d,]+)", stepped)[1].replace(",", "")) >= 2500


def test_solving(part, tmp_path):
    figures = part("solving")
    assert "of endplay's batch call" in figures["`solve`, 2 contracts"]
    assert "of endplay's batch call" in figures["`lead`, 2 deals"]
    best = (tmp_path / "lead.csv").read_text().splitlines()[1]
    assert best.startswith(("SK", "SQ", "SJ", "ST"))  # From KQJT4, against notrump.


@pytest.mark.calibration
def test_advice(part, archives):
    first, whole = part("advice").values()
    assert "slowest" in first
    assert "double-dummy tables" in whole


@pytest.mark.calibration
def test_review(part, archives, tmp_path):
    quick, whole, again = part("review").values()
    assert "double-dummy tables" in quick
    assert " MB" in whole
    assert "of the first run" in again
    assert "Where the points went" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_cards(part, archives, tmp_path):
    summary, loop, solving = part("cards").values()
    assert "as long as `splits`" in summary
    assert "times the rate of a plain loop" in loop
    assert "of endplay's batch call" in solving
    assert "1, follow" in (tmp_path / "cards.csv").read_text()


def test_suits(part):
    [(job, measured)] = part("suits", 0.007).items()
    assert job == "`suit`, 2 combinations"
    north, south = re.search(r"\((\w+) opposite (\w+)\)", measured).groups()
    assert set(north).isdisjoint(south)


def test_scripts(part, dealer):
    assert list(part("scripts")) == [
        "`dealer`, the rare script",
        "`dealer`, the intricate script",
        "Peak memory of `dealer`, at 300 and 3,000 deals",
    ]


def test_explorer(part, archives, chromium):
    idle, busy, memory = part("explorer").items()
    assert "while a lead is solved" in busy[0]
    assert re.match(r"median [1-9]\d* ms", idle[1])
    assert " MB, and ready in " in memory[1]


def test_table(part, archives, chromium):
    figures = part("table")
    assert sum("while a review runs" in job for job in figures) == 3
    *timed, ready = figures.values()
    assert all(re.match(r"median [\d,]+ ms", measured) for measured in timed)
    assert "of the time that reading it takes" in ready


def test_stopping(part, archives):
    [measured] = part("stopping").values()
    assert re.match(r"slowest \d+\.\d\d s \(`serve`\)", measured)


def test_a_part_says_so_when_its_archive_is_absent(script, table_rows, tmp_path, monkeypatch):
    monkeypatch.setattr(harness, "DATA", tmp_path)
    done = script("benchmark", "locating")
    assert (done.status, table_rows(done.out)) == (0, [])
    assert f"there is no {tmp_path / 'vugraph.zip'}" in done.err


@pytest.mark.parametrize(
    "arguments", ["nothing", "reading --beside HEAD", "--scale 0", "--repeats 0"]
)
def test_bad_arguments_are_refused(script, arguments):
    with pytest.raises(SystemExit, match="2"):
        script("benchmark", *arguments.split())
