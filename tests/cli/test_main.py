import os
import subprocess
import sys

import pytest

HEAVY = {"numpy", "polars", "pyarrow", "scipy", "matplotlib", "rich", "jinja2", "endplay"}


def python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **options)


@pytest.mark.parametrize("arguments", [["--help"], ["odds", "--help"], ["convert", "--help"]])
def test_help_loads_no_heavy_library(arguments):
    done = python("-X", "importtime", "-m", "pbntools", *arguments, text=True)
    loaded = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()
    }
    assert (done.returncode, "click" in loaded, loaded & HEAVY) == (0, True, set())


@pytest.mark.parametrize("arguments", [["splitz"], ["splits", "--bogus"], ["convert", "a.pbn"]])
def test_wrong_usage_gets_one_line_and_status_2(cli, arguments):
    finished = cli(*arguments)
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)


def test_suit_symbols_survive_a_windows_code_page(fixtures):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = python("-m", "pbntools", "splits", fixtures / "club.pbn", "-a", "all", env=environment)
    assert "♠" in done.stdout.decode()


def test_the_main_job_works_without_endplay(fixtures, tmp_path):
    code = "import sys; sys.modules['endplay'] = None; from pbntools.cli.main import main; main()"
    done = python(
        "-c", code, "splits", fixtures / "club.pbn", "-a", "all", "-o", tmp_path / "a.html"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["odds", "event", "1", "--given", "hcp(north) > 9", "--given=hcp(east) > 9"], "'and'"),
        (["splits", "a.pbn", "--year", "1997", "--year", "1998"], "span"),
        (["convert", "a.pbn", "-a", "1H", "-a", "1S", "-o", "b.pbn"], "one pattern"),
        (["odds", "split", "5", "--vacant", "7", "11", "--vacant", "9", "9"], "once"),
    ],
)
def test_an_option_given_twice_is_not_half_ignored(cli, arguments, cure):
    finished = cli(*arguments)
    assert (finished.status, "2 times" in finished.err, cure in finished.err) == (2, True, True)


@pytest.mark.parametrize(
    "command", ["splits {} -a all --missing 11", "auctions {} -a 1NT-...", "odds table hcp {}"]
)
def test_no_width_of_terminal_loses_a_character(cli, fixtures, monkeypatch, command):
    def printed(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        out = cli(*(word.format(fixtures / "club.pbn") for word in command.split())).out
        return sorted(letter for letter in out if letter not in " \n─═")

    assert printed(30) == printed(50) == printed(80) == printed(200) != []
