"""Chances as people read them. One that is merely tiny never reads as none, nor as certain."""

from fractions import Fraction
from math import floor, log10

from pbntools.report.wording import UNKNOWN

_MOST_DIGITS = 7
_LONGEST_ODDS = 10**14


def odds_percent(chance: float | None, digits: int = 2) -> str:
    """Write a chance as `35.53%`, with more digits where it is small: `0.0058%`."""
    if chance is None:
        return UNKNOWN
    if 0 < chance < 10 ** -(_MOST_DIGITS + 1):
        return f"<{10 ** (1 - _MOST_DIGITS):.{_MOST_DIGITS - 1}f}%"
    if 1 - 0.005 * 10**-digits < chance < 1 - 1e-15:
        return f">{100 - 10**-digits:.{digits}f}%"
    if chance > 0:
        digits = max(digits, 1 - floor(log10(100 * chance)))
    return f"{100 * chance:.{digits}f}%"


def one_in(chance: float | None) -> str:
    """Write a chance as rough odds: `1 in 76`, `7 in 10`, `22 in 23`."""
    if chance is None:
        return UNKNOWN
    if chance in (0, 1):
        return "always" if chance else "never"
    if chance < 1 / _LONGEST_ODDS:
        return "almost never"
    if chance < 0.15:
        return f"1 in {round(1 / chance):,}"
    if chance > 0.999:
        return "almost always"
    if chance > 0.85:
        return f"{round(1 / (1 - chance)) - 1} in {round(1 / (1 - chance))}"
    rough = Fraction(chance).limit_denominator(10)
    return f"{rough.numerator} in {rough.denominator}"
