"""Vulnerability, and what is printed on duplicate boards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.seats import NORTH, Seats, clockwise, side

Vulnerabilities = NDArray[Any]

VULNERABILITIES = ("None", "NS", "EW", "All")
# The same as North-South see it.
WHO_IS_VULNERABLE = ("none", "we", "they", "both")
BY_COMPASS = ("NS", "EW")  # These two mean the same whoever "we" are.

_IS_VULNERABLE = np.array([[False, False], [True, False], [False, True], [True, True]])
_AS_SEEN_BY = np.array([[0, 1, 2, 3, -1], [0, 2, 1, 3, -1]], dtype=np.int8)


def is_vulnerable(vulnerabilities: Vulnerabilities, seats: Seats) -> NDArray[np.bool_]:
    return np.asarray(_IS_VULNERABLE[vulnerabilities, side(seats)])


def as_seen_by(vulnerabilities: Vulnerabilities, seats: Seats) -> Vulnerabilities:
    """Return indexes into `WHO_IS_VULNERABLE`, where "we" are these players' sides. -1 stays -1."""
    return np.asarray(_AS_SEEN_BY[side(seats), vulnerabilities])


def board_settings(numbers: NDArray[np.integer]) -> tuple[Seats, Vulnerabilities]:
    """Return the dealers and vulnerabilities of board numbers, by Law 2."""
    earlier = numbers.astype(np.int64) - 1
    # The vulnerability moves on one step more after every fourth board.
    return clockwise(earlier, NORTH), (earlier + earlier // 4) % len(VULNERABILITIES)
