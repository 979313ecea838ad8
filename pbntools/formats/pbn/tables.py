"""Table sections, and the double-dummy results that they and other tags hold."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from pbntools.bridge.cards import DENOMINATIONS, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import SEAT_BY_NAME, SEATS
from pbntools.core.records import dd_tricks, named
from pbntools.core.schema import DD_CELLS
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints

CELL_NAMES = [(SEATS[seat], DENOMINATIONS[denomination]) for seat, denomination in DD_CELLS]
DD_HEADER = r"Declarer;Denomination\2R;Result\2R"
# Of the tags that hold the tricks, the first that gives any is used.
TRICKS_TAGS = ("OptimumResultTable", "DoubleDummyTable", "DDTable", "DoubleDummyTricks", "Ability")
DD_TAGS = (*TRICKS_TAGS, "OptimumScore")

_IN_QUOTES = r'(?:[^"\\\n]|\\.)*'
# Mail and editors may break a line inside a quoted cell.
_CELL = re.compile(
    rf'"({_IN_QUOTES}(?:\n{_IN_QUOTES}(?<!\s)(?="(?!\S)))?)"|\{{[^}}]*\}}?|;.*|^%.*|([^\s"{{;]+)',
    re.MULTILINE,
)
_DECLARERS = {name: name[0] for name in SEAT_BY_NAME} | {"NS": "NS", "EW": "EW"}
_DENOMINATIONS = dict.fromkeys(("N", "NT", "SA", "NOTRUMP", "NOTRUMPS"), "NT") | {
    name.upper(): suit
    for names in (SUITS, SUIT_NAMES, SUIT_SYMBOLS)
    for name, suit in zip(names, SUITS, strict=True)
}
_HEADINGS = (
    ("DECLARER", "PLAYER", "SEAT", "DIRECTION", "HAND"),
    ("DENOMINATION", "DENOM", "SUIT", "STRAIN", "TRUMP"),
    ("RESULT", "TRICKS"),
)
# The DoubleDummyTricks tag has a hexadecimal digit for each cell, in this order.
_DIGIT_ORDER = [CELL_NAMES.index((seat, s)) for seat in "NSEW" for s in ("NT", "S", "H", "D", "C")]
_PAR = re.compile(r"(NS|EW) *([+-]?[0-9]{1,4})(?: +(?:NS|EW) *[+-]?[0-9]+)?|[+-]?0")

_OF_A_MATCH = re.compile(r"Team|VP|Home|Away|Visit", re.IGNORECASE)
_OF_A_TABLE = re.compile(r"Contract|Declarer|Score_?(?:NS|EW)|(?:NS|EW)_?Score", re.IGNORECASE)
MATCHES = "Its ScoreTable lists matches, not boards. Export the boards of each match as PBN."

DoubleDummy = list[int | None]


class BadTable(Exception):
    """A table that cannot be read. Its message follows the table's name."""


def table_rows(header: str, text: str) -> list[dict[str, str]]:
    """Return a table's rows by column name. Rows may wrap or share a line, so cells are counted."""
    columns = (
        header.strip("; ").split(";") if ";" in header else re.split(r"[,\s]+", header.strip())
    )
    names = [column.partition("\\")[0].strip().lstrip("+-") for column in columns]
    cells = [
        cell[2] or re.sub(r'\\(["\\])', r"\1", cell[1]).replace("\n", " ")
        for cell in _CELL.finditer(text)
        if cell.lastindex
    ]
    if len(cells) % len(names):
        raise BadTable(f"has {len(cells)} cells, which do not fill rows of {len(names)}")
    return [
        dict(zip(names, row, strict=True)) for row in zip(*[iter(cells)] * len(names), strict=True)
    ]


def whole_rows(header: str, text: str) -> list[dict[str, str]]:
    """Return what can be saved of a damaged table: the rows that each fill a line."""
    on_their_lines = _CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    rows = []
    for line in on_their_lines.split("\n"):
        with suppress(BadTable):
            rows += table_rows(header, line)
    return rows


def lists_matches(header: str) -> bool:
    """Tell whether a ScoreTable has a row for each match between teams, with no board's result."""
    return bool(_OF_A_MATCH.search(header)) and not _OF_A_TABLE.search(header)


def stated_table(name: str, value: str, text: str) -> DoubleDummy:
    """Return what one of the `TRICKS_TAGS` says."""
    if name == "DoubleDummyTricks":
        return hexadecimal_table(value)
    if name == "Ability":
        by_seat = dict(re.findall(r"([NESW]):\s*([0-9A-F]{5})\b", value.upper()))
        return hexadecimal_table("".join(by_seat.get(seat, "FFFFF") for seat in "NSEW"))
    cells: DoubleDummy = [None] * len(CELL_NAMES)
    dashes = 0
    for row in table_rows(value.upper().strip() or DD_HEADER.upper(), text.upper()):
        for declarers, denomination, tricks in _entries(row):
            dashes += tricks == "-"
            if tricks in ("?", "-"):
                continue
            if not (
                declarers in _DECLARERS
                and denomination in _DENOMINATIONS
                and re.fullmatch("0?[0-9]|1[0-3]", tricks)
            ):
                raise BadTable("has a row that is not a seat, a strain and a number of tricks")
            for seat in _DECLARERS[declarers]:
                cells[CELL_NAMES.index((seat, _DENOMINATIONS[denomination]))] = int(tricks)
    counts = [count for count in cells if count is not None]
    if dashes >= len(DENOMINATIONS) and counts and min(counts) < max(counts) <= 7:
        raise BadTable("seems to give the levels that can be made, and not the tricks")
    return _without_placeholders(cells)


def _entries(row: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Return each declarer, denomination and count of tricks.

    In a grid, the headings give one of the first two.
    """
    declarer, denomination, tricks = (
        next((row[name] for name in names if name in row), "") for names in _HEADINGS
    )
    if declarer and not denomination and row.keys() & _DENOMINATIONS:
        yield from ((declarer, name, row[name]) for name in row.keys() & _DENOMINATIONS)
    elif denomination and not declarer and row.keys() & _DECLARERS:
        yield from ((name, denomination, row[name]) for name in row.keys() & _DECLARERS)
    else:
        yield declarer, denomination, tricks


def optimum_rows(cells: DoubleDummy) -> str:
    """Return the rows under `DD_HEADER`."""
    known = ((cell, n) for cell, n in zip(CELL_NAMES, cells, strict=True) if n is not None)
    return "\n".join(f"{seat} {strain:>2} {n:>2}" for (seat, strain), n in known)


def hexadecimal_table(digits: str) -> DoubleDummy:
    cells: DoubleDummy = [None] * len(CELL_NAMES)
    if re.fullmatch("[0-9a-fA-F]{20}", digits := "".join(digits.split())):
        for cell, digit in zip(_DIGIT_ORDER, digits, strict=True):
            cells[cell] = int(digit, 16) if int(digit, 16) <= 13 else None
    return _without_placeholders(cells)


def hexadecimal_digits(cells: DoubleDummy) -> str:
    return "".join("f" if cells[cell] is None else f"{cells[cell]:x}" for cell in _DIGIT_ORDER)


def _without_placeholders(cells: DoubleDummy) -> DoubleDummy:
    """Blank the cells that hold no real count.

    Hand records that list only makeable contracts put 1 or 0 for "fewer than seven".

    They show as a table with no count from 2 to 6, and strains in which tricks have gone missing.
    """
    tricks = [cell for cell in cells if cell is not None]
    if len(tricks) < len(cells) or any(2 <= count <= 6 for count in tricks):
        return cells
    by_side = np.array(tricks).reshape(2, 2, len(DENOMINATIONS)).max(axis=0)
    if np.count_nonzero(by_side.sum(axis=0) <= 10) < 2:
        return cells
    return [count if count >= 7 else None for count in tricks]


def optimum_score(text: str) -> int | None:
    """Return North-South's score."""
    match = _PAR.fullmatch(text.strip().upper())
    return match and int(match[2] or 0) * (-1 if match[1] == "EW" else 1)


def read_double_dummy(games: Games, contract: Ints, declarer: Ints) -> dict[str, pl.Series]:
    """Return the columns `dd_table`, `dd_tricks` and `par`, or none of them if no game has any."""
    firsts = {name: games.first(name) for name in DD_TAGS if name in games.names}
    holders = np.unique(games.game[games.is_named(*DD_TAGS)]).tolist() if firsts else []
    if not holders:
        return {}
    dd_table: list[DoubleDummy | None] = [None] * len(games)
    par: list[int | None] = [None] * len(games)
    for game in holders:
        tags = {name: first[game] for name, first in firsts.items() if first[game] >= 0}
        if (score := tags.pop("OptimumScore", None)) is not None:
            par[game] = optimum_score(games.value(score).decode())
        for name, tag in tags.items():
            try:
                cells = stated_table(name, games.value(tag).decode(), games.section(tag).decode())
            except BadTable as fault:
                games.flag(game, name, "bad-table", f"The {name} {fault}.")
            else:
                dd_table[game] = cells if any(cell is not None for cell in cells) else None
            if dd_table[game]:
                break
    table = pl.Series(dd_table, dtype=pl.List(pl.Int8))
    played = {"contract": named(CONTRACTS, contract), "declarer": named(SEATS, declarer)}
    tricks = pl.DataFrame({"dd_table": table, **played}).select(dd_tricks()).to_series()
    return {"dd_table": table, "dd_tricks": tricks, "par": pl.Series(par, dtype=pl.Int16)}
