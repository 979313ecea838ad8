"""Choices tried once on every deal, where a position leaves so few that nothing need be sampled."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace

import numpy as np
import polars as pl

from pbntools.analysis.answer import Kind
from pbntools.analysis.choices.trials import Choices, Trials, checked_count, try_out
from pbntools.analysis.choices.verdicts import exact_verdicts
from pbntools.core.notes import remark
from pbntools.core.words import counted
from pbntools.dealing.by_position import PositionDeals, PositionRequest
from pbntools.dealing.constrained import ConstrainedDeals, impossible
from pbntools.exact.layouts import can_be_listed
from pbntools.options.spelling import option

# About as many as a run that samples would solve, unless the user asks for a number.
_MOST_LISTED = 300


@dataclass(frozen=True, eq=False)
class _ListedRequest(PositionRequest):
    deals: pl.DataFrame = field(kw_only=True)

    def proposal(self) -> PositionDeals:
        return _ListedDeals(self.deals)


class _ListedDeals(PositionDeals):
    """Proposes all the deals at once, so that drawing that many gives each of them once."""

    def __init__(self, deals: pl.DataFrame) -> None:
        self._deals = deals

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        # They are shuffled, so that a run which is stopped early has a fair sample.
        return self._deals[rng.permutation(len(self._deals))], len(self._deals)


def try_all_or_some(
    request: PositionRequest,
    choices: Choices,
    n: int | None,
    seed: int,
    cluster: str | None,
    as_answer: Callable[[Trials, bool], Kind],
) -> Kind:
    """Try the choices on every deal if there are few, or else on a sample as `try_out` does.

    The choices must leave nothing to chance but the deal. `as_answer` is told whether the trials
    are of every deal.
    """
    deals = _every_deal(request, checked_count(n) or _MOST_LISTED)
    if deals is None:
        return try_out(request, choices, n, seed, cluster, lambda some: as_answer(some, False))
    remark_if_too_many(n, len(deals))

    def answer(trials: Trials) -> Kind:
        if len(trials.scores) < len(deals):
            return as_answer(trials, False)
        verdicts = exact_verdicts(trials.scores, choices.scale)
        return as_answer(replace(trials, verdicts=verdicts), True)

    asked = {each.name: getattr(request, each.name) for each in fields(request)}
    listed = _ListedRequest(**asked, deals=deals)
    return try_out(listed, choices, len(deals), seed, cluster, answer)


def remark_if_too_many(n: int | None, there_are: int) -> None:
    """Tell a user who asked for more deals than there are."""
    if n and n > there_are:
        fit = "fits" if there_are == 1 else "fit"
        remark(f"Only {counted(there_are, 'deal')} {fit}, so {option('n', n)} is not needed.")


def _every_deal(request: PositionRequest, most: int) -> pl.DataFrame | None:
    """Return the deals that fit, if there are at `most` so many and they are equally likely."""
    # Any card that has been played makes some deals likelier than others.
    if request.position.played or not can_be_listed(request.position):
        return None
    if request.position.unseen[1:]:
        most = 1 if request.bidder else most  # Calls make some deals likelier than others.
        where = request.where
        if not (where and where.is_about_seats):
            return None
        if round(ConstrainedDeals(where, request.cards).at_most) > 2 * most:
            return None
    deals = pl.concat(request.every_deal()).drop("against")
    if deals.is_empty():
        raise impossible(request.cards)
    return deals if len(deals) <= most else None
