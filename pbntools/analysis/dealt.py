"""The deals in some records, each once, as one player saw them.

How the cards fell is a fact about a deal, so playing it at more tables adds no evidence.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbntools.arguments import one_of
from pbntools.bridge.cards import Holdings, deal_keys
from pbntools.bridge.seats import SEAT_NAMES, SEATS, SOUTH, turned
from pbntools.errors import RefusalError, UsageError, warn
from pbntools.query.filters import Filters, condition, sits, warn_if_biased
from pbntools.query.players import vouching
from pbntools.records import BLOCK_ROWS, Records, blocks, has_deal, holdings, keep
from pbntools.schema import HOLDING_COLUMNS, MODEL


@dataclass(frozen=True)
class Dealt:
    """Distinct deals, in the order first met."""

    deals: Holdings  # As they were recorded.
    seats: NDArray[np.int8]  # Where the player sat in each.
    records: int  # Those that passed the filters and have a deal.

    def __len__(self) -> int:
        return len(self.deals)

    def batches(self) -> Iterator[Holdings]:
        """The deals, turned so that the player sits South."""
        for start in range(0, len(self), BLOCK_ROWS):
            batch = slice(start, start + BLOCK_ROWS)
            yield turned(self.deals[batch], self.seats[batch], to=SOUTH)

    def only(self, chosen: NDArray[np.intp]) -> "Dealt":
        return Dealt(self.deals[chosen], self.seats[chosen], self.records)


def first_of_each(keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """The places where a key is met for the first time."""
    return np.sort(np.unique(keys, return_index=True)[1])


def seat_named(seat: str | None, filters: Filters) -> str | None:
    """A `seat` option as its initial."""
    if seat is None:
        return None
    if filters.get("player") is not None:
        raise UsageError("A player is followed from seat to seat, so give a seat or a player.")
    is_name = isinstance(seat, str) and seat.lower() in SEAT_NAMES
    return one_of(seat[0] if is_name else seat, "The seat", SEATS)


def refuse_narrowing(filters: Filters, seat: str | None) -> None:
    """For an exact answer, where there is nothing to narrow."""
    if seat is not None or condition(filters) is not None:
        name = next((name for name, value in filters.items() if value is not None), "seat")
        raise UsageError(
            f"--{name} narrows records, and none were given. "
            "Add a source, or ask 'odds event' with --given."
        )


def gather(records: Records, filters: Filters, *, seat: str | None = None) -> Dealt:
    """The deals that pass the filters, seen from the filters' player, or `seat`, or South."""
    player = filters.get("player")
    deals, seats = [np.empty((0, 4, 4), dtype=np.uint16)], [np.empty(0, dtype=np.int8)]
    with_deal = without_deal = in_two_seats = by_model = 0
    wanted = condition(filters)
    columns = [*HOLDING_COLUMNS, "auction_origin", *(SEAT_NAMES if player else ())]
    for block in blocks(keep(vouching(records, filters), wanted), columns):
        usable = block.filter(has_deal())
        with_deal += usable.height
        without_deal += block.height - usable.height
        by_model += usable.filter(auction_origin=MODEL).height
        held = holdings(usable)
        sitting = np.full(len(held), SEATS.index(seat) if seat else SOUTH, dtype=np.int8)
        if player and usable.height:
            here = usable.select(sits(player, name) for name in SEAT_NAMES).to_numpy()
            sitting = here.argmax(axis=1).astype(np.int8)
            in_two_seats += int((here.sum(axis=1) > 1).sum())
        new = first_of_each(deal_keys(held))
        deals.append(held[new])
        seats.append(sitting[new])

    if without_deal and not with_deal:
        raise RefusalError(
            f"No record of the {without_deal:,} has a whole deal. 'pbntools check' says why."
        )
    if without_deal:
        warn(f"Left out for want of a whole deal: {without_deal:,} of the records.")
    if not with_deal:
        warn("No record fits the selection." if wanted is not None else "There are no records.")
    else:
        warn_if_biased(filters)
    if by_model:
        warn(
            f"The bidding model bid {by_model:,} of the {with_deal:,} records. If it also dealt "
            "them, to fit an auction, they are no sample of real or random deals."
        )
    if in_two_seats:
        warn(
            f"{player!r} matches more than one seat in {in_two_seats:,} of the records. "
            "The first, from North clockwise, was followed."
        )
    every = Dealt(np.concatenate(deals), np.concatenate(seats), with_deal)
    deals.clear()
    return every.only(first_of_each(deal_keys(every.deals)))
