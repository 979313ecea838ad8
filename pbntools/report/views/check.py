"""Problems, each with its place, and their count by kind."""

from collections.abc import Callable

from pbntools.agreements.problems import KINDS
from pbntools.commands.check import CheckAnswer
from pbntools.core.tally import place
from pbntools.core.words import counted, without_folders
from pbntools.report.document import Block, Code, Document, Heading, Paragraph, Table

_TITLE = "Problems in the files"
_OF_RECORDS = "An error lost a value; a warning was repaired, or is suspect."
_OF_A_CARD = "A card with an error cannot be used; one with only warnings can."


def view(answer: CheckAnswer) -> Document:
    problems, kinds = answer.frame, answer.counts_by_kind()
    if problems.is_empty():
        return Document(_TITLE, [Paragraph("No problems were found.", tone="finding")])

    def rows(named: Callable[[str], str]) -> list[tuple[str, ...]]:
        columns = problems.select("source", "file", "line", "severity", "kind", "message")
        return [
            (place(source and named(source), file and named(file), line), *what)
            for source, file, line, *what in columns.iter_rows()
        ]

    errors = problems.filter(severity="error").height
    blocks: list[Block] = [
        Code("\n".join("{}: {} ({}): {}".format(*row) for row in rows(str)), only="terminal"),
        Paragraph(
            f"{counted(errors, 'error')} and {counted(problems.height - errors, 'warning')}. "
            + (_OF_A_CARD if problems["kind"].is_in(KINDS).all() else _OF_RECORDS),
            tone="finding",
        ),
        Table(
            ["Kind", "Severity", "Count"],
            [[kind, severity, f"{count:,}"] for severity, kind, count in kinds.iter_rows()],
            text_columns=(0, 1),
        ),
        Heading("Each problem", only="page"),
        Table(
            ["Where", "Severity", "Kind", "Problem"],
            rows(without_folders),
            text_columns=range(4),
            only="page",
        ),
    ]
    return Document(_TITLE, blocks)
