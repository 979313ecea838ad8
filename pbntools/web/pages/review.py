"""The way into a review: give a game, and pick your name from those in it."""

from functools import partial

import polars as pl

from pbntools.bridge.seats import SEAT_NAMES, SEATS, SIDE_NAMES, SIDES
from pbntools.core.errors import RefusalError, UsageError
from pbntools.formats.paths import linked
from pbntools.query.selection import of_boards
from pbntools.web.examples import EXAMPLES, MATCH
from pbntools.web.forms import Field, Form, address, checked_by
from pbntools.web.home import Home
from pbntools.web.jobs import Event
from pbntools.web.pages.fields import GAMES, field_of, hidden, own_system_fields
from pbntools.web.questions import Asked, Page, always
from pbntools.web.record_store import RecordStore
from pbntools.web.reviews.stored import ReviewRequest
from pbntools.web.systems import Systems

PATH, GAME_PATH, TABLE_PATH = "/review", "/review/game", "/review/board"
EXAMPLE = {"games": MATCH, "player": "Beech", "board": "1-8"}
_MOST_NAMES = 48
_SEATS = dict(zip((*SEATS, *SIDES), (*map(str.title, SEAT_NAMES), *SIDE_NAMES), strict=True))
_FIELDS = [
    GAMES,
    Field("find", "Find a name", "Some of it"),
    *own_system_fields("review"),
    field_of(
        "review",
        "scoring",
        example="The game's own",
        choices={"imps": "IMPs", "matchpoints": "Matchpoints"},
    ),
    field_of("review", "board", label="Boards", example="All, or 1-8", read=checked_by(of_boards)),
    Field(
        "link",
        "Or paste a link to BBO's hand viewer",
        "https://www.bridgebase.com/…",
        kind="script",
    ),
    *hidden("player", "pair", "seat"),
]


def page(home: Home) -> Page:
    actions = {"begin": partial(_begin, home), "link": partial(_take_link, home)}
    ask = partial(_ask, home)
    return Page(
        PATH, "Review my game", "review.html", _FIELDS, ask, "", EXAMPLE, always, actions=actions
    )


def _ask(home: Home, form: Form, store: RecordStore) -> Asked:
    chosen, own = home.files_chosen(form, store, or_latest=True), home.library.setting("name")
    names = chosen.results.remembered("names", partial(_names, chosen.records))
    for word in (form["find"] or "").lower().split():
        names = names.filter(pl.col("name").str.to_lowercase().str.contains(word, literal=True))
    is_own = pl.col("name").str.to_lowercase() == own.lower()
    shown = names.sort(is_own, descending=True, maintain_order=True).head(_MOST_NAMES)
    has_pairs = chosen.records.height <= 5000
    extras = {
        "chosen": chosen,
        "names": shown.with_columns(is_own.alias("is_own")).rows(),
        "more_names": names.height - shown.height,
        "pairs": _pairs(chosen.records) if has_pairs and names.is_empty() else [],
        "seats": _SEATS,
        "reviews": [(r, home.reviews.is_running(r.id)) for r in home.reviews.stored.of_games()],
    }
    return Asked(extras=extras)


def _names(records: pl.DataFrame) -> pl.DataFrame:
    """Return each `name` with its number of `boards`, the commonest first."""
    counts = (records.group_by(name=seat).len().cast({"name": pl.String}) for seat in SEAT_NAMES)
    names = pl.concat(counts).drop_nulls().sort("len", "name", descending=[True, False])
    by_player = names.group_by(key=pl.col("name").str.to_lowercase())
    totals = by_player.agg(pl.first("name"), boards=pl.sum("len"))
    return totals.sort("boards", "key", descending=[True, False]).drop("key")


def _pairs(records: pl.DataFrame) -> list[str]:
    """List a club's pairs. A number that is met in both directions may be two pairs."""
    by_side = [set(records[f"pair_{side.lower()}"].drop_nulls()) for side in SIDES]
    pairs = by_side[0] | by_side[1]
    tables = records.filter(pl.col("pair_ns").cast(pl.String) == pl.col("pair_ew").cast(pl.String))
    if tables.height:
        pairs = {
            f"{pair}{side}" for side, some in zip(SIDES, by_side, strict=True) for pair in some
        }
    return sorted(pairs, key=lambda pair: (len(pair), pair))[: 2 * _MOST_NAMES]


def _begin(home: Home, form: Form) -> Event:
    if not (chosen := home.files_to_act_on(form)):
        raise RefusalError("No file is open. Give the file of your game first.")
    sits = pl.repeat(True, pl.len())
    if player := form.typed.get("player"):
        names = (pl.col(seat).cast(pl.String).str.to_lowercase() for seat in SEAT_NAMES)
        sits = pl.any_horizontal(name == player.lower() for name in names)
    asked = form.given("pair", "seat", "board", "scoring")
    request = ReviewRequest(Systems.of(form, home.cards.texts()), player, **asked)
    run = home.reviews.begin(request, chosen.files_with(sits))
    if player and form["games"] not in EXAMPLES and not home.library.setting("name"):
        home.library.set("name", player)
    return {"go": address(GAME_PATH, review=run.stored.id)}


def _take_link(home: Home, form: Form) -> Event:
    if not form["link"]:
        raise UsageError("Paste the link into the box first.")
    home.files.add("Pasted link", linked(form["link"].strip()).content or b"")
    return {"reading": True}
