"""A position's cards as choices to be tried, for `lead` and `advise` alike."""

from functools import partial

import numpy as np

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.choices.trials import Choices, our_scores
from pbntools.board.board import Position
from pbntools.bridge.cards import Holdings
from pbntools.bridge.contracts import Contracts
from pbntools.bridge.play import TRICKS, PlayState
from pbntools.bridge.scoring import Scores, imps
from pbntools.bridge.seats import Seats
from pbntools.solver.solver import Solver, Tricks


def card_choices(position: Position, candidates: Candidates, scale: Scale) -> Choices:
    auction, state = position.auction, position.state

    def outcomes(deals: Holdings, _: np.random.Generator) -> tuple[Contracts, Seats]:
        shape = len(deals), len(candidates)
        return np.full(shape, auction.contract), np.full(shape, auction.declarer)

    still_possible = state.declarers_tricks[0] + np.array([0, state.tricks_left])
    largest = max(int(imps(np.ptp(scores_by_tricks(position)[still_possible]))), 1)
    solve = partial(_solve_cards, position.played, candidates.cards)
    return Choices(candidates.names, outcomes, solve, 1, largest, scale, candidates.leanings)


def scores_by_tricks(position: Position) -> Scores:
    """Return the score of the player's side for each number of tricks that declarer may take."""
    contract, declarer = np.array(position.auction.contract), np.array(position.auction.declarer)
    return our_scores(position, contract, declarer, np.arange(TRICKS + 1))


def _solve_cards(
    played: tuple[int, ...], cards: list[int], solver: Solver, state: PlayState
) -> Tricks:
    for card in played:
        state = state.after(np.array(card))
    return solver.card_tricks(state)[:, cards]
