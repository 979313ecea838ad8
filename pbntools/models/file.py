"""A model's file: a zip of plain numpy arrays, with a format version and no pickle."""

import copyreg
import os
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.auction import LONGEST_AUCTION
from pbntools.bridge.calls import CALLS, NO_CALL, decode, encode, pad
from pbntools.core.errors import SourceError, UsageError
from pbntools.core.output import PathLike, replacing
from pbntools.formats.containers import DAMAGE
from pbntools.models.model import Model, input_output_sizes, play_widths
from pbntools.models.network import Floats, Network
from pbntools.models.play.network import PlayNetwork
from pbntools.options.spelling import command

_DAMAGED: tuple[type[Exception], ...] = (*DAMAGE, KeyError, TypeError, AttributeError, SyntaxError)

FORMAT = "pbntools bidding model"
# Raise it whenever the features, the styles or the arrays change, and go on reading the old ones.
VERSION = 3
SHIPPED = "experts.npz"
_LARGEST = 200_000_000  # Bytes, unpacked. The shipped model has about one twentieth of that.
# How the names of each network's arrays begin.
_PREFIXES = {"calls": "", "honours": "honour_", "leads": "lead_"}
_SUITS_PREFIX, _CARDS_PREFIX = "play_suit_", "play_card_"


def save(model: Model, path: PathLike) -> None:
    """Write a model to a file. The same model always gives the same bytes."""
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
    networks = {prefix: getattr(model, name) for name, prefix in _PREFIXES.items()}
    if model.play:
        networks |= {_SUITS_PREFIX: model.play.suits, _CARDS_PREFIX: model.play.cards}
    for prefix, network in networks.items():
        if network:
            for depth, weights in enumerate(network.weights):
                arrays[f"{prefix}weights_{depth}"] = weights.astype("<f2")
                arrays[f"{prefix}biases_{depth}"] = network.biases[depth].astype("<f2")
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def load(path: PathLike | None) -> Model:
    """Return the model in a file, or for None the model that comes with pbntools."""
    if path is None:
        return _shipped()
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"The model must be the path of a file, not {type(path).__name__}.")
    if Path(path).is_dir():
        raise SourceError(f"The model {path} is a folder. {_cure()}")
    try:
        with Path(path).open("rb") as file:
            return _read(file, str(path))
    except OSError as error:
        raise SourceError(f"Cannot read the model {path}: {error.strerror}. {_cure()}") from error


def _cure() -> str:
    return f"Give a file that {command('train')} made."


@cache
def _shipped() -> Model:
    return load(Path(__file__).with_name(SHIPPED))


def _pickled(model: Model) -> tuple[Callable[..., Model], tuple[Any, ...]]:
    """Send our own model to a cluster by name. Each worker has it, and it is 28 MB in memory."""
    return (_shipped, ()) if model is _shipped() else (Model, tuple(vars(model).values()))


copyreg.pickle(Model, _pickled)


def digest(path: PathLike | None) -> str:
    """Return a text that changes whenever a user's model does. Our own model's is empty."""
    return blake2b(Path(path).read_bytes()).hexdigest() if path else ""


def play_of(model: Model) -> PlayNetwork:
    """Return a model's network of play. If it has none, the shipped one serves."""
    play = model.play or _shipped().play
    assert play is not None
    return play


def _read(file: BinaryIO, name: str) -> Model:
    no_model = SourceError(f"{name} is not a bidding model. {_cure()}")
    if file.read(2) != b"PK":
        raise no_model
    try:
        file.seek(0)
        with np.load(file, allow_pickle=False) as arrays:
            _require(sum(member.file_size for member in arrays.zip.infolist()) <= _LARGEST)
            if "format" not in arrays or str(arrays["format"]) != FORMAT:
                raise no_model
            if (version := int(arrays["version"])) > VERSION:
                raise SourceError(
                    f"The model {name} has format version {version}, and this pbntools reads up "
                    f"to version {VERSION}. Upgrade pbntools."
                )
            _require(version >= 1)
            calls, honours, leads = (
                _network(arrays, prefix, *input_output_sizes()[name])
                for name, prefix in _PREFIXES.items()
            )
            assert calls is not None  # Every name begins with its empty prefix.
            return Model(calls, honours, leads, _play_network(arrays), _auction_counts(arrays))
    except _DAMAGED as error:
        raise SourceError(
            f"The model {name} is damaged. Copy it again, or make it anew with {command('train')}."
        ) from error


def _play_network(arrays: Any) -> PlayNetwork | None:
    if not any(name.startswith((_SUITS_PREFIX, _CARDS_PREFIX)) for name in arrays):
        return None
    described = len(arrays[f"{_CARDS_PREFIX}weights_0"]) // 2
    of_suits, of_cards = play_widths([described], [])
    suits = _network(arrays, _SUITS_PREFIX, *of_suits)
    cards = _network(arrays, _CARDS_PREFIX, *of_cards)
    if not (suits and cards):
        raise ValueError("Half of the network of play is missing.")
    return PlayNetwork(suits, cards)


def _network(arrays: Any, prefix: str, width: int, scores: int) -> Network | None:
    """Return the network whose arrays begin so, if any do. It takes `width` features."""
    if not any(name.startswith(prefix) for name in arrays):
        return None
    depths = range(sum(array.startswith(f"{prefix}weights_") for array in arrays))
    network = Network(
        [_floats(arrays[f"{prefix}weights_{depth}"]) for depth in depths],
        [_floats(arrays[f"{prefix}biases_{depth}"]) for depth in depths],
    )
    for weights, biases in zip(network.weights, network.biases, strict=True):
        _require(biases.ndim == 1 and weights.shape == (width, len(biases)))
        width = len(biases)
    _require(width == scores)
    return network


def _auction_counts(arrays: Any) -> pl.DataFrame:
    calls, lengths, records, natural = (
        _whole_numbers(arrays[name]) for name in ("calls", "lengths", "records", "natural")
    )
    _require((calls < len(CALLS)).all() and (lengths <= LONGEST_AUCTION).all())
    _require(lengths.sum() == len(calls) and len(lengths) == len(records) == len(natural))
    return pl.DataFrame(
        {"auction": decode(pad(calls, lengths)), "records": records, "natural": natural}
    )


def _floats(array: NDArray[Any]) -> Floats:
    _require(array.dtype == "<f2" and np.isfinite(array).all())
    return array.astype(np.float32)


def _whole_numbers(array: NDArray[Any]) -> NDArray[np.int64]:
    _require(array.ndim == 1 and array.dtype.kind == "i" and (array >= 0).all())
    return array.astype(np.int64)


def _require(sound: bool | np.bool_) -> None:
    if not sound:
        raise ValueError("The arrays are not those of a model.")
