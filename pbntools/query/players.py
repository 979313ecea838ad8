"""Match players by name. Archives spell a name in many ways, and players share surnames."""

from collections import Counter
from difflib import get_close_matches
from functools import partial

import polars as pl

from pbntools.bridge.seats import SEAT_NAMES
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.words import first_few

_some = partial(first_few, separator="; ")  # A name may hold a comma.


def sits(name: str, seat: str) -> pl.Expr:
    """Return an expression for whether a player is in a seat, such as `north`.

    Whole words match, in any case and order, since files have both `Ann Lee` and `LEE, Ann`.
    """
    if not isinstance(name, str) or not (words := name.replace(",", " ").split()):
        raise UsageError(f"{name!r} is no player's name. Give a name as the files spell it.")
    return pl.all_horizontal(
        pl.col(seat).str.contains(rf"(?i)(?:^|\W){pl.escape_regex(word)}(?:\W|$)") for word in words
    ).fill_null(False)


def names_at(block: pl.DataFrame) -> dict[str, int]:
    """Return how often each name appears at these tables."""
    return dict(pl.concat(block[seat] for seat in SEAT_NAMES).drop_nulls().value_counts().rows())


def warn_of_namesakes(player: str, seen: Counter[str]) -> None:
    """Warn if the name takes in too many of the people seen, or too few."""
    names = sorted(seen, key=lambda name: (-seen[name], name))
    frame = pl.DataFrame({"name": names}, {"name": pl.String})
    matched = {_words(name): name for name in frame.filter(sits(player, "name"))["name"]}
    if len(matched) > 1:
        some = _some(list(matched.values()))
        warn(f"{player!r} matches {len(matched)} names, taken as one person: {some}.")
    if shorter := [name for name in names if frozenset() < _words(name) < _words(player)]:
        warn(
            f"{player!r} does not match these shorter names, which were left out: {_some(shorter)}."
        )
    elif not matched:
        folded = {name.casefold(): name for name in names}
        folded |= {word: name for name in reversed(names) for word in _words(name)}
        if near := [folded[name] for name in get_close_matches(player.casefold(), folded)]:
            warn(f"Nobody is called {player!r}. The nearest: {_some([*dict.fromkeys(near)])}.")


def _words(name: str) -> frozenset[str]:
    return frozenset(name.casefold().replace(",", " ").split())
