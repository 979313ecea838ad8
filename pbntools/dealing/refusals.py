"""Refusals of conditions that ask for more than is known of a deal that is being made."""

from collections.abc import Collection

import polars as pl

from pbntools.board.board import Position
from pbntools.bridge.calls import PASS
from pbntools.bridge.seats import NOBODY, clockwise, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.schema import SCHEMA
from pbntools.options.spelling import command
from pbntools.query.conditions import ROLES, Condition, Recorded, Tricks
from pbntools.query.where import with_answer


def refuse_all_but_cards(condition: Condition, cure: str) -> None:
    """Refuse tricks and roles, neither of which can be told from the cards alone."""
    refuse_results(condition)
    if roles := [player for player in condition.players if player in ROLES]:
        raise UsageError(f"Without an auction there is no {roles[0]}. Name a seat, or {cure}.")


def refuse_unknown_facts(condition: Condition, position: Position) -> None:
    """Refuse what a position does not settle, such as a role that its auction has not given."""
    auction = position.auction
    settled = {"contract": auction.declarer != NOBODY, "lead": bool(position.played)}
    refuse_results(condition, known=[column for column in settled if settled[column]])
    known = {
        "opener": any(c != PASS for c in auction.calls),
        "declarer": auction.declarer != NOBODY,
    }
    for role in (player for player in condition.players if player in ROLES):
        if not known[ROLES[role][0]]:
            raise UsageError(f"This position has no {role}. Name a seat instead.")
        opener = auction.seat_at(next((t for t, c in enumerate(auction.calls) if c != PASS), 0))
        if role in ("lho", "rho") and opener != position.seat:
            name = seat_name(clockwise(opener, ROLES[role][1]))
            warn(f"{role} is the opener's, who here is {name}. For your own, name the seat.")


def refuse_results(condition: Condition, *, known: Collection[str] = ()) -> None:
    """Refuse double-dummy tricks, and any fact of the table but these `known` columns."""
    for fact in condition.facts:
        if isinstance(fact, Recorded) and fact.column not in known:
            what = {"tricks": "result"}.get(fact.column, fact.column)
            raise UsageError(
                f"The condition asks for the {what}, and so needs records that have one."
            )
    if any(isinstance(fact, Tricks) for fact in condition.facts):
        raise UsageError(
            f"tricks() needs solved records. Deal without it, run {command('solve', table=True)} "
            "on the deals, and ask of the solved file."
        )


def refuse_comparing_rows(where: pl.Expr) -> None:
    with_answer(SCHEMA.to_frame(), where)  # It refuses one that asks nothing of a record.
    if not pl.all_horizontal(where).meta.is_row_separable(schema=SCHEMA):
        raise UsageError(
            "Deals are made one by one, so their condition cannot compare rows, as a mean or a "
            "rank does. Use pbntools.simulate, and filter what it gives."
        )
