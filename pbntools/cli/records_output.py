"""`-o` for the commands that write records."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pbntools.core.records import Records


def _checked(_: click.Context, __: click.Parameter, path: Path) -> Path:
    """A bad extension or place is refused before any work is done."""
    from pbntools.formats.writing import check_output

    check_output(path)
    return path


records_output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FILE",
    callback=_checked,
    help="Write a .pbn, .zip, .lin, .parquet, .csv or .json file.",
)


def write_records(records: Records, path: Path) -> int:
    """How many were written."""
    from pbntools.core.records import watched
    from pbntools.formats.writing import write

    heights: list[int] = []
    write(watched(records, lambda block: heights.append(block.height)), path)
    return sum(heights)
