"""The model at the table: the chance of each call, and whole auctions drawn by those chances."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.calls import CALLS, NO_CALL, PASS, Calls
from pbntools.cards import HCP, LENGTH, Holdings
from pbntools.dealing.model.file import Model, load
from pbntools.dealing.model.network import Floats, chances
from pbntools.dealing.model.styles import NATURAL, UNKNOWN, Numbers
from pbntools.dealing.model.tables import Facts, Tables
from pbntools.errors import UsageError
from pbntools.output import PathLike

NEVER = "never"
SYSTEMS = {"natural": NATURAL, "any": UNKNOWN}
MOST_AGGRESSION = 10


@dataclass(frozen=True)
class Bidder:
    """Bids all four hands. East-West are the opponents, whose aggression can be changed."""

    model: Model
    style: int
    aggression: float  # Added to the log odds of every call but a pass. Never is minus infinity.
    threads: int = 1  # More pay only if numpy's matrix library is not using threads of its own.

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

    def sit_down(self, dealers: Numbers, vulnerabilities: Numbers) -> tuple[Tables, Numbers]:
        """The different tables that there are before the first call, and which each board is at."""
        sides = (dealers[:, None] + np.arange(2)) % 2
        kinds, at = np.unique((vulnerabilities[:, None] >> sides & 1) @ [1, 2], return_inverse=True)
        return Tables.start(kinds[:, None] & [1, 2] > 0, np.array(self.style)), at

    def chances(
        self, tables: Tables, at: Numbers, seats: Numbers, lengths: Numbers, hcp: Numbers
    ) -> Floats:
        """By (hand, call), for hands in order of the table that they are `at`."""
        hands = tables.hand_facts(lengths, hcp, at)
        scores = self.model.network.scores(hands, tables.auction_facts(), at)
        allowed, opponent = np.asfortranarray(tables.legal()).T.take(at, axis=1).T, seats % 2 == 1
        if self.opponents_never_act:
            allowed[:, PASS + 1 :] &= ~opponent[:, None]
        else:
            scores[:, PASS] -= self.aggression * opponent
        return chances(scores, allowed)

    def bid_out(
        self,
        deals: Holdings,
        seats: Numbers,
        tables: Tables,
        at: Numbers,
        rng: np.random.Generator,
        wanted: Callable[[int], Facts] | None = None,
    ) -> tuple[Calls, Facts]:
        """The calls from here to the end, `seats` to call first, and which deals got there.

        A deal is abandoned at its first call that is not among those `wanted` at that turn.
        """
        # A ticket for each deal, so that its auction is the same however the deals are batched.
        tickets = rng.integers(1 << 64, size=len(deals), dtype=np.uint64)

        def bid_share(rows: Numbers) -> tuple[Calls, Facts]:
            return self._bid_on(deals[rows], seats[rows], tables, at[rows], tickets[rows], wanted)

        shares = np.array_split(at.argsort(kind="stable"), self.threads)
        with ThreadPoolExecutor(self.threads) as pool:
            results = list(pool.map(bid_share, shares))
        longest = max(calls.shape[1] for calls, _ in results)
        auctions = np.full((len(deals), longest), NO_CALL, dtype=np.int8)
        finished = np.zeros(len(deals), dtype=bool)
        for rows, (calls, ended) in zip(shares, results, strict=True):
            auctions[rows, : calls.shape[1]], finished[rows] = calls, ended
        return auctions, finished

    def _bid_on(
        self,
        deals: Holdings,
        seats: Numbers,
        tables: Tables,
        at: Numbers,
        tickets: NDArray[np.uint64],
        wanted: Callable[[int], Facts] | None,
    ) -> tuple[Calls, Facts]:
        """Deals that have been bid alike so far share a table, which saves much of the work."""
        lengths, hcp = LENGTH[deals], HCP[deals].sum(axis=2)
        finished = np.zeros(len(deals), dtype=bool)
        live = np.arange(len(deals))
        turns: list[Calls] = []
        while len(live):
            turn = len(turns)
            seat = (seats[live] + turn) % 4
            odds = self.chances(tables, at, seat, lengths[live, seat], hcp[live, seat])
            calls = _draw(odds, _luck(tickets[live], turn))
            turns.append(np.full(len(deals), NO_CALL, dtype=np.int8))
            turns[turn][live] = calls

            kept = wanted(turn)[calls] if wanted else np.ones(len(live), dtype=bool)
            over = (calls == PASS) & tables.pass_would_end[at]
            finished[live[kept & over]] = True
            going = kept & ~over
            steps, at = np.unique(at[going] * len(CALLS) + calls[going], return_inverse=True)
            tables = tables.only(steps // len(CALLS))
            tables.call(steps % len(CALLS))
            order = at.argsort(kind="stable")
            live, at = live[going][order], at[order]
        return np.array(turns, dtype=np.int8).reshape(len(turns), len(deals)).T, finished


def _luck(tickets: NDArray[np.uint64], turn: int) -> NDArray[np.float64]:
    """A uniform number below 1 for each ticket at this turn: Steele, Lea and Flood's SplitMix."""
    bits = tickets + np.uint64(turn * 0x9E3779B97F4A7C15 % (1 << 64))
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(multiplier)
    return np.asarray((bits >> np.uint64(12)) / (1 << 52))


def _draw(odds: Floats, luck: NDArray[np.float64]) -> Calls:
    """A call for each row. One with no chance has a step of no height, and cannot be drawn."""
    steps = odds.T.astype(np.float64)
    for call in range(1, len(steps)):  # Several times faster than `cumsum`.
        steps[call] += steps[call - 1]
    return np.asarray((steps <= luck * steps[-1]).sum(axis=0, dtype=np.int8))
