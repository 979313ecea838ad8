import sys
from importlib import import_module

import pytest
from benchmarks.harness import Setup
from held_out import ARCHIVES

from tests.conftest import Finished


@pytest.fixture
def script(capsys, monkeypatch):
    """Run one of `scripts/` in this process: `script("fuzz", "--runs", 9).out`."""

    def invoke(name, *arguments):
        monkeypatch.setattr(sys, "argv", [f"{name}.py", *map(str, arguments)])
        status = import_module(name).main()
        return Finished(status or 0, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def small_archives(archives, tmp_path_factory):
    """A folder with every 500th file of each archive that the model learned from."""
    setup = Setup(tmp_path_factory.mktemp("archives"), scale=1 / 500)
    [folder] = {setup.archive(name).parent for name in ARCHIVES}
    return folder


@pytest.fixture(scope="session")
def table_rows():
    """Return the cells of the Markdown table in some text, less its heading."""

    def rows(text):
        return [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| ")][1:]

    return rows
