"""Records to LIN, a line for each, as BBO writes its own boards."""

import re
from urllib.parse import quote

import polars as pl

from pbntools.bridge.cards import SUITS
from pbntools.bridge.seats import SEAT_NAMES, SEATS
from pbntools.core.records import has_problem
from pbntools.core.schema import HOLDING_COLUMNS, MISSEATED, MODEL
from pbntools.core.tag_columns import PLAY_ORIGIN
from pbntools.formats.lin.labels import SEAT_ORDER
from pbntools.formats.lin.tags import REMARKS, VULNERABLE
from pbntools.formats.pbn.restated import plays_to_pass_on
from pbntools.formats.pbn.tags import ORIGIN, SUSPECT
from pbntools.formats.stored_sections import Record, call_meanings

VIEWER = "https://www.bridgebase.com/tools/handviewer.html?lin="
_LETTERS = {name: letter for letter, name in VULNERABLE.items()}
_CALLS = {"Pass": "p", "X": "d", "XX": "r"}


def to_lin(block: pl.DataFrame, earlier: int) -> pl.Series:
    """Return a line of LIN for each record.

    A board with no number of its own is numbered by its place, after `earlier` others.
    """
    marked = block.with_columns(misseated=has_problem(MISSEATED))
    records = marked.drop("problems", *HOLDING_COLUMNS).to_dicts()
    plays = [play.split() for play in plays_to_pass_on(block).fill_null("")]
    boards = zip(records, plays, range(earlier + 1, earlier + 1 + len(records)), strict=True)
    return pl.Series([_board(*board) for board in boards], dtype=pl.String)


def viewer_links(block: pl.DataFrame) -> pl.Series:
    """Return links that show each whole deal in BBO's viewer, with its calls and play."""
    boards = to_lin(block, 0).str.replace(r"^qx\|[^|]*\|", "")
    links = pl.Series([VIEWER + quote(board, safe="") for board in boards], dtype=pl.String)
    return links.set(block["deal"].is_null(), None).alias("link")


def _board(record: Record, cards: list[str], place: int) -> str:
    board = record["board"] or ""
    number = board if re.fullmatch("[0-9]{1,9}", board) else place
    room = "c" if (record["room"] or "").lower() == "closed" else "o"
    names = (record[SEAT_NAMES[seat]] or "" for seat in SEAT_ORDER)
    pairs = [
        ("qx", f"{room}{number}"),
        ("pn", ",".join(name.replace(",", " ") for name in names)),
        ("st", ""),
        ("md", _dealt(record)),
        ("rh", ""),
        ("ah", f"Board {board or place}"),
        *([("sv", _LETTERS[record["vulnerable"]])] if record["vulnerable"] in _LETTERS else []),
    ]
    if record["auction"]:
        pairs += [("nt", REMARKS[ORIGIN])] if record["auction_origin"] == MODEL else []
        pairs += [("nt", REMARKS[SUSPECT])] if record["misseated"] else []
        meanings = call_meanings(record)
        for turn, call in enumerate(record["auction"].split(), 1):
            pairs.append(("mb", _CALLS.get(call, call[:2]) + ("!" if turn in meanings else "")))
            pairs += [("an", meanings[turn])] if meanings.get(turn, "Alert") != "Alert" else []
        if cards and record["play_origin"] == MODEL:
            pairs.append(("nt", REMARKS[PLAY_ORIGIN]))
        pairs += [("pc", card) for card in cards]
        pairs += [] if record["tricks"] is None else [("mc", str(record["tricks"]))]
    # A bar would end the value, and start a key of the text's choosing.
    return (
        "".join(f"{key}|{' '.join(text.replace('|', '/').split())}|" for key, text in pairs)
        + "pg||"
    )


def _dealt(record: Record) -> str:
    dealer = SEAT_ORDER.index(SEATS.index(record["dealer"])) + 1 if record["dealer"] else 0
    hands = record["deal"][2:].split() if record["deal"] else []
    held = ["".join(map(str.__add__, SUITS, hand.split("."))) for hand in hands] or [""] * 4
    return f"{dealer}" + ",".join(held[seat] for seat in SEAT_ORDER)
