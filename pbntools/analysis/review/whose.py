"""Whose boards are to be reviewed: a player, a pair, or whoever sat in some seats."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

import polars as pl

from pbntools.bridge.seats import PARTNER, SEAT_NAMES, SIDES, clockwise
from pbntools.core.errors import UsageError
from pbntools.core.words import first_few
from pbntools.options.spelling import option
from pbntools.query.players import names_at, sits, warn_of_namesakes
from pbntools.query.selection import seat_named

EVERYONE = "all"
_BETWEEN_PARTNERS = re.compile(r"\s*[&+]\s*|\s+(?:and|-|–)\s+", re.IGNORECASE)


@dataclass(frozen=True)
class Whose:
    names: tuple[str, ...]  # One player's, both of a pair's, or none.
    pair: str | None  # A pair of a club game, as `rank` takes one.
    seats: tuple[int, ...] | None
    is_exact: bool = False  # One name was picked from the files, and takes in no longer name.

    @classmethod
    def checked(cls, player: str | None, pair: str | int | None, seat: str | None) -> Self:
        if player is not None and pair is not None:
            raise UsageError(f"Give {option('player')} or {option('pair')}, and not both.")
        if not isinstance(player, str | None):
            raise UsageError(f"{option('player')} is a name, or two as in 'Ann Lee & Bob Ash'.")
        names = () if player is None else tuple(_BETWEEN_PARTNERS.split(player.strip()))
        if not all(names):  # Some handles begin or end with a plus.
            names = (str(player),)
        if len(names) > 2:
            raise UsageError(
                f"{option('player')} takes one name, or a pair's two. For a whole class, give "
                f"{option('seat', EVERYONE)} in its place."
            )
        return cls(names, None if pair is None else str(pair), _seats(seat))

    @property
    def is_everyone(self) -> bool:
        return not (self.names or self.pair) and len(self.seats or ()) == 4

    def seated(self, tables: pl.DataFrame) -> pl.DataFrame:
        """Return each `row` and `seat` that fits, of some tables. A `pair` is found elsewhere."""
        if not (self.names or self.pair or self.seats):
            raise UsageError(f"Say whose boards to review. {_cure(tables)}")
        seated = pl.concat(
            tables.filter(self._sits(seat)).select("row", name=SEAT_NAMES[seat], seat=pl.lit(seat))
            for seat in self.seats or range(4)
        )
        if len(self.names) == 1:
            seated = self._one_at_a_table(seated)
        if self.names and seated.is_empty():
            for name in self.names:
                warn_of_namesakes(name, Counter(names_at(tables)))
            who = " as partner of ".join(f"{name!r:.40}" for name in self.names)
            there = " in that seat" if self.seats else ""
            raise UsageError(f"No table has {who}{there}. {_cure(tables)}")
        for name in self.names:
            warn_of_namesakes(name, Counter(seated["name"]))
        return seated.drop("name")

    def _sits(self, seat: int) -> pl.Expr:
        here, opposite = SEAT_NAMES[seat], SEAT_NAMES[clockwise(seat, PARTNER)]
        match self.names:
            case [name] if self.is_exact:
                return pl.col(here).str.to_lowercase() == name.lower()
            case [name]:
                return sits(name, here)
            case [one, other]:
                return (sits(one, here) & sits(other, opposite)) | (
                    sits(other, here) & sits(one, opposite)
                )
        return pl.lit(True)

    def _one_at_a_table(self, seated: pl.DataFrame) -> pl.DataFrame:
        """Where a name fits two players at one table, it must be the whole name of just one."""
        [name], is_alone = self.names, pl.len().over("row") == 1
        if seated.select(is_alone.all()).item():
            return seated
        exact = seated.filter(pl.col("name").str.to_lowercase() == name.lower())
        if exact.height and exact.select(is_alone.all()).item():
            return exact
        both = seated.filter(~is_alone)["name"].unique(maintain_order=True).to_list()
        raise UsageError(
            f"{name!r:.40} fits more than one player at a table ({first_few(both, '; ')}). Give "
            f"more of the name, or both names with & between them, or add {option('seat', 'S')}."
        )


def _seats(typed: str | None) -> tuple[int, ...] | None:
    if typed is None:
        return None
    word = re.sub(r"[\s/&–-]", "", str(typed)).upper()
    word = {"NORTHSOUTH": "NS", "EASTWEST": "EW", "SN": "NS", "WE": "EW"}.get(word, word)
    if word in SIDES:
        return SIDES.index(word), clockwise(SIDES.index(word), PARTNER)
    if word == EVERYONE.upper():
        return tuple(range(4))
    return (seat_named(typed, f"seat, unless it is NS, EW or {EVERYONE},"),)


def _cure(tables: pl.DataFrame) -> str:
    has_numbers = tables["pair_ns"].count()
    by_number = f"a pair's number with {option('pair', 7)}, or " if has_numbers else ""
    if names := Counter(names_at(tables)):
        some = first_few(sorted(names, key=lambda name: (-names[name], name)), "; ")
        return f"Give {by_number}{option('player')} with a name from the files: {some}"
    return f"The files have no names, so give {by_number}{option('seat', 'S')}."
