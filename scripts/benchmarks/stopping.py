"""This part sends Ctrl-C to each long command at several moments, and times how soon it ends."""

import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ROOT, Figure, Setup

MOMENTS = (0.2, 1, 3, 8)  # Seconds after the start.
LIMIT = 2
_NOTRUMP = "--dealer S --calls '1NT P 3NT AP'"
_BOTH_HANDS = "--hand 'south AJ4.KQ5.AT83.Q72' --hand 'north K93.J64.KJ95.K83'"
_MANY = 10**11
COMMANDS = {
    "splits": "{vugraph} -o out.html",
    "results": "{vugraph} --by player -o out.csv",
    "cards": "{vugraph} --solve --checkpoint plays.sqlite --by trick -o out.csv",
    "review": "{teams} --board 1-8 --seat all --checkpoint verdicts.sqlite -o out.html",
    "fairness": "{vugraph}",
    "check": "{vugraph}",
    "convert": "{vugraph} -o out.parquet",
    "bid": "{vugraph} -o out.pbn",
    "train": "{vugraph} -o out.npz",
    "solve": "{vugraph} --table --fresh -o out.pbn",
    "simulate": f"-n {_MANY} -a 1H-2H-4H -o out.zip",
    "lead": f"--hand 'west AJT32.JT832.32.2' {_NOTRUMP} -n 100000",
    "play": "{vugraph} -a 1NT-6NT -o out.pbn",
    "advise": f"{_BOTH_HANDS} {_NOTRUMP} --play S5 -n 100000",
    "compare": "3NT:S 6NT:S --hand 'south AJ4.KQ5.AT83.Q72' -n 100000",
    "locate": f"{_BOTH_HANDS} {_NOTRUMP} --play 'S5 S3 SQ SA DA D2 D5 D4' -n {_MANY}",
    "suit": f"D {_BOTH_HANDS} {_NOTRUMP} -n {_MANY}",
    "serve": "{vugraph} --port 0 --no-browser",
}


def stopped(arguments: list[str], moment: float) -> tuple[float, bool]:
    """Return the seconds that a command takes to stop, and whether it stopped cleanly."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pbntools", *arguments]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, cwd=folder, **pipes) as process:
            time.sleep(moment)
            start = time.monotonic()
            process.send_signal(signal.SIGINT)
            _, said = process.communicate()
        seconds = time.monotonic() - start
        drafts = [path for path in Path(folder).iterdir() if path.name.startswith(".")]
    return seconds, not drafts and b"Traceback" not in said


def run(setup: Setup) -> Iterator[Figure]:
    vugraph = shlex.quote(str(setup.archive("vugraph.zip")))
    teams = shlex.quote(str(ROOT / "fixtures" / "teams.pbn"))
    names = list(COMMANDS)[-setup.size(len(COMMANDS)) :]
    moments = MOMENTS[: setup.size(len(MOMENTS))]
    runs = {
        (name, moment): stopped(
            [name, *shlex.split(COMMANDS[name].format(vugraph=vugraph, teams=teams))], moment
        )
        for name in names
        for moment in moments
    }
    (name, _), (seconds, _) = max(runs.items(), key=lambda each: each[1])
    untidy = [name for (name, _), (_, is_clean) in runs.items() if not is_clean]
    yield Figure(
        f"Ctrl-C in {len(names)} long commands, at {len(moments)} moments each",
        f"slowest {seconds:.2f} s (`{name}`); tracebacks or drafts: {', '.join(untidy) or 'none'}",
        f"under {LIMIT} s, and none",
        seconds < LIMIT and not untidy,
    )
