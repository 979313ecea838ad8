"""The deal that was typed, and what one player has seen of it at some step."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from pbntools.board.board import Board, Position
from pbntools.board.position import checked_position
from pbntools.board.typed import typed_calls, typed_cards
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARDS
from pbntools.bridge.seats import LHO, NOBODY, PARTNER, SEAT_NAMES, SEATS, SOUTH, clockwise, side
from pbntools.core.errors import UsageError
from pbntools.web.forms import Form
from pbntools.web.jobs import Job


def whole_board(form: Form) -> Board | None:
    """Return the board that was typed, or None if it has no hand or has a mistake.

    The fields are added one at a time, and one that is wrong is left out again, so that every
    mistake is found and is laid at the right field.
    """
    if form["calls"] and not form["dealer"]:
        form.errors.setdefault("dealer", "Say who made the first call.")
    options: dict[str, Any] = {"hand": [], "dealer": form["dealer"] or "S"}
    for name, text in form.given(*SEAT_NAMES, "calls", "contract", "play").items():
        addition = {name: text}
        if name in SEAT_NAMES:
            cards = re.sub(rf"(?i)^{name}\b", "", text)
            addition = {"hand": [*options["hand"], f"{name} {cards}"]}
        with form.blaming(name), Job():
            if name == "play" and form.errors.keys() & {"dealer", "calls", "contract"}:
                typed_cards(text)  # Who played them cannot be told.
            else:
                checked_position(None, options | addition, vulnerable=None)
                options |= addition
    if form["seat"] and SEAT_NAMES[SEATS.index(form["seat"])] not in form.typed:
        form.errors["seat"] = "That hand has not been given."
    if form.errors or not options["hand"]:
        return None
    options["dealer"] = form["dealer"]
    return checked_position(None, options, vulnerable=form["vulnerable"])


def legal_calls(form: Form) -> list[str]:
    """Return the calls that can follow those that were typed."""
    legal = []
    for call in CALLS:
        with suppress(UsageError), Job():
            typed_calls(call, SOUTH, typed_calls(form["calls"] or "", SOUTH))
            legal.append(call)
    return legal


@dataclass(frozen=True)
class Standpoint:
    """The seat and the moment from which the user is looking at a board."""

    whole: Board
    seat: int
    step: int  # How many calls and cards the player has seen.

    @classmethod
    def chosen(cls, form: Form, whole: Board, asked: str) -> "Standpoint":
        """Fill in what the form leaves open, as suits the question that is asked."""
        calls, declarer = len(whole.auction.calls), whole.auction.declarer
        last = calls + len(whole.played) if asked in ("locate", "advise", "suit") else calls
        step = last if form["step"] is None or asked == "lead" else min(form["step"], last)
        seats = [SOUTH, *range(4)]
        if declarer != NOBODY:
            leader, dummy = clockwise(declarer, LHO), clockwise(declarer, PARTNER)
            seats = [leader if asked == "lead" else declarer, *sorted(seats, key=dummy.__eq__)]
        seats = [SEATS.index(form["seat"])] if form["seat"] else seats
        given = (seat for seat in seats if seat not in whole.unseen)
        return cls(whole, next(given), step)

    def needed_seat(self, asked: str) -> int | None:
        """Return the seat whose question this is, or None if it can be asked from here."""
        if (declarer := self.whole.auction.declarer) == NOBODY:
            return None
        if asked == "lead" and self.seat != clockwise(declarer, LHO):
            return clockwise(declarer, LHO)
        if asked == "advise" and 0 <= self.step - len(self.whole.auction.calls) < len(CARDS):
            chooser = self.position().next_chooser
            return None if chooser == self.seat else chooser
        return declarer if asked == "suit" and side(self.seat) != side(declarer) else None

    def position(self) -> Position:
        """Return what the player has seen. A pair who gave just their own hands see them both."""
        whole, calls = self.whole, len(self.whole.auction.calls)
        is_a_pair = len(whole.unseen) == 2 and not whole.played and self.step == calls
        cards = max(self.step - calls, 0)
        return whole.seen_by(self.seat, calls=self.step, cards=cards, with_partner=is_a_pair)

    def position_for_choices(self, *, is_alone: bool) -> Position:
        """Return the position in which calls or contracts are compared, which has no play.

        Once the auction is over it has partner's hand, or failing that a dummy that was seen.
        """
        whole, partner = self.whole, clockwise(self.seat, PARTNER)
        is_over = self.step == len(whole.auction.calls) and whole.auction.declarer != NOBODY
        if is_alone:
            return whole.seen_by(self.seat, calls=self.step)
        if is_over and partner not in whole.unseen:
            return whole.seen_by(self.seat, with_partner=True)
        return replace(whole.seen_by(self.seat, cards=1), played=()) if is_over else self.position()
