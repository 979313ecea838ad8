from math import comb, prod

import numpy as np
import pytest

from pbntools.bridge.cards import HCP, LENGTH
from pbntools.core.seeds import generator
from pbntools.dealing.dealer import deal
from pbntools.exact.hands import SHAPES, cell_index, hand_counts, shape_index


def test_each_shape_has_its_binomial_count():
    expected = [prod(comb(13, length) for length in shape) for shape in SHAPES.tolist()]
    assert hand_counts().sum(axis=1).tolist() == expected
    assert (len(expected), sum(expected)) == (560, 635_013_559_600)


def test_point_counts():
    by_hcp = hand_counts().sum(axis=0)
    assert (by_hcp[0], by_hcp[37]) == (comb(36, 13), 4)
    assert by_hcp[10] / comb(52, 13) == pytest.approx(0.094051, abs=5e-7)


def test_a_hand_finds_its_own_cell():
    hands = deal(500, generator(1))
    shapes, hcp = np.divmod(cell_index(hands), 38)
    assert (SHAPES[shapes] == LENGTH[hands]).all() and (hcp == HCP[hands].sum(axis=2)).all()
    assert (shape_index(LENGTH[hands]) == shapes).all()
