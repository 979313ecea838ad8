"""The laws of the auction, applied to many auctions at once.

All that the laws need to know of the calls so far is a small number, the auction's state. The
tables here are indexed by it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.calls import (
    CALLS,
    DENOMINATION,
    DOUBLE,
    FIRST_BID,
    NO_CALL,
    PASS,
    REDOUBLE,
    Calls,
)
from pbntools.bridge.contracts import NO_CONTRACT, Contracts, contract_of
from pbntools.bridge.seats import NOBODY, Seats, clockwise, side

States = NDArray[Any]

LONGEST_AUCTION = 319
CLOSING_PASSES = 3  # After a bid. It takes one more to pass a board out.
START = 0

# The standing bid (`PASS` if there is none), how often it has been doubled, the passes since,
# whether it is by the side whose turn it is, and whether an illegal call has been made.
_PARTS = (len(CALLS), 3, 5, 2, 2)
STANDING_BID, DOUBLED, PASSES, _OURS, _SPOILT = np.indices(_PARTS).reshape(len(_PARTS), -1)
IS_OPENED = STANDING_BID >= FIRST_BID
IS_OVER = CLOSING_PASSES + ~IS_OPENED <= PASSES


def _laws() -> tuple[NDArray[np.bool_], States]:
    """Return whether each (state, call) is legal, and the next state. `NO_CALL` is last."""
    state = bid, doubled, passes, ours, spoilt = [
        part[:, None].astype(np.int8) for part in (STANDING_BID, DOUBLED, PASSES, _OURS, _SPOILT)
    ]
    call = np.append(np.arange(len(CALLS)), NO_CALL).astype(np.int8)
    is_bid = call >= FIRST_BID
    legal = (~IS_OVER[:, None] & (spoilt == 0)) & (
        (call == PASS)
        | (is_bid & (call > bid))
        | ((call == DOUBLE) & IS_OPENED[:, None] & (ours == 0) & (doubled == 0))
        | ((call == REDOUBLE) & (ours == 1) & (doubled == 1))
    )
    after = (
        np.where(is_bid, call, bid),
        np.where(is_bid, 0, doubled + (call != PASS)),
        np.where(call == PASS, passes + 1, 0),
        np.where(is_bid, 0, 1 - ours),
    )
    parts = [np.where(legal, new, old) for new, old in zip(after, state, strict=False)]
    spoilt = spoilt | (~legal & (call != NO_CALL))
    return legal[:, :NO_CALL], np.ravel_multi_index((*parts, spoilt), _PARTS)


IS_LEGAL, AFTER = _laws()


@dataclass(frozen=True)
class Outcomes:
    """The outcomes of some auctions. Turns and seats count from the dealer; -1 is none."""

    fault: NDArray[np.int16]  # The turn of the first illegal call. Later calls are not judged.
    end: NDArray[np.int16]  # The number of calls up to the closing pass, if there is one.
    opener: Seats
    # These two are known only of a finished auction.
    declarer: Seats
    contract: Contracts


def judge(calls: Calls) -> Outcomes:
    """Follow each auction to its closing pass or its first illegal call."""
    state = np.full(len(calls), START)
    lawful = np.zeros(len(calls), dtype=np.int16)
    for call in np.minimum(calls.T.view(np.uint8), len(CALLS), order="C"):  # `NO_CALL` goes last.
        state = AFTER.take(state * AFTER.shape[1] + call)
        lawful += (call < len(CALLS)) & (_SPOILT.take(state) == 0)

    turns = np.arange(calls.shape[1], dtype=np.int16)
    made = np.where(turns < lawful[:, None], calls, np.int8(PASS))
    bid, opened, over = STANDING_BID[state], IS_OPENED[state], IS_OVER[state]
    # Declarer is the first of the side with the last bid to have named its denomination.
    in_denomination = DENOMINATION.take(made) == DENOMINATION[bid, None]
    declarer = first_of_side(in_denomination, side(lawful + 1 - _OURS[state]))
    return Outcomes(
        fault=np.where(_SPOILT[state], lawful, -1),
        end=np.where(over, lawful, -1),
        opener=np.where(opened, (made >= FIRST_BID).argmax(axis=1), NOBODY),
        declarer=np.where(over & opened, declarer, NOBODY),
        contract=np.where(over, contract_of(bid, DOUBLED[state]), NO_CONTRACT),
    )


def first_of_side(marked: NDArray[np.bool_], sides: Seats) -> Seats:
    """Return which player of each side made its first `marked` call. Marks are by (row, turn)."""
    theirs = side(np.arange(marked.shape[1], dtype=np.int16)) == sides.astype(np.int16)[:, None]
    return clockwise(np.asarray((marked & theirs).argmax(axis=1)), 0)
