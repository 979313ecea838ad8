"""The deal that was typed, and what one player has seen of it at some step."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, hand_text
from pbntools.bridge.seats import LHO, NOBODY, PARTNER, SEAT_NAMES, SEATS, SOUTH, clockwise, side
from pbntools.core.errors import UsageError
from pbntools.position.options import checked_position
from pbntools.position.position import Position
from pbntools.position.typed import typed_calls
from pbntools.web.forms import Form
from pbntools.web.jobs import Job
from pbntools.web.questions import SEED


def whole_deal(form: Form) -> Position | None:
    """None without a hand. Each field is added in turn, to lay a mistake at the right one."""
    seats = list(form.given(*SEAT_NAMES))
    hands = [f"{seat} {form[seat]}" for seat in seats]
    additions = [(seat, {"hand": hands[:count]}) for count, seat in enumerate(seats, 1)]
    if form["calls"] and not form["dealer"]:
        form.errors["dealer"] = "Say who made the first call."
    else:
        additions += [(name, form.given(name)) for name in form.given("calls", "contract", "play")]
    options = form.given("dealer")
    for name, addition in additions:
        options |= addition
        with form.blaming(name), Job():
            checked_position(None, options, vulnerable=None)
        if name in form.errors:
            return None
    if not hands:
        return None
    position = checked_position(None, options, vulnerable=None)
    if form["seat"] and SEATS.index(form["seat"]) in position.unseen:
        form.errors["seat"] = "That hand has not been given."
    return position


def legal_calls(form: Form) -> list[str]:
    """Those that can follow the calls that were typed."""
    legal = []
    for call in CALLS:
        with suppress(UsageError), Job():
            typed_calls(call, SOUTH, typed_calls(form["calls"] or "", SOUTH))
            legal.append(call)
    return legal


@dataclass(frozen=True)
class View:
    whole: Position
    seat: int
    step: int  # How many calls and cards the player has seen.

    @classmethod
    def chosen(cls, form: Form, whole: Position, asked: str) -> "View":
        """A lead is the leader's question, and contracts are compared before the play."""
        calls, declarer = len(whole.auction.calls), whole.auction.declarer
        last = calls + len(whole.play) * (asked in ("locate", "suit"))
        step = last if form["step"] is None or asked == "lead" else min(form["step"], last)
        seats = [SOUTH, *range(4)]
        if declarer != NOBODY:
            leader, dummy = clockwise(declarer, LHO), clockwise(declarer, PARTNER)
            seats = [leader if asked == "lead" else declarer, *sorted(seats, key=dummy.__eq__)]
        seats = [SEATS.index(form["seat"])] if form["seat"] else seats
        given = (seat for seat in seats if seat not in whole.unseen)
        return cls(whole, next(given), step)

    def needed_seat(self, asked: str) -> int | None:
        """Whose question it is, if it is not this player's."""
        if (declarer := self.whole.auction.declarer) == NOBODY:
            return None
        if asked == "lead" and self.seat != clockwise(declarer, LHO):
            return clockwise(declarer, LHO)
        return declarer if asked == "suit" and side(self.seat) != side(declarer) else None

    def options(self, form: Form) -> dict[str, Any]:
        """Those of the position, for any analysis."""
        whole, calls = self.whole, self.whole.auction.calls
        play = whole.play[: max(self.step - len(calls), 0)]
        seen = [self.seat]
        if play:
            seen.append(clockwise(whole.auction.declarer, PARTNER))
        elif len(whole.unseen) == 2 and not whole.play and self.step == len(calls):
            # As when a pair compare their contracts.
            seen.append(clockwise(self.seat, PARTNER))
        seats = [seat for seat in dict.fromkeys(seen) if seat not in whole.unseen]
        options = {
            "hand": [f"{SEAT_NAMES[seat]} {hand_text(whole.given[seat])}" for seat in seats],
            "calls": " ".join(CALLS[call] for call in calls[: self.step]).replace("Pass", "P"),
            "play": " ".join(CARD_NAMES[played.card] for played in play),
        }
        given = form.given("dealer", "contract", "vulnerable", "where")
        return {name: value for name, value in (options | given).items() if value} | {"seed": SEED}
