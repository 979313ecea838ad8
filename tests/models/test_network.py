import numpy as np
import pytest

from pbntools.models.network import Examples, Network, masked_softmax


@pytest.mark.parametrize("rows", [1, 4])
def test_gradients_match_finite_differences(rows):
    rng = np.random.default_rng(1)
    network = Network.untrained((10, 8, 8, 13), rng)
    network.weights = [weights.astype(float) for weights in network.weights]
    network.biases = [rng.normal(size=biases.shape) for biases in network.biases]
    features, allowed = rng.random((30, rows, 10)) < 0.5, rng.random((30, rows * 13)) < 0.7
    examples = Examples(features, allowed, allowed.argmax(axis=1), rng.normal(size=allowed.shape))

    def loss():
        return -np.log(network.chances(examples)[np.arange(30), examples.made]).mean()

    gradients = network.gradients(examples)
    for parameter, gradient in zip(network.weights + network.biases, gradients, strict=True):
        before, nudge = loss(), 1e-7 * rng.normal(size=parameter.shape)
        parameter += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_a_call_that_is_not_allowed_has_no_chance_whatever_its_score():
    scores = np.array([[0, 500, np.log(3)]], dtype=np.float32)
    odds = masked_softmax(scores, np.array([[True, False, True]]))[0]
    assert odds[1] == 0
    assert odds == pytest.approx([0.25, 0, 0.75])
