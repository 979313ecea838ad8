"""The solver DDS, which comes with endplay. Its C structures are filled straight from our arrays.

DDS numbers seats, suits and denominations as we do. Its ranks start from 2, where ours start
from 0. It counts only the tricks that are still to come, and for the side whose turn it is.
"""

import os
from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any

import numpy as np
from numpy.ctypeslib import as_array

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import CARDS, HOLDS, LENGTH, NO_CARD, RANKS, Cards, Holdings, deal_text
from pbntools.bridge.play import PlayState
from pbntools.bridge.seats import side, steps_to
from pbntools.core.errors import RefusalError
from pbntools.core.schema import DD_CELLS
from pbntools.solver.solver import NO_TRICKS, Solver, Tricks, before_the_lead

# DDS keeps its work in memory that the whole process shares. Two calls at once would crash it.
_ONE_AT_A_TIME = Lock()

# The solver shares a batch among all the cores, and takes at most 200 contracts or 40 tables.
# A batch is what a sudden stop can cost, so few cores get fewer tables.
CONTRACTS_A_BATCH = 200
TABLES_A_BATCH = min(40, 10 * (os.cpu_count() or 1))

_LOWEST_RANK = 2
_ONE_BEST_CARD, _EVERY_CARD = 1, 3  # Its codes for how many solutions to find.
_ANY_TARGET = -1
_SCORE_FORCED_CARDS = 1  # In mode 0 it does not look at a card that is forced.


class DdsSolver(Solver):
    def best_tricks(self, state: PlayState) -> Tricks:
        if not state.tricks_left or not len(state):
            return state.declarers_tricks.astype(np.int8)
        return _for_declarer(state, _solutions(state, _ONE_BEST_CARD)["score"])[:, 0]

    def card_tricks(self, state: PlayState) -> Tricks:
        tricks = np.full((len(state), len(CARDS)), NO_TRICKS, dtype=np.int8)
        if not state.tricks_left or not len(state):
            return tricks
        found = _solutions(state, _EVERY_CARD)
        # It lists the highest of each run of equal cards, with the others as a holding.
        is_listed = np.arange(len(RANKS)) < found["cards"][:, None]
        runs = np.where(is_listed, 1 << found["rank"] | found["equals"], 0) >> _LOWEST_RANK
        boards, places, ranks = np.nonzero(HOLDS[runs])
        cards = found["suit"][boards, places] * len(RANKS) + ranks
        tricks[boards, cards] = _for_declarer(state, found["score"])[boards, places]
        return tricks

    def trace(self, start: PlayState, cards: Cards) -> Tricks:
        from endplay import _dds

        _check_play(start, cards)
        counts, turns = (cards != NO_CARD).sum(axis=1), np.arange(cards.shape[1] + 1)
        suits, ranks = np.divmod(cards, len(RANKS))
        tricks = np.empty((len(start), len(turns)), dtype=np.int8)
        for rows in _batches(len(start), CONTRACTS_A_BATCH):
            boards, plays, solved = _boards(start[rows]), _dds.playTracesBin(), _dds.solvedPlays()
            plays.noOfBoards = size = boards.noOfBoards
            traces = as_array(plays.plays)[:size]
            traces["number"] = counts[rows]
            traces["suit"][:, : cards.shape[1]] = suits[rows]
            traces["rank"][:, : cards.shape[1]] = ranks[rows] + _LOWEST_RANK
            with _ONE_AT_A_TIME:
                _dds.AnalyseAllPlaysBin(boards, plays, solved, 1)
            # It stops before the last trick, in which nobody has a choice.
            analysed = turns.clip(max=len(CARDS) - 4)
            tricks[rows] = as_array(solved.solved)["tricks"][:size, analysed]
        return np.where(turns <= counts[:, None], tricks, np.int8(NO_TRICKS))

    def tables(self, deals: Holdings) -> Tricks:
        from endplay.dds import calc_all_tables
        from endplay.types import Deal, Denom, Player

        _check_hands(before_the_lead(deals, np.array(0)))
        tables = []
        for rows in _batches(len(deals), TABLES_A_BATCH):
            batch = [Deal(text) for text in deal_text(deals[rows])]
            with _ONE_AT_A_TIME:
                tables += list(calc_all_tables(batch))
        cells = [[table[Denom(d), Player(seat)] for seat, d in DD_CELLS] for table in tables]
        return np.array(cells, dtype=np.int8).reshape(-1, len(DD_CELLS))

    def par(self, table: Sequence[int], dealer: int, vulnerability: int) -> int:
        from endplay._dds import ddTableResults
        from endplay.dds import par
        from endplay.dds.ddtable import DDTable
        from endplay.types import Player, Vul

        results = ddTableResults()
        for (declarer, strain), tricks in zip(DD_CELLS, table, strict=True):
            results.resTable[strain][declarer] = tricks
        who = Vul.find(VULNERABILITIES[vulnerability])
        with _ONE_AT_A_TIME:
            return int(par(DDTable(results), who, Player(dealer)).score)


def _batches(count: int, size: int) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, count, size))


def _boards(state: PlayState, solutions: int = _ONE_BEST_CARD) -> Any:
    """Fill in the structure in which DDS takes one batch."""
    from endplay import _dds

    _check_hands(state)
    boards, turn = _dds.boards(), state.trick.shape[1]
    boards.noOfBoards = size = len(state)
    deals = as_array(boards.deals)[:size]
    suits, ranks = np.divmod(state.trick, len(RANKS))
    deals["trump"], deals["first"] = state.trumps, state.leaders
    deals["currentTrickSuit"][:, :turn] = suits
    deals["currentTrickRank"][:, :turn] = ranks + _LOWEST_RANK
    deals["remainCards"] = state.hands << _LOWEST_RANK
    as_array(boards.target)[:] = _ANY_TARGET
    as_array(boards.solutions)[:] = solutions
    as_array(boards.mode)[:] = _SCORE_FORCED_CARDS
    return boards


def _solutions(state: PlayState, solutions: int) -> Any:
    """Return, for each board, the cards that DDS finds and their scores."""
    from endplay import _dds

    found = []
    for rows in _batches(len(state), CONTRACTS_A_BATCH):
        boards, solved = _boards(state[rows], solutions), _dds.solvedBoards()
        with _ONE_AT_A_TIME:
            _dds.SolveAllBoardsBin(boards, solved)
        found.append(as_array(solved.solvedBoard)[: boards.noOfBoards])
    return np.concatenate(found)


def _for_declarer(state: PlayState, scores: Any) -> Tricks:
    """Turn the scores of DDS, by (board, card), into declarer's tricks on the whole board."""
    is_declarers_turn = side(state.to_play) == side(state.declarers)
    to_come = np.where(is_declarers_turn[:, None], scores, state.tricks_left - scores)
    return np.asarray(state.declarers_tricks[:, None] + to_come, dtype=np.int8)


def _check_hands(state: PlayState) -> None:
    """Refuse impossible hands here, since DDS would write a dump.txt in the user's folder."""
    has_played = steps_to(np.arange(4), start=state.leaders[:, None]) < state.trick.shape[1]
    left = np.bitwise_or.reduce(state.hands, axis=1)
    is_sized = LENGTH[state.hands].sum(axis=2) == state.tricks_left - has_played
    if not is_sized.all() or (LENGTH[left] != LENGTH[state.hands].sum(axis=1)).any():
        raise RefusalError("A deal to be solved lacks a card, or has one twice. Check the deals.")


def _check_play(state: PlayState, cards: Cards) -> None:
    """Refuse a play that does not begin with the opening lead, or has an illegal card."""
    if state.cards_played:
        raise ValueError("A trace begins before the opening lead.")
    is_going = np.ones(len(state), dtype=bool)
    for turn in cards.T:
        if ((turn != NO_CARD) & ~(is_going & state.allows(turn))).any():
            raise RefusalError("A play to be solved has an illegal card. Check the records.")
        is_going, state = turn != NO_CARD, state.after(turn)
