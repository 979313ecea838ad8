"""The `pbntools` command: its list of subcommands, and how errors end it."""

import gc
import os
import sys
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import NoReturn

import click

from pbntools.cli import about_a_deal, about_records, making_files, odds, review
from pbntools.cli.group import Commands
from pbntools.cli.messages import TerminalNotes, say
from pbntools.cli.signals import INTERRUPTED, STOP
from pbntools.core.errors import PbnToolsError, UsageError
from pbntools.core.output import discard_drafts
from pbntools.options.spelling import CommandLineSpelling, spelled_by


@click.group(
    cls=Commands,
    commands=[
        *about_records.COMMANDS,
        *about_a_deal.COMMANDS,
        *making_files.COMMANDS,
        review.command,
        odds.command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="pbntools")
def pbntools() -> None:
    """Given this auction, how do the cards lie?

    \b
    Example:
      pbntools splits deals.zip -a 1H-2H-4H -a 1NT-3NT -o report.html
    """


def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    with TerminalNotes() as notes, spelled_by(CommandLineSpelling()):
        STOP.last_words = partial(copy_context().run, say, "Interrupted.")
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
            return INTERRUPTED
    return INTERRUPTED if notes.was_interrupted else status if isinstance(status, int) else 0


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows would otherwise be in a code page that lacks suit symbols.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    STOP.tidy_up = discard_drafts
    STOP.listen()
    # Only training gains from threads within a matrix product. Idle, they spin and slow the rest.
    if sys.argv[1:2] != ["train"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading libraries makes a great many objects and no garbage, so the collector can rest.
    gc.set_threshold(100_000)
    try:
        status = run(sys.argv[1:])
    finally:
        if STOP.is_asked_for:  # An error after that, such as from a closed terminal, is no news.
            with suppress(OSError, ValueError):
                sys.stdout.flush()
            STOP.end_process()
    if status:  # What could not be written would fail again, and noisily, as Python exits.
        with suppress(OSError):
            sys.stdout.close()
    gc.freeze()
    sys.exit(status)
