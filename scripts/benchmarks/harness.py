"""The tools that size a run, and that time whole commands and their peers."""

import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"


@dataclass(frozen=True)
class Figure:
    """One line of the benchmark's table."""

    what: str
    measured: str
    target: str
    met: bool


@dataclass(frozen=True)
class Cost:
    """What one run of a command took."""

    seconds: float
    cpu_seconds: float
    megabytes: float  # Peak resident memory.


class NoArchiveError(Exception):
    """A real archive is not on this machine."""


@dataclass(frozen=True)
class Setup:
    """Where a run of the benchmark keeps its files, and how large it is."""

    folder: Path
    scale: float = 1
    repeats: int | None = None

    def size(self, usual: int) -> int:
        """Return a number of records, deals or clicks at this scale."""
        return max(1, round(usual * self.scale))

    def runs(self, usual: int) -> int:
        """Return how often to repeat a timed command."""
        return self.repeats or usual

    def archive(self, name: str, share: float = 1) -> Path:
        """Return a real archive, or a copy of evenly spaced members if only a share is wanted."""
        whole, step = DATA / name, round(1 / (share * self.scale))
        if not whole.exists():
            raise NoArchiveError(f"there is no {whole}")
        if step <= 1:
            return whole
        part = self.folder / f"one-in-{step}" / name
        if not part.exists():
            part.parent.mkdir(exist_ok=True)
            with ZipFile(whole) as source, ZipFile(part, "w", ZIP_DEFLATED) as copy:
                for member in source.namelist()[::step]:
                    copy.writestr(member, source.read(member))
        return part


# A process's peak memory starts from its parent's, so a small one stands between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print("", seconds, cpu_seconds, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def cost(
    command: list[str | Path],
    *,
    stdout: Path | None = None,
    statuses: tuple[int, ...] = (0,),
    cwd: Path | None = None,
    env: dict[str, str] | None = None,
) -> Cost:
    """Run a command, which must end with one of these statuses, and return what it cost."""
    with Path(stdout or os.devnull).open("wb") as out:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        done = subprocess.run(
            launch, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE, cwd=cwd, env=env
        )
    # `check` has a status of 1 when it finds bad records, but so has a crash or a refusal.
    if done.returncode not in statuses or re.search(rb"^(Traceback|Error: )", done.stderr, re.M):
        raise SystemExit(f"{command} failed:\n{done.stderr.decode()}")
    seconds, cpu_seconds, peak = map(float, done.stderr.split()[-3:])
    return Cost(seconds, cpu_seconds, in_megabytes(peak))


def in_megabytes(peak: float) -> float:
    """Convert `ru_maxrss`, which counts bytes on macOS and kibibytes on Linux."""
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def pbntools(*arguments: object, runs: int = 1) -> Cost:
    """Run a pbntools command some times, and return the cost of the fastest run."""
    command: list[str | Path] = [sys.executable, "-m", "pbntools", *map(str, arguments)]
    return min((cost(command) for _ in range(runs)), key=lambda run: run.seconds)


def endplay_rate(files: list[Path], *, runs: int = 3) -> float:
    """Return the records a second at which endplay reads those of the files that it can."""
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
        if not records:
            raise SystemExit(f"endplay can read none of {', '.join(map(str, files))}.")
        best = max(best, records / seconds)
    return best


def flat_memory(command: str, costs: dict[int, Cost]) -> Figure:
    """Return the figure that compares a command's peak memory at two numbers of deals."""
    few, many = (spent.megabytes for spent in costs.values())
    return Figure(
        f"Peak memory of {command}, at {' and '.join(f'{n:,}' for n in costs)} deals",
        f"{few:.0f} MB and {many:.0f} MB",
        "flat (within 25%)",
        many <= 1.25 * few,
    )


def game(name: str) -> str:
    """Return the path of Debian's `deal` or `dealer`."""
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not found:
        raise SystemExit(f"This part needs the program {name}: apt-get install {name}")
    return found
