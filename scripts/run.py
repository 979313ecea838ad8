"""Run a command in the project's own environment, setting that up first if need be.

    python scripts/run.py pbntools --help
    python scripts/run.py pytest

It needs only Python. The environment is the folder `.venv`; delete that to start afresh.
"""

import compileall
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
STAMP = ENVIRONMENT / "installed.txt"


def set_up() -> None:
    """Install the project in `.venv`, unless it is there and `pyproject.toml` is unchanged."""
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text(encoding='utf-8')}"
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text(encoding="utf-8") == wanted:
        return
    print("Installing pbntools in .venv. This takes a minute or two, once.", file=sys.stderr)
    if not (PYTHON.exists() and STAMP.exists()):
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", ".[dev]"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed. Check the internet connection, and run this again.")
    # On Python 3.14 and later pip leaves the solver out. If this fails, it says why, and all that
    # needs no solver still works.
    if subprocess.run([PYTHON, "-c", "import endplay"], capture_output=True).returncode:
        subprocess.call([PYTHON, "-m", "pbntools.solver.install"], stdout=sys.stderr)
    compileall.compile_dir(ROOT / "pbntools", quiet=1)
    STAMP.write_text(wanted, encoding="utf-8")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the first thing an old Python meets.
        sys.exit("pbntools needs Python 3.11 or later, from python.org.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # With no traceback. The next run starts again.
    set_up()
    program, *arguments = sys.argv[1:]
    command = [str(PROGRAMS / program), *arguments]
    try:
        if os.name != "nt":
            os.execv(command[0], command)
        # Ctrl-C reaches the program too, which must have time to tidy up.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: None)
        return subprocess.call(command)
    except FileNotFoundError:
        sys.exit(f"There is no program {program!r}. Try: python scripts/run.py pbntools --help")


if __name__ == "__main__":
    sys.exit(main())
