"""The first page: what has been read, and its problems."""

from collections.abc import Sequence
from dataclasses import replace

from pbntools.commands.check import CheckAnswer, problems_in
from pbntools.core.words import counted
from pbntools.options.spelling import command_words
from pbntools.report.document import Aside, Block, Document, Heading, Paragraph, Table
from pbntools.report.provenance import what_was_read
from pbntools.web.forms import Form
from pbntools.web.questions import Asked, Page, Panel
from pbntools.web.record_store import RecordStore

_FEW_PROBLEMS, _MOST_PROBLEMS = 20, 100


def _ask(_: Form, store: RecordStore) -> Asked:
    def shown(result: CheckAnswer, document: Document) -> Sequence[Block]:
        tally = store.tally
        files = counted(tally.files.total(), "file")
        read = f"{counted(tally.records.total(), 'record')} from {files}"
        blocks: list[Block] = [Paragraph(f"Read {read}.", "finding"), next(what_was_read(tally))]
        blocks += [
            Heading("Problems", 2),
            *(b for b in document.blocks if not isinstance(b, Heading)),
        ]
        if isinstance(each := blocks[-1], Table):
            first = f"These are the first {_MOST_PROBLEMS}; the downloads have them all. "
            note = "The command also checks the play."
            if len(each.rows) > _MOST_PROBLEMS:
                note = first + note
            listing = replace(each, rows=each.rows[:_MOST_PROBLEMS], note=note)
            is_short = len(each.rows) <= _FEW_PROBLEMS
            blocks[-1] = listing if is_short else Aside("Each problem, by file and line", [listing])
        return blocks

    def answer() -> CheckAnswer:
        return problems_in(store.stream(), store.tally)

    commands = [command_words("check", *store.sources)]
    return Asked([Panel("problems", "Your files", commands, answer, shown)] if store else [])


FILES = Page("/", "Files", "files.html", [], _ask, needs_records=True)
