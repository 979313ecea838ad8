"""`lead`: every opening lead, ranked."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.every_deal import try_all_or_some
from pbntools.analysis.choices.figures import Experiment, Figures, Ranking, solved_deals
from pbntools.analysis.choices.trials import Choices, Trials, our_scores
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.bridge.cards import CARDS, RANKS, SUITS, Holdings, spell
from pbntools.bridge.contracts import CONTRACTS, NO_CONTRACT, PASSED_OUT, Contracts
from pbntools.bridge.play import TRICKS, PlayState
from pbntools.bridge.scoring import imps
from pbntools.bridge.seats import LHO, Seats, clockwise, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.output import PathLike
from pbntools.core.records import Records
from pbntools.core.seeds import seed_or_new
from pbntools.dealing.by_position import PositionRequest
from pbntools.formats.writing import check_output, write
from pbntools.options.spelling import option
from pbntools.options.table import DealOptions
from pbntools.query.condition_parser import parse
from pbntools.solver.solver import Solver, Tricks


@dataclass(frozen=True, kw_only=True)
class LeadAnswer(Answer):
    """Opening leads, tried on the same deals."""

    kind: ClassVar[Literal["lead"]] = "lead"
    marks = ("card", "beats", "equals", "verdict")
    lost = "The position, any condition or warning, and the example deals"
    alike, key = ("deals",), "card"

    ranking: Ranking | None = None  # A copy has none.

    def solved_deals(self) -> pl.DataFrame:
        """Return the deals as records, with the defence's tricks after each lead in a tag."""
        assert self.ranking is not None
        texts = [
            [
                f"{name} {TRICKS - taken}"
                for name, taken in zip(self.ranking.names, row, strict=True)
            ]
            for row in self.ranking.trials.tricks.tolist()
        ]
        return solved_deals(self.ranking.trials, "DefenceTricks", texts)


def lead(
    records: Records | Position | None = None,
    *,
    where: str | None = None,
    vulnerable: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    save_deals: PathLike | None = None,
    cluster: str | None = None,
    **known: Unpack[DealOptions],
) -> LeadAnswer:
    """Rank every opening lead in a position, as `locate` takes one, the best at IMPs first.

    Each `card` is tried double dummy on the same deals: `n` of them, or else as many as its
    `verdict` needs. `tricks` is the defence's mean, and `beats` how often the contract fails.
    `imps` is against the first row, and `matchpoints` against the other leads. Each has `_low` and
    `_high` columns. Cards that are `equals` have the same figures. It needs endplay.
    Where only a few deals fit, each is tried once, and both ends of an interval are its figure.

    `save_deals` names a file for the solved deals, and `cluster` a Dask scheduler to solve them.

    >>> import pbntools
    >>> hand = "west KQJT92.A2.432.32"
    >>> leads = pbntools.lead(hand=hand, dealer="S", calls="1NT P 3NT AP", n=12, seed=1)
    >>> leads.select("card", "equals").row(0)
    ('SK', 'SK SQ SJ ST S9')
    """
    seed, condition = seed_or_new(seed), None if where is None else parse(where)
    if save_deals is not None:
        check_output(save_deals)
    position = checked_position(records, known, vulnerable=vulnerable, on_lead=True).to_score()
    _check_is_on_lead(position)
    request = PositionRequest.checked(position, condition, known)
    sequences = _sequences(position.given[position.seat])
    choices = _choices(position, [cards[0] for cards in sequences])
    as_answer = partial(_answer, sequences, choices, Experiment.of(request, where, seed))
    answer = try_all_or_some(request, choices, n, seed, cluster, as_answer)
    if save_deals is not None:
        write(answer.solved_deals(), save_deals)
    return answer


def _answer(
    sequences: list[list[str]],
    choices: Choices,
    experiment: Experiment,
    trials: Trials,
    is_exact: bool,
) -> LeadAnswer:
    figures = Figures(trials, choices, is_exact=is_exact)
    by_sequence = pl.DataFrame(
        {
            "card": sequences,
            **figures.tricks(of_defence=True),
            **figures.makes("beats", fails=True),
            **figures.imps(against=figures.best),
            **figures.matchpoints(),
            "deals": len(trials.scores),
            "equals": [" ".join(cards) for cards in sequences],
            "verdict": trials.verdicts,
        }
    ).fill_nan(None)

    is_best = pl.int_range(pl.len()) == figures.best
    ranked = by_sequence.sort(is_best, "imps", "matchpoints", descending=True, maintain_order=True)
    return LeadAnswer(ranked.explode("card"), ranking=figures.ranking(experiment))


def _check_is_on_lead(position: Position) -> None:
    auction = position.auction
    if auction.contract == PASSED_OUT:
        raise UsageError("The board was passed out, so there is no lead. Check the calls.")
    if auction.contract == NO_CONTRACT:
        raise UsageError(
            "The auction is not over, so there is no lead yet. End it with AP."
            if auction.calls
            else f"A lead needs a contract. Give {option('dealer')} and {option('calls')}, "
            f"or {option('contract', '3NT:S')}."
        )
    if position.tricks:
        raise UsageError(
            f"The opening lead has been made. Leave out {option('play')}, or {option('after')}."
        )
    leader = clockwise(auction.declarer, LHO)
    if position.seat != leader or leader in position.unseen:
        declarer, name = (seat_name(seat) for seat in (auction.declarer, leader))
        raise UsageError(
            f"{declarer} declares {CONTRACTS[auction.contract]}, so {name} leads. "
            f"Give {name}'s hand first (from a record, {option('seat', name[0])}), or check the "
            "dealer, and that the calls have every pass."
        )


def _sequences(hand: Holdings) -> list[list[str]]:
    """Return a hand's cards, with those that touch in one list."""
    sequences = []
    for suit, holding in zip(SUITS, hand.tolist(), strict=True):
        with_gaps = "".join(rank if rank in spell(holding) else " " for rank in reversed(RANKS))
        sequences += [[suit + rank for rank in ranks] for ranks in with_gaps.split()]
    return sequences


def _choices(position: Position, cards: list[str]) -> Choices:
    contract, declarer = np.array(position.auction.contract), np.array(position.auction.declarer)

    def outcomes(deals: Holdings, _: np.random.Generator) -> tuple[Contracts, Seats]:
        shape = len(deals), len(cards)
        return np.full(shape, contract), np.full(shape, declarer)

    largest = imps(np.ptp(our_scores(position, contract, declarer, np.array([0, TRICKS]))))
    solve = partial(_solve_leads, [CARDS[card] for card in cards])
    return Choices(cards, outcomes, solve, contracts_a_deal=1, largest_swing=int(largest))


def _solve_leads(cards: list[int], solver: Solver, state: PlayState) -> Tricks:
    return solver.card_tricks(state)[:, cards]
