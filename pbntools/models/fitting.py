"""Fitting the model's three networks to boards, one after another."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import NO_CARD
from pbntools.core.notes import progress
from pbntools.models.examples import call_examples, honour_examples, lead_examples
from pbntools.models.flags import Numbers
from pbntools.models.model import Model, ends
from pbntools.models.network import Examples, Network
from pbntools.models.styles import UNKNOWN
from pbntools.models.training_data import Boards

BOARDS_AT_ONCE = 8000
_STYLE_UNTOLD = 0.33  # The share of examples that teach `system="any"`.
_FEWEST_LEADS = 20


@dataclass(frozen=True)
class _Recipe:
    """How to train a network from nothing."""

    hidden: tuple[int, ...]
    batch: int
    boards: int  # It is shown about so many, in at most `_MOST_EPOCHS` passes.


_RECIPES = {
    "calls": _Recipe(hidden=(384, 256, 128), batch=1024, boards=2_700_000),
    "honours": _Recipe(hidden=(128, 64), batch=1024, boards=2_000_000),
    "leads": _Recipe(hidden=(192, 96), batch=256, boards=3_300_000),
}
_MOST_EPOCHS = 16


@dataclass(frozen=True)
class Fitting:
    start: Model | None  # The model to adapt.
    styles: NDArray[np.float64]  # By (partnership, style), its chance.
    epochs: int | None
    rng: np.random.Generator

    def networks(self, boards: Boards) -> tuple[Network, Network | None, Network | None]:
        """Of calls, honours and leads. Adapting adds none that the model lacks."""
        calls = self._fit("calls", boards, lambda some: call_examples(some, self._told(some)))
        honours, leads = (self.start.honours, self.start.leads) if self.start else (None, None)
        if honours or not self.start:
            honours = self._fit(
                "honours", boards, lambda some: honour_examples(calls, some, self._told(some))
            )
        led = boards.only(boards.leads != NO_CARD)
        if (leads or not self.start) and len(led) >= _FEWEST_LEADS:
            leads = self._fit("leads", led, lead_examples)
        return calls, honours, leads

    def _told(self, boards: Boards) -> Numbers:
        """Each pass draws the styles afresh, so that a doubtful pair teaches each a little."""
        styles = self.rng.multinomial(1, self.styles[boards.partnerships]).argmax(axis=2)
        styles[self.rng.random(len(styles)) < _STYLE_UNTOLD] = UNKNOWN
        return np.asarray(styles)

    def _fit(self, name: str, boards: Boards, examples: Callable[[Boards], Examples]) -> Network:
        if self.start:
            # Small steps, so that a few boards do not undo what the many taught.
            network: Network = deepcopy(getattr(self.start, name))
            size, rate, epochs, decay = 256, 0.001, 4, 0.03
        else:
            recipe, (features, scores) = _RECIPES[name], ends()[name]
            network = Network.untrained((features, *recipe.hidden, scores), self.rng)
            size, rate = recipe.batch, 0.003
            epochs = min(ceil(recipe.boards / len(boards)), _MOST_EPOCHS)
            decay = min(25_000 / len(boards), 0.25)  # The more boards, the less is forgotten.
        batches = self._batches(name, boards, examples, size, self.epochs or epochs)
        network.learn(batches, rate=rate, decay=decay)
        return network

    def _batches(
        self,
        name: str,
        boards: Boards,
        examples: Callable[[Boards], Examples],
        size: int,
        epochs: int,
    ) -> Iterator[tuple[float, Examples]]:
        lots = ceil(len(boards) / BOARDS_AT_ONCE)
        for epoch in range(epochs):
            for lot, rows in enumerate(np.array_split(self.rng.permutation(len(boards)), lots)):
                made, earlier = examples(boards.only(rows)), epoch * lots + lot
                order, count = self.rng.permutation(len(made)), ceil(len(made) / size)
                for batch in range(count):
                    done = (earlier + (batch + 0.5) / count) / (epochs * lots)
                    yield done, made.only(order[batch::count])
                progress(f"Training on {name}", earlier + 1, epochs * lots)
