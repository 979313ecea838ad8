"""An observed share beside its exact chance, written so that the printed figures agree.

A reader checks a verdict against what is printed: the gap against the two percentages, and the
star against the interval. Rounding each on its own could make them disagree.
"""

from collections.abc import Iterable

from pbntools.analysis.intervals import is_significant
from pbntools.report.wording import UNKNOWN, Values, percent, plus_or_minus

STARS_AND_INTERVALS = (
    "An interval can leave out theory and yet earn no star, because stars allow for how many "
    "figures the page tests."
)
_MOST_DIGITS = 6


def gap(share: float | None, other: float | None, digits: int = 1) -> str:
    """Write one printed percentage less another, in percentage points: `+6.8`."""
    if share is None or other is None:
        return UNKNOWN
    return plus_or_minus(_printed(share, digits) - _printed(other, digits), digits)


def leaves_out_theory(row: Values, digits: int | None = None) -> bool:
    """Tell whether a row's interval leaves out its `expected` share: exactly, or as printed."""
    ends = [row[name] for name in ("low", "expected", "high")]
    low, expected, high = ends if digits is None else (_printed(end, digits) for end in ends)
    return not low <= expected <= high


def digits_for(rows: Iterable[Values], least: int = 1) -> int:
    """Return the fewest decimals that show each interval clear of theory, where it is clear."""
    clear = [row for row in rows if leaves_out_theory(row)]
    enough = (n for n in range(least, _MOST_DIGITS) if all(leaves_out_theory(r, n) for r in clear))
    return next(enough, _MOST_DIGITS)


def is_starred(row: Values) -> bool:
    return is_significant(row["p_adjusted"])


def star_note(rows: Iterable[Values], digits: int = 1) -> str:
    """Explain the stars of these rows, and the lack of one where an interval would suggest it."""
    rows = list(rows)
    said = []
    if any(map(is_starred, rows)):
        said.append("* Further from theory than chance would explain.")
    if any(leaves_out_theory(row, digits) and not is_starred(row) for row in rows):
        said.append(STARS_AND_INTERVALS)
    return " ".join(said)


def _printed(share: float, digits: int) -> float:
    return float(percent(share, digits))
