"""From a count to its deals: the command that shows the records behind a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbntools.analysis.result import Result
from pbntools.query.patterns import parse
from pbntools.report.document import RecordsCommand, command_line

# Definitions, scales and comments cannot stand in brackets.
_SCRIPT = re.compile(r"[;#]|/[/*]|[^<>=!]=[^=]|condition|count", re.IGNORECASE)


def show_command(result: Result, auction: str | None, *more: str, where: str = "") -> list[str]:
    """For the result's own selection, with this pattern and this further condition.

    It is empty if no command would give just those records.
    """
    selection = replace(result.selection, pattern=parse(auction) if auction else None)
    conditions = [str(condition) for condition in (selection.where, where) if condition is not None]
    conditions = list(filter(None, conditions))
    if (
        selection.as_options() is None
        or result.details.get("is_recognised")
        or (len(conditions) > 1 and any(map(_SCRIPT.search, conditions)))
    ):
        return []
    both = " and ".join(f"({text})" if conditions[1:] else text for text in conditions)
    options = [
        *(replace(selection, where=None).as_options() or ()),
        *["--where", both] * bool(both),
    ]
    return ["show", *(result.notes.sources or ["SOURCE"]), *options, *more]


def behind(
    result: Result,
    auction: str | None,
    *more: str,
    where: str = "",
    by: Sequence[str] = (),
    cell: Sequence[str] = (),
) -> Iterator[RecordsCommand]:
    """`cell` is an example of the options that narrow it to one cell."""
    if command := show_command(result, auction, *more, where=where):
        keys = command_line([word for key in by for word in ("--by", key, "--group", "LABEL")])
        hints = [f"for one row, add{keys.removeprefix('pbntools')}"] * bool(by)
        hints += [f"for one cell, add the like of {' '.join(cell)}"] * bool(cell)
        narrower = f" ({'; '.join(hints)})" * bool(hints)
        yield RecordsCommand(
            [command], f"For its records, run this beside the files{narrower}", only="page"
        )


def behind_deals(result: Result) -> Iterator[RecordsCommand]:
    """For a page about the cards alone, which counts a deal whatever is wrong with its auction."""
    if result.notes.sources:
        by_cards = result.selection.where is None and result.selection.position is None
        yield from behind(result, None, "--we-declare", *["--keep-suspect"] * by_cards)
