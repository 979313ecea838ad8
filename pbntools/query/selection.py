"""Which records a question is about: an auction pattern, and the filters that commands share."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import polars as pl

from pbntools.bridge.boards import BY_COMPASS, VULNERABILITIES, WHO_IS_VULNERABLE, as_seen_by
from pbntools.bridge.seats import (
    EAST_WEST,
    NORTH,
    NORTH_SOUTH,
    SEAT_NAMES,
    SIDE_NAMES,
    steps_to,
)
from pbntools.core.dates import year
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records, Stream, blocks, seat_index, vulnerability_index
from pbntools.core.words import listed
from pbntools.options.lookup import options_in
from pbntools.options.spelling import command, flags, option
from pbntools.options.table import Filters
from pbntools.query import patterns
from pbntools.query.condition_parser import parse
from pbntools.query.conditions import ROLES, Condition, Recorded, Tricks
from pbntools.query.matching import fits, our_side
from pbntools.query.notation import nothing_matches
from pbntools.query.patterns import Pattern
from pbntools.query.players import names_at, sits, warn_of_namesakes
from pbntools.query.suspects import sound_blocks
from pbntools.query.typed_names import seat_named as seat_named
from pbntools.query.typed_names import who_is_vulnerable as who_is_vulnerable
from pbntools.query.where import expression, with_answer

_MOST_REMEMBERED = 200_000  # Distinct auctions, kept only to suggest the nearest.
# The filters that choose records, and of them those that the dealer can meet.
_FILTERS = {name: row for name, row in options_in(Filters).items() if name != "keep_suspect"}
_OF_THE_DEAL = ("where", "vulnerable", "position")

Watch = Callable[[pl.DataFrame], object]


@dataclass(frozen=True, eq=False)
class Selection:
    """A pattern and the filters, checked once."""

    pattern: Pattern | None = None
    where: Condition | pl.Expr | None = None
    vulnerable: str | None = None
    position: int | None = None
    # The other filters that are set, by keyword. Only real records can meet them.
    record_filters: Mapping[str, Any] = field(default_factory=dict)
    board: int | str | None = None  # One board or a run of them, where a command takes that.
    keep_suspect: bool = False
    # Several patterns may share one selection. Then "we" are each one's side in turn.
    for_each_pattern: bool = False

    @classmethod
    def checked(
        cls, keywords: Mapping[str, Any], auction: str | None = None, *, of_cards: bool = False
    ) -> Self:
        """Make one from the filters among some keywords, as a user gave them.

        With `of_cards` the condition may speak of single cards, and a `CardSelection` applies it.
        """
        given = {
            name: row.read(keywords[name]) if row.read else keywords[name]
            for name, row in _FILTERS.items()
            if keywords.get(name) is not None
        }
        if "player" in given:
            sits(given["player"], SEAT_NAMES[0])  # It refuses what cannot be a name.
        where = given.get("where")
        return cls(
            pattern=None if auction is None else patterns.parse(auction),
            where=where if isinstance(where, pl.Expr | None) else parse(where, of_cards=of_cards),
            vulnerable=who_is_vulnerable(given.get("vulnerable")),
            position=given.get("position"),
            record_filters={name: given[name] for name in given if name not in _OF_THE_DEAL},
            keep_suspect=bool(keywords.get("keep_suspect")),
        )

    def whole(self) -> Self:
        """Keep the suspect records too, for a command that hands records on."""
        return replace(self, keep_suspect=True)

    @property
    def player(self) -> str | None:
        return self.record_filters.get("player")

    @property
    def filters(self) -> dict[str, Any]:
        """Return the values of the filters that are set, by keyword."""
        values = {name: getattr(self, name) for name in _OF_THE_DEAL} | dict(self.record_filters)
        return {name: value for name, value in values.items() if value is not None}

    def in_words(self) -> str:
        """Return a sentence for the head of a page, or nothing if every record is taken."""
        has_side = self.for_each_pattern or (self.pattern and our_side(self.pattern) is not None)
        we, they = ("our side", "their side") if has_side else SIDE_NAMES
        who = {"none": "nobody", "we": f"just {we}", "they": f"just {they}", "both": "both sides"}
        who |= {name: f"just {side}" for name, side in zip(BY_COMPASS, SIDE_NAMES, strict=True)}
        said = [f"that fit “{self.pattern.text}”"] if self.pattern else []
        said += [f"of board {self.board}"] if self.board is not None else []
        filters, of_cards = self.filters, ""
        if isinstance(self.where, Condition) and self.where.is_about_cards:
            of_cards = f"The chosen cards are those where {filters.pop('where')}."
        for name, value in filters.items():
            phrase = _FILTERS[name].phrase or f"with {name} {{}}"
            said.append(phrase.format(who[value] if name == "vulnerable" else value))
        return f"Only records {', '.join(said)}. {of_cards}".strip() if said else of_cards

    def as_options(self) -> list[str] | None:
        """Return the words that give it on a command line. A polars expression has none."""
        if isinstance(self.where, pl.Expr):
            return None
        auction = self.pattern.text if self.pattern else None
        return flags(
            auction=auction, board=self.board, **self.filters, keep_suspect=self.keep_suspect
        )

    def passes(self) -> pl.Expr:
        """Tell whether a record passes the filters, whatever its auction."""
        tests = [
            keeps(_fact, value)
            for name, value in self.filters.items()
            if (keeps := _FILTERS[name].keeps)
        ]
        if self.board is not None:
            tests.append(of_boards(self.board))
        if self.where is not None:
            tests.append(self.where if isinstance(self.where, pl.Expr) else expression(self.where))
        if self.vulnerable is not None and not self.for_each_pattern:
            tests.append(_is_vulnerable(self.vulnerable, self.pattern))
        if self.player is not None:
            tests.append(pl.any_horizontal(sits(self.player, seat) for seat in SEAT_NAMES))
        return pl.all_horizontal(tests).fill_null(False) if tests else pl.lit(True)

    def apply(
        self, records: Records, *, matched_later: Sequence[Pattern] = (), watch: Watch | None = None
    ) -> Stream:
        """Return the records chosen. At their end, say what was left out, and why if all were.

        A caller that matches patterns itself names them as `matched_later`. It gets records of any
        auction, but what the filters left out is counted only among those that fit a pattern.
        `watch` is shown all the sound records, chosen or not.
        """
        selection = self
        if isinstance(self.where, pl.Expr):
            records, answer = with_answer(records, self.where)
            selection = replace(self, where=answer)
        return Stream(partial(selection._chosen, records, matched_later, watch))

    def _chosen(
        self, records: Records, later: Sequence[Pattern], watch: Watch | None, wanted: Sequence[str]
    ) -> Iterator[pl.DataFrame]:
        pattern = None if later else self.pattern
        is_asked_for = pl.lit(True)
        if later and self.filters:
            is_asked_for = pl.any_horizontal(map(fits, later))
        matches, passes = fits(pattern) if pattern else pl.lit(True), self.passes()
        consulted = (matches & passes & is_asked_for).meta.root_names()
        total = matching = chosen = left_out = undated = unknown = 0
        names: Counter[str] = Counter()
        auctions: Counter[str] = Counter()
        in_blocks = blocks if self.keep_suspect else sound_blocks
        for block in in_blocks(records, [*wanted, *consulted]):
            if watch:
                watch(block)
            matched = block.filter(matches)
            passed = matched.filter(passes)
            total, matching = total + block.height, matching + matched.height
            chosen += passed.height
            if not chosen and isinstance(self.where, Condition):
                unknown += matched.select(expression(self.where).null_count()).item()
            if passed.height < matched.height:
                failed = matched.filter(~passes & is_asked_for)
                left_out += failed.height
                if "year" in self.record_filters:
                    undated += failed.select(year().null_count()).item()
            if self.player is not None:
                names.update(names_at(block))
            if (
                pattern
                and "auction" in consulted
                and not matching
                and len(auctions) < _MOST_REMEMBERED
            ):
                auctions.update(block["auction"].drop_nulls())
            yield passed

        if self.player is not None:
            warn_of_namesakes(self.player, names)
        if pattern and 0 < matching < total:
            remark(f"Left out as not fitting {pattern.text}: {total - matching:,}.")
        if left_out:
            remark(f"Left out by the filters: {left_out:,}.")
        if undated:
            remark(f"Of those, with no date or one whose year is uncertain: {undated:,}.")
        if not total:
            warn("There are no records.")
        elif pattern and not matching:
            schema = {"auction": pl.String, "records": pl.Int64}
            warn(nothing_matches(pattern, pl.DataFrame([*auctions.items()], schema, orient="row")))
        elif not chosen and unknown and isinstance(self.where, Condition):
            why = f"For {unknown:,} of them the condition has no value."
            warn(f"No record passes the filters. {why} {unknown_facts(self.where)}")
        elif not chosen:
            warn("No record passes the filters.")

    def warn_if_biased(self) -> None:
        """Warn, for a result that sets deals beside random ones, of filters that bias it."""
        if self.where is not None or self.position is not None:
            warn(
                f"{option('where')} and {option('position')} choose deals by their cards or their "
                "bidding, so even fair deals need not match the exact odds."
            )


def of_board(label: object) -> pl.Expr:
    """Tell whether a record has this board number, however many zeros stand before it."""

    def tidy(board: pl.Expr) -> pl.Expr:
        return board.str.strip_chars().str.to_lowercase().str.strip_chars_start("0")

    return pl.lit(True) if label is None else tidy(pl.col("board")) == tidy(pl.lit(str(label)))


def of_boards(label: int | str | None) -> pl.Expr:
    """Tell whether a record is of this board, or in a run of them such as `1-8`."""
    span = re.fullmatch(r"([0-9]{1,9})\s*[-–]\s*([0-9]{1,9})", str(label).strip())
    if not span:
        return of_board(label)
    number = pl.col("board").str.strip_chars().cast(pl.Int64, strict=False)
    return of_board(label) | number.is_between(int(span[1]), int(span[2]))


def vulnerability_for(who: str, seat: int) -> int:
    """Return the index into `VULNERABILITIES`, "we" being this player's side."""
    if who in BY_COMPASS:
        return VULNERABILITIES.index(who)
    return int(as_seen_by(np.array(WHO_IS_VULNERABLE.index(who)), np.array(seat)))


def _is_vulnerable(who: str, pattern: Pattern | None) -> pl.Expr:
    """Test a record's vulnerability. Our side is the pattern's, or North-South if it has none."""
    ours = our_side(pattern) if pattern else None
    if ours is None or who not in ("we", "they"):
        return vulnerability_index() == vulnerability_for(who, NORTH)
    alone = pl.col("vulnerable").replace_strict({"NS": NORTH_SOUTH, "EW": EAST_WEST}, default=None)
    return alone == ours if who == "we" else alone != ours


def _fact(name: str) -> pl.Expr:
    """Return a column of the records, or the `year` or `position` that follows from them."""
    if name == "position":
        return 1 + steps_to(seat_index("opener"), start=seat_index("dealer"))
    return year() if name == "year" else pl.col(name)


def unknown_facts(condition: Condition) -> str:
    """Return the sentence that says why a condition may have no value for some records."""
    lacking = {}
    for fact in condition.facts:
        if isinstance(fact, Recorded):
            lacking["a result" if fact.column == "tricks" else f"a {fact.column}"] = True
        elif isinstance(fact, Tricks):
            lacking[f"the double-dummy tricks that {command('solve', table=True)} adds"] = True
        else:
            lacking["a deal"] = True
    for role in sorted(ROLES.keys() & condition.players):
        lacking["an auction" if ROLES[role][0] == "opener" else "a declarer"] = True
    return f"They may lack {listed(list(lacking), 'or')}." if lacking else "It divides by zero."
