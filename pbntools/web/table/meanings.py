"""What the calls at a table mean. Each takes some 40 ms to read, so none is read twice."""

from dataclasses import dataclass, replace
from functools import partial

from pbntools.agreements.single_calls import said_of
from pbntools.analysis.call_readings import CallReading, CallsRead
from pbntools.board.board import Auction
from pbntools.bridge.seats import LHO, clockwise, side
from pbntools.core.notes import check_stop
from pbntools.models.bidder import Bidder
from pbntools.web.memo import Memo
from pbntools.web.systems import BiddingOptions, bidder_with

_READ = Memo(120)


@dataclass(frozen=True)
class CallMeanings:
    """It is given no hand, and so can betray none."""

    auction: Auction  # As far as it may be asked about.
    vulnerability: int
    seat: int  # This player's side has the `system`.
    options: BiddingOptions
    means: tuple[str, ...] = ()

    @property
    def untold_bidder(self) -> Bidder:
        return replace(bidder_with(self.options), opponents=side(clockwise(self.seat, LHO)))

    @property
    def bidder(self) -> Bidder:
        said = said_of(self.auction, list(self.means), bids_on=True)
        return self.untold_bidder.told(said, self.auction.dealer)

    def known(self, count: int) -> tuple[CallReading, ...]:
        """Return as many of the first calls' readings as have been worked out already."""
        for length in range(count, 0, -1):
            if read := _READ.recalled(self._key(self.auction.calls[:length])):
                return tuple(read.readings)
        return ()

    def of(self, calls: tuple[int, ...]) -> tuple[CallReading, ...]:
        """Read some of the auction's first calls, of which the last may be another."""
        return self._read(calls).readings

    def _key(self, calls: tuple[int, ...]) -> object:
        setting = self.auction.dealer, self.vulnerability, side(self.seat)
        return setting, self.options, self.means, self.auction.alerts, calls

    def _read(self, calls: tuple[int, ...]) -> CallsRead:
        return _READ.remembered(self._key(calls), partial(self._read_afresh, calls))

    def _read_afresh(self, calls: tuple[int, ...]) -> CallsRead:
        if not calls:
            return CallsRead.start(self.bidder, self.auction.dealer, self.vulnerability)
        before, was_made = self._read(calls[:-1]), self.auction.calls[: len(calls)] == calls
        check_stop()
        return before.onward(calls[-1:], self.auction.alerts if was_made else ())[0]
