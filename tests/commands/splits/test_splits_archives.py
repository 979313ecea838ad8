"""The figures that an independent strict reader found in the real archives."""

import functools

import polars as pl
import pytest

import pbntools

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")


@functools.cache
def result_for(path):
    patterns = ["random", "uncontested", "all", "1NT-3NT", "1H-2H-4H"]
    records = pbntools.scan(path)
    if path.name == "championships.zip":
        # Some 850 of its records have two Auction tags. We repair them; a strict reader does not.
        kinds = pl.col("problems").list.eval(pl.element().struct.field("kind"))
        records = records.filter(~kinds.list.contains("repeated-tag"))
    return pbntools.splits(records, auctions=patterns, keep_suspect=True)


@pytest.mark.parametrize(
    ("name", "deals", "uncontested", "even", "notrump", "spades"),
    [
        ("tournaments.zip", 25_400, 31_887, 40.3, 880, [0, 4, 38, 99, 48, 19, 1]),
        # The strict count of 3-3 is 60. But R9ENGNET.PBN has no blank line before board 30, whose
        # spades are 4-3, and a reader that splits at blank lines takes board 29's 3-3 for them.
        ("championships.zip", 14_105, 19_746, 41.3, 549, [0, 2, 36, 59, 22, 8, 0]),
        ("wbridge5.zip", 10_187, 4_191, 40.5, 169, [0, 3, 9, 14, 10, 3, 1]),
    ],
)
def test_counts(archives, name, deals, uncontested, even, notrump, spades):
    result = result_for(archives / name)
    # The control takes deals without an auction too, and `all` none that was only passed out.
    assert result.filter(auction="random")["deals"][0] >= deals
    assert result.filter(auction="all")["deals"][0] == pytest.approx(deals, rel=0.005)
    suits = result.filter(pl.col("suit") != "side", auction="uncontested", lho=3)
    assert uncontested <= suits["records"][0] <= uncontested + 1
    assert 100 * suits["count"].sum() / suits["cases"].sum() == pytest.approx(even, abs=0.06)
    found = result.filter(auction="1NT-3NT", suit="S")
    assert (found["records"][0], found["count"].to_list()) == (notrump, spades)
    assert result.filter(auction="random")["p_adjusted"].min() > 0.05
    assert 0.365 < result.filter(auction="all", suit="side", lho=3)["observed"].item() < 0.385


def test_one_auction_is_rare(archives):
    assert result_for(archives / "tournaments.zip").filter(auction="1H-2H-4H")["records"][0] == 82


def test_the_error_is_clustered_by_deal(archives):
    result = result_for(archives / "championships.zip")
    row = result.filter(auction="uncontested", suit="side", lho=3).row(0, named=True)
    # The four suits summed have a standard error of 0.72 points, and 0.34 if deals are ignored.
    assert 100 * (row["high"] - row["low"]) / (2 * 1.96) == pytest.approx(0.72, abs=0.08)
