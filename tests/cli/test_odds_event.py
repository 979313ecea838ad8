import json

import polars as pl
import pytest

import pbntools


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ("top5(south) == 0", "The exact chance is 0.0547%, or about 1 deal in 1,828."),
        ("hcp(south) == 10", "The exact chance is 9.4051%."),
        ("hcp(south) == 37", "0.000000000630%"),
        ("hcp(south) < 37", "99.9999999994%"),
        ("spades(north) + hearts(east) < 26", "just under 100%"),
        ("hcp(south) > 37", "It cannot happen."),
        ("hcp(south) >= 0", "It is certain."),
        ("cccc(north) > cccc(south)", "By simulation, the chance is about"),
        ("cccc(north) > cccc(south) + 5000", "none of 1,000 simulated deals"),
    ],
)
def test_it_says_the_chance_and_how_it_was_found(cli, event, words):
    done = cli("odds", "event", event, "-n", 1000, "--seed", 1)
    assert done.status == 0 and words in done.out


def test_result_columns(cli):
    given = "spades(east) + spades(west) == 5"
    done = cli("odds", "event", "spades(east) == 2", "--given", given, "--format", "json")
    (row,) = json.loads(done.out)
    assert list(row.values())[:5] == ["spades(east) == 2", *[39 / 115] * 3, "exact"]
    assert list(row)[:5] == ["event", "probability", "low", "high", "method"]


def test_from_a_file(cli, tmp_path):
    file = tmp_path / "twice.pbn"
    pbntools.write(pl.concat([pbntools.simulate(32, predeal="west SQ", seed=1)] * 2), file)
    done = cli("odds", "event", "hascard(west, QS)", file, "--vulnerable", "both")
    for words in ("observed", "16 of 16 records, on 8 distinct deals", "both sides vulnerable"):
        assert words in done.out
    assert "Left out by the filters: 48." in done.err
    done = cli("odds", "event", "hascard(lho, QS)", file)
    assert done.status == 0 and "Left out 64 records" in done.err


def test_a_comment_stays_text_on_the_page(cli):
    page = cli("odds", "event", "hcp(south) > 9 /* <script> */", "--format", "html").out
    assert "&lt;script&gt;" in page and "<script" not in page
