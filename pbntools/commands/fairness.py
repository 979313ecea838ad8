"""Whether some deals look random."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import ClassVar, Literal, Self, Unpack

import numpy as np
import polars as pl
import scipy

from pbntools.analysis.answer import Answer
from pbntools.analysis.distinct_deals import distinct_deals, first_of_each
from pbntools.analysis.fair_dealing import randomness
from pbntools.analysis.fair_dealing.deal_counts import DealCounts, hcp_chances
from pbntools.analysis.fair_dealing.randomness import Finding
from pbntools.analysis.fair_dealing.repeats import Sightings, sharing
from pbntools.analysis.intervals import ALPHA, holm
from pbntools.bridge.cards import RANKS, SUIT_SYMBOLS, keys_however_turned
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST, seat_name
from pbntools.core.notes import remark
from pbntools.core.records import Records
from pbntools.exact import distributions as exact
from pbntools.exact.hands import SHAPES
from pbntools.options.table import Filters
from pbntools.query.selection import Selection

POINTS, SHAPE, SPLITS, CARDS, REPEATS = "points", "shape", "splits", "cards", "repeats"
REPEATED = {"event": "Deals repeated across events", "board": "Deals repeated as another board"}
FREAKS = "Deals with a suit of 12 or 13"
POWER = 0.8


@dataclass(frozen=True, kw_only=True)
class FairnessAnswer(Answer):
    """The tests of whether some deals look random."""

    kind: ClassVar[Literal["fairness"]] = "fairness"
    marks = ("test", "statistic", "p_adjusted", "detectable")
    texts = ("furthest", "player")
    alike, key = ("deals", "records", "player"), "test"
    lost = "The plots of counts, and any warnings and filters"

    counts: DealCounts | None = None  # The counts behind the tests, to be plotted.
    sharing: pl.DataFrame | None = None  # The sets of events that have deals in common.
    has_every_test: bool = True

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        every = judge(DealCounts()).height + len(REPEATED)
        return cls.as_copy(frame, has_every_test=frame.height == every)


@dataclass(frozen=True, kw_only=True)
class RepeatsAnswer(Answer):
    """Each place where a repeated deal was seen."""

    kind: ClassVar[Literal["repeats"]] = "repeats"
    marks = ("deal", "kind", "event", "date", "board", "file", "line")


def fairness(
    records: Records, *, repeats: bool = False, **filters: Unpack[Filters]
) -> FairnessAnswer | RepeatsAnswer:
    """Test the distinct deals against exact theory: points, shapes, splits and single cards.

    The deals look unfair if any `p_adjusted` is under 0.05. `detectable` is how far `observed`
    would truly have to be from `expected` for that to happen four times in five. `player` follows
    one person from seat to seat. With `repeats`, the result lists the repeated deals instead.

    >>> import pbntools
    >>> tests = pbntools.fairness(pbntools.simulate(n=500, seed=1))
    >>> tests.select("test", "expected", "deals").row(0)
    ('Average HCP, North', 10.0, 500)
    """
    selection, sightings = Selection.checked(filters), Sightings()
    distinct = distinct_deals(sightings.watch(selection.apply(records)), selection)
    keys = np.concatenate([np.empty(0, np.uint64), *map(keys_however_turned, distinct.batches())])
    firsts = first_of_each(keys)
    dealt = distinct.only(firsts)
    repeated = sightings.repeats(dealt.deals, keys[firsts])
    if repeats:
        return RepeatsAnswer(repeated, selection)
    if turned := len(distinct) - len(dealt):
        remark(
            f"Tested once only: {turned:,} of the distinct deals, which are others of them with "
            "the table turned."
        )
    counts = DealCounts()
    for deals in dealt.batches():
        counts.add(deals)
    times_repeated = pl.DataFrame(
        {"test": name, "statistic": float(repeated.filter(kind=kind)["deal"].n_unique())}
        for kind, name in REPEATED.items()
    ).with_columns(group=pl.lit(REPEATS))
    tests = pl.concat([judge(counts, selection.player), times_repeated], how="diagonal")
    tests = tests.with_columns(
        deals=pl.lit(len(dealt), pl.Int64),
        records=pl.lit(dealt.records, pl.Int64),
        player=pl.lit(selection.player, pl.String),
    )
    shared = sharing(repeated) if dealt else None
    return FairnessAnswer(tests, selection, counts=counts, sharing=shared)


def judge(counts: DealCounts, player: str | None = None) -> pl.DataFrame:
    """Return a row for each test, with Holm's correction for their number."""
    tests = pl.DataFrame(
        [
            {"group": group, "test": test, **asdict(finding)}
            for group, test, finding in _tests(counts, player)
        ],
        schema={"test": pl.String, "group": pl.String}
        | dict.fromkeys(Finding.__annotations__, pl.Float64)
        | {"df": pl.Int64, "furthest": pl.String},
    )
    # A lone bias has to pass the strictest of Holm's steps.
    strictest = ALPHA / max(tests["p_value"].count(), 1)
    errors_needed = scipy.special.ndtri(POWER) - scipy.special.ndtri(strictest / 2)
    return tests.select(
        *("test", "statistic", "p_value"),
        pl.Series("p_adjusted", holm(tests["p_value"].to_numpy()), nan_to_null=True),
        *("df", "observed", "expected", "furthest"),
        detectable=pl.col("standard_error") * errors_needed,
        group="group",
    )


def seat_labels(player: str | None) -> dict[int, str]:
    """Return each seat's name, in the order to list them. A player has been turned to South."""
    if player is None:
        return {seat: seat_name(seat) for seat in range(4)}
    return {SOUTH: "the player", WEST: "LHO", NORTH: "partner", EAST: "RHO"}


def _tests(counts: DealCounts, player: str | None) -> Iterator[tuple[str, str, Finding]]:
    seats = seat_labels(player)
    holders = {label: (counts.hcp[seat], hcp_chances(13)) for seat, label in seats.items()}
    holders["the player's side" if player else "North-South"] = counts.side_hcp, hcp_chances(26)
    for label, points in holders.items():
        yield POINTS, f"Average HCP, {label}", randomness.average(*points)
    for label, points in holders.items():
        yield POINTS, f"Spread of HCP, {label}", randomness.fit(*points, list(map(str, range(41))))

    pattern, all_hands = exact.pattern_of_shape(), counts.shapes.sum(axis=0)
    names = list(exact.hand_patterns())
    pattern_chances = np.array(list(exact.hand_patterns().values()), dtype=float)
    balanced = (SHAPES.min(axis=1) >= 2) & ((SHAPES == 2).sum(axis=1) <= 1)
    short = randomness.share(counts.with_shortness, counts.deals, _chance_outside(2, 13))
    freaks = randomness.share(counts.with_freak, counts.deals, _chance_outside(0, 11))
    yield SHAPE, "Deals with a singleton or void", short
    yield SHAPE, FREAKS, replace(freaks, standard_error=None)
    yield SHAPE, "Balanced hands", randomness.share_of_shapes(all_hands, balanced, balanced | True)
    yield SHAPE, "Patterns, all hands", randomness.fit_of_shapes(all_hands, pattern, names)
    for seat, label in seats.items():
        held = np.bincount(pattern, counts.shapes[seat]).astype(np.int64)
        yield SHAPE, f"Patterns, {label}", randomness.fit(held, pattern_chances, names)

    one, partner = SHAPES[:, [NORTH, EAST]], SHAPES[:, [SOUTH, WEST]]
    for missing in (4, 5, 6):
        defending = one + partner == missing
        evenly = defending & (abs(one - partner) <= 1)
        name = f"{missing} missing cards split {missing - missing // 2}-{missing // 2}"
        hits, cases = evenly.sum(axis=1), defending.sum(axis=1)
        yield SPLITS, name, randomness.share_of_shapes(counts.layouts, hits, cases)
    layouts = randomness.fit_of_shapes(counts.layouts, pattern, names)
    yield SPLITS, "How suits lie round the table", layouts

    suits, cards = counts.cards.sum(axis=2), counts.cards.reshape(4, -1)
    yield CARDS, "Who holds each suit", randomness.spread_of_cards(suits, counts.deals)
    yield CARDS, "Who holds each card", randomness.spread_of_cards(cards, counts.deals)
    yield CARDS, *_most_lopsided_card(counts, seats)


def _chance_outside(shortest: int, longest: int) -> float:
    return float(1 - exact.all_holdings_within(shortest, longest))


def _most_lopsided_card(counts: DealCounts, seats: dict[int, str]) -> tuple[str, Finding]:
    """Test the card that most favours one seat, which a test of all 52 would miss."""
    if not counts.deals:
        return "Most lopsided card", Finding(expected=1 / 4)
    extremes = [counts.cards.argmax(), counts.cards.argmin()]
    findings = {
        at: randomness.share(int(counts.cards.flat[at]), counts.deals, 1 / 4) for at in extremes
    }
    worst = min(findings, key=lambda at: findings[at].p_value or 0)
    seat, suit, rank = map(int, np.unravel_index(worst, counts.cards.shape))
    # It was picked as the worst of 52 cards in four seats, and its p-value must pay for that.
    p = min(1.0, counts.cards.size * (findings[worst].p_value or 0))
    card = SUIT_SYMBOLS[suit] + RANKS[rank].replace("T", "10")
    finding = replace(findings[worst], p_value=p, standard_error=None)
    return f"Most lopsided card: {card} with {seats[seat]}", finding
