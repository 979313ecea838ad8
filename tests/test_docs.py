"""The manual's examples run, and it leaves out no command, option, function or column."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import pbntools
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA
from pbntools.formats.problems import SEVERITY
from tests.surface import commands

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


COMMANDS = dict(commands())


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize("page", [page for page in PAGES if fenced(page, "console")])
def test_commands_print_what_the_page_shows(page, cli, scratch):
    if re.search(r"\$ pbntools (solve|lead|compare|lesson)", text(page)):
        pytest.importorskip("endplay")
    for block in fenced(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            program, *arguments = shlex.split(command)
            assert program == "pbntools"
            finished = cli(*arguments)
            assert finished.status == 0 or "Error: " in example, f"{command}\n{finished.err}"
            # The two streams may be interleaved, but each keeps its order.
            streams = [" ".join(stream.split()) for stream in (finished.out, finished.err)]
            for line in (" ".join(line.split()) for line in shown if line.strip() != "..."):
                which = next((n for n, rest in enumerate(streams) if line in rest), None)
                assert which is not None, f"{command}\n{line}\n{finished.out}{finished.err}"
                streams[which] = streams[which][streams[which].index(line) + len(line) :]


@pytest.mark.parametrize("page", [page for page in PAGES if fenced(page, "pycon")])
def test_python_examples(page, scratch):
    if re.search(r"endplay|\.lead\(|\.compare\(", "".join(fenced(page, "pycon"))):
        pytest.importorskip("endplay")
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(fenced(page, "pycon")), {}, page, page, 0
    )
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("name", [name for name in pbntools.__all__ if name.islower()])
def test_docstring_examples(name, scratch):
    if name in ("solve", "lead", "compare") or name.endswith("endplay"):
        pytest.importorskip("endplay")
    [examples] = doctest.DocTestFinder().find(getattr(pbntools, name))
    assert examples.examples
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed


def test_the_readmes_first_command_writes_kidds_study(cli, scratch):
    first = re.search(r"^python scripts/run.py pbntools (.*)", text("README.md"), re.MULTILINE)[1]
    assert cli(*first.split()).status == 0
    page = re.sub("<[^>]*>", "", Path(first.split()[-1]).read_text(encoding="utf-8"))
    for auction in ("1♥–2♥–4♥", "1♠–2♠–4♠", "1♣–1♥–2♥–4♥", "1♦–1♠–2♠–4♠", "1♣–1♦–1♠–4♠", "Random"):
        assert auction in page.replace("\ufe0e", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_in_the_reference(name):
    shared, _, _ = text("commands.md").partition("\n## `")
    section = re.search(
        rf"^## `{name}[ `].*?(?=^## |\Z)", text("commands.md"), re.DOTALL | re.MULTILINE
    )
    assert section
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option):
            assert any(re.search(rf"[` ]{flag}[` ]", shared + section[0]) for flag in option.opts)
    assert f"pbntools {name} " in COMMANDS[name].help


def test_every_public_name_is_in_the_reference():
    for name in pbntools.__all__:
        assert getattr(pbntools, name).__doc__
        assert re.search(rf"`(pbntools\.)?{name}[`(]", text("commands.md")), name


def test_every_column_and_kind_of_problem_is_described():
    for name in {*SCHEMA, *SEVERITY} - set(HOLDING_COLUMNS):
        assert f"`{name}`" in text("files.md")
    for kind, severity in SEVERITY.items():
        assert re.search(rf"`{kind}`[^|]*\| {severity} ", text("files.md"))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_the_readme_leads_here(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text(page)):
        assert (PAGES[page].parent / target).exists(), target
    assert page == "README.md" or f"docs/{page}" in text("README.md")
