import re

import numpy as np
import pytest
import silence

from pbntools.bridge.cards import holding
from tests.invented import FOUR_HEARTS


def test_a_defender_with_a_good_long_suit_is_seldom_silent():
    north, south = "432.K432.K32.432", "65.AQJT9.AQJ4.K5"
    quiet = north, "KQ98.87.T98.QT87", south, "AJT7.65.765.AJ96"
    loud = north, "87.876.T987.T987", south, "AKQJT9.5.65.AQJ6"
    deals = [[list(map(holding, hand.split("."))) for hand in deal] for deal in (quiet, loud)]
    record = {"dealer": "S", "vulnerable": "NS", "auction": FOUR_HEARTS}
    chances = silence.chance_of_silence(record, np.uint16(deals))
    assert chances[0] > 0.2
    assert chances[1] < 0.01


def test_the_report_gives_the_gain_from_silence(script, monkeypatch):
    pytest.importorskip("endplay")
    monkeypatch.setattr(silence, "PILOT", 1)
    monkeypatch.setattr(silence, "CLOSE", (0, 1))
    heading, *lines = script("silence", "1H-2H-4H", "--games", 2, "-n", 4).out.splitlines()
    assert heading == "2 close games of 2, 4 layouts each"
    assert [line.partition(":")[0] for line in lines] == ["makes", "imps", "worth bidding"]
    never, silent, gain, _ = map(float, re.findall(r"-?\d\.\d+", lines[0]))
    assert never * 8 == round(never * 8)  # So many of the eight layouts, each counted once.
    assert 0 <= silent <= 1
    assert gain == pytest.approx(silent - never, abs=0.002)
