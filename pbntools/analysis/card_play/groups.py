"""The keys by which cards are grouped, and each card's label under them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table import groups as of_records
from pbntools.analysis.at_the_table.groups import PEOPLE, Grouping, checked_key, name_at, pair_at
from pbntools.analysis.card_play.facts import ROLES_IN_PLAY, CardFacts, Numbers
from pbntools.bridge.cards import CARD_NAMES, EVERY_HOLDING, RANKS, SUITS, spell
from pbntools.bridge.play import ACTIONS
from pbntools.bridge.seats import SEAT_NAMES, SEATS, side
from pbntools.core.arguments import each
from pbntools.query.card_words import CARD_WORDS, LOWEST_RANK, is_a_rank
from pbntools.query.condition_parser import parse
from pbntools.query.conditions import HAND, Condition, Value
from pbntools.query.patterns import Pattern
from pbntools.query.where import columns_for

SIDES = ("declarer", "defence")

_ACE_FIRST = [suit + rank for suit in SUITS for rank in reversed(RANKS)]
_SMALL_AS_X = str.maketrans("23456789", "x" * 8)


def _labels(names: Sequence[str], indexes: Numbers, order: Sequence[str] = ()) -> pl.Series:
    """Return the name for each index, or null for -1, in a type that sorts them in this `order`."""
    choices = pl.Series([None, *names], dtype=pl.Enum(order or names))
    return choices.gather(indexes.astype(np.int32) + 1)


@cache
def _holding_names() -> tuple[list[str], list[str]]:
    """Return each holding with x for its small cards, and those names from short to long."""
    names = [spell(holding).translate(_SMALL_AS_X) for holding in EVERY_HOLDING.tolist()]
    return names, sorted(dict.fromkeys(reversed(names)), key=len)


def _holdings(held: Value) -> pl.Series:
    names, order = _holding_names()
    return _labels(names, np.where(held.where_known(), held.numbers.astype(np.int32), -1), order)


def _by_seat(facts: CardFacts, of_seat: Callable[[int], pl.Expr], seats: Numbers) -> pl.Series:
    records = facts.plays.records
    names = pl.concat(records.select(name=of_seat(seat))["name"] for seat in range(4))
    return names.gather(seats.astype(np.int64) * records.height + facts.rows)


LABELS: dict[str, Callable[[CardFacts], pl.Series]] = {
    "seat": lambda facts: _labels(SEATS, facts.card_seat),
    "role": lambda facts: _labels(ROLES_IN_PLAY, facts.role),
    "side": lambda facts: _labels(SIDES, side(facts.role)),
    "action": lambda facts: _labels(ACTIONS, facts.action),
    "suit": lambda facts: _labels(SUITS, facts.suit),
    "card": lambda facts: _labels(CARD_NAMES, facts.card, _ACE_FIRST),
    "led": lambda facts: _labels(CARD_NAMES, facts.led, _ACE_FIRST),
    "winning": lambda facts: _labels(CARD_NAMES, facts.winning, _ACE_FIRST),
    "holding": lambda facts: _holdings(facts.holding(HAND)),
    "left": lambda facts: _holdings(facts.left(HAND)),
    "player": lambda facts: _by_seat(facts, name_at, facts.chooser),
    "pair": lambda facts: _by_seat(facts, pair_at, facts.card_seat),
}
KEYS = tuple(dict.fromkeys([*LABELS, *of_records.KEYS]))


@dataclass(frozen=True)
class CardGrouping:
    keys: Sequence[str]  # Each is one of `KEYS`, or an expression as it was typed.
    expressions: dict[str, Condition]
    by_record: Grouping  # For the keys that a record decides for all its cards.

    @classmethod
    def checked(cls, by: object) -> Self:
        keys = list(dict.fromkeys(checked_key(key, KEYS, CARD_WORDS) for key in each(by)))
        expressions = {key: parse(key, of_cards=True) for key in keys if key not in KEYS}
        by_record = [key for key in keys if key in KEYS and key not in LABELS]
        return cls(keys, expressions, Grouping.checked(by_record, None))

    @property
    def is_about_cards(self) -> bool:
        """Tell whether some key has no meaning for a whole record."""
        is_of_a_card = any(key in LABELS and key not in PEOPLE for key in self.keys)
        return is_of_a_card or any(each.is_about_cards for each in self.expressions.values())

    @property
    def has_people(self) -> bool:
        return any(key in PEOPLE for key in self.keys)

    @property
    def columns(self) -> list[str]:
        """Return the columns of the records that the keys read."""
        names = [name for each in self.expressions.values() for name in columns_for(each)]
        names += self.by_record.columns if self.by_record.keys else ()
        return [*names, *(SEAT_NAMES if self.has_people else ())]

    def labels(self, facts: CardFacts, pattern: Pattern | None) -> dict[str, pl.Series]:
        """Return each card's label, by key."""
        records = facts.plays.records
        seen = self.by_record.seen(records, pattern) if self.by_record.keys else records

        def label(key: str) -> pl.Series:
            if key in self.expressions:
                return _values(facts, self.expressions[key])
            return LABELS[key](facts) if key in LABELS else seen[f"by {key}"].gather(facts.rows)

        return {key: label(key) for key in self.keys}


def _values(facts: CardFacts, expression: Condition) -> pl.Series:
    if is_a_rank(expression):
        ranks = facts.value_of(expression)
        indexes = np.where(ranks.where_known(), ranks.numbers - LOWEST_RANK, -1)
        return _labels(list(RANKS), indexes, list(reversed(RANKS)))
    return facts.series(expression, pl.Boolean if expression.is_question else pl.Int64)


def with_one_spelling(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Spell each player's name as it is first met, so that capitals make no second player."""
    spellings: dict[str, str] = {}
    for block in blocks:
        names = pl.concat(block[seat] for seat in SEAT_NAMES).unique(maintain_order=True)
        usual = {name: spellings.setdefault(name.strip().lower(), name) for name in names if name}
        yield block.with_columns(pl.col(SEAT_NAMES).replace(usual))
