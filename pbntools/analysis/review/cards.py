"""The judge of a lead or a later card. It tries the cards as `advise` does, on fewer deals."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.advice.look_ahead import LookAhead, can_look_ahead
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, Scale
from pbntools.analysis.review.comparison import Comparison, Sample, Standard, compared
from pbntools.analysis.review.judgement import (
    BLIND_SPOT,
    COMMON,
    FINE,
    NO_AUCTION,
    NOT_SHOWN,
    Cost,
    Judgement,
    Reason,
)
from pbntools.analysis.review.play_out import played_out
from pbntools.board.board import Position
from pbntools.bridge.contracts import TRICKS_NEEDED
from pbntools.dealing.belief import Belief
from pbntools.exact.layouts import has_few_layouts
from pbntools.models.flags import Numbers
from pbntools.models.play.reader import CardReader
from pbntools.solver.solver import Solver

# An evening has a few hundred cards, each with several rivals, and so the risk is small.
_STANDARD = Standard(looks=(16, 48, 128, 320), risk=1e-4, often=0.125)
_SLOW_CARDS = 8  # So early in the play, deals take so long to solve that the last look is spared.
_HARDLY_EVER = 0.03  # If fewer experts do no better than a card, it needs no second opinion.
_MOST_PLANNED, _PLAYED_OUT = 200, 200  # Deals.
_BORNE_OUT = 0.2  # The least share of a loss that must be left when the boards are played out.


@dataclass(frozen=True)
class CardJudge:
    position: Position
    belief: Belief  # Of every layout if they are few, and otherwise a sample.
    reader: CardReader
    scale: Scale
    solver: Solver
    rng: np.random.Generator

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates.of(self.position, self.reader)

    def judgement(self, card: int) -> Judgement:
        chosen = next(at for at, run in enumerate(self._candidates.equals) if card in run)
        comparison, tricks = self._solved(chosen)
        cards, solved = self._candidates.cards, comparison
        if comparison.seems_to_lose and self._can_plan:
            cards = [cards[comparison.best], cards[chosen]]
            comparison, tricks = self._planned(comparison, cards)
        best, chosen, habits = comparison.best, comparison.chosen, comparison.habits.tolist()
        found = Judgement(
            card if best == chosen else cards[best],
            FINE,
            comparison.cost(IMPS),
            comparison.cost(MATCHPOINTS),
            len(comparison.sample),
            (habits[best], habits[chosen]),
            reason=None if best == chosen else self._reason(comparison, tricks),
        )
        if not comparison.seems_to_lose:
            return found

        is_borne_out = (
            solved.company < _HARDLY_EVER
            or self._gain_played_out(cards[best], card) >= _BORNE_OUT * comparison.loss
        )
        if solved.is_common and not is_borne_out:  # Only double dummy has anything against it.
            imps, share = Cost(high=found.cost.high), Cost(high=found.matchpoint_cost.high)
            return Judgement(card, FINE, imps, share, found.deals, (habits[chosen],) * 2)
        # Without the auction, only a card that could never gain is surely wrong.
        is_risky = not self.position.played or bool(found.reason and found.reason.losses)
        doubts = {
            BLIND_SPOT: not is_borne_out,
            COMMON: solved.is_excused,
            NO_AUCTION: is_risky and not self.position.auction.calls,
            NOT_SHOWN: not comparison.is_shown_to_lose,
        }
        return found.of_a_loss(doubts)

    def _solved(self, chosen: int) -> tuple[Comparison, Numbers]:
        """Compare the cards double dummy. Declarer's tricks are by (deal, candidate)."""
        candidates, scores = self._candidates, scores_by_tricks(self.position)
        is_slow = len(self.position.played) < _SLOW_CARDS
        standard = _STANDARD._replace(looks=_STANDARD.looks[:-1]) if is_slow else _STANDARD
        tricks = np.zeros((0, len(candidates)), dtype=np.int64)

        def on(sample: Sample) -> Comparison:
            nonlocal tricks
            state = self.position.states(sample.deals[len(tricks) :])[-1]
            tricks = np.vstack([tricks, self.solver.card_tricks(state)[:, candidates.cards]])
            return Comparison(
                sample, scores[tricks], candidates.habits, chosen, self.scale, standard
            )

        if has_few_layouts(self.position):
            return on(Sample.whole(self.belief.deals, self.belief.weights)), tricks
        drawn = Sample.drawn(self.belief, standard.looks[-1], self.rng)
        return compared(lambda count: on(drawn.first(count)), standard), tricks

    @property
    def _can_plan(self) -> bool:
        return has_few_layouts(self.position) and can_look_ahead(self.position)

    def _planned(self, solved: Comparison, cards: list[int]) -> tuple[Comparison, Numbers]:
        """Try the best card and the chosen one again, making declarer pay for guesses to come."""
        sample = Sample.whole(*self.belief.thinned(_MOST_PLANNED, self.rng))
        if len(sample) < len(self.belief.deals):
            sample = replace(sample, drawn_from=np.inf)
        scores = scores_by_tricks(self.position)
        par = scores[self.solver.best_tricks(self.position.states(sample.deals)[-1])]
        ahead = LookAhead.of(
            self.position, self.reader, self.scale, sample.deals, sample.shares, par
        )
        tricks = np.column_stack([ahead.tricks(self.solver, card) for card in cards])
        habits = solved.habits[[solved.best, solved.chosen]]
        return Comparison(sample, scores[tricks], habits, 1, self.scale, _STANDARD), tricks

    def _gain_played_out(self, best: int, chosen: int) -> float:
        deals, weights = self.belief.thinned(_PLAYED_OUT, self.rng)
        tricks = played_out(self.position, self.reader, deals, [best, chosen])
        ours, theirs = scores_by_tricks(self.position)[tricks].T
        return float(np.average(self.scale.swings(ours - theirs), weights=weights))

    def _reason(self, comparison: Comparison, tricks: Numbers) -> Reason:
        position, sample = self.position, comparison.sample
        both = [comparison.best, comparison.chosen]
        makes = sample.shares @ (tricks[:, both] >= TRICKS_NEEDED[position.auction.contract])
        more = float(sample.shares @ (tricks[:, both[0]] - tricks[:, both[1]]))
        return Reason(
            *comparison.where_the_best_gains(position),
            makes=tuple(makes.round(9).tolist()),
            tricks=more if position.seat == position.auction.declarer else -more,
        )
