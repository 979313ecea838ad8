"""Deals proposed uniformly from a set that holds all those that fit a condition, and few others."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, combinations
from typing import Self

import numpy as np
import polars as pl

from pbntools.bridge.cards import HCP, NO_CARDS, Holdings
from pbntools.core.errors import RefusalError
from pbntools.core.records import holding_columns
from pbntools.core.seeds import generator
from pbntools.dealing.dealer import deal, deal_rest, share
from pbntools.dealing.refusals import refuse_all_but_cards
from pbntools.dealing.request import Proposal, Request
from pbntools.dealing.weighted import pick
from pbntools.exact.card_groups import CardGroup, Rows, TooManyCases
from pbntools.exact.deal_counter import MOST_PAIRS, DealCounter, Grid
from pbntools.exact.hands import completions
from pbntools.options.spelling import option
from pbntools.query.conditions import UNKNOWN, Condition, Count, Fact
from pbntools.query.selection import Selection
from pbntools.query.where import value_of

_PILOT = 4096
_QUICK_PAIRS = 1_000_000
_MOST_KEPT = 4_000_000


@dataclass(frozen=True, eq=False)
class RandomRequest(Request):
    """Deals with no auction: all those that hold the cards and fit the condition are alike."""

    @classmethod
    def checked(cls, selection: Selection, cards: Holdings) -> Self:
        if isinstance(selection.where, Condition):
            cure = "give a real auction" if selection.pattern else f"give {option('auction')}"
            refuse_all_but_cards(selection.where, cure)
        return cls(cards, replace(selection, position=None))

    def proposal(self) -> "ConstrainedDeals":
        where = self.selection.where
        return ConstrainedDeals(where if isinstance(where, Condition) else None, self.cards)


class ConstrainedDeals(Proposal):
    """The deals that hold the `predealt` cards and may fit the condition, if there is one."""

    def __init__(
        self, condition: Condition | None, predealt: Holdings, *, is_hurried: bool = False
    ) -> None:
        """Prepare to draw. With `is_hurried`, the slow counts wait for a call of `try_harder`."""
        self._condition, self._predealt = condition, predealt
        self._direct: DirectDraw | None = None
        self.share = 1.0  # Of all deals, those that are drawn from.
        self._untried = _ways_to_draw(condition) if condition else []
        self._narrow(stages=1 if is_hurried else len(self._untried))

    def try_harder(self) -> None:
        self._narrow(stages=len(self._untried))

    def _narrow(self, stages: int) -> None:
        if not (condition := self._condition) or not stages:
            return
        ways, self._untried = chain(*self._untried[:stages]), self._untried[stages:]
        fitting = self._pilot(condition)
        for facts, most_pairs, good_enough in ways:
            if fitting >= good_enough:
                break
            with suppress(TooManyCases):
                direct = DirectDraw(condition, facts, self._predealt, most_pairs)
                if not direct.share:
                    raise impossible(self._predealt)
                if direct.share < self.share * 0.9:
                    self._direct, self.share = direct, direct.share
                    fitting = self._pilot(condition)

    @property
    def at_most(self) -> float:
        """Return an upper bound on the number of different deals that fit."""
        return completions(self._predealt) * self.share

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        return pl.DataFrame(holding_columns(self.draw(tries, rng))), tries

    def draw(self, count: int, rng: np.random.Generator) -> Holdings:
        if not self._direct and not self._predealt.any():
            return deal(count, rng)
        deals = np.repeat(self._predealt[..., None], count, axis=2).transpose(2, 0, 1)
        if self._direct:
            self._direct.fill(deals, rng)
        return deal_rest(deals, rng)

    def _pilot(self, condition: Condition) -> float:
        """Estimate what share of draws fit. The user's seed has no say in the way to draw."""
        return float(value_of(condition, self.propose(_PILOT, generator(0))[0]).true().mean())


class DirectDraw:
    """Draws uniformly from the deals that may fit a condition, going by some of its facts alone.

    Counting ran from small groups of cards up to whole deals. Drawing runs back down, choosing at
    each step in proportion to the ways counted. It raises `TooManyCases` if the facts tell too
    many deals apart.
    """

    def __init__(
        self, condition: Condition, facts: Iterable[Count], predealt: Holdings, most_pairs: int
    ) -> None:
        counter = DealCounter(
            facts, predealt, most_pairs=most_pairs, steps=len(condition), to_draw=True
        )
        self._seats, self._halves = counter.seats, counter.halves
        ways, other_ways = (half.ways.astype(np.float64) for half in counter.halves)
        kept, count, everything = [], 0, 0.0
        for grid in counter.grids():
            rows, columns = np.nonzero(grid.spread(~condition.evaluate(grid.read).false()))
            kept.append(np.stack([grid.rows[rows], grid.columns[columns]], dtype=np.int32))
            everything += ways[grid.rows].sum() * other_ways[grid.columns].sum()
            if (count := count + len(rows)) > _MOST_KEPT:
                raise TooManyCases
        self._pairs = np.hstack(kept)
        self._cumulative = (ways[self._pairs[0]] * other_ways[self._pairs[1]]).cumsum()
        self.share = float(self._cumulative[-1] / everything) if count else 0.0

    def fill(self, deals: Holdings, rng: np.random.Generator) -> None:
        """Fill up the hands that the facts are about, round the predealt cards."""
        hands = np.zeros((len(self._seats), 4, len(deals)), dtype=np.uint16)
        pairs = self._pairs[:, pick(self._cumulative, len(deals), rng)]
        for half, cases in zip(self._halves, pairs, strict=True):
            _share_out(half, cases, hands, rng)
        deals.transpose(1, 2, 0)[self._seats] |= hands


def _share_out(group: CardGroup, cases: Rows, hands: Holdings, rng: np.random.Generator) -> None:
    """Add the group's cards to each deal, shared at random in a way that fits its case."""
    if group.cumulative_ways is None or group.first_origins is None:
        hands |= share(group.cards, group.cases.T[: len(hands)].take(cases, axis=1), rng)
        return
    origins = group.first_origins[cases]
    if len(group.first_origins) < len(group.cumulative_ways):  # Some case has several origins.
        bounds = group.cumulative_ways[group.first_origins]
        way = rng.integers(bounds[cases], bounds[cases + 1])
        origins = group.cumulative_ways.searchsorted(way, side="right") - 1
    for part, rows in group.parts:
        _share_out(part, rows[origins], hands, rng)


def refuse_impossible_hands(condition: Condition) -> None:
    """Stop now if the condition asks of some player, wherever seated, what no hand can be."""
    for player in condition.players:
        if not _some_hand_may_fit(condition, player):
            raise impossible(NO_CARDS)


def _some_hand_may_fit(condition: Condition, player: str) -> bool:
    seated: dict[Fact, Count] = {
        fact: replace(fact, player="south")
        for fact in condition.facts
        if isinstance(fact, Count) and fact.player == player
    }

    def may_fit(grid: Grid) -> bool:
        value = condition.evaluate(lambda f: grid.read(seated[f]) if f in seated else UNKNOWN)
        return not value.false().all()

    try:
        counter = DealCounter(
            seated.values(), NO_CARDS, steps=len(condition), most_pairs=_QUICK_PAIRS
        )
    except TooManyCases:
        return True
    return any(map(may_fit, counter.grids()))


def impossible(predealt: Holdings) -> RefusalError:
    deal = "deal with the known cards" if predealt.any() else "deal"
    dealt = ", and mind that it is about the hands as dealt" if predealt.any() else ""
    return RefusalError(f"The condition is impossible: no {deal} fits it. Loosen it{dealt}.")


def _ways_to_draw(condition: Condition) -> list[list[tuple[list[Count], int, float]]]:
    """List the sets of facts to try drawing by: first the quick ones, and then the slow.

    Each comes with the most work that it may take, and the share of fitting draws that spares it.
    """
    facts = [fact for fact in condition.facts if isinstance(fact, Count)]
    hands = [[fact for fact in facts if fact.player == seat] for seat in condition.players]
    lengths = [fact for fact in facts if fact.scale == "length"]
    strength = [fact for fact in facts if fact.scale != "length"]
    hcp = [fact for fact in facts if len(fact.suits) == 4 and np.array_equal(fact.table, HCP)]
    plain = [[fact for fact in hand if fact in lengths + hcp] for hand in hands]

    quick = [facts, *hands, *plain]
    slow = [
        *(lengths, hcp, strength, *hands, facts),
        *(one + other for one, other in combinations(hands, 2)),
        *([f for f in one + other if f in lengths] for one, other in combinations(hands, 2)),
    ]
    return [
        [(choice, *limits) for choice in {frozenset(choice): choice for choice in choices}.values()]
        for choices, limits in ((quick, (_QUICK_PAIRS, 0.2)), (slow, (MOST_PAIRS, 0.01)))
    ]
