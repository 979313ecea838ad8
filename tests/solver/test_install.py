"""Getting a solver that loads. `scripts/check_install.py` runs the installer for real."""

import base64
import csv
import ctypes
import hashlib
import os
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

import pbntools
from pbntools.core import libraries
from pbntools.core.errors import RefusalError
from pbntools.solver import install

LEAD = ("lead", "--hand", "west KQJT92.A2.432.32", "--contract", "3NT:S")
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
REQUIRED = {each.name: each for each in map(Requirement, PROJECT["project"]["dependencies"])}


@pytest.mark.parametrize(
    ("python", "system", "machine", "asked_for"),
    [
        ("3.13", "win32", "AMD64", ["endplay", "pyarrow"]),
        ("3.11", "darwin", "arm64", ["endplay", "pyarrow"]),
        ("3.12", "linux", "aarch64", ["endplay", "pyarrow"]),
        ("3.13", "linux", "x86_64", ["endplay", "pyarrow"]),
        ("3.14", "win32", "AMD64", ["pyarrow"]),
        ("3.20", "linux", "x86_64", ["pyarrow"]),
        ("3.13", "linux", "ppc64le", ["pyarrow"]),
        ("3.13", "freebsd14", "amd64", ["pyarrow"]),
        ("3.13", "win32", "ARM64", []),
    ],
)
def test_pip_is_not_asked_for_what_it_would_have_to_compile(python, system, machine, asked_for):
    where = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    found = [name for name in ("endplay", "pyarrow") if REQUIRED[name].marker.evaluate(where)]
    assert found == asked_for


def test_the_installer_fetches_a_version_that_the_project_allows():
    assert libraries.ENDPLAY.partition("==")[2] in REQUIRED["endplay"].specifier


def test_a_retagged_wheel_keeps_its_files_and_platforms_and_has_a_true_record(tmp_path):
    tags = "Wheel-Version: 1.0\r\nTag: cp313-cp313-linux_a\r\nTag: cp313-cp313-linux_b\r\n"
    with ZipFile(wheel := tmp_path / "toy-1.0-cp313-cp313-linux_a.linux_b.whl", "w") as made:
        made.writestr("toy/lib.so", b"\0Tag: cp313-cp313-")
        made.writestr("toy-1.0.dist-info/WHEEL", tags)
        made.writestr("toy-1.0.dist-info/RECORD", "toy-1.0.dist-info/WHEEL,sha256=x,1\r\nz,,\r\n")
    copy = install.for_any_python(wheel, tmp_path)
    assert copy.name == "toy-1.0-py3-none-linux_a.linux_b.whl"
    with ZipFile(copy) as made:
        library, retagged, record = map(made.read, made.namelist())
    assert library == b"\0Tag: cp313-cp313-"
    assert retagged.decode() == tags.replace("cp313-cp313", "py3-none")
    (_, digest, size), other = csv.reader(record.decode().splitlines())
    assert base64.urlsafe_b64decode(digest[7:] + "=") == hashlib.sha256(retagged).digest()
    assert (int(size), other) == (len(retagged), ["z", "", ""])


@pytest.fixture
def endplay_that(tmp_path, monkeypatch):
    """Put a package with this code in endplay's place."""

    def replace(code):
        (tmp_path / "endplay.py").write_text(code, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, "endplay", raising=False)

    return replace


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            "try: raise OSError('invalid ELF\\nheader')\n"
            "except OSError: raise RuntimeError('Unable to load.\\nNote: much more')",
            "invalid ELF header",
        ),
        ("raise OSError('not a valid Win32 application')", "not a valid Win32 application"),
        ("import more_itertoolz", "No module named 'more_itertoolz'"),
    ],
)
def test_a_solver_that_does_not_load_gets_one_line_with_a_cure(cli, endplay_that, code, cause):
    endplay_that(code)
    done = cli(*LEAD)
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert f"({cause})" in done.err
    assert done.err.endswith(" -m pbntools.solver.install\n")
    with pytest.raises(RefusalError, match="afresh"):
        pbntools.from_endplay([])


def test_on_a_new_python_the_cure_is_our_installer(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "endplay", None)
    monkeypatch.setattr(libraries, "_NEEDS_OUR_INSTALLER", True)
    assert cli(*LEAD).err.endswith(" -m pbntools.solver.install\n")


@pytest.mark.parametrize(
    ("platform", "cure"), [("win-arm64", "(64-bit)"), ("linux-riscv64", "C++ compiler")]
)
def test_a_machine_with_no_wheel_is_told_so(cli, monkeypatch, platform, cure):
    monkeypatch.setitem(sys.modules, "endplay", None)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
    assert cure in cli(*LEAD).err
    assert cure in install.main()


def test_without_pyarrow_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(RefusalError, match=r"-m pip install pyarrow$"):
        libraries.require_pyarrow()


def test_a_failed_download_gets_a_line_that_tries_again(monkeypatch):
    monkeypatch.setattr(install, "_pip", lambda _: [sys.executable, "-c", "raise SystemExit(1)"])
    assert install.main().endswith(" -m pbntools.solver.install")


@pytest.mark.parametrize("folder", ["plain", "Program Files (x86)", "O'Brien & Åse"])
def test_a_printed_line_runs_in_this_systems_shell(tmp_path, monkeypatch, folder):
    (tmp_path / folder).mkdir()
    program = tmp_path / folder / ("python.bat" if os.name == "nt" else "python")
    program.write_text("@echo %*" if os.name == "nt" else '#!/bin/sh\necho "$@"', encoding="ascii")
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    printed = subprocess.check_output(libraries.python_command("-m", "a.b"), shell=True)
    assert printed.strip() == b"-m a.b"


@pytest.mark.skipif(os.name != "nt", reason="only on Windows does DDS need Microsoft's library")
def test_numpys_cpp_library_serves_where_windows_has_none(tmp_path, monkeypatch):
    real, loaded = ctypes.CDLL, []

    def load(name):
        if name == "msvcp140.dll":
            raise FileNotFoundError(name)
        loaded.append(Path(name))
        return real(name)

    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert libraries._load_cpp_runtime() and libraries._load_cpp_runtime()
    assert loaded == 2 * list(tmp_path.glob("*/msvcp140.dll")) != []


def test_with_no_cpp_library_at_all_it_names_microsofts(cli, endplay_that, monkeypatch):
    endplay_that("raise RuntimeError('shared library object not found')")
    monkeypatch.setattr(libraries, "_load_cpp_runtime", lambda: False)
    assert "Visual C++ Redistributable" in cli(*LEAD).err
