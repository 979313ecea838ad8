"""The command that shows the records behind a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbntools.analysis.answer import Answer
from pbntools.options.spelling import command_words, flags
from pbntools.query.patterns import parse
from pbntools.report.document import RecordsCommand, command_line

# Definitions, scales and comments cannot stand in brackets, and `rnd` changes with the text.
_SCRIPT = re.compile(r"[;#]|/[/*]|[^<>=!]=[^=]|condition|count|rnd", re.IGNORECASE)


def show_command(
    answer: Answer, auction: str | None, *, where: str = "", **more: bool
) -> list[str]:
    """Return the command that shows the answer's records that fit a pattern and a condition.

    It is empty if no command would give just those records.
    """
    selection = replace(answer.selection, pattern=parse(auction) if auction else None)
    conditions = [str(one) for one in (selection.where, where) if one is not None and str(one)]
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
    """Yield the command, if there is one. `cell` has sample options that narrow it to one cell."""
    if command := show_command(answer, auction, where=where, **more):
        keys = command_line([word for key in by for word in flags(by=key, group="LABEL")])
        hints = [f"for one row, add{keys.removeprefix('pbntools')}"] if by else []
        hints += [f"for one cell, add the like of {' '.join(cell)}"] if cell else []
        narrower = f" ({'; '.join(hints)})" if hints else ""
        text = f"For its records, run this beside the files{narrower}"
        yield RecordsCommand([command], text, only="page")


def command_for_cards(
    answer: Answer, by: Sequence[str] = (), *, solve: bool
) -> Iterator[RecordsCommand]:
    """Yield the command for the boards behind a table of cards."""
    auction = answer.selection.pattern.text if answer.selection.pattern else None
    yield from command_for_records(answer, auction, by=by, with_play=True, solve=solve)


def command_for_deals(answer: Answer) -> Iterator[RecordsCommand]:
    """Yield the command for a page about the cards alone, to which a bad auction is no bar."""
    if answer.notes.sources:
        by_cards = answer.selection.where is None and answer.selection.position is None
        yield from command_for_records(answer, None, we_declare=True, keep_suspect=by_cards)
