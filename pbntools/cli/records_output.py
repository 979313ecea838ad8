"""`-o` for the commands that write records."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pbntools.cli.sources import Command


def records_output_option() -> Callable[[Command], Command]:
    """`-o`, as `output: Path`. A bad extension or place is refused before any work is done."""

    def checked(_: click.Context, __: click.Parameter, path: Path) -> Path:
        from pbntools.formats.writing import check_output

        check_output(path)
        return path

    return click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        required=True,
        metavar="FILE",
        callback=checked,
        help="Write a .pbn, .zip, .parquet, .csv or .json file.",
    )
