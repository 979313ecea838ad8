"""`explain`: what each call shows, and what to call next."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Unpack

import numpy as np
import polars as pl

from pbntools.agreements.hands import POINTS
from pbntools.agreements.single_calls import next_calls_in, refuse_unmade
from pbntools.analysis.answer import Answer
from pbntools.analysis.call_readings import AuctionReading, CallReading
from pbntools.board.board import Position
from pbntools.board.hands import names_its_seat
from pbntools.board.position import checked_position
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import SUIT_NAMES
from pbntools.bridge.contracts import NO_CONTRACT
from pbntools.bridge.seats import NOBODY, SEAT_NAMES, SEATS, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark
from pbntools.core.records import Records
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.doubts import warn_of_meanings, warn_of_seen_hands
from pbntools.options.spelling import option
from pbntools.options.table import DealOptions

_LIKELY, _MOST_CHOICES = 0.02, 6
MEASURES = {"hcp": POINTS} | {name: suit for suit, name in enumerate(SUIT_NAMES)}
_COLUMNS = pl.Schema(
    {
        "number": pl.Int64(),
        **dict.fromkeys(("seat", "call", "name", "meaning", "origin"), pl.String()),
        **{f"{name}_{end}": pl.Int64() for name in MEASURES for end in ("low", "high")},
        "source": pl.String(),
        "chance": pl.Float64(),
    }
)


@dataclass(frozen=True, kw_only=True)
class ExplainAnswer(Answer):
    """The meaning of each call."""

    kind: ClassVar[Literal["explain"]] = "explain"
    marks = ("number", "call", "meaning", "origin", "hcp_low")
    texts = ("name", "meaning", "source")
    lost = "The hand, the systems and any warning"

    position: Position | None = None  # A copy has none.
    systems: str = ""


def explain(
    records: Records | Position | None = None,
    *,
    vulnerable: str | None = None,
    **known: Unpack[DealOptions],
) -> ExplainAnswer:
    """Say what each call of an auction shows; and, given the next player's hand, what to call.

    Give the `dealer` and `calls`, or a record or position as `locate` takes one. There is a row for
    each call. Its `origin` is the `card` that `system` or `opponents` names, an `alert` (one in
    a record, or your own `means`), or the `model`. The `_low` and `_high` columns are what that
    player has shown so far: a limit that a card states, or else one that holds 19 times in 20.

    If the `hand` is that of the player to call, each likely next call has a row too, with its
    `chance`. For the calls that have been made, that is null.

    >>> import pbntools
    >>> calls = pbntools.explain(dealer="N", calls="1NT P 2D", system="acol")
    >>> calls.select("call", "meaning", "hcp_low", "hcp_high").row(0)
    ('1NT', '12-14 HCP, balanced', 12, 14)
    """
    position = checked_position(
        records, _with_seat(records, known), vulnerable=vulnerable, needs_seat=False
    ).to_score()
    auction = position.auction
    if auction.dealer == NOBODY or not (auction.calls or position.given.any()):
        raise UsageError(
            f"There are no calls to explain. Give {option('dealer', 'N')} and "
            f"{option('calls', '1NT P 2C')}, or a record that has an auction."
        )
    if auction.contract != NO_CONTRACT and not auction.calls:
        raise UsageError(f"A bare contract has no calls. Give {option('calls')} in its place.")
    request = PositionRequest.checked(position, None, known, bids_on=True)
    assert request.bidder is not None
    if request.calls:
        warn_of_meanings(request.calls)
        warn_of_seen_hands(request.calls, position.given)
    meant = next_calls_in(auction, known.get("means"))
    chances = _next_calls(request, meant)
    refuse_unmade(set(meant) - set(chances))
    reading = AuctionReading(position, request.bidder, list(chances))
    rows = [_row(each, None) for each in reading.calls]
    rows += [_row(each, chances[each.call]) for each in reading.of_choices]
    frame = pl.DataFrame(rows, _COLUMNS, orient="row")
    return ExplainAnswer(frame, position=position, systems=request.bidder.in_words)


def _with_seat(records: object, known: Mapping[str, Any]) -> Mapping[str, Any]:
    """Give a hand that names no seat to the player whose turn it is."""
    hands = known.get("hand")
    [hand] = hands if isinstance(hands, list | tuple) and len(hands) == 1 else [hands]
    if records is not None or not isinstance(hand, str) or names_its_seat(hand):
        return known
    auction = checked_position(None, {**known, "hand": None}, vulnerable=None).auction
    if auction.dealer == NOBODY or auction.contract != NO_CONTRACT:
        return known
    return {**known, "hand": f"{SEAT_NAMES[auction.seat_at(len(auction.calls))]} {hand}"}


def _next_calls(request: PositionRequest, meant: list[int]) -> dict[int, float]:
    """Return the chances of the likely next calls and those `meant`, if that hand is known."""
    position, bidder = request.position, request.bidder
    auction, seat = position.auction, position.auction.seat_at(len(position.auction.calls))
    if auction.contract != NO_CONTRACT or not position.given.any():
        return {}
    if seat in position.unseen:
        if not auction.calls:
            raise UsageError(f"{seat_name(seat)} deals, and no call is made. Give that hand.")
        remark(f"It is {seat_name(seat)}'s turn. For the likely next calls, give that hand.")
        return {}
    assert bidder is not None
    chances = bidder.chances_with(position, position.given[seat])
    in_order = np.argsort(-chances, kind="stable").tolist()
    likely = [call for call in in_order[:_MOST_CHOICES] if chances[call] >= _LIKELY]
    return {call: float(chances[call]) for call in in_order if call in (*likely, *meant)}


def _row(reading: CallReading, chance: float | None) -> tuple[object, ...]:
    ends = [each[at] for at in MEASURES.values() for each in reading.ranges]
    called = reading.number, SEATS[reading.seat], CALLS[reading.call]
    return *called, reading.name, reading.meaning, reading.origin, *ends, reading.source, chance
