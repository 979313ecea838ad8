"""The targets are set for large samples, so these runs are held only to looser bounds."""

import re

import pytest


@pytest.fixture
def part(script, small_archives):
    def run(name):
        done = script("check_inference", small_archives, name, "--boards", 2, "-n", 1000)
        assert done.status == ("MISSED" in done.out)
        return done.out

    return run


def test_cards(part):
    by_chance, by_model, *_ = map(float, re.findall(r"loss (\d\.\d+)", part("cards")))
    assert by_chance == pytest.approx(1.46, abs=0.1)
    assert by_model < 0.72


def test_defender(part):
    report = part("defender")
    assert "2 boards after 12 cards: card loss" in report
    assert "2 boards after 24 cards: length loss" in report


def test_signals(part):
    assert "told their own method" in part("signals")
