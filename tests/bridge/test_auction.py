import polars as pl
import pytest

from pbntools.bridge.auction import judge
from pbntools.bridge.calls import encode
from pbntools.bridge.contracts import CONTRACTS

END = " Pass Pass Pass"


def outcome(auction):
    return judge(encode(pl.Series([auction, "Pass " * 3 + "1C X XX 1D X XX 1H X XX 1S" + END])))


@pytest.mark.parametrize(
    ("auction", "contract", "opener", "declarer"),
    [
        ("Pass" + END, "Pass", -1, -1),
        ("Pass Pass Pass 7NT" + END, "7NT", 3, 3),
        ("1H Pass 1S Pass 4S" + END, "4S", 0, 2),
        ("1H 2H Pass 4H X" + END, "4HX", 0, 1),
        ("Pass 1C Pass Pass X Pass Pass XX" + END, "1CXX", 1, 1),
        ("1C X XX 1D Pass Pass 3NT" + END, "3NT", 0, 2),
    ],
)
def test_finished_auctions(auction, contract, opener, declarer):
    found = outcome(auction)
    assert (found.fault[0], found.end[0]) == (-1, len(auction.split()))
    assert CONTRACTS[found.contract[0]] == contract
    assert (found.opener[0], found.declarer[0]) == (opener, declarer)


@pytest.mark.parametrize(
    "auction",
    ["X", "1H 1D", "1H 1H", "1H Pass X", "1H XX", "1H X Pass X", "1H X Pass XX", "1H X XX X"],
)
def test_the_last_call_is_illegal(auction):
    found = outcome(auction)
    assert (found.fault[0], found.end[0], found.contract[0]) == (auction.count(" "), -1, -1)
