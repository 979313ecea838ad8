"""Why one card is better than another: the lie of the cards on which it gains, and loses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pbntools.analysis.choices.trials import Trials
from pbntools.analysis.intervals import Floats, ratio
from pbntools.board.board import Position
from pbntools.bridge.cards import HOLDS, LENGTH, RANKS, Holdings, ranks_in, undealt
from pbntools.bridge.scoring import imps
from pbntools.core.records import holdings
from pbntools.models.flags import Flags, Numbers

_LEAST_SHARE = 0.01  # Of the deals. Cards that part on fewer are not set against each other.
_NEARLY_ALWAYS = 0.9  # A swing on more of the deals than this needs no special lie.
_FEWEST_SAMPLED = 8  # Some fact or other would fit fewer deals by luck.
# A lie is named only if it has this correlation with the swing, and a second fact if it adds so
# much.
_LEAST_FIT, _WORTH_A_SECOND_FACT = 0.3, 0.15


class Fact(NamedTuple):
    """Something that a player may wonder about the unseen hands. Lengths are as dealt."""

    kind: Literal["card", "exactly", "at least", "at most", "break"]
    seat: int
    suit: int
    number: int  # A rank or a length. For a break, it is the longer holding.


@dataclass(frozen=True)
class Swing:
    """The deals on which a card gains on its rival, or those on which it loses."""

    share: float
    facts: tuple[Fact, ...]  # The lie that goes best with the swing, if any does.
    chance: float  # Of that lie.
    explained: float  # The share of these deals that lie so.
    example: int  # A row of the trials.


@dataclass(frozen=True)
class Why:
    rival: int
    gains: Swing | None
    losses: Swing | None


def why(position: Position, trials: Trials, best: int, habits: Floats) -> Why | None:
    """Set the best card against the most tempting one that fares otherwise, if there is one."""
    shares, swings = trials.shares, trials.scores[:, [best]] - trials.scores
    differs = shares @ (swings != 0) >= _LEAST_SHARE
    if not differs.any():
        return None
    rival, deals = int((habits * differs).argmax()), holdings(trials.records)
    by_luck = _LEAST_FIT if trials.weights is None else None
    return Why(rival, *swings_between(position, deals, shares, swings[:, rival], by_luck))


def swings_between(
    position: Position, deals: Holdings, shares: Floats, gains: Numbers, by_luck: float | None
) -> tuple[Swing | None, Swing | None]:
    """Return where one choice gains on another and where it loses, given its gain on each deal.

    A fact may have a correlation of up to `by_luck` with a swing. That is None if the deals are no
    sample, but all that are possible.
    """
    facts, fewest = dict(_facts(position, deals)), 1 if by_luck is None else _FEWEST_SAMPLED
    least = max(_LEAST_FIT, by_luck or 0)

    def swing(sizes: Numbers) -> Swing | None:
        if not (happens := sizes > 0).any():
            return None
        share = 1.0 if happens.all() else shares @ happens
        is_worth_telling = happens.sum() >= fewest and _LEAST_SHARE <= share <= _NEARLY_ALWAYS
        lie = _best_fitting(facts, happens, shares, least) if is_worth_telling else ()
        fits = np.all([np.ones(len(deals), dtype=bool), *(facts[fact] for fact in lie)], axis=0)
        explained = 1.0 if fits[happens].all() else shares @ (happens & fits) / share
        example = _typical(imps(sizes).clip(1), shares * (happens & fits))
        return Swing(float(share), lie, float(shares @ fits), float(explained), example)

    return swing(gains), swing(-gains)


def _typical(swings: Numbers, shares: Floats) -> int:
    """Return the likeliest deal with the size of swing that accounts for the most IMPs."""
    usual = np.bincount(swings, shares * swings).argmax()
    return int((shares * (swings == usual)).argmax())


def _facts(position: Position, deals: Holdings) -> Iterator[tuple[Fact, Flags]]:
    """Yield each fact with the deals on which it is so. The plainest come first, to win ties."""
    missing, lengths = undealt(position.cards).tolist(), LENGTH[deals]
    for suit, holding in enumerate(missing):
        ranks = ranks_in(holding)
        for rank in (rank for rank in ranks[::-1] if rank >= min(RANKS.index("T"), ranks[-1])):
            for seat in position.unseen:
                yield Fact("card", seat, suit, rank), HOLDS[deals[:, seat, suit], rank]
    for seat in position.unseen:
        for suit in range(4):
            held = lengths[:, seat, suit]
            for length in np.unique(held).tolist():
                yield Fact("exactly", seat, suit, length), held == length
                yield Fact("at least", seat, suit, length), held >= length
                yield Fact("at most", seat, suit, length), held <= length
    if position.seat == position.auction.declarer and position.unseen:
        longer = lengths[:, position.unseen].max(axis=1)
        for suit in range(4):
            for length in np.unique(longer[:, suit]).tolist():
                yield Fact("break", position.unseen[0], suit, length), longer[:, suit] == length


def _best_fitting(
    facts: dict[Fact, Flags], happens: Flags, shares: Floats, least: float
) -> tuple[Fact, ...]:
    """Return the fact, or the two together, with the highest correlation with a swing."""
    if not facts:
        return ()
    names, is_so = list(facts), np.array(list(facts.values()))
    alone = _correlations(is_so, happens, shares)
    first = int(alone.argmax())
    together = _correlations(is_so & is_so[first], happens, shares)
    second = int(together.argmax())
    if together[second] >= max(alone[first] + _WORTH_A_SECOND_FACT, least):
        return names[first], names[second]
    return (names[first],) if alone[first] >= least else ()


def _correlations(is_so: Flags, happens: Flags, shares: Floats) -> Floats:
    chances, share = is_so @ shares, shares @ happens
    spread = np.sqrt((chances * (1 - chances) * share * (1 - share)).clip(0))
    spread[spread < 1e-6] = 0  # What is always so, but for rounding, tells nothing.
    return ratio((is_so & happens) @ shares - chances * share, spread, otherwise=0).round(6)
