"""`show` draws the play, and opens the boards behind every count of cards."""

import html
import re
import shlex
from itertools import pairwise

import polars as pl
import pytest

import pbntools
from tests.commands.cards.by_endplay import costs_of
from tests.formats.test_play import GAME, REVOKE


def printed_commands(page):
    codes = re.findall(r"<code>(pbntools show .*?)</code>", page)
    return [shlex.split(html.unescape(code).replace('""', '\\"'))[1:] for code in codes]


def test_the_play_is_drawn_trick_by_trick(cli, tmp_path):
    (path := tmp_path / "a.pbn").write_text(f"{GAME}\n{REVOKE}")
    page = " ".join(cli("show", path).out.split())
    assert "1. W ♦10 ♦3 ♦2 ♦A S 2. S ♠4 ♠3 ♠A ♠10 N 3. N ♦8 ♦J ♦5 ♦4 E 4. E ♦K ♠7 ♦6 ♦Q S" in page
    assert "The rest was claimed" in page
    assert "3. N ♦8 ♦J The next card is a revoke" in page
    assert "[♠7]" in cli("show", path, "--where", "action(ruff)").out


def test_costs_are_marked_once_they_are_known(teams):
    pytest.importorskip("endplay")
    records = teams.head(4)
    changes = sum(a != b for t in costs_of(records) for a, b in pairwise(t))

    def marks(**options):
        return pbntools.to_html(pbntools.show(records, **options)).count("<mark>")

    assert marks() == 0
    pbntools.cards(records.head(1), solve=True)
    assert 0 < marks() < changes
    assert marks(solve=True) == marks() == changes


@pytest.mark.parametrize(
    ("by", "where"),
    [
        (["action", "trick"], "trick > 11"),
        (["player"], None),
        (["pair", "strain"], "action(ruff)"),
        (["rank(led)", "covers"], "turn == 2 and rank(led) >= ten and could_cover"),
        (["holding"], "number == 1 and length == 2"),
        (["winning"], "number <= 2 and rank(led) == 3"),
        (["level"], None),
    ],
)
def test_each_row_opens_its_boards(teams, by, where):
    table = pbntools.cards(teams, by=by, where=where)
    assert table.height > 3
    for group, records in table["group", "records"].rows():
        labels = group.split(", ")
        shown = pbntools.show(teams, by=by, group=labels, where=where, with_play=True)
        assert shown.height == records


@pytest.mark.parametrize(
    ("key", "printed", "label"),
    [
        ("card", "♠10", "ST"),
        ("rank", "10", "T"),
        ("rank(led)", "queen", "Q"),
        ("holding", "q10x", "QTx"),
        ("won", "yes", "true"),
    ],
)
def test_a_label_may_be_typed_as_the_page_prints_it(teams, key, printed, label):
    expected = pbntools.cards(teams, by=key).filter(group=label)["records"].item()
    assert pbntools.show(teams, by=key, group=printed).height == expected


def test_the_pages_commands_give_its_boards(cli, teams, tmp_path, monkeypatch):
    pytest.importorskip("endplay")
    monkeypatch.chdir(tmp_path)
    pbntools.write(teams.head(40), "match.pbn")
    page = cli("cards", "match.pbn", "--solve", "--by", "side", "--format", "html").out
    of_groups, of_claims = printed_commands(page)
    assert "40 records" in cli(*of_groups, "--by", "side", "--group", "defence").out
    claims = pbntools.cards(teams.head(40), solve=True).filter(pl.col("dd_claim") != 0).height
    assert claims
    assert (
        " ".join(cli(*of_claims).out.split()).count("The result gives declarer 1 fewer") == claims
    )


def test_a_group_that_is_not_there_gets_the_others(teams):
    with pytest.warns(pbntools.PbnToolsWarning, match="The groups are discard; follow; lead; ruff"):
        assert pbntools.show(teams, by="action", group="trump").is_empty()
