import numpy as np
import pytest
from scipy import stats

from pbntools.analysis.intervals import ClusterSums, effective_size, holm, interval, p_value


@pytest.mark.parametrize(("hits", "cases"), [(0, 20), (1, 20), (7, 20), (20, 20), (355, 1000)])
def test_intervals_and_tails_are_the_exact_binomial_ones(hits, cases):
    exact = stats.binomtest(hits, cases).proportion_ci(method="exact")
    assert interval(hits / cases, cases) == pytest.approx(tuple(exact))
    smaller = min(stats.binom.cdf(hits, cases, 0.3), stats.binom.sf(hits - 1, cases, 0.3))
    assert p_value(hits / cases, cases, 0.3) == pytest.approx(min(1, 2 * smaller))


def test_holm_by_hand():
    adjusted = holm([0.04, 0.01, np.nan, 0.03, 0.9])
    assert adjusted == pytest.approx([0.09, 0.04, np.nan, 0.09, 0.9], nan_ok=True)


@pytest.mark.parametrize("count", [50, 25_000])
def test_replaying_deals_adds_nothing(count):
    deals = np.arange(count)
    assert effective_size(deals, deals % 3) == pytest.approx(count)
    assert effective_size(np.tile(deals, 20), np.tile(deals % 3, 20)) == pytest.approx(count)


def test_cases_that_all_agree_are_worth_their_deals():
    assert effective_size(np.repeat([1, 2, 3], 20), np.zeros(60, dtype=bool)) == pytest.approx(3)


def test_the_size_gives_the_true_variance_when_cases_partly_agree():
    rng = np.random.default_rng(1)
    deals = np.repeat(np.arange(200), rng.integers(1, 12, 200))
    samples = [rng.random(len(deals)) < rng.random(200)[deals] for _ in range(1500)]
    size = np.mean([effective_size(deals, sample) for sample in samples[:100]])
    assert 0.25 / size == pytest.approx(np.var([s.mean() for s in samples]), rel=0.1)


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("deals", "chance", "least"), [(15, 0.5, 0.94), (300, 0.3, 0.94), (60, 0.05, 0.91)]
)
def test_a_clustered_share_covers_its_chance(deals, chance, least):
    rng, studies = np.random.default_rng(1), 2000
    cases = rng.integers(1, 40, (studies, deals)).astype(float)
    # Each deal has a chance of its own, so that its cases tend to agree.
    hits = rng.binomial(cases.astype(int), rng.beta(chance, 1 - chance, cases.shape)).astype(float)
    terms = cases > 0, hits, cases, hits**2, hits * cases, cases**2
    _, low, high = ClusterSums(*(term.sum(axis=1, dtype=float) for term in terms)).share()
    assert least <= np.mean((low <= chance) & (chance <= high)) <= 0.995
