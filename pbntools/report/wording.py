"""Numbers and calls as people read them. Rounding happens here and nowhere earlier."""

import re

from pbntools.bridge.cards import SUIT_SYMBOLS, SUITS

UNKNOWN = "–"
_SYMBOLS = dict(zip(SUITS, SUIT_SYMBOLS, strict=True))


def percent(proportion: float | None, digits: int = 1) -> str:
    """A proportion as a percentage, without the sign: `35.5`."""
    return UNKNOWN if proportion is None else f"{100 * proportion:.{digits}f}"


def signed(proportion: float | None, digits: int = 1) -> str:
    """A difference in percentage points: `+5.1`, `−0.6`, `0.0`."""
    size = percent(proportion and abs(proportion), digits)
    if proportion is None or float(size) == 0:
        return size
    return ("+" if proportion > 0 else "−") + size


def span(low: float | None, high: float | None, digits: int = 1) -> str:
    """An interval in percent: `38.7–42.7`."""
    return "" if low is None else f"{percent(low, digits)}–{percent(high, digits)}"


def p_text(p_value: float | None) -> str:
    """A p-value, with enough digits to tell which side of 5% it is on."""
    if p_value is None:
        return UNKNOWN
    if p_value < 0.001:
        return "<0.001"
    digits = 2 if p_value >= 0.1 else 3
    while digits < 8 and p_value != 0.05 and round(p_value, digits) == 0.05:
        digits += 1
    return f"{p_value:.{digits}f}"


def decimal(value: float | None, digits: int = 1) -> str:
    return UNKNOWN if value is None else f"{value:.{digits}f}"


def with_symbols(calls: str) -> str:
    """Calls or contracts as they are printed: `1H-2H` as `1♥–2♥`."""
    lettered = re.sub(r"(?<=[1-7])[SHDC]", lambda suit: _SYMBOLS[suit[0]], calls)
    return lettered.replace("-", "–").replace("...", "…")
