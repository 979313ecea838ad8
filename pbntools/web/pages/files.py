"""The first page: what has been read, and its problems."""

from collections.abc import Sequence

import polars as pl

from pbntools.commands.check import CheckAnswer, problems_in
from pbntools.options.spelling import command_words
from pbntools.report.document import Aside, Block, Document, Heading, Paragraph
from pbntools.report.views import document_for
from pbntools.web.forms import Form
from pbntools.web.questions import Asked, Page, Panel, always
from pbntools.web.record_store import RecordStore

_FEW_PROBLEMS, _MOST_PROBLEMS = 20, 100


def _ask(_: Form, store: RecordStore) -> Asked:
    def answer() -> CheckAnswer:
        return problems_in(store.stream(), store.tally)

    commands = [command_words("check", *store.sources)]
    return Asked([Panel("problems", "Problems", commands, answer, _shown)] if store else [])


def _shown(result: CheckAnswer, document: Document) -> Sequence[Block]:
    if result.frame.is_empty():
        return document.blocks
    summary = [block for block in document.blocks[:-1] if not isinstance(block, Heading)]
    listing = [document_for(CheckAnswer(_worst(result.frame))).blocks[-1]]
    if result.frame.height <= _FEW_PROBLEMS:
        return [*summary, *listing]
    if result.frame.height > _MOST_PROBLEMS:
        some = f"These are {_MOST_PROBLEMS}, with some of every kind. The downloads have them all."
        listing.append(Paragraph(some, "note"))
    return [*summary, Aside("Each problem, the errors first", listing)]


def _worst(problems: pl.DataFrame) -> pl.DataFrame:
    """Choose those to list: one of each kind, then more errors, and then more warnings."""
    turn = pl.int_range(pl.len()).over("severity", "kind")
    chosen = problems.with_row_index().sort(turn > 0, "severity", turn, "index")
    return chosen.head(_MOST_PROBLEMS).sort("severity", "index").drop("index")


FILES = Page("/", "Files", "files.html", [], _ask, counts_files=always)
