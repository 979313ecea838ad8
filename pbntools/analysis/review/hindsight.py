"""What double dummy makes of the real deal: par, and what each decision happened to cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import polars as pl

from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.card_play.boards import DrawnPlay, drawn_plays
from pbntools.analysis.card_play.solving import PlaySolving
from pbntools.analysis.choices.bidding_on import contracts_after
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS
from pbntools.analysis.choices.trials import cells, our_scores
from pbntools.analysis.double_dummy.kept_results import KeptResults
from pbntools.analysis.double_dummy.known_tricks import par_of
from pbntools.analysis.review.decisions import Decision
from pbntools.analysis.review.sittings import Sitting
from pbntools.board.board import Board
from pbntools.bridge.cards import deal_holdings
from pbntools.bridge.contracts import NO_CONTRACT, Contracts
from pbntools.bridge.scoring import Scores
from pbntools.bridge.seats import Seats
from pbntools.core.notes import progress, unheard
from pbntools.core.schema import SCHEMA
from pbntools.models.bidder import Bidder
from pbntools.solver.executor import Executor
from pbntools.solver.solver import Solver

_AUCTIONS = 16  # So many times the model bids on from a call, since its own calls vary.


class SolvedTables(KeptResults):
    table, key, what = "solved_tables_1", "deal", "solved deals"


class RealLoss(NamedTuple):
    """What a choice lost on the real deal, against the best that could have been made there."""

    imps: float
    share: float  # Of a top, against one table that made the best choice.
    tricks: int | None = None  # For a card.
    instead: int | None = None  # For a call, the other that would have done best.


@dataclass(frozen=True)
class Hindsight:
    board: Board
    table: Sequence[int]  # Declarer's tricks, as `dd_table` has them.
    par: int | None  # For North-South.
    play: DrawnPlay | None

    @property
    def tricks(self) -> int:
        """Return declarer's tricks in the contract, double dummy from before the lead."""
        auction = self.board.auction
        return self.table[int(cells(np.array(auction.contract), np.array(auction.declarer)))]

    def of_card(self, decision: Decision) -> RealLoss | None:
        if not (self.play and self.play.double_dummy):
            return None
        before, after = (self._tricks_after(decision.number - back) for back in (1, 0))
        scores = scores_by_tricks(decision.position)
        return _loss(np.array([scores[before] - scores[after]]), abs(before - after))

    def _tricks_after(self, cards: int) -> int:
        assert self.play is not None
        declarer = self.board.auction.declarer
        changes = (
            -card.cost if self.board.chooser(turn) == declarer else card.cost
            for turn, card in enumerate(self.play.cards[:cards])
        )
        return self.tricks + sum(changes)

    def tricks_lost_by(self, solver: Solver, decision: Decision, card: int) -> int:
        """Return what another card would have cost, in the place of the one that was played."""
        state = decision.position.states(self.board.given[None])[-1].after(np.array(card))
        return abs(int(solver.best_tricks(state)[0]) - self._tricks_after(decision.number - 1))

    def of_call(self, decision: Decision, others: Sequence[int], bidder: Bidder) -> RealLoss:
        """Set a call against the likely others, with the model bidding on from each.

        It is charged no more than the contract that was really reached gave away.
        """
        if not others:
            return RealLoss(0.0, 0.0)
        deals, calls = self.board.given[None].repeat(_AUCTIONS, axis=0), [decision.chosen, *others]
        scores = self._scores(
            decision, *contracts_after(decision.position, bidder, calls, deals, 0)
        )
        own, auction = [scores[:, 0]], self.board.auction
        if auction.contract != NO_CONTRACT:
            own.append(
                self._scores(decision, np.array(auction.contract), np.array(auction.declarer))
            )
        losses = [min(_loss(other - ours) for ours in own) for other in scores.T[1:]]
        return max(losses)._replace(instead=others[losses.index(max(losses))])

    def _scores(self, decision: Decision, contracts: Contracts, declarers: Seats) -> Scores:
        tricks = np.take(self.table, cells(contracts, declarers), mode="wrap")
        return our_scores(decision.position, contracts, declarers, tricks)


def _loss(gains: Scores, tricks: int | None = None) -> RealLoss:
    imps, points = (max(float(scale.swings(gains).mean()), 0.0) for scale in (IMPS, MATCHPOINTS))
    return RealLoss(imps, points / 100, tricks)


def hindsights(
    sittings: Sequence[Sitting], solving: PlaySolving, executor: Executor
) -> list[Hindsight | None]:
    """Solve the sittings' deals and plays. One that lacks a hand has no hindsight."""
    whole = {each.row: each for each in sittings if each.board and not each.board.unseen}
    records = [each.record for each in whole.values()]
    tables = _tables(
        {record["deal"] for record in records}, SolvedTables(solving.store.keeper), executor
    )
    with unheard():
        plays = drawn_plays(pl.DataFrame(records, SCHEMA), solving, None)
    found = {}
    for (row, sitting), record, play in zip(whole.items(), records, plays, strict=True):
        assert sitting.board is not None
        table = tables[record["deal"]]
        par = par_of(executor.solver, table, record["dealer"], record["vulnerable"])
        found[row] = Hindsight(sitting.board, table, par, play)
    return [found.get(each.row) for each in sittings]


def _tables(deals: set[str], store: SolvedTables, executor: Executor) -> dict[str, list[int]]:
    store.create()
    keys = {deal: blake2b(deal.encode(), digest_size=16).digest() for deal in sorted(deals)}
    found, size = store.found([*keys.values()]), executor.batch_size(tables=True)
    lacking = [(key, deal) for deal, key in keys.items() if key not in found]
    batches = (dict(lacking[first : first + size]) for first in range(0, len(lacking), size))
    for solved in executor.map(_solve_tables, batches, store.keep):
        found.update(solved)
        progress("Solving", len(found), len(keys))
    return {deal: list(found[key]) for deal, key in keys.items()}


def _solve_tables(solver: Solver, deals: dict[bytes, str]) -> list[tuple[bytes, bytes]]:
    tables = solver.tables(np.array([*map(deal_holdings, deals.values())], dtype=np.uint16))
    return list(zip(deals, (table.tobytes() for table in tables), strict=True))
