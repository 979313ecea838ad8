"""The model's chances of the calls, changed to follow the cards, in many auctions at once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pbntools.agreements.hands import measures
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import Holdings
from pbntools.exact.hands import cell_index
from pbntools.models.card_rules import CardRules
from pbntools.models.flags import Numbers
from pbntools.models.network import Floats
from pbntools.models.plain_bidding import plain_chances

if TYPE_CHECKING:
    from pbntools.models.partnership import AuctionPoint

_MODELS_SHARE = 1e-4  # Of the chances, where a side bids plainly. So no call is ever impossible.

_Key = TypeVar("_Key")


def as_agreed(
    by_model: Floats, points: Iterable[AuctionPoint], at: Numbers, hands: Holdings
) -> Floats:
    """Change the model's chances in place to follow the cards. `at` is each hand's point."""
    cells, points = cell_index(hands), list(points)
    plain, rows, places = _grouped([point if point.situation else None for point in points], at)
    if plain:
        by_model[rows] = bid_plainly(by_model[rows], plain, places, cells[rows])
    rules, rows, places = _grouped([point.rules for point in points], at)
    if rules:
        groups = zip(rules, np.split(rows, places.searchsorted(range(1, len(rules)))), strict=True)
        found = np.concatenate([each.fits_of(cells[some], hands[some]) for each, some in groups])
        by_model[rows] = CardRules.stacked(rules, places).applied(by_model[rows], found)
    return by_model


def _grouped(keys: list[_Key | None], at: Numbers) -> tuple[list[_Key], Numbers, Numbers]:
    """Return the distinct keys, the hands that have one, and whose key is which."""
    numbers: dict[_Key, int] = {}
    places = np.array([numbers.setdefault(key, len(numbers)) if key else -1 for key in keys])[at]
    rows = np.flatnonzero(places >= 0)
    rows = rows[places[rows].argsort(kind="stable")]
    return list(numbers), rows, places[rows]


def bid_plainly(
    by_model: Floats, points: list[AuctionPoint], at: Numbers, cells: Numbers
) -> Floats:
    """Return a plain bidder's chances. Among a card's own calls, the model still judges."""
    situations = [point.situation for point in points if point.situation]
    plain = plain_chances(situations, at, measures()[:, cells]) * (by_model > 0)
    is_tested = np.zeros((len(points), len(CALLS)), dtype=bool)
    for row, point in zip(is_tested, points, strict=True):
        row[list(point.rules.tests if point.rules else ())] = True
    on_card = by_model * is_tested[at]
    chances = on_card + plain * (1.01 - on_card.sum(axis=1, keepdims=True))
    chances += _MODELS_SHARE * by_model
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
