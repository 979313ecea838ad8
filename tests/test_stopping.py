"""Long work stops when its notes say so, as the explorer's do, and leaves the solver free."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import pbntools
from pbntools.commands.compare import compare
from pbntools.commands.dealer import run_dealer
from pbntools.commands.lead import lead
from pbntools.commands.lesson import lesson
from pbntools.commands.solve import solve
from pbntools.core.notes import LeftBehind, Notes, check_stop
from pbntools.core.records import collect
from pbntools.core.stoppable import StoppablePool, off_thread
from pbntools.solver import connect
from tests.solver.fake import FakeSolver

LEADER = {"hand": "west AJT32.JT832.32.2", "contract": "3NT:S"}
FOR_EVER = 120  # Seconds. A wait this long fails its test.


class Stopped(BaseException):
    pass


class StoppableNotes(Notes):
    is_stopped = False

    def show_warning(self, text):
        pass

    def check_stop(self):
        if self.is_stopped:
            raise Stopped


def run(notes, work, **options):
    with notes:
        return work(**options)


@pytest.fixture
def held_dds(monkeypatch):
    """DDS, with each board held at its start until `go` is set."""
    _dds = pytest.importorskip("endplay")._dds

    class Held:
        def __init__(self):
            self.go, self.started, self.boards = threading.Event(), threading.Semaphore(0), 0

    held, real = Held(), _dds.SolveBoard

    def solve_board(*board):
        held.boards += 1
        held.started.release()
        assert held.go.wait(FOR_EVER)
        return real(*board)

    monkeypatch.setattr(_dds, "SolveBoard", solve_board)
    yield held
    held.go.set()


def test_stopped_jobs_end_while_the_solver_is_busy_and_start_no_more_boards(held_dds):
    from pbntools.solver.dds_threads import thread_count

    jobs = [StoppableNotes() for _ in range(4)]
    with ThreadPoolExecutor(len(jobs)) as pool:
        leads = [pool.submit(run, job, lead, **LEADER, n=5000) for job in jobs]
        for _ in range(in_hand := min(thread_count(), 40)):
            assert held_dds.started.acquire(timeout=FOR_EVER)
        for job in jobs:
            job.is_stopped = True
        assert all(isinstance(one.exception(FOR_EVER), Stopped) for one in leads)
    held_dds.go.set()
    # This waits behind anything that the stopped jobs left in the queue.
    lead(hand="west AKQJT98765432...", contract="1NT:S", n=1)
    assert in_hand + 1 <= held_dds.boards <= thread_count() + 1


@pytest.mark.parametrize(
    "work",
    [
        lambda: lead(**LEADER),
        lambda: compare(["3NT:S", "4S:S"], hand="south AQ542.KJ87.32.AK"),
        lambda: solve(pbntools.simulate(9), contract="3NT:S"),
        lambda: collect(lesson("hcp(south) > 9", contract="1S:S", makes=True)),
        lambda: collect(run_dealer("produce 9 condition tricks(south, spades) > 6")),
    ],
    ids=["lead", "compare", "solve", "lesson", "dealer"],
)
def test_a_solver_that_hangs_is_left_behind(work, monkeypatch):
    notes, go, returned = StoppableNotes(), threading.Event(), []

    class Hanging(FakeSolver):
        def best_tricks(self, state):
            notes.is_stopped = True
            returned.append(go.wait(FOR_EVER))

    monkeypatch.setattr(connect, "load_solver", Hanging)
    with pytest.raises(Stopped):
        run(notes, work)
    assert not returned
    go.set()


def test_work_that_is_left_behind_ends_at_its_next_check_however_deep_it_is():
    started, go, ends = threading.Event(), threading.Event(), []

    def inner():
        started.set()
        assert go.wait(FOR_EVER)
        check_stop()

    def outer():
        with StoppablePool(1) as pool:
            ends.append(pool.submit(inner).exception(FOR_EVER))

    with StoppablePool(1) as pool:
        running, waiting = pool.submit(outer), pool.submit(outer)
        assert started.wait(FOR_EVER)
    go.set()
    running.result(FOR_EVER)
    assert waiting.cancelled()
    assert [type(end) for end in ends] == [LeftBehind]


def test_a_call_off_the_thread_gives_its_result_or_its_error():
    assert off_thread(lambda: 7) == 7
    with pytest.raises(ZeroDivisionError):
        off_thread(lambda: 1 / 0)
