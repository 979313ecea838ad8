"""The model at the table: the chance of each call, and whole auctions drawn by those chances."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pbntools.agreements.card import ConventionCard, load_card
from pbntools.agreements.single_calls import Said, with_said
from pbntools.board.board import Position
from pbntools.bridge.auction import AFTER, IS_OVER, LONGEST_AUCTION
from pbntools.bridge.boards import as_seen_by, is_vulnerable
from pbntools.bridge.calls import CALLS, NO_CALL, PASS, Calls
from pbntools.bridge.cards import LENGTH, Holdings, points
from pbntools.bridge.seats import EAST_WEST, clockwise, side
from pbntools.core.errors import UsageError
from pbntools.core.notes import check_stop
from pbntools.core.stoppable import StoppablePool, result_of
from pbntools.models.agreed_chances import as_agreed
from pbntools.models.features import CLEAR_CUT, AuctionStates
from pbntools.models.file import load
from pbntools.models.flags import Flags, Numbers
from pbntools.models.model import Model
from pbntools.models.network import BATCH, Floats, masked_softmax
from pbntools.models.partnership import AuctionPoint, Partnership, with_lent
from pbntools.models.styles import style_of
from pbntools.options.lookup import values_of
from pbntools.options.table import ModelOptions

NEVER = "never"
MOST_AGGRESSION = 10


@dataclass
class AgreedStates(AuctionStates):
    """Auctions in progress, with each side's understanding of them."""

    points: NDArray[np.object_]  # By side, the caller's first: an `AuctionPoint`.

    def call(self, calls: Numbers) -> None:
        for at_side in self.points.T:
            at_side[:] = [*map(AuctionPoint.after, at_side, calls.tolist())]
        super().call(calls)

    def hand_features(self, lengths: Numbers, hcp: Numbers, at: Numbers) -> Flags:
        lent = np.array([point.lent_points for point in self.points[:, 0]], dtype=np.int8)
        return super().hand_features(lengths, with_lent(hcp, lent[at]), at)


@dataclass(frozen=True)
class Bidder:
    """Bids all four hands with a model, by each side's card, and with any aggression."""

    model: Model
    ours: Partnership
    theirs: Partnership
    aggression: float  # Added to the log odds of every call but a pass. "never" is minus infinity.
    opponents: int = EAST_WEST

    @classmethod
    def checked(cls, **keywords: Any) -> Self:
        """Check the options as a user gave them, and return the bidder that they describe."""
        chosen = values_of(ModelOptions, keywords)
        aggression, ours = chosen["aggression"], load_card(chosen["system"], "system")
        theirs = (
            ours if chosen["opponents"] is None else load_card(chosen["opponents"], "opponents")
        )
        if isinstance(aggression, str) and aggression.strip().lower() == NEVER:
            shift = -math.inf
        elif isinstance(aggression, Real) and abs(float(aggression)) <= MOST_AGGRESSION:
            shift = float(aggression)
        else:
            raise UsageError(
                f"Aggression must be a number from -{MOST_AGGRESSION} to {MOST_AGGRESSION}, "
                f"or '{NEVER}', not {aggression!r}."
            )
        return cls.of(load(chosen["model"]), ours, theirs, shift)

    @classmethod
    def of(cls, model: Model, ours: ConventionCard, theirs: ConventionCard, shift: float) -> Self:
        sides = {card: Partnership(card, style_of(card), model) for card in {ours, theirs}}
        return cls(model, sides[ours], sides[theirs], shift)

    def told(self, said: Said, dealer: int) -> Self:
        """Return the bidder for one auction, in which something is `said` of single calls."""
        if not said:
            return self
        ours = with_said(self.ours.card, said, dealer, 1 - self.opponents)
        theirs = with_said(self.theirs.card, said, dealer, self.opponents)
        return replace(self.of(self.model, ours, theirs, self.aggression), opponents=self.opponents)

    def partnership(self, seat: int) -> Partnership:
        return self.theirs if side(seat) == self.opponents else self.ours

    @property
    def opponents_never_act(self) -> bool:
        return self.aggression == -math.inf

    @property
    def aggression_name(self) -> str:
        return NEVER if self.opponents_never_act else f"{self.aggression + 0:g}"

    @property
    def in_words(self) -> str:
        ours, theirs = self.ours.card.name, self.theirs.card.name
        opponents = f", opponents {theirs}" if theirs != ours else ""
        aggression = f", aggression {self.aggression_name}" if self.aggression else ""
        return f"system {ours}{opponents}{aggression}"

    def initial_states(
        self, dealers: Numbers, vulnerabilities: Numbers
    ) -> tuple[AgreedStates, Numbers]:
        """Return the distinct states before the first call, and each board's row among them."""
        first = side(dealers) if self.ours is not self.theirs else 0
        kinds, at = np.unique(2 * as_seen_by(vulnerabilities, dealers) + first, return_inverse=True)
        by_side = is_vulnerable(kinds[:, None] // 2, np.arange(2))
        sides = [[self.partnership(kind + turn) for turn in range(2)] for kind in kinds.tolist()]
        start = AuctionStates.start(by_side, np.array([[s.style for s in two] for two in sides]))
        points = np.empty(by_side.shape, dtype=object)
        for row, (dealing, other), (we, they) in zip(points, sides, by_side.tolist(), strict=True):
            row[0] = dealing.start(is_our_turn=True, vulnerable=(we, they))
            row[1] = other.start(is_our_turn=False, vulnerable=(they, we))
        return AgreedStates(**vars(start), points=points), at

    def chances(self, states: AgreedStates, at: Numbers, seats: Numbers, hands: Holdings) -> Floats:
        """Return the chances by (hand, call). `at` is each hand's row of `states`, ascending."""
        return as_agreed(
            self.models_chances(states, at, seats, hands), states.points[:, 0], at, hands
        )

    def models_chances(
        self, states: AuctionStates, at: Numbers, seats: Numbers, hands: Holdings
    ) -> Floats:
        """Return the chances as `chances` does, but before any card's rules are applied."""
        chances = self.by_shape_and_points(states, at, seats, LENGTH[hands], points(hands))
        return self.with_honours(chances, states, at, hands)

    def with_honours(
        self, chances: Floats, states: AuctionStates, at: Numbers, hands: Holdings
    ) -> Floats:
        """Correct in place the chances from shape and points, by where the honours lie."""
        if self.model.honours and len(close := np.flatnonzero(chances.max(axis=1) < CLEAR_CUT)):
            seen = states.honour_features(hands[close], at[close])
            scores = self.model.honours.scores(seen, states.auction_features(), at[close])
            changed = chances[close] * np.exp(scores.clip(-20, 20, out=scores), out=scores)
            chances[close] = changed / changed.sum(axis=1, keepdims=True)
        return chances

    def by_shape_and_points(
        self, states: AuctionStates, at: Numbers, seats: Numbers, lengths: Numbers, hcp: Numbers
    ) -> Floats:
        """Return the model's own chances, without looking at where the honours lie."""
        hands = states.hand_features(lengths, hcp, at)
        scores = self.model.calls.scores(hands, states.auction_features(), at)
        allowed = np.asfortranarray(states.legal).T.take(at, axis=1).T  # Laid out as scores are.
        opponent = side(seats) == self.opponents
        if self.opponents_never_act:
            allowed[:, PASS + 1 :] &= ~opponent[:, None]
        else:
            scores[:, PASS] -= self.aggression * opponent
        return masked_softmax(scores, allowed)

    def state_after(self, dealer: int, vulnerability: int, calls: Sequence[int]) -> AgreedStates:
        """Return the state of one auction after these calls."""
        state, _ = self.initial_states(np.array([dealer]), np.array([vulnerability]))
        for call in calls:
            state.call(np.array([call]))
        return state

    def chances_with(self, position: Position, hand: Holdings) -> Floats:
        """Return the chance of each next call of a position, by a player who has this hand."""
        auction = position.auction
        assert position.vulnerability is not None
        state = self.state_after(auction.dealer, position.vulnerability, auction.calls)
        seat = np.array([auction.seat_at(len(auction.calls))])
        return np.asarray(self.chances(state, np.array([0]), seat, hand[None])[0])

    def least_chances(
        self, deals: Holdings, dealers: Numbers, vulnerabilities: Numbers, calls: Calls
    ) -> Floats:
        """Return for each deal the chance of the least likely call in its auction."""
        least, live = np.ones(len(deals), dtype=np.float32), np.arange(len(deals))
        states, at = self.initial_states(dealers, vulnerabilities)
        states = states.only(at)
        for turn, made in enumerate(calls.T):
            going = np.flatnonzero(made[live] != NO_CALL)
            if not len(going):
                break
            live, states, at = live[going], states.only(going), np.arange(len(going))
            seats = clockwise(dealers[live], turn)
            chances = self.chances(states, at, seats, deals[live, seats])
            least[live] = np.minimum(least[live], chances[at, made[live]])
            states.call(made[live])
        return least

    def bid_out(
        self,
        deals: Holdings,
        seats: Numbers,
        states: AgreedStates,
        at: Numbers,
        rng: np.random.Generator,
        wanted: Callable[[int], Flags] | None = None,
    ) -> tuple[Calls, Flags]:
        """Bid each deal to the end. Return the further calls, and which deals were finished.

        `seats` are the players who call first. A deal is abandoned at its first call that is not
        among those `wanted` at that turn.
        """
        # A seed for each deal, so that its auction is the same however the deals are shared out.
        seeds = rng.integers(1 << 64, size=len(deals), dtype=np.uint64)
        auctions = np.full((len(deals), LONGEST_AUCTION), NO_CALL, dtype=np.int8)
        finished = np.zeros(len(deals), dtype=bool)

        def bid_share(rows: Numbers) -> int:
            calls, finished[rows] = self._bid_on(
                deals[rows], seats[rows], states, at[rows], seeds[rows], wanted
            )
            auctions[rows, : calls.shape[1]] = calls
            return int(calls.shape[1])

        shares = np.array_split(at.argsort(kind="stable"), _threads(len(deals)))
        with StoppablePool(len(shares)) as pool:
            longest = max(map(result_of, [pool.submit(bid_share, share) for share in shares]))
        return auctions[:, :longest], finished

    def _bid_on(
        self,
        deals: Holdings,
        seats: Numbers,
        states: AgreedStates,
        at: Numbers,
        seeds: NDArray[np.uint64],
        wanted: Callable[[int], Flags] | None,
    ) -> tuple[Calls, Flags]:
        """Bid one thread's deals. Those with the same calls so far share a state, to save work."""
        finished = np.zeros(len(deals), dtype=bool)
        live = np.arange(len(deals))
        turns: list[Calls] = []
        while len(live):
            check_stop()
            turn = len(turns)
            seat = clockwise(seats[live], turn)
            chances = self.chances(states, at, seat, deals[live, seat])
            calls = _draw(chances, _splitmix64(seeds[live], turn))
            turns.append(np.full(len(deals), NO_CALL, dtype=np.int8))
            turns[turn][live] = calls

            kept = wanted(turn)[calls] if wanted else np.ones(len(live), dtype=bool)
            over = IS_OVER[AFTER[states.state[at], calls]]
            finished[live[kept & over]] = True
            going = kept & ~over
            steps, at = np.unique(at[going] * len(CALLS) + calls[going], return_inverse=True)
            states = states.only(steps // len(CALLS))
            states.call(steps % len(CALLS))
            order = at.argsort(kind="stable")
            live, at = live[going][order], at[order]
        return np.array(turns, dtype=np.int8).reshape(len(turns), len(deals)).T, finished


def _threads(deals: int) -> int:
    """Return the number of threads to bid with. They help unless OpenBLAS has its own."""
    is_worthwhile = deals > 4 * BATCH and os.environ.get("OPENBLAS_NUM_THREADS") == "1"
    return min(os.cpu_count() or 1, 4) if is_worthwhile else 1


def _splitmix64(seeds: NDArray[np.uint64], turn: int) -> NDArray[np.float64]:
    """Return a uniform number below 1 for each seed, by Steele, Lea and Flood's SplitMix64."""
    bits = seeds + np.uint64(turn * 0x9E3779B97F4A7C15 % (1 << 64))
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(multiplier)
    return np.asarray((bits >> np.uint64(12)) / (1 << 52))


def _draw(chances: Floats, uniform: NDArray[np.float64]) -> Calls:
    """Draw a call for each row by inverse transform sampling, never one whose chance is 0."""
    steps = chances.T.cumsum(axis=0, dtype=np.float64)
    return np.asarray((steps <= uniform * steps[-1]).sum(axis=0, dtype=np.int8))
