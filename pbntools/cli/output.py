"""Where a result goes, and in what format: `--format`, `-o` and `--fragment`."""

from __future__ import annotations

import functools
import io
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import say
from pbntools.cli.options import Command
from pbntools.errors import UsageError
from pbntools.output import check_writable, replacing

if TYPE_CHECKING:
    import polars as pl

    from pbntools.result import Result

_EXTENSIONS = {
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".parquet": "parquet",
}


@dataclass(frozen=True)
class Output:
    """A format (None for a terminal table), and a file (None for standard output)."""

    format: str | None
    path: Path | None
    fragment: bool

    def emit(self, result: Result) -> None:
        """Print or write a result."""
        result.notes.clear_progress()
        if self.format in ("csv", "json", "parquet"):
            self._deliver(_data(result.frame, self.format))
            return

        from pbntools.report.views import document_for

        document = document_for(result)
        if self.format is None:
            from pbntools.report.terminal import print_document

            print_document(document)
            return

        from pbntools.report.html import html
        from pbntools.report.markdown import markdown
        from pbntools.report.provenance import with_provenance

        if not self.fragment:
            document = with_provenance(document, result.notes, _command_line())
        render = html if self.format == "html" else markdown
        self._deliver(render(document, fragment=self.fragment).encode())

    def _deliver(self, content: bytes) -> None:
        if self.path is None:
            sys.stdout.write(content.decode())
            sys.stdout.flush()
            return
        with replacing(self.path) as file:
            file.write(content)
        say(f"Wrote {self.path}.")


def _data(result: pl.DataFrame, format: str) -> bytes:
    from pbntools.formats.csv import csv_safe

    if format == "csv":
        return csv_safe(result).write_csv().encode()
    if format == "json":
        return result.write_json().encode() + b"\n"
    buffer = io.BytesIO()
    result.write_parquet(buffer)
    return buffer.getvalue()


def _command_line() -> str:
    """The running command, quoted so that it can be pasted into this system's shell."""
    words = ["pbntools", *click.get_current_context().obj]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def format_option(help: str) -> Callable[[Command], Command]:
    formats = click.Choice(["csv", "json", "markdown", "html"], case_sensitive=False)
    return click.option("--format", type=formats, help=help)


def output_options(command: Command) -> Command:
    """Give a command its `output: Output` parameter, checked before any work is done."""

    @format_option("Print this instead of a table.")
    @click.option(
        "-o", "--output", metavar="FILE", help="Write a .html, .csv, .json, .md or .parquet file."
    )
    @click.option("--fragment", is_flag=True, help="Just the tables, to paste into a blog.")
    @functools.wraps(command)
    def with_output(format: str | None, output: str | None, fragment: bool, **options: Any) -> Any:
        return command(output=_chosen(format, output, fragment), **options)

    return with_output


def _chosen(format: str | None, file: str | None, fragment: bool) -> Output:
    path = None if file in (None, "-") else Path(str(file))
    if path is not None:
        check_writable(path)
        named = _EXTENSIONS.get(path.suffix.lower())
        if named is None and format is None:
            raise UsageError(
                f"Cannot tell a format from the name {path}. "
                "End it in .html, .csv, .json, .md or .parquet."
            )
        if named and format and named != format:
            raise UsageError(f"--format {format} does not fit the name {path}. Leave it out.")
        format = named or format
    if fragment and format not in (None, "html", "markdown"):
        raise UsageError(f"--fragment is for HTML and Markdown, not {format}. Leave it out.")
    return Output(format or ("html" if fragment else None), path, fragment)
