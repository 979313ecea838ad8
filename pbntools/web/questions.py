"""A question: one call of an analysis, and the command that gives the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from pbntools.analysis.answer import Answer, Kind
from pbntools.core.records import Records
from pbntools.options.spelling import FormSpelling, command_words
from pbntools.report.document import Block, Document
from pbntools.web.forms import Field, Form
from pbntools.web.record_store import RecordStore

SEED = 1  # So that an address always gives the same answer.


def whole_document(_: Answer, document: Document) -> Sequence[Block]:
    return document.blocks


@dataclass(frozen=True)
class Panel(Generic[Kind]):
    """One answer on a page."""

    name: str
    title: str  # If it has none, its result's own stands there.
    commands: Sequence[Sequence[str]]
    answer: Callable[[], Kind]
    shown: Callable[[Kind, Document], Sequence[Block]] = whole_document
    deals: Callable[[Kind], Records] | None = None  # To be downloaded.
    is_by_model: bool = False
    # With the commands, all that the answer depends on.
    key: object = None

    def result(self, store: RecordStore) -> Kind:
        return store.remembered((self.name, self.key, *map(tuple, self.commands)), self.answer)


def panel(
    name: str, command: str, analysis: Callable[..., Kind], *arguments: Any, **options: Any
) -> Panel[Kind]:
    """Return the panel for a question that needs no records."""
    said = command_words(command, *arguments, **options)
    return Panel(name, "", [said], lambda: analysis(*arguments, **options))


@dataclass(frozen=True)
class Asked:
    """What a page makes of its form."""

    panels: Sequence[Panel[Any]] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)  # For its template.
    instead: str = ""  # An address that asks the same more plainly.


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    template: str
    fields: Sequence[Field]
    ask: Callable[[Form, RecordStore], Asked]
    about: str = ""
    example: Mapping[str, str] = field(default_factory=dict)
    needs_records: bool = False  # So that it must wait for those that are being read.

    @property
    def spelling(self) -> FormSpelling:
        """Return the way in which this page's messages name options: by its fields' labels."""
        return FormSpelling({each.name: each.label for each in self.fields})
