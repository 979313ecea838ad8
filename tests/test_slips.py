"""Slips that any command or function can be given: a huge number, capitals, a misspelt keyword."""

import pytest

import pbntools
from pbntools.options.lookup import options_of
from tests.surface import CLUB, commands

HUGE = 10**20 - 1
HANDS = ["--hand", "south AJ965.K4.A83.Q72", "--hand", "north KT72.A53.KJ4.J83"]
BID = ["--dealer", "E", "--calls", "2H 2S P 4S AP"]
ARGUMENTS = {
    "locate": [*HANDS, *BID],
    "explain": BID,
    "lead": ["--hand", "west AJ965.K4.A83.Q72", *BID],
    "advise": [*HANDS, *BID, "--play", "H9"],
    "compare": ["4S:S", *HANDS],
    "suit": ["S", *HANDS, *BID],
    "simulate": ["-n", 1, "-o", "out.pbn"],
    "lesson": ["-a", "1NT", "-o", "out.pbn"],
    "dealer": ["-"],
    "odds split": [5],
    "odds table": ["hcp"],
    "odds event": ["hcp(south) > 5"],
    "odds luck": [1, 2],
    "odds openings": [],
    "serve": [CLUB, "--no-browser"],
    **{name: [CLUB, "-o", "out.pbn"] for name in ("convert", "bid", "play", "solve", "train")},
}
NUMBERS = [
    (name, option.opts[0], option.nargs)
    for name, command in commands()
    for option in command.params
    if (row := options_of(name).get(option.name))
    and row.takes in ("whole number", "two numbers")
    and option.name != "seed"  # A seed may be of any size.
    and (option.name != "max_depth" or name == "convert")  # It is idle where nothing is read.
    and (option.name not in ("record", "at_call") or name != "compare")  # Those need a source.
]


def test_the_options_are_found():
    assert {("locate", "-n", 1), ("suit", "-n", 1), ("show", "-n", 1)} <= set(NUMBERS)


@pytest.mark.parametrize(("name", "flag", "count"), NUMBERS)
def test_a_huge_number_is_refused(cli, tmp_path, monkeypatch, name, flag, count):
    monkeypatch.chdir(tmp_path)
    done = cli(*name.split(), *ARGUMENTS.get(name, [CLUB]), flag, *[HUGE] * count, stdin=b"1")
    assert done.status == 2
    assert done.err.splitlines()[-1].startswith("Error: ")


def test_a_number_too_large_to_print():
    with pytest.raises(pbntools.UsageError, match="not so large a number"):
        pbntools.simulate(10**5000)


@pytest.mark.parametrize(
    "options",
    [
        {"system": "any", "auction": "1NT"},
        {"aggression": "never", "auction": "1NT"},
        {"vulnerable": "both"},
    ],
)
def test_python_takes_a_choice_in_any_case_as_the_command_line_does(options):
    name, choice = next(iter(options.items()))
    usual, capitals = (
        pbntools.simulate(2, seed=1, **options | {name: text}) for text in (choice, choice.title())
    )
    assert capitals.equals(usual)


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda: pbntools.splits(simulate=1, auction="1NT"), "auctions"),
        (lambda: pbntools.locate(hands="south AKQ"), "hand"),
        (lambda: pbntools.read(CLUB, score_table=True), "score_tables"),
    ],
)
def test_a_misspelt_keyword_gets_a_hint(call, meant):
    with pytest.raises(pbntools.UsageError, match=f"Did you mean '{meant}'"):
        call()


def test_each_kind_of_error_can_be_caught_by_its_public_name(tmp_path):
    with pytest.raises(pbntools.SourceError):
        pbntools.read(tmp_path / "none.pbn")
    with pytest.raises(pbntools.OutputError):
        pbntools.write(pbntools.read(CLUB), CLUB / "within-a-file.pbn")
    with pytest.raises(pbntools.RefusalError):
        pbntools.simulate(1, where="hcp(south) == 38")
