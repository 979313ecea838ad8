"""The model at the table: the chance of each call, and whole auctions drawn by those chances."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.auction import AFTER, IS_OVER, LONGEST_AUCTION
from pbntools.bridge.boards import as_seen_by, is_vulnerable
from pbntools.bridge.calls import CALLS, NO_CALL, PASS, Calls
from pbntools.bridge.cards import LENGTH, Holdings, points
from pbntools.bridge.seats import EAST_WEST, clockwise, side
from pbntools.core.errors import UsageError
from pbntools.core.output import PathLike
from pbntools.models.features import Tables
from pbntools.models.file import load
from pbntools.models.flags import Flags, Numbers
from pbntools.models.honours import CLEAR_CUT, honour_features
from pbntools.models.model import Model
from pbntools.models.network import BATCH, Floats, chances
from pbntools.models.styles import NATURAL, UNKNOWN

NEVER = "never"
SYSTEMS = {"natural": NATURAL, "any": UNKNOWN}
MOST_AGGRESSION = 10


@dataclass(frozen=True)
class Bidder:
    """Bids all four hands. The opponents' aggression can be changed."""

    model: Model
    style: int
    aggression: float  # Added to the log odds of every call but a pass. Never is minus infinity.
    opponents: int = EAST_WEST

    @classmethod
    def checked(cls, *, aggression: float | str, system: str, model: PathLike | None) -> Self:
        """From the options as a user gave them."""
        if not isinstance(system, str) or system not in SYSTEMS:
            raise UsageError(f"The system must be 'natural' or 'any', not {system!r}.")
        if aggression == NEVER:
            shift = -math.inf
        elif isinstance(aggression, Real) and abs(float(aggression)) <= MOST_AGGRESSION:
            shift = float(aggression)
        else:
            raise UsageError(
                f"Aggression must be a number from -{MOST_AGGRESSION} to {MOST_AGGRESSION}, "
                f"or '{NEVER}', not {aggression!r}."
            )
        return cls(load(model), SYSTEMS[system], shift)

    @property
    def opponents_never_act(self) -> bool:
        return self.aggression == -math.inf

    @property
    def aggression_name(self) -> str:
        return NEVER if self.opponents_never_act else f"{self.aggression + 0:g}"

    @property
    def in_words(self) -> str:
        system = next(name for name, style in SYSTEMS.items() if style == self.style)
        return f"system {system}" + f", aggression {self.aggression_name}" * bool(self.aggression)

    def initial_states(self, dealers: Numbers, vulnerabilities: Numbers) -> tuple[Tables, Numbers]:
        """The different tables that there are before the first call, and which each board is at."""
        seen, at = np.unique(as_seen_by(vulnerabilities, dealers), return_inverse=True)
        by_side = is_vulnerable(seen[:, None], np.arange(2))
        return Tables.start(by_side, np.array(self.style)), at

    def chances(self, tables: Tables, at: Numbers, seats: Numbers, hands: Holdings) -> Floats:
        """By (hand, call), for hands in order of the table that they are `at`."""
        odds = self.by_shape_and_points(tables, at, seats, LENGTH[hands], points(hands))
        if self.model.honours and len(close := np.flatnonzero(odds.max(axis=1) < CLEAR_CUT)):
            odds[close] = self.with_honours(odds[close], tables, at[close], hands[close])
        return odds

    def with_honours(self, odds: Floats, tables: Tables, at: Numbers, hands: Holdings) -> Floats:
        """The chances of calls that are not clear-cut, from those by shape and points."""
        assert self.model.honours is not None
        seen = honour_features(tables, hands, at)
        scores = self.model.honours.scores(seen, tables.auction_features(), at)
        odds = odds * np.exp(scores.clip(-20, 20, out=scores), out=scores)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def by_shape_and_points(
        self, tables: Tables, at: Numbers, seats: Numbers, lengths: Numbers, hcp: Numbers
    ) -> Floats:
        """As `chances`, for hands whose honours may lie anywhere."""
        hands = tables.hand_features(lengths, hcp, at)
        scores = self.model.calls.scores(hands, tables.auction_features(), at)
        allowed = np.asfortranarray(tables.legal).T.take(at, axis=1).T  # Laid out as scores are.
        opponent = side(seats) == self.opponents
        if self.opponents_never_act:
            allowed[:, PASS + 1 :] &= ~opponent[:, None]
        else:
            scores[:, PASS] -= self.aggression * opponent
        return chances(scores, allowed)

    def table_after(self, dealer: int, vulnerability: int, calls: Sequence[int]) -> Tables:
        table, _ = self.initial_states(np.array([dealer]), np.array([vulnerability]))
        for call in calls:
            table.call(np.array([call]))
        return table

    def bid_out(
        self,
        deals: Holdings,
        seats: Numbers,
        tables: Tables,
        at: Numbers,
        rng: np.random.Generator,
        wanted: Callable[[int], Flags] | None = None,
    ) -> tuple[Calls, Flags]:
        """The calls from here to the end, `seats` to call first, and which deals got there.

        A deal is abandoned at its first call that is not among those `wanted` at that turn.
        """
        # A seed for each deal, so that its auction is the same however the deals are shared out.
        seeds = rng.integers(1 << 64, size=len(deals), dtype=np.uint64)
        auctions = np.full((len(deals), LONGEST_AUCTION), NO_CALL, dtype=np.int8)
        finished = np.zeros(len(deals), dtype=bool)

        def bid_share(rows: Numbers) -> int:
            calls, finished[rows] = self._bid_on(
                deals[rows], seats[rows], tables, at[rows], seeds[rows], wanted
            )
            auctions[rows, : calls.shape[1]] = calls
            return int(calls.shape[1])

        shares = np.array_split(at.argsort(kind="stable"), _threads(len(deals)))
        with ThreadPoolExecutor(len(shares)) as pool:
            longest = max(pool.map(bid_share, shares))
        return auctions[:, :longest], finished

    def _bid_on(
        self,
        deals: Holdings,
        seats: Numbers,
        tables: Tables,
        at: Numbers,
        seeds: NDArray[np.uint64],
        wanted: Callable[[int], Flags] | None,
    ) -> tuple[Calls, Flags]:
        """Deals that have been bid alike so far share a table, which saves much of the work."""
        finished = np.zeros(len(deals), dtype=bool)
        live = np.arange(len(deals))
        turns: list[Calls] = []
        while len(live):
            turn = len(turns)
            seat = clockwise(seats[live], turn)
            odds = self.chances(tables, at, seat, deals[live, seat])
            calls = _draw(odds, _uniform(seeds[live], turn))
            turns.append(np.full(len(deals), NO_CALL, dtype=np.int8))
            turns[turn][live] = calls

            kept = wanted(turn)[calls] if wanted else np.ones(len(live), dtype=bool)
            over = IS_OVER[AFTER[tables.state[at], calls]]
            finished[live[kept & over]] = True
            going = kept & ~over
            steps, at = np.unique(at[going] * len(CALLS) + calls[going], return_inverse=True)
            tables = tables.only(steps // len(CALLS))
            tables.call(steps % len(CALLS))
            order = at.argsort(kind="stable")
            live, at = live[going][order], at[order]
        return np.array(turns, dtype=np.int8).reshape(len(turns), len(deals)).T, finished


def _threads(deals: int) -> int:
    """Threads save a third of the time on two cores, unless numpy's matrix library has its own."""
    pay = deals > 4 * BATCH and os.environ.get("OPENBLAS_NUM_THREADS") == "1"
    return min(os.cpu_count() or 1, 4) if pay else 1


def _uniform(seeds: NDArray[np.uint64], turn: int) -> NDArray[np.float64]:
    """A uniform number below 1 for each seed at this turn: Steele, Lea and Flood's SplitMix."""
    bits = seeds + np.uint64(turn * 0x9E3779B97F4A7C15 % (1 << 64))
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(multiplier)
    return np.asarray((bits >> np.uint64(12)) / (1 << 52))


def _draw(odds: Floats, uniform: NDArray[np.float64]) -> Calls:
    """A call for each row. One with no chance has a step of no height, and cannot be drawn."""
    steps = odds.T.cumsum(axis=0, dtype=np.float64)
    return np.asarray((steps <= uniform * steps[-1]).sum(axis=0, dtype=np.int8))
