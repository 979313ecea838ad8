"""The manual's examples are true, and it leaves out no command, option, function or column.

A `console` block holds commands, each after `$ ` and followed by what it prints, with `...` for
whatever is left out (it may begin at any line). The commands of one page run in order, in one
folder. A file that one of them writes must be read by a later one, or the page must quote it in a
comment that readers do not see:

    <!-- report.html says: some words of the file -->

A `pycon` block is a doctest. An `sh` block is only for commands that a test cannot run.
"""

import contextlib
import doctest
import html
import io
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import click
import pytest

import pbntools
from pbntools.cli.main import run
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA
from pbntools.formats.problems import SEVERITY
from tests.surface import commands

ROOT = Path(__file__).parent.parent
PAGES = [
    path.relative_to(ROOT).as_posix()
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
]
COMMANDS = dict(commands())
NEEDS_ENDPLAY = re.compile(
    r"pbntools[ .](solve|lead|compare|review|to_endplay|from_endplay)|--makes"
)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def fenced(markdown, language):
    return re.findall(rf"^```{language}\n(.*?)^```", markdown, re.DOTALL | re.MULTILINE)


def pages_with(language):
    return [page for page in PAGES if fenced(text(page), language)]


@dataclass
class Example:
    words: list[str]
    shown: str


def console_examples(markdown):
    examples = []
    for block in fenced(markdown, "console"):
        assert block.startswith("$ "), block
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            examples.append(Example(shlex.split(command), shown))
    return examples


def as_on_a_terminal(arguments):
    """Run a command, and return its exit status and its two streams in the order printed."""
    screen = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with contextlib.redirect_stdout(screen), contextlib.redirect_stderr(screen):
        status = run(arguments)
    return status, screen.buffer.getvalue().decode()


def words_of(path):
    """Return what a reader sees of a file, on one line."""
    content = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        content = html.unescape(re.sub("<[^>]*>", "", content)).replace("\ufe0e", "")
    return " ".join(content.split())


def check_console_examples(markdown):
    """Run a page's commands in the working folder, and hold them to what the page says."""
    unread = set()
    for example in console_examples(markdown):
        command = shlex.join(example.words)
        assert example.words[0] == "pbntools"
        # A count of the records that were read says nothing of what the command did with them.
        answer = re.sub(r"^Read [\d,]+ .*", "", example.shown, flags=re.MULTILINE)
        assert re.search(r"\w", answer), f"{command}\nshows nothing to check"

        files_before = set(Path().iterdir())
        status, printed = as_on_a_terminal(example.words[1:])
        assert (status != 0) == ("Error: " in example.shown), f"{command}\n{printed}"
        leeway = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        agrees = doctest.OutputChecker().check_output(f"...{example.shown}", printed, leeway)
        assert agrees, f"{command}\nis shown to print:\n{example.shown}\nbut prints:\n{printed}"
        unread -= set(map(Path, example.words))
        unread |= set(Path().iterdir()) - files_before

    for name, quotation in re.findall(r"<!-- (\S+) says: (.*?) -->", markdown):
        assert quotation in words_of(Path(name)), f"{name} does not say: {quotation}"
        unread.discard(Path(name))
    assert not unread, f"nothing checks the files {sorted(map(str, unread))}"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    # Wine lacks the function by which Windows copies a file with its dates.
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures", copy_function=shutil.copy)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.docs
@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_the_page_shows(page, scratch):
    if NEEDS_ENDPLAY.search("".join(fenced(text(page), "console"))):
        pytest.importorskip("endplay")
    check_console_examples(text(page))


@pytest.mark.parametrize(
    ("example", "comment", "complaint"),
    [
        ("odds split 5", "", "shows nothing to check"),
        ("odds split 5\n...", "", "shows nothing to check"),
        ("auctions fixtures/club.pbn\nRead 384 records from 1 file.\n...", "", "shows nothing"),
        ("odds split 5\n...\n3-2 68.83% 78/115\n...", "", "but prints"),
        ("odds split 5\n3-2 67.83% 78/115\n5-0 3.91% 9/230\n...", "", "but prints"),
        ("odds split 50\n...5...", "", "Error: "),
        ("odds split 5 -o a.html\nWrote a.html.", "", "nothing checks the files"),
        ("odds split 5 -o a.html\nWrote a.html.", "<!-- a.html says: 68.83% -->", "does not say"),
    ],
)
def test_an_example_that_is_wrong_or_proves_nothing_fails(example, comment, complaint, scratch):
    with pytest.raises(AssertionError, match=complaint):
        check_console_examples(f"```console\n$ pbntools {example}\n```\n{comment}")


@pytest.mark.docs
@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page, scratch):
    source = "\n".join(fenced(text(page), "pycon"))
    if NEEDS_ENDPLAY.search(source):
        pytest.importorskip("endplay")
    examples = doctest.DocTestParser().get_doctest(source, {}, page, page, 0)
    assert any(example.want for example in examples.examples)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed


@pytest.mark.docs
@pytest.mark.parametrize("name", [name for name in pbntools.__all__ if name.islower()])
def test_docstring_examples(name, scratch):
    if NEEDS_ENDPLAY.search(f"pbntools.{name}"):
        pytest.importorskip("endplay")
    [examples] = doctest.DocTestFinder().find(getattr(pbntools, name))
    assert examples.examples
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed


@pytest.mark.docs
def test_the_readmes_first_command_writes_kidds_study(scratch):
    first = re.search(r"^python scripts/run.py pbntools (.*)", text("README.md"), re.MULTILINE)[1]
    assert run(first.split()) == 0
    page = words_of(Path(first.split()[-1]))
    for auction in ("1♥–2♥–4♥", "1♠–2♠–4♠", "1♣–1♥–2♥–4♥", "1♦–1♠–2♠–4♠", "1♣–1♦–1♠–4♠", "Random"):
        assert auction in page


@pytest.mark.parametrize("page", pages_with("sh"))
def test_commands_are_left_unrun_only_if_they_need_a_server_or_an_archive(page):
    for line in re.findall(r"^pbntools .*", "".join(fenced(text(page), "sh")), re.MULTILINE):
        reads_an_archive = re.search(r"(?<!-o) [\w-]+\.zip\b", line)
        assert reads_an_archive or re.search(r" serve\b| --cluster ", line), line


@pytest.mark.parametrize("page", PAGES)
def test_commands_that_are_not_run_have_only_real_flags(page):
    in_sentences = re.findall("`pbntools ([a-z][^`]*)`", text(page))
    in_blocks = re.findall("^pbntools (.*)", "".join(fenced(text(page), "sh")), re.MULTILINE)
    for line in in_sentences + in_blocks:
        name = next((name for name in COMMANDS if f"{line} ".startswith(f"{name} ")), None)
        assert name, line
        options = COMMANDS[name].params
        flags = {"--help", *(flag for each in options for flag in each.opts + each.secondary_opts)}
        assert {word for word in shlex.split(line) if re.match("--?[a-z]", word)} <= flags, line


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_in_the_reference(name):
    reference = text("docs/reference/commands.md")
    shared, _, _ = reference.partition("\n### `")
    section = re.search(rf"^### `{name}[ `].*?(?=^##|\Z)", reference, re.DOTALL | re.MULTILINE)
    assert section
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option):
            assert any(re.search(rf"[` ]{flag}[` ]", shared + section[0]) for flag in option.opts)
    assert f"pbntools {name} " in COMMANDS[name].help


def test_every_public_name_is_in_the_reference():
    for name in pbntools.__all__:
        assert getattr(pbntools, name).__doc__
        assert re.search(rf"`(pbntools\.)?{name}[`(]", text("docs/reference/python.md")), name


def test_every_column_and_kind_of_problem_is_described():
    reference = text("docs/reference/files.md")
    for name in {*SCHEMA, *SEVERITY} - set(HOLDING_COLUMNS):
        assert f"`{name}`" in reference
    for kind, severity in SEVERITY.items():
        assert re.search(rf"`{kind}`[^|]*\| {severity} ", reference)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_the_readme_leads_here(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.*)", text(target).lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{file}#{anchor}"
    assert page == "README.md" or f"({page})" in text("README.md")
