from itertools import product

import numpy as np
import pytest

from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.scoring import imps, matchpoints, score


def test_every_contract_result_and_vulnerability_scores_as_in_endplay():
    types = pytest.importorskip("endplay.types")

    def theirs(code, tricks, vulnerable):
        name = CONTRACTS[code]
        contract = types.Contract(
            level=int(name[0]),
            denom=types.Denom.find(name[1]),
            declarer=types.Player.north,
            penalty=types.Penalty(2 ** name.count("X")),
            result=tricks - 6 - int(name[0]),
        )
        return contract.score(types.Vul.ns if vulnerable else types.Vul.ew)

    cases = list(product(range(1, len(CONTRACTS)), range(14), (False, True)))
    assert len(cases) == 35 * 3 * 14 * 2
    assert score(*np.array(cases).T).tolist() == [theirs(*case) for case in cases]


@pytest.mark.parametrize(
    ("contract", "tricks", "vulnerable", "points"),
    [
        ("Pass", 0, True, 0),
        ("3NT", 10, False, 430),
        ("2HX", 8, True, 670),
        ("1CXX", 7, False, 230),
        ("4SX", 6, False, -800),
        ("7NTXX", 13, True, 2980),
        ("7NTXX", 0, True, -7600),
    ],
)
def test_scores_that_every_player_knows(contract, tricks, vulnerable, points):
    assert score(np.array(CONTRACTS.index(contract)), tricks, vulnerable) == points


def test_imps_change_where_law_78_says():
    tops = [10, 40, 80, 120, 160, 210, 260, 310, 360, 420, 490, 590, 740, 890, 1090, 1290, 1490]
    tops = np.array([*tops, 1740, 1990, 2240, 2490, 2990, 3490, 3990])
    assert imps(tops).tolist() == list(range(24))
    assert imps(-tops - 10).tolist() == [-n for n in range(1, 25)]
    assert imps(np.array([0, 15200])).tolist() == [0, 24]


def test_matchpoints_are_a_point_for_each_score_beaten_and_a_half_for_each_tie():
    rng = np.random.default_rng(1)
    scores, boards = rng.choice([-100, 0, 140, 420, 450], 200), rng.integers(-3, 60, 200)
    expected = []
    for table, (mine, board) in enumerate(zip(scores, boards, strict=True)):
        others = [s for t, s in enumerate(scores) if boards[t] == board and t != table]
        earned = [1 if mine > other else 0.5 if mine == other else 0 for other in others]
        expected.append(np.mean(earned) if others else np.nan)
    assert np.isnan(expected).any()
    assert matchpoints(scores, boards) == pytest.approx(expected, nan_ok=True)
