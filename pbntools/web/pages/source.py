"""The records that a question about auctions goes through: those read, or else the model's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pbntools.analysis.answer import Answer, Kind
from pbntools.commands.simulate import simulate
from pbntools.core.notes import Notes, current_notes
from pbntools.core.records import Records, collect
from pbntools.options.lookup import options_of
from pbntools.options.spelling import command_words
from pbntools.query.patterns import parse
from pbntools.web.forms import Field, Form
from pbntools.web.pages.fields import FILTERS, MODEL_OPTIONS, field_of
from pbntools.web.questions import SEED, Panel
from pbntools.web.record_store import RecordStore

MODEL_DEALS = 3000
_MODEL_FILE = "model.parquet"
MODEL_FIELDS = [
    *(field_of("simulate", name) for name in MODEL_OPTIONS),
    Field("by_model", "Ask the model, and not my files", kind="tick"),
]


def counts_files(form: Form) -> bool:
    return not form["by_model"]


@dataclass(frozen=True)
class RecordSource:
    store: RecordStore
    auction: str | None
    filters: dict[str, Any]
    dealt_for: str | None  # The auction that the model deals, which may be wider than ours.
    bidding: dict[str, Any]  # The options of the model.

    @classmethod
    def of(cls, form: Form, store: RecordStore, auction: str | None) -> "RecordSource":
        filters = form.given(*FILTERS)
        for name in filters:
            if not store and name not in options_of("simulate"):
                form.errors[name] = "This is about real records, not the model's deals."
        bidding = form.given(*MODEL_OPTIONS)
        for name in bidding if store else ():
            form.errors[name] = "This is for the model's deals. Tick “Ask the model” as well."
        return cls(store, auction, filters, form["among"] or auction, bidding)

    def panel(
        self, name: str, title: str, command: str, analysis: Callable[..., Kind], **options: Any
    ) -> Panel[Kind]:
        options |= {"auctions" if command == "splits" else "auction": self.auction}
        if not self.store:
            commands = [self._dealing, command_words(command, _MODEL_FILE, **options)]
            by_model = Panel(name, title, commands, lambda: analysis(self._dealt(), **options))
            return replace(by_model, is_by_model=True)

        def answer() -> Kind:
            pattern = parse(self.auction) if self.auction else None
            records = self.store.stream(pattern, with_other_tables=command == "results")
            return analysis(records, **options, **self.filters)

        said = command_words(command, *self.store.sources, **options, **self.filters)
        return Panel(name, title, [said], answer)

    @property
    def _dealing(self) -> list[str]:
        options = {
            "n": MODEL_DEALS,
            "auction": self.dealt_for,
            **self.filters,
            "seed": SEED,
        } | self.bidding
        return command_words("simulate", **options, output=_MODEL_FILE)

    def _dealt(self) -> Records:
        """Return the model's deals. A page's panels share them, and each repeats their notes."""

        def deal() -> Answer:
            deals = simulate(
                MODEL_DEALS, auction=self.dealt_for, seed=SEED, **self.filters, **self.bidding
            )
            return Answer(collect(deals), notes=Notes([*notes.warnings], [*notes.remarks]))

        notes = current_notes()
        made = self.store.results.remembered((*self._dealing, *self.bidding.values()), deal)
        notes.warnings[:], notes.remarks[:] = made.notes.warnings, made.notes.remarks
        return made.frame
