"""Table sections, and the double-dummy results that they and other tags hold."""

import re

import numpy as np
import polars as pl

from pbntools.bridge.cards import DENOMINATIONS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import SEATS
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints
from pbntools.records import dd_tricks, named
from pbntools.schema import DD_CELLS

CELL_NAMES = [(SEATS[seat], DENOMINATIONS[denomination]) for seat, denomination in DD_CELLS]
DD_HEADER = r"Declarer;Denomination\2R;Result\2R"
DD_TAGS = ("OptimumResultTable", "DoubleDummyTricks", "OptimumScore")

_CELL = re.compile(r'"((?:[^"\\\n]|\\.)*)"|\{[^}]*\}?|;.*|^%.*|([^\s"{;]+)', re.MULTILINE)
_CELL_NUMBERS = {cell: number for number, cell in enumerate(CELL_NAMES)}
_CELL_NUMBERS |= {(seat, "N"): _CELL_NUMBERS[seat, "NT"] for seat in SEATS}
# The DoubleDummyTricks tag has a hexadecimal digit for each cell, in this order.
_DIGIT_ORDER = [CELL_NAMES.index((seat, s)) for seat in "NSEW" for s in ("NT", "S", "H", "D", "C")]
_PAR = re.compile(r"(NS|EW) *([+-]?[0-9]{1,4})(?: +(?:NS|EW) *[+-]?[0-9]+)?|[+-]?0")

DoubleDummy = list[int | None]


class BadTable(Exception):
    pass


def table_rows(header: str, text: str) -> list[dict[str, str]]:
    """A table's rows by column name. Rows may wrap or share a line, so cells are counted."""
    names = [column.partition("\\")[0].strip().lstrip("+-") for column in header.split(";")]
    cells = [
        cell[2] or re.sub(r'\\(["\\])', r"\1", cell[1])
        for cell in _CELL.finditer(text)
        if cell.lastindex
    ]
    if len(cells) % len(names):
        raise BadTable(f"has {len(cells)} cells, which do not fill rows of {len(names)}")
    return [
        dict(zip(names, row, strict=True)) for row in zip(*[iter(cells)] * len(names), strict=True)
    ]


def optimum_table(header: str, text: str) -> DoubleDummy:
    cells: DoubleDummy = [None] * len(CELL_NAMES)
    for row in table_rows(header, text):
        cell = _CELL_NUMBERS.get(
            (row.get("Declarer", "").upper(), row.get("Denomination", "").upper())
        )
        tricks = row.get("Result", "")
        if cell is not None and re.fullmatch("[0-9]|1[0-3]", tricks):
            cells[cell] = int(tricks)
        elif tricks not in ("?", "-"):
            raise BadTable("has a row that is not a seat, a strain and a number of tricks")
    return _without_placeholders(cells)


def optimum_rows(cells: DoubleDummy) -> str:
    """The rows under `DD_HEADER`."""
    known = ((cell, n) for cell, n in zip(CELL_NAMES, cells, strict=True) if n is not None)
    return "\n".join(f"{seat} {strain:>2} {n:>2}" for (seat, strain), n in known)


def hexadecimal_table(digits: str) -> DoubleDummy:
    cells: DoubleDummy = [None] * len(CELL_NAMES)
    if re.fullmatch("[0-9a-fA-F]{20}", digits):
        for cell, digit in zip(_DIGIT_ORDER, digits, strict=True):
            cells[cell] = int(digit, 16) if int(digit, 16) <= 13 else None
    return _without_placeholders(cells)


def hexadecimal_digits(cells: DoubleDummy) -> str:
    return "".join("f" if cells[cell] is None else f"{cells[cell]:x}" for cell in _DIGIT_ORDER)


def _without_placeholders(cells: DoubleDummy) -> DoubleDummy:
    """Hand records that list only makeable contracts put 1 or 0 for "fewer than seven".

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
    """North-South's score."""
    match = _PAR.fullmatch(text.strip().upper())
    return match and int(match[2] or 0) * (-1 if match[1] == "EW" else 1)


def read_double_dummy(games: Games, contract: Ints, declarer: Ints) -> dict[str, pl.Series]:
    """The columns `dd_table`, `dd_tricks` and `par`, or none of them if no game has any."""
    tables, digits, scores = map(games.first, DD_TAGS)
    holders = np.flatnonzero((tables >= 0) | (digits >= 0) | (scores >= 0)).tolist()
    if not holders:
        return {}
    dd_table: list[DoubleDummy | None] = [None] * len(games)
    par: list[int | None] = [None] * len(games)
    for game in holders:
        cells: DoubleDummy = []
        if (tag := tables[game]) >= 0:
            try:
                cells = optimum_table(games.value(tag).decode(), games.section(tag).decode())
            except BadTable as fault:
                games.flag(
                    game, "OptimumResultTable", "bad-table", f"The OptimumResultTable {fault}."
                )
        elif digits[game] >= 0:
            cells = hexadecimal_table(games.value(digits[game]).decode())
        if any(cell is not None for cell in cells):
            dd_table[game] = cells
        if scores[game] >= 0:
            par[game] = optimum_score(games.value(scores[game]).decode())
    table = pl.Series(dd_table, dtype=pl.List(pl.Int8))
    played = {"contract": named(CONTRACTS, contract), "declarer": named(SEATS, declarer)}
    tricks = pl.DataFrame({"dd_table": table, **played}).select(dd_tricks()).to_series()
    return {"dd_table": table, "dd_tricks": tricks, "par": pl.Series(par, dtype=pl.Int16)}
