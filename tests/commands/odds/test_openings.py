from fractions import Fraction

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.core.errors import UsageError

PUBLISHED = [
    *(0.69810735, 0.69810735, 0.40730113, 0.11649491, 0.01307478),
    *(0.40928948, 0.49064750, 0.80867336, 0.95669064),
]
# With shortness, North has 13 points, East 9, South 17 and West 3.
DEAL = "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 63.T865.T964.Q75"


def test_all_nine_are_exact_and_as_published():
    events = pbntools.openings()
    assert events["probability"].round(8).to_list() == PUBLISHED
    assert set(events["method"]) == {"exact"}


@pytest.mark.calibration
@pytest.mark.parametrize(("threshold", "count"), [(12, "length"), (11, "hcp")])
def test_other_rules_against_shuffled_packs(threshold, count):
    packs = np.random.default_rng(2).permuted(np.tile(np.arange(52), (100_000, 1)), axis=1)
    hands = packs.reshape(-1, 4, 13)
    points = (hands % 13 - 8).clip(min=0).sum(axis=2)
    if count == "length":
        points += sum(((hands // 13 == suit).sum(axis=2) - 4).clip(min=0) for suit in range(4))
    me, partner, lho, rho = (points >= threshold).T
    we, they = me | partner, lho | rho
    samples = [
        we,
        they,
        me,
        me & partner,
        ~we & ~they,
        we & they,
        partner[~me],
        they[~me],
        they[~we],
    ]
    exact = pbntools.openings(threshold=threshold, count=count)["probability"]
    for sample, p in zip(samples, exact, strict=True):
        assert abs(sample.mean() - p) < 4 * (p * (1 - p) / len(sample)) ** 0.5


def test_with_ten_points_somebody_must_open_and_with_one_a_side_may_fail():
    assert pbntools.openings(threshold=10, count="hcp")["probability"][4] == 0
    no_honour = np.prod([Fraction(36 - card, 52 - card) for card in range(26)])
    ours = pbntools.openings(threshold=1, count="hcp")["probability"][0]
    assert ours == pytest.approx(float(1 - no_honour), abs=1e-15)


@pytest.fixture
def records(tmp_path):
    tables = [f'[Deal "{DEAL}"]\n[{seat} "Ann Lee"]\n\n' for seat in ("East", "West")]
    (tmp_path / "two.pbn").write_text("".join(tables))
    return pbntools.read(tmp_path / "two.pbn")


def test_what_happened_in_one_deal_played_twice(records):
    south = pbntools.openings(records)
    assert south["probability"].to_list() == [1, 0, 1, 1, 0, 0, None, None, None]
    assert south.select("method", "deals", "records").unique().row(0) == ("observed", 1, 2)
    assert south["expected"].round(8).to_list() == PUBLISHED
    from_east = [0, 1, 0, 0, 0, 0, 0, 1, 1]
    assert pbntools.openings(records, seat="east")["probability"].to_list() == from_east
    assert pbntools.openings(records, player="lee")["probability"].to_list() == from_east


def test_a_side_that_never_gets_the_cards_is_marked():
    starved = pbntools.simulate(n=200, seed=1, where="hcp(north) + hcp(south) <= 20")
    ours = pbntools.openings(starved).row(0, named=True)
    assert ours["high"] < ours["expected"]
    assert ours["p_adjusted"] < 0.001


@pytest.mark.parametrize(
    "options",
    [{"threshold": 0}, {"threshold": "13"}, {"count": "zar"}, {"year": 2001}, {"seat": "S"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        pbntools.openings(**options)


def test_the_page_has_the_table_and_the_plot(cli):
    page = cli("odds", "openings", "--format", "html").out
    assert "69.81%" in page
    assert page.count("Nobody can open") == 3  # The table, and the plot at two widths.
    assert "Silverman" in page


def test_results_of_different_rules_are_not_shown_under_one_heading():
    mixed = pl.concat([pbntools.openings(), pbntools.openings(threshold=11, count="hcp")])
    assert "A hand opens with" not in pbntools.to_html(mixed)
