"""Club results: each row of a ScoreTable as a record of its own."""

import re
from collections import Counter, deque
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from pbntools.bridge.contracts import RESULT, tricks_from_result
from pbntools.bridge.seats import SEAT_NAMES
from pbntools.core.records import dd_tricks
from pbntools.core.schema import LATER_COLUMNS, SCHEMA
from pbntools.core.tag_columns import LABEL_TAGS
from pbntools.formats.block import CountedBlock
from pbntools.formats.pair_names import Row, names_in
from pbntools.formats.pbn.reread import read_pbn
from pbntools.formats.pbn.tables import BadTable, table_rows
from pbntools.formats.pbn.tags import tag_line
from pbntools.formats.pbn.titles import STANDINGS
from pbntools.formats.stored_sections import Record, tag_named

_OWN_COLUMNS = (*SEAT_NAMES, "contract", "declarer", "tricks", "problems", "tags", *LATER_COLUMNS)
_ANOTHER_TABLES = dict.fromkeys(("room", "auction", "auction_origin", "opener"))
_OF_THE_WHOLE_GAME = ("session", "section")
_AGAINST_THE_CONTRACT = re.compile(RESULT)
_TAG_NAMES = {"PairId_NS": "PairNS", "PairId_EW": "PairEW"}

File = tuple[str, str]


class Standings(NamedTuple):
    event: str | None
    rows: list[Row]


def with_score_rows(block: CountedBlock, latest: dict[File, Standings]) -> CountedBlock:
    """Replace each game that has a ScoreTable by the table's rows.

    A game with a result of its own stands in for its row. `latest` carries each file's standings
    from block to block.
    """
    has_table = _has("ScoreTable")
    frame = block.frame.with_row_index("row")
    games = frame.filter(has_table).to_dicts()
    standings = _standings(frame, games, latest)
    if not games:
        return block
    tables = [_rows(game) for game in games]
    texts = (
        _as_game(game, row, listed)
        for game, rows, listed in zip(games, tables, standings, strict=True)
        for row in rows
    )
    parsed = iter(read_pbn("".join(texts), _OWN_COLUMNS).to_dicts())
    records, files, kinds = [], Counter(block.files), Counter(block.kinds)
    faulty = doubtful = 0
    for game, rows in zip(games, tables, strict=True):
        results = [_record(game, next(parsed)) for _ in rows]
        for result in results:
            kinds.update((problem["severity"], problem["kind"]) for problem in result["problems"])
            severities = {problem["severity"] for problem in result["problems"]}
            faulty += "error" in severities
            doubtful += severities == {"warning"}
        if game.pop("unreadable", False):
            kinds["error", "bad-table"] += 1
            faulty += 1
        if game["contract"] or game["auction"] or not results:
            own = max(results, key=lambda result: _likeness(game, result), default=None)
            if own and _likeness(game, own):
                game |= {name: game[name] or own[name] for name in LABEL_TAGS}
            results = [game, *(r for r in results if r is not own or not _likeness(game, r))]
        else:
            _hand_down(game, results[0])
        files[game["source"], game["file"]] += len(results) - 1
        records += results
    rows_read = pl.DataFrame(records, frame.schema).with_columns(dd_tricks())
    expanded = pl.concat([frame.filter(~has_table), rows_read])
    expanded = expanded.sort("row", maintain_order=True).select(SCHEMA.names())
    return replace(
        block,
        frame=expanded,
        files=files,
        kinds=kinds,
        with_errors=block.with_errors + faulty,
        with_warnings=block.with_warnings + doubtful,
        shared_rows=sum(_is_shared(row) for rows in tables for row in rows),
    )


def _is_shared(row: Row) -> bool:
    return any(
        column.lower() == "multiplicity" and cell.isdecimal() and cell.lstrip("0") not in ("", "1")
        for column, cell in row.items()
    )


def _has(tag: str) -> pl.Expr:
    return pl.col("tags").list.eval(pl.element().struct.field("name") == tag).list.any()


def _standings(
    frame: pl.DataFrame, games: list[Record], latest: dict[File, Standings]
) -> list[list[Row]]:
    """Return each game's standings: the last in its file up to there, or else the first after.

    Another event's are of no use.
    """
    tables: list[tuple[int, File, Standings]] = []
    for holder in frame.filter(_has(STANDINGS)).to_dicts():
        entry = tag_named(holder, STANDINGS)
        with suppress(BadTable):
            rows = table_rows(entry["value"] or "", entry["text"] or "")
            file = holder["source"], holder["file"]
            tables.append((holder["row"], file, Standings(holder["event"], rows)))
    for _, file, table in tables:
        latest.setdefault(file, table)
    found, waiting = [], deque(tables)
    for game in games:
        while waiting and waiting[0][0] <= game["row"]:
            _, file, latest[file] = waiting.popleft()
        event, rows = latest.get((game["source"], game["file"]), (None, []))
        found.append(rows if None in (event, game["event"]) or event == game["event"] else [])
    latest |= {file: table for _, file, table in waiting}
    return found


def _rows(game: Record) -> list[Row]:
    """Take the table's rows out of `tags`, where a written file would give them twice."""
    table = tag_named(game, "ScoreTable")
    try:
        rows = table_rows(table["value"], table["text"] or "")
    except BadTable as fault:
        message = f"The ScoreTable {fault}."
        game["problems"].append(
            {"kind": "bad-table", "severity": "error", "line": game["line"], "message": message}
        )
        game["unreadable"] = True
        return []
    # Beside `=` or `-1`, a plain `1` is an overtrick.
    if any(_AGAINST_THE_CONTRACT.fullmatch(row.get("Result", "")) for row in rows):
        for row in (row for row in rows if re.fullmatch("[0-6]", row["Result"])):
            row["Result"] = "+" + row["Result"]
    if rows:
        game["tags"].remove(table)
    return rows


def _as_game(game: Record, row: Row, standings: list[Row]) -> str:
    names, used = names_in(row, standings)
    tags = {"Deal": game["deal"] or "?", "Vulnerable": game["vulnerable"] or "?", **names}
    for column, cell in row.items():
        if column in used:
            continue
        if cell not in ("-", "?", "") and re.fullmatch(r"[A-Za-z]\w{0,99}", column, re.ASCII):
            tags.setdefault(_TAG_NAMES.get(column, column), cell)
    # Scoring programs often give the result against the contract: =, +1, -2.
    level, over = tags.get("Contract", "")[:1], tags.get("Result", "")
    if re.fullmatch("[1-7]", level) and _AGAINST_THE_CONTRACT.fullmatch(over):
        tags["Result"] = str(tricks_from_result(int(level), over))
    return "".join(tag_line(name, value) for name, value in tags.items()) + "\n"


def _record(game: Record, result: Record) -> Record:
    record: Record = game | _ANOTHER_TABLES | result
    record |= {name: result[name] or game[name] for name in _OF_THE_WHOLE_GAME}
    for problem in record["problems"]:
        problem["line"] = game["line"]
    return record


def _likeness(game: Record, result: Record) -> int:
    """Count the signs that a row is the game's own result, or return 0 if any sign denies it."""
    columns = (*SEAT_NAMES, "contract", "declarer", "tricks")
    agreed = [
        game[c] == result[c] for c in columns if game[c] is not None and result[c] is not None
    ]
    return len(agreed) * all(agreed)


def _hand_down(game: Record, heir: Record) -> None:
    """Give the first row the game's comments, other tags and problems."""
    own = {"Contract", "Declarer", "Result", *map(str.title, SEAT_NAMES)}
    own |= {entry["name"] for entry in heir["tags"]}
    for entry in game["tags"]:
        if entry["name"] not in own:
            heir["tags"].append(entry)
        elif entry["text"]:  # The value was the game's, not this table's.
            heir["tags"].append(entry | {"value": None})
    heir["problems"] += game["problems"]
