"""Deals that fit a condition, each as likely as any other that fits.

Candidates are drawn uniformly from some set that holds every fitting deal, and those that do not
fit are discarded. The choice of set therefore changes the speed and nothing else.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from math import factorial, prod

import numpy as np

from pbntools.bridge.cards import HCP, LENGTH, Holdings
from pbntools.dealing.dealer import BATCH, deal, deal_rest, generator
from pbntools.dealing.direct import DirectDraw
from pbntools.errors import RefusalError, UsageError
from pbntools.exact.census import MOST_PAIRS, Census, Grid
from pbntools.exact.portions import TooManyKinds
from pbntools.query.conditions import ROLES, UNKNOWN, Condition, Count, Fact, Tricks

# Effort is counted in tries and not timed, so that a seed does the same on every machine.
FAIR_TRIAL = 5_000_000  # The most tries that one deal may take, on average.
MOST_TRIES = 1_000_000_000  # For all the deals asked for, unless they come freely.
_FREELY = 1000

_NO_CARDS = np.zeros((4, 4), dtype=np.uint16)
_PILOT = 4096
_QUICK_PAIRS = 1_000_000


def refuse_roles(condition: Condition, cure: str) -> None:
    """Roles are not in the cards alone."""
    if roles := [player for player in condition.players if player in ROLES]:
        raise UsageError(f"Without an auction there is no {roles[0]}. Name a seat, or {cure}.")


def refuse_tricks(condition: Condition) -> None:
    if any(isinstance(fact, Tricks) for fact in condition.facts):
        raise UsageError(
            "tricks() needs solved records. Deal without it, run 'pbntools solve --table' "
            "on the deals, and ask of the solved file."
        )


class FittingDeals:
    """The deals that hold the `predealt` cards and fit the condition, if there is one."""

    def __init__(self, condition: Condition | None, predealt: Holdings) -> None:
        self._condition, self._predealt = condition, predealt
        self._direct: DirectDraw | None = None
        if condition is None:
            return
        fitting = self._pilot()
        for facts, most_pairs, good_enough in _ways_to_draw(condition):
            if fitting >= good_enough:
                break
            with suppress(TooManyKinds):
                direct = DirectDraw(condition, facts, predealt, most_pairs)
                if not direct.share:
                    raise impossible(predealt)
                if direct.share < self._share * 0.9:
                    self._direct = direct
                    fitting = self._pilot()

    @property
    def _share(self) -> float:
        return self._direct.share if self._direct else 1.0

    @property
    def at_most(self) -> float:
        """No more different deals than this fit."""
        rooms = (13 - LENGTH[self._predealt].sum(axis=1)).tolist()
        return factorial(sum(rooms)) / prod(map(factorial, rooms)) * self._share

    def take(
        self, n: int, rng: np.random.Generator, *, within: int | None = None
    ) -> Iterator[Holdings]:
        """`n` independent deals, in batches; or as many, one at least, as `within` tries give."""
        made = tries = 0
        while made < n and not (made and within and tries >= within):
            if tries >= FAIR_TRIAL:
                _refuse_if_too_rare(made + 1 if within else n, made, tries)
            # Sizes that do not depend on n make a longer run begin with a shorter one's deals.
            count = min(max(tries, 256), BATCH)
            deals = self._try(count, rng)[: n - made]
            made, tries = made + len(deals), tries + count
            if len(deals):
                yield deals

    def _try(self, count: int, rng: np.random.Generator) -> Holdings:
        if self._direct or self._predealt.any():
            deals = np.repeat(self._predealt[..., None], count, axis=2).transpose(2, 0, 1)
            if self._direct:
                self._direct.fill(deals, rng)
            deals = deal_rest(deals, rng)
        else:
            deals = deal(count, rng)
        if self._condition is None:
            return deals
        fits = np.flatnonzero(self._condition.on_deals(deals).true())
        return deals.transpose(1, 2, 0).take(fits, axis=2).transpose(2, 0, 1)

    def _pilot(self) -> float:
        """About what share of tries fit. The user's seed has no say in the way to draw."""
        return len(self._try(_PILOT, generator(0))) / _PILOT


def refuse_impossible_hands(condition: Condition) -> None:
    """Stop now if the condition asks of some player, wherever seated, what no hand can be."""
    for player in condition.players:
        if not _some_hand_may_fit(condition, player):
            raise impossible(_NO_CARDS)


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
        census = Census(seated.values(), _NO_CARDS, steps=len(condition), most_pairs=_QUICK_PAIRS)
    except TooManyKinds:
        return True
    return any(map(may_fit, census.grids()))


def impossible(predealt: Holdings) -> RefusalError:
    deal = "deal with the predealt cards" if predealt.any() else "deal"
    return RefusalError(f"The condition is impossible: no {deal} fits it. Loosen it.")


def _ways_to_draw(condition: Condition) -> Iterator[tuple[list[Count], int, float]]:
    """Facts to draw by, quick ones first: with the work allowed, and the yield that spares it."""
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
    for choices, most_pairs, good_enough in ((quick, _QUICK_PAIRS, 0.2), (slow, MOST_PAIRS, 0.01)):
        for choice in {frozenset(choice): choice for choice in choices}.values():
            yield choice, most_pairs, good_enough


def _refuse_if_too_rare(n: int, made: int, tries: int) -> None:
    if not made:
        raise RefusalError(
            f"No deal fitted in {tries:,} tries: the condition is impossible or too rare. "
            "Loosen it, or predeal some cards."
        )
    each = tries / made
    if each > 2 * FAIR_TRIAL or (each > _FREELY and each * n > MOST_TRIES):
        fewer = float(f"{MOST_TRIES / each / 3:.1g}")
        raise RefusalError(
            f"The condition is too rare: {made:,} of {tries:,} tries fitted. "
            + ("Loosen it." if each > FAIR_TRIAL else f"Loosen it, or ask for {fewer:,.0f} deals.")
        )
