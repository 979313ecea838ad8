"""What the plain numbers of a column of results count: tricks, overtricks or odd tricks.

A spreadsheet shortens `+1` to `1`, and North American scorers write `4` for making four spades.
So a `1` or a `4` can be read only in the light of the whole column.
"""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from pbntools.bridge.contracts import BOOK, LEVEL, PASSED_OUT, RESULT
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import NORTH_SOUTH, side
from pbntools.formats.pbn import values

_SIGNED = re.compile(RESULT)
_PLAIN = re.compile("[0-9]{1,2}")
# Real declarers take some nine tricks on average, and make about one overtrick.
_MOST_MEAN_OVERTRICKS = 3


class ResultCells(NamedTuple):
    """One row's cells. Any may be empty."""

    contract: str
    declarer: str
    result: str
    score: float  # North-South's, or NaN.


class Counting(Enum):
    """What a column counts, with the warning that it earns if nothing in the file says so."""

    TRICKS = ""
    OVERTRICKS = None
    LIKELY_OVERTRICKS = (
        "Its column has only small numbers, so they were read as overtricks. "
        "If they are tricks, add a column of scores."
    )
    ODD_TRICKS = (
        "Its column's numbers are too large for overtricks, so they were read as tricks beyond "
        "the first six. If that is wrong, give declarer's total tricks."
    )

    def restated(self, result: str) -> str:
        """Return a cell as PBN's Result tag would have it."""
        if self is Counting.TRICKS or not _PLAIN.fullmatch(result):
            return result
        if self is Counting.ODD_TRICKS:
            return str(BOOK + int(result))
        return f"+{result}" if int(result) <= BOOK else result


def counting_of(rows: Iterable[ResultCells]) -> Counting:
    """Tell what the plain numbers in these rows count."""
    has_signs, numbers, made = False, [], []
    for row in rows:
        has_signs |= bool(_SIGNED.fullmatch(row.result))
        contract, named, _ = values.outcome(row.contract.upper())
        if contract > PASSED_OUT and _PLAIN.fullmatch(row.result):
            numbers.append((int(LEVEL[contract]), int(row.result)))
            declarer = max(values.seat(row.declarer.strip().upper()), named)
            if declarer >= 0 and abs(row.score) > 0:
                made.append((row.score > 0) == (side(declarer) == NORTH_SOUTH))
    fit_as_overtricks = all(BOOK + level + number <= TRICKS for level, number in numbers)
    all_made = bool(made) and all(made)
    if not numbers or (not all_made and made and not has_signs):
        return Counting.TRICKS
    if has_signs and not fit_as_overtricks:
        is_odd = all(level <= number <= TRICKS - BOOK for level, number in numbers)
        return Counting.ODD_TRICKS if is_odd else Counting.OVERTRICKS
    if has_signs or (all_made and fit_as_overtricks):
        return Counting.OVERTRICKS
    is_small = sum(number for _, number in numbers) <= _MOST_MEAN_OVERTRICKS * len(numbers)
    return Counting.LIKELY_OVERTRICKS if is_small and fit_as_overtricks else Counting.TRICKS
