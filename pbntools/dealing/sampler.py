"""Deals for a request, by rejection sampling: propose some, and keep those that meet it.

The request chooses a `Proposal`. That choice changes the effort, and not the distribution.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from pbntools.core.errors import RefusalError
from pbntools.core.notes import check_stop, progress
from pbntools.core.records import completed
from pbntools.core.schema import SCHEMA
from pbntools.core.seeds import generator
from pbntools.core.stoppable import StoppablePool, result_of
from pbntools.dealing.request import Proposal, Request, Weights
from pbntools.models.flags import Flags

# Effort is counted in tries at a deal, some millions a second. It is not timed, so that a seed
# succeeds or fails alike on every machine.
MOST_EFFORT_A_DEAL = 10_000_000  # On average.
_MOST_EFFORT = 3_000_000_000  # For all the deals asked for, unless they come freely.
_FREELY = 2000
_LEAST_BLOCK = 8000
_FEWEST, _ENOUGH = 64, 50_000  # Weights to set the ceiling by.


@dataclass(frozen=True)
class Batch:
    """Proposals that meet the request."""

    records: pl.DataFrame
    weights: Weights
    # These two are totals so far, this batch included.
    tries: int
    effort: int
    by_step: Weights | None = None  # As a `Weighing` has it.


class RejectionSampler:
    """Keeps each proposal with a chance in proportion to its weight.

    A ceiling that no weight can pass would keep almost none. So it is set where the weights above
    it lose a very small share of their total, which bounds the error in any chance.
    """

    def __init__(self, lost: float, rng: np.random.Generator) -> None:
        self._lost, self._rng = lost, rng
        self._seen = np.zeros(0)
        self._ceiling = 0.0

    @property
    def is_settled(self) -> bool:
        """Tell whether enough weights are known. Until then a light deal could be kept by luck."""
        return len(self._seen) >= _FEWEST

    def kept(self, weights: Weights) -> Flags:
        if len(self._seen) < _ENOUGH and len(weights):
            self._seen = np.sort(np.append(self._seen, weights))
            heaviest = self._seen[::-1]
            lost = heaviest.cumsum() - heaviest * np.arange(1, len(heaviest) + 1)
            self._ceiling = heaviest[lost <= self._lost * heaviest.sum()][-1]
        return np.asarray(self._rng.random(len(weights)) * self._ceiling < weights)


class Sampler:
    def __init__(self, request: Request, proposal: Proposal | None = None) -> None:
        self.request, self.proposal = request, proposal or request.proposal()

    def batches(self, rng: np.random.Generator) -> Iterator[Batch]:
        """Yield batches for ever. Each is weighed on a second thread while the next is proposed."""
        if not self.proposal.is_weighted:
            yield from self._proposals(rng)
        with StoppablePool(1) as thread:
            weighing = (thread.submit(self._weighed, batch) for batch in self._proposals(rng))
            for earlier, _ in pairwise(weighing):
                yield result_of(earlier)

    def _proposals(self, rng: np.random.Generator) -> Iterator[Batch]:
        is_met, met, tries, effort = self.request.is_met(), 0, 0, 0
        while True:
            check_stop()
            # Sizes that do not depend on n make a longer run begin with a shorter one's deals.
            count = self.proposal.batch_size(tries, met)
            proposed, cost = self.proposal.propose(count, rng)
            if isinstance(self.request.selection.where, pl.Expr):  # It may ask about any column.
                whole = self.as_boards(proposed, met, SCHEMA)
                proposed = proposed.filter(whole.with_columns(is_met=is_met)["is_met"])
            else:
                proposed = proposed.filter(is_met)
            if self.proposal.is_weighted:
                cost += self.proposal.effort_of_a_weight * proposed.height
            met, tries, effort = met + proposed.height, tries + count, effort + cost
            yield Batch(proposed, np.ones(proposed.height), tries, effort)

    def _weighed(self, batch: Batch) -> Batch:
        if batch.records.is_empty():
            return batch
        weights, by_step = self.proposal.weigh(batch.records)
        return replace(batch, weights=weights, by_step=by_step)

    def blocks(
        self, columns: Iterable[str], *, n: int, seed: int | None, within: int | None = None
    ) -> Iterator[pl.DataFrame]:
        """Yield `n` independent records, or stop sooner once `within` so much effort is spent."""
        made, doing = 0, self.request.doing
        for some in _in_blocks(self.draws(n, generator(seed), within=within, doing=doing)):
            yield self.as_boards(some, made, columns)
            made += some.height

    def draws(
        self, n: int, rng: np.random.Generator, *, within: int | None = None, doing: str = ""
    ) -> Iterator[pl.DataFrame]:
        """Yield `n` deals as soon as they come, with only the columns that the proposal knows."""
        rejection = RejectionSampler(self.proposal.lost_weight, rng.spawn(1)[0])
        made = fitted = 0
        for batch in self.batches(rng):
            kept = batch.records
            if self.proposal.is_weighted:
                kept = kept.filter(rejection.kept(batch.weights))
            fitted += kept.height
            if kept.height and (rejection.is_settled or not self.proposal.is_weighted):
                yield kept.head(n - made)
                made = min(made + kept.height, n)
            if doing:
                progress(doing, made, n)
            if made == n or (made and within and batch.effort >= within):
                return
            give_up_if_hopeless(made + 1 if within else n, fitted, batch)

    def as_boards(self, block: pl.DataFrame, earlier: int, columns: Iterable[str]) -> pl.DataFrame:
        """Return proposals as whole records, numbered on from so many earlier ones."""
        return completed(self.request.numbered(block, earlier), columns)


def _in_blocks(draws: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Gather the draws into blocks that are large enough to be written or counted quickly."""
    waiting: list[pl.DataFrame] = []
    for some in draws:
        waiting.append(some)
        if sum(map(len, waiting)) >= _LEAST_BLOCK:
            yield pl.concat(waiting, rechunk=True)
            waiting = []
    if waiting:
        yield pl.concat(waiting, rechunk=True)


def give_up_if_hopeless(n: int, made: int, batch: Batch) -> None:
    """Refuse to go on to `n` deals, if what was `made` by the end of this batch came too dear."""
    tries, effort = batch.tries, batch.effort
    if effort < MOST_EFFORT_A_DEAL:
        return
    loosen = "Loosen the condition, or the auction if there is one"
    if not made:
        raise RefusalError(
            f"No deal fitted in {tries:,} tries: what is asked is impossible or too rare. {loosen}."
        )
    each = effort / made
    if each > 2 * MOST_EFFORT_A_DEAL or (each > _FREELY and each * n > _MOST_EFFORT):
        fewer = float(f"{_MOST_EFFORT / each / 3:.1g}")
        raise RefusalError(
            f"What is asked is too rare: {made:,} of {tries:,} tries fitted. {loosen}"
            + ("." if each > MOST_EFFORT_A_DEAL else f", or ask for {fewer:,.0f} deals.")
        )
