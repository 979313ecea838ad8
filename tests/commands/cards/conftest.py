import polars as pl
import pytest
from benchmarks.harness import Setup

import pbntools


@pytest.fixture(scope="session")
def teams(fixtures):
    return pbntools.read(fixtures / "teams.pbn")


@pytest.fixture(scope="session")
def experts(archives, tmp_path_factory):
    """Some 300 sound records of the vugraph archive."""
    some = Setup(tmp_path_factory.mktemp("experts"), scale=1 / 2000).archive("vugraph.zip")
    records = pbntools.read(some).drop_nulls(["deal", "play", "declarer"])
    return records.filter(pl.col("problems").list.len() == 0)
