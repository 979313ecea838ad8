"""Install endplay, the double-dummy solver, in this Python: `python -m pbntools.solver.install`.

endplay's wheels are tagged for one version of Python each, up to 3.13, so on a later one pip would
try to compile it. Yet they hold only plain Python and a library that is loaded through `ctypes`,
which suit any version. So we have pip fetch the newest, tag it for any Python 3, and have pip
install that. It is then a package like any other, which pip can check, upgrade and remove.
"""

import base64
import hashlib
import re
import subprocess
import sys
import tempfile
import venv
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from pbntools.core.libraries import ENDPLAY, python_command, why_endplay_cannot_be_had

_NEWEST_WHEEL = ["--python-version", "3.13", "--implementation", "cp", "--abi", "cp313"]
_TRY = "from pbntools.core.libraries import require_endplay; require_endplay()"


def for_any_python(wheel: Path, folder: Path) -> Path:
    """Write a copy of a wheel in the folder, tagged for its own platform but for any Python 3."""
    name, version, _, _, platforms = wheel.stem.split("-")
    with ZipFile(wheel) as source:
        members = {member.filename: (member, source.read(member)) for member in source.infolist()}
    tags, record = (f"{name}-{version}.dist-info/{file}" for file in ("WHEEL", "RECORD"))
    retagged = re.sub(rb"(?m)^Tag: \w+-\w+-", b"Tag: py3-none-", members[tags][1])
    digest = base64.urlsafe_b64encode(hashlib.sha256(retagged).digest()).rstrip(b"=").decode()
    entry = f"{tags},sha256={digest},{len(retagged)}".encode()
    listed = re.sub(re.escape(tags.encode()) + rb",[^\r\n]*", entry, members[record][1])

    copy = folder / f"{name}-{version}-py3-none-{platforms}.whl"
    with ZipFile(copy, "w") as target:
        for path, (member, content) in members.items():
            target.writestr(member, {tags: retagged, record: listed}.get(path, content))
    return copy


def _pip(scratch: Path) -> list[str]:
    """Return the command for a pip that installs in this Python, which need not have its own."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    builder = venv.EnvBuilder(with_pip=True, symlinks=sys.platform != "win32")
    builder.create(scratch / "pip")
    helper = builder.ensure_directories(scratch / "pip").env_exe
    return [helper, "-m", "pip", "--python", sys.executable]


def install(scratch: Path) -> None:
    pip = [*_pip(scratch), "--quiet", "--disable-pip-version-check"]
    fetched, retagged = scratch / "fetched", scratch / "retagged"
    retagged.mkdir()
    only_a_wheel = ["--no-deps", "--only-binary", ":all:", ENDPLAY]
    subprocess.check_call([*pip, "download", "--dest", str(fetched), *_NEWEST_WHEEL, *only_a_wheel])
    for_any_python(next(fetched.glob("*.whl")), retagged)
    ours = ["--no-index", "--find-links", str(retagged), "--no-warn-script-location"]
    subprocess.check_call([*pip, "install", "--force-reinstall", *ours, *only_a_wheel])
    subprocess.check_call([*pip, "install", "--no-warn-script-location", ENDPLAY])  # What it needs.


def main() -> int | str:
    """Return the exit status, or the message of a failure."""
    if reason := why_endplay_cannot_be_had():
        return f"Error: {reason}"
    print("Installing the double-dummy solver, endplay.", file=sys.stderr)
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            install(Path(scratch))
        tried = subprocess.run([sys.executable, "-c", _TRY], capture_output=True)
    except (subprocess.CalledProcessError, OSError):
        return (
            "Error: The solver was not installed. Check the internet connection, close any other "
            f"pbntools, and run: {python_command('-m', 'pbntools.solver.install')}"
        )
    except KeyboardInterrupt:
        return 130
    if tried.returncode:
        last_line = tried.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return f"Error: It was installed, but does not work. {last_line.partition(': ')[2]}"
    print("The solver is installed.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
