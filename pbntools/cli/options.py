"""Commands whose flags come from the table of options."""

import functools
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from pbntools.core.arguments import whole_number_in
from pbntools.options.lookup import options_of
from pbntools.options.option import Option

Callback = Callable[..., Any]
FILE = click.Path(path_type=Path)


class WholeNumber(click.IntRange):
    """A whole number, which may have commas between its thousands as our pages print it."""

    name = "whole number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = whole_number_in(str(value))
        if number is None:
            self.fail(f"{value!r:.40} is not a whole number.", param, ctx)
        return super().convert(number, param, ctx)

    def _describe_range(self) -> str:
        return "" if self.min is None else super()._describe_range()


class _UsualSpellings(click.Choice[str]):
    """Choices for `--help` to list. Any text is passed on, for the library to read or refuse."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return str(value)


def require_different(files: dict[str, Path | None]) -> None:
    """Refuse two flags that name one file to write. `files` has the file of each flag, if any."""
    for (one, path), (other, again) in combinations(files.items(), 2):
        if path and again and path.resolve() == again.resolve():
            raise click.UsageError(f"{other} and {one} must be different files.")


def subcommand(name: str, short_help: str | None = None) -> Callable[[Callback], click.Command]:
    """Make a command that has the table's options for this name, such as `odds split`.

    The function gets only those that the user gave, so that the library's defaults hold.
    """

    def decorate(function: Callback) -> click.Command:
        rows = options_of(name)

        @functools.wraps(function)
        def with_given(**values: Any) -> Any:
            unset = [key for key in rows if values[key] in (None, ())]
            return function(**{key: values[key] for key in values if key not in unset})

        # `lesson` has `--title` in the table, and also among the options of every output.
        declared = {each.name for each in getattr(function, "__click_params__", ())}
        flags = [_flag(row, name) for row in rows.values() if row.name not in declared]
        return click.command(name.split()[-1], short_help=short_help, params=flags)(with_given)

    return decorate


def _flag(row: Option, command: str) -> click.Parameter:
    if row.takes == "nothing":
        settings: dict[str, Any] = {"is_flag": True, "default": None}
    else:
        settings = {"type": _type(row), "metavar": row.metavar, "multiple": row.repeats}
    return click.Option(
        [*row.all_flags, row.name],
        help=row.help_in(command),
        required=command in row.required_by.split(),
        **settings,
    )


def _type(row: Option) -> Any:
    match row.takes:
        case "whole number":
            return WholeNumber(row.least, row.most)
        case "number":
            return functools.update_wrapper(functools.partial(_number, row), _number)
        case "two numbers":
            return WholeNumber(), WholeNumber()
        case "file":
            return FILE
    if row.has_other_spellings:
        return _UsualSpellings(row.choices)
    return click.Choice(row.choices, case_sensitive=False) if row.choices else str


def _number(row: Option, value: object) -> float | str:
    """Read a number, or one of the words that the option takes in place of one."""
    text = str(value).strip().lower().replace("−", "-")
    try:
        return text if text in row.choices else float(text)
    except ValueError:
        words = "".join(f", or {word!r}" for word in row.choices)
        raise ValueError(f"{value!r} is not a number, such as 0.5{words}.") from None
