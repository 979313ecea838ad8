"""The scales on which choices are ranked: IMPs, or matchpoints."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pbntools.analysis.intervals import Floats
from pbntools.bridge.scoring import Scores, imps


@dataclass(frozen=True)
class Scale:
    name: str
    swings: Callable[[Scores], Scores]  # What each difference in score is worth.
    close_enough: float  # The mean swing within which two choices are as good as each other.
    # What a choice must gain, on average, to outweigh experts' making another e times as often.
    worth_of_a_habit: float

    def merits(self, mean_swings: Floats, habits: Floats) -> Floats:
        """Weigh what some choices gain on the deals with how often experts make them."""
        with np.errstate(divide="ignore"):
            return np.asarray(mean_swings + self.worth_of_a_habit * np.log(habits))


def _points_of_a_top(difference: Scores) -> Scores:
    """Return the percentage points above average that a score earns against one other table."""
    return np.asarray(50 * np.sign(difference))


IMPS = Scale("IMPs", imps, close_enough=0.5, worth_of_a_habit=0.01)
MATCHPOINTS = Scale("matchpoints", _points_of_a_top, close_enough=2.5, worth_of_a_habit=0.2)
SCALES = {"imps": IMPS, "matchpoints": MATCHPOINTS}
