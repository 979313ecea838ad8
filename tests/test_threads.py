"""Every public function gives the same answer from many threads at once as it does alone."""

import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import pytest

import pbntools
from pbntools.core.notes import Notes, remark, warn

ROOT = Path(__file__).parent.parent
CLUB = ROOT / "fixtures" / "club.pbn"
LEADER = {"hand": "west AJT32.JT832.32.2", "dealer": "S", "calls": "1NT P 3NT AP"}


def calls(folder):
    records, lazy = pbntools.read(CLUB), pbntools.scan(CLUB)
    played = pbntools.read(CLUB.with_name("teams.pbn"))

    def own(suffix):
        return folder / f"{threading.get_ident()}{suffix}"

    def written(suffix):
        pbntools.write(records, own(suffix))
        return own(suffix).read_bytes()

    found = {
        "read": lambda: pbntools.read(CLUB),
        "scan": lambda: lazy.select("deal").collect(),
        "write": lambda: [written(suffix) for suffix in (".pbn", ".parquet", ".csv")],
        "matches": lambda: records.filter(pbntools.matches("1M-...")),
        "where": lambda: lazy.filter(pbntools.where("hcp(opener) > 15")).collect(),
        "splits": lambda: pbntools.splits(records, auctions="1NT-3NT", simulate=99, seed=1),
        "auctions": lambda: pbntools.auctions(records, auction="1m-...", depth=2),
        "results": lambda: pbntools.results(records, by="pair"),
        "rank": lambda: pbntools.rank(pbntools.read(CLUB.with_name("clubs"))),
        "show": lambda: pbntools.show(records, n=3),
        "cards": lambda: pbntools.cards(played, by="action"),
        "suit_records": lambda: pbntools.suit_records("AJx", "xx", played),
        "check": lambda: pbntools.check(records),
        "fairness": lambda: pbntools.fairness(records),
        "split_odds": lambda: pbntools.split_odds(cards="Qxx"),
        "distribution": lambda: pbntools.distribution("fit", records),
        "chance": lambda: pbntools.chance("rnd(9) < hcp(north)", n=999, seed=1),
        "openings": lambda: pbntools.openings(records, threshold=2),
        "luck": lambda: pbntools.luck(3, 9, chance=0.5),
        "locate": lambda: pbntools.locate(**LEADER, n=500, seed=1),
        "position": lambda: repr(pbntools.position(records, record=1, seat="S", at_call=2)),
        "suit_play": lambda: pbntools.suit_play("J4", "KT86"),
        "run_dealer": lambda: pbntools.run_dealer("produce 9 hcp(south) > 9", seed=1),
        "lesson": lambda: pbntools.lesson("hcp(south) > 9", seat="round", seed=1),
        "simulate": lambda: pbntools.simulate(50, auction="1H-...", seed=1),
        "bid": lambda: pbntools.bid(pbntools.simulate(20, seed=1), seed=1),
        "train": lambda: pbntools.train(records, output=own(".npz"), epochs=1),
        "to_html": lambda: pbntools.to_html(pbntools.splits(records, auctions="all")),
        "explain": lambda: pbntools.explain(**LEADER, system="precision"),
    }
    if find_spec("endplay"):
        easy = pbntools.simulate(2, where="spades(north) >= 10", seed=1)
        found |= {
            "solve": lambda: [pbntools.solve(records.head(4)), pbntools.solve(easy, table=True)],
            "cards": lambda: pbntools.cards(played.head(4), by="side", solve=True, fresh=True),
            "lead": lambda: pbntools.lead(**LEADER, n=2, seed=1),
            "advise": lambda: pbntools.advise(played, record=1, after=31, seed=1),
            "play": lambda: pbntools.play(played.head(1), after=28, seed=1),
            "review": lambda: pbntools.review(played, player="Alder", board=2),
            "compare": lambda: pbntools.compare(["2S:W", "2H:W"], **LEADER, n=2, seed=1),
            "to_endplay": lambda: [str(board.deal) for board in pbntools.to_endplay(easy)],
            "from_endplay": lambda: pbntools.from_endplay(pbntools.to_endplay(easy)),
        }
    return found


def plain(answer):
    if isinstance(answer, list):
        return [plain(part) for part in answer]
    return answer.to_dicts() if isinstance(answer, pl.DataFrame) else answer


def compare(folder, only):
    warnings.simplefilter("ignore")
    functions = calls(Path(folder))
    functions = {name: functions[name] for name in only or functions}
    names = [name for name in functions for _ in range(4)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda name: functions[name](), names))
    alone = {name: plain(function()) for name, function in functions.items()}
    for name, answer in zip(names, together, strict=True):
        assert plain(answer) == alone[name], name


def test_every_public_function_is_tried(tmp_path):
    pytest.importorskip("endplay")
    assert set(calls(tmp_path)) == {name for name in pbntools.__all__ if name.islower()}


# A user's matrix library has threads of its own. They crawl on a busy machine, so they are tried
# only on some functions that multiply matrices.
@pytest.mark.calibration
@pytest.mark.parametrize(("matrix_threads", "only"), [("1", None), ("2", ["bid", "simulate"])])
def test_many_threads_get_the_answers_that_one_does(tmp_path, matrix_threads, only):
    """In a process of its own, so that imports and caches start cold, and a crash only fails."""
    code = f"from tests.test_threads import compare; compare({str(tmp_path)!r}, {only})"
    command = [sys.executable, "-c", code]
    env = os.environ | {"OPENBLAS_NUM_THREADS": matrix_threads}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_each_thread_keeps_its_own_notes():
    both_inside = threading.Barrier(2)

    def run(name):
        with Notes() as notes:
            both_inside.wait()
            warn(name)
            remark(name)
            both_inside.wait()
        return notes.warnings, notes.remarks

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, "ab")) == [(["a"], ["a"]), (["b"], ["b"])]
