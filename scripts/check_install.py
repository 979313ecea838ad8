"""Install the package outside the checkout, with nothing else, and run the main jobs.

It is installed from a wheel beside the lowest versions that it declares, and from git beside the
latest. pip builds each wheel, as it would for a user, and uv installs it, which is much quicker.
The second also loses its solver, as on a new Python, and gets it back by the line that it prints.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent
STUDY = ROOT / "fixtures" / "study.zip"
IN_PYTHON = """
import sys, pbntools
assert pbntools.scan(sys.argv[1]).filter(pbntools.where("hcp(north) > 15")).collect().height
assert pbntools.read("latin.pbn")["north"][0] == "\\xc5se"
"""
ENVIRONMENT = "with a space"
LEAD = ("lead", "--hand", "west KQJT92.A2.432.32", "--contract", "3NT:S", "-n", "4", "--seed", "1")
SERVED = {
    "/auctions": "Bidding box",
    "/static/explorer.js": "addEventListener",
    "/answer/rank?panel=ranking&games=invented-club.xml": "Invented Club Pairs",
    "/report.css": ".diagram",
    "/answer/auctions?panel=calls": "<table",
    "/answer/odds/suit?panel=suit&north=KJ973&south=5": "Best chance",
}


def lowest_versions() -> list[str]:
    """Return each dependency, pinned to the lowest version that the project allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.sub(r">=([\d.]+)", r"==\1", wanted, count=1) for wanted in project["dependencies"]]


def install(folder: Path, *, lowest: bool) -> Path:
    """Install the package in a new environment, and return the folder of its programs."""

    def tool(name: str, *arguments: object) -> None:
        command = [sys.executable, "-m", name, "--quiet", *map(str, arguments)]
        subprocess.check_call(command, cwd=folder)

    # Given a git+ address, pip makes a partial clone, which never ends if this one is shallow.
    source = ROOT if lowest else folder / "clone"
    if not lowest:
        clone = ["git", "-c", "advice.detachedHead=false", "clone", "--quiet", ROOT, source]
        subprocess.check_call(clone)
    tool("pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    [wheel] = folder.glob("*.whl")
    versions = lowest_versions() if lowest else ["--upgrade"]
    tool("uv", "venv", "--python", sys.executable, ENVIRONMENT)
    tool("uv", "pip", "install", "--python", folder / ENVIRONMENT, wheel, *versions)
    return folder / ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def check(folder: Path, *, lowest: bool) -> None:
    """Install the package in a folder, and exit with a message unless the main jobs work there."""
    programs = install(folder, lowest=lowest)

    def run(program: str, *arguments: object) -> str:
        command = [programs / program, *map(str, arguments)]
        return subprocess.check_output(command, cwd=folder, encoding="utf-8")

    splits = ("splits", STUDY, "-a", "1H-2H-4H", "--simulate", 200, "--aggression", 1)
    run("pbntools", *splits, "-o", "report.html")
    if "<svg" not in (folder / "report.html").read_text(encoding="utf-8"):
        sys.exit("The installed pbntools drew no plots.")
    run("pbntools", "convert", STUDY, "-o", "study.parquet")
    if "Side suits" not in run("pbntools", "splits", "study.parquet"):
        sys.exit("The installed pbntools printed no tables.")
    (folder / "latin.pbn").write_bytes(b'[Board "1"]\n[North "\xc5se"]\n')
    run("python", "-c", IN_PYTHON, STUDY)
    check_explorer(programs / "pbntools", folder)
    if not lowest:
        check_getting_the_solver(programs / "pbntools", folder)
    if "♠K" not in run("pbntools", *LEAD):
        sys.exit("The installed pbntools chose no lead.")


def check_getting_the_solver(program: Path, folder: Path) -> None:
    """Take the solver away, and run the line that the error gives. The environment has no pip."""
    uv = [sys.executable, "-m", "uv", "--quiet", "pip"]
    subprocess.check_call([*uv, "uninstall", "--python", folder / ENVIRONMENT, "endplay", "tqdm"])
    refused = subprocess.run([program, *LEAD], capture_output=True, cwd=folder, encoding="utf-8")
    _, found, line = refused.stderr.strip().partition("run: ")
    if not found or "\n" in refused.stderr.strip():
        sys.exit(f"With no solver, it gave no one line to run: {refused.stderr}")
    subprocess.check_call(line, shell=True, cwd=folder)
    subprocess.check_call([*uv, "check", "--python", folder / ENVIRONMENT])


def check_explorer(program: Path, folder: Path) -> None:
    command = [program, "serve", STUDY, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            host = urlsplit(server.stdout.readline()).netloc
            for path, text in SERVED.items():
                (connection := HTTPConnection(host, timeout=60)).request("GET", path)
                if text not in connection.getresponse().read().decode():
                    sys.exit(f"The installed explorer did not serve {path}.")
        finally:
            server.terminate()


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH", None)  # It could put the checkout before what was installed.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # uv leaves compiling to the first run.
    for lowest in (True, False):
        with tempfile.TemporaryDirectory() as scratch:
            check(Path(scratch), lowest=lowest)
    print("The main jobs run from a wheel on the lowest versions, and from git on the latest.")
