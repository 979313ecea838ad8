"""The ways in which a table can come to bid a pattern, and the hands that bid each of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pbntools.bidding.bidder import Bidder
from pbntools.bidding.features import MOST_HCP, Flags, Tables
from pbntools.bridge.calls import CALLS, FIRST_BID, PASS
from pbntools.bridge.seats import EAST, NORTH, clockwise, side
from pbntools.dealing.four_hands import WEIGHTS
from pbntools.exact.hands import POINT_COUNTS, SHAPES, hand_counts
from pbntools.query.patterns import ANY_CALL, UNCONTESTED, Pattern

PASSED_OUT = 5  # As a position: the opening that never comes.
# Each route costs time and memory to prepare. Past this many, it is cheaper to let the model
# bid on and to discard the tables that stray.
MOST_ROUTES = 40

_PASS = frozenset({PASS})
_BIDS = frozenset(range(FIRST_BID, len(CALLS)))


@dataclass(frozen=True)
class Plan:
    """A pattern laid out from one dealer, so that its side is North-South."""

    dealer: int
    scripts: tuple[tuple[frozenset[int], ...], ...]  # The calls allowed at each turn. Any will do.
    written: int  # The turns that the pattern spells out.
    afterwards: tuple[frozenset[int], frozenset[int]]  # What each side is then allowed.

    def allowed(self, turn: int, so_far: tuple[int, ...] = ()) -> Flags:
        """By call, whether it can come at this turn of an auction that began `so_far`."""
        allowed = np.zeros(len(CALLS), dtype=bool)
        for script in self._fitting(so_far):
            beyond = self.afterwards[side(clockwise(self.dealer, turn))]
            allowed[list(script[turn] if turn < len(script) else beyond)] = True
        return allowed

    def can_end(self, calls: tuple[int, ...]) -> bool:
        return any(len(script) <= len(calls) for script in self._fitting(calls))

    def _fitting(self, calls: tuple[int, ...]) -> Iterator[tuple[frozenset[int], ...]]:
        return (s for s in self.scripts if all(c in ok for c, ok in zip(calls, s, strict=False)))


def plans(pattern: Pattern, position: int, *, opponents_act: bool = True) -> list[Plan]:
    """None if the pattern cannot be opened in this position; seldom more than one."""
    theirs_at_most = ANY_CALL if opponents_act else _PASS
    ending = pattern.ending
    if pattern.keyword:
        ending = "silent" if pattern.keyword == UNCONTESTED else "open"
    afterwards = (
        _PASS if ending == "closed" else ANY_CALL,
        theirs_at_most if ending == "open" else _PASS,
    )
    opening = ((_PASS,) * (position - 1) + (_BIDS,))[:4]
    readings = [reading.calls for reading in pattern.readings] if pattern.turns else [(_BIDS,)]

    found = []
    for dealer in (NORTH, EAST):
        scripts = set()
        for passes in range(side(clockwise(dealer, not pattern.we_start)), 4, 2):
            for calls in readings:
                script = [_PASS] * passes + list(calls)
                script += [
                    afterwards[side(clockwise(dealer, t))] for t in range(len(script), len(opening))
                ]
                for turn, required in enumerate(opening):
                    script[turn] &= required
                for turn in range(1 - dealer, len(script), 2):
                    script[turn] &= theirs_at_most
                if all(script):
                    scripts.add(tuple(script))
        if scripts:
            written = max(map(len, scripts)) - (not pattern.turns)
            found.append(Plan(dealer, tuple(scripts), written, afterwards))
    return found


@dataclass(frozen=True)
class Route:
    """An auction, whole or begun, and by (seat, shape, HCP) the chance of making one's calls."""

    calls: tuple[int, ...]
    table: Tables
    weights: NDArray[np.float64]


def first_route(plan: Plan, vulnerability: int, bidder: Bidder) -> Route:
    """The auction before its first call."""
    table, _ = bidder.sit_down(np.array([plan.dealer]), np.array([vulnerability]))
    return Route((), table, np.ones(WEIGHTS))


def routes(start: Route, plan: Plan, bidder: Bidder) -> list[Route]:
    """Every auction that follows the plan begins with just one of these."""
    going = [start]
    ended: list[Route] = []
    while going:
        turn = len(going[0].calls)
        choices = [np.flatnonzero(plan.allowed(turn, r.calls) & r.table.legal[0]) for r in going]
        count = sum(map(len, choices))
        if len(ended) + count > MOST_ROUTES or (turn >= plan.written and count > len(going)):
            break
        seat = clockwise(plan.dealer, turn)
        longer = [
            onward
            for route, calls in zip(going, choices, strict=True)
            for onward in _continue(route, seat, calls, bidder)
        ]
        ended += [r for r in longer if r.table.finished[0] and plan.can_end(r.calls)]
        going = [r for r in longer if not r.table.finished[0]]
    return ended + going


def _continue(route: Route, seat: int, calls: NDArray[np.intp], bidder: Bidder) -> Iterator[Route]:
    if not len(calls):
        return
    lengths, hcp, kinds = _kinds_of_hand()
    chances = bidder.chances(route.table, np.zeros_like(hcp), np.array([seat]), lengths, hcp)
    for call in calls.tolist():
        table, weights = route.table.only(np.array([0])), route.weights.copy()
        table.call(np.array([call]))
        weights[seat] *= chances[:, call][kinds]
        yield Route((*route.calls, call), table, weights)


@cache
def _kinds_of_hand() -> tuple[NDArray[np.int8], NDArray[np.intp], NDArray[np.intp]]:
    """The lengths and HCP of each hand that the model tells apart, and its row by (shape, HCP)."""
    shapes, hcp = np.nonzero(hand_counts())
    cells, rows = np.unique(shapes * POINT_COUNTS + np.minimum(hcp, MOST_HCP), return_inverse=True)
    kinds = np.zeros(hand_counts().shape, dtype=np.intp)
    kinds[shapes, hcp] = rows
    return SHAPES[cells // POINT_COUNTS], cells % POINT_COUNTS, kinds
