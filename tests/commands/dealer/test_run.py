"""Scripts in our own formats, and the mistakes in them."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbntools
from pbntools.core.errors import PbnToolsError, RefusalError, SourceError, UsageError
from pbntools.query.script_parser import parse_script


@pytest.mark.filterwarnings("ignore:A predealt length")
def test_deals_fit_and_carry_the_scripts_dealer_and_vulnerability():
    script = """produce 30 dealer west vulnerable ns
        predeal south SAK, H2 spades(north) == 7 hearts(east)==0
        condition hcp(west) >= 12"""
    deals = pbntools.run_dealer(script, seed=1)
    assert deals["board"].to_list() == [str(board) for board in range(1, 31)]
    assert deals.select("dealer", "vulnerable").unique().rows() == [("W", "NS")]
    for deal in deals["deal"]:
        north, east, south, west = (hand.split(".") for hand in deal[2:].split())
        assert len(north[0]) == 7 and east[1] == "" and south[0][:2] == "AK" and "2" in south[1]
        assert sum("JQKA".find(card) + 1 for card in "".join(west)) >= 12
    assert deals.equals(pbntools.run_dealer(script, seed=1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ends(tmp_path, encoding, end):
    text = "# Leçon – 1\nproduce 3 // trois\nhcp(south) > 19\n"
    (path := tmp_path / "my lesson.dlr").write_bytes(text.replace("\n", end).encode(encoding))
    expected = pbntools.run_dealer("produce 3 hcp(south) > 19", seed=1)
    assert pbntools.run_dealer(str(path), seed=1).equals(expected)


@pytest.mark.parametrize("suffix", ["pbn", "lin", "csv", "parquet"])
def test_our_formats_hold_the_deals_that_it_prints(cli, fixtures, tmp_path, suffix):
    arguments = "dealer", fixtures / "raises.dlr", "--seed", 4
    (printed := tmp_path / "printed.txt").write_text(cli(*arguments).out)
    assert cli(*arguments, "-o", written := tmp_path / f"deals.{suffix}").status == 0
    assert pbntools.read(written)["deal"].to_list() == pbntools.read(printed)["deal"].to_list()
    assert pbntools.read(written).height == 8


def test_a_script_of_statistics_gives_those_unless_deals_are_asked_for(cli, tmp_path):
    script = b'produce 50 action average "<b>" hcp(north)'
    assert cli("dealer", "-", "--format", "csv", stdin=script).out.startswith("action,kind,")
    assert "&lt;b&gt;" in cli("dealer", "-", "--format", "html", stdin=script).out
    assert cli("dealer", "-", "-o", tmp_path / "a.pbn", stdin=script).status == 0
    assert pbntools.read(tmp_path / "a.pbn").height == 50
    assert cli("dealer", "-", "--exact", "-o", tmp_path / "b.pbn", stdin=script).status == 2


def test_exact_figures_are_the_published_ones():
    figures = pbntools.run_dealer(
        "spades(east) + spades(west) == 5 action "
        "frequency(spades(east), 2, 2), average spades(west),"
        "frequency(spades(east), 2, 3, spades(west), 2, 2)",
        exact=True,
    )
    assert set(figures["method"]) == {"exact"}
    assert figures.filter(action=1, value="2")["probability"].item() == pytest.approx(39 / 115)
    assert figures.filter(action=2)["mean"].item() == pytest.approx(2.5)
    both = figures.filter(action=3, value="3", second_value="2")
    assert both["probability"].item() == pytest.approx(39 / 115)
    opens = pbntools.run_dealer("hcp(north) >= 13", exact=True)
    assert opens["probability"].item() == pytest.approx(0.267903, abs=1e-6)


def test_what_cannot_be_counted_is_simulated_and_says_so():
    with pytest.warns(pbntools.PbnToolsWarning, match="simulated"):
        figures = pbntools.run_dealer(
            "produce 900 action average rnd(3), average 7", exact=True, seed=1
        )
    random, seven = figures.filter(kind="average").to_dicts()
    assert (random["method"], seven["method"]) == ("simulated", "exact")
    assert random["low"] < 1 < random["high"]


def test_a_value_that_is_unknown_is_left_out():
    with pytest.warns(pbntools.PbnToolsWarning, match="divides by zero"):
        figures = pbntools.run_dealer("produce 99 action average 6 / hascard(north, AS)")
    assert figures["mean"][1] == 6


def test_generate_limits_a_rare_condition_until_it_is_lifted():
    script = "generate 100000 produce 50 hcp(south) >= 26"  # 1 in 5,300.
    with pytest.warns(pbntools.PbnToolsWarning, match="generate=0"):
        assert 5 < pbntools.run_dealer(script, seed=1).height < 40
    assert pbntools.run_dealer(script, generate=0).height == 50


@pytest.mark.parametrize("script", ["hcp(north) > 37", "predeal north SA hascard(south, AS)", "0 "])
def test_an_impossible_condition_stops(script):
    with pytest.raises(RefusalError, match="impossible"):
        pbntools.run_dealer(script)


def test_a_run_without_a_deal_fails(cli):
    finished = cli("dealer", "-", stdin=b"generate 10 hcp(north) > 33")
    assert finished.status == 1 and "Produced 0 hands" in finished.out


def test_tricks_are_solved(cli):
    pytest.importorskip("endplay")
    from endplay.dds import calc_dd_table
    from endplay.types import Deal, Denom, Player

    script = b"produce 3 tricks(south, spades) >= 9 action printoneline(tricks(west, notrumps))"
    for line in cli("dealer", "-", "-v", "-s", 1, stdin=script).out.splitlines():
        *words, tricks = line.split()
        table = calc_dd_table(Deal("N:" + " ".join(words[1::2])))
        assert table[Denom.spades, Player.south] >= 9
        assert table[Denom.nt, Player.west] == int(tricks)


def test_a_second_condition_replaces_the_first_with_a_warning():
    with pytest.warns(pbntools.PbnToolsWarning, match="Line 2: .* replaces"):
        deals = pbntools.run_dealer("hcp(south) > 30\nhcp(south) < 2")
    assert deals.filter(pbntools.where("hcp(south) < 2")).height == 40


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('produce 3\n  title "x"', "Line 2, column 3: 'title' is from another dialect"),
        ("action printall, printns", "column 18: 'printns' is from another dialect"),
        ("action printall printpbn", "column 17: 'printpbn' is out of place"),
        ("1nt = 1", "cannot begin with a digit"),
        ("shape{south, 5M(332)}", "another dialect"),
        ("prodcue 3", "Did you mean produce"),
        ("x = 1 +\naction printall", "Line 2, column 1: Expected a number"),
        ("predeal north SA south SKA", "column 24: SA is predealt twice"),
        ("predeal north SAxx", "with no x"),
        ("predeal north SAKQJT98765432, H2", "more than 13"),
        ("dealer nort", "Did you mean north"),
        ("produce -1", "Expected a number of deals"),
        ("hcp(opener) > 3", "no auction or play"),
        ('action printes("a)', "never closed"),
        ("action frequency(hcp(north), 5, 1)", "lower bound comes first"),
        ("action frequency(hcp(north), 0, 2000000000)", "Narrow the bounds"),
        ('__import__("os").system("echo")', "Unknown word"),
    ],
)
def test_a_mistake_is_shown_at_its_line_and_column(script, message):
    with pytest.raises(UsageError, match=re.escape(message)) as refusal:
        parse_script(script)
    assert re.match(r"Line \d+, column \d+: .*\n.*\n *\^$", str(refusal.value))


def test_a_script_that_is_missing_empty_or_huge(tmp_path):
    for name, content, message in [("a", "", "empty"), ("b", "1 " * 500_000, "200,000 characters")]:
        (tmp_path / name).write_text(content)
        with pytest.raises(SourceError, match=message):
            pbntools.run_dealer(tmp_path / name)
    with pytest.raises(SourceError, match="Cannot read the script"):
        pbntools.run_dealer("no such.dlr")


WORDS = """generate produce dealer vulnerable predeal action condition pointcount altcount printall
    print printes printoneline average frequency north south ns SAK H2 spades hcp shape any 4333
    5xxx tricks rnd score imps x = == ( ( ) ) , , + - / ? : and not 0 1 40 99999999999 "a" " \\n
    /* */ #"""


@pytest.mark.calibration
@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
@settings(max_examples=400)
@given(st.data())
def test_a_damaged_script_is_read_or_refused(fixtures, data):
    words = re.findall(r"\w+|\s+|.", (fixtures / "raises.dlr").read_text())
    junk = st.sampled_from(["", *(f" {word} " for word in WORDS.split())]) | st.text(max_size=3)
    for place in data.draw(st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=4)):
        words[place] = data.draw(junk)
    with suppress(PbnToolsError):
        assert parse_script("".join(words)).predealt.shape == (4, 4)


def test_with_no_file_the_script_is_standard_input_and_p_0_says_nothing(cli):
    finished = cli("dealer", "-p", 0, stdin=b"produce 3 action printoneline")
    assert "Produced 3 hands" in finished.out


@pytest.mark.parametrize(
    ("script", "is_warned_of"),
    [
        ("r = rnd(2) r == r", True),
        ("r = rnd(2) s = r + 1 s == s", True),
        ("r = rnd(2) h = hcp(north) r == 0 and h > 3 and h < 20", False),
    ],
)
def test_a_draw_that_dealer_would_make_twice_is_warned_of(cli, script, is_warned_of):
    finished = cli("dealer", "-p", 1, stdin=script.encode())
    assert finished.status == 0 and ("afresh" in finished.err) == is_warned_of
