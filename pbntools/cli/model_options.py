"""The options of every command that uses the bidding model."""

from collections.abc import Callable
from pathlib import Path

import click

from pbntools.cli.options import Command, together


def _aggression(value: object) -> float | str:
    text = str(value).strip().lower().replace("−", "-")
    try:
        return text if text == "never" else float(text)
    except ValueError:
        raise ValueError(f"{value!r} is neither a number, such as 0.5, nor 'never'.") from None


def model_options(*, several: bool = False) -> Callable[[Command], Command]:
    """Give a command `aggression`, `system` and `model`.

    With `several`, `aggression` is a tuple, and empty when the option was not given.
    """
    aggression = click.option(
        "--aggression",
        type=_aggression,
        metavar="A|never",
        multiple=several,
        default=() if several else "0",
        help="How readily the opponents act: 0 is the experts as recorded, each step "
        "up multiplies their odds by 2.7, below 0 is timid, and 'never' makes them always pass."
        + (" Repeat it to compare." if several else ""),
    )
    system = click.option(
        "--system",
        type=click.Choice(["natural", "any"], case_sensitive=False),
        default="natural",
        help="natural (the default): five-card majors and a strong notrump. "
        "any: the whole field, strong clubs and all.",
    )
    return together(aggression, system, model_option)


model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="MODEL",
    help="A model made by 'pbntools train', in place of the one that comes with pbntools.",
)
