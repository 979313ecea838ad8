"""Measure speed and memory, and print a Markdown table. The exit status is 1 if a target is missed.

    python scripts/benchmark.py [PART...]                  # beside other programs
    python scripts/benchmark.py --beside COMMIT [JOB...]   # beside another commit of pbntools

It needs Linux or macOS, and endplay. The parts also need `dealer`, Chromium and 5 GB of disk.
"""

import argparse
import compileall
import sys
import tempfile
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from benchmarks import beside, jobs
from benchmarks.harness import ROOT, NoArchiveError, Setup

PARTS = (
    *("reading", "dealing", "bidding", "agreements", "locating", "inference", "solving"),
    *("advice", "review", "cards", "suits", "ranking", "scripts", "explorer", "table", "stopping"),
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"Parts: {', '.join(PARTS)}\n\nJobs: {', '.join(jobs.JOBS)}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a part, or a job or the start of some jobs' names"
    )
    parser.add_argument("--beside", metavar="COMMIT", help="run the jobs here and at this commit")
    parser.add_argument("--repeats", type=int, metavar="N", help="the runs of each timed command")
    parser.add_argument(
        "--scale", type=float, default=1, help="multiply the sizes by this; targets are set for 1"
    )
    parser.add_argument("--folder", type=Path, help="keep the inputs here, for the next run")
    arguments = parser.parse_intermixed_args()
    if not arguments.scale > 0 or (arguments.repeats is not None and arguments.repeats < 1):
        parser.error("--scale and --repeats must be above 0")
    for name in arguments.names:
        if arguments.beside and not jobs.named([name]):
            parser.error(f"there is no job {name!r}")
        if not arguments.beside and name not in PARTS:
            parser.error(f"there is no part {name!r}")
    return arguments


def run_parts(parts: Iterable[str], setup: Setup) -> bool:
    """Print the figures of these parts, and return whether they all meet their targets."""
    # Installing compiles the package. An editable install may otherwise compile at every start.
    compileall.compile_dir(ROOT / "pbntools", quiet=1)
    print("| Job | Measured | Target |\n|---|---|---|")
    all_met = True
    for part in parts:
        try:
            for figure in import_module(f"benchmarks.{part}").run(setup):
                all_met &= bool(figure.met)
                target = figure.target + ("" if figure.met else ": **missed**")
                print(f"| {figure.what} | {figure.measured} | {target} |", flush=True)
        except NoArchiveError as error:
            print(f"Skipped the rest of {part}: {error}", file=sys.stderr)
    return all_met


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        setup = Setup(folder, arguments.scale, arguments.repeats)
        if arguments.beside:
            chosen = jobs.named(arguments.names) or list(jobs.JOBS)
            all_met = beside.compare(arguments.beside, chosen, setup)
        else:
            all_met = run_parts(arguments.names or PARTS, setup)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
