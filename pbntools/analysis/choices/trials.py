"""Choices tried on the same deals, until it is clear which is best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import tee

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.answer import Kind
from pbntools.analysis.choices.scales import IMPS, Scale
from pbntools.analysis.choices.verdicts import (
    UNDECIDED,
    fixed_sample_test,
    sequential_test,
    verdicts,
)
from pbntools.analysis.intervals import Floats
from pbntools.board.board import Position
from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.cards import DENOMINATIONS, Holdings
from pbntools.bridge.contracts import DENOMINATION, PASSED_OUT, Contracts
from pbntools.bridge.play import PlayState
from pbntools.bridge.scoring import Scores, score
from pbntools.bridge.seats import Seats, side
from pbntools.core.arguments import whole_number
from pbntools.core.notes import current_notes, progress, warn
from pbntools.core.records import holdings
from pbntools.core.schema import DD_CELLS, SCHEMA
from pbntools.core.seeds import generator
from pbntools.core.words import counted
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.sampler import Sampler
from pbntools.solver.connect import open_executor
from pbntools.solver.dds import CONTRACTS_A_BATCH
from pbntools.solver.solver import Solver, Tricks, before_the_lead

MOST_DEALS = 5000  # Unless a number is asked for.
_MOST_ASKED_FOR = 1_000_000
_FOR_ONE_CHOICE = 1000
_FIRST_LOOK = 40


@dataclass(frozen=True)
class Choices:
    names: Sequence[str]
    # Where each leads on some deals: its contracts and declarers, by (deal, choice).
    outcomes: Callable[[Holdings, np.random.Generator], tuple[Contracts, Seats]]
    # Declarer's tricks in each contract: one figure, or one for each choice.
    solve: Callable[[Solver, PlayState], Tricks]
    contracts_a_deal: int  # At most.
    largest_swing: int  # In IMPs.
    scale: Scale = IMPS  # That of the verdicts.
    # What to add to each one's mean swing, in shares of `close_enough`, for experts' habit.
    leanings: Floats | None = None

    @property
    def largest_on_scale(self) -> int:
        return self.largest_swing if self.scale == IMPS else int(self.scale.swings(np.array(1)))


@dataclass(frozen=True)
class Trials:
    """What came of each choice on each deal. The arrays are by (deal, choice)."""

    records: pl.DataFrame
    contracts: Contracts
    declarers: Seats
    tricks: NDArray[np.int64]  # Declarer's. They mean nothing where the board is passed out.
    scores: Scores  # For the side whose position it is.
    verdicts: list[str]
    is_fixed: bool  # Whether the number of deals was fixed beforehand.
    weights: Floats | None = None  # By deal, if these are all the deals and the model weighs them.

    @property
    def shares(self) -> Floats:
        """Return each deal's share in the figures."""
        weights = np.ones(len(self.scores)) if self.weights is None else self.weights
        return np.asarray(weights / weights.sum())


@dataclass(frozen=True)
class _TrialBatch:
    records: pl.DataFrame
    contracts: Contracts
    declarers: Seats
    tasks: PlayState
    task: NDArray[np.intp]  # By (deal, choice), its place in `tasks`, or -1.


def checked_count(n: int | None) -> int | None:
    """Check the number of deals that a user asked for, if any."""
    if n is None:
        return None
    return whole_number(n, "The number of deals", least=1, most=_MOST_ASKED_FOR)


def try_out(
    request: PositionRequest,
    choices: Choices,
    n: int | None,
    seed: int,
    cluster: str | None,
    as_answer: Callable[[Trials], Kind],
) -> Kind:
    """Try the choices on `n` deals, or until every verdict is in. Ctrl-C gives what there is."""
    n = checked_count(n) or (_FOR_ONE_CHOICE if len(choices.names) == 1 else None)
    at_every_look = partial(sequential_test, choices.largest_on_scale)
    at_one_look = partial(fixed_sample_test, choices.largest_on_scale)
    done: list[tuple[_TrialBatch, NDArray[np.int64], Scores]] = []

    def so_far(*, is_fixed: bool = False) -> Kind:
        solved, all_tricks, all_scores = zip(*done, strict=True)
        scores = np.vstack(all_scores)
        trials = Trials(
            sampler.as_boards(pl.concat(batch.records for batch in solved), 0, SCHEMA),
            np.vstack([batch.contracts for batch in solved]),
            np.vstack([batch.declarers for batch in solved]),
            np.vstack(all_tricks),
            scores,
            verdicts(scores, at_one_look if is_fixed else at_every_look, choices.scale),
            is_fixed,
        )
        return as_answer(trials)

    with open_executor(cluster) as executor:
        sampler = Sampler(request)
        to_solve, batches = tee(_batches(sampler, choices, n, generator(seed)))
        try:
            progress("Solving", 0, n)
            for solved in executor.map(choices.solve, (batch.tasks for batch in to_solve)):
                batch = next(batches)
                tricks = _tricks(batch, solved)
                scores = our_scores(request.position, batch.contracts, batch.declarers, tricks)
                done.append((batch, tricks, scores))
                progress("Solving", sum(len(tricks) for _, tricks, _ in done), n)
                if not n and UNDECIDED not in verdicts(
                    np.vstack([s for *_, s in done]), at_every_look, choices.scale
                ):
                    break
                current_notes().show_interim(so_far)
        except KeyboardInterrupt:
            if not done:
                raise
            n, current_notes().was_interrupted = None, True
            count = sum(len(tricks) for _, tricks, _ in done)
            warn(f"Stopped early. The figures are those of {counted(count, 'deal')}.")

    return so_far(is_fixed=bool(n))


def _batches(
    sampler: Sampler, choices: Choices, n: int | None, rng: np.random.Generator
) -> Iterator[_TrialBatch]:
    """Yield batches whose sizes depend on no machine, so a seed stops at the same deal on any."""
    for_outcomes = generator(int(rng.integers(1 << 62)))
    largest = CONTRACTS_A_BATCH // choices.contracts_a_deal
    draws, waiting, made = sampler.draws(n or MOST_DEALS, rng), pl.DataFrame(), 0
    while made < (n or MOST_DEALS):
        size = min(largest, largest if n and made else to_next_look(made))
        while waiting.height < size and (more := next(draws, None)) is not None:
            waiting = pl.concat([waiting, more]) if waiting.height else more
        records, waiting = waiting[:size], waiting[size:]
        made += records.height
        yield _batch(records, *choices.outcomes(holdings(records), for_outcomes))


def to_next_look(made: int) -> int:
    """Size the next batch. A large one keeps the cores busy, and a small one can stop sooner."""
    return max(_FIRST_LOOK, made // 4)


def _batch(records: pl.DataFrame, contracts: Contracts, declarers: Seats) -> _TrialBatch:
    """Make a batch, in which choices with the same declarer and strain are solved just once."""
    is_played, task = contracts != PASSED_OUT, np.full(contracts.shape, -1)
    keys = np.arange(len(contracts))[:, None] * len(DD_CELLS) + cells(contracts, declarers)
    distinct, task[is_played] = np.unique(keys[is_played], return_inverse=True)
    rows, wanted = np.divmod(distinct, len(DD_CELLS))
    tasks = before_the_lead(holdings(records)[rows], wanted)
    return _TrialBatch(records, contracts, declarers, tasks, task)


def cells(contracts: Contracts, declarers: Seats) -> NDArray[np.int64]:
    """Return these contracts' places in a double-dummy table."""
    return np.asarray(declarers * len(DENOMINATIONS) + DENOMINATION[contracts], dtype=np.int64)


def _tricks(batch: _TrialBatch, solved: Tricks) -> NDArray[np.int64]:
    count = batch.task.shape[1]
    by_task = np.array([np.broadcast_to(tricks, count) for tricks in (*solved, 0)], np.int64)
    return np.asarray(by_task[batch.task, np.arange(count)])


def our_scores(
    position: Position, contracts: Contracts, declarers: Seats, tricks: NDArray[np.int64]
) -> Scores:
    """Return the scores of the side whose position it is."""
    vulnerable = is_vulnerable(np.array(position.vulnerability), declarers)
    sign = np.where(side(declarers) == side(position.seat), 1, -1)
    return np.asarray(sign * score(contracts, tricks, vulnerable))
