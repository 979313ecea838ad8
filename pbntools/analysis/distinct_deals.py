"""The deals in some records, each once, as one player saw them.

How the cards fell is a fact about a deal, so playing it at more tables adds no evidence.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings, deal_keys
from pbntools.bridge.seats import SEAT_NAMES, SOUTH, turned
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.core.records import BLOCK_ROWS, Records, blocks, has_deal, holdings
from pbntools.core.schema import HOLDING_COLUMNS, MODEL
from pbntools.options.spelling import command, option
from pbntools.query.players import sits
from pbntools.query.selection import Selection, seat_named


@dataclass(frozen=True)
class DistinctDeals:
    """Distinct deals, in the order first met."""

    deals: Holdings  # As they were recorded.
    seats: NDArray[np.int8]  # Where the player sat in each.
    records: int  # How many records were chosen and have a deal.

    def __len__(self) -> int:
        return len(self.deals)

    def batches(self) -> Iterator[Holdings]:
        """Yield the deals, turned so that the player sits South."""
        for start in range(0, len(self), BLOCK_ROWS):
            batch = slice(start, start + BLOCK_ROWS)
            yield turned(self.deals[batch], self.seats[batch], to=SOUTH)

    def only(self, chosen: NDArray[np.intp]) -> "DistinctDeals":
        return DistinctDeals(self.deals[chosen], self.seats[chosen], self.records)


def first_of_each(keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Return the places where a key is met for the first time."""
    return np.sort(np.unique(keys, return_index=True)[1])


def checked_seat(seat: str | None, selection: Selection, records: Records | None) -> int | None:
    """Check the `seat` option of a question that has an exact answer when there are no records."""
    if seat is not None and selection.player is not None:
        raise UsageError("A player is followed from seat to seat, so give a seat or a player.")
    if records is None and (given := [*selection.filters, *([] if seat is None else ["seat"])]):
        raise UsageError(
            f"{option(given[0])} narrows records, and none were given. "
            f"Add a source, or ask {command('odds event')} with {option('given')}."
        )
    return None if seat is None else seat_named(seat)


def distinct_deals(
    chosen: Records, selection: Selection, *, seat: int | None = None
) -> DistinctDeals:
    """Return the deals of the chosen records, seen from the player, the `seat`, or South."""
    player = selection.player
    deals, seats = [np.empty((0, 4, 4), dtype=np.uint16)], [np.empty(0, dtype=np.int8)]
    with_deal = without_deal = in_two_seats = by_model = 0
    columns = [*HOLDING_COLUMNS, "auction_origin", *(SEAT_NAMES if player else ())]
    for block in blocks(chosen, columns):
        usable = block.filter(has_deal())
        with_deal += usable.height
        without_deal += block.height - usable.height
        by_model += usable.filter(auction_origin=MODEL).height
        held = holdings(usable)
        sitting = np.full(len(held), SOUTH if seat is None else seat, dtype=np.int8)
        if player and usable.height:
            here = usable.select(sits(player, name) for name in SEAT_NAMES).to_numpy()
            sitting = here.argmax(axis=1).astype(np.int8)
            in_two_seats += int((here.sum(axis=1) > 1).sum())
        new = first_of_each(deal_keys(held))
        deals.append(held[new])
        seats.append(sitting[new])

    if without_deal and not with_deal:
        raise RefusalError(
            f"No record of the {without_deal:,} has a whole deal. {command('check')} says why."
        )
    if without_deal:
        warn(f"Left out for want of a whole deal: {without_deal:,} of the records.")
    if with_deal:
        selection.warn_if_biased()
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
    every = DistinctDeals(np.concatenate(deals), np.concatenate(seats), with_deal)
    deals.clear()
    return every.only(first_of_each(deal_keys(every.deals)))
