"""The benchmark beside another commit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from benchmarks import beside, jobs
from benchmarks.harness import Cost, Setup

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the benchmark needs Linux or macOS")

LEAN, GREEDY = "print('lean')", "print('greedy', len(b'x' * 200_000_000))"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Commit one toy package, and leave another in the working folder."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    monkeypatch.setattr(beside, "ROOT", tmp_path)
    monkeypatch.chdir(tmp_path)

    def make(committed, working):
        Path("pbntools").mkdir()
        Path("pbntools/__init__.py").touch()
        Path("pbntools/__main__.py").write_text(committed)
        author = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false"
        for command in ("init -q", "add .", f"{author} commit -qm Start"):
            subprocess.check_call(["git", *command.split()])
        Path("pbntools/__main__.py").write_text(working)

    return make


def test_each_side_runs_its_own_code_and_growth_fails(script, table_rows, repository):
    repository(committed=LEAN, working=GREEDY)
    done = script("benchmark", "--beside", "HEAD", "start-help", "--repeats", 2)
    [(name, runs, _, _, memory, output, verdict)] = table_rows(done.out)
    assert (done.status, name, runs, output) == (1, "start-help", "2", "differs")
    assert float(memory.split()[0]) > 5
    assert verdict.endswith("memory**")


def test_a_job_within_its_allowance_passes(script, table_rows, repository, monkeypatch):
    monkeypatch.setitem(jobs.JOBS, "toy", jobs.TimedJob(["-m", "pbntools"], allowance=1e6))
    repository(committed=f"len(b'x' * 200_000_000); {LEAN}", working=LEAN)
    done = script("benchmark", "--beside", "HEAD", "toy")
    [(_, runs, _, _, memory, output, _)] = table_rows(done.out)
    assert (done.status, runs, output) == (0, "3", "the same")
    assert float(memory.split()[0]) < 0.2


@pytest.mark.parametrize(
    ("commit", "working", "message"),
    [("unheard-of", LEAN, "cannot export unheard-of"), ("HEAD", "1 / 0", "ZeroDivisionError")],
)
def test_a_bad_commit_or_a_crash_stops_it(
    script, repository, monkeypatch, commit, working, message
):
    monkeypatch.setitem(jobs.JOBS, "toy", jobs.TimedJob(["-m", "pbntools"], statuses=(0, 1)))
    repository(committed=LEAN, working=working)
    with pytest.raises(SystemExit, match=message):
        script("benchmark", "--beside", commit, "toy")


def test_it_stops_if_python_imports_another_copy(tmp_path):
    """The folder has no copy, so the installed package is found."""
    with pytest.raises(SystemExit, match="and not the copy in"):
        beside.Checkout(tmp_path).prepare()


@pytest.mark.parametrize(
    ("job", "new", "over"),
    [
        ("splits-pbn", Cost(104, 104, 124), []),
        ("splits-pbn", Cost(106, 100, 100), ["time"]),
        ("splits-pbn", Cost(100, 106, 126), ["CPU time", "memory"]),
        ("convert-pbn", Cost(124, 124, 100), []),
        ("convert-pbn", Cost(126, 100, 100), ["time"]),
    ],
)
def test_the_allowances(job, new, over):
    assert beside.over_allowance(new, Cost(100, 100, 100), jobs.JOBS[job].allowance) == over


def test_a_name_stands_for_its_family():
    assert jobs.named(["solve", "bid", "spl"]) == ["bid", "solve-contracts", "solve-tables"]


@pytest.fixture(scope="module")
def folder(archives, tmp_path_factory):
    """A checkout that links to this package, and holds the jobs' inputs too."""
    folder = tmp_path_factory.mktemp("jobs")
    (folder / "pbntools").symlink_to(beside.ROOT / "pbntools")
    return folder


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
@pytest.mark.parametrize("name", jobs.JOBS)
def test_every_job_gives_an_answer(name, folder, cli, capsys, tmp_path, monkeypatch):
    pytest.importorskip("endplay")
    job, checkout = jobs.JOBS[name], beside.Checkout(folder)
    inputs = beside.JobInputs(Setup(folder, scale=0.002), job, checkout, checkout)
    how, what, *arguments = (word.format_map(inputs) for word in job.arguments)
    monkeypatch.chdir(tmp_path)
    if how == "-m":
        done = cli(*arguments)
        assert done.status in job.statuses
        assert "Error: " not in done.err
        printed = done.out
    else:
        monkeypatch.setattr(sys, "argv", [how, *arguments])
        exec(what, {})
        printed = capsys.readouterr().out
    assert printed or [path for path in tmp_path.iterdir() if path.stat().st_size]
