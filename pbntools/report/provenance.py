"""The end of every page: what was read, what was left out and why, and the command that made it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from importlib.metadata import version
from typing import Any, cast

from pbntools.core.notes import Notes
from pbntools.core.tally import Tally
from pbntools.core.words import counted, file_name, listed, without_folders
from pbntools.options.spelling import command
from pbntools.report.document import (
    Block,
    Bullets,
    Code,
    Document,
    Heading,
    Link,
    Paragraph,
    Table,
    command_line,
)

_MOST_LISTED = 20


def with_provenance(document: Document, notes: Notes, words: Sequence[str] = ()) -> Document:
    """Return the document with its warnings first, where they get read, and its sources last.

    `words` are those of the command that made it.
    """
    command = command_line(words) if words else None
    tally = notes.tally if notes.tally and notes.tally.records else None
    made_by = f"Made by pbntools {version('pbntools')}"
    blocks = [
        *([Paragraph(_credit(tally), "note")] if tally else ()),
        *(Paragraph(warning, "warning") for warning in notes.warnings),
        *document.blocks,
        Heading("How this page was made"),
        *(what_was_read(tally) if tally else ()),
        *([Bullets(notes.remarks)] if notes.remarks else ()),
        Paragraph(f"{made_by} with this command:" if command else f"{made_by}."),
        *([Code(command)] if command else ()),
    ]
    return replace(document, blocks=blocks)


def without_paths(document: Document, paths: Iterable[str]) -> Document:
    """Take out the folders of these files, wherever a message or a label names them."""
    folders = {path.rstrip("/\\").removesuffix(file_name(path)) for path in paths} - {"", "/"}
    if not folders:
        return document
    longest_first = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
    folder = re.compile(rf"(?<![\w/\\])(?:{longest_first})(?=\S)")

    def tidied(part: Any) -> Any:
        if isinstance(part, str):
            return folder.sub("", part)
        if isinstance(part, list | tuple):
            return [tidied(item) for item in part]
        if is_dataclass(part) and not isinstance(part, type | Link):
            return replace(part, **{f.name: tidied(getattr(part, f.name)) for f in fields(part)})
        return part

    return cast(Document, tidied(document))


def _credit(tally: Tally) -> str:
    names = [file_name(name) if name != "-" else "standard input" for name in tally.records]
    where = listed(names) if len(names) <= 3 else counted(len(names), "source")
    return f"From {counted(tally.records.total(), 'record')} in {where}."


def what_was_read(tally: Tally) -> Iterator[Block]:
    sources = list(tally.files | tally.records)
    rows = [
        [file_name(name), f"{tally.files[name]:,}", f"{tally.records[name]:,}"] for name in sources
    ]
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
            f"The command {command('check')} lists each with its file and line.",
            text_columns=(0, 1),
        )
    if problems := sorted(tally.file_problems, key=lambda problem: problem.severity):
        items = [f"{without_folders(one.file)}: {one.message}" for one in problems[:_MOST_LISTED]]
        if len(problems) > _MOST_LISTED:
            items.append(f"And {len(problems) - _MOST_LISTED:,} more problems with whole files.")
        yield Bullets(items)
