"""Measure how well a model predicts the calls, leads and cards of boards that it never saw."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.agreements.card import ANY, ConventionCard
from pbntools.bridge.cards import LENGTH, NO_CARD
from pbntools.bridge.seats import side, steps_to
from pbntools.core.notes import progress
from pbntools.models.bidder import Bidder
from pbntools.models.examples import lead_examples, turns
from pbntools.models.file import play_of
from pbntools.models.fitting import BOARDS_AT_ONCE, PLAYS_AT_ONCE
from pbntools.models.flags import Numbers
from pbntools.models.model import Model
from pbntools.models.network import Floats
from pbntools.models.play.examples import choices_at, free_choices
from pbntools.models.play.signals import UNTOLD
from pbntools.models.styles import NATURAL, UNKNOWN
from pbntools.models.training_data import TrainingBoards

CONFIDENCE_BANDS = (0, 50, 70, 90, 99, 100)  # Percent, for the model's first choice of call.

SCORES = pl.Schema(
    {
        **dict.fromkeys(("model", "system", "confidence"), pl.String()),
        **dict.fromkeys(("calls", "deals"), pl.Int64()),
        **dict.fromkeys(("log_loss", "expected", "observed"), pl.Float64()),
        "leads": pl.Int64(),
        **dict.fromkeys(("lead_loss", "leads_right"), pl.Float64()),
        "cards": pl.Int64(),
        **dict.fromkeys(("card_loss", "cards_right"), pl.Float64()),
    }
)

Row = dict[str, object]


def evaluate(
    name: str, model: Model, test: TrainingBoards, styles: NDArray[np.float64]
) -> Iterator[Row]:
    """Yield the scores: for `any` on every call, and for `natural` on the sides that play it."""
    likeliest = styles.argmax(axis=1)
    for system, told in (("any", np.full_like(likeliest, UNKNOWN)), ("natural", likeliest)):
        predictions = pl.concat(_call_predictions(model, test, told))
        if system == "natural":
            predictions = predictions.filter(style=NATURAL)
        bands = {"all": predictions}
        band = np.digitize(100 * predictions["confidence"].to_numpy(), CONFIDENCE_BANDS[1:-1])
        for index, (low, high) in enumerate(pairwise(CONFIDENCE_BANDS)):
            bands[f"{low}-{high}%"] = predictions.filter(band == index)
        for label, within in bands.items():
            is_headline = (system, label) == ("any", "all")
            if within.height:
                yield {
                    "model": name,
                    "system": system,
                    "confidence": label,
                    "calls": within.height,
                    "deals": within["deal"].n_unique(),
                    "log_loss": within["loss"].mean(),
                    "expected": within["confidence"].mean(),
                    "observed": within["right"].mean(),
                    **(
                        _lead_scores(model, test) | _card_scores(model, test) if is_headline else {}
                    ),
                }


def _call_predictions(model: Model, test: TrainingBoards, told: Numbers) -> Iterator[pl.DataFrame]:
    bidder = Bidder.of(model, ConventionCard(ANY), ConventionCard(ANY), 0)
    for boards in test.in_chunks(BOARDS_AT_ONCE):
        styles = told[boards.partnerships]
        for turn in turns(boards, styles):
            chances = bidder.models_chances(turn.states, turn.at, np.array([turn.seat]), turn.hands)
            yield _predictions(chances, turn.made).with_columns(
                deal=boards.keys[turn.boards], style=styles[turn.boards, side(turn.seat)]
            )


def _lead_scores(model: Model, test: TrainingBoards) -> Row:
    led = test.only(test.leads != NO_CARD)
    if not model.leads or not len(led):
        return {}
    predictions = pl.concat(
        _predictions(model.leads.chances(examples), examples.made)
        for examples in map(lead_examples, led.in_chunks(BOARDS_AT_ONCE))
    )
    loss, right = predictions.select("loss", "right").mean().row(0)
    return {"leads": len(led), "lead_loss": loss, "leads_right": right}


def _card_scores(model: Model, test: TrainingBoards) -> Row:
    if not (parts := list(card_predictions(model, test))):
        return {}
    predictions = pl.concat(parts)
    loss, right = predictions.select("loss", "right").mean().row(0)
    return {"cards": predictions.height, "card_loss": loss, "cards_right": right}


def card_predictions(
    model: Model, test: TrainingBoards, signals: Numbers | None = None, *, has_calls: bool = True
) -> Iterator[pl.DataFrame]:
    """Score each choice of card after the opening lead. `signals` are by partnership."""
    played, done = test.with_play(), 0
    for boards in played.in_chunks(PLAYS_AT_ONCE):
        told = UNTOLD if signals is None else signals[boards.defenders]
        for rows, history, cards in free_choices(boards.history(told, has_calls), boards.plays):
            if history.state.cards_played:
                choices = choices_at(history, cards)
                chances = play_of(model).chances(choices)
                yield _predictions(chances, cards).with_columns(
                    deal=boards.keys[rows],
                    role=steps_to(history.state.to_play, start=history.state.declarers),
                    choices=LENGTH[choices.legal].sum(axis=1),
                )
        done += len(boards)
        progress("Testing on play", done, len(played))


def _predictions(chances: Floats, made: Numbers) -> pl.DataFrame:
    """Return each choice's log loss, the chance of the model's favourite, and if they agree."""
    return pl.DataFrame(
        {
            "loss": -np.log(chances[np.arange(len(made)), made], dtype=np.float64),
            "confidence": chances.max(axis=1).astype(np.float64),
            "right": chances.argmax(axis=1) == made,
        }
    )
