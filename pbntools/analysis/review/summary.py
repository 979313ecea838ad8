"""What the judged boards come to: where the points went, what recurs, and the trend."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, Scale
from pbntools.analysis.choices.verdicts import margin
from pbntools.analysis.intervals import ALPHA, interval
from pbntools.analysis.review.decisions import AREAS
from pbntools.analysis.review.judgement import (
    BLIND_SPOT,
    COMMON,
    CONVENTION,
    DOUBTFUL,
    ERROR,
    UNLUCKY,
)
from pbntools.analysis.review.reviewed import ReviewedBoard, ReviewedDecision
from pbntools.analysis.review.sittings import Session

LUCK = "luck"
EXPERT_RATES = Path(__file__).with_name("expert_rates.json")  # `check_review.py` writes it.
_LESSONS = 3
_FEWEST_BOARDS = 8  # In each half, for a trend.
_UNSEEN_COST = {IMPS.name: 2.0, MATCHPOINTS.name: 0.25}  # A board's, which may not have come up.

_Key = TypeVar("_Key")


class Hand(NamedTuple):
    """One player's decisions on one board."""

    board: ReviewedBoard
    seat: int
    decisions: Sequence[ReviewedDecision]


class Lesson(NamedTuple):
    board: ReviewedBoard
    reviewed: ReviewedDecision


@dataclass(frozen=True)
class Rate:
    """What some decisions cost. A board counts once for each player who had any of them."""

    boards: int
    deals: int
    errors: int
    doubtful: int
    total: float
    margin: float  # Half the width of the mean's interval.

    @property
    def mean(self) -> float:
        return self.total / self.boards

    @property
    def ends(self) -> tuple[float, float]:
        return max(self.mean - self.margin, 0), self.mean + self.margin


class Recurrence(NamedTuple):
    area: str
    theme: str
    boards: int  # Those with such an error.
    games: int
    share: tuple[float, float, float]  # Of all the boards, with the ends of its interval.


class Trend(NamedTuple):
    """The later half of the games against the earlier half."""

    earlier: Rate
    later: Rate
    change: float
    margin: float


def hands_in(boards: Iterable[ReviewedBoard]) -> list[Hand]:
    hands = (
        Hand(board, seat, [d for d in board.decisions if d.decision.position.seat == seat])
        for board in boards
        if board.is_judged
        for seat in board.sitting.seats
    )
    return [hand for hand in hands if hand.decisions]


def _has_doubt(each: ReviewedDecision, *doubts: str) -> bool:
    return each.judgement is not None and each.judgement.doubt in doubts


def _deal(hand: Hand) -> str:
    return str(hand.board.sitting.record["deal"] or hand.board.sitting.row)


def rate_of(hands: Sequence[Hand], scale: Scale, *, of_luck: bool = False) -> Rate:
    """Add up what these hands' decisions cost: in expectation, or else by bad luck."""

    def cost(each: ReviewedDecision) -> float:
        if not of_luck:
            # These doubts are of the judge itself, and such costs fall on experts just as much.
            is_doubted = _has_doubt(each, COMMON, CONVENTION, BLIND_SPOT)
            return 0.0 if is_doubted else each.cost(scale).mean
        if each.verdict != UNLUCKY or not each.real:
            return 0.0
        return each.real.share if scale == MATCHPOINTS else each.real.imps

    costs = np.array([sum(map(cost, hand.decisions)) for hand in hands], dtype=np.float64)
    # The players of one deal meet the same problems, so each deal is one draw.
    deals = [*map(_deal, hands)]
    residuals = np.bincount(np.unique(deals, return_inverse=True)[1], costs - costs.mean())
    half = float(margin(residuals, _UNSEEN_COST[scale.name], ALPHA)) * len(residuals) / len(costs)
    verdicts = [each.verdict for hand in hands for each in hand.decisions]
    errors, doubtful = verdicts.count(ERROR), verdicts.count(DOUBTFUL)
    return Rate(len(hands), len(residuals), errors, doubtful, costs.sum(), half)


def by_area(hands: Sequence[Hand], scale: Scale) -> dict[str, Rate]:
    rates = {}
    for area in AREAS:
        within = (
            hand._replace(decisions=[d for d in hand.decisions if d.decision.area == area])
            for hand in hands
        )
        if some := [hand for hand in within if hand.decisions]:
            rates[area] = rate_of(some, scale)
    # A board that lacks its calls or cards has less room for luck than the experts' had.
    if solved := [hand for hand in hands if _is_whole(hand.board)]:
        rates[LUCK] = rate_of(solved, scale, of_luck=True)
    return rates


def _is_whole(board: ReviewedBoard) -> bool:
    solved = board.hindsight
    return bool(solved and solved.board.auction.calls and solved.board.played[1:])


@cache
def experts_by_area(scale: Scale) -> dict[str, Rate]:
    stored = json.loads(EXPERT_RATES.read_text(encoding="utf-8"))[scale.name]
    return {area: Rate(**fields) for area, fields in stored.items()}


def by_game(hands: Sequence[Hand], scale: Scale) -> dict[Session, Rate]:
    return _rates(hands, lambda hand: hand.board.sitting.session, scale)


def by_player(hands: Sequence[Hand], scale: Scale) -> dict[str, Rate]:
    return _rates(hands, lambda hand: hand.board.sitting.name(hand.seat), scale)


def _rates(hands: Sequence[Hand], key: Callable[[Hand], _Key], scale: Scale) -> dict[_Key, Rate]:
    groups = defaultdict(list)
    for hand in hands:
        groups[key(hand)].append(hand)
    return {label: rate_of(some, scale) for label, some in groups.items()}


def trend_in(hands: Sequence[Hand], scale: Scale) -> Trend | None:
    """Part the games between two days, as evenly as can be. They must all have dates."""
    days = [hand.board.sitting.session.date for hand in hands]
    cuts = [at for at in range(1, len(days)) if days[at] != days[at - 1]]
    if not (cuts and all(days)):
        return None
    cut = min(cuts, key=lambda at: abs(2 * at - len(days)))
    if min(cut, len(days) - cut) < _FEWEST_BOARDS:
        return None
    earlier, later = rate_of(hands[:cut], scale), rate_of(hands[cut:], scale)
    return Trend(
        earlier, later, later.mean - earlier.mean, math.hypot(earlier.margin, later.margin)
    )


def recurrences(hands: Sequence[Hand]) -> list[Recurrence]:
    """Return the kinds of error that were made on more than one deal, the commonest first."""
    made = defaultdict(list)
    for hand in hands:
        errors = (each for each in hand.decisions if each.verdict == ERROR)
        for kind in dict.fromkeys((each.decision.area, str(each.theme)) for each in errors):
            made[kind].append(hand)
    found = []
    for (area, theme), some in made.items():
        if len({*map(_deal, some)}) > 1:
            share, games = len(some) / len(hands), {hand.board.sitting.session for hand in some}
            low, high = map(float, interval(share, len({*map(_deal, hands)})))
            found.append(Recurrence(area, theme, len(some), len(games), (share, low, high)))
    return sorted(found, key=lambda each: -each.boards)


def errors_in(boards: Iterable[ReviewedBoard]) -> list[Lesson]:
    """Return the errors in the order that they were made. One that others repeated comes once."""
    errors: dict[str, Lesson] = {}
    for board in boards:
        for each in board.with_verdict(ERROR):
            errors.setdefault(repr(each.decision.position), Lesson(board, each))
    return list(errors.values())


def lessons_in(boards: Sequence[ReviewedBoard], scale: Scale) -> list[Lesson]:
    """Choose the decisions most worth learning from: costly, and unlike each other if possible."""
    left = [
        Lesson(board, each)
        for board in boards
        for each in board.with_verdict(ERROR, DOUBTFUL)
        if not _has_doubt(each, CONVENTION, BLIND_SPOT)
    ]
    chosen: list[Lesson] = []

    def worth(lesson: Lesson) -> tuple[bool, float, float]:
        deal, each = lesson.board.sitting.record["deal"], lesson.reviewed
        alike = sum(
            2 * (deal == other.board.sitting.record["deal"]) + (each.theme == other.reviewed.theme)
            for other in chosen
        )
        return each.verdict == ERROR, each.cost(scale).low / 2**alike, each.cost(IMPS).low

    while left and len(chosen) < _LESSONS:
        chosen.append(max(left, key=worth))
        position = repr(chosen[-1].reviewed.decision.position)
        left = [each for each in left if repr(each.reviewed.decision.position) != position]
    return chosen
