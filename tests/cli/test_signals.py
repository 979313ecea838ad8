"""Any number of signals, at any moment, end a command cleanly. Each runs in its own process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pytest

import pbntools

ROOT = Path(__file__).parents[2]
IS_WINDOWS = os.name == "nt"
NAMES = ["SIGINT", "SIGBREAK"] if IS_WINDOWS else ["SIGINT", "SIGTERM", "SIGHUP"]
SIGNALS = [getattr(signal, name) for name in NAMES]
FOR_EVER = 120  # Seconds. A wait this long fails its test.

# `hang` stands for a long call of a library, which neither returns nor hears signals.
PRELUDE = f"""
import os, signal, sys, threading, time
sys.path.insert(0, {str(ROOT)!r})
if os.name != "nt":  # The tests themselves may be running under nohup.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

def hang(*_):
    open("../ready", "w").close()
    threading.Event().wait()
"""
# Windows has no way to send one process a Ctrl-C, so there it signals itself when told to.
# It peeks, because a read that waited on the pipe would hold up the loading of libraries.
RELAY = """
import msvcrt, _winapi

def relay():
    while True:
        if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0), 0)[0]:
            signal.raise_signal(os.read(0, 1)[0])
        time.sleep(0.001)

threading.Thread(target=relay, daemon=True).start()
"""
HANGING_SOLVER = """
from pbntools.solver import connect, executor
from tests.solver.fake import FakeSolver

class Hanging(FakeSolver):
    turns = iter([True])
    def best_tricks(self, state):
        return super().best_tricks(state) if next(self.turns, False) else hang()

connect.load_solver, executor.Executor.batch_size = Hanging, lambda *_, tables: 5
"""
SIMULATE = ("simulate", "-n", 999_999_999, "-o", "deals.pbn")


class Command:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder

    def wait_for(self, is_so):
        deadline = time.monotonic() + FOR_EVER
        while not is_so():
            assert self.process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)

    def wait_until_it_hangs(self):
        self.wait_for((self.folder.parent / "ready").exists)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def send(self, number):
        if IS_WINDOWS:
            self.process.stdin.write(bytes([number]))
        else:
            self.process.send_signal(number)

    def stop(self, signals):
        """Send the signals, and return what was printed, once it has ended as it should."""
        deadline = time.monotonic() + FOR_EVER
        for number in signals:
            try:
                self.send(number)
            except OSError:
                break
            time.sleep(0.002)
            if self.process.poll() is not None or time.monotonic() > deadline:
                break
        self.process.wait(FOR_EVER)
        out, err = self.process.stdout.read().decode(), self.process.stderr.read().decode()
        assert (self.process.returncode, "Traceback" in err) == (130, False), err
        return out, err


@pytest.fixture
def started(tmp_path):
    (folder := tmp_path / "work").mkdir()

    @contextmanager
    def start(*arguments, after=""):
        code = PRELUDE + (RELAY if IS_WINDOWS else "") + after
        code += "\nfrom pbntools.__main__ import main; main()"
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-c", code, *map(str, arguments)]
        with subprocess.Popen(command, cwd=folder, bufsize=0, **pipes) as process:
            try:
                yield Command(process, folder)
            finally:
                process.kill()

    return start


@pytest.mark.parametrize("number", SIGNALS, ids=NAMES)
def test_a_signal_leaves_the_old_file_and_no_draft(started, tmp_path, number):
    (old := tmp_path / "work" / "deals.pbn").write_bytes(b"old")
    with started(*SIMULATE) as command:
        command.wait_for(lambda: len(command.files()) == 2)
        _, err = command.stop([number])
    assert "Interrupted." in err
    assert (command.files(), old.read_bytes()) == (["deals.pbn"], b"old")


def test_a_flood_of_signals_does_no_more_than_one(started):
    with started(*SIMULATE) as command:
        command.wait_for(command.files)
        command.stop(cycle(SIGNALS))
    assert command.files() == []


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_a_signal_while_the_program_is_loading(started, module):
    slow_import = f"""
class Slow:
    def find_spec(self, name, *_):
        if name == {module!r}:
            hang()
sys.meta_path.insert(0, Slow())
"""
    with started(*SIMULATE, after=slow_import) as command:
        command.wait_until_it_hangs()
        assert command.stop(cycle(SIGNALS))[1].split() == ["Interrupted."]


def test_a_call_that_hears_nothing_is_cut_short_and_its_draft_is_deleted(started):
    deaf = "from pbntools.dealing.sampler import Sampler; Sampler.as_boards = hang"
    with started(*SIMULATE, after=deaf) as command:
        command.wait_until_it_hangs()
        assert command.files()
        command.stop([signal.SIGINT])
    assert command.files() == []


def test_what_was_solved_stays_in_the_checkpoint(started, tmp_path):
    pbntools.write(pbntools.simulate(30, seed=1), source := tmp_path / "in.pbn")
    saved = tmp_path / "work" / "out.pbn.checkpoint"
    arguments = ("solve", source, "--contract", "4S:S", "-o", "out.pbn")
    with started(*arguments, after=HANGING_SOLVER) as command:
        command.wait_for(lambda: saved.exists() and saved.read_bytes().count(b";") == 5)
        command.stop(cycle(SIGNALS))
    assert (command.files(), saved.read_bytes().count(b";")) == ([saved.name], 5)


def test_more_signals_do_not_spoil_a_partial_answer(started):
    arguments = ("lead", "--hand", "west AJT32.JT832.32.2", "--contract", "3NT:S", "-n", 500)
    with started(*arguments, after=HANGING_SOLVER) as command:
        command.wait_until_it_hangs()
        out, err = command.stop(cycle(SIGNALS))
    assert "The figures are those of 40 deals." in err
    assert "♠A" in out


def test_signals_while_dds_is_at_work_do_not_crash_it(started, tmp_path):
    pytest.importorskip("endplay")
    pbntools.write(pbntools.simulate(2000, seed=1), source := tmp_path / "in.pbn")
    with started("solve", source, "--table", "-o", "out.pbn") as command:
        command.wait_for(command.files)
        command.stop(cycle(SIGNALS))
    assert command.files() == ["out.pbn.checkpoint"]


@pytest.mark.skipif(IS_WINDOWS, reason="Windows has no SIGHUP")
def test_a_hang_up_tidies_up_though_nothing_can_be_printed(started):
    with started(*SIMULATE) as command:
        command.wait_for(command.files)
        command.process.stderr.close()
        command.send(signal.SIGHUP)
        assert (command.process.wait(FOR_EVER), command.files()) == (130, [])


@pytest.mark.skipif(IS_WINDOWS, reason="Windows has no SIGHUP")
def test_under_nohup_a_hang_up_is_ignored(started):
    nohup = "signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    with started("convert", "-", "-o", "out.pbn", after=nohup) as command:
        # This is more than a pipe holds, so the command is reading by the time it is written.
        command.process.stdin.write((ROOT / "fixtures" / "club.pbn").read_bytes())
        command.send(signal.SIGHUP)
        command.process.stdin.close()
        assert (command.process.wait(FOR_EVER), command.files()) == (0, ["out.pbn"])
