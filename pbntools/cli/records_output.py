"""The option `-o` of the commands that write records."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbntools.cli.options import FILE
from pbntools.core.words import listed
from pbntools.formats.registry import written_formats

if TYPE_CHECKING:
    from pbntools.core.records import Records


def _checked(_: click.Context, __: click.Parameter, path: Path) -> Path:
    """Refuse a bad extension or place before any work is done."""
    from pbntools.formats.writing import check_output

    check_output(path)
    return path


records_output_option = click.option(
    "-o",
    "--output",
    type=FILE,
    required=True,
    metavar="FILE",
    callback=_checked,
    help=f"Write a {listed([*written_formats()], 'or')} file.",
)


def write_records(records: Records, path: Path) -> int:
    """Write the records, and return how many there were."""
    from pbntools.core.records import watched
    from pbntools.formats.writing import write

    heights: list[int] = []
    write(watched(records, lambda block: heights.append(block.height)), path)
    return sum(heights)
