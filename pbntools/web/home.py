"""All that one explorer holds for its user."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pbntools.web.examples import EXAMPLES, example
from pbntools.web.files import Files
from pbntools.web.forms import Field, Form
from pbntools.web.library.cards import CardTexts, KeptCards, own_card
from pbntools.web.library.database import Library
from pbntools.web.open_files import OpenFile, in_batches
from pbntools.web.practice.games import Games
from pbntools.web.practice.mistakes import Mistakes
from pbntools.web.practice.opponents import Opponents
from pbntools.web.record_store import RecordStore
from pbntools.web.reviews.runs import Reviews

_EVERY_FILE = "*"
_BATCH = "/"  # It begins the choice of a whole batch, as no file's name can.


class Home:
    def __init__(
        self, library: Library, prepare: Callable[[RecordStore], object], model: Path | None = None
    ) -> None:
        self.library, self.files, self._model = library, Files(library, prepare), model
        self.cards, self.reviews = KeptCards(library), Reviews(library)
        self.games, self.mistakes, self.opponents = Games(library), Mistakes(library), Opponents()

    def offered(self, fields: Sequence[Field]) -> list[Field]:
        """Return a page's fields, with the user's own cards, model and files among the choices."""
        cards = self.cards.texts() if any(each.name == "system" for each in fields) else ()
        return [self._offered(each, cards) for each in fields]

    def files_chosen(self, form: Form, store: RecordStore, *, or_latest: bool) -> RecordStore:
        """Return the records that a form's `games` names: by default all, or those given last."""
        name = form["games"]
        if name in EXAMPLES:
            return example(name)
        if name == _EVERY_FILE or not (name or or_latest):
            return store
        names = [name] if name else self.files.latest
        chosen = [each for each in store.files if each.name in names or _BATCH + each.batch == name]
        chosen = chosen or [each for each in store.files if each.batch == store.files[-1].batch]
        return store if len(chosen) == len(store.files) else store.with_files(chosen)

    def files_to_act_on(self, form: Form) -> RecordStore:
        """Return the records that an action is for, once they are read. An example never waits."""
        store = self.files.store if form["games"] in EXAMPLES else self.files.ready()
        return self.files_chosen(form, store, or_latest=True)

    def _offered(self, field: Field, cards: CardTexts) -> Field:
        if field.name in ("system", "opponents"):
            choices = {name: name for name, _ in cards} | dict(field.choices)
            field = replace(field, choices=choices, read=partial(_card_named, cards))
            if field.follows_setting and (usual := self.library.setting(field.name)) in choices:
                choices = {"natural": "Natural"} | choices
                return replace(
                    field, choices=choices, default=usual, example=f"Usual: {choices[usual]}"
                )
            return field
        if field.name == "model" and self._model:
            path = str(self._model)
            return replace(field, choices={"own": self._model.name}, read=lambda _: path)
        if field.name == "model":  # No request may name a file.
            return replace(field, choices={"": ""}, kind="hidden")
        if field.name == "games":
            return replace(field, choices=_choices_among(self.files.store.files) | EXAMPLES)
        return field


def _choices_among(files: Sequence[OpenFile]) -> dict[str, str]:
    """Offer all the files, then those that were given together, then each, the latest first."""
    choices = {_EVERY_FILE: "All the open files"} if files[1:] else {}
    for first, *others in reversed(in_batches(files)):
        if others:
            choices[_BATCH + first.batch] = f"{first.name} and {len(others):,} more given with it"
    return choices | {each.name: each.name for each in reversed(files)}


def _card_named(cards: CardTexts, name: str) -> object:
    return own_card(name, cards) if name in dict(cards) else name
