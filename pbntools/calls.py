"""Calls, and the laws of the auction, applied to many auctions at once.

A call's code is its index in `CALLS`. Auctions travel as `int8` arrays of shape (auctions, turns),
from the dealer on, padded with `NO_CALL`.
"""

from dataclasses import dataclass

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
    calls[np.arange(width) < lengths[:, None]] = codes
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
    contested: NDArray[np.bool_]  # Whether both sides did something other than pass.


def judge(calls: Calls) -> Outcomes:
    """Follow each auction to its closing pass or its first illegal call."""
    count = len(calls)
    fault, end, opening, bidder = np.full((4, count), -1, dtype=np.int16)
    bid, doubled, passes = np.zeros((3, count), dtype=np.int16)
    acted = np.zeros((2, count), dtype=bool)
    first_to_name = np.full((count, 2, len(STRAINS)), -1, dtype=np.int16)

    live = np.arange(count)
    for turn in range(calls.shape[1]):
        live = live[calls[live, turn] != NO_CALL]
        if not len(live):
            break
        call, standing = calls[live, turn], bid[live]
        theirs = (turn - bidder[live]) % 2 == 1
        legal = (end[live] < 0) & (
            (call == PASS)
            | ((call >= FIRST_BID) & (call > standing))
            | ((call == DOUBLE) & (standing > 0) & theirs & (doubled[live] == 0))
            | ((call == REDOUBLE) & ~theirs & (doubled[live] == 1))
        )
        fault[live[~legal]] = turn
        live, call = live[legal], call[legal]

        passes[live] = (passes[live] + 1) * (call == PASS)
        acted[turn % 2, live[call != PASS]] = True
        doubled[live[(call == DOUBLE) | (call == REDOUBLE)]] += 1
        bidding, bids = live[call >= FIRST_BID], call[call >= FIRST_BID]
        opening[bidding[bid[bidding] == 0]] = turn
        bid[bidding], bidder[bidding], doubled[bidding] = bids, turn, 0
        strains = (bids - FIRST_BID) % len(STRAINS)
        new = first_to_name[bidding, turn % 2, strains] < 0
        first_to_name[bidding[new], turn % 2, strains[new]] = turn % 4
        if turn >= 3:
            end[live[passes[live] >= 3 + (bid[live] == 0)]] = turn + 1

    played = (end > 0) & (bid > 0)
    declarer = first_to_name[np.arange(count), bidder % 2, (bid - FIRST_BID) % len(STRAINS)]
    contract = np.where(played, 1 + 3 * (bid - FIRST_BID) + doubled, np.where(end > 0, 0, -1))
    return Outcomes(
        fault=fault,
        end=end,
        opening=opening,
        declarer=np.where(played, declarer, -1).astype(np.int16),
        contract=contract.astype(np.int16),
        contested=acted[0] & acted[1],
    )
