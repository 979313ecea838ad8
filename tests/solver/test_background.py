"""Batches in a process of low priority."""

import os
import subprocess
import sys
import time

import pytest

from pbntools.core.errors import RefusalError, UsageError
from pbntools.solver.background import in_background

pytest.importorskip("endplay")


def _square(_, number):
    if number < 0:
        raise UsageError("It is negative.")
    time.sleep(0.2 / (number + 1))
    return number**2, os.getpid(), os.nice(0) if os.name != "nt" else 19


def _die(*_):
    os._exit(1)


def test_results_come_in_order_from_another_process_of_low_priority():
    kept = []
    with in_background() as executor:
        results = list(executor.map(_square, range(6), kept.append))
    assert [square for square, *_ in results] == [0, 1, 4, 9, 16, 25]
    assert sorted(kept) == results
    [(pid, niceness)] = {tuple(rest) for _, *rest in results}
    assert pid != os.getpid() and niceness == 19


def test_a_refusal_is_passed_on_and_a_death_is_told():
    with in_background() as executor:
        with pytest.raises(UsageError, match="negative"):
            list(executor.map(_square, [-1]))
        with pytest.raises(RefusalError, match="cut short"):
            list(executor.map(_die, [1]))


def test_the_worker_ends_when_its_parent_is_killed():
    psutil = pytest.importorskip("psutil")
    program = (
        "import operator, time\nfrom pbntools.solver.background import in_background\n"
        "with in_background() as executor:\n"
        "    print(list(executor.map(operator.is_, [1])), flush=True)\n    time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"[False]"
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert workers and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
