"""How a card's meanings change the model's chances of the calls, at one point of an auction.

The model chooses among the calls that a hand may make. What it would have bid against the card goes
to the calls that do fit. A call that the model does not know in the card's sense is made with
nearly every hand that fits it, unless a narrower call fits too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.agreements.hands import FIT, MAYBE, MISS, fit_by_cell, fits, fits_any_hand, share_of
from pbntools.agreements.meaning import Meaning
from pbntools.agreements.place import Place
from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import Holdings
from pbntools.models.flags import Flags, Numbers
from pbntools.models.network import Floats

Fits = NDArray[np.int8]  # By (hand, call): a kind from `agreements.hands`, or one of these two.
SILENT, OPEN = FIT + 1, FIT + 2  # The card lacks the call, or has it and says nothing of the hand.

# By kind of fit, how much of the model's chance a call keeps where the card would not make it.
_ALLOWANCE = np.array([1e-4, 0.015, 0, 0, 0.002, 0], dtype=np.float32)
_REDIRECTED, _LEAST = 0.5, 1e-5
_LIE = 0.01
_TAKEN_OVER = 0.98
_AS_NARROW = 1.05


@dataclass(frozen=True, eq=False)
class CardRules:
    """The rules at one point. Its arrays are by call; or by (hand, call), once they are stacked."""

    tests: Mapping[int, str]
    otherwise: Fits  # The fit of each call that has no test.
    widths: Floats  # The share of all hands that fit. It is 2 for a call with no test.
    is_foreign: Flags  # The model does not know the call in this sense.
    is_complete: (
        Flags  # Every hand has a call on the card, so the calls that it lacks are not made.
    )

    @classmethod
    def stacked(cls, rules: Sequence[Self], at: Numbers) -> Self:
        """Return the arrays of several rules, with a row for each hand, whose rules are `at`."""
        names = ("otherwise", "widths", "is_foreign", "is_complete")
        return cls({}, *(np.array([getattr(each, name) for each in rules])[at] for name in names))

    def fits_of(self, cells: Numbers, hands: Holdings | None = None) -> Fits:
        """Return how some hands fit the calls. Without the `hands` themselves, some are `MAYBE`."""
        found = np.tile(self.otherwise, (len(cells), 1))
        for call, test in self.tests.items():
            found[:, call] = fit = fit_by_cell(test).take(cells)
            if hands is not None and len(unsure := np.flatnonzero(fit == MAYBE)):
                found[unsure, call] = np.where(fits(test, hands[unsure]), FIT, MISS)
        return found

    def applied(self, chances: Floats, found: Fits) -> Floats:
        """Return the chances by (hand, call), given the model's and how the hands fit."""
        is_fit = (found == FIT) & (chances > 0)
        is_bound = self.is_complete & is_fit.any(axis=1, keepdims=True)
        is_kept = is_fit | (found == OPEN) | ((found == SILENT) & ~is_bound)
        lapses = chances * _ALLOWANCE.take(found) * ~is_kept
        # If the call that a hand should make is no longer legal, it may have to tell a lie.
        is_stuck = ((found == FIT).any(axis=1) & ~is_fit.any(axis=1))[:, None] & self.is_complete
        kept = chances * np.where(is_kept, 1, np.where(is_stuck, _LIE, 1e-12)).astype(np.float32)

        widths = np.where(is_fit, self.widths, np.float32(2))
        displaced = (1 - kept.sum(axis=1, keepdims=True)).clip(min=0)
        narrowness = is_fit * widths.min(axis=1, keepdims=True) / widths
        kept += narrowness * (_REDIRECTED * displaced + _LEAST)
        kept /= kept.sum(axis=1, keepdims=True)

        if self.is_foreign.any():
            is_foreign = is_fit & self.is_foreign
            limit = np.where(is_foreign, widths, np.inf).min(axis=1, keepdims=True) * _AS_NARROW
            given_up = kept * (widths > limit) * np.float32(_TAKEN_OVER)
            takes = is_foreign & (widths <= limit)
            each = given_up.sum(axis=1, keepdims=True) / takes.sum(axis=1, keepdims=True).clip(
                min=1
            )
            kept += takes * each.astype(np.float32) - given_up
        return np.asarray(kept * (1 - lapses.sum(axis=1, keepdims=True)) + lapses)


def rules_at(place: Place) -> CardRules | None:
    """Return the rules of a place, with no call yet taken as foreign. There may be none."""
    meanings = tuple((call, each.meaning) for call, each in place.agreements.items())
    if place.must_pass or place.must_bid or any(m.test or m.is_forced for _, m in meanings):
        return _rules(meanings, FIT if place.must_pass else MISS if place.must_bid else SILENT)
    return None


@lru_cache(maxsize=1024)
def _rules(meanings: tuple[tuple[int, Meaning], ...], of_a_pass: int) -> CardRules:
    tests, otherwise = {}, np.full(len(CALLS), SILENT, dtype=np.int8)
    otherwise[PASS] = of_a_pass
    for call, meaning in meanings:
        if meaning.test and not fits_any_hand(meaning.test):
            tests[call] = meaning.test
        else:
            otherwise[call] = FIT if meaning.is_forced else OPEN
    is_forced = (otherwise == FIT).any(keepdims=True)
    if otherwise[PASS] == SILENT and not is_forced.any():
        otherwise[PASS] = OPEN  # Tables seldom list a pass.
    widths = np.where(otherwise == FIT, 1, 2).astype(np.float32)
    widths[list(tests)] = [share_of(frozenset([test])) or 1 for test in tests.values()]
    return CardRules(tests, otherwise, widths, np.zeros(len(CALLS), dtype=bool), is_forced)


def at_best(found: Fits, call: int) -> Fits:
    """Settle each `MAYBE` in the way that makes one call likeliest."""
    favoured = np.where(np.arange(len(CALLS)) == call, np.int8(FIT), np.int8(MISS))
    return np.where(found == MAYBE, favoured, found)
