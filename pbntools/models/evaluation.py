"""How well a model foresees the calls and leads of boards that it was not shown."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import NO_CARD
from pbntools.bridge.seats import side
from pbntools.models.bidder import Bidder
from pbntools.models.examples import lead_examples, turns
from pbntools.models.fitting import BOARDS_AT_ONCE
from pbntools.models.flags import Numbers
from pbntools.models.model import Model
from pbntools.models.network import Floats
from pbntools.models.styles import NATURAL, UNKNOWN
from pbntools.models.training_data import Boards

CONFIDENCE_BANDS = (0, 50, 70, 90, 99, 100)  # Percent, for the model's first choice of call.

SCORES = pl.Schema(
    {
        **dict.fromkeys(("model", "system", "confidence"), pl.String()),
        **dict.fromkeys(("calls", "deals"), pl.Int64()),
        **dict.fromkeys(("log_loss", "expected", "observed"), pl.Float64()),
        "leads": pl.Int64(),
        **dict.fromkeys(("lead_loss", "leads_right"), pl.Float64()),
    }
)

Row = dict[str, object]


def evaluate(name: str, model: Model, test: Boards, styles: NDArray[np.float64]) -> Iterator[Row]:
    """`any` is tested on every call, and `natural` on those of the sides that play it."""
    likeliest = styles.argmax(axis=1)
    for system, told in (("any", np.full_like(likeliest, UNKNOWN)), ("natural", likeliest)):
        answers = pl.concat(_call_answers(model, test, told))
        if system == "natural":
            answers = answers.filter(style=NATURAL)
        bands = {"all": answers}
        band = np.digitize(100 * answers["confidence"].to_numpy(), CONFIDENCE_BANDS[1:-1])
        for index, (low, high) in enumerate(pairwise(CONFIDENCE_BANDS)):
            bands[f"{low}-{high}%"] = answers.filter(band == index)
        for label, within in bands.items():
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
                    **(_lead_scores(model, test) if (system, label) == ("any", "all") else {}),
                }


def _call_answers(model: Model, test: Boards, told: Numbers) -> Iterator[pl.DataFrame]:
    bidder = Bidder(model, UNKNOWN, aggression=0)
    for boards in _in_lots(test):
        styles = told[boards.partnerships]
        for turn in turns(boards, styles):
            odds = bidder.chances(turn.tables, turn.at, np.array([turn.seat]), turn.hands)
            yield _answers(odds, turn.made).with_columns(
                deal=boards.keys[turn.boards], style=styles[turn.boards, side(turn.seat)]
            )


def _lead_scores(model: Model, test: Boards) -> Row:
    led = test.only(test.leads != NO_CARD)
    if not model.leads or not len(led):
        return {}
    answers = pl.concat(
        _answers(model.leads.chances(examples), examples.made)
        for examples in map(lead_examples, _in_lots(led))
    )
    loss, right = answers.select("loss", "right").mean().row(0)
    return {"leads": len(led), "lead_loss": loss, "leads_right": right}


def _answers(odds: Floats, made: Numbers) -> pl.DataFrame:
    """The loss of the choice made, the chance of the first choice, and whether they are one."""
    return pl.DataFrame(
        {
            "loss": -np.log(odds[np.arange(len(made)), made], dtype=np.float64),
            "confidence": odds.max(axis=1).astype(np.float64),
            "right": odds.argmax(axis=1) == made,
        }
    )


def _in_lots(boards: Boards) -> Iterator[Boards]:
    for first in range(0, len(boards), BOARDS_AT_ONCE):
        yield boards.only(slice(first, first + BOARDS_AT_ONCE))
