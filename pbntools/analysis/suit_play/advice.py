"""The line to take for each number of tricks and for the most, and whether evidence changed it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress
from operator import and_

from pbntools.analysis.suit_play.holdings import Suit
from pbntools.analysis.suit_play.odds import Figure, Odds, combination_for
from pbntools.analysis.suit_play.words import Wording
from pbntools.bridge.cards import ranks_in
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST
from pbntools.core.errors import RefusalError
from pbntools.core.notes import progress
from pbntools.core.words import counted
from pbntools.exact.suit_play.best import Objective, Optimiser
from pbntools.exact.suit_play.combination import SuitState
from pbntools.exact.suit_play.planning import Planner
from pbntools.exact.suit_play.search import Losses, Search
from pbntools.options.spelling import option

Target = int | None  # So many tricks, or else the most on average.


@dataclass(frozen=True)
class StatedLine:
    words: str
    main_line: str
    tricks: tuple[int, ...]  # On each layout, against the best defence.

    def figure(self, target: Target, odds: Odds) -> Figure:
        return odds.mean(self.tricks) if target is None else odds.chance(self.amounts(target))

    def amounts(self, target: Target) -> Sequence[int]:
        return self.tricks if target is None else [tricks >= target for tricks in self.tricks]


@dataclass(frozen=True)
class Advice:
    target: Target
    line: StatedLine
    textbook: StatedLine
    gain: Figure | None = None  # Of the line that our odds favour over the textbook's, if another.

    @property
    def is_changed(self) -> bool:
        return self.gain is not None and self.gain.low > 0


class Adviser:
    def __init__(self, suit: Suit, textbook: Odds, to_choose: Odds, to_judge: Odds) -> None:
        self.combination = combination = combination_for(suit, [textbook, to_choose])
        self.textbook, self._to_choose, self.odds = (
            odds.pooled(combination) for odds in (textbook, to_choose, to_judge)
        )
        self._search = search = Search(
            combination, combination.start(suit.trick, suit.entries, suit.on_lead)
        )
        self._optimiser, self._stated = Optimiser(search), dict[Losses, StatedLine]()
        self._double_dummy: dict[SuitState, list[int]] = {}
        has_played = search.start.has_played(NORTH) and search.start.has_played(SOUTH)
        self._wording = Wording(combination, suit.turned_by, has_played)

    def advice(self, wanted: int | None = None) -> list[Advice]:
        """Return advice for the most tricks, then for each number that can be made, downwards.

        If a number of tricks is `wanted`, it is the only number.
        """
        if self._search.start.is_over and self._search.start.stranded:
            raise RefusalError(
                "No hand that has a card of the suit can get the lead. Count the entry that gives "
                f"it the first lead too, in {option('entries')}."
            )
        found = list(self._favoured(wanted))
        if wanted and not found[1:]:
            raise RefusalError(
                f"No line makes {counted(wanted, 'trick')}, however the cards lie. Ask for fewer, "
                f"or leave out {option('tricks')} to see all that can be made."
            )
        tests = sum(any(self._gains(advice)) for advice in found)
        most = self._judged(found[0], tests, usual=None)
        return [most, *(self._judged(advice, tests, most.line) for advice in found[1:])]

    def tricks_double_dummy(self, hands: Sequence[int]) -> int:
        """Return the suit's tricks from here, if no round so far was lost and all is now seen.

        `hands` has the holdings that are left between two rounds, by seat.
        """
        unseen = self.combination.by_run(hands[WEST] | hands[EAST])
        state = SuitState(ranks_in(hands[NORTH]), ranks_in(hands[SOUTH]), unseen)
        if state not in self._double_dummy:
            self._double_dummy[state] = self._search.tricks(reduce(and_, self._search.front(state)))
        return self._double_dummy[state][self.combination.number_of(hands[WEST])]

    def _favoured(self, wanted: int | None) -> Iterator[Advice]:
        search, chosen = self._search, self._to_choose.weights
        ours = [chosen[number] or bool(weight) for number, weight in self.odds.weights.items()]
        # Where the textbook sees no difference, it may as well follow the evidence.
        scale = sum(ours) * search.rounds + 1
        books = [
            scale * book + own
            for book, own in zip(self.textbook.weights.values(), ours, strict=True)
        ]
        targets = [tricks for tricks in range(search.rounds, 0, -1) if wanted in (None, tricks)]
        for done, target in enumerate([None, *targets]):
            progress("Solving the suit", done, len(targets) + 1)
            aims = [Objective(search, weights, target) for weights in (ours, books)]
            ways = self._optimiser.best_strategies(aims[0])
            most = max(compress(search.tricks(ways[0]), ours))
            if target and most < target:
                continue
            if self._to_choose == self.textbook:
                line = textbook = self._line(aims[0], ways)
            else:
                textbook = self._line(aims[1], self._optimiser.best_strategies(aims[1]))
                line = self._line(aims[0], ways)
            yield Advice(target, line, textbook)

    def _line(self, aim: Objective, ways: list[Losses]) -> StatedLine:
        """Return a line that has been stated already if it is as good, or else the shortest."""
        for way, stated in self._stated.items():
            if aim.cost(way) == aim.cost(ways[0]):
                return stated
        planner = Planner(self._search, aim)
        line, way = min(((planner.line(way), way) for way in ways), key=lambda pair: pair[0].size)
        words = self._wording.sentence(line), self._wording.main_line(line)
        stated = StatedLine(*words, tuple(self._search.tricks(way)))
        return self._stated.setdefault(way, stated)

    def _gains(self, advice: Advice) -> list[int]:
        """Return the gain over the textbook's line on each layout."""
        ours, books = (line.amounts(advice.target) for line in (advice.line, advice.textbook))
        layouts = zip(ours, books, self.textbook.weights.values(), strict=True)
        return [own - book if weight else 0 for own, book, weight in layouts]

    def _judged(self, advice: Advice, tests: int, usual: StatedLine | None) -> Advice:
        """Keep the textbook's line, unless another gains by more than chance can explain."""
        if any(gains := self._gains(advice)):
            advice = replace(advice, gain=self.odds.mean(gains, of_several=tests))
        if advice.is_changed:
            return advice
        is_as_good = usual and not any(self._gains(replace(advice, line=usual)))
        return replace(advice, line=usual if usual and is_as_good else advice.textbook)
