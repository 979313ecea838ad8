"""Calls, and auctions as rows of them.

A call's code is its index in `CALLS`. Auctions travel as `int8` arrays of shape (auctions, turns),
from the dealer on, padded with `NO_CALL`.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import DENOMINATIONS

Calls = NDArray[np.int8]

STRAINS = ("C", "D", "H", "S", "NT")  # The denominations, in the order that they are bid.
BIDS = tuple(f"{level}{strain}" for level in range(1, 8) for strain in STRAINS)
CALLS = ("Pass", "X", "XX", *BIDS)
PASS, DOUBLE, REDOUBLE, FIRST_BID = range(4)
NO_CALL = -1
# How files spell the calls that are not bids, in capitals. The longest spellings come first.
SPELLINGS = {
    "Pass": ("PASSE", "PASS", "PAS", "NB", "P"),
    "X": ("DOUBLED", "DOUBLE", "DBLE", "DBL", "DB", "X", "×", "D"),
    "XX": ("REDOUBLED", "REDOUBLE", "REDBL", "RDBLE", "RDBL", "RDB", "RD", "XX", "××", "R"),
}

# By call. One that is no bid has -1 in each, and so has `NO_CALL`, the last row.
LEVEL = np.array([-1, -1, -1, *(int(bid[0]) for bid in BIDS), -1], dtype=np.int8)
STRAIN = np.array([-1, -1, -1, *(STRAINS.index(bid[1:]) for bid in BIDS), -1], dtype=np.int8)
DENOMINATION = np.array([*map(DENOMINATIONS.index, STRAINS), -1], dtype=np.int8)[STRAIN]

_WORDS = np.array([*(f"{call} " for call in CALLS), "\n"], dtype="S8").view(np.uint64)


def encode(auctions: pl.Series) -> Calls:
    """Return the `auction` column as codes. A null auction has no calls."""
    calls = auctions.str.split(" ")
    codes = calls.explode(empty_as_null=False, keep_nulls=False).cast(pl.Enum(CALLS))
    return pad(codes.to_physical().to_numpy(), calls.list.len().fill_null(0).to_numpy())


def pad(codes: NDArray[np.integer], lengths: NDArray[np.integer]) -> Calls:
    """Return a padded row for each of some auctions that stand end to end."""
    width = max(int(lengths.max(initial=0)), 1)
    calls = np.full((len(lengths), width), NO_CALL, dtype=np.int8)
    calls[np.arange(width, dtype=np.int16) < lengths.astype(np.int16)[:, None]] = codes
    return calls


def decode(calls: Calls) -> pl.Series:
    """Return codes as the `auction` column has them. An auction with no calls is null."""
    ended = np.pad(calls, ((0, 0), (0, 1)), constant_values=len(CALLS))
    text = _WORDS[ended[ended != NO_CALL]].tobytes().translate(None, b"\0")
    auctions = pl.Series("auction", [text.decode()]).str.split("\n").explode().head(len(calls))
    return auctions.str.strip_suffix(" ").replace("", None)
