"""Fitting the bidding model to records, and testing it on deals that it was not shown."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.arguments import whole_number
from pbntools.bidding.features import Flags
from pbntools.bidding.file import Model, load, save
from pbntools.bidding.network import BATCH, Network, chances
from pbntools.bidding.styles import NATURAL, UNKNOWN, Numbers
from pbntools.bidding.training_data import Boards, Examples, boards, examples
from pbntools.bridge.calls import FIRST_BID, decode
from pbntools.bridge.seats import side
from pbntools.errors import OutputError, RefusalError, UsageError
from pbntools.notes import warn
from pbntools.output import PathLike, check_writable
from pbntools.query.selection import Filters, Selection
from pbntools.records import Records
from pbntools.result import Result
from pbntools.seeds import generator

FEWEST_AUCTIONS = 20
ENOUGH_FROM_SCRATCH = 20_000
CONFIDENCE_BANDS = (0, 50, 70, 90, 99, 100)  # Percent, for the model's first choice of call.
# A slip here could put a model in the place of somebody's records.
_NOT_MODELS = (".pbn", ".lin", ".zip", ".gz", ".csv", ".json", ".parquet", ".html", ".md")


def train(
    records: Records,
    *,
    output: PathLike,
    model: PathLike | None = None,
    from_scratch: bool = False,
    epochs: int | None = None,
    seed: int | None = 0,
    **filters: Unpack[Filters],
) -> Result:
    """Adapt the bidding model to recorded auctions, write it to `output`, and say how it does.

    It starts from `model`, by default the one that comes with pbntools, or from nothing with
    `from_scratch`. `epochs` is the number of passes over the records.

    One deal in ten is held out, and the result describes the calls made on those: `log_loss`,
    and how often the model's first choice was `expected` to be the call made and was `observed`
    to be. There is a row for each `model` (`start` and `trained`), `system`, and band of
    `confidence` in that first choice, with the `calls` and `deals` behind it.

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
    styles = played.styles()
    training, test = examples(played, ~played.held_out), examples(played, played.held_out)
    report = list(evaluate("start", start.network, test, played, styles)) if start else []

    network = deepcopy(start.network) if start else Network.untrained(training.width, rng)
    fit(network, training, styles, rng, adapting=start is not None, epochs=epochs)
    auction_counts = _auction_counts(played, styles)
    if start:
        auction_counts = pl.concat([start.auction_counts, auction_counts]).group_by("auction").sum()
    save(Model(network, auction_counts), output)
    # The file's weights are rounded, and it is the file that will be used.
    report += evaluate("trained", load(output).network, test, played, styles)

    if (share := styles[..., NATURAL].mean()) < 0.2:
        warn(
            f"Only {share:.0%} of these sides seem to play five-card majors, a strong notrump and "
            "a natural club. To have the model bid as they do, use it with --system any."
        )
    return Result("train", pl.DataFrame(report), selection)


def fit(
    network: Network,
    training: Examples,
    styles: NDArray[np.float64],
    rng: np.random.Generator,
    *,
    adapting: bool,
    epochs: int | None,
) -> None:
    # Adapting takes small steps, so that a few boards do not undo what the many training.
    size, rate, usual_epochs = (256, 0.0003, 4) if adapting else (1024, 0.003, 16)
    epochs = epochs or usual_epochs
    network.learn(
        training.shuffled(styles, size, epochs, rng),
        steps=epochs * ceil(len(training) / size),
        rate=rate,
    )


def _usable(records: Records, from_scratch: bool) -> Boards:
    played, left_out = boards(records)
    count = len(played.keys)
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
    return played


def _auction_counts(played: Boards, styles: NDArray[np.float64]) -> pl.DataFrame:
    opening_side = side((played.calls >= FIRST_BID).argmax(axis=1))
    natural = styles[np.arange(len(styles)), opening_side].argmax(axis=1) == NATURAL
    return (
        pl.DataFrame({"auction": decode(played.calls), "natural": natural})
        .filter(~played.held_out)
        .group_by("auction")
        .agg(records=pl.len().cast(pl.Int64), natural=pl.col("natural").sum().cast(pl.Int64))
    )


def evaluate(
    name: str, network: Network, test: Examples, played: Boards, styles: NDArray[np.float64]
) -> Iterator[dict[str, object]]:
    """`any` is tested on every held-out call, and `natural` on those of the sides that play it."""
    likeliest = styles.argmax(axis=2)
    for system, told, chosen in (
        ("any", np.full_like(likeliest, UNKNOWN), np.ones(len(test), dtype=bool)),
        ("natural", likeliest, likeliest[test.board, side(test.seat)] == NATURAL),
    ):
        if not len(rows := np.flatnonzero(chosen)):
            continue
        given, confidence, right = _answers(network, test, rows, told)
        bands: dict[str, Flags] = {"all": np.ones(len(rows), dtype=bool)}
        band = np.digitize(100 * confidence, CONFIDENCE_BANDS[1:-1])
        for index, (low, high) in enumerate(pairwise(CONFIDENCE_BANDS)):
            bands[f"{low}-{high}%"] = band == index
        for label, within in bands.items():
            if within.any():
                yield {
                    "model": name,
                    "system": system,
                    "confidence": label,
                    "calls": int(within.sum()),
                    "deals": len(np.unique(played.keys[test.board[rows[within]]])),
                    "log_loss": float(-np.log(given[within]).mean()),
                    "expected": float(confidence[within].mean()),
                    "observed": float(right[within].mean()),
                }


def _answers(network: Network, test: Examples, rows: Numbers, told: Numbers) -> NDArray[np.float64]:
    """The chance given to the call made, that of the first choice, and whether they are one."""
    answers = []
    for start in range(0, len(rows), BATCH):
        features, legal, made = test.rows(rows[start : start + BATCH], told)
        odds = chances(network.layers(features)[-1], legal)
        given = odds[np.arange(len(made)), made]
        answers.append([given, odds.max(axis=1), odds.argmax(axis=1) == made])
    return np.concatenate(answers, axis=1, dtype=np.float64)
