"""The end of every page: what was read, what was left out and why, and the command that made it."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePath

from pbntools.notes import Notes
from pbntools.report.document import Block, Bullets, Code, Document, Heading, Paragraph, Table
from pbntools.tally import Tally
from pbntools.words import counted, listed

_MOST_LISTED = 20


def with_provenance(document: Document, notes: Notes, command: str | None = None) -> Document:
    """The document with its warnings first, where they get read, and its sources last."""
    tally = notes.tally if notes.tally and notes.tally.records else None
    made_by = f"Made by pbntools {version('pbntools')}"
    blocks = [
        *([Paragraph(_credit(tally), "note")] if tally else ()),
        *(Paragraph(warning, "warning") for warning in notes.warnings),
        *document.blocks,
        Heading("How this page was made"),
        *(_what_was_read(tally) if tally else ()),
        *([Bullets(notes.remarks)] if notes.remarks else ()),
        Paragraph(f"{made_by} with this command:" if command else f"{made_by}."),
        *([Code(command)] if command else ()),
    ]
    return replace(document, blocks=blocks)


def _credit(tally: Tally) -> str:
    names = [PurePath(n).name or n if n != "-" else "standard input" for n in tally.records]
    where = listed(names) if len(names) <= 3 else counted(len(names), "source")
    return f"From {counted(tally.records.total(), 'record')} in {where}."


def _what_was_read(tally: Tally) -> Iterator[Block]:
    sources = list(tally.files | tally.records)
    rows = [[name, f"{tally.files[name]:,}", f"{tally.records[name]:,}"] for name in sources]
    if rest := sources[_MOST_LISTED:]:
        files, records = (sum(n[name] for name in rest) for n in (tally.files, tally.records))
        rows[_MOST_LISTED:] = [[f"{len(rest):,} more", f"{files:,}", f"{records:,}"]]
    yield Table(["Source", "Files", "Records"], rows, caption="What was read")

    if tally.kinds:
        yield Table(
            ["Problem", "Severity", "Times"],
            [[kind, severity, f"{n:,}"] for (severity, kind), n in sorted(tally.kinds.items())],
            caption="Problems in the files",
            note=f"{counted(tally.with_errors, 'record')} lost a value to an error, and "
            f"{tally.with_warnings:,} more had only a warning, which excludes nothing. "
            "The command pbntools check lists each with its file and line.",
            text_columns=(0, 1),
        )
    if problems := sorted(tally.file_problems, key=lambda problem: problem.severity):
        items = [f"{problem.file}: {problem.message}" for problem in problems[:_MOST_LISTED]]
        if len(problems) > _MOST_LISTED:
            items.append(f"And {len(problems) - _MOST_LISTED:,} more problems with whole files.")
        yield Bullets(items)
