"""The cards that a player has to choose among, with equal cards as one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from pbntools.analysis.intervals import Floats
from pbntools.board.board import Position
from pbntools.bridge.cards import CARD_NAMES, RANKS, WHOLE_SUIT, ranks_in
from pbntools.models.play.reader import CardReader

# What a card must gain on the deals to outweigh experts' choosing another e times as often, as a
# share of `Scale.close_enough`. Habit counts for more on lead, where double dummy misleads most.
_WORTH_OF_HABIT, _ON_LEAD = 0.02, 0.1


@dataclass(frozen=True)
class Candidates:
    """Each candidate is a run of equal cards. They go from spades to clubs, and high to low."""

    equals: list[list[int]]
    cards: list[int]  # The card of each run that experts would play, or else its highest.
    habits: Floats  # The chance that an expert plays a card of each run.
    leanings: Floats  # What that is worth beside the solved deals, as `Choices` has it.

    @classmethod
    def of(cls, position: Position, reader: CardReader | None) -> Self:
        """Find the legal cards of a position. With no `reader`, all the runs are liked alike."""
        equals = [
            [suit * len(RANKS) + rank for rank in run]
            for suit, holding in enumerate(position.state.legal[0].tolist())
            for run in equal_ranks(holding, _still_to_be_beaten(position, suit))
        ]
        if reader is None:
            alike = np.full(len(equals), 1 / len(equals))
            return cls(equals, [run[0] for run in equals], alike, np.zeros(len(equals)))
        [by_card] = reader.habits(reader.history(position, position.cards[None]))
        habits = np.array([by_card[run].sum(dtype=np.float64) for run in equals])
        habits /= habits.sum()
        leanings = (_WORTH_OF_HABIT if position.played else _ON_LEAD) * np.log(habits)
        return cls(equals, [run[by_card[run].argmax()] for run in equals], habits, leanings)

    def __len__(self) -> int:
        return len(self.cards)

    @property
    def names(self) -> list[str]:
        return [CARD_NAMES[card] for card in self.cards]

    @property
    def equals_in_words(self) -> list[str]:
        """Return each run as the `equals` column has it: `SQ SJ ST`."""
        return [" ".join(CARD_NAMES[card] for card in run) for run in self.equals]


def equal_ranks(holding: int, live: int) -> Iterator[list[int]]:
    """Yield a holding's ranks from the top down, in runs that no other `live` card parts."""
    run: list[int] = []
    for rank in reversed(ranks_in(live | holding)):
        if holding >> rank & 1:
            run.append(rank)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _still_to_be_beaten(position: Position, suit: int) -> int:
    """Return the cards of a suit that are not in a finished trick."""
    finished = position.play[: len(position.play) // 4 * 4]
    return WHOLE_SUIT - sum(played.holding for played in finished if played.suit == suit)
