"""Solve declarer's choices at one trick as an integer programme, with SciPy's solver.

Each alternative has a variable that is 1 if declarer takes it. Each trick that can be lost on a
layout has a variable too, which is forced to 1 if any card of the defenders' leads to that loss.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import or_
from threading import Lock
from typing import NamedTuple

import numpy as np
import scipy

from pbntools.core.errors import RefusalError
from pbntools.exact.suit_play.search import TOO_HARD, Losses, lost_bits

MOST_BRANCHES = 2000  # The most nodes that the solver's branch and bound may visit.
_SCALE = 1e10  # The costs add up to this, so that the solver's tolerances are too small to matter.
# The solver's pool of threads belongs to the process.
_ONE_AT_A_TIME = Lock()

_Terms = dict[int, float]  # A sum of variables, each times a number.


class Alternative(NamedTuple):
    """One thing that declarer can do, with the choices that it leaves for later in the trick."""

    lost: Losses  # These are lost whatever is chosen later.
    choices: Sequence["Choice"] = ()  # There is one for each card of the next defender's.


Choice = Sequence[Alternative]  # Declarer must take exactly one of these.


def minimise_cost(first_card: Alternative, costs: Sequence[int]) -> Losses:
    """Return the losses of the strategy that costs least, given the cost of each bit."""
    if not first_card.choices:
        return first_card.lost
    programme, whole = _Programme(), sum(costs)
    cost: _Terms = defaultdict(float)
    for bit, variable in programme.add(first_card, 0).items():
        cost[variable] += costs[bit] / whole * _SCALE
    programme.require({0: 1}, 1, 1)
    return programme.solved(cost)


class _Programme:
    def __init__(self) -> None:
        self._variables = 0
        self._alternatives: dict[int, Losses] = {}  # By variable.
        self._rows: list[tuple[_Terms, float, float]] = []

    def _variable(self) -> int:
        self._variables += 1
        return self._variables - 1

    def require(self, terms: _Terms, low: float, high: float) -> None:
        self._rows.append((terms, low, high))

    def add(self, alternative: Alternative, already_lost: Losses) -> dict[int, int]:
        """Add an alternative, and return the variable for each bit that it can lose.

        The first variable that this makes is the one that says whether the alternative is taken.
        """
        taken = self._variable()
        self._alternatives[taken] = alternative.lost
        losing = dict.fromkeys(lost_bits(alternative.lost & ~already_lost), taken)
        for choice in alternative.choices:
            one_of, causes = {taken: -1.0}, defaultdict[int, _Terms](dict)
            for inner in choice:
                one_of[self._variables] = 1
                for bit, variable in self.add(inner, alternative.lost).items():
                    causes[bit][variable] = 1
            self.require(one_of, 0, 0)
            for bit, terms in causes.items():
                if bit not in losing:
                    losing[bit] = self._variable()
                self.require(terms | {losing[bit]: -1}, -np.inf, 0)
        return losing

    def solved(self, cost: _Terms) -> Losses:
        terms, low, high = zip(*self._rows, strict=True)
        starts = np.cumsum([0, *map(len, terms)], dtype=np.int32)  # As older SciPy requires.
        values = [value for row in terms for value in row.values()]
        matrix = scipy.sparse.csr_array((values, np.array([*chain(*terms)], np.int32), starts))
        variables = range(matrix.shape[1])
        with _ONE_AT_A_TIME:
            solution = scipy.optimize.milp(
                [cost.get(variable, 0) for variable in variables],
                integrality=np.isin(variables, list(self._alternatives)).astype(int),
                bounds=scipy.optimize.Bounds(0, 1),
                constraints=scipy.optimize.LinearConstraint(matrix, low, high),
                options={"mip_rel_gap": 0, "node_limit": MOST_BRANCHES},
            )
        if not solution.success or solution.x is None:
            raise RefusalError(TOO_HARD)
        taken = solution.x > 0.5
        return reduce(
            or_, (lost for variable, lost in self._alternatives.items() if taken[variable])
        )
