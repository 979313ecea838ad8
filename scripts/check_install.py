"""Install the package outside the checkout, from a wheel and from git, and run the main job."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "venv", with_pip=True)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

        def run(program: str, *arguments: object) -> None:
            subprocess.run([programs / program, *map(str, arguments)], cwd=folder, check=True)

        run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
        for package in (next(folder.glob("*.whl")), f"git+{ROOT.as_uri()}"):
            run("pip", "install", "--quiet", package)
            study = ROOT / "fixtures" / "study.zip"
            run("pbntools", "splits", study, "-a", "1H-2H-4H", "--simulate", 200, "-o", "r.html")
            if "<table" not in (folder / "r.html").read_text(encoding="utf-8"):
                sys.exit(f"Installed from {package}, pbntools wrote no tables.")
            (folder / "r.html").unlink()
            run("pip", "uninstall", "--quiet", "--yes", "pbntools")
    print("The main job runs from a wheel and from a git URL.")


if __name__ == "__main__":
    main()
