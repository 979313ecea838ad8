"""Conditions as polars expressions over the records frame."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import CARD_NAMES, SUIT_NAMES, WHOLE_SUIT, Holdings
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import SEAT_NAMES, SEATS, clockwise
from pbntools.core.errors import UsageError
from pbntools.core.records import Records, collect, holdings, seat_index
from pbntools.core.schema import DD_CELLS, HOLDING_COLUMNS
from pbntools.options.spelling import option
from pbntools.query.condition_parser import parse
from pbntools.query.conditions import (
    ROLES,
    CardFact,
    Condition,
    Count,
    Fact,
    RandomNumber,
    Recorded,
    Tricks,
    Value,
)

_ANSWER = "answer to where"
_CODES = {"contract": CONTRACTS, "lead": CARD_NAMES, "declarer": SEATS}


def where(condition: str) -> pl.Expr:
    """Return an expression for whether each record meets a condition in `dealer`'s language.

    The answer is null where it turns on something unknown, such as a record's missing deal, so
    `filter` leaves that record out.

    >>> import pbntools
    >>> deals = pbntools.simulate(n=100, predeal="south SAKQ", seed=1)
    >>> deals.filter(pbntools.where("hcp(south) >= 9 and spades(south) >= 3")).height
    100
    """
    return expression(parse(condition))


def expression(parsed: Condition) -> pl.Expr:
    return _mapped(parsed, Value.true, pl.Boolean()).alias("where")


def number(parsed: Condition) -> pl.Expr:
    """Return an expression for the numeric value of a parsed condition on each record."""
    return _mapped(parsed, lambda value: value.numbers.astype(np.int64), pl.Int64())


def _mapped(
    parsed: Condition, read: Callable[[Value], NDArray[Any]], dtype: pl.DataType
) -> pl.Expr:
    # A condition that consults nothing must still answer once for each record.
    columns = columns_for(parsed) or [HOLDING_COLUMNS[0]]

    def answer(given: Sequence[pl.Series]) -> pl.Series:
        value = value_of(parsed, pl.DataFrame(dict(zip(columns, given, strict=True))))
        return pl.Series(read(value).copy()).scatter(np.flatnonzero(~value.where_known()), None)

    return pl.map_batches(columns, answer, return_dtype=dtype, is_elementwise=True)


def with_answer(records: Records, question: pl.Expr) -> tuple[Records, pl.Expr]:
    """Add a column that answers a user's own expression. Return the records and that column.

    The expression may choose columns by a pattern, or compare rows, so it must see all the records.
    """
    frame = records if isinstance(records, pl.DataFrame | pl.LazyFrame) else collect(records)
    try:
        if set(frame.lazy().select(question).collect_schema().dtypes()) != {pl.Boolean()}:
            raise UsageError(
                f"{option('where')} must be true or false of each record, and {question} is not."
            )
        return frame.with_columns(pl.all_horizontal(question).alias(_ANSWER)), pl.col(_ANSWER)
    except pl.exceptions.PolarsError as error:
        reason = str(error).splitlines()[0]
        raise UsageError(f"{option('where')} cannot be worked out: {reason}") from error


def columns_for(parsed: Condition) -> list[str]:
    """Return the columns of the records that a condition reads, beside those of the play."""
    return list(dict.fromkeys(name for fact in parsed.facts for name in _columns(fact)))


def _columns(fact: Fact) -> list[str]:
    if isinstance(fact, CardFact):
        return [ROLES[fact.player][0]] if fact.player in ROLES else []
    if isinstance(fact, RandomNumber):
        return list(HOLDING_COLUMNS)
    if isinstance(fact, Recorded):
        return [fact.column]
    role = [ROLES[fact.player][0]] if fact.player in ROLES else []
    if isinstance(fact, Tricks):
        return [*role, "dd_table"]
    seats = [fact.player] if fact.player in SEAT_NAMES else SEAT_NAMES
    return [*role, *(_column(seat, suit) for seat in seats for suit in fact.suits)]


def _column(seat: str, suit: int) -> str:
    return f"{seat}_{SUIT_NAMES[suit]}"


def value_of(condition: Condition, block: pl.DataFrame) -> Value:
    """Evaluate a condition for each record of a block."""
    numbers, known = condition.evaluate(fact_reader(block))
    return Value(np.broadcast_to(numbers, block.height), known)


def fact_reader(block: pl.DataFrame) -> Callable[[Fact], Value]:
    """Return a function that gives a fact's value for each record of a block."""
    rows = np.arange(block.height)

    seats = cache(partial(seats_of, block=block))

    @cache
    def held_at(seat: str, suit: int) -> Value:
        return _value(block[_column(seat, suit)] & WHOLE_SUIT)

    @cache
    def holding(player: str, suit: int) -> Value:
        if player not in ROLES:
            return held_at(player, suit)
        return by_seat(player, [held_at(seat, suit) for seat in SEAT_NAMES])

    def by_seat(player: str, values: list[Value]) -> Value:
        seat = seats(player)
        numbers = np.stack([value.numbers for value in values])[seat.numbers, rows]
        if seat.known is None and all(value.known is None for value in values):
            return Value(numbers)
        known = np.stack([value.where_known() for value in values])[seat.numbers, rows]
        return Value(numbers, known & seat.where_known())

    def read(fact: Fact) -> Value:
        if isinstance(fact, Count):

            def cards(suit: int) -> Holdings:
                return holding(fact.player, suit).numbers

            return Value(fact.of(cards), holding(fact.player, fact.suits[0]).known)
        if isinstance(fact, RandomNumber):
            return Value(fact.of(holdings(block)), holding(SEAT_NAMES[0], 0).known)
        if isinstance(fact, Recorded):
            column = block[fact.column]
            if names := _CODES.get(fact.column):
                column = column.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int8)
            return _value(column)
        assert isinstance(fact, Tricks)  # A record has no one value for a `CardFact`.
        cells = (DD_CELLS.index((seat, fact.strain)) for seat in range(4))
        table = block["dd_table"].list
        return by_seat(fact.player, [_value(table.get(cell, null_on_oob=True)) for cell in cells])

    return read


def seats_of(player: str, block: pl.DataFrame) -> Value:
    """Return where a seat or a role sits in each record."""
    if player not in ROLES:
        return Value(np.full(block.height, SEAT_NAMES.index(player)))
    column, steps = ROLES[player]
    return _value(block.select(clockwise(seat_index(column), steps)).to_series())


def _value(column: pl.Series) -> Value:
    known = column.is_not_null().to_numpy() if column.has_nulls() else None
    return Value(column.fill_null(0).to_numpy(), known)
