import itertools

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pbntools
from pbntools.core.errors import UsageError
from pbntools.core.records import collect
from pbntools.query.notation import as_pattern, nothing_matches
from pbntools.query.patterns import parse
from pbntools.query.selection import Selection
from tests.invented import bid

BIDS = [f"{level}{strain}" for level in range(1, 8) for strain in ("C", "D", "H", "S", "NT")]


def finished(calls):
    return f"{calls} P P P".replace("P", "Pass")


def fits(pattern, auction):
    frame = pl.DataFrame({"auction": [auction]}, schema={"auction": pl.String})
    return frame.select(pbntools.matches(pattern)).item()


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("1H-2H-4H", ["1H P 2H P 4H", "P P P 1H P 2H P 4H"], ["1H X 2H P 4H", "1H P 2H P 4H X"]),
        ("1H-2H", ["1H P 2H"], ["1H P 2H P 4H", "1H 2H", "1C P 1H P 2H"]),
        ("1♥–2♥\ufe0f–4♡", ["1H P 2H P 4H"], ["1S P 2S P 4S"]),
        (" 1h 2h  4h ", ["1H P 2H P 4H"], []),
        ("1n-3N", ["1NT P 3NT"], []),
        ("P-1S-2S", ["P P 1S P 2S", "P P P 1S P 2S"], ["1S P 2S", "P 1S P 2S"]),
        ("(P)-1S-2S", ["P 1S P 2S", "P P 1S P 2S"], ["1S P 2S"]),
        ("1M-2M-4M", ["1H P 2H P 4H", "1S P 2S P 4S"], ["1S P 2H P 4H", "1D P 2D P 4D"]),
        ("1m-1M-2M-4M", ["1C P 1H P 2H P 4H", "1D P 1S P 2S P 4S"], ["1C P 1H P 2H P 4S"]),
        ("1M-2OM", ["1S P 2H", "1H P 2S"], ["1H P 2H", "1H P 2C"]),
        ("1m-2om", ["1D P 2C", "1C P 2D"], ["1C P 2C"]),
        ("1x-1y-1z-...", ["1C P 1D P 1S", "1D P 1H P 1S P 4S"], ["1C P 1H P 1NT"]),
        ("1x-2y", ["1S P 2C"], ["1S P 2S", "1S P 2NT"]),
        ("1X-2x", ["1S P 2S"], ["1S P 2C"]),
        ("1C|1D-1S", ["1C P 1S", "1D P 1S"], ["1H P 1S"]),
        ("1C | 1D-(1H)|(X)-1S", ["1C 1H 1S", "1D X 1S"], ["1C P 1S"]),
        ("1S-*-4S", ["1S P 2NT P 4S"], ["1S P 4S", "1S P 2C P 2S P 4S"]),
        ("1S-*", ["1S", "1S P 2S"], ["1S X"]),
        ("1H-(X)-2H-(*)-4H", ["1H X 2H P 4H", "1H X 2H 3S 4H"], ["1H P 2H P 4H"]),
        ("1H(x)xx", ["1H X XX"], ["1H X"]),
        ("1H-(X)", ["1H X"], ["1H X XX"]),
        ("(1H)-1S-2S", ["1H 1S P 2S"], ["1H P 1S P 2S"]),
        ("(1H)-(2H)-X", ["1H P 2H X"], ["1H 2H X"]),
        ("1NT-...", ["1NT", "1NT P 2C P 2D P 3NT"], ["1NT X", "1NT P 3NT P P X", "1C P 1NT"]),
        ("1NT-(X)-…", ["1NT X", "1NT X P P XX"], ["1NT X 2C X", "1NT X P 2C"]),
        ("1NT-(...)", ["1NT", "1NT X 2C 3H"], ["1C 1NT"]),
        ("...", ["P 1C P 1H"], ["1C X", "P"]),
        ("Uncontested", ["P 1C", "1C P 1H"], ["1C X", "1C P 1H P P 1S", "P"]),
        ("contested", ["1C X", "P 1C P P 1S"], ["1C P 1H", "P"]),
        ("all", ["1C X", "1C"], ["P"]),
        ("Pass", ["P"], ["P 1C"]),
    ],
)
def test_what_a_pattern_matches(pattern, yes, no):
    assert [fits(pattern, finished(calls)) for calls in yes + no] == [True] * len(yes) + [
        False
    ] * len(no)


@pytest.mark.parametrize("pattern", ["1H", "1H-...", "1H-(...)", "all", "uncontested", "P"])
@pytest.mark.parametrize("auction", [None, "1H", "1H Pass Pass", "Pass Pass Pass"])
def test_an_absent_or_unfinished_auction_matches_nothing(pattern, auction):
    assert fits(pattern, auction) is False


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        ("1H-1C", "1C is not higher than 1H"),
        ("1M-1M", "1M is not higher"),
        ("1x-1y-1z-1C", "1C is not higher"),
        ("1H-2Q", "'2Q' is not a call"),
        ("8H", "8H is not a bid"),
        ("1H-X", "X has no bid of the other side"),
        ("1H-(XX)", r"\(XX\) has no double"),
        ("1H-P-2H-P-4H", "2H comes after the auction has ended"),
        ("P-P-P", "P comes after"),
        ("1H-(1S", "bracket"),
        ("1H-...-4H", "only come last"),
        ("1H--4H", "missing"),
        ("1H-", "ends in a hyphen"),
        ("1H-2oM", "no call has M"),
        ("", "no calls"),
        (5, "is text"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_fault(pattern, fault):
    with pytest.raises(UsageError, match=fault):
        pbntools.matches(pattern)


@given(st.text("1247HSMmoxXPNT-()|*. ♠\n", max_size=14))
def test_any_text_is_a_pattern_or_one_line_of_error(text):
    try:
        answer = fits(text, finished("1H P 2H"))
    except UsageError as error:
        assert "\n" not in str(error)
    else:
        assert answer == fits(parse(text).written, finished("1H P 2H"))


@st.composite
def legal_auctions(draw):
    calls = ["Pass"] * draw(st.integers(0, 3))
    for index in sorted(draw(st.sets(st.integers(0, 34), min_size=1, max_size=6))):
        doubles = draw(st.sampled_from(["", "X", "Pass Pass X", "X XX", "X Pass Pass XX"]))
        calls += [BIDS[index], *doubles.split(), *["Pass"] * draw(st.integers(0, 2))]
    while calls[-1] == "Pass":
        calls.pop()
    return " ".join([*calls, "Pass", "Pass", "Pass"])


@given(legal_auctions(), legal_auctions(), st.booleans())
def test_an_auction_written_as_a_pattern_matches_itself_alone(auction, other, we_open):
    def core(text):
        return list(itertools.dropwhile(lambda call: call == "Pass", text.split()))

    pattern = pl.select(as_pattern(pl.lit(auction), pl.lit(we_open))).item()
    assert pattern.startswith("(") != we_open
    assert fits(pattern, auction)
    assert fits(pattern, other) == (core(other) == core(auction))


def test_we_are_the_side_of_the_pattern():
    # North deals, so East opens the second auction.
    frame = bid(finished("1H 1S"), finished("P 1H 1S"), vulnerable="NS", board=["1", "2"])

    def boards(pattern, vulnerable):
        return collect(Selection.checked({"vulnerable": vulnerable}, pattern).apply(frame))[
            "board"
        ].to_list()

    assert boards("1H-(1S)", "we") == boards("(1H)-1S", "they") == ["1"]
    assert boards("contested", "we") == ["2"]
    assert boards(None, "we") == ["1", "2"]


def test_the_nearest_auctions_come_before_the_commonest():
    calls = ["1NT P 3NT", "P 1H P 2H P 3H", "1H P 2H P 3H", "1S P 2S P 4S", "1H P 2H"]
    counts = pl.DataFrame({"auction": map(finished, calls), "records": [900, 1, 2, 50, 7]})
    said = nothing_matches(parse("1H-2H-4H"), counts)
    assert said.endswith(": 1H-2H-3H (3), 1H-2H (7), 1S-2S-4S (50).")
