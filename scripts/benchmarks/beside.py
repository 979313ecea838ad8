"""The same jobs on this checkout and on another commit, which take turns on one machine."""

import compileall
import filecmp
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from benchmarks.harness import ROOT, Cost, NoArchiveError, Setup, cost
from benchmarks.inputs import deals_file, pbn_file
from benchmarks.jobs import JOBS, TimedJob
from benchmarks.scripts import INTRICATE

REPEATS = 3
MOST_ROUNDS = 3  # A job that is over its allowance is repeated as often again, in case of noise.
MEMORY_ALLOWANCE = 1.25  # Peak memory varies from run to run with the timing of threads.
VUGRAPH_SHARE = 0.2  # The whole archive would take longer than all the other jobs together.
RECORDS = 200_000
DEALS = {"deals": 40_000, "contracts": 200, "tables": 20}


@dataclass(frozen=True)
class Checkout:
    """A folder with its own copy of the package, and the output of the last job that it ran."""

    folder: Path

    @property
    def output(self) -> Path:
        return self.folder / "output"

    def python(self, arguments: Iterable[object], statuses: tuple[int, ...] = (0,)) -> Cost:
        """Run Python on this copy in an empty folder, and return what that cost."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        return cost(
            [sys.executable, *map(str, arguments)],
            stdout=self.output / "stdout",
            statuses=statuses,
            cwd=self.output,
            env=os.environ | {"PYTHONPATH": str(self.folder)},
        )

    def prepare(self) -> None:
        """Compile the copy as an installer would, and make sure that Python imports no other."""
        compileall.compile_dir(self.folder, quiet=1)
        self.python(["-c", "import pbntools; print(pbntools.__file__)"])
        imported = (self.output / "stdout").read_text().strip()
        if Path(imported) != self.folder / "pbntools" / "__init__.py":
            raise SystemExit(f"Python imports {imported}, and not the copy in {self.folder}.")

    def parquet(self, source: Path) -> Path:
        """Return the source as a Parquet file in this commit's format."""
        stored = self.folder / f"{source.stem}.parquet"
        if not stored.exists():
            self.python(["-m", "pbntools", "convert", source, "-o", stored])
        return stored


@dataclass(frozen=True)
class JobInputs:
    """What the braces in a job's arguments stand for. Each file is made when it is first named."""

    setup: Setup
    job: TimedJob
    checkout: Checkout
    theirs: Checkout

    def __getitem__(self, name: str) -> object:
        setup = self.setup
        match name:
            case "n":
                return setup.size(self.job.size)
            case "pbn":
                return pbn_file(setup.folder, setup.size(RECORDS))
            case "study":
                return ROOT / "fixtures" / "study.zip"
            case "tournaments" | "championships":
                return setup.archive(f"{name}.zip")
            case "vugraph":
                return setup.archive("vugraph.zip", VUGRAPH_SHARE)
            case "parquet":
                return self.checkout.parquet(self["vugraph"])
            case "their_parquet":
                return self.theirs.parquet(self["vugraph"])
            case "script":
                (script := setup.folder / "intricate.dlr").write_text(INTRICATE)
                return script
        return deals_file(setup.folder, setup.size(DEALS[name]))


def compare(commit: str, names: Iterable[str], setup: Setup) -> bool:
    """Print a row for each of these jobs, and return whether all are within their allowances."""
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = (Checkout(Path(scratch, name).resolve()) for name in ("this", "that"))
        export(commit, theirs.folder)
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "pbntools", ours.folder / "pbntools", ignore=caches)
        ours.prepare()
        theirs.prepare()

        print(f"Each ratio is this checkout's best run over that of {commit}.\n")
        print("| Job | Runs | Time | CPU time | Peak memory | Output | Allowed |")
        print("|---|---|---|---|---|---|---|")
        all_within = True
        for name in names:
            try:
                all_within &= _report(name, ours, theirs, setup)
            except NoArchiveError as error:
                print(f"Skipped {name}: {error}", file=sys.stderr)
    return all_within


def export(commit: str, folder: Path) -> None:
    """Put the package, as it was at a commit, in a folder."""
    command = ["git", "archive", "--format=zip", commit, "pbntools"]
    exported = subprocess.run(command, cwd=ROOT, capture_output=True)
    if exported.returncode:
        raise SystemExit(f"Git cannot export {commit}: {exported.stderr.decode().strip()}")
    with zipfile.ZipFile(BytesIO(exported.stdout)) as archive:
        archive.extractall(folder)


def _report(name: str, ours: Checkout, theirs: Checkout, setup: Setup) -> bool:
    """Print one job's row, and return whether it is within its allowances."""
    job = JOBS[name]
    our_runs, their_runs = take_turns(job, ours, theirs, setup)
    new, old = best(our_runs), best(their_runs)
    excesses = over_allowance(new, old, job.allowance)
    verdict = f": **over in {' and '.join(excesses)}**" if excesses else ""
    cells = (
        name,
        len(our_runs),
        f"{new.seconds / old.seconds:.2f} ({new.seconds:.2f} s against {old.seconds:.2f})",
        f"{new.cpu_seconds / old.cpu_seconds:.2f} "
        f"({new.cpu_seconds:.2f} s against {old.cpu_seconds:.2f})",
        f"{new.megabytes / old.megabytes:.2f} ({new.megabytes:.0f} MB against {old.megabytes:.0f})",
        "the same" if _same_files(ours.output, theirs.output) else "differs",
        f"{job.allowance}, memory {MEMORY_ALLOWANCE}{verdict}",
    )
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return not excesses


def take_turns(
    job: TimedJob, ours: Checkout, theirs: Checkout, setup: Setup
) -> tuple[list[Cost], list[Cost]]:
    """Run a job on each side equally often, and return our costs and theirs."""
    order = [ours, theirs]
    arguments = {
        side: [word.format_map(JobInputs(setup, job, side, theirs)) for word in job.arguments]
        for side in order
    }
    costs: dict[Checkout, list[Cost]] = {side: [] for side in order}
    for _ in range(1 if setup.repeats else MOST_ROUNDS):
        for _ in range(setup.runs(REPEATS)):
            for side in order:
                costs[side].append(side.python(arguments[side], job.statuses))
            order.reverse()  # So that neither side always meets the caches that the other warmed.
        if not over_allowance(best(costs[ours]), best(costs[theirs]), job.allowance):
            break
    return costs[ours], costs[theirs]


def best(runs: list[Cost]) -> Cost:
    """Return the least of each measure, since a disturbed run only ever costs more."""
    return Cost(
        seconds=min(run.seconds for run in runs),
        cpu_seconds=min(run.cpu_seconds for run in runs),
        megabytes=min(run.megabytes for run in runs),
    )


def over_allowance(new: Cost, old: Cost, allowance: float) -> list[str]:
    """Return the names of the measures that have grown by more than is allowed."""
    is_over = {
        "time": new.seconds > allowance * old.seconds,
        "CPU time": new.cpu_seconds > allowance * old.cpu_seconds,
        "memory": new.megabytes > MEMORY_ALLOWANCE * old.megabytes,
    }
    return [measure for measure in is_over if is_over[measure]]


def _same_files(one: Path, other: Path) -> bool:
    names = {path.name for folder in (one, other) for path in folder.iterdir()}
    same, _, _ = filecmp.cmpfiles(one, other, names, shallow=False)
    return len(same) == len(names)
