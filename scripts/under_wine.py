"""Run the tests on Windows' own Python, under Wine, and count those that pass, fail and skip.

    python scripts/run.py python scripts/under_wine.py                    # all of them
    python scripts/run.py python scripts/under_wine.py tests/cli -x       # any arguments of pytest

It needs Linux on x86-64, `micromamba`, and Debian's `wine`, `wine64` and
`binutils-mingw-w64-x86-64`. The first run puts about 2 GB in a folder outside the repository, and
later runs reuse that.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
# On earlier versions Dask waits for the coarse clock of Windows to stand still. Wine's never does.
PYTHON = "3.13"
LINKER = "x86_64-w64-mingw32-ld"
FOR_TESTS = ["distributed", "hypothesis", "pip", "playwright", "pytest", "pytest-xdist"]
# No offer to install Mono or Gecko, Microsoft's own C library, and no debugger after a crash.
OVERRIDES = "mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d"
# polars needs this function, which Wine 8 has only under an older name.
FORWARDER = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def install_python(home: Path) -> None:
    shutil.rmtree(home, ignore_errors=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", home, "--platform", "win-64"]
    subprocess.check_call([*create, "--channel", "conda-forge", f"python={PYTHON}"])
    (home / "DLLs" / "_wmi.pyd").unlink()  # Wine 8 cannot serve it, and Python does without.
    # On Linux, micromamba makes a `lib` beside `Lib`, and Windows could not tell them apart.
    shutil.rmtree(home / "lib", ignore_errors=True)
    (home / "forwarder.def").write_text(FORWARDER, encoding="ascii")
    link = [LINKER, "--shared", "--entry=0", "-o", "bcryptprimitives.dll", "forwarder.def"]
    subprocess.check_call(link, cwd=home)


def install_packages(home: Path) -> None:
    """Install the project as an editable one. uv picks the packages as Windows would."""
    target = home / "Lib" / "site-packages"
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    subprocess.check_call([*uv, *windows, "--target", target, "--editable", ROOT, *FOR_TESTS])
    for link in target.glob("*pbntools*.pth"):  # PYTHONPATH serves instead, for any checkout.
        link.unlink()


def set_up(folder: Path) -> Path:
    """Set up Windows' Python in this folder, unless that has been done, and return its program."""
    home, stamp = folder / "python", folder / "installed.txt"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = "\n".join([PYTHON, project["version"], *project["dependencies"], *FOR_TESTS])
    if not (stamp.exists() and stamp.read_text(encoding="utf-8") == wanted):
        require("micromamba", LINKER)
        print(f"Setting up Windows' Python in {folder}.", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        install_python(home)
        install_packages(home)
        stamp.write_text(wanted, encoding="utf-8")
    return home / "python.exe"


def require(*programs: str) -> None:
    if missing := [name for name in programs if not shutil.which(name)]:
        sys.exit(f"This needs the program {missing[0]}. See --help for the packages to install.")


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def run_pytest(python: Path, arguments: list[str], report: Path) -> int:
    environment = os.environ | {
        "WINEPREFIX": str(python.parent.parent / "wine"),
        "WINEDLLOVERRIDES": OVERRIDES,
        "WINEDEBUG": "-all",
        "WINEPATH": on_windows(python.parent / "Library" / "bin"),
        "PYTHONPATH": on_windows(ROOT),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    options = ["-n", "0", "-p", "no:cacheprovider", f"--junitxml={on_windows(report)}"]
    command = ["wine", python, "-m", "pytest", *options, *arguments]
    # Under Wine 8, Python cannot start if its standard streams are files, so it is given pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    tests = subprocess.Popen(command, cwd=ROOT, env=environment, **pipes)
    tests.stdin.close()

    def pass_on() -> None:
        while printed := os.read(tests.stdout.fileno(), 4096):
            print(printed.decode("cp1252", "replace").replace("\r", ""), end="", flush=True)

    (printing := threading.Thread(target=pass_on, daemon=True)).start()
    status = tests.wait()
    printing.join(1)  # Wine's own services keep the pipe open after the tests have ended.
    return status


def counts(report: Path) -> str:
    """Return a sentence that counts the tests in pytest's report. An error counts as a failure."""
    found = Counter[str]()
    for test in ElementTree.parse(report).iter("testcase"):
        marks = {mark.tag for mark in test}
        if marks & {"failure", "error"}:
            found["failed"] += 1
        else:
            found["skipped" if "skipped" in marks else "passed"] += 1
    each = ", ".join(f"{found[name]:,} {name}" for name in ("passed", "failed", "skipped"))
    return f"Under Wine, on Python {PYTHON} for Windows: {each}."


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser.add_argument(
        "--folder", type=Path, default=cache / "pbntools-wine", help="keep Windows' Python here"
    )
    options, for_pytest = parser.parse_known_args()
    require("wine")
    python = set_up(options.folder.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        status = run_pytest(python, for_pytest, report := Path(scratch) / "report.xml")
        if not report.exists():
            sys.exit("pytest did not run to its end, so there is nothing to count.")
        print(counts(report))
    return status


if __name__ == "__main__":
    sys.exit(main())
