"""Where a result goes, and in what format: `--format`, `-o` and `--fragment`."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import click

from pbntools.cli.messages import say
from pbntools.cli.options import Callback
from pbntools.cli.records_output import write_records
from pbntools.core.errors import OutputError, UsageError
from pbntools.core.notes import current_notes, warn
from pbntools.core.output import check_writable, replacing
from pbntools.core.words import counted, file_name, listed
from pbntools.formats.registry import written_formats
from pbntools.options.lookup import options_of

if TYPE_CHECKING:
    import polars as pl

    from pbntools.analysis.answer import Answer, LongAnswer
    from pbntools.core.records import Records

_EXTENSIONS = {
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".parquet": "parquet",
}
_RECORDS_ALONE = {name: "records" for name in written_formats() if name not in _EXTENSIONS}
_MOST_DRAWN = 10_000  # Boards on one page. The largest lesson has as many.


@dataclass(frozen=True)
class Output:
    """A format (None for a terminal table), and a file (None for standard output)."""

    format: str | None
    path: Path | None
    fragment: bool
    title: str | None = None
    is_quiet: bool = False  # It does not say that it has written the file.

    @property
    def is_for_records(self) -> bool:
        """Tell whether the file can hold records and nothing else."""
        return self.format == "records"

    def spare(self, source: Path | None) -> None:
        """Refuse to write over this input."""
        with suppress(OSError):
            if source and self.path and self.path.samefile(source):
                raise OutputError(
                    f"Cannot write {source}: it is also an input. Choose another name."
                )

    def emit_any(self, made: Answer | Records) -> None:
        """Emit an answer or records. Records go to a file of records, or are shown as boards."""
        from pbntools.analysis.answer import Answer
        from pbntools.commands.show import show
        from pbntools.core.records import collect

        if isinstance(made, Answer):
            self.emit(made)
        elif self.format in (None, "html", "markdown"):
            boards = show(made, n=_MOST_DRAWN)
            if boards.count > _MOST_DRAWN:
                warn(
                    f"These are the first {_MOST_DRAWN:,} of {boards.count:,} deals. A file of "
                    "records holds them all: add -o deals.pbn."
                )
            self.emit(boards)
        elif self.path and self.path.suffix.lower() in _EXTENSIONS | _RECORDS_ALONE:
            say(f"Wrote {counted(write_records(made, self.path), 'deal')} to {self.path}.")
        else:
            self._deliver_data(collect(made))

    def emit(self, result: Answer | LongAnswer) -> None:
        """Print or write a result. Of a long one, a page gets only the first rows."""
        from pbntools.analysis.answer import MOST_ROWS_SHOWN, Answer

        if self.format in ("csv", "json", "parquet"):
            self._deliver_data(result.frame if isinstance(result, Answer) else result.parts)
            return
        if not isinstance(result, Answer):
            result = result.first(MOST_ROWS_SHOWN)
        result.notes.clear_progress()

        from pbntools.report.views import document_for

        document = document_for(result)
        document = replace(document, title=self.title or document.title)
        if self.format is None:
            from pbntools.report.terminal import print_document

            print_document(document)
            return

        from pbntools.report.html import html
        from pbntools.report.markdown import markdown
        from pbntools.report.provenance import with_provenance, without_paths

        context = click.get_current_context()
        paths = _paths(context.params)
        if not self.fragment:
            document = with_provenance(document, result.notes, _unplaced(context.obj, paths))
        document = without_paths(document, paths)
        render = html if self.format == "html" else markdown
        page = render(document, fragment=self.fragment)
        with self._opened() as file:
            file.write(page.encode())

    def _deliver_data(self, data: pl.DataFrame | Iterator[pl.DataFrame]) -> None:
        from pbntools.cli.data_output import write_data

        with self._opened() as file:
            write_data(data, self.format or "", file)

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        if self.path is None:
            yield cast(BinaryIO, _StandardOutput())
            sys.stdout.flush()
            return
        with replacing(self.path) as file:
            yield file
        if not self.is_quiet:
            say(f"Wrote {self.path}.")


class _StandardOutput:
    """It takes bytes as a file does, and prints them as text, with this system's line ends."""

    def write(self, content: bytes) -> None:
        current_notes().clear_progress()
        sys.stdout.write(content.decode())


def _paths(options: dict[str, Any]) -> list[str]:
    """Return the files that a command was given. A link is not a file."""
    named = map(
        options.get, ("output", "model", "save_deals", "save_errors", "script", "checkpoint")
    )
    given = [*options.get("sources", ()), *options.get("records", ()), *named]
    return [str(path) for path in given if path and "://" not in str(path)]


def _unplaced(words: list[str], paths: list[str]) -> list[str]:
    """Return a command's words, as they would be in the folder of its files."""
    files = set(map(Path, paths))

    def unplaced(word: str) -> str:
        value = re.sub(r"^(?:--[\w-]+=|-o(?=.))", "", word)
        return word.removesuffix(value) + file_name(value) if Path(value) in files else word

    return [unplaced(word) for word in words]


def format_option(help: str) -> Callable[[Callback], Callback]:
    formats = click.Choice(["csv", "json", "markdown", "html"], case_sensitive=False)
    return click.option("--format", type=formats, help=help)


def _output_options(extensions: dict[str, str], command: Callback) -> Callback:
    """Give a command its `output: Output` parameter, checked before any work is done."""

    @format_option("Print this instead of a table.")
    @click.option("-o", "--output", metavar="FILE", help=f"Write a {_listed(extensions)} file.")
    @click.option("--fragment", is_flag=True, help="Just the tables, to paste into a blog.")
    @click.option("--title", metavar="TEXT", help="The title of the page.")
    @functools.wraps(command)
    def with_output(
        format: str | None,
        output: str | None,
        fragment: bool,
        title: str | None = None,
        **options: Any,
    ) -> Any:
        if "title" in options_of(click.get_current_context().command_path):
            options["title"] = title
        chosen = _chosen(format, output, fragment, extensions)
        return command(output=replace(chosen, title=title), **options)

    return with_output


output_options = functools.partial(_output_options, _EXTENSIONS)
deals_output_options = functools.partial(_output_options, _RECORDS_ALONE | _EXTENSIONS)


def _listed(extensions: dict[str, str]) -> str:
    return listed([extension for extension in extensions if extension != ".htm"], "or")


def _chosen(
    format: str | None, file: str | None, fragment: bool, extensions: dict[str, str]
) -> Output:
    path = None if file in (None, "-") else Path(str(file))
    if path is not None:
        check_writable(path)
        named = extensions.get(path.suffix.lower())
        if named is None and format is None:
            raise UsageError(
                f"Cannot tell a format from the name {path}. End it in {_listed(extensions)}."
            )
        if named and format and named != format:
            raise UsageError(f"--format {format} does not fit the name {path}. Leave it out.")
        format = named or format
    if fragment and format not in (None, "html", "markdown"):
        raise UsageError(f"--fragment is for HTML and Markdown, not {format}. Leave it out.")
    return Output(format or ("html" if fragment else None), path, fragment)
