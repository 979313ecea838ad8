"""The SOURCE arguments, the options that say how to read them, and the count of what was read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import progress, say
from pbntools.errors import SourceError
from pbntools.tally import Tally

if TYPE_CHECKING:
    from pathlib import Path

    import polars as pl

    from pbntools.records import Stream

Command = Callable[..., Any]

_MOST_NAMED = 5


class ReadingOption(click.Option):
    """One that `--help` lists after the options that make a command what it is."""


def _reading(*names: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(*names, cls=ReadingOption, **settings)


_STRICT = _reading("--strict", is_flag=True, help="Fail if any record or file has an error.")
_READING = {
    "encoding": _reading("--encoding", metavar="NAME", help="The files' encoding, such as cp1250."),
    "score_tables": _reading(
        "--score-tables", is_flag=True, help="Make each row of a ScoreTable a record."
    ),
    "max_record_mb": _reading(
        "--max-record-mb", type=float, metavar="N", help="The largest record. Default: 1."
    ),
    "max_depth": _reading(
        "--max-depth", type=int, metavar="N", help="How deep archives may nest. Default: 4."
    ),
    "max_expansion": _reading(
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
    strict: bool = False
    tally: Tally = field(default_factory=Tally)

    def __bool__(self) -> bool:
        return bool(self.names)

    @contextmanager
    def open(self, *, output: Path | None, checking: bool = False) -> Iterator[Stream]:
        """The records, to be gone through once. `output` is refused if it is also an input.

        When `checking`, the play is checked too, and the problems are left for the caller to list.
        """
        from pbntools.formats.reading import stream
        from pbntools.records import Stream

        with ExitStack() as showing:

            def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
                advance = showing.enter_context(progress("Reading"))
                for block in records.produce(wanted):
                    advance(self.tally.records.total(), None)
                    yield block
                showing.close()
                if not checking:
                    self._account()

            records = stream(
                self.names, tally=self.tally, output=output, thorough=checking, **self.options
            )
            yield Stream(produce)

    def _account(self) -> None:
        from pbntools.report.wording import counted

        tally = self.tally
        records, files = tally.records.total(), tally.files.total()
        line = f"Read {counted(records, 'record')} from {counted(files, 'file')}."
        if tally.with_errors or tally.with_warnings:
            line += (
                f" With errors: {tally.with_errors:,}. With warnings only: {tally.with_warnings:,}."
                " 'pbntools check' lists them."
            )
        say(line)
        if skipped := [
            problem.file for problem in tally.file_problems if problem.kind == "skipped"
        ]:
            names = ", ".join(skipped[:_MOST_NAMED]) + ", ..." * (len(skipped) > _MOST_NAMED)
            say(f"Skipped {counted(len(skipped), 'file')} with no bridge data: {names}")
        others = [problem for problem in tally.file_problems if problem.kind != "skipped"]
        for problem in others[:_MOST_NAMED]:
            say(f"Warning: {problem}")
        if len(others) > _MOST_NAMED:
            say(f"Warning: 'pbntools check' lists {len(others) - _MOST_NAMED:,} more like these.")
        if self.strict and tally.has_errors:
            raise SourceError("The sources have errors. Mend them, or leave out --strict.")


def source_options(*, required: bool = True, strict: bool = True) -> Callable[[Command], Command]:
    """Give a command its `sources: Sources` parameter."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_sources(sources: tuple[str, ...], strict: bool = False, **options: Any) -> Any:
            given = {name: options.pop(name) for name in _READING}
            reading = {name: value for name, value in given.items() if value is not None}
            return command(sources=Sources(sources, reading, strict), **options)

        decorated: Command = with_sources
        for option in reversed([*[_STRICT] * strict, *_READING.values()]):
            decorated = option(decorated)
        metavar = "SOURCE..." if required else "[SOURCE...]"
        return click.argument("sources", nargs=-1, required=required, metavar=metavar)(decorated)

    return decorate
