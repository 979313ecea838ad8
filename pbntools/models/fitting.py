"""Fit the model's networks to boards, one after another."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import NO_CARD
from pbntools.core.notes import check_stop, progress
from pbntools.models.examples import call_examples, honour_examples, lead_examples
from pbntools.models.file import play_of
from pbntools.models.flags import Numbers
from pbntools.models.model import Model, input_output_sizes, play_widths
from pbntools.models.network import Examples, Network
from pbntools.models.optimisers import learn
from pbntools.models.play.examples import card_examples
from pbntools.models.play.network import CardChoices, PlayNetwork
from pbntools.models.play.signals import UNTOLD
from pbntools.models.styles import UNKNOWN
from pbntools.models.training_data import TrainingBoards

BOARDS_AT_ONCE, PLAYS_AT_ONCE = 8000, 3000
_STYLE_DROPOUT = 0.33  # The share of examples that teach `system="any"`.
_SIGNAL_DROPOUT = 0.5  # The share that teach `signals="any"`.
_AUCTION_DROPOUT = 0.08  # The share that teach the play of a bare contract.
_FEWEST_LEADS = _FEWEST_PLAYS = 20
FEWEST_PLAYS_FROM_SCRATCH = 10_000

_Examples = TypeVar("_Examples", Examples, CardChoices)


@dataclass(frozen=True)
class _Hyperparameters:
    """The settings for training one network from scratch."""

    hidden: tuple[int, ...]
    batch: int
    boards: int  # About how many boards it is shown in all, within `_MOST_EPOCHS` passes.


_HYPERPARAMETERS = {
    "calls": _Hyperparameters(hidden=(384, 256, 128), batch=1024, boards=2_700_000),
    "honours": _Hyperparameters(hidden=(128, 64), batch=1024, boards=2_000_000),
    "leads": _Hyperparameters(hidden=(192, 96), batch=256, boards=3_300_000),
}
_MOST_EPOCHS = 16
# The widths of the network of play's two parts. Only the second runs for every deal.
_PLAY_HIDDEN = (320, 256, 192), (192, 112)


@dataclass(frozen=True)
class Fitting:
    """One run of training, which adapts a model or starts from scratch."""

    start: Model | None  # The model to adapt.
    styles: NDArray[np.float64]  # The chance of each style, by (partnership, style).
    signals: NDArray[np.float64]  # By (partnership, method of signalling).
    epochs: int | None
    rng: np.random.Generator

    def networks(self, boards: TrainingBoards) -> tuple[Network, Network | None, Network | None]:
        """Fit the networks of calls, honours and leads. Adapting adds none that a model lacks."""
        calls = self._fit(
            "calls", boards, lambda some: call_examples(some, self._draw_styles(some))
        )
        honours, leads = (self.start.honours, self.start.leads) if self.start else (None, None)
        if honours or not self.start:
            honours = self._fit(
                "honours",
                boards,
                lambda some: honour_examples(calls, some, self._draw_styles(some)),
            )
        led = boards.only(boards.leads != NO_CARD)
        if (leads or not self.start) and len(led) >= _FEWEST_LEADS:
            leads = self._fit("leads", led, lead_examples)
        return calls, honours, leads

    def _draw_styles(self, boards: TrainingBoards) -> Numbers:
        """Draw each side's style afresh, so that a pair of doubtful style teaches each a little."""
        styles = self.rng.multinomial(1, self.styles[boards.partnerships]).argmax(axis=2)
        styles[self.rng.random(len(styles)) < _STYLE_DROPOUT] = UNKNOWN
        return np.asarray(styles)

    def _fit(
        self, name: str, boards: TrainingBoards, examples: Callable[[TrainingBoards], Examples]
    ) -> Network:
        if self.start:
            # Small steps, so that a few boards do not undo what the many taught.
            network: Network = deepcopy(getattr(self.start, name))
            size, rate, epochs, decay = 256, 0.001, 4, 0.03
        else:
            settings, (features, scores) = _HYPERPARAMETERS[name], input_output_sizes()[name]
            network = Network.untrained((features, *settings.hidden, scores), self.rng)
            size, rate = settings.batch, 0.003
            epochs = min(ceil(settings.boards / len(boards)), _MOST_EPOCHS)
            decay = min(25_000 / len(boards), 0.25)  # More boards need less weight decay.
        batches = _batches(name, boards, examples, size, self.epochs or epochs, self.rng)
        learn(network, batches, peak_rate=rate, weight_decay=decay)
        return network

    def play_network(self, boards: TrainingBoards) -> PlayNetwork | None:
        """Fit the network of play. With too few plays, it stays as it was."""
        played = boards.with_play()
        if len(played) < (_FEWEST_PLAYS if self.start else FEWEST_PLAYS_FROM_SCRATCH):
            return self.start.play if self.start else None
        rng = self.rng.spawn(1)[0]  # So it comes out the same, whatever the other networks drew.

        def examples(some: TrainingBoards) -> CardChoices:
            signals = rng.multinomial(1, self.signals[some.defenders]).argmax(axis=1)
            signals[rng.random(len(some)) < _SIGNAL_DROPOUT] = UNTOLD
            has_calls = rng.random(len(some)) >= _AUCTION_DROPOUT
            return card_examples(some.history(signals, has_calls), some.plays)

        if self.start:
            network = deepcopy(play_of(self.start))
            size, rate, epochs = 1024, 0.0007, min(ceil(20_000 / len(played)), 2)
        else:
            network = PlayNetwork.untrained(*play_widths(*_PLAY_HIDDEN), rng)
            size, rate, epochs = 3072, 0.002, min(ceil(1_200_000 / len(played)), 4)
        batches = _batches(
            "play", played, examples, size, self.epochs or epochs, rng, PLAYS_AT_ONCE
        )
        learn(network, batches, peak_rate=rate, weight_decay=0.05, by_muon=True)
        return network


def _batches(
    name: str,
    boards: TrainingBoards,
    examples: Callable[[TrainingBoards], _Examples],
    size: int,
    epochs: int,
    rng: np.random.Generator,
    at_once: int = BOARDS_AT_ONCE,
) -> Iterator[tuple[float, _Examples]]:
    chunks = ceil(len(boards) / at_once)
    for epoch in range(epochs):
        for chunk, rows in enumerate(np.array_split(rng.permutation(len(boards)), chunks)):
            made, earlier = examples(boards.only(rows)), epoch * chunks + chunk
            order, count = rng.permutation(len(made)), ceil(len(made) / size)
            for batch in range(count):
                check_stop()
                done = (earlier + (batch + 0.5) / count) / (epochs * chunks)
                yield done, made.only(order[batch::count])
            del made  # Two chunks need not be held at once.
            progress(f"Training on {name}", earlier + 1, epochs * chunks)
