"""The targets are set for large samples, so these runs are held only to looser bounds."""

import re
import shutil

import pytest


@pytest.fixture
def part(script, small_archives):
    def run(name):
        done = script("check_model", small_archives, name, "--boards", 2, "--deals", 300)
        assert done.status == ("MISSED" in done.out)
        return done.out

    return run


def numbers(pattern, text):
    return [float(number) for number in re.findall(pattern.replace("#", r"([\d.]+)"), text)]


def test_held_out(part):
    report = part("held_out")
    assert 70 < numbers("right #%", report)[0] < 90
    assert numbers("without the honours: log loss #", report) > numbers("log loss #", report)[:1]


def test_declarer(part):
    report = part("declarer")
    assert "2 boards" in report
    # Each unseen card is about as likely to be in either hand, and log 2 is 0.69.
    assert numbers("textbook: card loss #", report) == [pytest.approx(0.67, abs=0.03)]


def test_leader(part):
    # Each unseen card is as likely to be in any of three hands, and log 3 is 1.0986.
    assert numbers("textbook: card loss #", part("leader")) == [1.0986]


def test_kidd(part, archives, small_archives):
    shutil.copyfile(archives / "kidd-2015.csv", small_archives / "kidd-2015.csv")
    [error] = numbers("all, 84 cells: # points", part("kidd"))
    assert error < 8


def test_humans(part):
    assert numbers("#% uncontested", part("humans")) == [pytest.approx(45, abs=12)] * 3


def test_openers(part):
    [share] = numbers("natural: #% of 1H-2H-4H openers have five hearts", part("openers"))
    assert share > 95


def test_aggression(part, monkeypatch):
    monkeypatch.setattr("check_model.KIDDS_STUDY", ["1S-2S-4S"])
    report = part("aggression")
    assert numbers("never #%", report) == [pytest.approx(35.5, abs=12)]
    assert numbers(r"never: # of \d+ cells", report) == [0]
