"""The same boards, however people save, quote or mail them."""

import html
import quopri
import random
from email.message import EmailMessage
from urllib.parse import quote

import pytest

import pbntools
from pbntools.formats import containers
from pbntools.formats.lin import boards
from tests.formats.samples import DEAL, PLACE, kinds, read

HANDS = "md|1S9874HAJ2DA5CAK93,S63HT865DT964CQ75,SAK52HK74DQ83CJ62,|"
BOARD = (
    f"pn|Ash,Birch,Cedar,Elm|st||{HANDS}ah|Board 3|sv|b|"
    "mb|1N|an|15+ HCP|mb|p|mb|3N|mb|p|mb|p|mb|p|pc|DT|pc|D3|mc|9|"
)
LINK = f"https://www.bridgebase.com/tools/handviewer.html?bbo=y&lin={quote(BOARD, safe='')}"
SAID = ("board", "south", "deal", "auction", "lead", "tricks", "score")
RIGHT = ("3", "Ash", DEAL, "1NT Pass 3NT Pass Pass Pass", "DT", 9, 600)


def broken(text, width=72, before=""):
    return "".join(f"{before}{text[at : at + width]}\n" for at in range(0, len(text), width))


def mail(text, page=None, attached=None, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ash@example.org", "A hand"
    message.set_content(text, **options)
    if page:
        message.add_alternative(page, subtype="html")
    if attached:
        message.add_attachment(attached.encode(), "application", "octet-stream", filename="a.lin")
    return message.as_bytes()


FORMS = {
    "quoted twice": "Ash wrote:\n> > " + BOARD.replace("mb|1N", "\n> > mb|1N"),
    "after prose": f"Here it is: {BOARD}",
    "in capitals": BOARD.replace("mb|", "MB|").replace("md|", "MD|"),
    "spaced": BOARD.replace("|", " | "),
    "a link in a sentence": f"See {LINK} and tell me.\nThanks\n",
    "a link twice": f"{LINK} <{LINK}>\n",
    "a link and its quotation": f"{LINK}\n> {LINK}\n",
    "a link with shortened text": f'<p><a href="{LINK}"><b>{LINK[:190]}...</b></a></p>',
    "a mail's source": quopri.encodestring(LINK.encode()),
    "a redirect": f"https://example.org/url?q={quote(LINK, safe='')}&sa=D",
    "encoded twice": LINK.replace("%", "%25"),
    "quoted and wrapped": broken(LINK, before="> "),
    "a link's address and text": f'<p><a href="{html.escape(LINK)}">{html.escape(LINK)}</a></p>',
    "a frame": f"<html><iframe src='{html.escape(LINK)}'></iframe></html>",
    "a text box": f"<html><textarea>{BOARD}</textarea></html>",
    "an attribute": f'<div data-lin="{BOARD.replace("|", "&#124;")}"></div>',
    "a script": f'<html><script>var lin = "{BOARD}"; show(lin);</script></html>',
    "lines of a page": f"<body>{BOARD.replace('mb|1N', '<br>mb|1N')}</body>",
    "mail": mail(f"Look:\n{LINK}\n", cte="quoted-printable"),
    "mail in base 64": mail(BOARD, cte="base64"),
    "mail in two forms": mail(LINK, page=f'<a href="{LINK}">Movie</a>'),
    "mail with only a page's link": mail("Movie", page=f'<a href="{LINK}">Movie</a>'),
    "an attachment": mail("Attached.", attached=BOARD),
}


@pytest.mark.parametrize("form", FORMS)
def test_one_board_in_any_wrapping(tmp_path, form):
    records = read(tmp_path, FORMS[form])
    assert records.select(SAID).rows() == [RIGHT]
    assert kinds(records) == [[]]


@pytest.mark.parametrize("text", [BOARD, LINK])
@pytest.mark.parametrize("before", ["", "> "])
def test_lines_broken_at_any_width(tmp_path, text, before):
    files = {width: tmp_path / f"{width}.txt" for width in range(60, 81)}
    for width, path in files.items():
        path.write_text(broken(text, width, before))
    records = pbntools.read(files.values())
    assert records.select(SAID[2:]).rows() == [RIGHT[2:]] * len(files)


@pytest.mark.parametrize(
    ("name", "auctions", "declarers"),
    [
        ("myhands-page.html", ["1NT Pass 3NT Pass Pass Pass"], ["N"]),
        ("quoted-min.lin", ["1NT Pass 3NT Pass Pass Pass"], ["S"]),
        ("lin-undo-bid.lin", ["1S Pass 4S Pass Pass Pass"], ["S"]),
        ("lin-question-mark.lin", ["1S Pass 2S Pass Pass Pass"], ["S"]),
    ],
)
def test_files_from_the_field(fixtures, name, auctions, declarers):
    records = pbntools.read(fixtures / "field" / name)
    assert (records["auction"].to_list(), records["declarer"].to_list()) == (auctions, declarers)
    assert kinds(records) == [[]]


def test_wrapped_links_are_the_whole_links(fixtures):
    wrapped = pbntools.read(fixtures / "field" / "wrapped-links.txt")
    assert wrapped.drop(PLACE).equals(pbntools.read(fixtures / "lin" / "links.txt").drop(PLACE))
    assert wrapped["line"].to_list() == [2, 5, 8]


def test_what_was_taken_back_is_gone_with_its_explanation(tmp_path):
    calls = "mb|1C|an|strong|mb|p|ub|2|mb|1Np3N|an|to play|mb|ppp|"
    records = read(tmp_path, f"{HANDS}{calls}pc|S3|pc|SA|up|2|pc|DTD3|")
    assert records.select("auction", "lead").row(0) == ("1NT Pass 3NT Pass Pass Pass", "DT")
    tags = [(tag["name"], tag["value"], tag["text"]) for tag in records["tags"][0]]
    assert tags[1:] == [("Note", "1:to play", None), ("Play", "W", "DT D3 - -\n*")]


def test_taking_back_an_unknown_number_of_calls_is_an_error(tmp_path):
    assert kinds(read(tmp_path, f"{HANDS}mb|1S|ub||mb|1N|mb|ppp|")) == [["bad-auction"]]


def test_a_board_that_yields_nothing_says_so(tmp_path):
    assert kinds(read(tmp_path, "pn|a,b,c,d|md|1SAKQ,,,|")) == [["empty-record"]]


@pytest.mark.calibration
def test_blocks_may_end_anywhere(fixtures, tmp_path, monkeypatch):
    text = (fixtures / "lin" / "match.lin").read_text() + f"{BOARD}\n" * 2
    whole = read(tmp_path, text)
    monkeypatch.setattr("pbntools.formats.input_file._SAMPLE_BYTES", 400)
    for size in random.Random(1).sample(range(20, 400), 8):
        monkeypatch.setattr(containers, "CHUNK_BYTES", size)
        monkeypatch.setattr(boards, "BLOCK_BYTES", size)
        assert read(tmp_path, text).equals(whole), size


def test_an_oversized_board_costs_only_itself(tmp_path):
    text = f"{BOARD}\n{BOARD}nt|{'x' * 20_000}|\n{BOARD}\n"
    with pytest.warns(pbntools.PbnToolsWarning, match="line 2.*max_record_mb"):
        assert read(tmp_path, text, max_record_mb=0.01)["line"].to_list() == [1, 3]


def test_written_lin_is_read_back(fixtures, tmp_path):
    records = pbntools.read(fixtures / "lin" / "match.lin", fixtures / "club.pbn")
    records = records.vstack(pbntools.bid(pbntools.simulate(3, seed=1), seed=1))
    pbntools.write(records, tmp_path / "out.lin")
    again = pbntools.read(tmp_path / "out.lin")
    kept = [*SAID, "auction_origin", "dealer", "vulnerable", "west", "declarer"]
    assert again.select(kept).equals(records.select(kept))
    for name in ("Auction", "Note", "Play"):
        ours, theirs = ([t for t in r["tags"][0] if t["name"] == name] for r in (again, records))
        assert ours == theirs != []


def test_endplay_reads_written_lin(fixtures, tmp_path):
    lin = pytest.importorskip("endplay.parsers.lin")
    records = pbntools.read(fixtures / "club.pbn").head(20)
    pbntools.write(records, tmp_path / "out.lin")
    theirs = lin.loads((tmp_path / "out.lin").read_text())
    assert [board.deal.to_pbn() for board in theirs] == records["deal"].to_list()
    assert [len(board.auction) for board in theirs] == [len(a.split()) for a in records["auction"]]


def test_a_name_cannot_add_keys_to_written_lin(tmp_path):
    records = read(tmp_path, BOARD)
    pbntools.write(records.with_columns(south=records["south"] + "|mb|7N|,x"), tmp_path / "o.lin")
    assert pbntools.read(tmp_path / "o.lin").select("west", "auction").row(0) == ("Birch", RIGHT[3])
