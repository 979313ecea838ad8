"""Wine itself is too slow to set up here, so a small program stands in its place."""

import os
import shlex
import sys

import pytest
import under_wine

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Wine runs on Linux")

# It runs this Python's pytest, with Wine's paths turned back.
IN_PYTHON = """
import os, sys
arguments = [word.replace("Z:", "").replace(chr(92), "/") for word in sys.argv[2:]]
os.execv(sys.executable, [sys.executable, *arguments])
"""
WINE = f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", IN_PYTHON])} "$@"\n'
TESTS = """
import pytest
def test_passes(): pass
def test_passes_too(): pass
def test_fails(): assert 0
def test_has_an_error(absent_fixture): pass
def test_is_skipped(): pytest.skip("no such thing")
"""


def test_it_sets_up_once_and_counts_the_tests(script, tmp_path, monkeypatch):
    for name in ("wine", "micromamba", under_wine.LINKER):
        (tmp_path / name).write_text(WINE, encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    (tests := tmp_path / "test_some.py").write_text(TESTS, encoding="utf-8")
    installed = []
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(under_wine, "install_python", installed.append)
    monkeypatch.setattr(under_wine, "install_packages", installed.append)

    done = script("under_wine", "--folder", tmp_path, tests)
    assert (done.status, done.out.endswith(": 2 passed, 2 failed, 1 skipped.\n")) == (1, True)
    done = script("under_wine", "--folder", tmp_path, tests, "-k", "passes")
    assert (done.status, done.out.endswith(": 2 passed, 0 failed, 0 skipped.\n")) == (0, True)
    assert installed == 2 * [tmp_path / "python"]


def test_it_names_a_program_that_it_lacks(script, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="needs the program wine"):
        script("under_wine")
