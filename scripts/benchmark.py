"""Measure speed and memory beside peers in the same run, and print a Markdown table.

It makes its own inputs, which take 5 GB of disk, and needs Linux or macOS, endplay and `dealer`.
"""

import argparse
import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("reading", "dealing", "bidding", "locating", "solving", "suits", "scripts", "explorer")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--folder", type=Path, help="keep the inputs here, for the next run")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")

    # As installing does. An editable install may otherwise compile afresh at every start.
    compileall.compile_dir(Path(__file__).resolve().parent.parent / "pbntools", quiet=1)
    print("| Job | Measured | Target |\n|---|---|---|")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        for part in arguments.parts or PARTS:
            for figure in import_module(f"benchmarks.{part}").run(folder):
                missed += not figure.met
                target = figure.target + ("" if figure.met else ": **missed**")
                print(f"| {figure.what} | {figure.measured} | {target} |", flush=True)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
