"""What conditions add to `dealer`'s: roles, points, unknown values, and mistakes pointed out."""

import warnings

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbntools
from pbntools.bridge.cards import holding
from pbntools.core.errors import PbnToolsWarning, UsageError
from pbntools.core.records import complete
from pbntools.core.schema import SCHEMA
from tests.invented import from_deals

# An invented deal. HCP: North 15, East 8, South 11, West 6.
HANDS = "AKQ2.K3.QJT.5432 J9876.AQJ.98765. T.T98765.AK.AT98 543.42.432.KQJ76"
DEAL = np.array([[[holding(s) for s in hand.split(".")] for hand in HANDS.split()]], np.uint16)
RECORD = from_deals(DEAL)
NO_DEAL = complete(1, SCHEMA, {})


def meets(condition, records=RECORD):
    return records.select(pbntools.where(condition)).to_series().to_list()


@pytest.mark.parametrize(
    "condition",
    [
        "points(north) == 16 and points(east) == 11 and points(south) == 14 and points(west) == 7",
        "points(east, clubs) == 3 and points(south, diamonds) == 8",
        "HCP(North) ≥ 15 AND Shape(NORTH, 42X4)",
        "hascard(north, SA) and hascard(north, as) and hascard(north, 10D) and hascard(west, ♣K)",
        "-hcp(north) == -15 and - -2 == 2",
        "mine = hcp(north); mine == 15;",
        "points = 3 condition points(north) == 16 and points == 3",
        "pointcount 1 condition hcp(north) == 1 and points(north) == 16",
        "hcp(north) * 2000000000 * 1000 / 1000 / 2000000000 == 15",
        "hcp(north) * hcp(north) * hcp(north) * 10 == 33750",
        "0 - 127 - 1 - hcp(east) == -136",
        "2",
    ],
)
def test_true_of_a_deal_worked_out_by_hand(condition):
    assert meets(condition) == [True]


def test_roles_follow_each_records_auction():
    records = pl.concat([RECORD] * 5).with_columns(
        opener=pl.Series(["N", "E", "S", "W", None]), declarer=pl.Series(["S", "E", None, "N", "W"])
    )
    holders = {"opener": 0, "rho": 1, "responder": 2, "lho": 3}
    for role, row in holders.items():
        assert meets(f"hcp({role}) == 15", records) == [i == row for i in range(4)] + [None]
    assert meets("shape(declarer, 1624)", records) == [True, False, None, False, False]
    assert meets("hascard(dummy, AH)", records) == [False, False, None, False, True]


@pytest.mark.parametrize(
    ("condition", "answer"),
    [
        ("hcp(north) == 0", None),
        ("not (hcp(north) > 10)", None),
        ("spades(north) < 2", None),
        ("shape(north, xxxx)", None),
        ("cccc(north) < 100", None),
        ("rnd(2) < 5", None),
        ("hcp(north) > 10 and 1", None),
        ("hcp(north) > 10 and 0", False),
        ("hcp(north) > 10 or 0", None),
        ("1 or hcp(north) > 10", True),
        ("hcp(north) ? 1 : 0", None),
        ("1 ? hcp(north) : 1", None),
        ("0 ? hcp(north) : 1", True),
    ],
)
def test_unknown_is_null_unless_it_cannot_matter(condition, answer):
    assert meets(condition, NO_DEAL) == [answer]
    assert meets(condition, pl.concat([RECORD, NO_DEAL]))[1] is answer


def test_what_has_no_value_is_null():
    assert meets("10 / clubs(east) >= 0") == meets("10 % clubs(east) >= 0") == [None]
    assert meets("score(nv, x3N, hcp(north)) > 0") == [None]
    assert meets("clubs(east) == 0 or 10 / clubs(east) > 1") == [True]


def test_tricks_come_from_the_double_dummy_table():
    table = [*range(10), 10, 11, 12, 13, None, 1, 2, 3, 4, 5]
    records = pl.concat([RECORD] * 2).with_columns(
        dd_table=pl.Series([table, None], dtype=SCHEMA["dd_table"]), declarer=pl.lit("E")
    )
    assert meets("tricks(north, notrumps) == 4 and trick(south, club) == 13", records) == [
        True,
        None,
    ]
    assert meets("tricks(declarer, hearts) == 6 and tricks(dummy, spades) == 1", records)[0]
    assert meets("tricks(south, notrumps) >= 0", records) == [None, None]


def test_rnd_is_fixed_by_the_deal_and_each_is_its_own():
    records = pbntools.simulate(4000, seed=1)
    assert meets("rnd(4) == 0", records) == meets("rnd(4) == 0", records.reverse())[::-1]
    assert np.mean(meets("rnd(4) == rnd(4)", records)) == pytest.approx(0.25, abs=0.03)


def test_it_is_an_ordinary_expression():
    records = pl.concat([RECORD, NO_DEAL, RECORD])
    strong = pbntools.where("hcp(north) > 14")
    assert records.lazy().filter(strong).collect().height == 2
    assert records.filter(~strong).height == records.clear().filter(strong).height == 0
    assert records.filter(pbntools.where("1")).height == 3
    assert pbntools.where("spades(east) > 4").meta.root_names() == ["east_spades"]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("hcp(^nort) > 1", "Did you mean north?"),
        ("^hpc(north) > 1", "Unknown word 'hpc'"),
        ("^contrls(north) > 1", "Did you mean controls?"),
        ("hcp(north) ^= 15", "Compare with =="),
        ("hcp(north) ^=> 15", "Compare with =="),
        ("hcp(north) >^", "the condition ends"),
        ("hcp(north^", "Expected ')'"),
        ("hcp ^north", "Expected '('"),
        ("^(hcp(north) > 1", "never closed"),
        ("hcp(north) > 1^)", "No bracket is open"),
        ("hcp(north) > 1 ^hcp(south) > 1", "Join conditions"),
        ("hcp(north) > 1 ^& hcp(south) > 1", "'and'"),
        ("cccc(north) > 12^.5", "hundredths"),
        ("^north > 1", "needs a function"),
        ("hcp(north, ^trumps)", "Expected a suit"),
        ("quality(north^)", "quality(north, spades)"),
        ("shape(north, ^4444)", "16 cards"),
        ("shape(north, 4333 + ^4332)", "12 cards"),
        ("shape(north, ^balanced)", "Expected a shape"),
        ("hascard(north, ^1S)", "Expected a card"),
        ("score(vul, ^3N, 9)", "x3N"),
        ("1 ? 2^", "Expected ':'"),
        ("(1 ? 2^) : 3", "Expected ':'"),
        ("1 ^: 2", "no '?'"),
        ("1 ^/* open", "never ends"),
        ("1 > ^99999999999", "too large"),
        ("999999999 * 999999999 ^* 999999999", "too large"),
        ("^hcp = 3", "word of the language"),
        ("a = 1 ^a = 2", "already defined"),
        ("a = 1^", "no condition"),
        ("^", "no condition"),
        ("^produce 10", "Use `n` for the number of deals"),
        ("^'hcp(north)", "double quotes"),
        ("^__import__('os')", "Unknown word"),
    ],
)
def test_a_mistake_gets_a_caret(marked, words):
    text = marked.replace("^", "")
    with pytest.raises(UsageError) as raised:
        pbntools.where(text)
    message, line, caret = str(raised.value).split("\n")
    assert words in message
    assert (line, caret) == (f"  {text}", "  " + " " * marked.index("^") + "^")


def test_a_mistake_in_a_long_script_shows_its_own_surroundings():
    with pytest.raises(UsageError) as raised:
        pbntools.where("a = 1\n" + "a +\t" * 100 + "oops" + " + a" * 100)
    message, line, caret = str(raised.value).split("\n")
    assert message.startswith("Line 2, column 401:") and len(line) <= 80
    assert line[caret.index("^") :].startswith("oops")


@pytest.mark.parametrize(
    ("condition", "cure"),
    [
        ("15 <= hcp(north) <= 17", "For a range"),
        ("not hcp(north) > 20", "To deny the comparison"),
        ("altcount 2 1 1 condition pt0(north) > 1", "changes pt2"),
    ],
)
def test_what_dealer_accepts_but_was_seldom_meant_gets_a_warning(condition, cure):
    with pytest.warns(PbnToolsWarning, match=cure):
        pbntools.where(condition)


@pytest.mark.filterwarnings("error")
def test_brackets_say_that_it_was_meant():
    assert meets("(15 <= hcp(north)) <= 17 and (not hcp(north)) < 20") == [True]


@pytest.mark.parametrize(
    ("before", "after"), [("(", ")"), ("not ", ""), ("- ", ""), ("imps(", ")"), ("0 ? 0 : ", "")]
)
def test_nesting_is_limited_and_the_limit_can_be_raised(before, after, monkeypatch):
    def nested(depth):
        return before * depth + "0" + after * depth

    assert meets(nested(100)) == [False]
    for depth in (101, 1_000_000):
        with pytest.raises(UsageError, match=r"more than 100 deep.*PBNTOOLS_MAX_NESTING"):
            pbntools.where(nested(depth))
    monkeypatch.setenv("PBNTOOLS_MAX_NESTING", "3000")
    assert meets(nested(3000)) == [False]


def test_length_is_not_nesting_and_a_definition_is_worked_out_once():
    assert meets(" + ".join(["aces(south)"] * 3000) + " == 6000") == [True]
    doubling = "".join(f"a{i + 1} = a{i} + a{i}\n" for i in range(50))
    assert meets(f"a0 = aces(south)\n{doubling} a50 / a49 == 2") == [True]


WORDS = (
    "( ) , ? : + - * / % < == = ! ; and or not /* */ // # \n . ♠ ² ٣ \x1b "
    "hcp( shape( hascard( imps( rnd( score( tricks( north lho spades hcp(east) "
    "any 4333 5xxx QS 10 0 7 vul x3N a condition pointcount altcount"
)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=9))
def test_any_text_gives_an_answer_or_our_own_error(words):
    with warnings.catch_warnings(action="ignore", category=PbnToolsWarning):
        try:
            assert meets(" ".join(words))[0] in (True, False, None)
        except UsageError as error:
            assert str(error).endswith("^") and "\x1b" not in str(error)
