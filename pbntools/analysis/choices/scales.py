"""The scales on which choices are ranked: IMPs, or matchpoints."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pbntools.bridge.scoring import Scores, imps


@dataclass(frozen=True)
class Scale:
    name: str
    swings: Callable[[Scores], Scores]  # What each difference in score is worth.
    close_enough: float  # The mean swing within which two choices are as good as each other.


def _points_of_a_top(difference: Scores) -> Scores:
    """Return the percentage points above average that a score earns against one other table."""
    return np.asarray(50 * np.sign(difference))


IMPS = Scale("IMPs", imps, close_enough=0.5)
MATCHPOINTS = Scale("matchpoints", _points_of_a_top, close_enough=2.5)
SCALES = {"imps": IMPS, "matchpoints": MATCHPOINTS}
