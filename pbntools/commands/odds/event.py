"""The chance of anything that a condition can say: exact, simulated, or observed in records."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Literal, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.answer import Answer
from pbntools.analysis.intervals import effective_size, interval
from pbntools.analysis.reasons import Inference
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.bridge.cards import Holdings, deal_keys
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records, blocks, has_deal, holdings, is_by_model
from pbntools.core.schema import HOLDING_COLUMNS, MODEL
from pbntools.core.seeds import seed_or_new
from pbntools.core.words import counted
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.constrained import RandomRequest, impossible
from pbntools.dealing.refusals import refuse_all_but_cards, refuse_unknown_facts
from pbntools.dealing.request import Request
from pbntools.dealing.sampler import Sampler
from pbntools.exact.card_groups import TooManyCases
from pbntools.exact.deal_counter import DealCounter, Reader
from pbntools.exact.layouts import can_be_listed
from pbntools.options.lookup import given_of
from pbntools.options.spelling import command, option
from pbntools.options.table import (
    Filters,
    InferenceOptions,
    MeaningOptions,
    ModelOptions,
    PlayedDealOptions,
    PositionOptions,
)
from pbntools.query.condition_parser import parse
from pbntools.query.conditions import ROLES, Condition, Count, Number, Tricks, operation
from pbntools.query.predeal import Predeal, predeal_texts, predealt
from pbntools.query.selection import Selection
from pbntools.query.where import expression, value_of

SIMULATED_DEALS = 1_000_000
WEIGHTED_DEALS = 10_000  # A position's deals cost far more.
_TRIES = 20_000_000  # Unless a number of deals is asked for, a rare `given` gets what these find.

_COLUMNS = pl.Schema(
    {
        "event": pl.String(),
        **dict.fromkeys(("probability", "low", "high"), pl.Float64()),
        **dict.fromkeys(
            ("method", "given", "predeal", "auction", "origin", "fraction"), pl.String()
        ),
        **dict.fromkeys(("times", "cases", "deals", "unknown"), pl.Int64()),
        "expected": pl.Float64(),
        "known": pl.String(),
    }
)

Values = dict[str, Any]


class _Options(Filters, PlayedDealOptions, total=False):
    """The filters serve records, and the other options a position."""


@dataclass(frozen=True, kw_only=True)
class ChanceAnswer(Answer):
    """The chance of an event, and how it was found."""

    kind: ClassVar[Literal["chance"]] = "chance"
    marks = ("event", "given", "predeal", "probability", "method")
    texts = ("event", "given")

    position: Position | None = None
    inference: Inference | None = None  # If a model was used.


def chance(
    event: str,
    records: Records | Position | None = None,
    *,
    given: str | None = None,
    predeal: Predeal = None,
    auction: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    **filters: Unpack[_Options],
) -> ChanceAnswer:
    """Find the chance of an event, among the deals that fit `given`. Both are conditions.

    `method` says how it was found. It is `exact` where the deals can be counted, as they can for
    the shape and points of one hand and for the lengths or the HCP of two. Otherwise it is
    `simulated` on `n` deals (a million). Given records, it is `observed` in them: it happened
    `times` in `cases` records, and the interval allows for their being only `deals` deals.
    `auction` and the filters narrow the records, and any that the bidding model made get a row of
    their own. `expected` is the exact chance on random deals, where there is one.

    It also takes a position, as `locate` does. With calls, the answer is the model's.

    >>> import pbntools
    >>> answer = pbntools.chance("spades(west) == 2", given="spades(east) + spades(west) == 5")
    >>> answer.select("fraction", "method").row(0)
    ('39/115', 'exact')
    """
    happens = parse(event)
    narrowing = dict(filters)
    premises = [] if given is None else [given]
    if isinstance(where := filters.get("where"), str):
        premises.append(where)
        del narrowing["where"]
    premise = Condition(Number(1))
    for text in premises:
        premise = Condition(operation("and", premise.term, parse(text).term))
    selection = Selection.checked(narrowing, auction)
    n = None if n is None else whole_number(n, "The number of deals", least=1)
    seed = seed_or_new(seed)
    placed = predealt(predeal)
    position = inference = None

    if isinstance(records, Position) or given_of(PositionOptions, filters):
        unused = [name for name in selection.filters if name != "vulnerable"]
        if auction or unused:
            name = "auction" if auction else unused[0]
            raise UsageError(f"{option(name)} cannot go with a position. Leave it out.")
        position = checked_position(
            records, filters, vulnerable=selection.vulnerable, predealt=placed
        )
        refuse_unknown_facts(happens, position)
        in_position = PositionRequest.checked(position, premise, filters)
        found = _in_position(happens, premise, in_position, n, seed)
        inference = Inference.of(in_position) if in_position.is_by_model else None
        answers = [found | {"known": position.in_one_line()}]
        selection = Selection()
    elif any(given_of(each, filters) for each in (ModelOptions, MeaningOptions, InferenceOptions)):
        raise UsageError(
            f"The model's options are for a position. Give {option('dealer')} and "
            f"{option('calls')} too."
        )
    elif records is None:
        _refuse_what_needs_records(happens, premise, selection)
        request = RandomRequest(placed, Selection(where=premise))
        answers = [_exact(happens, premise, placed) or _simulated(happens, request, n, seed)]
    elif placed.any():
        raise UsageError(
            f"Records cannot be predealt. Use {option('given')} with hascard(south, AS)."
        )
    else:
        expected = {"expected": _expected(happens, premise, placed)}
        observed = _observed(happens, premise, selection.apply(records))
        answers = [answer | expected for answer in observed]

    question = {
        "event": event,
        "given": " and ".join(f"({text})" if premises[1:] else text for text in premises) or None,
        "predeal": " ".join(predeal_texts(predeal)) or None,
        "auction": auction,
    }
    frame = pl.DataFrame([question | answer for answer in answers], _COLUMNS)
    return ChanceAnswer(frame, selection, position=position, inference=inference)


def _refuse_what_needs_records(event: Condition, given: Condition, selection: Selection) -> None:
    if selection.pattern:
        raise UsageError(
            f"{option('auction')} selects records, and none were given. Add a source, or make one "
            f"with {command('simulate', auction=selection.pattern.text)}."
        )
    if selection.filters:
        name = next(iter(selection.filters))
        raise UsageError(f"{option(name)} narrows records, and none were given. Add a source.")
    for condition in (event, given):
        refuse_all_but_cards(condition, "give records that have auctions")


def _chances(event: Condition, given: Condition, placed: Holdings) -> list[Fraction] | None:
    """Count the chances of the premise alone, with the event and without it, if that can be."""
    facts = [*event.facts, *given.facts]
    counts = [fact for fact in facts if isinstance(fact, Count) and fact.player not in ROLES]
    if len(counts) < len(facts):
        return None

    def outcomes(read: Reader) -> list[NDArray[np.bool_]]:
        holds, value = given.evaluate(read).true(), event.evaluate(read)
        return [holds, holds & value.true(), holds & value.false()]

    try:
        return DealCounter(counts, placed, steps=len(event) + len(given)).chances(outcomes)
    except TooManyCases:
        return None


def _in_position(
    event: Condition, given: Condition, request: PositionRequest, n: int | None, seed: int
) -> Values:
    if request.is_by_model:
        return _simulated(event, request, n, seed) | {"origin": MODEL}
    if not request.position.tricks and (answer := _exact(event, given, request.cards)):
        return answer
    if not can_be_listed(request.position):
        return _simulated(event, request, n, seed)
    sums = dict.fromkeys((True, False, None), Fraction(0))
    for deals in request.every_deal():
        alike = deals.group_by("against", happens=expression(event)).len()
        for against, happens, count in alike.iter_rows():
            sums[happens] += Fraction(count, against)
    return _as_fraction([sum(sums.values(), Fraction(0)), sums[True], sums[False]], request.cards)


def _exact(event: Condition, given: Condition, placed: Holdings) -> Values | None:
    chances = _chances(event, given, placed)
    return _as_fraction(chances, placed) if chances else None


def _as_fraction(chances: list[Fraction], placed: Holdings) -> Values:
    holds, happens, fails = chances
    if not holds:
        raise impossible(placed)
    _mention_undefined(1 - (happens + fails) / holds)
    exact = happens / (happens + fails)
    bounds = dict.fromkeys(("probability", "low", "high"), float(exact))
    return {"method": "exact", "fraction": f"{exact.numerator}/{exact.denominator}", **bounds}


def _expected(event: Condition, given: Condition, placed: Holdings) -> float | None:
    """Return the exact chance on random deals, to set beside what was observed."""
    _, happens, fails = _chances(event, given, placed) or (0, 0, 0)
    return float(happens / (happens + fails)) if happens + fails else None


def _simulated(event: Condition, request: Request, n: int | None, seed: int) -> Values:
    dealt = times = failures = 0
    sampler = Sampler(request)
    usual = WEIGHTED_DEALS if sampler.proposal.is_weighted else SIMULATED_DEALS
    wanted, within = (n, None) if n else (usual, _TRIES)
    columns = [*HOLDING_COLUMNS, *expression(event).meta.root_names()]
    for deals in sampler.blocks(dict.fromkeys(columns), n=wanted, seed=seed, within=within):
        value = value_of(event, deals)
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


def _observed(event: Condition, given: Condition, records: Records) -> list[Values]:
    """Return one answer from the records, and another from any that a model bid or played."""
    holds, happens = expression(given), expression(event)
    consulted = [*HOLDING_COLUMNS, *holds.meta.root_names(), *happens.meta.root_names()]
    outcome = pl.when(has_deal() & pl.col("holds")).then(happens)
    cases, total = [], 0
    for block in blocks(records, [*consulted, "auction_origin", "play_origin"]):
        total += block.height
        in_question = block.with_columns(holds=holds).filter(pl.col("holds").fill_null(True))
        cases.append(
            in_question.select(
                by_model=is_by_model(),
                deal=pl.Series(deal_keys(holdings(in_question))),
                happened=outcome,
            )
        )
    origins = pl.concat(cases).partition_by("by_model", as_dict=True) if cases else {}
    answers: list[Values] = [
        {"origin": MODEL if by_model else "records", **_frequency(origins[by_model,])}
        for (by_model,) in sorted(origins)
    ] or [{"origin": "records", "times": 0, "cases": 0, "deals": 0, "unknown": 0}]
    if unfit := total - sum(answer["cases"] + answer["unknown"] for answer in answers):
        remark(f"Left out as not fitting what is given: {unfit:,}.")
    if unknown := sum(answer["unknown"] for answer in answers):
        remark(
            f"Left out {counted(unknown, 'record')} for which the answer is unknown, for want of "
            "a deal, or of an auction or double-dummy tricks that the question needs."
        )
    if total and not any(answer["cases"] for answer in answers):
        warn(_why_unanswered(event, given))
    return [{"method": "observed", **answer} for answer in answers]


def _why_unanswered(event: Condition, given: Condition) -> str:
    if any(isinstance(fact, Tricks) for fact in [*event.facts, *given.facts]):
        solving = command("solve", table=True)
        return f"No record answers the question. For tricks(), run {solving} first."
    return "No record answers the question: in each, what is given fails or a fact is unknown."


def _frequency(cases: pl.DataFrame) -> Values:
    known = cases.drop_nulls("happened")
    answer = {"deals": known["deal"].n_unique(), "unknown": cases.height - known.height}
    if known.is_empty():
        return answer | {"times": 0, "cases": 0}
    happened = known["happened"].to_numpy()
    worth = effective_size(known["deal"].to_numpy(), happened)
    return answer | _estimate(int(happened.sum()), known.height, worth=worth)


def _estimate(times: int, cases: int, *, worth: float) -> Values:
    """Estimate a proportion, whose cases are worth so many independent ones."""
    low, high = interval(times / cases, worth)
    bounds = {"probability": times / cases, "low": float(low), "high": float(high)}
    return {"times": times, "cases": cases, **bounds}
