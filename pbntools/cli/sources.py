"""The SOURCE arguments, the options that say how to read them, and the count of what was read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import say
from pbntools.cli.options import Callback, require_different
from pbntools.core.errors import SourceError
from pbntools.core.notes import current_notes
from pbntools.core.tally import Tally
from pbntools.core.words import counted, file_name, first_few
from pbntools.options.lookup import given_of
from pbntools.options.spelling import flags
from pbntools.options.table import ReadOptions

if TYPE_CHECKING:
    import polars as pl

    from pbntools.formats.reading import SourceReader

_MOST_NAMED = 5


@dataclass
class Sources:
    """What a command was asked to read. It is false when there is nothing."""

    names: tuple[str, ...]
    options: dict[str, Any]
    strict: bool

    def __bool__(self) -> bool:
        return bool(self.names)

    def reading(self, *outputs: Path | None) -> SourceReader:
        """Prepare one pass over the sources, and refuse an output that is also an input."""
        from pbntools.formats.paths import other_than
        from pbntools.formats.reading import SourceReader

        reading = SourceReader.of(self.names, **self.options)
        names = [name if "://" in name else file_name(name) for name in self.names]
        current_notes().tally = reading.tally
        current_notes().sources = [*names, *flags(**self.options)]
        for output in filter(None, outputs):
            reading = replace(reading, inputs=[*other_than(output, reading.inputs)])
        return reading

    def records(self, output: Path | None, save_deals: Path | None = None) -> Any:
        """Return a stream of the records, which ends by saying what was read, or None for none."""
        require_different({"-o": output, "--save-deals": save_deals})
        if not self:
            return None
        reading = self.reading(output, save_deals)
        records = reading.stream()

        def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
            yield from records.produce(wanted)
            self._account(reading.tally)

        return replace(records, produce=produce)

    def _account(self, tally: Tally) -> None:
        records, files = tally.records.total(), tally.files.total()
        line = f"Read {counted(records, 'record')} from {counted(files, 'file')}."
        if tally.with_errors or tally.with_warnings:
            line += (
                f" With errors: {tally.with_errors:,}. With warnings only: {tally.with_warnings:,}."
                " 'pbntools check' lists them."
            )
        say(line)
        if skipped := [found.file for found in tally.file_problems if found.kind == "skipped"]:
            say(
                f"Skipped {counted(len(skipped), 'file')} with no bridge data: {first_few(skipped)}"
            )
        others = [problem for problem in tally.file_problems if problem.kind != "skipped"]
        for problem in others[:_MOST_NAMED]:
            say(f"Warning: {problem}")
        if len(others) > _MOST_NAMED:
            say(f"Warning: 'pbntools check' lists {len(others) - _MOST_NAMED:,} more like these.")
        if self.strict and tally.has_errors:
            raise SourceError("The sources have errors. Mend them, or leave out --strict.")


def source_options(
    *, required: bool = True, strict: bool = True, metavar: str = ""
) -> Callable[[Callback], Callback]:
    """Give a command its `sources: Sources` parameter, which takes over the reading options."""

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def with_sources(sources: tuple[str, ...], strict: bool = False, **options: Any) -> Any:
            reading = {name: options.pop(name) for name in given_of(ReadOptions, options)}
            return command(sources=Sources(sources, reading, strict), **options)

        if strict:
            help = "Fail if any record or file has an error."
            click.option("--strict", is_flag=True, help=help)(with_sources)
        shown = metavar or ("SOURCE..." if required else "[SOURCE...]")
        return click.argument("sources", nargs=-1, required=required, metavar=shown)(with_sources)

    return decorate
