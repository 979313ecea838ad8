"""Choose the best strategy for a suit, given the odds of its layouts.

The Pareto front of the first trick can run to millions of strategies, because each card that a
defender may play multiplies it. So that trick is kept as a tree of choices. Where the choices
affect one another, they are made together, as an integer programme.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from pbntools.exact.suit_play.combination import Move, SuitState
from pbntools.exact.suit_play.programme import Alternative, Choice, minimise_cost
from pbntools.exact.suit_play.search import Losses, Search, first_bits, is_subset, lost_bits

_PENALTIES = (10**2, 10**5, 10**9)  # Factors to try on the cost of missing the target.


class Objective:
    """What declarer plays for: the best chance of so many `tricks`, then the most on average.

    Without `tricks`, only the average counts. `weights` are proportional to the layouts' chances.
    """

    def __init__(self, search: Search, weights: Sequence[int], tricks: int | None = None) -> None:
        self.costs = list(weights) * search.rounds  # The cost of each bit of `Losses`.
        # Tricks cost nothing on a layout that is impossible.
        self.excused = sum(1 << bit for bit, cost in enumerate(self.costs) if not cost)
        # The fatal row holds the one trick too many, whose loss misses the target.
        row = first_bits(search.row)
        self.fatal = 0 if tricks is None else row << (search.row * (search.rounds - tricks))

    def penalised_costs(self, penalty: int) -> list[int]:
        """Return the cost of each bit, with the fatal ones multiplied by the penalty."""
        fatal = set(lost_bits(self.fatal))
        return [cost * penalty if bit in fatal else cost for bit, cost in enumerate(self.costs)]

    def cost(self, losses: Losses) -> tuple[int, int]:
        """Return the weight of the layouts that miss the target, and that of all lost tricks."""
        fatal, every = (
            sum(self.costs[bit] for bit in lost_bits(x)) for x in (losses & self.fatal, losses)
        )
        return fatal, every


class Optimiser:
    """Finds the strategies that cost least by an objective."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._first_cards = self._alternatives(search.start, ())
        self._best_on_average: dict[tuple[int, ...], Losses] = {}

    def _alternatives(self, state: SuitState, moves: tuple[Move, ...]) -> list[Alternative]:
        """Return declarer's alternatives after these moves of the first trick."""
        search = self._search
        if moves and not state.due:
            front = search.front(state)
            for move in reversed(moves):
                front = [search.before(move, losses) for losses in front]
            return [*map(Alternative, front)]
        choices = [self._alternatives(move.then, (*moves, move)) for move in search.moves(state)]
        if not state.is_defenders:
            return [branch for choice in choices for branch in choice]
        return [Alternative(reduce(or_, map(_unavoidable, choices)), choices)]

    def best_strategies(self, objective: Objective) -> list[Losses]:
        """Return the best strategies, one for each first card that is as good as any other."""
        best: list[Losses] = []
        for branch in sorted(self._first_cards, key=lambda branch: objective.cost(branch.lost)):
            if best and objective.cost(branch.lost) > objective.cost(best[0]):
                break
            strategy = self._best_after(branch, objective)
            cost = objective.cost(strategy)
            if not best or cost <= objective.cost(best[0]):
                best = [*(other for other in best if objective.cost(other) == cost), strategy]
        return list(dict.fromkeys(best))

    def _best_after(self, first_card: Alternative, objective: Objective) -> Losses:
        """Return the best strategy that begins with this card."""
        pruned = self._pruned(first_card, objective.excused)
        if (key := (id(first_card), *objective.costs)) not in self._best_on_average:
            self._best_on_average[key] = minimise_cost(pruned, objective.costs)
        strategy = self._best_on_average[key]
        # The strategy with the most tricks on average is often the safest too.
        if strategy & objective.fatal == pruned.lost & objective.fatal:
            return strategy
        harmless = first_bits(len(objective.costs)) & ~objective.fatal
        least, _ = objective.cost(minimise_cost(self._pruned(pruned, harmless), objective.costs))
        # Use the smallest penalty that works, since a larger one drowns the other tricks' costs.
        for penalty in _PENALTIES:
            if objective.cost(strategy)[0] > least:
                strategy = minimise_cost(pruned, objective.penalised_costs(penalty))
        return strategy

    def _pruned(self, branch: Alternative, already_lost: Losses) -> Alternative:
        """Drop the alternatives that are dominated once some tricks count as already lost."""
        lost, before, choices = branch.lost | already_lost, None, branch.choices
        while lost != before:
            choices = [self._pruned_choice(choice, lost) for choice in choices]
            lost, before = reduce(or_, map(_unavoidable, choices), lost), lost
            forced = [
                inner for choice in choices if len(choice) == 1 for inner in choice[0].choices
            ]
            choices = [choice for choice in choices if len(choice) > 1] + forced
        return Alternative(lost, choices)

    def _pruned_choice(self, choice: Choice, lost: Losses) -> Choice:
        branches = [self._pruned(branch, lost) for branch in choice]
        plain = self._search.undominated(branch.lost for branch in branches if not branch.choices)
        nested = [branch for branch in branches if branch.choices]
        kept = (each for each in nested if not any(is_subset(p, each.lost) for p in plain))
        return [*map(Alternative, plain), *kept]


def _unavoidable(choice: Choice) -> Losses:
    return reduce(and_, (branch.lost for branch in choice))
