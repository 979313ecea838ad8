"""A request for deals: all that is known of them, checked once."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import NO_CARDS, Holdings
from pbntools.bridge.seats import LHO, NOBODY, NORTH_SOUTH, SEAT_NAMES, SOUTH, clockwise, side
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.core.output import PathLike
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA
from pbntools.dealing.constrained import refuse_impossible_hands
from pbntools.dealing.doubts import THIN, THIN_NATURAL
from pbntools.dealing.plans import PASSED_OUT, Plan, plans
from pbntools.models.bidder import Bidder
from pbntools.models.styles import NATURAL
from pbntools.position.position import Position
from pbntools.query.conditions import ROLES, Condition, Recorded, Tricks
from pbntools.query.matching import fits, our_side
from pbntools.query.patterns import CONTESTED, RANDOM, Pattern
from pbntools.query.selection import Selection, vulnerability_for
from pbntools.query.where import with_answer

_ORDINALS = ("first seat", "second seat", "third seat", "fourth seat", "passed out")
_WHO = ("nobody", "our side", "their side", "both sides")


@dataclass(frozen=True, eq=False)
class Bidding:
    """How the deals were bid. Our side is North-South, and the first of us to bid is South."""

    pattern: Pattern
    bidder: Bidder
    position: int
    plans: list[Plan]


@dataclass(frozen=True, eq=False)
class Request:
    cards: Holdings  # Those that are known, by (seat, suit).
    selection: Selection  # The condition, the auction, and where the table stands.
    bidding: Bidding | None
    position: Position | None = None  # In place of a pattern.
    bidder: Bidder | None = None  # For the position's calls, made or to come.
    riffles: int | None = None  # In place of a perfect shuffle, with nothing known but a condition.

    @classmethod
    def checked(
        cls, selection: Selection, *, cards: Holdings = NO_CARDS, bidder: Bidder | None = None
    ) -> Self:
        """A selection that has an auction needs a `bidder`."""
        pattern, where = selection.pattern, selection.where
        if isinstance(where, pl.Expr):
            _refuse_comparing_rows(where)
        if pattern is None or pattern.keyword == RANDOM:
            if isinstance(where, Condition):
                refuse_all_but_cards(
                    where, "give a real auction" if pattern else "give one with -a"
                )
            return cls(cards, replace(selection, position=None), None)

        assert bidder is not None
        if isinstance(where, Condition):
            _refuse_tricks(where, known=["contract"])
            refuse_impossible_hands(where)
        position = _position(pattern, selection.position)
        possible = plans(pattern, position, opponents_act=not bidder.opponents_never_act)
        if bidder.opponents_never_act and (not possible or pattern.keyword == CONTESTED):
            raise RefusalError(
                f"In {pattern.text} the opponents act, but with aggression 'never' they always "
                "pass. Give an uncontested pattern, or a number such as -1 for timid opponents."
            )
        _warn_if_thin(pattern, bidder)
        return cls(cards, selection, Bidding(pattern, bidder, position, possible))

    @classmethod
    def at(
        cls,
        position: Position,
        where: Condition | None,
        *,
        aggression: float | str,
        system: str,
        model: PathLike | None,
        bids_on: bool = False,
    ) -> Self:
        """For the deals of a position. The opponents are those of its player."""
        request = cls(position.cards, Selection(where=where), None, position)
        if where:
            refuse_unknown_facts(where, position)
        if not (auction := position.auction).calls and not bids_on:
            return request
        bidder = Bidder.checked(aggression=aggression, system=system, model=model)
        bidder = replace(bidder, opponents=side(clockwise(position.seat, LHO)))
        for turn, call in enumerate(auction.calls):
            seat = auction.seat_at(turn)
            if bidder.opponents_never_act and call != PASS and side(seat) == bidder.opponents:
                raise RefusalError(
                    f"{SEAT_NAMES[seat].title()} calls {CALLS[call]}, but with aggression 'never' "
                    "the opponents always pass. Give a number, such as -1 for timid opponents."
                )
        return replace(request, bidder=bidder)

    @property
    def vulnerability(self) -> int:
        """As we see it, at a table that is not one of a numbered set of boards."""
        return vulnerability_for(self.selection.vulnerable or "none", SOUTH)

    @property
    def setting(self) -> str:
        """Where the table stands, in words: `first seat, nobody vulnerable`."""
        who = f"{_WHO[self.vulnerability]} vulnerable"
        return f"{_ORDINALS[self.bidding.position - 1]}, {who}" if self.bidding else who

    def is_met(self) -> pl.Expr:
        """Whether a proposed record is one of those asked for."""
        if not self.bidding:
            return Selection(where=self.selection.where).passes()
        pattern = self.bidding.pattern
        tests = [fits(pattern), self.selection.passes()]
        # One such as `P|1C-1S` fits some auctions twice, once for each side.
        if not pattern.keyword and (ours := our_side(pattern)) is not None:
            tests.append(ours == NORTH_SOUTH)
        for name, known in zip(HOLDING_COLUMNS, np.ravel(self.cards).tolist(), strict=True):
            if known:
                tests.append(pl.col(name) & known == known)
        return pl.all_horizontal(tests)


def refuse_all_but_cards(condition: Condition, cure: str) -> None:
    """Neither tricks nor roles can be told from the cards alone."""
    _refuse_tricks(condition)
    if roles := [player for player in condition.players if player in ROLES]:
        raise UsageError(f"Without an auction there is no {roles[0]}. Name a seat, or {cure}.")


def refuse_unknown_facts(condition: Condition, position: Position) -> None:
    """A role has a seat only once the position's auction has given it one."""
    auction = position.auction
    columns = ["contract"] * (auction.declarer != NOBODY) + ["lead"] * bool(position.tricks)
    _refuse_tricks(condition, known=columns)
    known = {
        "opener": any(c != PASS for c in auction.calls),
        "declarer": auction.declarer != NOBODY,
    }
    for role in (player for player in condition.players if player in ROLES):
        if not known[ROLES[role][0]]:
            raise UsageError(f"This position has no {role}. Name a seat instead.")
        opener = auction.seat_at(next((t for t, c in enumerate(auction.calls) if c != PASS), 0))
        if role in ("lho", "rho") and opener != position.seat:
            name = SEAT_NAMES[clockwise(opener, ROLES[role][1])].title()
            warn(f"{role} is the opener's, who here is {name}. For your own, name the seat.")


def _refuse_tricks(condition: Condition, *, known: Collection[str] = ()) -> None:
    """Nor is anything else of the table known of a deal that is being made, but these columns."""
    for fact in condition.facts:
        if isinstance(fact, Recorded) and fact.column not in known:
            what = {"tricks": "result"}.get(fact.column, fact.column)
            raise UsageError(
                f"The condition asks for the {what}, and so needs records that have one."
            )
    if any(isinstance(fact, Tricks) for fact in condition.facts):
        raise UsageError(
            "tricks() needs solved records. Deal without it, run 'pbntools solve --table' "
            "on the deals, and ask of the solved file."
        )


def _refuse_comparing_rows(where: pl.Expr) -> None:
    with_answer(SCHEMA.to_frame(), where)  # It refuses one that asks nothing of a record.
    if not pl.all_horizontal(where).meta.is_row_separable(schema=SCHEMA):
        raise UsageError(
            "Deals are made one by one, so their condition cannot compare rows, as a mean or a "
            "rank does. Use pbntools.simulate, and filter what it gives."
        )


def _position(pattern: Pattern, position: int | None) -> int:
    """The position asked for, or else the earliest that the pattern allows."""
    possible = [seat for seat in range(1, PASSED_OUT + 1) if plans(pattern, seat)]
    if position is None or position in possible:
        return position or possible[0]
    others = " or ".join(str(seat) for seat in possible if seat != PASSED_OUT)
    raise RefusalError(
        f"{pattern.text} cannot be opened in {_ORDINALS[position - 1]}. "
        + (f"Give position {others}, or none." if others else "Leave the position out.")
    )


def _warn_if_thin(pattern: Pattern, bidder: Bidder) -> None:
    if pattern.keyword:
        return
    learned = bidder.model.auction_counts
    seen, natural = learned.filter(fits(pattern)).select("records", "natural").sum().row(0)
    of_this_style = bidder.style == NATURAL
    if seen < THIN or (of_this_style and natural < THIN_NATURAL):
        warn(
            f"Thin support: {pattern.text} occurs {seen:,} time{'s' * (seen != 1)} in the "
            f"{learned['records'].sum():,} auctions that the model learned from"
            + (f", {natural:,} of them by natural bidders" if seen and of_this_style else "")
            + ". It is guessing from auctions like it, so look at some deals before trusting it."
        )
