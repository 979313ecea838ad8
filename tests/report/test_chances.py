import pytest

from pbntools.report.chances import odds_percent, one_in
from pbntools.report.wording import hedged_percent


@pytest.mark.parametrize(
    ("chance", "percent", "odds"),
    [
        (0.35528, "35.53%", "3 in 8"),
        (0.01307, "1.31%", "1 in 77"),
        (0.000058, "0.0058%", "1 in 17,241"),
        (1e-20, "<0.000001%", "almost never"),
        (0.95, "95.00%", "19 in 20"),
        (0.999999, ">99.99%", "almost always"),
        (0.0, "0.00%", "never"),
        (1.0, "100.00%", "always"),
    ],
)
def test_only_the_impossible_reads_as_none_and_only_the_certain_as_all(chance, percent, odds):
    assert (odds_percent(chance), one_in(chance)) == (percent, odds)


def test_a_chance_that_rounds_to_none_or_all_is_hedged_even_at_the_halfway_point():
    chances = [0, 0.001, 0.005, 0.006, 0.994, 0.995, 0.999, 1]
    assert list(map(hedged_percent, chances)) == ["0", "<1", "<1", "1", "99", ">99", ">99", "100"]
