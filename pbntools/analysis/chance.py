"""The chance of anything that a condition can say: exact, simulated, or observed in records."""

from fractions import Fraction
from typing import Any, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.intervals import effective_size, interval
from pbntools.cards import Holdings, deal_keys
from pbntools.dealing.dealer import check_count, generator
from pbntools.dealing.fitting import FittingDeals, impossible, refuse_roles, refuse_tricks
from pbntools.errors import RefusalError, UsageError, warn
from pbntools.exact.census import Census, Reader
from pbntools.exact.portions import TooManyKinds
from pbntools.query import filters as shared_filters
from pbntools.query.condition_parser import parse
from pbntools.query.conditions import ROLES, Condition, Count, Number, Tricks, operation
from pbntools.query.filters import Filters
from pbntools.query.predeal import Predeal, predeal_texts, predealt
from pbntools.query.where import expression
from pbntools.records import Records, blocks, has_deal, holdings, keep
from pbntools.schema import HOLDING_COLUMNS

SIMULATED_DEALS = 1_000_000
_TRIES = 20_000_000  # Unless a number of deals is asked for, a rare `given` gets what these find.

_COLUMNS = pl.Schema(
    {
        "event": pl.String(),
        **dict.fromkeys(("probability", "low", "high"), pl.Float64()),
        **dict.fromkeys(("method", "given", "predeal", "fraction"), pl.String()),
        **dict.fromkeys(("times", "cases", "deals", "unknown"), pl.Int64()),
        "expected": pl.Float64(),
    }
)

Answer = dict[str, Any]


def chance(
    event: str,
    records: Records | None = None,
    *,
    given: str | None = None,
    predeal: Predeal = None,
    n: int | None = None,
    seed: int | None = None,
    **filters: Unpack[Filters],
) -> pl.DataFrame:
    """The chance of an event, among the deals that fit `given`. Both are conditions.

    `method` says how it was found. It is `exact` where the deals can be counted, as they can for
    the shape and points of one hand and for the lengths or the HCP of two. Otherwise it is
    `simulated` on `n` deals (a million). Given records, it is `observed` in them: it happened
    `times` in `cases` records, and the interval allows for their being only `deals` deals.

    >>> import pbntools
    >>> answer = pbntools.chance("spades(west) == 2", given="spades(east) + spades(west) == 5")
    >>> answer.select("fraction", "method").row(0)
    ('39/115', 'exact')
    """
    happens = parse(event)
    where = filters.get("where")
    premises = [
        text for text in (given, where if isinstance(where, str) else None) if text is not None
    ]
    premise = Condition(Number(1))
    for text in premises:
        premise = Condition(operation("and", premise.term, parse(text).term))
    if isinstance(where, str):
        filters["where"] = None
    narrowing = shared_filters.condition(filters)
    n = None if n is None else check_count(n)
    generator(seed)
    placed = predealt(predeal)

    if records is not None:
        if placed.any():
            raise UsageError("Records cannot be predealt. Use --given with hascard(south, AS).")
        answer = _observed(happens, premise, keep(records, narrowing))
        if filters.get("position") is None and filters.get("where") is None:
            answer["expected"] = _expected(happens, premise, placed)
    else:
        if narrowing is not None:
            name = next(name for name, value in filters.items() if value is not None)
            raise UsageError(f"--{name} narrows records, and none were given. Add a source.")
        for condition in (happens, premise):
            refuse_tricks(condition)
            refuse_roles(condition, "give records that have auctions")
        answer = _exact(happens, premise, placed) or _simulated(happens, premise, placed, n, seed)

    question = {
        "event": event,
        "given": " and ".join(f"({text})" if len(premises) > 1 else text for text in premises),
        "predeal": " ".join(predeal_texts(predeal)),
    }
    return pl.DataFrame(
        [{name: text or None for name, text in question.items()} | answer], _COLUMNS
    )


def _chances(event: Condition, given: Condition, placed: Holdings) -> list[Fraction] | None:
    """That the premise holds, and that the event then happens, or fails. None if uncountable."""
    facts = [*event.facts, *given.facts]
    counts = [fact for fact in facts if isinstance(fact, Count) and fact.player not in ROLES]
    if len(counts) < len(facts):
        return None

    def outcomes(read: Reader) -> list[NDArray[np.bool_]]:
        holds, value = given.evaluate(read).true(), event.evaluate(read)
        return [holds, holds & value.true(), holds & value.false()]

    try:
        return Census(counts, placed, steps=len(event) + len(given)).chances(outcomes)
    except TooManyKinds:
        return None


def _exact(event: Condition, given: Condition, placed: Holdings) -> Answer | None:
    if (chances := _chances(event, given, placed)) is None:
        return None
    holds, happens, fails = chances
    if not holds:
        raise impossible(placed)
    _mention_undefined(1 - (happens + fails) / holds)
    exact = happens / (happens + fails)
    bounds = dict.fromkeys(("probability", "low", "high"), float(exact))
    return {"method": "exact", "fraction": f"{exact.numerator}/{exact.denominator}", **bounds}


def _expected(event: Condition, given: Condition, placed: Holdings) -> float | None:
    """The exact chance on random deals, to set beside what was observed."""
    _, happens, fails = _chances(event, given, placed) or (0, 0, 0)
    return float(happens / (happens + fails)) if happens + fails else None


def _simulated(
    event: Condition, given: Condition, placed: Holdings, n: int | None, seed: int | None
) -> Answer:
    dealt = times = failures = 0
    fitting, within = FittingDeals(given, placed), None if n else _TRIES
    for deals in fitting.take(n or SIMULATED_DEALS, generator(seed), within=within):
        value = event.on_deals(deals)
        dealt += len(deals)
        times += int(np.count_nonzero(value.true()))
        failures += int(np.count_nonzero(value.false()))
    cases = times + failures
    _mention_undefined(Fraction(dealt - cases, dealt))
    counts = {"deals": cases, "unknown": dealt - cases}
    return {"method": "simulated", **counts, **_estimate(times, cases, worth=cases)}


def _mention_undefined(share: Fraction) -> None:
    cause = "divides by zero, or scores an impossible number of tricks"
    if share == 1:
        raise RefusalError(f"On every deal the event {cause}. Rewrite it.")
    if share:
        warn(f"On {100 * float(share):.3g}% of deals the event {cause}. They are left out.")


def _observed(event: Condition, given: Condition, records: Records) -> Answer:
    holds, happens = expression(given), expression(event)
    consulted = [*HOLDING_COLUMNS, *holds.meta.root_names(), *happens.meta.root_names()]
    keys, outcomes = [np.empty(0, dtype=np.uint64)], [np.empty(0, dtype=bool)]
    unknown = 0
    for block in blocks(records, consulted):
        in_question = block.with_columns(holds=holds, happens=happens).filter(
            pl.col("holds").fill_null(True)
        )
        known = in_question.filter(has_deal(), pl.col("holds"), pl.col("happens").is_not_null())
        unknown += in_question.height - known.height
        keys.append(deal_keys(holdings(known)))
        outcomes.append(known["happens"].to_numpy())

    deals, happened = np.concatenate(keys), np.concatenate(outcomes)
    answer = {"method": "observed", "deals": len(np.unique(deals)), "unknown": unknown}
    if len(deals):
        worth = effective_size(deals, happened)
        return answer | _estimate(int(happened.sum()), len(deals), worth=worth)
    unsolved = unknown and any(isinstance(fact, Tricks) for fact in [*event.facts, *given.facts])
    warn(
        "No record answers the question."
        + (" tricks() needs solved records: run 'pbntools solve --table'." if unsolved else "")
    )
    return answer | {"times": 0, "cases": 0}


def _estimate(times: int, cases: int, *, worth: float) -> Answer:
    """A proportion, whose cases are worth so many independent ones."""
    low, high = interval(times / cases, worth)
    bounds = {"probability": times / cases, "low": float(low), "high": float(high)}
    return {"times": times, "cases": cases, **bounds}
