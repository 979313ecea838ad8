"""Numbers and calls as people read them. Rounding happens here and nowhere earlier."""

import re
from typing import Any

from pbntools.bridge.cards import SUIT_SYMBOLS, SUITS

UNKNOWN = "–"
NO_RECORDS = "No record counts, so there is nothing to show."
NO_CARDS = "No card counts, so there is nothing to show."

THIN = 30  # A figure from fewer deals is marked as thin.
FEWEST_FOR_A_MARGIN = 5  # On fewer deals it is wider than the scale.

Values = dict[str, Any]  # One row of a frame, by the names of its columns.


def percent(proportion: float | None, digits: int = 1) -> str:
    """Write a proportion as a percentage, without the sign: `35.5`."""
    return UNKNOWN if proportion is None else f"{100 * proportion:.{digits}f}"


def hedged_percent(chance: float, digits: int = 0) -> str:
    """Write a percentage that reads 0 or 100 only if it is exactly so."""
    text, least = percent(chance, digits), 10.0**-digits
    if float(text) == 0 and chance > 0:
        return f"<{least:.{digits}f}"
    return f">{100 - least:.{digits}f}" if float(text) == 100 and chance < 1 else text


def signed(proportion: float | None, digits: int = 1) -> str:
    """Write a difference in percentage points: `+5.1`, `−0.6`, `0.0`."""
    return UNKNOWN if proportion is None else plus_or_minus(100 * proportion, digits)


def span(low: float | None, high: float | None, digits: int = 1) -> str:
    """Write an interval in percent: `38.7–42.7`."""
    return "" if low is None else f"{percent(low, digits)}–{percent(high, digits)}"


def p_text(p_value: float | None) -> str:
    """Write a p-value with enough digits to tell which side of 5% it is on."""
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


def thousands(number: int) -> str:
    return f"{number:,}"


def given_that(where: str | None) -> str:
    """Return the clause that adds a condition to a subtitle, if there is a condition."""
    return f", given that {' '.join(where.split())}" if where else ""


def suit_text(label: str) -> str:
    """Write a suit's letter as its symbol. Any other label, such as `NT`, stays as it is."""
    return SUIT_SYMBOLS[SUITS.index(label)] if label in SUITS else label


def holding_text(ranks: str) -> str:
    """Write `AQT` as `AQ10`, and a void as a dash."""
    return ranks.replace("T", "10") or "—"


def with_symbols(calls: str) -> str:
    """Write calls or contracts as they are printed: `1H-2H` as `1♥–2♥`."""
    lettered = re.sub(r"(?<=[1-7])[SHDC]", lambda suit: suit_text(suit[0]), calls)
    return lettered.replace("-", "–").replace("...", "…")


def alert_text(meaning: str) -> str:
    """Put symbols for the suits in an alert, where BBO writes `!S`."""
    return re.sub("(?i)!([SHDC])", lambda suit: suit_text(suit[1].upper()), meaning.strip())


def card_text(card: str) -> str:
    """Write `ST` as `♠10`."""
    return suit_text(card[0]) + holding_text(card[1:])


def give_or_take(
    row: Values,
    name: str,
    digits: int,
    *,
    scale: int = 1,
    signed: bool = False,
    has_margin: bool = True,
) -> str:
    """Write a column's value with the wider side of its interval: `41.5 ±3.2`."""
    if row[name] is None:
        return UNKNOWN
    value = scale * float(row[name])
    text = plus_or_minus(value, digits) if signed else f"{value:z.{digits}f}".replace("-", "−")
    if not has_margin or row[f"{name}_low"] is None:
        return text
    margin = max(scale * row[f"{name}_high"] - value, value - scale * row[f"{name}_low"])
    return f"{text} ±{margin:.{digits}f}" if margin > 1e-9 else text


def share_and_span(share: float | None, low: float | None, high: float | None) -> str:
    """Write a percentage with its interval, which is lopsided near 0 or 100: `88.2 (64–99)`."""
    if share is None or low is None or high is None or low == high:
        return percent(share)
    return f"{percent(share)} ({span(low, high, int(high - low < 0.05))})"


def plus_or_minus(value: float, digits: int = 0) -> str:
    """Write a number with its sign, unless it rounds to zero: `+420`, `−0.35`, `0`."""
    text = f"{value:+.{digits}f}"
    return text.replace("-", "−") if float(text) else text[1:]
