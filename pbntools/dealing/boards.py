"""The dealer and vulnerability that are printed on duplicate boards."""

import numpy as np
from numpy.typing import NDArray


def board_settings(numbers: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For board numbers, indexes into `SEATS` and into `VULNERABILITIES`."""
    earlier = numbers.astype(np.int64) - 1
    # The vulnerability moves on one step more after every fourth board.
    return earlier % 4, (earlier + earlier // 4) % 4
