"""Whether some deals look random."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.dealt import first_of_each, gather
from pbntools.analysis.fair_dealing import randomness
from pbntools.analysis.fair_dealing.randomness import Finding
from pbntools.analysis.fair_dealing.repeats import Sightings
from pbntools.analysis.intervals import ALPHA, Floats, holm
from pbntools.bridge.cards import (
    HCP,
    HOLDS,
    LENGTH,
    RANKS,
    SUIT_SYMBOLS,
    Holdings,
    keys_however_turned,
)
from pbntools.bridge.seats import EAST, NORTH, SEAT_NAMES, SOUTH, WEST
from pbntools.exact import distributions as exact
from pbntools.exact.hands import POINT_COUNTS, SHAPES, shape_index
from pbntools.query.filters import Filters, condition
from pbntools.records import Records

POINTS, SHAPE, SPLITS, CARDS, REPEATS = "points", "shape", "splits", "cards", "repeats"
REPEATED = {"event": "Deals repeated across events", "board": "Deals repeated as another board"}
FREAKS = "Deals with a suit of 12 or 13"
POWER = 0.8

Counts = NDArray[np.int64]


def fairness(
    records: Records, *, repeats: bool = False, **filters: Unpack[Filters]
) -> pl.DataFrame:
    """Tests of the distinct deals against exact theory: points, shapes, splits and single cards.

    The deals look unfair if any `p_adjusted` is under 0.05. `detectable` is how far `observed`
    would truly have to be from `expected` for that to happen four times in five. `player` follows
    one person from seat to seat. With `repeats`, the result lists the repeated deals instead.

    >>> import pbntools
    >>> tests = pbntools.fairness(pbntools.simulate(n=500, seed=1))
    >>> tests.select("test", "expected", "deals").row(0)
    ('Average HCP, North', 10.0, 500)
    """
    examination = examine(records, filters)
    return examination.repeats if repeats else examination.tests


@dataclass
class Census:
    """Everything that the tests look at, counted over the deals."""

    deals: int = 0
    with_shortness: int = 0  # Deals with a singleton or void.
    with_freak: int = 0  # Deals in which one hand holds 12 or 13 cards of a suit.
    hcp: Counts = field(default_factory=lambda: np.zeros((4, POINT_COUNTS), np.int64))
    side_hcp: Counts = field(default_factory=lambda: np.zeros(41, np.int64))
    shapes: Counts = field(default_factory=lambda: np.zeros((4, len(SHAPES)), np.int64))
    # A suit's lengths round the table also add up to 13, so they are one of the `SHAPES`.
    layouts: Counts = field(default_factory=lambda: np.zeros(len(SHAPES), np.int64))
    cards: Counts = field(default_factory=lambda: np.zeros((4, 4, len(RANKS)), np.int64))

    def add(self, deals: Holdings) -> None:
        hcp, lengths = HCP[deals].sum(axis=2), LENGTH[deals]
        self.deals += len(deals)
        self.with_shortness += int((lengths <= 1).any(axis=(1, 2)).sum())
        self.with_freak += int((lengths >= 12).any(axis=(1, 2)).sum())
        np.add.at(self.side_hcp, hcp[:, NORTH] + hcp[:, SOUTH], 1)
        np.add.at(self.layouts, shape_index(lengths.swapaxes(1, 2)).ravel(), 1)
        for seat in range(4):
            np.add.at(self.hcp[seat], hcp[:, seat], 1)
            np.add.at(self.shapes[seat], shape_index(lengths[:, seat]), 1)
            self.cards[seat] += HOLDS.take(deals[:, seat], axis=0).sum(axis=0)


@dataclass(frozen=True)
class Examination:
    tests: pl.DataFrame
    repeats: pl.DataFrame
    census: Census
    turned: int  # Distinct deals that are only another of them with the table turned.


def examine(records: Records, filters: Filters) -> Examination:
    """The tests, and the counts behind them."""
    sightings = Sightings()
    distinct = gather(sightings.watch(records, condition(filters)), filters)
    keys = np.concatenate([np.empty(0, np.uint64), *map(keys_however_turned, distinct.batches())])
    firsts = first_of_each(keys)
    dealt = distinct.only(firsts)
    census = Census()
    for deals in dealt.batches():
        census.add(deals)

    repeats = sightings.repeats(dealt.deals, keys[firsts])
    counts = pl.DataFrame(
        {"test": name, "statistic": float(repeats.filter(kind=kind)["deal"].n_unique())}
        for kind, name in REPEATED.items()
    )
    tests = pl.concat(
        [judge(census, filters.get("player")), counts.with_columns(group=pl.lit(REPEATS))],
        how="diagonal",
    ).with_columns(
        deals=pl.lit(len(dealt), pl.Int64),
        records=pl.lit(dealt.records, pl.Int64),
        player=pl.lit(filters.get("player"), pl.String),
    )
    return Examination(tests, repeats, census, len(distinct) - len(dealt))


def judge(census: Census, player: str | None = None) -> pl.DataFrame:
    """A row for each test, corrected for their number."""
    from scipy.special import ndtri

    tests = pl.DataFrame(
        [
            {"group": group, "test": test, **asdict(finding)}
            for group, test, finding in _tests(census, player)
        ],
        schema={"test": pl.String, "group": pl.String}
        | dict.fromkeys(Finding.__annotations__, pl.Float64)
        | {"df": pl.Int64, "furthest": pl.String},
    )
    # A lone bias has to pass the strictest of Holm's steps.
    strictest = ALPHA / max(tests["p_value"].count(), 1)
    return tests.select(
        "test",
        "statistic",
        "p_value",
        pl.Series("p_adjusted", holm(tests["p_value"].to_numpy()), nan_to_null=True),
        *("df", "observed", "expected", "furthest"),
        (pl.col("standard_error") * (ndtri(POWER) - ndtri(strictest / 2))).alias("detectable"),
        "group",
    )


def seat_labels(player: str | None) -> dict[int, str]:
    """What to call each seat, in the order to list them. A player has been turned to South."""
    if player is None:
        return {seat: name.title() for seat, name in enumerate(SEAT_NAMES)}
    return {SOUTH: "the player", WEST: "LHO", NORTH: "partner", EAST: "RHO"}


@cache
def hcp_chances(cards: int) -> Floats:
    return np.array([float(chance) for chance in exact.high_card_points(cards).values()])


def _tests(census: Census, player: str | None) -> Iterator[tuple[str, str, Finding]]:
    seats = seat_labels(player)
    holders = {label: (census.hcp[seat], hcp_chances(13)) for seat, label in seats.items()}
    holders["the player's side" if player else "North-South"] = census.side_hcp, hcp_chances(26)
    for label, points in holders.items():
        yield POINTS, f"Average HCP, {label}", randomness.average(*points)
    for label, points in holders.items():
        yield POINTS, f"Spread of HCP, {label}", randomness.fit(*points, list(map(str, range(41))))

    pattern, all_hands = exact.pattern_of_shape(), census.shapes.sum(axis=0)
    names = list(exact.hand_patterns())
    pattern_chances = np.array([float(chance) for chance in exact.hand_patterns().values()])
    balanced = (SHAPES.min(axis=1) >= 2) & ((SHAPES == 2).sum(axis=1) <= 1)
    short = randomness.share(census.with_shortness, census.deals, _chance_outside(2, 13))
    freaks = randomness.share(census.with_freak, census.deals, _chance_outside(0, 11))
    yield SHAPE, "Deals with a singleton or void", short
    yield SHAPE, FREAKS, replace(freaks, standard_error=None)
    yield SHAPE, "Balanced hands", randomness.share_of_shapes(all_hands, balanced, balanced | True)
    yield SHAPE, "Patterns, all hands", randomness.fit_of_shapes(all_hands, pattern, names)
    for seat, label in seats.items():
        counts = np.bincount(pattern, census.shapes[seat]).astype(np.int64)
        yield SHAPE, f"Patterns, {label}", randomness.fit(counts, pattern_chances, names)

    one, partner = SHAPES[:, [NORTH, EAST]], SHAPES[:, [SOUTH, WEST]]
    for missing in (4, 5, 6):
        defending = one + partner == missing
        evenly = defending & (abs(one - partner) <= 1)
        yield (
            SPLITS,
            f"{missing} missing cards split {missing - missing // 2}-{missing // 2}",
            randomness.share_of_shapes(census.layouts, evenly.sum(axis=1), defending.sum(axis=1)),
        )
    layouts = randomness.fit_of_shapes(census.layouts, pattern, names)
    yield SPLITS, "How suits lie round the table", layouts

    suits, cards = census.cards.sum(axis=2), census.cards.reshape(4, -1)
    yield CARDS, "Who holds each suit", randomness.spread_of_cards(suits, census.deals)
    yield CARDS, "Who holds each card", randomness.spread_of_cards(cards, census.deals)
    yield CARDS, *_most_lopsided_card(census, seats)


def _chance_outside(shortest: int, longest: int) -> float:
    return float(1 - exact.all_holdings_within(shortest, longest))


def _most_lopsided_card(census: Census, seats: dict[int, str]) -> tuple[str, Finding]:
    """One card that favours one seat would be lost in a test of all 52."""
    if not census.deals:
        return "Most lopsided card", Finding(expected=1 / 4)
    extremes = [census.cards.argmax(), census.cards.argmin()]
    findings = {
        at: randomness.share(int(census.cards.flat[at]), census.deals, 1 / 4) for at in extremes
    }
    worst = min(findings, key=lambda at: findings[at].p_value or 0)
    seat, suit, rank = map(int, np.unravel_index(worst, census.cards.shape))
    # It was picked as the worst of 52 cards in four seats, and its p-value must pay for that.
    p = min(1.0, census.cards.size * (findings[worst].p_value or 0))
    card = SUIT_SYMBOLS[suit] + RANKS[rank].replace("T", "10")
    return (
        f"Most lopsided card: {card} with {seats[seat]}",
        replace(findings[worst], p_value=p, standard_error=None),
    )
