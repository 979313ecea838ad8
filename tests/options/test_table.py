"""The table of options is the one source of flags, keywords and the words in messages."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import pbntools
from pbntools.options.lookup import EVERY_OPTION, options_of
from pbntools.options.spelling import (
    FUNCTIONS,
    CommandLineSpelling,
    FormSpelling,
    PythonSpelling,
    command,
    command_words,
    option,
    spelled_by,
)
from pbntools.options.table import ReadOptions
from tests.surface import commands

COMMANDS = dict(commands())
PACKAGE = Path(pbntools.__file__).parent
BELOW_THE_FACES = [
    path for path in PACKAGE.rglob("*.py") if path.parent.name not in ("cli", "options")
]


@pytest.mark.parametrize("name", sorted(set(COMMANDS) - {"convert", "serve"}))
def test_each_option_of_a_command_is_a_keyword_of_its_function(name):
    keywords = inspect.signature(getattr(pbntools, FUNCTIONS.get(name, name))).parameters
    if name == "suit":  # With records, it has a function of its own.
        keywords = {**keywords, **inspect.signature(pbntools.suit_records).parameters}
    assert set(options_of(name)) - set(keywords) <= set(ReadOptions.__annotations__)


def test_rows_name_real_commands_and_none_has_two_rows_for_one_keyword():
    pairs = [(name, row.name) for row in EVERY_OPTION for name in row.commands.split()]
    assert {name for name, _ in pairs} == {name.split()[-1] for name in COMMANDS}
    assert len(pairs) == len(set(pairs))


def test_no_layer_below_the_faces_spells_a_flag():
    flags = {flag for row in EVERY_OPTION for flag in row.all_flags}
    spelled, named = [], set()
    for path in BELOW_THE_FACES:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and node not in docstrings:
                words = re.findall(r"(?<![\w\]-])--?[a-z][a-z-]*", str(node.value))
                spelled += [(path.name, word) for word in words if word in flags]
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "option":
                named.add(getattr(node.args[0], "value", None))
    assert spelled == []
    names = {name for name in named if isinstance(name, str)}
    assert len(names) > 30 and names <= {row.name for row in EVERY_OPTION}


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        (PythonSpelling(), "calls='1S AP', keep_suspect=True, pbntools.solve(table=True)"),
        (CommandLineSpelling(), "--calls \"1S AP\", --keep-suspect, 'pbntools solve --table'"),
        (
            FormSpelling({"calls": "Calls"}),
            "“Calls” (1S AP), --keep-suspect (on the command line), "
            "'pbntools solve --table' (on the command line)",
        ),
    ],
)
def test_each_face_has_its_own_words(spelling, expected):
    with spelled_by(spelling):
        said = option("calls", "1S AP"), option("keep_suspect"), command("solve", table=True)
    assert ", ".join(said) == expected


def test_one_mistake_is_told_in_each_faces_words(cli):
    with pytest.raises(pbntools.PbnToolsError, match="Say who: dealer='N'"):
        pbntools.locate(calls="1S AP")
    assert "Say who: --dealer N" in cli("locate", "--calls", "1S AP").err


def test_a_printed_command_parses_back_to_its_keywords():
    keywords = {"auction": "1NT-3NT", "n": 5, "at_call": 0, "hand": ["a b", "c"], "seed": None}
    words = command_words("simulate", **keywords, output="deals.pbn")
    parsed = COMMANDS["simulate"].make_context("simulate", words[1:]).params
    assert {name: parsed[name] for name in keywords} == keywords | {"hand": ("a b", "c")}
