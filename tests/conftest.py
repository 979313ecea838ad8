"""Fixtures that serve all the tests, and the marks that say what each test needs."""

import hashlib
import io
import os
import shutil
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from pbntools.cli.main import run
from pbntools.solver import dds_threads

ROOT = Path(__file__).parent.parent

# A test that uses one of these fixtures, even through another fixture, gets the mark beside it.
MARK_OF_FIXTURE = {"archives": "archives", "chromium": "browser", "dask": "cluster"}
NEEDS = {*MARK_OF_FIXTURE.values(), "calibration", "docs"}

# The commands do the same. Idle threads of the matrix library spin, and slow the other workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark each test by the fixtures that it uses, and as quick if it needs nothing special."""
    for item in items:
        for fixture in MARK_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARK_OF_FIXTURE[fixture])
        if NEEDS.isdisjoint(mark.name for mark in item.iter_markers()):
            item.add_marker("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Start no workers for tests that are named by file, so that `-s` and `--pdb` work on them."""
    paths = [argument.partition("::")[0] for argument in config.args]
    return 0 if all(path.endswith(".py") for path in paths) else None


@pytest.fixture(autouse=True, scope="session")
def _own_library(tmp_path_factory):
    """Keep every explorer away from the user's library."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PBNTOOLS_LIBRARY", str(tmp_path_factory.getbasetemp() / "no library"))
        yield


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, request, monkeypatch):
    """Keep each test's solved plays apart from the user's, and from those of other tests."""
    name = hashlib.sha256(request.node.nodeid.encode()).hexdigest()[:16]
    monkeypatch.setenv("PBNTOOLS_CACHE", str(tmp_path_factory.getbasetemp() / "caches" / name))


@pytest.fixture(autouse=True)
def _repeatable_luck(request, monkeypatch):
    """Let what is dealt with no seed differ from call to call, but not from run to run."""
    import numpy as np  # It must load after OPENBLAS_NUM_THREADS is set.

    seeded, luck = np.random.default_rng, np.random.SeedSequence([*request.node.nodeid.encode()])
    monkeypatch.setattr(
        np.random,
        "default_rng",
        lambda seed=None: seeded(luck.spawn(1)[0] if seed is None else seed),
    )


@pytest.fixture(autouse=True)
def _idle_solver():
    """Wait for the boards that stopped jobs leave in DDS, since the next test may call endplay."""
    yield
    if dds_threads._threads.cache_info().currsize:
        all_free = threading.Barrier(dds_threads.thread_count(), timeout=120)
        dds_threads.on_all_cores(lambda *_: all_free.wait(), range(all_free.parties))


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process: `cli("odds", "split", 5).out`."""

    def invoke(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = run([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def archives():
    """The folder of real archives, which are not ours to ship."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real archives are not on this machine")
    return folder


@pytest.fixture(scope="session")
def chromium():
    """The path of the browser."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not installed")
    return path
