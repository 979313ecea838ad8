import pytest

import pbntools
from pbntools.core.errors import RefusalError, UsageError
from tests.invented import FOUR_HEARTS, bid

pytestmark = pytest.mark.filterwarnings("ignore:Thin support")


def test_the_table_counts_the_deals_that_simulate_gives():
    alone = pbntools.splits(auctions="1H-2H-4H", simulate=300, seed=4)
    deals = pbntools.simulate(auction="1H-2H-4H", n=300, seed=4)
    assert (
        alone["count"].to_list() == pbntools.splits(deals, auctions="1H-2H-4H")["count"].to_list()
    )
    assert set(alone.select("origin", "aggression", "setting", "records").rows()) == {
        ("model", "0", "first seat, nobody vulnerable", 300)
    }


def test_each_aggression_stands_beside_the_records():
    result = pbntools.splits(
        bid(*[FOUR_HEARTS] * 50),
        auctions="1H-2H-4H",
        simulate=200,
        aggression=["never", 1.5],
        seed=1,
    ).filter(suit="side", lho=3)
    assert result.select("origin", "aggression", "records", "compared_with").rows() == [
        ("records", None, 50, None),
        ("model", "never", 200, "records"),
        ("model", "1.5", 200, "aggression never"),
    ]
    assert result["difference"][1:].to_list() == pytest.approx(
        result["observed"].diff()[1:].to_list()
    )


def test_groups_are_simulated_at_each_table_that_the_pattern_allows():
    result = pbntools.splits(
        auctions="P-1S", simulate=50, by=["position", "vulnerable"], vulnerable="they", seed=1
    )
    assert set(result.select("group", "setting", "records").rows()) == {
        ("3, they", "third seat, their side vulnerable", 50),
        ("4, they", "fourth seat, their side vulnerable", 50),
    }


def test_what_cannot_be_simulated_is_refused():
    with pytest.raises(RefusalError, match="never"):
        pbntools.splits(auctions="1H-(X)-4H", simulate=10, aggression="never")
    with pytest.raises(UsageError, match="needs records"):
        pbntools.splits(auctions="1H", simulate=10, by="year")
    with pytest.raises(UsageError, match="nothing to count"):
        pbntools.splits(auctions="1H")
