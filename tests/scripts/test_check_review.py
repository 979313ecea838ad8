import json

import pytest

from pbntools.analysis.review import summary

pytest.importorskip("endplay")


@pytest.mark.calibration
def test_each_part_is_reported(script, small_archives, archives, tmp_path):
    for archive in (*small_archives.iterdir(), archives / "myhands.zip"):
        (tmp_path / archive.name).write_bytes(archive.read_bytes())
    sizes, rates = ("--blunders=1", "--own=1", "--tables=1"), tmp_path / "rates.json"
    done = script("check_review", tmp_path, *sizes, "--rates", rates)
    assert done.status == ("MISSED" in done.out)
    for words in ("of 1 blunders", "cards of `play` on 1 boards", "the gap is", "another seed"):
        assert words in done.out
    shipped = json.loads(summary.EXPERT_RATES.read_text(encoding="utf-8"))
    written = json.loads(rates.read_text(encoding="utf-8"))
    assert written["IMPs"]["bidding"].keys() == shipped["IMPs"]["bidding"].keys()
