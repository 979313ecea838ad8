"""The script behind the manual's figures reaches into private code, so it can fall behind it."""

import pytest

from scripts import check_choices

pytest.importorskip("endplay")


@pytest.mark.parametrize("problem", ["the lead, by the model", "the game, by the model"])
def test_the_script_judges_the_figures_that_users_are_given(problem):
    frame, trials, choices = check_choices.solved(check_choices.PROBLEMS[problem], 4)
    figures = check_choices.figures(trials, choices, against=0)
    assert len(trials.scores) == 4
    assert set(figures["matchpoints"]) == set(frame["matchpoints"])
