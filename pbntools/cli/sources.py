"""The SOURCE arguments, the options that say how to read them, and the count of what was read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import say
from pbntools.cli.options import Command, together
from pbntools.core.errors import SourceError
from pbntools.core.notes import current_notes
from pbntools.core.tally import Tally
from pbntools.core.words import counted, file_name, first_few

if TYPE_CHECKING:
    import polars as pl

    from pbntools.core.records import Stream
    from pbntools.formats.reading import Reading

_MOST_NAMED = 5


_STRICT = click.option("--strict", is_flag=True, help="Fail if any record or file has an error.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, such as cp1250."
)
_READING = {
    "encoding": encoding_option,
    "score_tables": click.option(
        "--score-tables", is_flag=True, help="Make each row of a ScoreTable a record."
    ),
    "max_record_mb": click.option(
        "--max-record-mb", type=float, metavar="N", help="The largest record. Default: 1."
    ),
    "max_depth": click.option(
        "--max-depth", type=int, metavar="N", help="How deep archives may nest. Default: 4."
    ),
    "max_expansion": click.option(
        "--max-expansion",
        type=float,
        metavar="N",
        help="How many times its packed size a member past 100 MB may be. Default: 1000.",
    ),
}


@dataclass
class Sources:
    """What a command was asked to read. False when it was given nothing."""

    names: tuple[str, ...]
    options: dict[str, Any]
    strict: bool

    def __bool__(self) -> bool:
        return bool(self.names)

    def reading(self, output: Path | None) -> Reading:
        """`output` is refused if it is also an input."""
        from pbntools.formats.paths import other_than
        from pbntools.formats.reading import Reading

        reading = Reading.of(self.names, **self.options)
        current_notes().tally = reading.tally
        current_notes().sources = [
            name if "://" in name else file_name(name) for name in self.names
        ]
        for name, value in self.options.items():
            flag = f"--{name.replace('_', '-')}"
            current_notes().sources += (
                [flag] * value if isinstance(value, bool) else [flag, str(value)]
            )
        return replace(reading, inputs=[*other_than(output, reading.inputs)]) if output else reading

    def records(self, output: Path | None) -> Stream:
        """To be gone through once. At their end, it says what was read."""
        reading = self.reading(output)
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
) -> Callable[[Command], Command]:
    """Give a command its `sources: Sources` parameter. It goes last, as in `--help`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_sources(sources: tuple[str, ...], strict: bool = False, **options: Any) -> Any:
            given = {name: options.pop(name) for name in _READING}
            reading = {name: value for name, value in given.items() if value is not None}
            return command(sources=Sources(sources, reading, strict), **options)

        shown = metavar or ("SOURCE..." if required else "[SOURCE...]")
        argument = click.argument("sources", nargs=-1, required=required, metavar=shown)
        return together(argument, *[_STRICT] * strict, *_READING.values())(with_sources)

    return decorate
