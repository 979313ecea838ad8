"""Fitting the model to records, and testing it on deals that it was not shown."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.answer import Answer
from pbntools.bridge.calls import FIRST_BID, decode
from pbntools.bridge.seats import side
from pbntools.core.arguments import whole_number
from pbntools.core.errors import OutputError, RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.core.output import PathLike, check_writable
from pbntools.core.records import Records
from pbntools.core.seeds import generator
from pbntools.models.evaluation import SCORES, evaluate
from pbntools.models.file import load, save
from pbntools.models.fitting import FEWEST_PLAYS_FROM_SCRATCH, Fitting
from pbntools.models.model import Model
from pbntools.models.styles import NATURAL
from pbntools.models.training_data import TrainingBoards, boards
from pbntools.options.spelling import option
from pbntools.options.table import Filters
from pbntools.query.selection import Selection

FEWEST_AUCTIONS = 20
ENOUGH_FROM_SCRATCH = 20_000
# A slip here could put a model in the place of somebody's records.
_NOT_MODELS = (".pbn", ".lin", ".zip", ".gz", ".csv", ".json", ".parquet", ".html", ".md")


@dataclass(frozen=True, kw_only=True)
class TrainAnswer(Answer):
    """How a model does on held-out deals, before and after training."""

    kind: ClassVar[Literal["train"]] = "train"
    marks = ("model", "system", "confidence", "log_loss")


def train(
    records: Records,
    *,
    output: PathLike,
    model: PathLike | None = None,
    from_scratch: bool = False,
    epochs: int | None = None,
    seed: int | None = 0,
    **filters: Unpack[Filters],
) -> TrainAnswer:
    """Adapt the model to recorded calls, leads and plays, write it, and say how it does.

    It starts from `model`, by default the one that comes with pbntools, or from nothing with
    `from_scratch`. `epochs` is the number of passes over the records.

    One deal in ten is held out, and the result describes the calls made on those: `log_loss`,
    and how often the model's first choice was `expected` to be the call made and was `observed`
    to be. There is a row for each `model` (`start` and `trained`), `system`, and band of
    `confidence` in that first choice, with the `calls` and `deals` behind it. The rows for
    `any` and `all` also have the `leads`, their `lead_loss`, and the share of `leads_right`;
    and the later `cards` that were a choice, with their `card_loss` and `cards_right`.

    >>> import pbntools
    >>> result = pbntools.train(pbntools.read("fixtures/club.pbn"), output="club.npz", epochs=1)
    >>> pbntools.simulate(10, auction="1NT-3NT", model="club.npz", system="any").height
    10
    """
    selection = Selection.checked(filters)
    if from_scratch and model is not None:
        raise UsageError("Training cannot start both from scratch and from a model. Choose one.")
    epochs = None if epochs is None else whole_number(epochs, "The epochs", least=1)
    rng = generator(seed)
    check_writable(output)
    if Path(output).suffix.lower() in _NOT_MODELS:
        raise UsageError(f"The output is a model, so {output} is no name for it. End it in .npz.")
    start = None if from_scratch else load(model)
    if model is not None and Path(output).exists() and Path(output).samefile(model):
        raise OutputError(f"Cannot write {output}: it is the model to adapt. Choose another name.")

    played = _usable(selection.apply(records), from_scratch)
    styles, signals = played.styles(), played.signals()
    training, test = played.only(~played.held_out), played.only(played.held_out)
    report = list(evaluate("start", start, test, styles)) if start else []

    fitting = Fitting(start, styles, signals, epochs, rng)
    networks = *fitting.networks(training), fitting.play_network(training)
    auction_counts = _auction_counts(training, styles)
    if start:
        auction_counts = pl.concat([start.auction_counts, auction_counts]).group_by("auction").sum()
    save(Model(*networks, auction_counts), output)
    # The file's weights are rounded, and it is the file that will be used.
    report += evaluate("trained", load(output), test, styles)

    if (share := styles[played.partnerships, NATURAL].mean()) < 0.2:
        warn(
            f"Only {share:.0%} of these sides seem to play five-card majors, a strong notrump and "
            "a natural club. To have the model bid as they do, use it with "
            f"{option('system', 'any')}."
        )
    return TrainAnswer(pl.DataFrame(report, SCORES), selection)


def _usable(records: Records, from_scratch: bool) -> TrainingBoards:
    played, left_out = boards(records)
    count = len(played)
    reasons = "; ".join(f"{number:,} {reason}" for reason, number in left_out.items())
    if count < FEWEST_AUCTIONS or played.held_out.all() or not played.held_out.any():
        raise RefusalError(
            f"Too little to learn from and test on: {count:,} recorded auctions on "
            f"{len(np.unique(played.keys)):,} deals{f' (left out: {reasons})' if reasons else ''}. "
            "Give more deals with their auctions: a hundred at least."
        )
    if reasons:
        warn(f"Records left out of training: {reasons}.")
    if from_scratch and count < ENOUGH_FROM_SCRATCH:
        warn(
            f"{count:,} auctions are too few to learn bidding from scratch. "
            "Adapting the model that comes with pbntools will do better."
        )
    if (
        from_scratch
        and 0
        < (plays := len(played.only(~played.held_out).with_play()))
        < FEWEST_PLAYS_FROM_SCRATCH
    ):
        warn(
            f"{plays:,} plays are too few to learn card play from scratch, so the model will read "
            "cards as the one that comes with pbntools does."
        )
    return played


def _auction_counts(played: TrainingBoards, styles: NDArray[np.float64]) -> pl.DataFrame:
    opening_side = side((played.calls >= FIRST_BID).argmax(axis=1))
    openers = played.partnerships[np.arange(len(played)), opening_side]
    natural = styles.argmax(axis=1)[openers] == NATURAL
    return (
        pl.DataFrame({"auction": decode(played.calls), "natural": natural})
        .group_by("auction")
        .agg(records=pl.len().cast(pl.Int64), natural=pl.col("natural").sum().cast(pl.Int64))
    )
