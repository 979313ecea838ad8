"""Numbers and calls as people read them. Rounding happens here and nowhere earlier."""

import re
from collections.abc import Mapping
from typing import Any

from pbntools.bridge.cards import SUIT_SYMBOLS, SUITS
from pbntools.bridge.seats import SEAT_NAMES

UNKNOWN = "–"
_SYMBOLS = dict(zip(SUITS, SUIT_SYMBOLS, strict=True))


def percent(proportion: float | None, digits: int = 1) -> str:
    """A proportion as a percentage, without the sign: `35.5`."""
    return UNKNOWN if proportion is None else f"{100 * proportion:.{digits}f}"


def hedged_percent(chance: float, digits: int = 0) -> str:
    """A percentage that reads 0 or 100 only if it is so."""
    least = 10.0**-digits
    if 0 < 100 * chance < least / 2:
        return f"<{least:.{digits}f}"
    return (
        f">{100 - least:.{digits}f}"
        if 100 - least / 2 < 100 * chance < 100
        else percent(chance, digits)
    )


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


def card_text(card: str) -> str:
    """`ST` as `♠10`."""
    return _SYMBOLS[card[0]] + card[1:].replace("T", "10")


def seat_text(seat: int) -> str:
    return SEAT_NAMES[seat].title()


def give_or_take(
    row: Mapping[str, Any], name: str, digits: int, *, scale: int = 1, signed: bool = False
) -> str:
    """A column with the wider side of its interval: `41.5 ±3.2`."""
    if row[name] is None:
        return UNKNOWN
    value = scale * float(row[name])
    text = plus_or_minus(value, digits) if signed else f"{value:z.{digits}f}".replace("-", "−")
    if row[f"{name}_low"] is None:
        return text
    margin = max(scale * row[f"{name}_high"] - value, value - scale * row[f"{name}_low"])
    return text + f" ±{margin:.{digits}f}" * bool(margin > 1e-9)


def share_and_span(share: float | None, low: float | None, high: float | None) -> str:
    """In percent: `88.2 (64–99)`. Near 0 or 100, an interval is lopsided."""
    if share is None or low is None or high is None:
        return percent(share)
    return f"{percent(share)} ({span(low, high, int(high - low < 0.05))})"


def plus_or_minus(value: float, digits: int = 0) -> str:
    """`+420`, `−0.35`, `0`."""
    size = f"{abs(value):.{digits}f}"
    return ("+" if value > 0 else "−") * (float(size) > 0) + size
