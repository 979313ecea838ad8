"""`--seat`, for commands that look at deals from one seat."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pbntools.cli.sources import Command


def seat_option(help: str) -> Callable[[Command], Command]:
    """`--seat`, as `seat: str | None`: an initial or a name, which the library checks."""
    return click.option("--seat", metavar="N|E|S|W", help=help)
