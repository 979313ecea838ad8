import csv
import re

import check_choices
import pytest

pytest.importorskip("endplay")


@pytest.mark.parametrize("problem", ["the lead, by the model", "the game, by the model"])
def test_the_script_judges_the_figures_that_users_are_given(problem):
    frame, trials, choices = check_choices.solved(check_choices.PROBLEMS[problem], 4)
    figures = check_choices.figures(trials, choices, against=0)
    assert len(trials.scores) == 4
    assert set(figures["matchpoints"]) == set(frame["matchpoints"])


@pytest.mark.calibration
def test_each_problem_is_solved_and_drawn_from(script):
    done = script("check_choices", "-n", 4, "--runs", 3)
    assert done.status == ("MISSED" in done.out)
    reports = re.split(r"^the (?:lead|game), by .*\n", done.out, flags=re.MULTILINE)[1:]
    tables = [list(csv.DictReader(report.split("\n\n")[0].splitlines())) for report in reports]
    assert [len(table) for table in tables] == [13, 13, 2, 2]
    assert {row["deals"] for table in tables for row in table} == {"4"}
    assert all(re.search(r"until clear: covered .* [0-3] wrong of 3\n", text) for text in reports)
