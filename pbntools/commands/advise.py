"""`advise`: every legal card now, ranked."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.advice import every_layout
from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.card_choices import card_choices
from pbntools.analysis.advice.claims import claims_among
from pbntools.analysis.advice.look_ahead import can_look_ahead
from pbntools.analysis.advice.turn import at_the_turn
from pbntools.analysis.advice.why import Why, why
from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.every_deal import remark_if_too_many, try_all_or_some
from pbntools.analysis.choices.figures import Experiment, Figures, Ranking
from pbntools.analysis.choices.scales import SCALES
from pbntools.analysis.choices.trials import Choices, Trials, checked_count
from pbntools.analysis.reasons import Inference
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.bridge.seats import SEATS, side
from pbntools.core.arguments import one_of
from pbntools.core.notes import current_notes, warn
from pbntools.core.records import Records
from pbntools.core.seeds import seed_or_new
from pbntools.core.words import counted
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.inference import checked_signals, reader_for
from pbntools.exact.layouts import has_few_layouts
from pbntools.models.file import load
from pbntools.models.play.reader import CardReader
from pbntools.options.spelling import option
from pbntools.options.table import DealOptions, SignalOptions
from pbntools.query.condition_parser import parse
from pbntools.solver.connect import open_executor

DOUBLE_DUMMY, ONE_PLAN = "double dummy", "one plan"
_FOR_A_FORCED_CARD = 100


class _AdviseOptions(DealOptions, SignalOptions, total=False):
    """The options of `advise`."""


@dataclass(frozen=True, kw_only=True)
class AdviceAnswer(Answer):
    """The cards that may be played now, tried on the same deals."""

    kind: ClassVar[Literal["advise"]] = "advise"
    marks = ("card", "makes", "experts", "verdict")
    lost = "The position, any condition or warning, and the reason"
    alike, key = ("deals", "seat", "scoring"), "card"

    # A copy has none of these.
    ranking: Ranking | None = None
    why: Why | None = None
    inference: Inference | None = None

    def in_brief(self) -> str:
        card, deals = self.frame.select("card", "deals").row(0)
        return f"{card} is in front, double dummy on {counted(deals, 'deal')}"


def advise(
    records: Records | Position | None = None,
    *,
    scoring: str = "imps",
    where: str | None = None,
    vulnerable: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    cluster: str | None = None,
    **known: Unpack[_AdviseOptions],
) -> AdviceAnswer:
    """Rank every legal card in a position, as `locate` takes one, with the card to play first.

    It advises whoever is to play, and declarer on dummy's cards. Cards that are `equals` share a
    row, and `card` is the one of them to play. Each is tried on the same deals, which fit the calls
    and the play: `n` of them, or as many as its `verdict` needs, or all if few are left. The
    `scoring` is "imps" or "matchpoints". It needs endplay.

    `tricks` is the mean for the side to play, on the whole board, and `makes` is how often the
    contract makes. `imps` is against the first row, and `matchpoints` against the other cards. Each
    has `_low` and `_high` columns. `experts` is the chance that an expert plays a card of the row,
    and `claims` says that it is sure of all the remaining tricks. The `method` is "double dummy",
    or "one plan" where declarer is made to pay for guesses to come.

    `cluster` is the address of a Dask scheduler, whose workers then do the solving.

    >>> import pbntools
    >>> hands = ["south A74.AK3.QJT4.K53", "north 85.Q62.K9852.A76"]
    >>> calls, play = "1NT P 3NT AP", "SK S5 S2"
    >>> cards = pbntools.advise(hand=hands, dealer="S", calls=calls, play=play, n=30, seed=1)
    >>> cards["card"][0]
    'S4'
    """
    seed, condition = seed_or_new(seed), None if where is None else parse(where)
    scoring, n = one_of(scoring, option("scoring"), SCALES), checked_count(n)
    seen = checked_position(records, known, vulnerable=vulnerable, to_play=True)
    position = at_the_turn(seen).to_score()
    request = PositionRequest.checked(position, condition, known, must_infer=True)
    model = request.bidder.model if request.bidder else load(known.get("model"))
    reader = reader_for(position, model, checked_signals(known))
    candidates = Candidates.of(position, reader)
    choices = card_choices(position, candidates, SCALES[scoring])
    question = _Question(request, candidates, choices, scoring, Experiment.of(request, where, seed))

    if has_few_layouts(position, n):
        return _on_every_layout(question, reader, n, cluster)
    if len(candidates) == 1:  # There is nothing to decide, so a rough figure will do.
        n = n or _FOR_A_FORCED_CARD
    return try_all_or_some(request, choices, n, seed, cluster, question.answer)


@dataclass(frozen=True)
class _Question:
    request: PositionRequest
    candidates: Candidates
    choices: Choices
    scoring: str
    experiment: Experiment

    def answer(self, trials: Trials, is_exact: bool, method: str = DOUBLE_DUMMY) -> AdviceAnswer:
        position, habits = self.request.position, self.candidates.habits
        claims = claims_among(position, self.candidates.cards, trials.tricks)
        # No card is preferred to one that is sure of the rest.
        leanings = np.where(claims | ~claims.any(), self.candidates.leanings, -np.inf)
        choices = replace(self.choices, leanings=leanings)
        figures = Figures(trials, choices, is_exact=is_exact)
        frame = pl.DataFrame(
            {
                "card": self.candidates.names,
                **figures.tricks(of_defence=side(position.seat) != side(position.auction.declarer)),
                **figures.makes("makes"),
                **figures.imps(against=figures.best),
                **figures.matchpoints(),
                "experts": habits,
                "deals": len(trials.scores),
                "equals": self.candidates.equals_in_words,
                "verdict": trials.verdicts,
                "claims": claims,
                "seat": SEATS[position.state.to_play[0]],
                "scoring": self.scoring,
                "method": method,
            }
        ).fill_nan(None)
        is_first = np.arange(len(frame)) == figures.best
        order = np.lexsort((-habits, -figures.swings(figures.best).round(9), ~is_first))
        return AdviceAnswer(
            frame[order],
            ranking=figures.ranking(self.experiment),
            why=why(position, trials, figures.best, habits),
            inference=Inference.of(self.request),
        )


def _on_every_layout(
    question: _Question, reader: CardReader, n: int | None, cluster: str | None
) -> AdviceAnswer:
    """Answer double dummy and then, for declarer in the later tricks, by one plan."""
    position, candidates = question.request.position, question.candidates
    with open_executor(cluster) as executor:
        solved = every_layout.double_dummy(question.request, question.choices, executor)
        remark_if_too_many(n, len(solved.scores))
        answer = question.answer(solved, True)
        if len(solved.scores) == 1 or answer.frame["claims"].any() or not can_look_ahead(position):
            return answer
        current_notes().show_interim(lambda: answer)
        scale = question.choices.scale
        try:
            planned = every_layout.by_one_plan(
                position, reader, candidates, scale, solved, executor
            )
        except KeyboardInterrupt:
            current_notes().was_interrupted = True
            warn("Stopped early. The figures are double dummy's, which never pays for a guess.")
            return answer
    return question.answer(planned, True, ONE_PLAN)
