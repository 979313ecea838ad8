"""A position's cards tried on every layout that is left, each with the model's weight."""

from dataclasses import replace

import numpy as np

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.advice.look_ahead import LookAhead
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.choices.trials import Choices, Trials
from pbntools.analysis.choices.verdicts import best_choice, exact_verdicts
from pbntools.board.board import Position
from pbntools.core.notes import progress
from pbntools.core.records import completed, holdings
from pbntools.dealing.by_position import PositionRequest
from pbntools.models.play.reader import CardReader
from pbntools.solver.executor import Executor


def double_dummy(request: PositionRequest, choices: Choices, executor: Executor) -> Trials:
    """Solve every deal that fits a position which has few."""
    position, (records, weights) = request.position, request.every_deal_weighed()
    progress("Solving", 0, len(records))
    [tricks] = executor.map(choices.solve, [position.states(holdings(records))[0]])
    contracts, declarers = (
        np.full(tricks.shape, each)
        for each in (position.auction.contract, position.auction.declarer)
    )
    scores = scores_by_tricks(position)[tricks]
    verdicts = exact_verdicts(scores, choices.scale, weights)
    return Trials(
        completed(records),
        contracts,
        declarers,
        tricks.astype(np.int64),
        scores,
        verdicts,
        True,
        weights,
    )


def by_one_plan(
    position: Position,
    reader: CardReader,
    candidates: Candidates,
    scale: Scale,
    solved: Trials,
    executor: Executor,
) -> Trials:
    """Try each card again on the same deals, with one plan for the rest of the board."""
    par = solved.scores[:, best_choice(solved.scores, scale, solved.weights)]
    ahead = LookAhead.of(position, reader, scale, holdings(solved.records), solved.shares, par)
    by_card = []
    progress("Planning", 0, len(candidates))
    for planned in executor.map(ahead.tricks, candidates.cards):
        by_card.append(planned)
        progress("Planning", len(by_card), len(candidates))
    tricks = np.column_stack(by_card).astype(np.int64)
    scores = scores_by_tricks(position)[tricks]
    verdicts = exact_verdicts(scores, scale, solved.weights)
    return replace(solved, tricks=tricks, scores=scores, verdicts=verdicts)
