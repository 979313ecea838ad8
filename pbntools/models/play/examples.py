"""Turn recorded plays into examples: each is a card that was chosen from two or more."""

from collections.abc import Iterator
from dataclasses import fields

import numpy as np

from pbntools.bridge.cards import LENGTH, RANKS, Cards
from pbntools.models.flags import Numbers
from pbntools.models.play.features import Sight
from pbntools.models.play.history import PlayHistory
from pbntools.models.play.network import CardChoices


def choices_at(history: PlayHistory, cards: Cards) -> CardChoices:
    """Return the choice of each board's next card, which must be legal."""
    trick = history.state.trick
    led = trick[:, 0] if trick.shape[1] else cards
    sight = Sight(history, is_void=cards // len(RANKS) != led // len(RANKS))
    features = sight.table_features(), sight.suit_features(), sight.card_marks()
    return CardChoices(*features, history.state.legal, cards)


def free_choices(start: PlayHistory, plays: Cards) -> Iterator[tuple[Numbers, PlayHistory, Cards]]:
    """Yield the turns as `PlayHistory.turns` does, with only the boards that had a choice."""
    for boards, history, cards in start.turns(plays):
        if len(free := np.flatnonzero(LENGTH[history.state.legal].sum(axis=1) > 1)):
            yield boards[free], history.only(free), cards[free]


def card_examples(start: PlayHistory, plays: Cards) -> CardChoices:
    parts = [choices_at(history, cards) for _, history, cards in free_choices(start, plays)]
    names = [field.name for field in fields(CardChoices)]
    return CardChoices(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
