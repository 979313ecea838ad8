import re

import pytest


@pytest.mark.calibration
def test_the_model_draws_most_of_them(script):
    report = script("inferences", "-n", 3000).out
    drawn, without = map(
        int, re.search(r"(\d+) of 20 are drawn, and (\d+) without", report).groups()
    )
    assert drawn >= 15 > 5 >= without
    # But for restricted choice, vacant places would favour the drop in both.
    finesses = re.findall(r"Restricted choice.* (\d+)%$", report, re.MULTILINE)
    assert [int(chance) > 50 for chance in finesses] == [True, True]
