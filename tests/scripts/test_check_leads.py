import re

import numpy as np
import pytest
from check_leads import costs
from held_out import PlayedBoard

from pbntools.bridge.cards import holding
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import NORTH

pytest.importorskip("endplay")


def test_a_lead_costs_the_tricks_that_it_gives_away():
    """East can cash five spades against 3NT. After any other lead, North has eleven tricks."""
    hands = "32.AKQJ.AKQ.AKQJ", "AKQJT.432.432.32", "654.765.JT98.654", "987.T98.765.T987"
    deal = np.uint16([[holding(suit) for suit in hand.split(".")] for hand in hands])
    board = PlayedBoard(
        deal, "2NT Pass 3NT Pass Pass Pass", "None", CONTRACTS.index("3NT"), NORTH, "H2"
    )
    found = costs(board, n=2)
    assert (found["the expert's"], found["ours for tricks"]) == (3, 0)
    assert found["a random card"] == pytest.approx(3 * 8 / 13)


def test_the_report_sets_each_lead_against_the_experts(script, small_archives):
    done = script("check_leads", small_archives, "--boards", 3, "-n", 2)
    assert done.out.startswith("3 boards, 2 deals each\n")
    rows = re.findall(r"^(.*?) +costs (\S+), which is (\S+) on", done.out, re.MULTILINE)
    cost = {name: float(tricks) for name, tricks, _ in rows}
    assert len(cost) == 4
    for name, _, gap in rows:
        assert float(gap) == pytest.approx(cost[name] - cost["the expert's"], abs=0.002)
    assert done.status == (cost["ours for tricks"] > cost["the expert's"])
