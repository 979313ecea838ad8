"""Where each of some calls leads, when the model bids on for all four players."""

from collections.abc import Sequence

import numpy as np

from pbntools.board.board import Auction, Position
from pbntools.bridge.auction import judge
from pbntools.bridge.cards import Holdings
from pbntools.bridge.contracts import NO_CONTRACT, Contracts
from pbntools.bridge.seats import Seats, seated
from pbntools.core.seeds import generator
from pbntools.models.bidder import Bidder


def endings(
    auctions: Sequence[Auction],
    vulnerability: int,
    bidder: Bidder | None,
    deals: Holdings,
    seed: int,
) -> tuple[Contracts, Seats]:
    """Return the contracts and declarers that these auctions come to, by (deal, auction).

    Each has the same seed, so that a deal's players are equally bold in all.
    """

    def ending(auction: Auction) -> tuple[Contracts, Seats]:
        if auction.contract != NO_CONTRACT:
            return np.full(len(deals), auction.contract), np.full(len(deals), auction.declarer)
        assert bidder is not None
        table = bidder.state_after(auction.dealer, vulnerability, auction.calls)
        at = np.zeros(len(deals), dtype=np.intp)
        seats = at + auction.seat_at(len(auction.calls))
        rest, _ = bidder.bid_out(deals, seats, table, at, generator(seed))
        ends = judge(np.hstack([np.tile(auction.codes, (len(deals), 1)), rest]))
        return ends.contract, seated(np.array(auction.dealer), ends.declarer)

    contracts, declarers = zip(*map(ending, auctions), strict=True)
    return np.column_stack(contracts), np.column_stack(declarers)


def contracts_after(
    position: Position, bidder: Bidder, calls: Sequence[int], deals: Holdings, seed: int
) -> tuple[Contracts, Seats]:
    """Do the same for each of some calls that might come next in a position."""
    assert position.vulnerability is not None
    so_far = position.auction
    auctions = [Auction.of_calls(so_far.dealer, (*so_far.calls, call)) for call in calls]
    return endings(auctions, position.vulnerability, bidder, deals, seed)
