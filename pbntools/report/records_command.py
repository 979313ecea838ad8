"""From a count to its deals: the command that shows the records behind a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbntools.analysis.answer import Answer
from pbntools.options.spelling import command_words, flags
from pbntools.query.patterns import parse
from pbntools.report.document import RecordsCommand, command_line

# Definitions, scales and comments cannot stand in brackets.
_SCRIPT = re.compile(r"[;#]|/[/*]|[^<>=!]=[^=]|condition|count", re.IGNORECASE)


def show_command(
    answer: Answer, auction: str | None, *, where: str = "", **more: bool
) -> list[str]:
    """For the result's own selection, with this pattern and this further condition.

    It is empty if no command would give just those records.
    """
    selection = replace(answer.selection, pattern=parse(auction) if auction else None)
    conditions = [str(condition) for condition in (selection.where, where) if condition is not None]
    conditions = list(filter(None, conditions))
    if (
        selection.as_options() is None
        or answer.is_copy
        or (len(conditions) > 1 and any(map(_SCRIPT.search, conditions)))
    ):
        return []
    both = " and ".join(f"({text})" if conditions[1:] else text for text in conditions)
    filters = replace(selection, where=None).as_options() or ()
    sources = answer.notes.sources or ["SOURCE"]
    return command_words("show", *sources, *filters, where=both or None, **more)


def command_for_records(
    answer: Answer,
    auction: str | None,
    *,
    where: str = "",
    by: Sequence[str] = (),
    cell: Sequence[str] = (),
    **more: bool,
) -> Iterator[RecordsCommand]:
    """`cell` is an example of the options that narrow it to one cell."""
    if command := show_command(answer, auction, where=where, **more):
        keys = command_line([word for key in by for word in flags(by=key, group="LABEL")])
        hints = [f"for one row, add{keys.removeprefix('pbntools')}"] * bool(by)
        hints += [f"for one cell, add the like of {' '.join(cell)}"] * bool(cell)
        narrower = f" ({'; '.join(hints)})" * bool(hints)
        yield RecordsCommand(
            [command], f"For its records, run this beside the files{narrower}", only="page"
        )


def command_for_deals(answer: Answer) -> Iterator[RecordsCommand]:
    """For a page about the cards alone, which counts a deal whatever is wrong with its auction."""
    if answer.notes.sources:
        by_cards = answer.selection.where is None and answer.selection.position is None
        yield from command_for_records(answer, None, we_declare=True, keep_suspect=by_cards)
