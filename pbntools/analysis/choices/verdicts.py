"""Which choice is best, and how each of the others stands against it."""

from collections.abc import Callable

import numpy as np
import scipy

from pbntools.analysis.choices.scales import IMPS, Scale
from pbntools.analysis.intervals import ALPHA, Floats
from pbntools.bridge.scoring import Scores

BEST, AS_GOOD, UNDECIDED, WORSE = "best", "as good", "undecided", "worse"
# The model's odds cannot be trusted to part choices by less than this share of `close_enough`.
_TOO_FINE = 0.1

# The shares of wealth to bet. Small ones suit a narrow lead, and large ones choices that often tie.
_STAKES = np.array([0.15, 0.4, 0.7, 0.98])

# A test says whether the mean of some swings is above a bound, at a given risk of error.
Test = Callable[[Scores, float, float], bool]


def best_choice(scores: Scores, scale: Scale = IMPS, weights: Floats | None = None) -> int:
    """Return the column of `scores`, by (deal, choice), that does best against its best rival."""
    worst = [-mean_swings(scores, own, scale, weights).max() for own in range(scores.shape[1])]
    return int(np.lexsort((-np.average(scores, 0, weights), np.negative(worst)))[0])


def mean_swings(scores: Scores, against: int, scale: Scale, weights: Floats | None) -> Floats:
    """Return what each choice gains on one of them, on average."""
    return np.asarray(np.average(scale.swings(scores - scores[:, [against]]), 0, weights))


def verdicts(scores: Scores, is_above: Test, scale: Scale = IMPS) -> list[str]:
    """Return a verdict on each choice.

    To be wrongly named the best, a choice must pass its test against the true best. So the
    Bonferroni correction is for the number of choices, and not of their pairs.
    """
    best, risk = best_choice(scores, scale), ALPHA / max(scores.shape[1], 2)

    def verdict(rival: Scores) -> str:
        swings = scale.swings(scores[:, best] - rival)
        if is_above(swings, 0, risk):
            return WORSE
        is_close = all(is_above(sign * swings, -scale.close_enough, risk) for sign in (1, -1))
        return AS_GOOD if is_close else UNDECIDED

    others = [verdict(rival) for choice, rival in enumerate(scores.T) if choice != best]
    own = next((word for word in (UNDECIDED, AS_GOOD) if word in others), BEST)
    return [*others[:best], own, *others[best:]]


def exact_verdicts(scores: Scores, scale: Scale, weights: Floats | None = None) -> list[str]:
    """Return the verdicts where the deals are all that there can be, so that no test is needed."""
    best = best_choice(scores, scale, weights)
    least = 0 if weights is None else _TOO_FINE * scale.close_enough
    others = [WORSE if s < -least else AS_GOOD for s in mean_swings(scores, best, scale, weights)]
    others[best] = BEST if others.count(AS_GOOD) == 1 else AS_GOOD
    return others


def sequential_test(largest: int, swings: Scores, bound: float, risk: float) -> bool:
    """Test the mean of swings of at most `largest`, validly however often the test is made.

    Bet on each deal that its swing beats the bound. If the mean does not, the bets are no better
    than fair, and by Ville's inequality the wealth ever grows 1/risk-fold with at most that chance.
    """
    returns = 1 + _STAKES[:, None] * (swings - bound) / (largest + bound)
    log_wealth = np.log(returns).sum(axis=1)
    return bool(np.logaddexp.reduce(log_wealth) >= np.log(len(_STAKES) / risk))


def fixed_sample_test(largest: int, swings: Scores, bound: float, risk: float) -> bool:
    """Make a one-sided t-test, for a number of deals that was fixed beforehand."""
    return bool(swings.mean() - margin(swings, largest / 2, 2 * risk) > bound)


def margin(values: Scores | Floats, typical: float, alpha: float) -> Floats:
    """Return half the width of Student's interval for the mean of each column.

    A `typical` departure each way is added, as a rare swing may not have come up yet.
    """
    count = len(values)
    squares = ((values - values.mean(axis=0)) ** 2).sum(axis=0) + 2 * typical**2
    return np.asarray(scipy.special.stdtrit(count + 1, 1 - alpha / 2) * np.sqrt(squares) / count)
