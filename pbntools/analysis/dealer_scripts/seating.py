"""Each board of a lesson: how far its hands are turned, who deals, and who is vulnerable."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.analysis.dealer_scripts.lesson_deals import ByAuction, ByScript
from pbntools.bridge.boards import VULNERABILITIES, Vulnerabilities, as_seen_by, board_settings
from pbntools.bridge.seats import SEATS, Seats, clockwise, from_seat, seat_name, steps_to
from pbntools.core.records import holding_columns, holdings, named, seat_index
from pbntools.core.schema import HOLDING_COLUMNS
from pbntools.query.selection import seat_named, vulnerability_for, who_is_vulnerable

BY_BOARD, ROUND = "board", "round"
_ROLES = ("opener", "declarer")
ANSWERS = ("auction", "auction_origin", *_ROLES, "contract", "score", "dd_tricks")


@dataclass(frozen=True)
class Seating:
    """The turn of the hands, the dealer and the vulnerability, with an entry for each board."""

    turns: Seats  # The steps clockwise by which its hands are moved.
    dealers: Seats
    vulnerabilities: Vulnerabilities

    @classmethod
    def chosen(
        cls,
        numbers: Seats,
        deals: ByScript | ByAuction,
        key: int,
        seat: str | None,
        dealer: str | None,
        vulnerable: str | None,
    ) -> "Seating":
        dealers, vulnerabilities = board_settings(numbers)
        script = deals.script if isinstance(deals, ByScript) else None
        if _is(seat, ROUND):  # Whoever is meant to deal is turned to the board's dealer's seat.
            turns = steps_to(dealers, start=key if (meant := deals.dealer) is None else meant)
        else:
            place = key if seat is None else seat_named(seat, f"seat, unless it is {ROUND},")
            turns = np.full(len(numbers), steps_to(place, start=key))

        if dealer is None and script and script.dealer is not None:
            dealers = clockwise(turns, script.dealer)
        elif dealer is not None and not _is(dealer, BY_BOARD):
            dealers[:] = seat_named(dealer, "dealer")

        if vulnerable is None and script and script.vulnerability is not None:
            vulnerabilities = as_seen_by(np.array(script.vulnerability), turns)
        elif vulnerable is not None and not _is(vulnerable, BY_BOARD):
            who, keys = who_is_vulnerable(vulnerable) or "none", clockwise(turns, key).tolist()
            vulnerabilities = np.array([vulnerability_for(who, place) for place in keys])
        return cls(turns, dealers, vulnerabilities)

    def as_dealt(self, deals: ByScript | ByAuction) -> dict[tuple[int, ...], Seats]:
        """Group the boards by dealer and vulnerability before the turn, where those matter."""
        if not isinstance(deals, ByAuction):
            return {(0, 0): np.arange(len(self.turns))}
        dealers = steps_to(self.dealers, start=self.turns)
        settings = np.column_stack([dealers, as_seen_by(self.vulnerabilities, self.turns)])
        return {
            tuple(one.tolist()): np.flatnonzero((settings == one).all(axis=1))
            for one in np.unique(settings, axis=0)
        }

    def seated(self, records: pl.DataFrame) -> pl.DataFrame:
        hands = from_seat(holdings(records), steps_to(0 * self.turns, start=self.turns))
        moved = (clockwise(seat_index(role), pl.lit(pl.Series(self.turns))) for role in _ROLES)
        return records.select(*HOLDING_COLUMNS, *ANSWERS).with_columns(
            *(seat.replace_strict(range(4), SEATS, default=None) for seat in moved),
            **holding_columns(hands),
            dealer=named(SEATS, self.dealers),
            vulnerable=named(VULNERABILITIES, self.vulnerabilities),
        )

    def follows(self, numbers: Seats) -> bool:
        """Return whether every dealer and vulnerability is that of its board's number."""
        return np.array_equal([self.dealers, self.vulnerabilities], board_settings(numbers))

    def in_words(self, key: int) -> str:
        seats = [seat_name(seat) for seat in clockwise(self.turns, key).tolist()]
        before = f", dealt as {seat_name(key)}'s," if self.turns.any() else ""
        moving = " on the first board, and goes round clockwise" if len(set(seats)) > 1 else ""
        return f"The key hand{before} is {seats[0]}'s{moving}."


def _is(given: object, word: str) -> bool:
    return isinstance(given, str) and given.lower() == word
