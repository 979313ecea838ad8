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


def always(_: Form) -> bool:
    return True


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
    # Where the page shows only the first of many, this gives the panel that the downloads are of.
    in_full: "Callable[[Kind], Panel[Kind]] | None" = None
    download_labels: Mapping[str, str] = field(default_factory=dict)  # By format, if not the usual.
    is_long: bool = False  # Its downloads then stand above it.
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
    # Whether a form's answers are about the open files, and so must follow them as they change.
    counts_files: Callable[[Form], bool] = lambda _: False
    other_labels: Mapping[str, str] = field(default_factory=dict)  # For options with no own field.

    @property
    def spelling(self) -> FormSpelling:
        """Return the way in which this page's messages name options: by its fields' labels."""
        labels = {each.name: each.label for each in self.fields} | dict(self.other_labels)
        return FormSpelling(labels, {each.name: each.choices for each in self.fields})
