"""On fair deals, intervals must cover theory and marks must be rare. Each event is one study."""

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.analysis.by_auction.cases import Cases, against
from tests.invented import FOUR_HEARTS, records, shuffled

SIX_MISSING = 0.2362  # The chance that the defenders hold six cards of a given suit.
COVERS = pl.col("expected").is_between("low", "high")


def played(count, tables, rng, *, seats="same"):
    """Records of fair deals, each at several tables, and the deal of each record."""
    deal = np.repeat(np.arange(count), rng.integers(1, 45, count) if tables == "some" else tables)
    frame = records(shuffled(count, rng)).drop("deal", "problems", "tags")[deal]
    if seats == "any":
        frame = frame.with_columns(
            dealer=pl.Series(list("NESW")).gather(rng.integers(0, 4, len(deal)))
        )
    return frame, deal


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("per_row", "tables", "seats", "studies"),
    [
        (20, 1, "same", 500),
        (50, 1, "same", 400),
        (400, 1, "same", 150),
        (20, 20, "same", 300),
        (50, 20, "same", 200),
        (20, "some", "same", 300),
        (20, 20, "any", 300),
    ],
)
def test_every_cell_is_covered(per_row, tables, seats, studies):
    each = round(per_row / SIX_MISSING)
    frame, deal = played(each * studies, tables, np.random.default_rng(per_row), seats=seats)
    frame = frame.with_columns(event=pl.Series(deal // each).cast(pl.String))
    result = pbntools.splits(frame, auctions="1H-2H-4H", by="event")

    cells = result.group_by(pl.col("suit") == "side", "lho").agg(COVERS.mean().alias("covered"))
    assert cells.height == 14
    assert cells["covered"].min() >= 0.93
    # Holm's correction marks a page just when its least p-value passes Bonferroni's bound.
    marked = result.group_by("group").agg(marked=pl.col("p_value").min() * pl.len() < 0.05)
    assert marked["marked"].mean() <= 0.05
    assert (result["difference_p_value"] < 0.05).mean() <= 0.06

    if seats == "same" and tables != "some":
        even = result.filter(pl.col("suit") != "side", lho=3)
        normal_width = 2 * 1.96 * (0.3553 * 0.6447 / per_row) ** 0.5
        assert (even["high"] - even["low"]).mean() < 1.1 * normal_width


@pytest.mark.calibration
@pytest.mark.parametrize("tables", [1, 20])
def test_few_whole_pages_carry_a_mark(tables):
    frame, deal = played(200 * 60, tables, np.random.default_rng(tables))
    frame = frame.with_columns(event=pl.Series(deal % 2).cast(pl.String))
    marks = pl.min_horizontal("p_adjusted", "difference_p_adjusted") < 0.05
    marked = [
        pbntools.splits(page, auctions="1H-2H-4H", by="event").select(marks.any()).item()
        for page in frame.iter_slices(200 * tables)
    ]
    assert len(marked) == 60
    assert sum(marked) <= 3


@pytest.mark.calibration
@pytest.mark.parametrize("shared", [0, 0.5, 0.9])
def test_the_test_of_a_difference_has_its_size_however_many_deals_are_shared(shared):
    rng = np.random.default_rng(7)
    ours, theirs = np.arange(600), np.arange(600) + round(600 * (1 - shared))
    p_values = []
    for _ in range(600):
        lho = rng.hypergeometric(13, 13, 6, 1200)
        a, b = (Cases(6, 1, d, 0 * d, lho[d]) for d in (np.repeat(ours, 3), theirs))
        p_values.append(against(a, 600, b)[1])
    rejected = (np.array(p_values) < 0.05).mean(axis=0)
    assert rejected.max() <= 0.07
    assert rejected[3] >= 0.025


def test_a_real_shift_is_marked():
    deals = shuffled(12_000, np.random.default_rng(5))
    east_has_short_spades = np.bitwise_count(deals[:, 1, 0]) < 2
    event = np.where(np.arange(len(deals)) % 2, "fair", "flat")
    frame = records(deals, FOUR_HEARTS, event=event).filter(
        ~(east_has_short_spades & (event == "flat"))
    )
    result = pbntools.splits(frame, auctions="1H-2H-4H", by="event").filter(suit="S", lho=1)
    assert (result["p_adjusted"] < 0.05).to_list() == [False, True]
    assert result["difference_p_adjusted"].max() < 0.001
    assert result["difference"][0] == pytest.approx(result["observed"][0])
