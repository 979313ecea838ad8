import numpy as np
import pytest

from pbntools.bidding.network import Network, chances


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    network = Network.untrained(10, rng, hidden=(8, 8))
    network.weights = [weights.astype(float) for weights in network.weights]
    network.biases = [rng.normal(size=biases.shape) for biases in network.biases]
    features, legal = rng.random((30, 10)) < 0.5, rng.random((30, 38)) < 0.7
    made = legal.argmax(axis=1)

    def loss():
        return -np.log(chances(network.layers(features)[-1], legal)[np.arange(30), made]).mean()

    gradients = network.gradients(features, legal, made)
    for parameter, gradient in zip(network.weights + network.biases, gradients, strict=True):
        before, nudge = loss(), 1e-7 * rng.normal(size=parameter.shape)
        parameter += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_a_call_that_is_not_allowed_has_no_chance_whatever_its_score():
    scores = np.array([[0, 500, np.log(3)]], dtype=np.float32)
    odds = chances(scores, np.array([[True, False, True]]))[0]
    assert odds[1] == 0
    assert odds == pytest.approx([0.25, 0, 0.75])
