"""The SOURCE arguments, the options that say how to read them, and the count of what was read."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import progress, say
from pbntools.tally import Tally

if TYPE_CHECKING:
    from pathlib import Path

    from pbntools.records import Stream

Command = Callable[..., Any]


@dataclass
class Sources:
    """What a command was asked to read. False when it was given nothing."""

    names: tuple[str, ...]
    options: dict[str, Any]
    tally: Tally = field(default_factory=Tally)

    def __bool__(self) -> bool:
        return bool(self.names)

    @contextmanager
    def open(self, *, output: Path | None) -> Iterator[Stream]:
        """The records, to be gone through once. `output` is refused if it is also an input."""
        from pbntools.formats.reading import stream

        with progress("Reading") as advance:
            yield stream(
                self.names, tally=self.tally, output=output, progress=advance, **self.options
            )
        say(f"Read {self.tally.records.total():,} records.")


def source_options(*, required: bool = True) -> Callable[[Command], Command]:
    """Give a command its `sources: Sources` parameter."""

    def decorate(command: Command) -> Command:
        @click.argument(
            "sources",
            nargs=-1,
            required=required,
            metavar="SOURCE..." if required else "[SOURCE...]",
        )
        @click.option("--encoding", metavar="NAME", help="The files' encoding, such as cp1250.")
        @functools.wraps(command)
        def with_sources(sources: tuple[str, ...], encoding: str | None, **options: Any) -> Any:
            return command(sources=Sources(sources, {"encoding": encoding}), **options)

        return with_sources

    return decorate
