"""The filters that every command shares, as one condition on the records frame."""

import re
from typing import TypedDict

import polars as pl

from pbntools.bridge.boards import WHO_IS_VULNERABLE
from pbntools.bridge.seats import SEAT_NAMES
from pbntools.errors import UsageError, warn
from pbntools.records import seat_index, vulnerability_index


class Filters(TypedDict, total=False):
    """Keyword arguments that narrow the records. One that is absent or None lets all through."""

    where: str | pl.Expr | None
    vulnerable: str | None  # One of `WHO_IS_VULNERABLE`.
    position: int | None  # The seat that opens, the dealer's being 1.
    year: int | str | None  # 2015, or "2010-2015".
    player: str | None


def condition(filters: Filters, *, our_side: pl.Expr | None = None) -> pl.Expr | None:
    """What a record must meet to pass the filters, or None if none is set.

    `our_side` is 0 for North-South, which is the default, and 1 for East-West.
    """
    if unknown := [name for name in filters if name not in Filters.__annotations__]:
        raise UsageError(
            f"There is no option {unknown[0]!r}. The filters are "
            f"{', '.join(Filters.__annotations__)}."
        )
    tests = []
    if (wanted := filters.get("where")) is not None:
        from pbntools.query.where import where

        tests.append(wanted if isinstance(wanted, pl.Expr) else where(wanted))
    if (vulnerable := filters.get("vulnerable")) is not None:
        tests.append(who_is_vulnerable(our_side) == vulnerable_index(vulnerable))
    if (seat := filters.get("position")) is not None:
        if seat not in (1, 2, 3, 4):
            raise UsageError(f"There is no position {seat!r}. Give 1 (the dealer), 2, 3 or 4.")
        tests.append(position() == seat)
    if (years := filters.get("year")) is not None:
        tests.append(year().is_between(*_span(years)))
    if (name := filters.get("player")) is not None:
        tests.append(pl.any_horizontal(sits(name, seat) for seat in SEAT_NAMES))
    return pl.all_horizontal(tests).fill_null(False) if tests else None


def warn_if_biased(filters: Filters) -> None:
    """For a result that sets deals beside the odds of random ones."""
    if filters.get("where") is not None or filters.get("position") is not None:
        warn(
            "--where and --position choose deals by their cards or their bidding, "
            "so even fair deals need not match the exact odds."
        )


def vulnerable_index(vulnerable: str) -> int:
    """The place of a `vulnerable` option in `WHO_IS_VULNERABLE`."""
    if str(vulnerable).lower() not in WHO_IS_VULNERABLE:
        raise UsageError(f"vulnerable cannot be {vulnerable!r}. Give none, we, they or both.")
    return WHO_IS_VULNERABLE.index(str(vulnerable).lower())


def who_is_vulnerable(our_side: pl.Expr | None = None) -> pl.Expr:
    """Each record's vulnerability as our side sees it: an index into `WHO_IS_VULNERABLE`."""
    index = vulnerability_index()
    if our_side is None:
        return index
    return (
        pl.when(index.is_in([0, 3]) | (our_side == 0))
        .then(index)
        .when(our_side == 1)
        .then(3 - index)
    )


def position() -> pl.Expr:
    """The seat that opened the bidding, 1 to 4."""
    return (seat_index("opener") - seat_index("dealer") + 4) % 4 + 1


def year() -> pl.Expr:
    """The year in `date`, wherever it stands. One of two digits is unknown."""
    return (
        pl.col("date").str.extract(r"(?:^|\D)((?:18|19|20)[0-9]{2})(?:\D|$|\d{4}\b)").cast(pl.Int16)
    )


def sits(name: str, seat: str) -> pl.Expr:
    """Whether a player is in this seat (`north`...).

    Whole words match, in any case and order, since files have both `Ann Lee` and `LEE, Ann`.
    """
    if not isinstance(name, str) or not (words := name.replace(",", " ").split()):
        raise UsageError(f"{name!r} is no player's name. Give a name as the files spell it.")
    return pl.all_horizontal(
        pl.col(seat).str.contains(rf"(?i)(?:^|\W){pl.escape_regex(word)}(?:\W|$)") for word in words
    ).fill_null(False)


def _span(years: int | str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{4})(?:\s*[-–]\s*([0-9]{4}))?", str(years).strip())
    if not found or found[1] > (found[2] or found[1]):
        raise UsageError(f"{years!r} is no year. Give one such as 2015, or a span: 2010-2015.")
    return int(found[1]), int(found[2] or found[1])
