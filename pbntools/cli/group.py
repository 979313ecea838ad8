"""A group of commands, which lists them in the order given and refuses a repeated option."""

from collections import Counter

import click

_INSTEAD_OF_REPEATING = {
    "where": "Join the conditions with 'and'.",
    "given": "Join the conditions with 'and'.",
    "year": "Give a span, such as 2010-2015.",
    "auction": "This command takes one pattern.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not isinstance(command, click.Group):
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest


def _refuse_repeats(context: click.Context, arguments: list[str]) -> None:
    """Refuse an option that is given twice, as click would keep its last value in silence."""
    _, _, given = context.command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if (
            times > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            cure = _INSTEAD_OF_REPEATING.get(option.name or "", "Give it once.")
            raise click.UsageError(f"{option.opts[-1]} was given {times} times. {cure}", context)
