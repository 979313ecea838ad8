"""The solver DDS, which comes with endplay. Its C structures are filled straight from our arrays.

DDS numbers seats, suits and denominations as we do. Its ranks start from 2, where ours start
from 0. It counts only the tricks that are still to come, and for the side whose turn it is.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.ctypeslib import as_array

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import (
    CARDS,
    DENOMINATIONS,
    HOLDS,
    LENGTH,
    NO_CARD,
    RANKS,
    Cards,
    Holdings,
)
from pbntools.bridge.play import PlayState
from pbntools.bridge.seats import SEATS, side, steps_to
from pbntools.core.errors import RefusalError
from pbntools.core.schema import DD_CELLS
from pbntools.solver.dds_threads import library, on_all_cores
from pbntools.solver.solver import NO_TRICKS, Solver, Tricks, before_the_lead

# The last boards of a batch leave some cores idle, so a batch should be about this large.
CONTRACTS_A_BATCH = 200
TABLES_A_BATCH = 20

_LOWEST_RANK = 2
_ONE_BEST_CARD, _EVERY_CARD = 1, 3  # Its codes for how many solutions to find.
_ANY_TARGET = -1
_SCORE_FORCED_CARDS = 1  # In mode 0 it does not look at a card that is forced.
_KEEP_LEARNING = 2  # In this mode it also reuses what it learned from the boards before.
# How many boards a thread takes at a time. Endings are quick, and have much in common.
_RUN_BY_TRICKS_LEFT = (*[64] * 7, 32, 32, 16, 8, 4, 1, 1)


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
        _dds = library()
        _check_play(start, cards)
        counts, turns = (cards != NO_CARD).sum(axis=1), np.arange(cards.shape[1] + 1)
        suits, ranks = np.divmod(cards, len(RANKS))
        deals, plays = _deals(start), (_dds.playTraceBin * len(start))()
        solved = (_dds.solvedPlay * len(start))()
        traces = as_array(plays)
        traces["number"] = counts
        traces["suit"][:, : cards.shape[1]] = suits
        traces["rank"][:, : cards.shape[1]] = ranks + _LOWEST_RANK

        def analyse(board: int, thread: int) -> None:
            _dds.AnalysePlayBin(deals[board], plays[board], solved[board], thread)

        on_all_cores(analyse, range(len(start)))
        # It stops before the last trick, in which nobody has a choice.
        tricks = as_array(solved)["tricks"][:, turns.clip(max=len(CARDS) - 4)]
        return np.where(turns <= counts[:, None], tricks, NO_TRICKS).astype(np.int8)

    def tables(self, deals: Holdings) -> Tricks:
        _dds = library()
        if not len(deals):
            return np.empty((0, len(DD_CELLS)), dtype=np.int8)
        rows, cells = np.divmod(np.arange(len(deals) * len(DD_CELLS)), len(DD_CELLS))
        state = before_the_lead(deals[rows], cells)
        boards, found = _deals(state), (_dds.futureTricks * len(state))()
        places = np.arange(len(state)).reshape(len(deals), len(SEATS), len(DENOMINATIONS))
        strains = places.swapaxes(1, 2).reshape(-1, len(SEATS)).tolist()
        on_all_cores(partial(_solve_in_turn, boards, found, _ONE_BEST_CARD), strains)
        return _for_declarer(state, as_array(found)["score"])[:, 0].reshape(len(deals), -1)

    def par(self, table: Sequence[int], dealer: int, vulnerability: int) -> int:
        from endplay._dds import ddTableResults
        from endplay.dds import par
        from endplay.dds.ddtable import DDTable
        from endplay.types import Player, Vul

        results = ddTableResults()
        for (declarer, strain), tricks in zip(DD_CELLS, table, strict=True):
            results.resTable[strain][declarer] = tricks
        who = Vul.find(VULNERABILITIES[vulnerability])
        return int(par(DDTable(results), who, Player(dealer)).score)


def _deals(state: PlayState) -> Any:
    """Fill in an array of the structures in which DDS takes a board."""
    _dds = library()
    _check_hands(state)
    deals, turn = (_dds.deal * len(state))(), state.trick.shape[1]
    fields = as_array(deals)
    suits, ranks = np.divmod(state.trick, len(RANKS))
    fields["trump"], fields["first"] = state.trumps, state.leaders
    fields["currentTrickSuit"][:, :turn] = suits
    fields["currentTrickRank"][:, :turn] = ranks + _LOWEST_RANK
    fields["remainCards"] = state.hands << _LOWEST_RANK
    return deals


def _solutions(state: PlayState, solutions: int) -> Any:
    """Return, for each board, the cards that DDS finds and their scores."""
    _dds = library()
    deals, found = _deals(state), (_dds.futureTricks * len(state))()
    # A position with few unseen cards gives the same deal many times, and it is solved just once.
    keys = [bytes(deal) for deal in deals]
    place_of = {key: at for at, key in enumerate(keys)}
    places, size = list(place_of.values()), _RUN_BY_TRICKS_LEFT[state.tricks_left]
    runs = [places[first : first + size] for first in range(0, len(places), size)]
    on_all_cores(partial(_solve_in_turn, deals, found, solutions), runs)
    return as_array(found)[[place_of[key] for key in keys]]


def _solve_in_turn(deals: Any, found: Any, solutions: int, run: list[int], thread: int) -> None:
    """Solve some boards on one thread. What DDS learns holds for any deal with the same trumps."""
    solve, trumps = library().SolveBoard, None
    for at in run:
        mode = _KEEP_LEARNING if deals[at].trump == trumps else _SCORE_FORCED_CARDS
        solve(deals[at], _ANY_TARGET, solutions, mode, found[at], thread)
        trumps = deals[at].trump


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
