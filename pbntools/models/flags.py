"""Encode numbers as the true-or-false features that the networks take."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Numbers = NDArray[np.integer]


def one_hot(values: Numbers, categories: int) -> Flags:
    """Return a flag for each of the `categories` of value. The value -1 sets none of them."""
    return np.eye(categories + 1, categories, dtype=bool).take(values, axis=0)


def at_least(values: Numbers, low: int, high: int) -> Flags:
    """Return whether each value reaches each number from `low` to `high`: a thermometer code."""
    steps = np.arange(high + 1)[:, None] >= np.arange(low, high + 1)
    return steps.take(values, axis=0, mode="clip")


def side_by_side(*groups: Flags | np.bool_) -> Flags:
    """Join groups of flags into one row for each example."""
    return np.concatenate([np.reshape(group, (np.shape(group)[0], -1)) for group in groups], axis=1)
