"""Links to BBO's hand viewer, read as the viewer shows them, and BBO's saved tables of hands."""

from urllib.parse import quote, urlencode

import pytest

import pbntools
from tests.formats.samples import DEAL, kinds, read

VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"
SOUTH, WEST, NORTH = "s9874haj2da5cak93", "s63ht865dt964cq75", "sak52hk74dq83cj62"
THREE = f"s={SOUTH}&w={WEST}&n={NORTH}"
AUCTION = "1NT Pass 3NT Pass Pass Pass"
FIELD_DEAL = "N:AKQJ.432.432.432 T98.AKQJ.765.765 765.T98.AKQJ.T98 432.765.T98.AKQJ"


def link(query):
    return pbntools.read(VIEWER + query)


def notes(records, row=0):
    return [tag["value"] for tag in records["tags"][row] if tag["name"] == "Note"]


def test_links_from_the_field(fixtures):
    records = pbntools.read(fixtures / "field" / "handviewer-*.txt")
    assert records.select("auction", "contract", "declarer").rows() == [
        (AUCTION, "3NT", "N"),
        (None, None, None),
        (None, "3NT", "N"),
        ("1S Pass 4S Pass Pass Pass", "4S", "N"),
        (None, None, None),
    ]
    assert records["deal"].to_list()[1:] == [FIELD_DEAL] * 4
    assert notes(records, 3) == ["1:5+ cards"]
    assert not any(kinds(records))


@pytest.mark.parametrize(
    "hands",
    [
        THREE,
        THREE.upper(),
        f"{THREE}&e=",
        f"{THREE}&e=sqjt&d=s",
        f"{THREE}&e=sqjxhqxxdkjxxcxxx",
        f"n=cj62dq83hk74sak52&s={SOUTH}&w=s63h10865d10964cq75",
        f"s={SOUTH}&n={NORTH}&w=s63h1865d1964cq75",
        f"s=S:9874%20H:AJ2%20D:A5%20C:AK93&w={WEST}&n=♠AK52♥K74♦Q83♣J62",
        f"bbo=y&amp;s={SOUTH}&amp;amp;w={WEST}&#038;n={NORTH}&k=s&pc=n#top",
        f"{THREE}&s=sakq&d=s",  # The viewer takes the first.
    ],
)
def test_spellings_of_the_hands(hands):
    records = link(hands)
    assert (records["deal"].to_list(), kinds(records)) == ([DEAL], [[]])


def test_voids_may_be_left_out():
    records = link("n=hakqjt98765432&e=s-h-dakqjt98765432c-&s=sakqjt98765432")
    suit = "AKQJT98765432"
    assert records["deal"][0] == f"N:.{suit}.. ..{suit}. {suit}... ...{suit}"


def test_small_cards_as_x_hide_a_hand():
    records = link(f"s=sxxxxhajxdaxcakxx&n={NORTH}&d=s&a=1np3nppp")
    assert records.select("deal", "auction").row(0) == (None, AUCTION)
    assert kinds(records) == [[]]


@pytest.mark.parametrize(
    "calls",
    [
        "1np3nppp",
        "1NT+Pass+3NT+AP",
        "1N,P,3N,P,P,P",
        "1n-p-3n-ppp",
        "1n%20p%203n%20ppp",
        "1n p 3n p p p",
        "{Opening (at last)}1n!p{+d 7s}3n(to play {sic})ppp",
        "1n(<18)p3n*ppp_",
        "1n%28strong%29p3nppp%7Bdone%7D",
    ],
)
def test_spellings_of_the_auction(calls):
    records = link(f"{THREE}&d=s&a={calls}")
    assert records.select("auction", "declarer").row(0) == (AUCTION, "S")
    assert kinds(records) == [[]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a=1np3nppp", {"dealer": "N", "declarer": "N", "vulnerable": None}),
        ("d=West&v=Both&b=12", {"dealer": "W", "vulnerable": "All", "board": "12"}),
        ("v=E&b=0", {"dealer": None, "vulnerable": "EW", "board": None}),
        ("v=0&a=", {"vulnerable": "None", "auction": None}),
        ("d=s&a=1np?", {"auction": "1NT Pass", "contract": None}),
        ("d=s&a=?", {"auction": None}),
        ("d=s&a=pppp", {"contract": "Pass", "score": 0}),
        ("a=-4SS&p=dtd3&c=10&v=b", {"contract": "4S", "play": "DT D3", "score": 620}),
        ("a=-3nxs", {"contract": "3NTX", "declarer": "S", "auction": None}),
        ("a=-wh", {"contract": None, "auction": None}),
        ("a=-", {"contract": None, "auction": None}),
        ("d=s&a=3nppp&p=D10{a guess}d3{+sa}D2dA&c=9", {"play": "DT D3 D2 DA", "tricks": 9}),
        (
            "sn=Ash,%20B&nn=S%F8by&en=S%C3%B8by",
            {"south": "Ash, B", "north": "Søby", "east": "Søby"},
        ),
        ("wn=Di+Elm", {"west": "Di Elm"}),
    ],
)
def test_each_parameter(query, expected):
    records = link(f"{THREE}&{query}")
    assert (records.select(*expected).row(0, named=True), kinds(records)) == (expected, [[]])


def test_the_introduction_and_comments_are_kept():
    records = link(f"{THREE}&i=Plan%20it&d=s&a=3n{{bold}}ppp&p=dt{{+top}}")
    assert records["tags"][0][0]["text"] == "{Plan it}\n{bold}\n{top}"


LIN = f"md|1{SOUTH},{WEST},{NORTH},|mb|1N|an|15+ HCP|mb|p|mb|3N|mb|ppp|"


@pytest.mark.parametrize(
    "query",
    [
        f"{THREE}&d=s&a=1n(15+ HCP)p3nppp",
        f"{THREE}&d=s&a=1n(15%2B%20HCP)p3nppp",
        f"{THREE}&" + urlencode({"d": "s", "a": "1n(15+ HCP)p3nppp"}),
        f"lin={LIN}",
        f"lin={quote(LIN, safe='+,')}",
        urlencode({"lin": LIN, "bbo": "y"}),
    ],
)
def test_a_plus_in_a_note(query):
    assert notes(link(query)) == ["1:15+ HCP"]


@pytest.mark.parametrize(
    "wrapping",
    [
        "See {} and despair.",
        "(at {}).",
        "[this deal]({})",
        "[url={}]this deal[/url]",
        "[url]{}[/url]",
        "<{}>\nRegards",
    ],
)
@pytest.mark.parametrize("query", [f"{THREE}&d=s&a=1np3nppp", f"lin={quote(LIN)}"])
def test_a_link_in_a_sentence(tmp_path, wrapping, query):
    records = read(tmp_path, wrapping.format(VIEWER + query))
    assert (records.select("deal", "auction").rows(), kinds(records)) == ([(DEAL, AUCTION)], [[]])


def test_a_diagram_from_the_forums(tmp_path):
    records = read(tmp_path, f"Try [hv=pc=n&{THREE}&d=s&v=0&b=11&a=1np3nppp]399|300[/hv] now")
    assert records.select("deal", "auction", "board").rows() == [(DEAL, AUCTION, "11")]


def page(fixtures, old="", new=""):
    text = (fixtures / "field" / "myhands-no-claim.html").read_text(encoding="utf-8")
    return text.replace(old, new)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1NN+1", (8, 120, None)),
        ("1NN&minus;2", (5, -100, None)),
        ("1<span>N</span>N=", (7, 90, None)),
        ("A+=", (None, None, "60/50")),
        ("A--", (None, None, "40/40")),
        ("AVE", (None, None, "50/50")),
    ],
)
@pytest.mark.parametrize("claim", ["", "mc%7C7%7C"])
def test_a_rows_own_result_outranks_its_link(fixtures, tmp_path, cell, expected, claim):
    text = page(fixtures, "1NN+1", cell).replace("HK%7C'", f"HK%7C{claim}'")
    records = read(tmp_path, text)
    assert (records.select("tricks", "score", "adjustment").rows(), kinds(records)) == (
        [expected],
        [[]],
    )


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("5<span>&diams;</span>xE-2", ("5DX", "E", 9, 300)), ("PASS", ("Pass", None, None, 0))],
)
def test_a_row_whose_link_has_no_auction(fixtures, tmp_path, cell, expected):
    start, _, end = page(fixtures, "1NN+1", cell).partition("mb%7C1N")
    records = read(tmp_path, start + end[end.index("'") :])
    assert records.select("contract", "declarer", "tricks", "score").rows() == [expected]


def test_rows_keep_their_own_results_and_dates(fixtures, tmp_path):
    row = page(fixtures).partition("<table>")[2].partition("</table>")[0]
    other = row.replace("Ash", "Oak").replace(
        '<td class="result">1NN+1', "<td>2015-03-02 17:18</td><td>"
    )
    unlinked = '<tr><td class="result">3NN=</td><td><a href="?myhand=M-1">Movie</a></td></tr>'
    with pytest.warns(pbntools.PbnToolsWarning, match="not in the page were left out: 1"):
        records = read(
            tmp_path, f"<table><tr><th>2015-03-01</th></tr>{row}{unlinked}{other}</table>"
        )
    assert records.select("south", "tricks", "date").rows() == [
        ("Ash", 8, "2015-03-01"),
        ("Oak", None, "2015-03-02"),
    ]
