import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux has both named pipes as files and /dev/full"
)

RUN = Path(__file__).parents[2] / "scripts" / "run.py"
WRITERS = [
    *(("odds split 5", suffix) for suffix in (".csv", ".html", ".parquet")),
    *(("simulate -n 3 --seed 1", s) for s in (".pbn", ".zip", ".parquet", ".csv", ".json")),
]


@pytest.mark.parametrize(("command", "suffix"), WRITERS)
def test_a_named_pipe_is_written_to_and_stays_a_pipe(cli, tmp_path, command, suffix):
    pipe = tmp_path / f"out{suffix}"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit(pipe.read_bytes)
        assert cli(*command.split(), "-o", pipe).status == 0
    assert stat.S_ISFIFO(pipe.stat().st_mode)
    pipe.unlink()
    cli(*command.split(), "-o", pipe)
    if suffix == ".zip":  # On a pipe, a member's size has to follow it.
        assert received.result().startswith(b"PK")
    else:
        assert received.result() == pipe.read_bytes()


@pytest.mark.parametrize(("command", "suffix"), WRITERS)
def test_a_full_disk_gets_one_line(cli, tmp_path, command, suffix):
    (tmp_path / f"out{suffix}").symlink_to("/dev/full")
    done = cli(*command.split(), "-o", tmp_path / f"out{suffix}")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "No space left on device. Make room" in done.err


@pytest.mark.parametrize("command", ["--help", "odds split 5", "odds split 5 --format csv"])
def test_a_full_standard_output_gets_one_line(command):
    with Path("/dev/full").open("w") as full:
        program = [sys.executable, "-m", "pbntools", *command.split()]
        done = subprocess.run(program, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr


@pytest.mark.skipif(Path(sys.prefix) != RUN.parents[1] / ".venv", reason="needs run.py's .venv")
def test_under_run_py_a_command_tidies_up_after_ctrl_c(tmp_path):
    command = [sys.executable, RUN, "pbntools", "simulate", "-n", "999999999", "-o", "deals.pbn"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
        while not any(tmp_path.iterdir()):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        os.killpg(process.pid, signal.SIGINT)
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])
