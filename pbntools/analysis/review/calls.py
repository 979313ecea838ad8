"""The judge of a call. As in `compare`, the model bids on after it and after each likely other."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pbntools.agreements.hands import fits
from pbntools.agreements.meaning import Meaning
from pbntools.agreements.place import Place
from pbntools.analysis.choices.bidding_on import contracts_after
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, Scale
from pbntools.analysis.choices.trials import cells, our_scores
from pbntools.analysis.intervals import Floats
from pbntools.analysis.review.comparison import Comparison, Sample, Standard, compared
from pbntools.analysis.review.decisions import Decision
from pbntools.analysis.review.judgement import (
    COMMON,
    CONVENTION,
    FINE,
    NOT_SHOWN,
    Cost,
    Judgement,
    Reason,
)
from pbntools.board.board import Auction, Position
from pbntools.bridge.calls import DENOMINATION, DOUBLE, LEVEL, PASS, REDOUBLE
from pbntools.bridge.cards import LENGTH, NOTRUMP, Holdings
from pbntools.bridge.contracts import PASSED_OUT, Contracts
from pbntools.bridge.scoring import Scores
from pbntools.bridge.seats import Seats
from pbntools.dealing.belief import Belief
from pbntools.models.bidder import Bidder
from pbntools.solver.solver import Solver, before_the_lead

# Few calls are so unusual as to be put to the full test, so each may run a greater risk than a
# card. And bidding is a matter of style, so fewer experts are company enough.
_STANDARD = Standard(looks=(16, 48, 96, 200, 360), risk=1e-3, often=0.1)
# A call that experts hardly ever make does not get the benefit of a small sample.
_FOR_AN_ODD_CALL = _STANDARD._replace(looks=(16, 96, 200, 360), risk_of_a_doubt=0.3)
_LIKELY, _MOST_OTHERS = 0.08, 2  # Which other calls are tried.
_UNHEARD_OF = 0.02


@dataclass(frozen=True)
class CallJudge:
    decision: Decision
    bidder: Bidder  # It has been told of the alerts so far, and of this call's.
    # The bidder for the whole field, if the pair's own card is not known and may differ.
    field: Bidder | None
    belief: Callable[[], Belief]
    scale: Scale
    solver: Solver
    rng: np.random.Generator

    @property
    def _position(self) -> Position:
        return self.decision.position

    @property
    def _hand(self) -> Holdings:
        return np.asarray(self._position.given[self._position.seat])

    @cached_property
    def _chances(self) -> Floats:
        return np.asarray(self.bidder.chances_with(self._position, self._hand), dtype=np.float64)

    @cached_property
    def _calls(self) -> list[int]:
        """Return the call that was made, and then the likely others."""
        chosen, likeliest = self.decision.chosen, np.argsort(-self._chances, kind="stable").tolist()
        others = [call for call in likeliest if call != chosen and self._chances[call] >= _LIKELY]
        return [chosen, *others[:_MOST_OTHERS]]

    def judgement(self) -> Judgement:
        calls, habits = self._calls, self._chances[self._calls].tolist()
        found = Judgement(
            calls[0], FINE, Cost(), Cost(), 0, (habits[0],) * 2, breaks=self._broken()
        )
        if len(calls) == 1:
            return found
        comparison, contracts, declarers = self._solved()
        best = comparison.best
        found = replace(
            found,
            best=calls[best],
            cost=comparison.cost(IMPS),
            matchpoint_cost=comparison.cost(MATCHPOINTS),
            deals=len(comparison.sample),
            experts=(habits[best], habits[0]),
            reason=self._reason(comparison, contracts, declarers) if best else None,
            others=tuple(calls[1:]),
        )
        if not comparison.seems_to_lose:
            return found
        doubts = {
            COMMON: comparison.is_excused or self._chance_in_the_field >= _STANDARD.often,
            CONVENTION: self._may_be_misread(),
            NOT_SHOWN: not comparison.is_shown_to_lose,
        }
        return found.of_a_loss(doubts)

    def _solved(self) -> tuple[Comparison, Contracts, Seats]:
        """Compare the calls. The contracts and declarers that they lead to are by (deal, call)."""
        is_odd = max(self._chances[self._calls[0]], self._chance_in_the_field) < _UNHEARD_OF
        standard = _FOR_AN_ODD_CALL if is_odd else _STANDARD
        drawn = Sample.drawn(self.belief(), standard.looks[-1], self.rng)
        contracts, declarers = contracts_after(
            self._position, self.bidder, self._calls, drawn.deals, int(self.rng.integers(1 << 62))
        )
        scores = np.zeros((0, len(self._calls)), dtype=np.int64)

        def first(count: int) -> Comparison:
            nonlocal scores
            new = slice(len(scores), count)
            more = self._scores(drawn.deals[new], contracts[new], declarers[new])
            scores = np.vstack([scores, more])
            return Comparison(
                drawn.first(count), scores, self._chances[self._calls], 0, self.scale, standard
            )

        comparison = compared(first, standard)
        return comparison, contracts[: len(scores)], declarers[: len(scores)]

    def _scores(self, deals: Holdings, contracts: Contracts, declarers: Seats) -> Scores:
        """Score the contracts. Where all the calls lead to the same one, any result will do."""
        differ = (np.ptp(contracts, axis=1) > 0) | (np.ptp(declarers, axis=1) > 0)
        rows, calls = np.nonzero(differ[:, None] & (contracts != PASSED_OUT))
        tricks = np.zeros(contracts.shape, dtype=np.int64)
        wanted = before_the_lead(deals[rows], cells(contracts, declarers)[rows, calls])
        tricks[rows, calls] = self.solver.best_tricks(wanted)
        return our_scores(self._position, contracts, declarers, tricks)

    def _reason(self, comparison: Comparison, contracts: Contracts, declarers: Seats) -> Reason:
        both = [comparison.best, 0]
        gains = comparison.scores[:, both[0]] - comparison.scores[:, 0]
        ends = np.stack([contracts[:, both], declarers[:, both]], axis=2)[gains > 0].tolist()
        [(usual, _)] = Counter(tuple(map(tuple, pair)) for pair in ends).most_common(1)
        return Reason(*comparison.where_the_best_gains(self._position), contracts=usual)

    def _place(self, calls: tuple[int, ...]) -> Place:
        """Return where the side to call stands in its card, after these calls."""
        position = self._position
        assert position.vulnerability is not None
        state = self.bidder.state_after(position.auction.dealer, position.vulnerability, calls)
        place: Place = state.points[0, 0].place
        return place

    def _meaning(self, calls: tuple[int, ...]) -> Meaning:
        """Return what the last of these calls means, by a card or its alert."""
        return self._place(calls[:-1]).meaning_of(calls[-1])

    def _broken(self) -> str | None:
        """Say how the call breaks the card, if it does."""
        place, call = self._place(self._position.auction.calls), self.decision.chosen
        meaning = place.meaning_of(call)
        if call == PASS and place.must_bid and not place.course.may_pass:
            return "the auction is forcing"
        is_broken = meaning.counts and meaning.test and not fits(meaning.test, self._hand[None])[0]
        return f"it shows {meaning.words}" if is_broken else None

    @cached_property
    def _chance_in_the_field(self) -> float:
        if self.field is None:
            return 0.0
        return float(self.field.chances_with(self._position, self._hand)[self.decision.chosen])

    def _may_be_misread(self) -> bool:
        """Tell whether the side's calls may mean something else than the model takes them to."""
        position, so_far = self._position, self._position.auction
        whole = Auction(so_far.dealer, (*so_far.calls, self.decision.chosen))
        alerted = [turn for turn, _ in so_far.alerts]
        alerted += [] if self.decision.alert is None else [len(so_far.calls)]
        if any(not self._meaning(whole.calls[: turn + 1]).counts for turn in alerted):
            return True
        for turn in range(len(so_far.calls) % 4, len(whole.calls), 4):
            call, before = whole.calls[turn], position.seen_by(position.seat, calls=turn)
            if self.field is None and self._meaning(whole.calls[: turn + 1]).counts:
                continue
            if turn == len(so_far.calls):
                return not self._is_natural(call)
            if self.bidder.chances_with(before, self._hand)[call] < _UNHEARD_OF:
                return True
        return False

    def _is_natural(self, call: int) -> bool:
        """Tell whether a call looks like just what it says, with this hand."""
        lengths, strain, auction = LENGTH[self._hand], DENOMINATION[call], self._position.auction
        if call in (PASS, DOUBLE, REDOUBLE):
            return call == PASS
        if strain == NOTRUMP:
            return bool(LEVEL[call] in (3, 6, 7) or (LEVEL[call] < 3 and lengths.min() >= 2))
        partners = auction.calls[-2::-4]
        if strain in DENOMINATION[list(partners)]:
            return bool(lengths[strain] >= 3)
        # Below game, a reply in a new suit may be a step or a relay, whatever its length.
        is_reply = any(call != PASS for call in partners) and LEVEL[call] < 4
        return bool(lengths[strain] >= 4 and not is_reply)
