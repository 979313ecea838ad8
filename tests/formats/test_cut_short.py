"""Files and links that stop at any byte. What is read of them is right, and the cut is told."""

from urllib.parse import quote

import pytest

import pbntools
from tests.formats.samples import DEAL, kinds, read

LIN = (
    "pn|Ash,Birch,Cedar,Elm|st||md|1S9874HAJ2DA5CAK93,S63HT865DT964CQ75,SAK52HK74DQ83CJ62,"
    "SQJTHQ93DKJ72CT84|ah|Board 13|sv|b|mb|1N|an|15+|mb|x|mb|xx|mb|p|mb|p|mb|p|"
    "pc|DT|pc|D3|mc|10|"
)
VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"
QUERY = (
    "s=s9874haj2da5cak93&w=s63ht865dt964cq75&n=sak52hk74dq83cj62&e=sqjthq93dkj72ct84"
    "&d=s&v=b&b=3&a=1n(15%20up)dr{oh}ppp&p=dtd3&c=10"
)
PBN = (
    f'[Deal "{DEAL}"]\n[Board "13"]\n[South "Ash"]\n[Dealer "S"]\n[Vulnerable "All"]\n'
    '[Declarer "S"]\n[Contract "1NTXX"]\n[Result "10"]\n'
)
FACTS = (
    *("board", "south", "east", "dealer", "vulnerable", "deal"),
    *("contract", "declarer", "tricks", "score"),
)

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")


def every_cut(tmp_path, start, text):
    """The whole record, the records of each shorter length, and the lengths told as cut."""
    for length in range(1, len(text) + 1):
        (tmp_path / f"{length:04}").write_text(start + text[:length], encoding="utf-8")
    *records, whole = pbntools.read(tmp_path).to_dicts()
    problems = pbntools.check(tmp_path).filter(kind="cut-short")
    return whole, records, {int(file) for file in problems["file"]}


@pytest.mark.parametrize(
    ("start", "text"),
    [
        ("", LIN),
        (f"{VIEWER}lin=", LIN),
        (f"{VIEWER}lin=", quote(LIN)),
        ("<table><tr><td><a onclick=\"hv_popuplin('", quote(LIN)),
        (VIEWER, QUERY),
        ("", PBN),
    ],
    ids=["LIN", "link", "encoded link", "page", "parameters", "PBN"],
)
def test_no_cut_gives_a_wrong_value(tmp_path, start, text):
    whole, records, _ = every_cut(tmp_path, start, text)
    assert (whole["deal"], whole["score"], whole["problems"]) == (DEAL, 1960, [])
    assert len(records) > len(text) / 2
    for record in records:
        cut = text[: int(record["file"])]
        assert all(record[name] in (None, whole[name]) for name in FACTS), cut
        for name in ("auction", "play"):
            steps = (record[name] or "").split()
            assert steps == (whole[name] or "").split()[: len(steps)], cut


@pytest.mark.parametrize("start", ["", f"{VIEWER}lin="])
def test_every_cut_within_a_pair_is_told(tmp_path, start):
    _, _, told = every_cut(tmp_path, start, LIN)
    within = {n for n in range(3, len(LIN)) if LIN[n - 1] != "|" or LIN[:n].count("|") % 2}
    # A board that ends in its last pass or its claim lacks only a bar.
    assert within - told == {LIN.index("|pc|"), len(LIN) - 1}


@pytest.mark.parametrize(
    "end", ["s=s98", "w=s63ht", "e=sqj", "&d", "a=1", "(15", "15%2", "{oh", "p=dtd", "&c=1"]
)
def test_a_cut_in_a_parameter_is_told(end):
    problems = pbntools.check(VIEWER + QUERY[: QUERY.index(end) + len(end)])
    assert "cut-short" in problems["kind"]


def test_a_claim_that_is_cut_short_is_not_believed(fixtures):
    records = pbntools.read(fixtures / "field" / "lin-cut-short.lin")
    assert records.select("contract", "tricks", "score").row(0) == ("3NT", None, None)
    assert "cut short" in records["problems"][0][0]["message"]


@pytest.mark.parametrize("query", ["", "li", "lin=", "lin=pn%7CAsh%2CB", "lin=pn|a,b,c,d|st||"])
def test_a_link_cut_before_its_cards_is_refused_as_cut_short(query):
    with pytest.raises(pbntools.PbnToolsError, match="cut short"):
        pbntools.read(VIEWER + query)


def test_a_cut_costs_only_its_own_board(tmp_path):
    records = read(tmp_path, f"{LIN[:-2]}\n{LIN}\n{LIN[:-1]}\n{LIN}\nsv|o|ah|Board 1")
    assert records.select("board", "tricks").rows() == [("13", None), *[("13", 10)] * 3]
    assert kinds(records) == [["cut-short"], [], [], []]


def test_words_after_a_link_do_not_finish_it(tmp_path):
    records = read(tmp_path, f"{VIEWER}lin={quote(LIN[:-2])}\n\n2 more tomorrow\n")
    assert (records["tricks"][0], kinds(records)) == (None, [["cut-short"]])


def test_our_own_csv_cut_in_a_result(tmp_path):
    pbntools.write(read(tmp_path, PBN), tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert read(tmp_path, text[: text.index(",S,10") + 4])["tricks"][0] is None
    assert pbntools.check(tmp_path / "games.pbn")["kind"].to_list() == ["cut-short"]
