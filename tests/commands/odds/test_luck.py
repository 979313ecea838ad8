from fractions import Fraction
from itertools import product

import pytest

import pbntools


@pytest.mark.parametrize(
    ("k", "column", "published", "digits"),
    [
        (12, "exactly", 0.1700, 4),
        (12, "at_least", 0.2969, 4),
        (4, "exactly", 0.000581, 6),
        (4, "at_most", 0.000672, 6),
        (9, "exactly", 0.1472, 4),
        (9, "at_most", 0.2784, 4),
        (7, "at_most", 0.05001, 5),
    ],
)
def test_the_published_figures(k, column, published, digits):
    assert round(pbntools.luck(k, 15, chance=0.7)[column].item(), digits) == published


@pytest.mark.parametrize("k", range(7))
def test_against_every_run_of_six_throws_of_a_three_sided_die(k):
    ones = [run.count(1) for run in product((1, 2, 3), repeat=6)]
    runs = [ones.count(k), sum(n <= k for n in ones), sum(n >= k for n in ones)]
    found = pbntools.luck(k, 6, chance="1/3").select("exactly", "at_most", "at_least").row(0)
    assert found == pytest.approx([count / len(ones) for count in runs])


def test_seven_in_fifteen_just_misses(cli):
    run = pbntools.luck(7, 15, chance="70%").row(0, named=True)
    assert (run["too_few"], run["too_many"], run["verdict"]) == (6, 14, "ordinary")
    said = " ".join(cli("odds", "luck", 7, 15, "--chance", 0.7).out.split())
    assert "within ordinary luck, but only just" in said
    assert "5.0013%" in said


def test_the_default_chance_is_that_a_side_can_open():
    run = pbntools.luck(4, 15).row(0, named=True)
    assert (round(run["chance"], 8), run["verdict"]) == (0.69810735, "too few")


def test_a_short_run_can_prove_nothing():
    assert pbntools.luck(0, 3, chance=0.5).select("too_few", "too_many").row(0) == (None, None)
    assert pbntools.luck(1, 1, chance=Fraction(1, 20))["verdict"].item() == "too many"


@pytest.mark.parametrize(("k", "n"), [(4, 15), (0, 1), (0, 10**9), (500_900, 10**6)])
def test_the_page_plots_any_run(k, n):
    assert "<svg" in pbntools.to_html(pbntools.luck(k, n, chance=0.5))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [((15, 4), 1), ((0, 0), 2), *(((1, 2, "--chance", p), 2) for p in (70, 0, "nan", "1/0", "x"))],
)
def test_nonsense_gets_one_line(cli, arguments, status):
    done = cli("odds", "luck", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (status, "", 1)
