"""The first page: what has been read, and its problems."""

from collections.abc import Sequence
from dataclasses import replace

from pbntools.analysis.check import problems_in
from pbntools.report.document import Aside, Block, Document, Heading, Paragraph, Table
from pbntools.report.provenance import what_was_read
from pbntools.result import Result
from pbntools.web.forms import Form
from pbntools.web.questions import Asked, Page, Panel, words
from pbntools.web.shelf import Shelf
from pbntools.words import counted

_FEW_PROBLEMS, _MOST_PROBLEMS = 20, 100


def _ask(_: Form, shelf: Shelf) -> Asked:
    def shown(result: Result, document: Document) -> Sequence[Block]:
        tally = shelf.tally
        files = counted(tally.files.total(), "file")
        read = f"{counted(tally.records.total(), 'record')} from {files}"
        blocks: list[Block] = [Paragraph(f"Read {read}.", "finding"), next(what_was_read(tally))]
        blocks += [
            Heading("Problems", 2),
            *(b for b in document.blocks if not isinstance(b, Heading)),
        ]
        if isinstance(each := blocks[-1], Table):
            first = f"These are the first {_MOST_PROBLEMS}; the downloads have them all. "
            note = first * (len(each.rows) > _MOST_PROBLEMS) + "The command also checks the play."
            listing = replace(each, rows=each.rows[:_MOST_PROBLEMS], note=note)
            is_short = len(each.rows) <= _FEW_PROBLEMS
            blocks[-1] = listing if is_short else Aside("Each problem, by file and line", [listing])
        return blocks

    def answer() -> Result:
        return problems_in(shelf.stream(), shelf.tally)

    commands = [words("check", *shelf.sources)]
    return Asked([Panel("problems", "Your files", commands, answer, shown)] if shelf else [])


FILES = Page("/", "Files", "files.html", [], _ask, needs_records=True)
