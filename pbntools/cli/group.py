"""A group of commands, which lists them in the order given and refuses a repeated option."""

from collections import Counter, defaultdict

import click

_INSTEAD_OF_REPEATING = {
    "where": "Join the conditions with 'and'.",
    "given": "Join the conditions with 'and'.",
    "year": "Give a span, such as 2010-2015.",
    "auction": "This command takes one pattern.",
}


# How `--help` sorts the commands. One that is not here comes last.
_QUESTIONS = {
    "To explore in your browser": "serve",
    "What did I get wrong?": "review",
    "What about my own deal?": "explain locate lead advise compare suit",
    "What happens in real play?": "splits results cards show auctions",
    "Who won at the club?": "rank",
    "What are the odds?": "odds",
    "Are these files sound?": "check fairness",
    "To make deals and lessons": "simulate dealer lesson",
    "To add to records, or convert them": "bid play solve convert train",
}


class Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        headings = {
            name: heading for heading, names in _QUESTIONS.items() for name in names.split()
        }
        if ctx.parent:
            return super().format_commands(ctx, formatter)
        width, rows = max(map(len, self.commands)), defaultdict(list)
        for name in [*headings, *(name for name in self.commands if name not in headings)]:
            summary = self.commands[name].get_short_help_str(formatter.width - width - 6)
            rows[headings.get(name, "Others")].append((name.ljust(width), summary))
        for heading, some in rows.items():
            formatter.write_paragraph()
            formatter.write_text(heading if heading.endswith("?") else f"{heading}:")
            with formatter.indentation():
                formatter.write_dl(some)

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
