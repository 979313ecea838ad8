import polars as pl
import pytest

from pbntools.bridge.contracts import (
    CONTRACTS,
    overtricks,
    tricks_from_result,
    tricks_from_results,
)


@pytest.mark.parametrize(
    ("contract", "result", "tricks"),
    [("3NT", "=", 9), ("4SX", "+1", 11), ("1C", "+6", 13), ("7HXX", "-13", 0)],
)
def test_tricks_against_the_contract(contract, result, tricks):
    assert overtricks(CONTRACTS.index(contract), tricks) == int(result.replace("=", "0"))
    assert tricks_from_result(int(contract[0]), result) == tricks
    assert pl.select(tricks_from_results(pl.lit(contract), pl.lit(result))).item() == tricks
