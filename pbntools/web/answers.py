"""A panel's result: as it is shown on its page, and as a file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pbntools.analysis.answer import Answer
from pbntools.core.errors import RefusalError
from pbntools.core.notes import Notes, unheard
from pbntools.core.records import Records
from pbntools.formats.csv import csv_safe
from pbntools.formats.writing import as_bytes
from pbntools.options.spelling import FormSpelling
from pbntools.report.document import Aside, Beside, Block, RecordsCommand, command_line
from pbntools.report.html import html, unstyled
from pbntools.report.provenance import with_provenance
from pbntools.report.views import document_for
from pbntools.web.forms import Form
from pbntools.web.questions import Panel
from pbntools.web.record_store import RecordStore
from pbntools.web.templating import rendered

OF_THE_RESULT = {"html": "Page", "csv": "CSV"}
OF_THE_DEALS = {"pbn": "Deals as PBN", "lin": "Deals as LIN"}
FOR_MACHINES = {"dup": "DUP", "dlm": "DLM", "bri": "BRI", "dge": "DGE"}


def drawn_before(panel: Panel[Any], form: Form, store: RecordStore) -> object:
    """Return the panel's answer as HTML if it has already been drawn, or else None."""
    return store.results.recalled((form.address(), panel.question))


def drawn_in_the_end(panel: Panel[Any], form: Form, store: RecordStore) -> str:
    question = form.address(), panel.question
    return store.results.remembered(question, lambda: drawn(panel, form, panel.result(store)))


def drawn(panel: Panel[Any], form: Form, result: Answer, *, is_final: bool = True) -> str:
    document = document_for(result)
    formats = OF_THE_RESULT | (OF_THE_DEALS if panel.deals else {}) | dict(panel.download_labels)
    whole, too_many = panel, ""
    try:
        whole = panel.in_full(result) if panel.in_full else panel
    except RefusalError as error:
        formats, too_many = {}, str(error)
    machines, cautions = dict[str, str](), list[str]()
    if is_final and formats and panel.deals and panel.is_for_machines(result):
        machines, cautions = _for_machines(
            panel.deals(result if whole is panel else whole.answer())
        )

    def links(labels: dict[str, str]) -> dict[str, str]:
        download = partial(form.address, f"/download{form.path}", panel=panel.name)
        return {label: download(format=format) for format, label in labels.items()}

    return rendered(
        "answer.html",
        panel=panel,
        document=document,
        is_final=is_final,
        warnings=[*map(FormSpelling.tidied, result.notes.warnings)],
        remarks=_remarks(result),
        body=unstyled(list(_without_commands(panel.shown(result, document))), panel.name),
        commands=[command_line(words) for words in whole.commands],
        too_many=too_many,
        downloads=links(formats),
        machines=links(machines),
        cautions=cautions,
    )


def _for_machines(deals: Records) -> tuple[dict[str, str], list[str]]:
    """Return the machines' formats that can hold these deals, and what their user must know."""
    offered, cautions = {}, []
    for format, label in FOR_MACHINES.items():
        with unheard() as notes:
            try:
                as_bytes(deals, f"deals.{format}")
                offered[format] = label
            except RefusalError as error:
                cautions.append(str(error))
        cautions += notes.warnings
    return offered, [*map(FormSpelling.tidied, dict.fromkeys(cautions))]


def _remarks(result: Answer) -> list[str]:
    """Drop the count of records that do not fit the auction, as most were skipped uncounted."""
    return [text for text in result.notes.remarks if "as not fitting" not in text]


def _without_commands(blocks: Iterable[Block]) -> Iterator[Block]:
    """Drop the commands under tables, since here a link leads to a table's records."""
    for block in blocks:
        if isinstance(block, Aside | Beside):
            yield replace(block, blocks=list(_without_commands(block.blocks)))
        elif not isinstance(block, RecordsCommand):
            yield block


def as_file(panel: Panel[Any], store: RecordStore, format: str) -> bytes:
    result, store = panel.result(store), panel.store or store
    if panel.in_full:
        panel = panel.in_full(result)
        result = panel.answer()  # It may be large, and so is not remembered.
    if format == "csv":
        return csv_safe(result.frame).write_csv().encode()
    if format == "html":
        *earlier, last = panel.commands
        remarks = _remarks(result)
        remarks += [f"The deals are the model's, from: {command_line(words)}" for words in earlier]
        is_read = bool(store) and store.sources[0] in last
        warnings = [*(store.warnings if is_read else ()), *result.notes.warnings]
        notes = Notes(warnings, remarks, store.tally if is_read else None)
        notes.sources = list(store.sources) if is_read else [words[-1] for words in earlier]
        document = document_for(replace(result, notes=notes))
        return html(with_provenance(document, notes, last)).encode()
    if format not in OF_THE_DEALS | FOR_MACHINES or not panel.deals:
        raise RefusalError("This answer cannot be had in that form.")
    return as_bytes(panel.deals(result), f"deals.{format}")
