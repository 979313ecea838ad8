"""Whom a `player` filter really matched. Archives spell a name many ways, and share surnames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import polars as pl

from pbntools.bridge.seats import SEAT_NAMES
from pbntools.errors import warn
from pbntools.query.filters import Filters, sits
from pbntools.records import Records, Stream, blocks

_MOST_NAMED = 6


def vouching(records: Records, filters: Filters) -> Records:
    """The same records. At their end, it warns if the name took in too many people or too few."""
    if (player := filters.get("player")) is None:
        return records

    def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
        seen: Counter[str] = Counter()
        for block in blocks(records, [*wanted, *SEAT_NAMES]):
            names = pl.concat(block[seat] for seat in SEAT_NAMES).drop_nulls()
            seen.update(dict(names.value_counts().iter_rows()))
            yield block
        _warn_about(player, sorted(seen, key=lambda name: (-seen[name], name)))

    return Stream(produce)


def _warn_about(player: str, names: list[str]) -> None:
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
        if near := get_close_matches(player.casefold(), folded):
            warn(f"Nobody is called {player!r}. The nearest: {_some([folded[n] for n in near])}.")


def _words(name: str) -> frozenset[str]:
    return frozenset(name.casefold().replace(",", " ").split())


def _some(names: list[str]) -> str:
    return "; ".join(names[:_MOST_NAMED]) + "; ..." * (len(names) > _MOST_NAMED)
