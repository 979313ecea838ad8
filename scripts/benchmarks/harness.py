"""Timing whole commands and their peers."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    """One line of the benchmark's table."""

    what: str
    measured: str
    target: str
    met: bool


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # Peak resident memory.


# A process's peak memory starts from its parent's, so a small one stands between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""


def cost(
    command: list[str | Path], *, stdin: Path | None = None, stdout: Path | None = None
) -> Cost:
    """Run a command to its end, start-up included."""
    with (
        Path(stdin or os.devnull).open("rb") as given,
        Path(stdout or os.devnull).open("wb") as out,
    ):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        done = subprocess.run(launch, stdin=given, stdout=out, stderr=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr.decode()}")
    seconds, peak = map(float, done.stderr.split()[-2:])
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def pbntools(*arguments: object, runs: int = 1) -> Cost:
    """The cost of the fastest of some runs of a pbntools command."""
    command: list[str | Path] = [sys.executable, "-m", "pbntools", *map(str, arguments)]
    return min((cost(command) for _ in range(runs)), key=lambda run: run.seconds)


def endplay_rate(files: list[Path], *, runs: int = 3) -> float:
    """Records a second at which endplay's `pbn.load` reads those of the files that it can."""
    from endplay.parsers import pbn

    best = 0.0
    for _ in range(runs):
        records, seconds = 0, 0.0
        for file in files:
            start = time.perf_counter()
            try:
                with file.open(encoding="latin-1") as text:
                    records += len(pbn.load(text))
            except Exception:
                continue
            seconds += time.perf_counter() - start
        best = max(best, records / seconds)
    return best


def game(name: str) -> str:
    """The path of Debian's `deal` or `dealer`."""
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not found:
        raise SystemExit(f"This part needs the program {name}: apt-get install {name}")
    return found
