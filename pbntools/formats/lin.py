"""BBO's LIN: vugraph matches, single boards, and handviewer links one to a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from urllib.parse import parse_qsl, unquote_plus

from pbntools.formats.limits import Limits
from pbntools.formats.lin_board import Board, as_games
from pbntools.formats.translation import Game, Tell, numbered_lines

_DEAL = re.compile(rb"(?:^|\||%7C|=)\s*md(?:\||%7C)[0-4]?[SHDC,]", re.IGNORECASE | re.MULTILINE)
_HANDS_LINK = re.compile(rb"handviewer\.html\?(?:\S*&)?[nesw]=s", re.IGNORECASE)
_LINK = re.compile(r"handviewer\.html\?([^\"<>]*)|[?&](lin=[^\"<>]*)", re.IGNORECASE)
_KEY = re.compile(r"[A-Za-z][A-Za-z0-9]")
_LINK_CALL = re.compile(
    r"([1-7](?:nt?|[shdc])|xx|[pdrx])(!?)(?:\(([^)]*)\))?|([^\s?-])", re.IGNORECASE
)

Pair = tuple[int, str, str]  # Line, key and value.


def recognise(sample: bytes) -> bool:
    return bool(_DEAL.search(sample) or _HANDS_LINK.search(sample))


@dataclass
class _Match:
    """What a file's heading says of the boards that follow."""

    title: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    players: list[str] = field(default_factory=list)

    def introduce(self, board: Board) -> None:
        closed = board.room == "Closed"
        if not board.players:
            board.players = (
                self.players[4:8] if closed and len(self.players) > 4 else self.players[:4]
            )
        title = [*self.title, *[""] * 9]
        board.tags |= {
            "Event": title[0],
            "Stage": title[1],
            "HomeTeam": title[5],
            "VisitTeam": title[7],
        }
        board.tags["Scoring"] = {"I": "IMP", "P": "MP", "B": "BAM"}.get(title[2].upper(), "")
        if board.room and re.fullmatch("[0-9]{1,4} [0-9]{1,4}", f"{title[3]} {board.table_number}"):
            index = 2 * (int(board.table_number) - int(title[3])) + closed
            board.summary = self.results[index] if 0 <= index < len(self.results) else ""


def games(chunks: Iterable[bytes], limits: Limits, tell: Tell) -> Iterator[Game]:
    return as_games(_boards(chunks, limits, tell))


def _boards(chunks: Iterable[bytes], limits: Limits, tell: Tell) -> Iterator[Board]:
    match, board = _Match(), Board()
    for line, key, value in _pairs(numbered_lines(chunks, limits, tell)):
        if (
            key in ("vg", "qx", "link")
            or (key == "md" and board.hands is not None)
            or _names_next(key, board)
        ):
            if board.hands is not None or board.calls:
                match.introduce(board)
                yield board
                board = Board()
            elif key != "qx" or board.room:
                board = Board()
            if key in ("vg", "link"):
                match = _Match()
        if key == "vg":
            match.title = [part.strip() for part in value.split(",")]
        elif key == "rs":
            match.results = value.split(",")
        elif key == "pn" and (value.count(",") > 3 or (match.title and not board.room)):
            match.players = value.split(",")
        else:
            board.take(line, key, value)
            if board.size > limits.record_bytes:
                tell(board.line or line, "over-limit", limits.record_too_large())
                board = Board(discarded=True)
    if board.hands is not None or board.calls:
        match.introduce(board)
        yield board


def _names_next(key: str, board: Board) -> bool:
    """Boards that have no `qx` start with their players."""
    return (
        key == "pn"
        and board.hands is not None
        and not board.room
        and bool(board.players or board.calls)
    )


def _pairs(lines: Iterable[tuple[int, str]]) -> Iterator[Pair]:
    """Each `key|value|`. A value may run over a line end; a link is a file to itself."""
    key, start, value = "", 0, ""
    for number, line in lines:
        if link := _LINK.search(line) if not re.match(r"\s*\w\w\|", line) else None:
            yield number, "link", ""
            line, key = _link_as_lin(link[1] or link[2]), ""
        elif key and re.match(r"\s*(qx|pn|md|vg)\|", line):  # The last value lacks its bar.
            yield start, key, value.strip()
            key = ""
        *fields, rest = line.split("|")
        for text in fields:
            if key:
                yield start, key, (value + text).strip()
                key = ""
            # Anything but a key here is skipped, so a stray bar costs one value and no more.
            elif _KEY.fullmatch(text.strip()):
                key, start, value = text.strip().lower(), number, ""
        if key:
            value = f"{value}{rest} "[:100_000]
    if key and value.strip():
        yield start, key, value.strip()


def _link_as_lin(query: str) -> str:
    query = query.strip().replace("&amp;", "&")
    if lin := re.search(r"(?:^|&)lin=(.*?)(?:&\w+=|$)", query):
        # A plus is a space only in a link that was encoded whole; in `4S+1` or `5+ !H` it is not.
        text = unquote_plus(
            lin[1] if "|" not in lin[1] and "%20" not in lin[1] else lin[1].replace("+", "%2B")
        )
        return unescape(text).replace("\n", " ") + "|"
    given = {name.lower(): value.replace("|", " ") for name, value in parse_qsl(query)}
    dealer = {"s": "1", "w": "2", "n": "3", "e": "4"}.get(given.get("d", "").lower(), "")
    pairs = [
        ("pn", ",".join(given.get(f"{seat}n", "").replace(",", " ") for seat in "swne")),
        ("md", dealer + ",".join(given.get(seat, "") for seat in "swne")),
        *((key, given[name]) for key, name in (("sv", "v"), ("ah", "b")) if name in given),
    ]
    for call, alert, meaning, strange in _LINK_CALL.findall(given.get("a", "")):
        pairs += [("mb", call + alert + strange), *([("an", meaning)] if meaning else [])]
    pairs += [
        ("pc", card) for card in re.findall("..", re.sub(r"\{[^}]*\}|\s", "", given.get("p", "")))
    ]
    pairs += [("mc", given["c"])] if "c" in given else []
    return "".join(f"{key}|{value}|" for key, value in pairs)
