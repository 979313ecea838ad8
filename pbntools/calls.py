"""Calls, and the laws of the auction, applied to many auctions at once.

A call's code is its index in `CALLS`. Auctions travel as `int8` arrays of shape (auctions, turns),
from the dealer on, padded with `NO_CALL`.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

Calls = NDArray[np.int8]

STRAINS = ("C", "D", "H", "S", "NT")
BIDS = tuple(f"{level}{strain}" for level in range(1, 8) for strain in STRAINS)
CALLS = ("Pass", "X", "XX", *BIDS)
PASS, DOUBLE, REDOUBLE, FIRST_BID = range(4)
NO_CALL = -1
LONGEST_AUCTION = 319

# A contract's code is `1 + 3 * index of its bid + times doubled`, and 0 for a passed-out board.
CONTRACTS = ("Pass", *(bid + "X" * doubled for bid in BIDS for doubled in range(3)))

_WORDS = np.array([*(f"{call} " for call in CALLS), "\n"], dtype="S8").view(np.uint64)


def encode(auctions: pl.Series) -> Calls:
    """The `auction` column as codes. A null auction has no calls."""
    calls = auctions.str.split(" ")
    codes = calls.explode(empty_as_null=False, keep_nulls=False).cast(pl.Enum(CALLS))
    return pad(codes.to_physical().to_numpy(), calls.list.len().fill_null(0).to_numpy())


def pad(codes: NDArray[np.integer], lengths: NDArray[np.integer]) -> Calls:
    """Auctions that stand end to end, as one row each."""
    width = max(int(lengths.max(initial=0)), 1)
    calls = np.full((len(lengths), width), NO_CALL, dtype=np.int8)
    calls[np.arange(width, dtype=np.int16) < lengths.astype(np.int16)[:, None]] = codes
    return calls


def decode(calls: Calls) -> pl.Series:
    """Codes as the `auction` column has them. An auction with no calls is null."""
    ended = np.pad(calls, ((0, 0), (0, 1)), constant_values=len(CALLS))
    text = _WORDS[ended[ended != NO_CALL]].tobytes().translate(None, b"\0")
    auctions = pl.Series("auction", [text.decode()]).str.split("\n").explode().head(len(calls))
    return auctions.str.strip_suffix(" ").replace("", None)


@dataclass(frozen=True)
class Outcomes:
    """What the laws make of some auctions. Turns count from the dealer's, 0; -1 is none."""

    fault: NDArray[np.int16]  # The turn of the first illegal call. Later calls are not judged.
    end: NDArray[np.int16]  # The number of calls up to the closing pass, if there is one.
    opening: NDArray[np.int16]  # The turn of the first bid.
    declarer: NDArray[np.int16]  # Steps from the dealer to declarer, in a finished auction.
    contract: NDArray[np.int16]  # The index in `CONTRACTS`, in a finished auction.


# An auction's state: the standing bid (0 for none, then `call - REDOUBLE`), how often it has been
# doubled, the passes since, the side that made it, and whether an illegal call has been made.
_STATE = (len(BIDS) + 1, 3, 5, 2, 2)
_BID, _DOUBLED, _PASSES, _SIDE, _SPOILT = np.indices(_STATE).reshape(len(_STATE), -1)
_OVER = 3 + (_BID == 0) <= _PASSES


@cache
def _laws(side: int) -> NDArray[np.intp]:
    """By (state, call), flat, the next state when this side calls. The last call is `NO_CALL`."""
    state = bid, doubled, passes, bidder, spoilt = [
        part[:, None] for part in (_BID, _DOUBLED, _PASSES, _SIDE, _SPOILT)
    ]
    call = np.append(np.arange(len(CALLS)), NO_CALL)
    legal = (~_OVER[:, None] & (spoilt == 0)) & (
        (call == PASS)
        | (call - REDOUBLE > bid)
        | ((call == DOUBLE) & (bid > 0) & (bidder != side) & (doubled == 0))
        | ((call == REDOUBLE) & (bidder == side) & (doubled == 1))
    )
    is_bid = call >= FIRST_BID
    after = (
        np.where(is_bid, call - REDOUBLE, bid),
        np.where(is_bid, 0, doubled + (call != PASS)),
        np.where(call == PASS, passes + 1, 0),
        np.where(is_bid, side, bidder),
    )
    parts = [np.where(legal, new, old) for new, old in zip(after, state, strict=False)]
    return np.ravel_multi_index((*parts, spoilt | (~legal & (call != NO_CALL))), _STATE).ravel()


def judge(calls: Calls) -> Outcomes:
    """Follow each auction to its closing pass or its first illegal call."""
    state = np.zeros(len(calls), dtype=np.intp)
    lawful = np.zeros(len(calls), dtype=np.int16)
    columns = np.minimum(calls.T.view(np.uint8), len(CALLS), order="C")
    for turn, column in enumerate(columns):
        state = _laws(turn % 2).take(state * (len(CALLS) + 1) + column)
        lawful += (column < len(CALLS)) & (state & 1 == 0)

    turns = np.arange(calls.shape[1], dtype=np.int16)
    made = np.where(turns < lawful[:, None], calls, np.int8(PASS))
    bid, over = _BID[state], _OVER[state]
    below = (bid + REDOUBLE).astype(np.int8)[:, None] - made
    names_the_strain = (made >= FIRST_BID) & (below // len(STRAINS) * len(STRAINS) == below)
    ours = (turns % 2 == 1) == (_SIDE[state] == 1)[:, None]

    def known(where: NDArray[np.bool_], values: NDArray[np.integer]) -> NDArray[np.int16]:
        return np.where(where, values, -1).astype(np.int16)

    return Outcomes(
        fault=known(_SPOILT[state] == 1, lawful),
        end=known(over, lawful),
        opening=known(bid > 0, (made >= FIRST_BID).argmax(axis=1)),
        declarer=known(over & (bid > 0), (names_the_strain & ours).argmax(axis=1) % 4),
        contract=known(over, np.where(bid > 0, 3 * bid - 2 + _DOUBLED[state], 0)),
    )
