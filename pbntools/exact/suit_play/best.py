"""The way of playing that costs least at some odds.

The first trick's front can run to millions, as each card that a defender may play multiplies it.
So that trick is kept as a tree of choices, and where they pull against each other they are made
together, as an integer programme.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from pbntools.exact.suit_play.combination import Move, Turn
from pbntools.exact.suit_play.programme import Choice, Option, bits, cheapest
from pbntools.exact.suit_play.search import Losses, Search

_DEARNESS = (10**2, 10**5, 10**9)


class Aim:
    """The best chance of so many `tricks`, and within that the most on average; or just the most.

    `weights` are by layout.
    """

    def __init__(self, search: Search, weights: Sequence[int], tricks: int | None = None) -> None:
        self.prices = list(weights) * search.rounds
        # Every trick on the layouts that have no chance; and the trick too many on every layout.
        self.excused = sum(1 << bit for bit, price in enumerate(self.prices) if not price)
        row = (1 << search.row) - 1
        self.fatal = 0 if tricks is None else row << search.row * (search.rounds - tricks)

    def with_fatal_times(self, dearness: int) -> list[int]:
        return [p * dearness if self.fatal >> bit & 1 else p for bit, p in enumerate(self.prices)]

    def cost(self, losses: Losses) -> tuple[int, int]:
        fatal, every = (
            sum(self.prices[bit] for bit in bits(x)) for x in (losses & self.fatal, losses)
        )
        return fatal, every


class Cheapest:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._openings = self._options(search.start, ())
        self._for_most: dict[tuple[int, ...], Losses] = {}

    def _options(self, turn: Turn, moves: tuple[Move, ...]) -> list[Option]:
        """Declarer's, after these moves of the first trick."""
        search = self._search
        if moves and not turn.due:
            front = search.front(turn)
            for move in reversed(moves):
                front = [search.before(move, losses) for losses in front]
            return [*map(Option, front)]
        choices = [self._options(move.then, (*moves, move)) for move in search.moves(turn)]
        if not turn.is_defenders:
            return [option for choice in choices for option in choice]
        return [Option(reduce(or_, map(_unavoidable, choices)), choices)]

    def ways(self, aim: Aim) -> list[Losses]:
        """One for each first card that is as good as any."""
        best: list[Losses] = []
        for option in sorted(self._openings, key=lambda option: aim.cost(option.lost)):
            if best and aim.cost(option.lost) > aim.cost(best[0]):
                break
            way = self._best_after(option, aim)
            if not best or aim.cost(way) <= aim.cost(best[0]):
                best = [*(other for other in best if aim.cost(other) == aim.cost(way)), way]
        return list(dict.fromkeys(best))

    def _best_after(self, opening: Option, aim: Aim) -> Losses:
        """The way with the most tricks on average is often the surest too."""
        sensible = self._reduced(opening, aim.excused)
        if (key := (id(opening), *aim.prices)) not in self._for_most:
            self._for_most[key] = cheapest(sensible, aim.prices)
        way = self._for_most[key]
        if way & aim.fatal == sensible.lost & aim.fatal:
            return way
        harmless = (1 << len(aim.prices)) - 1 ^ aim.fatal
        least, _ = aim.cost(cheapest(self._reduced(sensible, harmless), aim.prices))
        # Make the fatal trick just dear enough: any dearer, and the others would be drowned.
        for dearness in _DEARNESS:
            if aim.cost(way)[0] > least:
                way = cheapest(sensible, aim.with_fatal_times(dearness))
        return way

    def _reduced(self, option: Option, anyway: Losses) -> Option:
        """Without the options that are no better than others, once some tricks are lost anyway."""
        lost, before, choices = option.lost | anyway, None, option.choices
        while lost != before:
            choices = [self._sensible(choice, lost) for choice in choices]
            lost, before = reduce(or_, map(_unavoidable, choices), lost), lost
            only = [inner for choice in choices if not choice[1:] for inner in choice[0].choices]
            choices = [choice for choice in choices if choice[1:]] + only
        return Option(lost, choices)

    def _sensible(self, choice: Choice, lost: Losses) -> Choice:
        options = [self._reduced(option, lost) for option in choice]
        plain = self._search.best_of(option.lost for option in options if not option.choices)
        nested = (o for o in options if o.choices and all(p | o.lost != o.lost for p in plain))
        return [*map(Option, plain), *nested]


def _unavoidable(choice: Choice) -> Losses:
    return reduce(and_, (option.lost for option in choice))
