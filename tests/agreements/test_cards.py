"""Cards as people write them, seen through `explain` and `check`."""

import re
import zipfile

import pytest

import pbntools
from pbntools.agreements.card_lines import NAMES, SHIPPED

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

CARD = """\
1NT = 12-14 HCP; balanced
  2C = Stayman -- 11+ HCP
    2D = 3- H; 3- S
  2D = 5+ H
2D = Weak two -- 6 D; 5-10 HCP
"""
STAYMAN = ["12-14 HCP, balanced", "11+ HCP", "0-3 ♥, 0-3 ♠"]


@pytest.fixture
def card(tmp_path):
    def write(text, name="card.bml"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def said(system, calls, **options):
    """Return the meanings that come from a card."""
    frame = pbntools.explain(dealer="N", calls=calls, system=system, **options)
    return frame.filter(origin="card")["meaning"].to_list()


def problems(path):
    return pbntools.check(path).select("line", "kind").rows()


@pytest.mark.parametrize(
    "text",
    [
        CARD,
        CARD.lower(),
        CARD.replace("\n", "\r\n").encode("utf-16"),
        CARD.replace("-14", "–14").replace(" -- ", " – ").encode("cp1252"),
        CARD.replace("  ", "\t"),
        CARD.replace("\n", "\n\n"),
        CARD.replace(" = ", ": "),
        CARD.replace(" = ", "   "),
        CARD.replace("2C", "2♣").replace("2D", "2!d").replace("1NT", "1N"),
        "#+TITLE: Ours\n* Openings\n1NT is our favourite bid,\nas all know.\n\n// A remark\n"
        + CARD,
        "1NT = 12-14; bal\n\n1NT-\n2C = 11+ HCP\n\n1NT - 2C\n  2D = 3- H; 3- S\n",
        "1NT = 12-14; bal\n1NT-2C = 11+ HCP\n1NT-(P)-2C-(P)-2D = 3- H;\n    3- S\n",
        "1NT = 12-14; bal\n1NT-P-2C = 11+ HCP\n\n1NT-P-2C-P-\n2D = 3- H; 3- S\n",
        "#CUT no\n2\\S = 3- H; 3- S\n#ENDCUT\n1NT = 12-14 bal\n  2C = 11+\n    #PASTE no \\S=D\n",
    ],
)
def test_a_card_reads_the_same_however_it_is_saved(card, text):
    assert said(card(text), "P 1NT P 2C P 2D") == STAYMAN


def test_letters_and_the_opponents_calls(card):
    text = "1M = 5+ M\n  2M = 3+ M\n  (X)\n    2oM = 6+ oM\n  1step = 9+ HCP\n\n(1X)-\n2X = 1- X\n"
    assert said(card(text), "1S P 2S") == ["5+ ♠", "3+ ♠"]
    assert said(card(text), "1H X 2S") == ["5+ ♥", "6+ ♠"]
    assert said(card(text), "1H P 1S") == ["5+ ♥", "9+ HCP"]
    assert said(card(text), "1H 1S 2H") == ["5+ ♥"]
    assert said(card(text), "1D 2D") == ["0-1 ♦"]


def test_a_named_suit_outranks_a_letter_and_does_not_take_its_replies(card):
    path = card("2X = 6 X; 5-10\n  2NT = 15+ HCP\n2C = 22+ HCP\n")
    assert said(path, "2C P 2NT") == ["22+ HCP"]
    assert said(path, "2H P 2NT") == ["6 ♥, 5-10 HCP", "15+ HCP"]


def test_seat_and_vulnerability(card):
    path = card("1NT = 10-12\n\n#VUL Y0\n1NT = 15-17\n\n#VUL 00\n#SEAT 4\n1NT = 13-15\n")
    assert said(path, "1NT", vulnerable="EW") == ["10-12 HCP"]
    assert said(path, "P 1NT", vulnerable="EW") == ["15-17 HCP"]
    assert said(path, "P P P 1NT") == ["13-15 HCP"]


def test_each_side_has_its_own_card():
    assert said("acol", "P 1NT", opponents="precision") == ["13-15 HCP, balanced"]
    assert said("acol", "P 1NT", opponents="precision", hand="east AQ7.KJ53.K842.83") == [
        "12-14 HCP, balanced"
    ]


def test_a_card_that_starts_from_ours_keeps_only_the_replies_that_still_serve(card):
    path = card("#INCLUDE standard\n1NT = 12-14; bal\n  2H = 5+ H; to play\n2C = 6+ C; 11-15\n")
    assert said(path, "1NT P 2NT")[1].startswith("11-12 HCP")
    assert said(path, "1D P 1S P 1NT")[2].startswith("15-17 HCP")
    assert said(path, "1NT P 2H P 2S") == ["12-14 HCP, balanced", "5+ ♥, to play"]
    assert said(path, "2C P 2D P 2NT P 3D") == ["6+ ♣, 11-15 HCP"]


@pytest.mark.parametrize(
    ("calls", "trumps"),
    [
        ("1S P 4NT", "♠"),
        ("1H P 3S P 4NT", "♥"),
        ("1S P 2C P 2H P 4NT", "♥"),
        ("1H P 3H P 3S P 4C P 4NT", "♥"),
        ("1S 2H 3H P 4NT", "♠"),
        ("1C 1H 1S P 3S P 4NT", "♠"),
        ("1D P 3D P 4NT", "♦"),
        ("1NT P 4D P 4H P 4NT", "♥"),
        ("1NT P 4NT", None),
        ("1NT P 2C P 2H P 4NT", None),
        ("1D P 3D P 3NT P 4NT", None),
        ("1D 4S 4NT", None),
    ],
)
def test_key_cards_are_for_the_suit_in_view(calls, trumps):
    last = pbntools.explain(dealer="N", calls=f"{calls} P 5C", system="standard")["meaning"][-1]
    assert next(iter(re.findall("key cards for (.)", last)), None) == trumps


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("8NT = 12-14", "'8NT' is not a call"),
        ("  2Q = 5+ H", "'2Q' is not a call"),
        ("2NT = {hcp(hand) >}", "Expected a number"),
        ("2NT = {hcp(north) > 3}", "only of the caller's cards"),
        ("2NT = {__import__('os')}", "Unknown word"),
        ("2NT = {hcp(hand) > 3", "brace has no partner"),
        ("2NT = " + "x" * 3000, "more than 2,000 characters"),
        ("1C" + "-P" * 50 + " = 5+ H", "at most 40 calls"),
        ("INCLUDE acol", "with the # in front"),
        ("#SEAT 5", "#SEAT takes"),
        ("#PASTE nothing", "after a #COPY"),
        ("#CUT open", "never ends"),
        ("#INCLUDES acol", "is unknown"),
        ("#INCLUDE absent.bml", "There is no file"),
        ("#INCLUDE card.bml", "includes itself"),
        ("#INCLUDE ../outside.bml", "outside the card's own folder"),
        ("#INCLUDE /etc/hostname", "outside the card's own folder"),
        ("#INCLUDE parts\\..\\..\\outside.bml", "outside the card's own folder"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_gets_its_file_and_line(card, line, message):
    card(CARD, "outside.bml")
    path = card(CARD + line + "\n", "own/card.bml")
    with pytest.raises(pbntools.SourceError, match=f"^card.bml, line 6: .*{re.escape(message)}"):
        said(path, "1NT")
    assert (6, "bad-card") in problems(path)


def test_an_included_file_names_itself_and_a_link_cannot_lead_out(card, tmp_path):
    card("\n1Q = 3+ C\n", "parts/minors.bml")
    with pytest.raises(pbntools.SourceError, match=r"^parts/minors.bml, line 2"):
        said(card("#INCLUDE parts/minors.bml\n"), "1C")
    path = card("#INCLUDE link.bml\n", "own/card.bml")
    try:
        (tmp_path / "own" / "link.bml").symlink_to(card(CARD, "outside.bml"))
    except OSError:
        pytest.skip("This system makes no links.")
    with pytest.raises(pbntools.SourceError, match="outside the card's own folder"):
        said(path, "1NT")


def test_a_card_past_a_limit_is_refused(card):
    doubling = "".join(f"#CUT p{n + 1}\n#PASTE p{n}\n#PASTE p{n}\n#ENDCUT\n" for n in range(60))
    for text in ("-" * 1_100_000, f"#CUT p0\n1C = 3+ C\n#ENDCUT\n{doubling}"):
        with pytest.raises(pbntools.SourceError, match="larger than 1,000,000 bytes"):
            said(card(text), "1NT")
    with pytest.raises(pbntools.SourceError, match="under 10,000 rows"):
        said(card("1C = 3+ C\n" * 10_001), "1NT")
    for depth in range(12):
        card(f"#INCLUDE {depth + 1}.bml\n", f"{depth}.bml")
    with pytest.raises(pbntools.SourceError, match="more than 10 deep"):
        said(card("#INCLUDE 0.bml\n"), "1NT")


def test_what_is_no_card_is_refused(card, fixtures):
    with pytest.raises(pbntools.SourceError, match="is a zip"):
        said(fixtures / "study.zip", "1NT")
    with pytest.raises(pbntools.SourceError, match="gives no call a meaning"):
        said(card("We play a weak notrump.\n"), "1NT")
    with pytest.raises(pbntools.UsageError, match=r"acol, precision, any, .* no 'acoll'"):
        said("acoll", "1NT")


def test_check_lists_each_kind_of_problem_by_line(card):
    text = (
        "1NT = 15-17; bal\n  2C = asks nicely\n    2NT = 18+ HCP\n  1S = 5+ S\n"
        "2NT = 17-19; bal\n1NT = 12-14\n1H = 5+ H; 11-21\n1S = 5+ S; 11-21\n"
    )
    expected = [(2, "not-understood"), (3, "never-made"), (4, "never-made"), (5, "overlap")]
    assert problems(card(text)) == problems(card(text, "notes.txt")) == [*expected, (6, "repeated")]


def test_check_lists_a_pass_of_a_forcing_bid(card):
    assert problems(card("1C = 16+ HCP; forcing\n  P = 0-2 HCP\n")) == [(2, "never-made")]


def test_check_finds_cards_in_a_zip_beside_records(card, fixtures, tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "club.zip", "w") as members:
        members.writestr("notes/main.bml", "#INCLUDE more.bml\n")
        members.writestr("notes/more.bml", "1NT = strongish\n")
        members.write(fixtures / "cases" / "duplicate-card.pbn", "deals.pbn")
    found = set(pbntools.check(archive).select("file", "kind").rows())
    assert {("notes/more.bml", "not-understood"), ("deals.pbn", "bad-deal")} <= found


@pytest.mark.parametrize("name", NAMES)
def test_all_of_our_own_cards_is_understood(name):
    kinds = set(pbntools.check(SHIPPED / f"{name}.bml")["kind"])
    assert kinds <= {"overlap", "never-made"}


def test_real_notes_have_no_mistake_and_can_be_played(archives, card, tmp_path):
    assert set(pbntools.check(archives / "systems.zip")["severity"]) == {"warning"}
    with zipfile.ZipFile(archives / "systems.zip") as members:
        members.extractall(tmp_path)
    path = card("".join(f"#INCLUDE common/{f.name}\n" for f in sorted(tmp_path.glob("common/*"))))
    assert said(path, "1C P 1NT") == ["8-10 HCP, balanced, 0-3 ♠, 0-3 ♥"]
    assert pbntools.bid(pbntools.simulate(200, seed=1), system=path)["contract"].null_count() == 0
