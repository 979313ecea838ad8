"""What a decision is found to be worth, on what its player could see."""

import json
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple, Self

from pbntools.analysis.advice.why import Fact, Swing

ERROR, DOUBTFUL, UNLUCKY, FINE = VERDICTS = ("error", "doubtful", "unlucky", "fine")

# Why a choice that seems to lose is only doubtful.
NOT_SHOWN = "not shown"
COMMON = "experts often do the same"
BLIND_SPOT = "only double dummy"
CONVENTION = "may be a convention"
NO_AUCTION = "no auction"


class Cost(NamedTuple):
    """An expected loss, and the ends of its 95% interval."""

    mean: float = 0.0
    low: float = 0.0
    high: float = 0.0


@dataclass(frozen=True)
class Reason:
    """How the best choice gains on the one that was made. Each pair has the best first."""

    gains: Swing | None
    losses: Swing | None
    makes: tuple[float, float] | None = None  # For a card: how often the contract makes.
    tricks: float | None = None  # For a card: what the best gains its side, on average.
    # For a call: the contract and declarer that each most often leads to, where the two part.
    contracts: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Judgement:
    """Its verdict is never `UNLUCKY`, which takes hindsight."""

    best: int  # It is the choice that was made, unless another seems to be better.
    verdict: str
    cost: Cost  # In IMPs.
    matchpoint_cost: Cost  # As a share of a top, against one table that made the best choice.
    deals: int
    experts: tuple[float, float]  # The chance that an expert makes the best choice, and this one.
    doubt: str | None = None
    reason: Reason | None = None
    others: tuple[int, ...] = ()  # For a call: the others that were tried.
    breaks: str | None = None  # For a call: how it breaks the card, if it does.

    def of_a_loss(self, doubts: dict[str, bool]) -> Self:
        """Give a choice that seems to lose its verdict: an error, unless one of these holds."""
        doubt = next((words for words, holds in doubts.items() if holds), None)
        return replace(self, verdict=DOUBTFUL if doubt else ERROR, doubt=doubt)

    def as_text(self) -> str:
        return json.dumps(astuple(self))

    @classmethod
    def from_text(cls, text: str) -> Self:
        best, verdict, cost, at_pairs, deals, experts, doubt, why, *rest = _tuples(json.loads(text))
        reason = Reason(_swing(why[0]), _swing(why[1]), *why[2:]) if why else None
        return cls(
            best, verdict, Cost(*cost), Cost(*at_pairs), deals, experts, doubt, reason, *rest
        )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _swing(fields: Any) -> Swing | None:
    return Swing(fields[0], tuple(map(Fact._make, fields[1])), *fields[2:]) if fields else None
