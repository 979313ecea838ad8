import re

import pytest


@pytest.mark.calibration
def test_the_model_draws_most_of_them(script):
    report = script("inferences", "-n", 1000).out
    drawn, without = map(
        int, re.search(r"(\d+) of 20 are drawn, and (\d+) without", report).groups()
    )
    assert drawn >= 16 > 8 >= without
    assert len(re.findall("ok +Restricted choice", report)) == 2
