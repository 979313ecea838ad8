import re

import polars as pl
import pytest
from check_cards import share_broken

import pbntools


def test_a_call_that_breaks_the_card_is_counted():
    """North opens 1NT with 37 points, and then passes Stayman."""
    deal = pbntools.simulate(1, hand="north AKQJ.AKQ.AKQ.AKQ", where="hcp(south) == 0", seed=1)
    board = deal.with_columns(dealer=pl.lit("N"), auction=pl.lit("1NT Pass 2C Pass Pass Pass"))
    assert share_broken(board, "standard") == pytest.approx(3 / 6)


def test_every_part_reports(script, archives, small_archives, tmp_path):
    pytest.importorskip("endplay")
    for file in (
        *small_archives.glob("*.zip"),
        archives / "wbridge5.zip",
        archives / "systems.zip",
    ):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    done = script("check_cards", tmp_path, "--deals", 30, "--boards", 2, "--sequences", 1)
    assert len(re.findall(r": 0 of 30 auctions illegal", done.out)) == 5
    assert len(re.findall(r"IMPs a board .* 6 boards", done.out)) == 8
    assert len(re.findall(r"loss on 2 boards: any \d", done.out)) == 4
    assert "1 of 1 hardest" in done.out and done.out.count("  ->  ") == 100
    assert done.status == ("MISSED" in done.out)
