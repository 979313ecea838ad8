"""A question: one call of an analysis, and the command that gives the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from pbntools.analysis.answer import Answer, Kind
from pbntools.core.records import Records
from pbntools.options.spelling import FormSpelling, command_words
from pbntools.report.document import Block, Document
from pbntools.web.forms import Field, Form
from pbntools.web.jobs import Event
from pbntools.web.record_store import RecordStore

if TYPE_CHECKING:
    from pbntools.web.table.view import CardTable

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
    is_brief: bool = False  # Its warnings are then folded away.
    is_by_model: bool = False
    # Whether its deals are also offered as dealing machines' files.
    is_for_machines: Callable[[Kind], bool] = lambda _: False
    store: RecordStore | None = None  # Its records, if they are not all that are open.
    # The convention cards. One keeps its name when it is edited, so a command does not tell it.
    cards: tuple[object, ...] = ()
    # With the commands and the cards, all that the answer depends on.
    key: object = None

    @property
    def question(self) -> object:
        return self.name, self.cards, self.key, *map(tuple, self.commands)

    def result(self, store: RecordStore) -> Kind:
        return store.results.remembered(self.question, self.answer)


def panel(
    name: str, command: str, analysis: Callable[..., Kind], *arguments: Any, **options: Any
) -> Panel[Kind]:
    """Return the panel for a question that needs no records."""
    said = command_words(command, *arguments, **options)
    return Panel(name, "", [said], lambda: analysis(*arguments, **options))


class FollowUp(NamedTuple):
    """An action that a page does by itself once it is drawn, after which it is drawn again."""

    address: str
    pause: float = 0  # The least seconds before that.


@dataclass(frozen=True)
class Asked:
    """What a page makes of its form."""

    panels: Sequence[Panel[Any]] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)  # For its template.
    instead: str = ""  # An address that asks the same more plainly.
    table: "CardTable | None" = None
    follow_up: FollowUp | None = None


@dataclass(frozen=True, eq=False)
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
    # What its buttons do, by name. Only these change anything. One may say where to `go` next.
    actions: Mapping[str, Callable[[Form], Event | None]] = field(default_factory=dict)
    # The files that it offers apart from its panels. Each gives its name and its content.
    downloads: Mapping[str, Callable[[Form], tuple[str, bytes]]] = field(default_factory=dict)

    @property
    def spelling(self) -> FormSpelling:
        """Return the way in which this page's messages name options: by its fields' labels."""
        labels = {each.name: each.label for each in self.fields} | dict(self.other_labels)
        return FormSpelling(labels, {each.name: each.choices for each in self.fields})
