"""`lead`: every opening lead, ranked."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Literal, Unpack

import polars as pl

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.card_choices import card_choices
from pbntools.analysis.advice.turn import check_has_contract
from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.every_deal import try_all_or_some
from pbntools.analysis.choices.figures import Experiment, Figures, Ranking, solved_deals
from pbntools.analysis.choices.scales import IMPS
from pbntools.analysis.choices.trials import Choices, Trials
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import LHO, clockwise, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.output import PathLike
from pbntools.core.records import Records
from pbntools.core.seeds import seed_or_new
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.inference import checked_signals, reader_for
from pbntools.formats.writing import check_output, write
from pbntools.options.spelling import command, option
from pbntools.options.table import DealOptions
from pbntools.query.condition_parser import parse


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
    position = checked_position(records, known, vulnerable=vulnerable, to_play=True).to_score()
    _check_is_on_lead(position)
    request = PositionRequest.checked(position, condition, known)
    bidder = request.bidder  # Without calls no model is used, for experts' habit either.
    reader = reader_for(position, bidder.model, checked_signals({})) if bidder else None
    candidates = Candidates.of(position, reader)
    candidates = replace(candidates, cards=[run[0] for run in candidates.equals])
    choices = card_choices(position, candidates, IMPS)
    as_answer = partial(_answer, candidates, choices, Experiment.of(request, where, seed))
    answer = try_all_or_some(request, choices, n, seed, cluster, as_answer)
    if save_deals is not None:
        write(answer.solved_deals(), save_deals)
    return answer


def _answer(
    candidates: Candidates,
    choices: Choices,
    experiment: Experiment,
    trials: Trials,
    is_exact: bool,
) -> LeadAnswer:
    figures = Figures(trials, choices, is_exact=is_exact)
    by_sequence = pl.DataFrame(
        {
            "card": [cards.split() for cards in candidates.equals_in_words],
            **figures.tricks(of_defence=True),
            **figures.makes("beats", fails=True),
            **figures.imps(against=figures.best),
            **figures.matchpoints(),
            "deals": len(trials.scores),
            "equals": candidates.equals_in_words,
            "verdict": trials.verdicts,
        }
    ).fill_nan(None)

    is_best = pl.int_range(pl.len()) == figures.best
    ranked = by_sequence.sort(is_best, "imps", "matchpoints", descending=True, maintain_order=True)
    return LeadAnswer(ranked.explode("card"), ranking=figures.ranking(experiment))


def _check_is_on_lead(position: Position) -> None:
    auction = position.auction
    check_has_contract(position, "lead")
    if position.tricks:
        raise UsageError(
            f"The opening lead has been made. Leave out {option('play')}, or {option('after')}. "
            f"For a later card, use {command('advise')}."
        )
    leader = clockwise(auction.declarer, LHO)
    if position.seat != leader or leader in position.unseen:
        declarer, name = (seat_name(seat) for seat in (auction.declarer, leader))
        raise UsageError(
            f"{declarer} declares {CONTRACTS[auction.contract]}, so {name} leads. "
            f"Give {name}'s hand first (from a record, {option('seat', name[0])}), or check the "
            "dealer, and that the calls have every pass."
        )
