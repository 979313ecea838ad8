"""Declarer's choices at one trick as an integer programme, for SciPy's solver.

Each option has a variable that is 1 if it is taken. Another variable says whether some trick is
then lost, which it is if any card of the defenders' leads to losing it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import or_
from threading import Lock
from typing import NamedTuple

import numpy as np
import scipy

from pbntools.core.errors import RefusalError
from pbntools.exact.suit_play.search import TOO_HARD, Losses

MOST_BRANCHES = 2000  # Of the solver's search.
_SCALE = 1e10  # The sum of the prices, so that its tolerances are far below any that matters.
# The solver's pool of threads belongs to the process.
_ONE_AT_A_TIME = Lock()

_Terms = dict[int, float]  # A sum of variables, each times a number.


class Option(NamedTuple):
    lost: Losses  # Whatever else is chosen.
    choices: Sequence["Choice"] = ()  # One for each card of the next defender's.


Choice = Sequence[Option]


def bits(losses: Losses) -> Iterator[int]:
    while losses:
        yield (bit := losses.bit_length() - 1)
        losses ^= 1 << bit


def cheapest(opening: Option, prices: Sequence[int]) -> Losses:
    """The losses that cost least."""
    if not opening.choices:
        return opening.lost
    programme, whole = _Programme(), sum(prices)
    cost: _Terms = defaultdict(float)
    for bit, variable in programme.add(opening, 0).items():
        cost[variable] += prices[bit] / whole * _SCALE
    programme.require({0: 1}, 1, 1)
    return programme.solved(cost)


class _Programme:
    def __init__(self) -> None:
        self._variables = 0
        self._options: dict[int, Losses] = {}  # By variable.
        self._rows: list[tuple[_Terms, float, float]] = []

    def _variable(self) -> int:
        self._variables += 1
        return self._variables - 1

    def require(self, terms: _Terms, low: float, high: float) -> None:
        self._rows.append((terms, low, high))

    def add(self, option: Option, anyway: Losses) -> dict[int, int]:
        """For each trick that it can lose, the variable that says so. Its own is the next."""
        taken = self._variable()
        self._options[taken] = option.lost
        losing = dict.fromkeys(bits(option.lost & ~anyway), taken)
        for choice in option.choices:
            one_of, ways = {taken: -1.0}, defaultdict[int, _Terms](dict)
            for inner in choice:
                one_of[self._variables] = 1
                for bit, variable in self.add(inner, option.lost).items():
                    ways[bit][variable] = 1
            self.require(one_of, 0, 0)
            for bit, terms in ways.items():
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
                integrality=np.isin(variables, list(self._options)).astype(int),
                bounds=scipy.optimize.Bounds(0, 1),
                constraints=scipy.optimize.LinearConstraint(matrix, low, high),
                options={"mip_rel_gap": 0, "node_limit": MOST_BRANCHES},
            )
        if not solution.success or solution.x is None:
            raise RefusalError(TOO_HARD)
        taken = solution.x > 0.5
        return reduce(or_, (lost for variable, lost in self._options.items() if taken[variable]))
