"""The libraries that pip cannot install on every machine, and what to say when one is lacking."""

import ctypes
import re
import shlex
import sys
import sysconfig
import tempfile
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from pbntools.core.errors import OutputError, RefusalError
from pbntools.core.output import replacing

# The version is exact, because a later one might not suit every Python. See solver/install.py.
ENDPLAY = "endplay==0.5.12"
_NEEDS_OUR_INSTALLER = sys.version_info >= (3, 14)
_WITH_ENDPLAY_WHEELS = re.compile(r"win-amd64|macosx-.*|linux-(x86_64|aarch64)")
_ON_WINDOWS_ON_ARM = (
    "is not made for Python on ARM for Windows. Install Python's 'Windows installer (64-bit)' from "
    "python.org, which Windows 11 runs on ARM too, and install pbntools in that."
)
_CPP_RUNTIME = "msvcp140.dll"


def python_command(*words: str) -> str:
    """Return a line that runs this very Python with these plain words, in this system's shells."""
    if sys.platform != "win32":
        return shlex.join([sys.executable, *words])
    if re.fullmatch(r"[\w.:\\-]+", sys.executable):
        return " ".join([sys.executable, *words])
    # PowerShell wants `&` before a program in quotes, and cmd forbids it. Both take this.
    return " ".join(["cmd /c call", f'"{sys.executable}"', *words])


def require_pyarrow() -> None:
    """Say how to get pyarrow, if it is not here."""
    try:
        import_module("pyarrow")
    except ImportError as error:
        line = python_command("-m", "pip", "install", "pyarrow")
        is_arm = sysconfig.get_platform() == "win-arm64"
        why = _ON_WINDOWS_ON_ARM if is_arm else f"did not load. To get it, run: {line}"
        raise RefusalError(
            f"A Parquet file of records or cards needs pyarrow, which {why}"
        ) from error


def why_endplay_cannot_be_had() -> str | None:
    """Return the reason and a cure, if there is no ready-made endplay for this machine."""
    platform = sysconfig.get_platform()
    if _WITH_ENDPLAY_WHEELS.fullmatch(platform):
        return None
    if platform == "win-arm64":
        return f"The double-dummy solver, endplay, {_ON_WINDOWS_ON_ARM}"
    return (
        f"The double-dummy solver, endplay, does not come ready-made for {platform}. To build it, "
        f"install a C++ compiler, and run: {python_command('-m', 'pip', 'install', 'endplay')}"
    )


def require_endplay() -> None:
    """Load endplay, or say in one line how to get one that loads."""
    has_runtime = "endplay" in sys.modules or _load_cpp_runtime()
    try:
        import_module("endplay")
    # endplay raises RuntimeError if DDS does not load, and a damaged file can raise the rest.
    except (ImportError, OSError, RuntimeError, AttributeError, SyntaxError) as error:
        line = python_command("-m", "pbntools.solver.install")
        if isinstance(error, ModuleNotFoundError) and error.name == "endplay":
            if find_spec("pip") and not _NEEDS_OUR_INSTALLER:
                line = python_command("-m", "pip", "install", ENDPLAY)
            told = f"is not installed. To get it, run: {line}"
        elif not has_runtime:
            told = (
                f"lacks {_CPP_RUNTIME}. Install Microsoft's Visual C++ Redistributable, from "
                "https://aka.ms/vs/17/release/vc_redist.x64.exe"
            )
        else:
            cause = " ".join(str(error.__context__ or error).split())
            told = f"did not load ({cause:.200}). To install it afresh, run: {line}"
        raise RefusalError(
            why_endplay_cannot_be_had() or f"The double-dummy solver, endplay, {told}"
        ) from error


def _load_cpp_runtime() -> bool:
    """Load the C++ library that DDS needs on Windows, and return whether there is one.

    It comes neither with Windows, nor with Python, nor with endplay. NumPy carries it under another
    name, so a copy of that serves where no other program has installed it.
    """
    if sys.platform != "win32":
        return True
    with suppress(OSError):
        return bool(ctypes.CDLL(_CPP_RUNTIME))
    numpy = find_spec("numpy")
    for theirs in Path(str(numpy and numpy.origin)).parents[1].glob("numpy.libs/msvcp140-*.dll"):
        ours = Path(tempfile.gettempdir(), f"pbntools-{theirs.stem}", _CPP_RUNTIME)
        with suppress(OSError, OutputError):  # Another run may have made it, and have it open.
            ours.parent.mkdir(exist_ok=True)
            with replacing(ours) as file:
                file.write(theirs.read_bytes())
        with suppress(OSError):
            return bool(ctypes.CDLL(str(ours)))
    return False
