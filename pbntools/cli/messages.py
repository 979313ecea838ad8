"""Standard error: notes, warnings and progress. Standard output holds only the result."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from pbntools.report.document import inert


def say(message: str) -> None:
    """Print to standard error, with any control codes from a file made harmless."""
    click.echo(inert(message), err=True)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Print a warning once, and remember it for the report."""
    given = warnings_given()
    if str(message) not in given:
        given.append(str(message))
        say(f"Warning: {message}")


def warnings_given() -> list[str]:
    """The warnings of the running command so far."""
    context = click.get_current_context(silent=True)
    return context.obj["warnings"] if context else []


def command_line() -> str:
    """The running command, quoted so that it can be pasted into this system's shell."""
    words = ["pbntools", *click.get_current_context().obj["arguments"]]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int | None], None]]:
    """A function of (done, total or None) that draws progress, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), "{task.completed:,.0f}", TimeRemainingColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
