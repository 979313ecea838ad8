"""The exact odds of how the defenders' cards divide."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import ClassVar, Literal, Self

import polars as pl

from pbntools.analysis.answer import Answer, NoPageError
from pbntools.bridge.cards import RANKS
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.exact.splits import NOTHING_SEEN, Vacant, ways
from pbntools.options.spelling import option

SMALL = "x"


@dataclass(frozen=True, kw_only=True)
class SplitOddsAnswer(Answer):
    """The exact odds of each way that the missing cards can divide."""

    kind: ClassVar[Literal["split_odds"]] = "split_odds"
    marks = ("lho", "rho", "probability", "fraction", "either_way")
    texts = ("fraction", "either_way_fraction", "lho_cards", "rho_cards")
    lost = ""

    named_cards: pl.DataFrame | None  # Who holds each, and how soon it drops.
    evenest_splits: pl.DataFrame | None  # With two suits, the chances that they split evenly.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        """Work the totals out afresh, since only some of the rows would give false ones."""
        frame = frame.with_columns(pl.col("^[lr]ho_cards$").fill_null(""))
        questions = {
            (
                row["lho"] + row["rho"],
                row["second_lho"] + row["second_rho"] if "second_lho" in row else None,
                (row["vacant_lho"], row["vacant_rho"]),
                (row["seen_lho"], row["seen_rho"]),
                _tidy(row["lho_cards"] + row["rho_cards"]) if "lho_cards" in row else None,
            )
            for row in frame.iter_rows(named=True)
        }
        if len(questions) > 1:
            raise NoPageError("its rows answer more than one question")
        missing, second, vacant, seen, cards = questions.pop()
        whole = split_odds(missing, second, vacant=vacant, seen=seen, cards=cards)
        return cls.as_copy(
            frame, named_cards=whole.named_cards, evenest_splits=whole.evenest_splits
        )


def split_odds(
    missing: int | None = None,
    second: int | None = None,
    *,
    vacant: Sequence[int] = NOTHING_SEEN,
    seen: Sequence[int] = (0, 0),
    cards: str | None = None,
    explain: bool = False,
) -> SplitOddsAnswer:
    """Return the chance of each way that `missing` cards can divide between LHO and RHO.

    `second` is the number missing in a second suit, for the odds of both at once. `vacant` gives
    LHO's and RHO's places that are not taken by cards known in other suits. `seen` is how many
    small cards of the suit each has already played; they still count as missing, and as vacant.
    `cards`, such as `"Qxxx"`, names the missing cards, and gives a row for each layout.
    `explain` adds the `working`.

    >>> import pbntools
    >>> pbntools.split_odds(5).select("lho", "rho", "fraction", "either_way_fraction").row(2)
    (2, 3, '39/115', '78/115')
    """
    asked = _checked(missing, second, vacant, seen, cards)
    layouts = list(asked.layouts())
    total = sum(layout.hands for layout in layouts)
    if not total:
        raise RefusalError(
            f"With vacant places of {asked.vacant[0]} and {asked.vacant[1]}, no layout fits "
            "the cards seen. Vacant places count this suit's cards too, played or not."
        )
    either_way: dict[object, int] = defaultdict(int)
    for layout in layouts:
        either_way[layout.unordered()] += layout.hands

    def row(layout: _Division) -> dict[str, object]:
        chance = Fraction(layout.hands, total)
        either = Fraction(either_way[layout.unordered()], total)
        columns: dict[str, object] = {"lho": len(layout.lho), "rho": len(layout.rho)}
        if cards is not None:
            columns |= {"lho_cards": layout.lho, "rho_cards": layout.rho}
        if second is not None:
            columns |= {"second_lho": layout.second[0], "second_rho": layout.second[1]}
        return columns | {
            "probability": float(chance),
            "fraction": str(chance),
            "either_way": float(either),
            "either_way_fraction": str(either),
            "combinations": layout.combinations,
            "vacant_lho": asked.vacant[0],
            "vacant_rho": asked.vacant[1],
            "seen_lho": asked.seen[0],
            "seen_rho": asked.seen[1],
            **({"working": asked.working(layout, total)} if explain else {}),
        }

    odds = pl.DataFrame(map(row, layouts))
    return SplitOddsAnswer(
        odds,
        named_cards=None if cards is None else _named_cards(odds),
        evenest_splits=None if second is None else _evenest_splits(odds),
    )


def _named_cards(layouts: pl.DataFrame) -> pl.DataFrame:
    """Return the chances of who holds each named card, and of how soon it drops."""
    lho, rho = pl.col("lho_cards"), pl.col("rho_cards")

    def chance(event: pl.Expr) -> pl.Expr:
        return pl.col("probability").filter(event).sum()

    def fate(card: str) -> pl.DataFrame:
        length = pl.when(lho.str.contains(card)).then("lho").otherwise("rho")
        return layouts.select(
            card=pl.lit(card),
            with_lho=chance(lho.str.contains(card)),
            with_rho=chance(rho.str.contains(card)),
            **{f"drops_in_{rounds}": chance(length <= rounds) for rounds in (1, 2, 3)},
        )

    named = _tidy(layouts["lho_cards"][0] + layouts["rho_cards"][0]).replace(SMALL, "")
    return pl.concat(map(fate, named)) if named else pl.DataFrame()


def _evenest_splits(odds: pl.DataFrame) -> pl.DataFrame:
    """Return the chances that two suits split as evenly as they can."""
    first = (pl.col("lho") - pl.col("rho")).abs() <= 1
    second = (pl.col("second_lho") - pl.col("second_rho")).abs() <= 1
    events = {"first": first, "second": second, "both": first & second, "either": first | second}
    chances = {name: pl.col("probability").filter(event).sum() for name, event in events.items()}
    return odds.select(**chances)


@dataclass(frozen=True)
class _Division:
    lho: str
    rho: str
    second: tuple[int, int]
    combinations: int  # The ways to choose the cards that are not named.
    hands: int  # The hands that LHO could hold.

    def unordered(self) -> object:
        return frozenset((self.lho, self.rho)), frozenset(self.second)


@dataclass(frozen=True)
class _MissingCards:
    named: str
    small: int
    second: int
    vacant: Vacant
    seen: tuple[int, int]

    def layouts(self) -> Iterator[_Division]:
        for lho, rho in self._holdings():
            # Small cards are equals, so which of them fell says nothing. All that is learned is
            # that the layouts with too few of them are out.
            followed = lho.count(SMALL) >= self.seen[0] and rho.count(SMALL) >= self.seen[1]
            small_cards = comb(self.small, lho.count(SMALL))
            for second in range(self.second + 1):
                each = ways([len(lho + rho), self.second], [len(lho), second], self.vacant)
                hands = each * small_cards // comb(len(lho + rho), len(lho)) if followed else 0
                choices = small_cards * comb(self.second, second)
                yield _Division(lho, rho, (second, self.second - second), choices, hands)

    def _holdings(self) -> Iterator[tuple[str, str]]:
        for length in range(len(self.named) + self.small + 1):
            for small in range(min(length, self.small), -1, -1):
                for named in combinations(self.named, length - small):
                    rest = "".join(card for card in self.named if card not in named)
                    yield "".join(named) + SMALL * small, rest + SMALL * (self.small - small)

    def working(self, layout: _Division, total: int) -> str:
        if not layout.hands:
            return "impossible"
        others = sum(self.vacant) - len(self.named) - self.small - self.second
        choices = [
            (self.small, layout.lho.count(SMALL)),
            *([(self.second, layout.second[0])] if self.second else []),
            (others, self.vacant[0] - len(layout.lho) - layout.second[0]),
        ]
        symbols = " × ".join(f"C({n},{k})" for n, k in choices)
        numbers = " × ".join(f"{comb(n, k):,}" for n, k in choices)
        every = f"{total:,}" if any(self.seen) else f"C({sum(self.vacant)},{self.vacant[0]})"
        return f"{symbols} / {every} = {numbers} / {total:,} = {Fraction(layout.hands, total)}"


def _checked(
    missing: int | None,
    second: int | None,
    vacant: Sequence[int],
    seen: Sequence[int],
    cards: str | None,
) -> _MissingCards:
    """Return what was asked, unless it cannot happen at a bridge table."""
    if cards is None and missing is None:
        raise UsageError(
            f"Say how many cards are missing, such as 5, or name them: {option('cards', 'Qxxx')}."
        )
    if cards is None:
        cards = SMALL * _cards_of_a_suit(missing)
    cards = _tidy(cards)
    if missing is not None and _cards_of_a_suit(missing) != len(cards):
        raise UsageError(
            f"{cards} is {len(cards)} cards, not {missing}. Name them all, with x for a small one."
        )
    _cards_of_a_suit(len(cards))
    seen = _pair(seen, "seen")
    second = 0 if second is None else _cards_of_a_suit(second)
    small = cards.count(SMALL)

    vacant = checked_vacant(vacant, len(cards) + second)
    if sum(seen) > small:
        raise RefusalError(
            f"The defenders cannot have played {sum(seen)} small cards when they held {small}. "
            "Count the cards that were missing at the start, and write the small ones as x."
        )
    return _MissingCards(cards.replace(SMALL, ""), small, second, vacant, seen)


def checked_vacant(given: object, missing: int) -> Vacant:
    vacant = _pair(given, "vacant")
    if max(vacant) > 13:
        raise RefusalError(f"A hand has 13 places, so {max(vacant)} cannot be vacant.")
    if missing > sum(vacant):
        raise RefusalError(
            f"{missing} missing cards do not fit in {vacant[0]} and {vacant[1]} vacant "
            "places. Vacant places are 13 less the cards known in other suits."
        )
    return vacant


def _cards_of_a_suit(missing: object) -> int:
    count = whole_number(missing, "The number of missing cards")
    if count > 13:
        raise RefusalError(f"A suit has 13 cards, so {count} cannot be missing.")
    return count


def _pair(numbers: object, name: str) -> tuple[int, int]:
    if not isinstance(numbers, Sequence) or len(numbers) != 2:
        raise UsageError(f"{name} takes two numbers, LHO's and RHO's, not {numbers!r}.")
    return whole_number(numbers[0], f"LHO's {name}"), whole_number(numbers[1], f"RHO's {name}")


def _tidy(cards: str) -> str:
    """Return the named cards from the top down, and then the small ones."""
    if re.fullmatch(r"\s*[0-9]+[\s,;-]+[0-9]+\s*", str(cards)):
        raise UsageError(
            f"{cards!r} may be two numbers of cards, or two cards of one suit. Give the two "
            "numbers apart from any named cards, or write the cards together, as in 65."
        )
    ranks = "".join(str(cards).upper().replace("10", "T").split())
    for rank in ranks.replace("X", ""):
        if rank not in RANKS:
            raise UsageError(f"{rank!r} is not a card. Write ranks and x only, such as Q10xx.")
        if ranks.count(rank) > 1:
            raise RefusalError(f"A suit has only one {rank}, but {cards} names it twice.")
    return "".join(rank for rank in reversed(RANKS) if rank in ranks) + SMALL * ranks.count("X")
