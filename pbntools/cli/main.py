"""The `pbntools` command: its list of subcommands, and how errors end it."""

import gc
import os
import signal
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from pbntools.cli.messages import TerminalNotes, say
from pbntools.cli.sources import ReadingOption
from pbntools.errors import PbnToolsError, UsageError

_INSTEAD_OF_REPEATING = {
    "where": "Join the conditions with 'and'.",
    "given": "Join the conditions with 'and'.",
    "year": "Give a span, such as 2010-2015.",
    "auction": "This command takes one pattern.",
}


class _Commands(click.Group):
    """Commands in the order a newcomer needs them, each the `command` of a module in `cli`."""

    def __init__(self, *args: Any, modules: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.modules, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return self.commands.get(cmd_name)
        command: click.Command = import_module(f"pbntools.cli.{self.modules[cmd_name]}").command
        command.params.sort(key=lambda parameter: isinstance(parameter, ReadingOption))
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not isinstance(command, click.Group):
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest


def _refuse_repeats(context: click.Context, arguments: list[str]) -> None:
    """Left to itself, click keeps an option's last value and drops the others in silence."""
    _, _, given = context.command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if (
            times > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            cure = _INSTEAD_OF_REPEATING.get(option.name or "", "Give it once.")
            raise click.UsageError(f"{option.opts[-1]} was given {times} times. {cure}", context)


_TOP = ("splits", "auctions", "check", "convert", "fairness", "simulate", "bid", "train", "solve")
_ODDS = ("split", "table", "event", "openings", "luck")


@click.group(
    cls=_Commands,
    modules={name: name for name in _TOP},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="pbntools")
def pbntools() -> None:
    """Given this auction, how do the cards lie?

    \b
    Example:
      pbntools splits deals.zip -a 1H-2H-4H -a 1NT-3NT -o report.html
    """


@pbntools.group(cls=_Commands, modules={name: f"odds_{name}" for name in _ODDS})
def odds() -> None:
    """Exact odds, and the chance of anything.

    \b
    Example:
      pbntools odds split 5
    """


def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    with TerminalNotes():
        try:
            status = pbntools.main(
                arguments,
                prog_name="pbntools",
                standalone_mode=False,
                windows_expand_args=False,
                obj=arguments,
            )
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message(), err=True)
            return 2
        except click.UsageError as error:
            command = error.ctx.command_path if error.ctx else "pbntools"
            say(f"Error: {' '.join(error.format_message().split())} See '{command} --help'.")
            return 2
        except PbnToolsError as error:
            say(f"Error: {error}")
            return 2 if isinstance(error, UsageError) else 1
        except OSError as error:  # Such as a full disk under standard output.
            say(f"Error: {error.strerror or error}. The output is not whole.")
            return 1
        except click.Abort:
            say("Interrupted.")
            return 130
    return status if isinstance(status, int) else 0


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows would otherwise be in a code page that lacks suit symbols.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Being told to stop clears up half-written files, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Only training gains from threads within a matrix product. Idle, they spin and slow the rest.
    if sys.argv[1:2] != ["train"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading libraries makes a great many objects and no garbage, so the collector can rest.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    if status:  # What could not be written would fail again, and noisily, as Python exits.
        with suppress(OSError):
            sys.stdout.close()
    gc.freeze()
    sys.exit(status)
