"""On a real cluster, started on the loopback address with the manual's commands."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import pbntools
from pbntools.analysis.review.judge import Judge
from pbntools.commands.lead import lead
from pbntools.core.errors import RefusalError
from pbntools.core.notes import Notes
from pbntools.solver import cluster, dds
from pbntools.solver.cluster_watch import WORKER_OPTIONS

distributed = pytest.importorskip("distributed")
pytest.importorskip("endplay")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
# Deals this shapely are quick to solve.
LEAD = {"hand": "west KQJT92.A2.432.32", "contract": "4H:S", "where": "hearts(south) >= 7"}


@pytest.fixture(scope="module")
def dask():
    """Run a `dask` command for the length of a `with` block."""

    @contextmanager
    def started(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()

    return started


def worker(dask, address, name, options=WORKER_OPTIONS):
    return dask("worker", address, *options.split(), "--no-nanny", "--name", name)


class Told(Notes):
    """The notes of a run on a thread, which a test can read and stop."""

    is_stopped = False

    def show_warning(self, text):
        pass

    def check_stop(self):
        if self.is_stopped:
            raise KeyboardInterrupt

    def has(self, words):
        return any(words in text for text in self.warnings)


@contextmanager
def leading(address, n):
    """Yield the notes and the future of a `lead` on the cluster, and stop it at the end."""

    def run():
        with told:
            return lead(**LEAD, n=n, seed=1, cluster=address)

    told = Told()
    with ThreadPoolExecutor(1) as thread:
        try:
            yield told, thread.submit(run)
        finally:
            told.is_stopped = True


def until(ask):
    deadline = time.monotonic() + 120
    while not (answer := ask()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return answer


@contextmanager
def scheduler(dask, folder):
    file = folder / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file) as process:
        address = json.loads(until(lambda: file.exists() and file.read_text()))["address"]
        yield process, address


@pytest.fixture(scope="module")
def running(dask, tmp_path_factory):
    """The address of a cluster, a client of it, and its two workers by name."""
    with ExitStack() as stack:
        _, address = stack.enter_context(scheduler(dask, tmp_path_factory.mktemp("cluster")))
        workers = {
            name: stack.enter_context(worker(dask, address, name)) for name in ("one", "two")
        }
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, client, workers


def test_plays_cost_the_same(running, fixtures, monkeypatch):
    records = pbntools.read(fixtures / "teams.pbn").head(6)
    here = pbntools.cards(records, solve=True)
    monkeypatch.setattr(dds, "_deals", None)  # So that none is solved here.
    assert pbntools.cards(records, solve=True, fresh=True, cluster=running[0]).equals(here)


def test_a_review_is_the_same(running, fixtures, monkeypatch, tmp_path):
    records = pbntools.read(fixtures / "teams.pbn").head(1)
    here = pbntools.review(records, seat="EW", checkpoint=tmp_path / "here")
    monkeypatch.setattr(Judge, "judgements", None)  # So that none is judged here.
    assert pbntools.review(records, seat="EW", cluster=running[0]).equals(here)


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_the_answer_for_a_seed_is_the_same(running, fixtures, monkeypatch):
    played = pbntools.read(fixtures / "teams.pbn").head(2)
    deals = pbntools.simulate(30, where="spades(north) >= 9", seed=1)
    choices = {"hand": "south AKQJT987.2.32.32", "dealer": "S", "vulnerable": "we"}

    def answers(**options):
        return [
            pbntools.solve(deals, contract="4S:N", **options),
            pbntools.lead(**LEAD, n=50, seed=1, **options),
            pbntools.compare(["4S", "7NTX:S"], **choices, seed=1, **options),
            pbntools.advise(played, record=1, after=9, n=50, seed=1, **options),
            pbntools.advise(played, record=1, after=31, seed=1, **options),
            pbntools.play(played, after=24, seed=1, **options),
        ]

    here = answers()
    monkeypatch.setattr(dds, "_solutions", None)  # So that none is solved here.
    for one, other in zip(here, answers(cluster=running[0]), strict=True):
        assert one.equals(other)


def test_the_manuals_worker_has_no_memory_limit(running):
    manual = Path(__file__).parents[2] / "docs" / "reference" / "double-dummy.md"
    assert f":8786 {WORKER_OPTIONS} " in manual.read_text(encoding="utf-8")
    workers = running[1].scheduler_info()["workers"].values()
    assert [bool(each["memory_limit"]) for each in workers] == [False, False]


def test_a_lost_worker_loses_no_result(running, monkeypatch, recwarn):
    address, client, workers = running
    monkeypatch.setattr(dds, "CONTRACTS_A_BATCH", 10)
    deals = pbntools.simulate(120, where="spades(north) >= 7", seed=2)
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(pbntools.solve, deals, contract="4S:N", cluster=address)
        busy = until(lambda: [where for where, tasks in client.processing().items() if tasks])[0]
        workers[client.scheduler_info()["workers"][busy]["name"]].kill()
        assert not solving.done()
        assert solving.result().equals(pbntools.solve(deals, contract="4S:N"))
    assert f"The worker at {busy} is gone." in "".join(str(each.message) for each in recwarn)


def test_a_paused_and_then_a_lost_worker_are_told_of_and_the_work_goes_on(dask, tmp_path):
    with scheduler(dask, tmp_path) as (_, address), ExitStack() as stack:
        starved = stack.enter_context(worker(dask, address, "one", "--memory-limit 10MB"))
        with distributed.Client(address, set_as_default=False) as client:
            until(
                lambda: [w for w in cluster._workers_of(client).values() if w["status"] == "paused"]
            )
        with leading(address, n=2) as (told, answer):
            until(lambda: told.has("near its memory limit. Start it again with --nthreads 1"))
            starved.kill()
            until(lambda: told.has("lost all its workers"))
            stack.enter_context(worker(dask, address, "two"))
            assert answer.result(120).frame.equals(pbntools.lead(**LEAD, n=2, seed=1))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal that freezes a process")
def test_a_frozen_worker_or_scheduler_is_told_of_and_does_not_hold_up_a_stop(
    dask, tmp_path, monkeypatch
):
    with scheduler(dask, tmp_path) as (process, address), worker(dask, address, "one") as asleep:
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
        asleep.send_signal(signal.SIGSTOP)
        monkeypatch.setattr(cluster, "PATIENCE", 1.5)
        with leading(address, n=2) as (told, answer):
            until(lambda: told.has("has gone silent"))
            process.send_signal(signal.SIGSTOP)
            until(lambda: told.has("scheduler does not answer"))
        assert isinstance(answer.exception(), KeyboardInterrupt)


def test_no_workers_and_a_lost_scheduler_each_get_one_line(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with scheduler(dask, tmp_path) as (process, address), ThreadPoolExecutor(1) as thread:
        with pytest.raises(RefusalError, match="Start one: dask worker tcp://127"):
            pbntools.lead(**LEAD, n=1, cluster=address)
        with worker(dask, address, "one"):
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(1, timeout=120)
                solving = thread.submit(pbntools.lead, **LEAD, n=5000, cluster=address)
                until(lambda: any(client.processing().values()))
            process.kill()
            with pytest.raises(RefusalError, match="The cluster failed"):
                solving.result()


def test_an_unreachable_scheduler_gets_one_line(cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.5)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = cli("compare", "1S:S", "2S:S", "--cluster", f"127.0.0.1:{unheard.getsockname()[1]}")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "No Dask scheduler answers" in done.err


def test_without_dask_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(RefusalError, match="pip install distributed"):
        pbntools.lead(**LEAD, cluster="tcp://127.0.0.1:1")
