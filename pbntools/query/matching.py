"""Auction patterns as polars expressions.

The `auction` column holds legal calls in one spelling, so a pattern is a regular expression over
whole calls.
"""

from collections.abc import Iterable

import polars as pl

from pbntools.bridge.calls import CALLS
from pbntools.bridge.seats import clockwise, side
from pbntools.core.records import has_deal, seat_index
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, UNCONTESTED, Pattern, Reading, parse

_AUCTION = pl.col("auction")
_END = "(?: |$)"
_PASS, _CALL, _OPENING = (f"(?:{call}{_END})" for call in ("Pass", "[^ ]+", "[1-7][A-Z]+"))
_UNCONTESTED = f"^(?:{_PASS})*{_OPENING}(?:{_PASS}{_CALL})*Pass$"


def matches(auction: str) -> pl.Expr:
    """Return an expression for whether each record's auction is finished and fits a pattern.

    >>> import polars as pl, pbntools
    >>> records = pl.DataFrame({"auction": ["Pass 1S Pass 2S Pass Pass Pass", "1S 2C", None]})
    >>> records.select(pbntools.matches("1M-2M")).to_series().to_list()
    [True, False, False]
    """
    return fits(parse(auction)).alias(auction)


def fits(pattern: Pattern, readings: Iterable[Reading] | None = None) -> pl.Expr:
    """Return whether each auction fits the pattern, in any reading or in one of those given."""
    if pattern.keyword == RANDOM:
        return has_deal()
    uncontested = _AUCTION.str.contains(_UNCONTESTED)
    has_contract = _AUCTION != "Pass Pass Pass Pass"
    by_keyword = {
        UNCONTESTED: uncontested,
        CONTESTED: has_contract & ~uncontested,
        ALL: has_contract,
    }
    if pattern.keyword:
        return is_finished() & by_keyword[pattern.keyword]
    return is_finished() & _AUCTION.str.contains(_regex(pattern, readings))


def is_finished() -> pl.Expr:
    return _AUCTION.str.ends_with(" Pass Pass Pass").fill_null(False)


def first_turn(pattern: Pattern) -> pl.Expr:
    """Return the turn at which a fitting auction reaches the pattern's first call.

    The dealer's turn is 0. Where `*` or a written pass leaves a choice, the latest turn is given.
    """
    passes = _AUCTION.str.extract(_regex(pattern))
    return ((passes.str.len_bytes() + 1) // len("Pass ")).cast(pl.Int8)


def our_side(pattern: Pattern) -> pl.Expr | None:
    """Return the pattern's side (0 is North-South), which for a keyword is declarer's side."""
    if pattern.keyword == RANDOM:
        return None
    if pattern.keyword:
        return side(seat_index("declarer"))
    return side(clockwise(seat_index("dealer"), first_turn(pattern) + int(not pattern.we_start)))


def _regex(pattern: Pattern, readings: Iterable[Reading] | None = None) -> str:
    bodies = [
        "".join(
            f"(?:{'|'.join(CALLS[call] for call in sorted(calls))}){_END}"
            for calls in reading.calls
        )
        or _OPENING
        for reading in (pattern.readings if readings is None else readings)
    ]
    if pattern.ending == "silent":
        they_are_next = not pattern.turns or pattern.turns[-1].ours
        one, other = (_PASS, _CALL) if they_are_next else (_CALL, _PASS)
        rest = f"(?:{one}{other})*(?:{one})?$"
    else:
        rest = f"(?:{_PASS})*$" if pattern.ending == "closed" else ""
    return f"^((?:{_PASS})*)(?:{'|'.join(bodies)}){rest}"
