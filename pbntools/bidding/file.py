"""A model's file: a zip of plain numpy arrays, with a format version and no pickle."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bidding.features import count_features
from pbntools.bidding.network import Floats, Network
from pbntools.bridge.auction import LONGEST_AUCTION
from pbntools.bridge.calls import CALLS, NO_CALL, decode, encode, pad
from pbntools.errors import SourceError, UsageError
from pbntools.formats.containers import DAMAGE
from pbntools.output import PathLike, replacing

_SPOILT: tuple[type[Exception], ...] = (*DAMAGE, KeyError, TypeError, AttributeError, SyntaxError)

FORMAT = "pbntools bidding model"
# Raise it whenever the features, the styles or the arrays change, and go on reading the old ones.
VERSION = 1
SHIPPED = "championships.npz"
_LARGEST = 200_000_000  # Bytes, unpacked. The shipped model has about one hundredth of that.


@dataclass(frozen=True)
class Model:
    network: Network
    # `auction`, the `records` of it that were learned from, and how many of them a side that
    # plays `natural` opened.
    auction_counts: pl.DataFrame


def save(model: Model, path: PathLike) -> None:
    """The same model always gives the same bytes."""
    auction_counts = model.auction_counts.sort("auction")
    calls = encode(auction_counts["auction"])
    arrays: dict[str, Any] = {
        "format": np.array(FORMAT),
        "version": np.array(VERSION, dtype="<i4"),
        "calls": calls[calls != NO_CALL],
        "lengths": (calls != NO_CALL).sum(axis=1).astype("<i2"),
        "records": auction_counts["records"].to_numpy().astype("<i4"),
        "natural": auction_counts["natural"].to_numpy().astype("<i4"),
    }
    for depth, weights in enumerate(model.network.weights):
        arrays[f"weights_{depth}"] = weights.astype("<f2")
        arrays[f"biases_{depth}"] = model.network.biases[depth].astype("<f2")
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def load(path: PathLike | None) -> Model:
    """The model in a file; for None, the one that comes with pbntools."""
    if path is None:
        return _shipped()
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"The model must be the path of a file, not {type(path).__name__}.")
    cure = "Give a file that 'pbntools train' made."
    if Path(path).is_dir():
        raise SourceError(f"The model {path} is a folder. {cure}")
    try:
        with Path(path).open("rb") as file:
            return _read(file, str(path))
    except OSError as error:
        raise SourceError(f"Cannot read the model {path}: {error.strerror}. {cure}") from error


@cache
def _shipped() -> Model:
    return load(Path(__file__).with_name(SHIPPED))


def _read(file: BinaryIO, name: str) -> Model:
    no_model = SourceError(
        f"{name} is not a bidding model. Give a file that 'pbntools train' made."
    )
    if file.read(2) != b"PK":
        raise no_model
    try:
        file.seek(0)
        with np.load(file, allow_pickle=False) as arrays:
            _insist(sum(member.file_size for member in arrays.zip.infolist()) <= _LARGEST)
            if "format" not in arrays or str(arrays["format"]) != FORMAT:
                raise no_model
            if (version := int(arrays["version"])) > VERSION:
                raise SourceError(
                    f"The model {name} has format version {version}, and this pbntools reads up "
                    f"to version {VERSION}. Upgrade pbntools."
                )
            _insist(version >= 1)
            return Model(_network(arrays), _auction_counts(arrays))
    except _SPOILT as error:
        raise SourceError(
            f"The model {name} is damaged. Copy it again, or make it anew with 'pbntools train'."
        ) from error


def _network(arrays: Any) -> Network:
    depths = range(sum(name.startswith("weights_") for name in arrays))
    network = Network(
        [_floats(arrays[f"weights_{depth}"]) for depth in depths],
        [_floats(arrays[f"biases_{depth}"]) for depth in depths],
    )
    width = count_features()
    for weights, biases in zip(network.weights, network.biases, strict=True):
        _insist(biases.ndim == 1 and weights.shape == (width, len(biases)))
        width = len(biases)
    _insist(width == len(CALLS))
    return network


def _auction_counts(arrays: Any) -> pl.DataFrame:
    calls, lengths, records, natural = (
        _whole_numbers(arrays[name]) for name in ("calls", "lengths", "records", "natural")
    )
    _insist((calls < len(CALLS)).all() and (lengths <= LONGEST_AUCTION).all())
    _insist(lengths.sum() == len(calls) and len(lengths) == len(records) == len(natural))
    return pl.DataFrame(
        {"auction": decode(pad(calls, lengths)), "records": records, "natural": natural}
    )


def _floats(array: NDArray[Any]) -> Floats:
    _insist(array.dtype == "<f2" and np.isfinite(array).all())
    return array.astype(np.float32)


def _whole_numbers(array: NDArray[Any]) -> NDArray[np.int64]:
    _insist(array.ndim == 1 and array.dtype.kind == "i" and (array >= 0).all())
    return array.astype(np.int64)


def _insist(sound: bool | np.bool_) -> None:
    if not sound:
        raise ValueError("The arrays are not those of a model.")
