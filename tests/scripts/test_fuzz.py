import ast
import tempfile

import fuzz

import pbntools


def test_a_short_run_finds_nothing(script):
    done = script("fuzz", 600, "--runs", 12, "--seed", 1)
    summary, _, runs = done.out.partition(" in these runs: ")
    assert (done.status, summary) == (0, "0 kinds of failure")
    assert sum(ast.literal_eval(runs).values()) == 12


def test_a_crash_is_reported_once_and_its_input_is_kept(script, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(pbntools, "read", lambda *_, **__: 1 / 0)
    monkeypatch.setattr(fuzz, "KINDS", ["cases/*.pbn"])
    done = script("fuzz", 600, "--runs", 3, "--seed", 1)
    [kept] = tmp_path.glob("*/failure-*")
    assert done.status == 1
    assert done.out.startswith(str(kept))
    assert "ZeroDivisionError" in done.out


def test_every_kind_of_input_has_fixtures():
    assert [kind for kind in fuzz.KINDS if not any(fuzz.FIXTURES.glob(kind))] == []
