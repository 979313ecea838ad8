"""The calls that mean different things to different experts, and how often each thing is meant."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pbntools.agreements.card import ConventionCard, read_card
from pbntools.agreements.card_lines import SHIPPED
from pbntools.agreements.hands import FIT, common_cells, fit_by_cell, measures
from pbntools.agreements.place import Place
from pbntools.models.bidder import AgreedStates, Bidder

_WORTH_NAMING = 0.1


def rival_meanings(
    bidder: Bidder, state: AgreedStates, seat: int, calls: Sequence[int]
) -> list[tuple[str, float]]:
    """Return the names and shares of what the last call may mean, if the field is divided.

    `state` is the auction before that call. The commonest meaning comes first.
    """
    place = Place(_field(), len(calls) % 2 == 1, (False, False))
    for call in calls[:-1]:
        place = place.after(call)
    if not (cursors := [c for c in place.next_rows.get(calls[-1], ()) if c.row.text]):
        return []
    cells, chances = common_cells()
    *lengths, hcp = measures()[:, cells]
    at, seats = np.zeros_like(cells), np.array([seat])
    by_model = bidder.by_shape_and_points(state, at, seats, np.transpose(lengths), hcp)
    weights = chances * by_model[:, calls[-1]]
    weights, shares = weights / weights.sum(), []
    for cursor in sorted(cursors, key=lambda each: each.row.line.number):
        meaning = place.meaning_at(cursor, calls[-1])
        is_fit = fit_by_cell(meaning.test)[cells] == FIT
        shares.append((meaning.name, float(weights @ is_fit)))
        weights = weights * ~is_fit
    named = sorted((each for each in shares if each[1] >= _WORTH_NAMING), key=lambda e: -e[1])
    return named if len(named) > 1 else []


def in_words(rivals: Sequence[tuple[str, float]]) -> str:
    return "; ".join(f"{name} ({share:.0%})" for name, share in rivals)


@cache
def _field() -> ConventionCard:
    return read_card(SHIPPED / "parts" / "field.bml")[0]
