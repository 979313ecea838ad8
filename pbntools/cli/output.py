"""Where a result goes, and in what format: `--format`, `-o` and `--fragment`."""

from __future__ import annotations

import functools
import io
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import command_line, say, warnings_given
from pbntools.errors import UsageError
from pbntools.output import check_writable, replacing

if TYPE_CHECKING:
    import polars as pl

    from pbntools.cli.sources import Command
    from pbntools.report.document import Document
    from pbntools.tally import Tally

    View = Callable[[pl.DataFrame], Document]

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

    def emit(
        self,
        result: pl.DataFrame,
        *,
        view: View | None = None,
        tally: Tally | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        """Print or write a result.

        `view` is for a command that knows more than the frame holds. `notes`, such as counts of
        what was left out, go to standard error and to the end of a page.
        """
        for note in notes:
            say(note)
        if self.format in ("csv", "json", "parquet"):
            self._deliver(_data(result, self.format))
            return

        from pbntools.report.views import document_for

        document = (view or document_for)(result)
        if self.format is None:
            from pbntools.report.terminal import print_document

            print_document(document)
            return

        from pbntools.report.html import html
        from pbntools.report.markdown import markdown
        from pbntools.report.provenance import with_provenance

        if not self.fragment:
            document = with_provenance(
                document,
                command=command_line(),
                tally=tally,
                notes=notes,
                warnings=warnings_given(),
            )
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


def output_options() -> Callable[[Command], Command]:
    """Give a command its `output: Output` parameter, checked before any work is done."""

    def decorate(command: Command) -> Command:
        @click.option(
            "--format",
            type=click.Choice(["csv", "json", "markdown", "html"], case_sensitive=False),
            help="Print this instead of a table.",
        )
        @click.option(
            "-o",
            "--output",
            metavar="FILE",
            help="Write a .html, .csv, .json, .md or .parquet file.",
        )
        @click.option("--fragment", is_flag=True, help="Just the tables, to paste into a blog.")
        @functools.wraps(command)
        def with_output(
            format: str | None, output: str | None, fragment: bool, **options: Any
        ) -> Any:
            return command(output=_chosen(format, output, fragment), **options)

        return with_output

    return decorate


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
