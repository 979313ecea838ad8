"""The user's system: which card each side plays, and an editor for cards of one's own."""

from functools import partial

from pbntools.agreements.card import read_card
from pbntools.agreements.card_lines import NAMES, shipped_file
from pbntools.agreements.problems import CardSurvey
from pbntools.core.errors import RefusalError
from pbntools.web.forms import Field, Form, address
from pbntools.web.home import Home
from pbntools.web.jobs import Event
from pbntools.web.library.cards import card_file, card_name
from pbntools.web.pages.fields import field_of, hidden
from pbntools.web.questions import Asked, Page
from pbntools.web.record_store import RecordStore
from pbntools.web.templating import rendered

PATH = "/system"
_DRAFT, _MOST_PROBLEMS = "this card", 200
_NEW_CARD = """#INCLUDE {base}

// Add the calls that you play differently, with the replies indented.
// For example, take the // from the next two lines.
//2D = Weak two -- 6 D; 5-10 HCP
//  3D = 3+ D; 6-13 HCP
"""
_FIELDS = [
    field_of("explain", "system", label="We play"),
    field_of("explain", "opponents", label="Our opponents usually play"),
    Field("name", "The card's name", "Ann and me"),
    Field("text", "The card", kind="script"),
    *hidden("card", "base", "over"),
]


def page(home: Home) -> Page:
    return Page(
        PATH,
        "My system",
        "system.html",
        _FIELDS,
        partial(_ask, home),
        actions={
            "choose": partial(_choose, home),
            "check": partial(_check, home),
            "save": partial(_save, home),
        },
    )


def _ask(home: Home, form: Form, _: RecordStore) -> Asked:
    texts, name = dict(home.cards.texts()), form["card"]
    if name and name not in texts:
        raise RefusalError(f"There is no card {name!r:.80}. It was removed, or was never kept.")
    base = form["base"] if form["base"] in NAMES else None
    ours = shipped_file(base) if base else None
    for setting in ("system", "opponents"):
        form.typed[setting] = home.library.setting(setting)
    extras = {
        "cards": list(texts),
        "bases": {name: form.fields["opponents"].choices[name] for name in NAMES},
        "text": texts[name] if name else _NEW_CARD.format(base=base) if base else None,
        "base_text": ours.read_text(encoding="utf-8") if ours else "",
        "over": home.cards.saved_at(name) if name else "",
    }
    return Asked(extras=extras)


def _choose(home: Home, form: Form) -> Event:
    with home.library.transaction():
        for setting in ("system", "opponents"):
            home.library.set(setting, form.typed.get(setting))
    said = "From now on, this is where new reviews, practice, lessons and My deal start from."
    return {"fill": {"chosen": said}}


def _check(home: Home, form: Form) -> Event:
    texts = (*home.cards.texts(), (_DRAFT, form["text"] or ""))
    survey = CardSurvey(*read_card(card_file(_DRAFT, texts)))
    problems = sorted(survey.problems(), key=lambda each: each.severity != "error")
    found = rendered(
        "card_problems.html",
        problems=problems[:_MOST_PROBLEMS],
        count=len(problems),
        errors=sum(each.severity == "error" for each in problems),
        draft=_DRAFT,
        rows=len(survey.own_rows),
        understood=len(survey.understood_rows),
    )
    return {"fill": {"problems": found}}


def _save(home: Home, form: Form) -> Event:
    name = card_name(form["name"] or "")
    is_same = name.lower() == (form["card"] or "").lower()
    name = form["card"] if is_same else name
    home.cards.save(name, form["text"] or "", over=form["over"] if is_same else None)
    return {"go": address(PATH, card=name, over="saved")}
