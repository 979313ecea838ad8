"""The yes-or-no form in which a network is told things."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Numbers = NDArray[np.integer]


def which(values: Numbers, kinds: int) -> Flags:
    """A flag for each kind. The value -1 raises none."""
    return np.eye(kinds + 1, kinds, dtype=bool).take(values, axis=0)


def at_least(values: Numbers, low: int, high: int) -> Flags:
    """A flag for each step from `low` to `high`."""
    steps = np.arange(high + 1)[:, None] >= np.arange(low, high + 1)
    return steps.take(values, axis=0, mode="clip")


def side_by_side(*groups: Flags | np.bool_) -> Flags:
    """Groups of flags as one row for each case."""
    return np.concatenate([np.reshape(group, (np.shape(group)[0], -1)) for group in groups], axis=1)
