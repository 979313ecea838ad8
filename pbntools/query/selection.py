"""Which records a question is about: an auction pattern, and the filters that commands share."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, TypedDict

import numpy as np
import polars as pl

from pbntools.bridge.boards import BY_COMPASS, VULNERABILITIES, WHO_IS_VULNERABLE, as_seen_by
from pbntools.bridge.seats import (
    EAST_WEST,
    NORTH,
    NORTH_SOUTH,
    SEAT_NAMES,
    SEATS,
    SIDE_NAMES,
    steps_to,
)
from pbntools.core.arguments import one_of
from pbntools.core.dates import year
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records, Stream, blocks, seat_index, vulnerability_index
from pbntools.query import condition_parser, patterns
from pbntools.query.conditions import Condition
from pbntools.query.matching import fits, our_side
from pbntools.query.notation import nothing_matches
from pbntools.query.patterns import Pattern
from pbntools.query.players import names_at, sits, warn_of_namesakes
from pbntools.query.suspects import sound_blocks
from pbntools.query.where import expression, with_answer

UNKNOWN_FACTS = "They may lack a deal, a result or a lead, and tricks() needs 'solve --table'."
_MOST_REMEMBERED = 200_000  # Distinct auctions, kept only to suggest the nearest.
_FILTERS = ("where", "vulnerable", "position", "year", "player")

Watch = Callable[[pl.DataFrame], object]


class Filters(TypedDict, total=False):
    """Keyword arguments that narrow the records. One that is absent or None lets all through."""

    where: str | pl.Expr | None
    vulnerable: str | None  # none, we, they, both or all, NS or EW.
    position: int | None  # The seat that opens, the dealer's being 1.
    year: int | str | None  # 2015, or "2010-2015".
    player: str | None
    keep_suspect: bool  # Whether placeholder deals and misseated auctions are counted too.


@dataclass(frozen=True, eq=False)
class Selection:
    pattern: Pattern | None = None
    where: Condition | pl.Expr | None = None
    vulnerable: str | None = None
    position: int | None = None
    year: tuple[int, int] | None = None
    player: str | None = None
    keep_suspect: bool = False
    # Several patterns may share one selection. Then "we" are each one's side in turn.
    for_each_pattern: bool = False

    @classmethod
    def checked(cls, filters: Filters, auction: str | None = None) -> Self:
        """From the options as a user gave them."""
        if unknown := [name for name in filters if name not in Filters.__annotations__]:
            raise UsageError(
                f"There is no option {unknown[0]!r}. The filters are "
                f"{', '.join(Filters.__annotations__)}."
            )
        where, vulnerable = filters.get("where"), filters.get("vulnerable")
        position, years = filters.get("position"), filters.get("year")
        if position not in (None, 1, 2, 3, 4):
            raise UsageError(f"There is no position {position!r}. Give 1 (the dealer), 2, 3 or 4.")
        if (player := filters.get("player")) is not None:
            sits(player, SEAT_NAMES[0])
        return cls(
            pattern=None if auction is None else patterns.parse(auction),
            where=where if isinstance(where, pl.Expr | None) else condition_parser.parse(where),
            vulnerable=who_is_vulnerable(vulnerable),
            position=None if position is None else int(position),
            year=None if years is None else _span(years),
            player=player,
            keep_suspect=bool(filters.get("keep_suspect")),
        )

    def whole(self) -> Self:
        """For a command that hands records on, and so must lose none unasked."""
        return replace(self, keep_suspect=True)

    @property
    def filters(self) -> list[str]:
        """The names of those that are set."""
        return [name for name in _FILTERS if getattr(self, name) is not None]

    def in_words(self) -> str:
        """A sentence for the head of a page. Empty if every record is taken."""
        has_side = self.for_each_pattern or (self.pattern and our_side(self.pattern) is not None)
        we, they = ("our side", "their side") if has_side else SIDE_NAMES
        who = {"none": "nobody", "we": f"just {we}", "they": f"just {they}", "both": "both sides"}
        who |= {name: f"just {side}" for name, side in zip(BY_COMPASS, SIDE_NAMES, strict=True)}
        phrases = {
            "where": f"where {self.where}",
            "vulnerable": f"with {who.get(self.vulnerable or '')} vulnerable",
            "position": f"opened in seat {self.position}",
            "year": f"played in {'-'.join(map(str, dict.fromkeys(self.year or ())))}",
            "player": f"at the table of {self.player}",
        }
        said = [f"that fit “{self.pattern.text}”"] if self.pattern else []
        said += [phrases[name] for name in self.filters]
        return f"Only records {', '.join(said)}." if said else ""

    def as_options(self) -> list[str] | None:
        """The words that give it on a command line. There are none for a polars expression."""
        if isinstance(self.where, pl.Expr):
            return None
        values = {name: getattr(self, name) for name in self.filters}
        values |= {"year": "-".join(map(str, dict.fromkeys(self.year)))} if self.year else {}
        words = ["-a", self.pattern.text] if self.pattern else []
        words += [word for name, value in values.items() for word in (f"--{name}", str(value))]
        return words + ["--keep-suspect"] * self.keep_suspect

    def passes(self) -> pl.Expr:
        """Whether a record passes the filters, whatever its auction."""
        tests = []
        if self.where is not None:
            tests.append(self.where if isinstance(self.where, pl.Expr) else expression(self.where))
        if self.vulnerable is not None and not self.for_each_pattern:
            tests.append(_is_vulnerable(self.vulnerable, self.pattern))
        if self.position is not None:
            opener = steps_to(seat_index("opener"), start=seat_index("dealer"))
            tests.append(opener + 1 == self.position)
        if self.year is not None:
            tests.append(year().is_between(*self.year))
        if self.player is not None:
            tests.append(pl.any_horizontal(sits(self.player, seat) for seat in SEAT_NAMES))
        return pl.all_horizontal(tests).fill_null(False) if tests else pl.lit(True)

    def apply(
        self, records: Records, *, any_auction: bool = False, watch: Watch | None = None
    ) -> Stream:
        """The records chosen. At their end, it says what was left out, and why if that is all.

        With `any_auction` the pattern says only who "we" are, and is left for the caller to match.
        `watch` is shown all the sound records, chosen or not.
        """
        selection = self
        if isinstance(self.where, pl.Expr):
            records, answer = with_answer(records, self.where)
            selection = replace(self, where=answer)
        return Stream(
            partial(selection._chosen, records, None if any_auction else self.pattern, watch)
        )

    def _chosen(
        self, records: Records, pattern: Pattern | None, watch: Watch | None, wanted: Sequence[str]
    ) -> Iterator[pl.DataFrame]:
        matches, passes = fits(pattern) if pattern else pl.lit(True), self.passes()
        consulted = (matches & passes).meta.root_names()
        total = matching = chosen = undated = unknown = 0
        names: Counter[str] = Counter()
        auctions: Counter[str] = Counter()
        for block in (blocks if self.keep_suspect else sound_blocks)(
            records, [*wanted, *consulted]
        ):
            if watch:
                watch(block)
            matched = block.filter(matches)
            passed = matched.filter(passes)
            total, matching = total + block.height, matching + matched.height
            chosen += passed.height
            if not chosen and isinstance(self.where, Condition):
                unknown += matched.select(expression(self.where).null_count()).item()
            if self.year is not None:
                undated += matched.select(year().null_count()).item()
            if self.player is not None:
                names.update(names_at(block))
            if "auction" in consulted and not matching and len(auctions) < _MOST_REMEMBERED:
                auctions.update(block["auction"].drop_nulls())
            yield passed

        if self.player is not None:
            warn_of_namesakes(self.player, names)
        if pattern and 0 < matching < total:
            remark(f"Left out as not fitting {pattern.text}: {total - matching:,}.")
        if chosen < matching:
            remark(f"Left out by the filters: {matching - chosen:,}.")
        if undated:
            remark(f"Of those, with no date or one whose year is uncertain: {undated:,}.")
        if not total:
            warn("There are no records.")
        elif pattern and not matching:
            schema = {"auction": pl.String, "records": pl.Int64}
            warn(nothing_matches(pattern, pl.DataFrame([*auctions.items()], schema, orient="row")))
        elif not chosen:
            why = f" For {unknown:,} of them the condition has no value. {UNKNOWN_FACTS}"
            warn("No record passes the filters." + why * bool(unknown))

    def warn_if_biased(self) -> None:
        """For a result that sets deals beside the odds of random ones."""
        if self.where is not None or self.position is not None:
            warn(
                "--where and --position choose deals by their cards or their bidding, "
                "so even fair deals need not match the exact odds."
            )


def seat_named(seat: object, what: str = "seat") -> int:
    """A seat that a user gave, by its initial or its name."""
    return SEATS.index(one_of(seat, f"The {what}", (*SEATS, *SEAT_NAMES))[0].upper())


def of_board(label: object) -> pl.Expr:
    """Whether a record has this board number, however many zeros stand before it."""

    def tidy(board: pl.Expr) -> pl.Expr:
        return board.str.strip_chars().str.to_lowercase().str.strip_chars_start("0")

    return pl.lit(True) if label is None else tidy(pl.col("board")) == tidy(pl.lit(str(label)))


def who_is_vulnerable(given: object) -> str | None:
    """One of `WHO_IS_VULNERABLE` or `BY_COMPASS`, from the option as a user gave it."""
    names = {name.lower(): name for name in (*WHO_IS_VULNERABLE, *BY_COMPASS)} | {"all": "both"}
    if given is not None and str(given).lower() not in names:
        raise UsageError(f"vulnerable cannot be {given!r}. Give none, we, they, both, NS or EW.")
    return None if given is None else names[str(given).lower()]


def vulnerability_for(who: str, seat: int) -> int:
    """The index into `VULNERABILITIES`, "we" being this player's side."""
    if who in BY_COMPASS:
        return VULNERABILITIES.index(who)
    return int(as_seen_by(np.array(WHO_IS_VULNERABLE.index(who)), np.array(seat)))


def _is_vulnerable(who: str, pattern: Pattern | None) -> pl.Expr:
    """Our side is the pattern's, or North-South if it has none."""
    ours = our_side(pattern) if pattern else None
    if ours is None or who not in ("we", "they"):
        return vulnerability_index() == vulnerability_for(who, NORTH)
    alone = pl.col("vulnerable").replace_strict({"NS": NORTH_SOUTH, "EW": EAST_WEST}, default=None)
    return alone == ours if who == "we" else alone != ours


def _span(years: int | str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{4})(?:\s*[-–]\s*([0-9]{4}))?", str(years).strip())
    if not found or found[1] > (found[2] or found[1]):
        raise UsageError(f"{years!r} is no year. Give one such as 2015, or a span: 2010-2015.")
    return int(found[1]), int(found[2] or found[1])
