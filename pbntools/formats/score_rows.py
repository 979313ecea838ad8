"""One row of a ScoreTable: its columns under our names, and whether it is a table that played."""

import re

import numpy as np

from pbntools.core.adjustments import awards_in, is_award
from pbntools.formats.pair_names import Row
from pbntools.formats.pbn.scores import points_in
from pbntools.formats.pbn.values import NOT_PLAYED
from pbntools.formats.result_columns import ResultCells

# By our name for a column, the headings that mean it, in lower case and without punctuation.
_HEADINGS = {
    "Contract": "contract",
    "Declarer": "declarer by playedby",
    "Result": "result tricks",
    "Overtricks": "overtricks",
    "Lead": "lead",
    "Multiplicity": "multiplicity",
    "Board": "board boardno",
    "Room": "room",
    "Section": "section",
    "Session": "session",
    "Score": "score",
    **{
        f"{name}{side}": " ".join(f"{word}{side} {side}{word}" for word in words.split()).lower()
        for name, words in (
            ("Pair", "pair pairid pairno pairnumber"),
            ("Score_", "score"),
            ("Percentage_", "percentage"),
        )
        for side in ("NS", "EW")
    },
}
_NAMES = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_OF_THE_RESULT = ("Contract", "Result", "Score", "Score_NS", "Score_EW")
_OF_THE_AWARD = re.compile("(?:Percentage|MP|IMP)_", re.IGNORECASE)
_BLANKS = ("", "-", "?")


def tidied(cells: Row) -> Row:
    """Return a row's cells under our names, without the blank ones. Awards go to the scores."""
    row: Row = {}
    for heading, cell in cells.items():
        name = _NAMES.get(re.sub("[^a-z0-9]", "", heading.lower()), heading)
        row.setdefault(heading if name in row else name, cell.strip())
    has_results = any(name in row for name in _OF_THE_RESULT)
    row = {name: cell for name, cell in row.items() if cell not in _BLANKS}
    if "Result" not in row and (over := row.pop("Overtricks", None)):
        row["Result"] = f"+{over}" if over.isdecimal() else over
    for name in ("Contract", "Result"):
        if is_award(row.get(name, "")):
            award = row.pop(name)
            row.setdefault("Score" if awards_in(award) else "Score_NS", award)
    if has_results and not any(name in row for name in (*_OF_THE_RESULT, "Declarer")):
        # Percentages that no result earned were awarded.
        shares = (name for name in ("Percentage_NS", "Percentage_EW") if name in row)
        row |= {name: "^" + row[name].removeprefix("^") for name in shares}
        if not any(map(_OF_THE_AWARD.match, row)):
            row["Contract"] = "Not played"
    return row


def is_no_table(row: Row) -> bool:
    """Tell whether a row is a pair's bye, or a board that was neither played nor awarded.

    A pair that sits out may be given an average, but it has no opponents.
    """
    results = [row[name] for name in _OF_THE_RESULT if name in row]
    pairs = [row[name] for name in ("PairNS", "PairEW") if name in row]
    if row.get("Multiplicity") == "0" or any(map(NOT_PLAYED.fullmatch, pairs)):
        return True
    if any(map(NOT_PLAYED.fullmatch, results)):
        return len(pairs) == 1 or not any(map(is_award, results))
    return all(map(is_award, results)) and ("0" in pairs or (len(pairs) == 1 and not results))


def result_cells(row: Row) -> ResultCells:
    ours, theirs = (points_in(row.get(name, ""))[1] for name in ("Score_NS", "Score_EW"))
    score = ours if abs(ours) > 0 else -theirs if abs(theirs) > 0 else np.nan
    return ResultCells(
        row.get("Contract", ""), row.get("Declarer", ""), row.get("Result", ""), score
    )
