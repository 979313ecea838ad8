"""How the defenders' cards split after an auction, against theory."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import polars as pl

from pbntools.analysis.by_auction.grouping import KEYS, OF_THE_TABLE
from pbntools.analysis.by_auction.samples import Question
from pbntools.analysis.by_auction.simulation import Simulation
from pbntools.analysis.by_auction.study import Progress, Study
from pbntools.arguments import one_of, whole_number
from pbntools.bridge.seats import SEAT_NAMES, SEATS
from pbntools.errors import UsageError
from pbntools.output import PathLike
from pbntools.query.filters import Filters, condition, vulnerable_index
from pbntools.query.patterns import parse
from pbntools.records import Records


def splits(
    records: Records | None = None,
    *,
    auctions: str | Sequence[str] | None = None,
    missing: int | Sequence[int] = 6,
    by: str | Sequence[str] | None = None,
    relative_to: str = "bidder",
    seat: str = "south",
    simulate: int | None = None,
    aggression: float | str | Sequence[float | str] | None = None,
    system: str = "natural",
    model: PathLike | None = None,
    seed: int | None = None,
    **filters: Unpack[Filters],
) -> pl.DataFrame:
    """How `missing` cards split between the defenders after each auction: a row for each split.

    With no `auctions`, it shows the `random` control, `uncontested`, `contested` and the commonest
    auctions. `by` compares groups: source, file, event, year, vulnerable or position. LHO is on the
    left of our first bidder, or of declarer with `relative_to="declarer"`, or under `random` of
    `seat`. `simulate` adds that many of the bidding model's deals for each auction and
    `aggression`, and then needs no records. Intervals and tests are clustered by deal.

    >>> import pbntools
    >>> table = pbntools.splits(pbntools.simulate(n=500, seed=1), auctions="random")
    >>> even = table.filter(suit="S", lho=3).row(0, named=True)
    >>> even["deals"], round(even["expected"], 4)
    (500, 0.3553)
    """
    return study(
        records,
        auctions=auctions,
        missing=missing,
        by=by,
        relative_to=relative_to,
        seat=seat,
        simulate=simulate,
        aggression=aggression,
        system=system,
        model=model,
        seed=seed,
        filters=filters,
    ).carry_out()


def study(
    records: Records | None,
    *,
    auctions: str | Sequence[str] | None,
    missing: int | Sequence[int],
    by: str | Sequence[str] | None,
    relative_to: str,
    seat: str | None,
    simulate: int | None,
    aggression: float | str | Sequence[float | str] | None,
    system: str,
    model: PathLike | None,
    seed: int | None,
    filters: Filters,
    progress: Progress | None = None,
) -> Study:
    """The study that these options ask for, with all of them checked and nothing yet read."""
    patterns = [parse(text) for text in _each(auctions)]
    cards = [whole_number(n, "missing", least=1, most=13) for n in _each(missing)] or [6]
    keys = tuple(dict.fromkeys(one_of(key, "by", KEYS) for key in _each(by)))
    condition(filters)
    vulnerable = filters.get("vulnerable")
    question = Question(
        by=keys,
        vulnerable=None if vulnerable is None else vulnerable_index(vulnerable),
        from_declarer=one_of(relative_to, "relative_to", ("bidder", "declarer")) == "declarer",
        seat=SEATS.index(one_of(seat or "south", "seat", (*SEAT_NAMES, *SEATS))[0].upper()),
    )

    simulation = None
    if simulate is not None:
        simulation = Simulation(
            deals=whole_number(simulate, "simulate", least=1),
            aggressions=_each(aggression) or [0],
            system=system,
            model=model,
            seed=secrets.randbelow(1_000_000) if seed is None else seed,
            by=tuple(key for key in keys if key in OF_THE_TABLE),
            filters=filters,
        )
    elif records is None:
        raise UsageError("There is nothing to count. Give a source, or --simulate 10000.")
    elif _each(aggression) or system != "natural" or model is not None or seed is not None:
        raise UsageError(
            "--aggression, --system, --model and --seed steer a simulation. Add --simulate N."
        )
    if records is None:
        unusable = [f"--by {key}" for key in keys if key not in OF_THE_TABLE]
        unusable += [f"--{name}" for name in ("year", "player") if filters.get(name) is not None]
        if unusable:
            raise UsageError(f"{unusable[0]} needs records. Give a source, or leave it out.")
    return Study(records, patterns, cards, question, filters, simulation, progress)


def _each(given: object) -> list[Any]:
    """One value or several, each once."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        values = list(given)
        return [value for place, value in enumerate(values) if value not in values[:place]]
    return [] if given is None else [given]
