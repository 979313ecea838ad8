"""Players' names, wherever club scorers put them: in a result's own row, or in the standings."""

import re

from pbntools.bridge.seats import SEAT_NAMES

Row = dict[str, str]
Pair = tuple[str, str]

_SIDES = {"NS": ("North", "South"), "EW": ("East", "West")}
# In order of trust: a hyphen may also stand within one name.
_BETWEEN = (";", r" [-–&/+] ", " (?:and|og|och|und|et|en) ", "[&/+–]", "-")
_SEAT_COLUMN = re.compile(
    r"(?:names?|player|playername)?_?(north|east|south|west|[nesw])(?:_?name)?"
)


def names_in(row: Row, standings: list[Row]) -> tuple[Row, set[str]]:
    """Return a result's players by seat, as tags; and the columns that said no more than that."""
    names: Row = {}
    used = set()
    for side, seats in _SIDES.items():
        column = next((c for c in row if re.fullmatch(f"(?i)(?:names?|players)_?{side}", c)), "")
        if pair := _two(row.get(column, "")):
            used.add(column)
        names |= dict(zip(seats, pair or _listed(row, side, standings) or (), strict=False))
    for column, cell in row.items():
        if (seat := _SEAT_COLUMN.fullmatch(column.lower())) and len(column) > 1:
            names[next(name for name in SEAT_NAMES if name.startswith(seat[1])).title()] = cell
            used.add(column)
    return names, used


def _two(cell: str) -> Pair | None:
    for between in _BETWEEN:
        if len(names := re.split(between, cell)) == 2 and all(map(str.strip, names)):
            return names[0], names[1]
    whole_names = [name for name in cell.split(",") if len(name.split()) > 1]
    return (
        (whole_names[0], whole_names[1]) if len(whole_names) == cell.count(",") + 1 == 2 else None
    )


def _listed(row: Row, side: str, standings: list[Row]) -> Pair | None:
    """Return a pair's names from the standings.

    In a Mitchell both directions, and all sections, may use the same numbers.
    """
    number = row.get(f"PairId_{side}")
    entries = [
        entry
        for entry in standings
        if entry.get("PairId", "") == number
        and re.sub("[-/]", "", entry.get("Direction", "")).upper() not in _SIDES.keys() - {side}
        and row.get("Section", entry.get("Section")) == entry.get("Section", row.get("Section"))
    ]
    pairs = {_pair_of(entry) for entry in entries}
    return pairs.pop() if len(pairs) == 1 else None


def _pair_of(entry: Row) -> Pair | None:
    for stem in ("Name", "Player", "PlayerName"):
        if f"{stem}1" in entry and f"{stem}2" in entry:
            return entry[f"{stem}1"], entry[f"{stem}2"]
    return _two(entry.get("Names") or entry.get("Name") or entry.get("Players") or "")
