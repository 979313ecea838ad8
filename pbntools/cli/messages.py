"""Standard error: notes, warnings and progress. Standard output holds only the result."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.signals import STOP
from pbntools.core.notes import Notes, current_notes
from pbntools.core.words import inert

if TYPE_CHECKING:
    from rich.progress import Progress


class TerminalNotes(Notes):
    """Notes that are printed as they come. Progress is drawn only on a terminal."""

    _bar: Progress | None = None
    draw_interim: Callable[[Callable[[], Any]], None] | None = None  # A command may set this.

    def show_warning(self, text: str) -> None:
        say(f"Warning: {text}")

    def show_remark(self, text: str) -> None:
        say(text)

    def show_news(self, text: str) -> None:
        say(text)

    def show_progress(self, doing: str, done: int, total: int | None) -> None:
        if not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

        if not self._bar or self._bar.tasks[0].description != doing:
            self.clear_progress()
            name = TextColumn("{task.description}", markup=False)
            columns = (name, BarColumn(), "{task.completed:,.0f}", TimeRemainingColumn())
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.add_task(doing, total=total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done)

    def clear_progress(self) -> None:
        bar, self._bar = self._bar, None
        if bar:
            bar.stop()

    def show_interim(self, so_far: Callable[[], Any]) -> None:
        if self.draw_interim:
            self.draw_interim(so_far)
        elif not STOP.has_partial_answer and sys.stderr.isatty() and (brief := so_far().in_brief()):
            say(f"So far, {brief}. Ctrl-C gives the answer as it stands.")
        STOP.has_partial_answer = True

    def check_stop(self) -> None:
        if STOP.is_asked_for and not self.was_interrupted:
            raise KeyboardInterrupt


def say(message: str) -> None:
    """Print to standard error, with any control codes from a file made harmless."""
    current_notes().clear_progress()
    click.echo(inert(message), err=True)
