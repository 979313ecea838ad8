"""The library: all that the explorer holds, to keep, remove or export."""

from collections.abc import Callable
from functools import partial

from pbntools.core.errors import RefusalError
from pbntools.web.forms import Field, Form
from pbntools.web.home import Home
from pbntools.web.jobs import Event
from pbntools.web.library.export import exported
from pbntools.web.open_files import in_batches
from pbntools.web.pages.fields import hidden
from pbntools.web.questions import Asked, Page, always
from pbntools.web.record_store import RecordStore

_FIELDS = [
    Field("name", "Your name, as the results spell it", kind="wide"),
    *hidden("id", "restored"),
]


def page(home: Home) -> Page:
    by_id: dict[str, Callable[[str], object]] = {
        "open-file": partial(_open_file, home),
        "keep-file": partial(_keep_file, home),
        "close-file": home.files.close,
        "remove-file": home.files.remove,
        "open-batch": partial(_on_batch, home, partial(_open_file, home)),
        "close-batch": partial(_on_batch, home, home.files.close_kept),
        "remove-batch": partial(_on_batch, home, home.files.remove),
        "remove-review": home.reviews.remove,
        "remove-card": home.cards.remove,
        "remove-board": partial(_remove_board, home),
        "remove-mistake": partial(_remove_mistake, home),
    }
    actions = {name: partial(_on_one, change) for name, change in by_id.items()}
    return Page(
        "/library",
        "Library",
        "library.html",
        _FIELDS,
        partial(_ask, home),
        counts_files=always,
        actions=actions | {"keep": partial(_keep, home), "name": partial(_name, home)},
        downloads={"zip": partial(_export, home)},
    )


def _ask(home: Home, form: Form, store: RecordStore) -> Asked:
    form.typed["name"] = home.library.setting("name")
    kept, kept_as = home.files.kept.all(), dict(home.files.kept_as)
    open_as = {id: name for name, id in kept_as.items()}
    listed = {each.id for each in kept}
    extras = {
        "batches": in_batches(kept)[::-1],
        "open_as": open_as,
        "unkept": [each for each in store.files if kept_as.get(each.name) not in listed],
        "reviews": home.reviews.stored.of_games(),
        "cards": [name for name, _ in home.cards.texts()],
        "games": home.games.latest(),
        "mistakes": home.mistakes.all(),
    }
    return Asked(extras=extras)


def _on_one(change: Callable[[str], object], form: Form) -> Event:
    if form["id"]:
        change(form.typed["id"])
    return {"reading": True}


def _on_batch(home: Home, change: Callable[[str], object], batch: str) -> None:
    for kept in (each for each in home.files.kept.all() if each.batch == batch):
        change(kept.id)


def _keep(home: Home, _: Form) -> Event:
    home.library.keep()
    home.files.keep_all()
    return {"reload": True}


def _name(home: Home, form: Form) -> Event:
    home.library.set("name", form["name"])
    return {"fill": {"named": "Saved." if form["name"] else "Removed."}}


def _open_file(home: Home, id: str) -> None:
    for kept in (each for each in home.files.kept.all() if each.id == id):
        home.files.kept.mark(id, is_open=True)
        home.files.open_kept(kept)


def _keep_file(home: Home, name: str) -> None:
    for file in (each for each in home.files.store.files if each.name == name):
        if home.library.is_kept:
            home.files.keep(file)


def _remove_board(home: Home, id: str) -> None:
    if review := home.reviews.stored.of_practice(id):
        home.reviews.stop(review.id)
    home.games.remove(id)


def _remove_mistake(home: Home, id: str) -> None:
    with home.library.transaction():
        home.games.forget_tries_at(id)
        home.mistakes.remove(id)


def _export(home: Home, _: Form) -> tuple[str, bytes]:
    if not home.library.is_kept:
        raise RefusalError("There is no library yet. Choose to keep your work first.")
    return "pbntools-library.zip", exported(home.library)
