import numpy as np
import pytest

from pbntools.dealing.sampler import RejectionSampler


@pytest.mark.parametrize("lost", [0.01, 0.002])
def test_what_is_kept_is_in_proportion_to_weight(lost):
    """A normal weighted by its own exponential is a normal with a mean of 1."""
    rng = np.random.default_rng(1)
    thinning, values = RejectionSampler(lost, rng), rng.normal(size=(20, 50_000))
    kept = np.concatenate([batch[thinning.kept(np.exp(batch))] for batch in values])
    assert (kept > 1).mean() == pytest.approx(0.5, abs=lost + 2 / len(kept) ** 0.5)
    assert len(kept) > 20_000


def test_a_few_weights_do_not_settle_it():
    thinning = RejectionSampler(0.01, np.random.default_rng(1))
    thinning.kept(np.ones(3))
    assert not thinning.is_settled
