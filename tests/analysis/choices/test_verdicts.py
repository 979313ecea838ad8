from functools import partial

import numpy as np
import pytest

from pbntools.analysis.choices.verdicts import (
    best_choice,
    fixed_sample_test,
    margin,
    sequential_test,
    verdicts,
)

ANY_LOOK, ONE_LOOK = partial(sequential_test, 14), partial(fixed_sample_test, 14)


def scores(*columns):
    return np.array(columns).T


def test_the_best_is_by_imps_and_not_by_total_points():
    # One gains 500 (11 IMPs) once, and loses 90 (3 IMPs) four times.
    assert best_choice(scores([500, 0, 0, 0, 0], [0, 90, 90, 90, 90])) == 1


@pytest.mark.parametrize("test", [ANY_LOOK, ONE_LOOK])
def test_each_verdict(test):
    makes, fails = [400] * 400, [400, -50] * 200
    assert verdicts(scores(fails, makes), test) == ["worse", "best"]
    assert verdicts(scores(makes, makes, fails), test) == ["as good", "as good", "worse"]
    assert verdicts(scores(fails, fails[::-1]), test) == ["undecided", "undecided"]
    # A game swing 1 time in 20 could easily be missing from so few.
    assert verdicts(scores(makes[:20], makes[:20]), test) == ["undecided", "undecided"]


@pytest.mark.parametrize("swings", [[-10, 10], [-13] + [1] * 13, [0] * 18 + [-12, 12]])
def test_looking_after_every_batch_keeps_the_error_rate(swings):
    rng, runs = np.random.default_rng(1), 200

    def ever_passes(test):
        drawn = rng.choice(swings, 1200)
        return any(test(drawn[:count], 0, 0.05) for count in range(40, 1200, 40))

    assert sum(ever_passes(ANY_LOOK) for _ in range(runs)) <= 0.05 * runs


def test_a_test_for_one_look_would_not():
    drawn = np.random.default_rng(1).choice([-10, 10], (100, 1200))
    passed = [any(ONE_LOOK(run[:count], 0, 0.05) for count in range(40, 1200, 40)) for run in drawn]
    assert np.mean(passed) > 0.1


@pytest.mark.parametrize("swings", [[0] * 49 + [10], [-6, 10, 0], [1] * 9 + [-10]])
def test_intervals_cover_even_where_a_swing_is_rare(swings):
    drawn = np.random.default_rng(1).choice(swings, (60, 2000))
    covered = np.abs(drawn.mean(axis=0) - np.mean(swings)) <= margin(drawn, 7, 0.05)
    assert covered.mean() >= 0.94
