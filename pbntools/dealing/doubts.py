"""Warnings that the model is out of its depth in a position."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import LENGTH, Holdings
from pbntools.bridge.seats import SEAT_NAMES, clockwise
from pbntools.core.notes import warn
from pbntools.core.words import counted, listed
from pbntools.dealing.auction_likelihood import AuctionLikelihood, Turn
from pbntools.models.bidder import Bidder
from pbntools.models.styles import NATURAL
from pbntools.position.position import Position

# Fewer records of an auction than these, in all and by natural bidders, earn a warning.
THIN, THIN_NATURAL = 20, 5
UNLIKELY = 0.01

_ENOUGH_DEALS = 100


def warn_of_doubts(position: Position, route: AuctionLikelihood, deals: Holdings) -> None:
    """`deals` are some that were drawn for the position."""
    warn_of_seen_hands(route, position.given)
    for turn in route.turns:
        if turn.seat in position.unseen and len(deals):
            name = SEAT_NAMES[turn.seat].title()
            hands = deals[:_ENOUGH_DEALS, turn.seat]
            _warn_if_unlikely(route, turn, hands, f"with any hand that {name} can hold")
    _warn_if_thin(route)


def warn_of_conflict(with_calls: float, without: float) -> None:
    """Given the shares of deals that meet a condition, by whether they fit the calls too."""
    if with_calls < min(2 * UNLIKELY, without / 10) and without >= UNLIKELY:
        warn(
            "The calls tell against --where: the model seldom makes them on deals that meet it. "
            "Check both. The figures rest on its guess at why a player would."
        )


def warn_of_seen_hands(route: AuctionLikelihood, cards: Holdings, *, turned_by: int = 0) -> None:
    """Of those that are whole. The user sees the table `turned_by` so many seats."""
    for turn in route.turns:
        if LENGTH[cards[turn.seat]].sum() == 13:
            _warn_if_unlikely(route, turn, cards[None, turn.seat], "with that hand", turned_by)


def warn_of_choices(position: Position, bidder: Bidder, calls: Sequence[int]) -> None:
    """Partner takes a call to mean what it usually does, whatever the hand that made it."""
    auction, seat = position.auction, position.auction.seat_at(len(position.auction.calls))
    if not calls or seat in position.unseen:
        return
    assert position.vulnerability is not None
    table = bidder.state_after(auction.dealer, position.vulnerability, auction.calls)
    chances = bidder.chances(table, np.array([0]), np.array([seat]), position.given[None, seat])[0]
    if odd := [CALLS[call] for call in calls if call != PASS and chances[call] < UNLIKELY]:
        warn(
            f"The model would hardly ever choose {listed(odd, 'or')} with this hand, so the others "
            "will bid on as if it were a different one."
        )


def _warn_if_unlikely(
    route: AuctionLikelihood, turn: Turn, hands: Holdings, which: str, turned_by: int = 0
) -> None:
    at = np.zeros(len(hands), dtype=np.intp)
    chances = route.bidder.chances(turn.table, at, np.array([turn.seat]), hands).mean(axis=0)
    if (chance := chances[turn.call]) < UNLIKELY:
        share = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
        warn(
            f"The model finds {_named(route, turn, turned_by)} most unlikely {which} ({share}), "
            f"and expects {CALLS[chances.argmax()]}. Check the seats and the calls. If they are "
            "right, these players may mean something else by them than it does."
        )


def _warn_if_thin(route: AuctionLikelihood) -> None:
    """Passes before the opening are disregarded, and so are those after the last other call."""
    actions = [number for number, call in enumerate(route.calls) if call != PASS]
    if not actions:
        return
    alike = route.bidder.model.auction_counts.with_columns(
        pl.col("auction").str.strip_chars_start("Pas ")
    )
    learned, is_natural = alike["records"].sum(), route.bidder.style == NATURAL
    for last in range(actions[0], actions[-1] + 1):
        begun = " ".join(CALLS[call] for call in route.calls[actions[0] : last + 1])
        alike = alike.filter(pl.col("auction").str.starts_with(f"{begun} "))
        seen, natural = alike.select("records", "natural").sum().row(0)
        if seen < THIN or (is_natural and natural < THIN_NATURAL):
            by_natural = f" ({natural:,} by natural bidders)" * bool(seen and is_natural)
            warn(
                f"Thin support: the model learned from {counted(seen, 'auction')}{by_natural} in "
                f"{learned:,} that began {begun}. From {_named(route, route.turns[last])} on, it "
                "goes by auctions like this one."
            )
            return


def _named(route: AuctionLikelihood, turn: Turn, turned_by: int = 0) -> str:
    """`West's 2H`, or `West's Pass (call 7)` if there are two such."""
    alike = [t for t in route.turns if (t.seat, t.call) == (turn.seat, turn.call)]
    number = next(number for number, other in enumerate(route.turns, 1) if other is turn)
    which = f" (call {number})" * (len(alike) > 1)
    return f"{SEAT_NAMES[clockwise(turn.seat, turned_by)].title()}'s {CALLS[turn.call]}{which}"
