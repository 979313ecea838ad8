"""Each table's LIN pairs, put as a PBN game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from pbntools.bridge.auction import judge
from pbntools.bridge.calls import CALLS, pad
from pbntools.bridge.cards import CARDS, NO_CARD, SUITS, Cards
from pbntools.bridge.contracts import (
    NO_CONTRACT,
    PASSED_OUT,
    Contracts,
    tricks_from_result,
)
from pbntools.bridge.play import Play
from pbntools.bridge.seats import (
    NOBODY,
    SEAT_NAMES,
    SEATS,
    SOUTH,
    Seats,
    clockwise,
    from_seat,
    seated,
)
from pbntools.formats.pbn import auctions, values
from pbntools.formats.translation import Game, tag

_VULNERABLE = {"o": "None", "0": "None", "-": "None", "n": "NS", "e": "EW", "b": "All"}
_SUMMARY = re.compile(r"([1-7][SHDCN])T?([NESW])(X{0,2})(=|[+-][0-9]{1,2})?")
_BOARDS_AT_ONCE = 100
_CALL = re.compile(r"[1-7](?:NT?|[SHDC])!?|PASS!?|XX!?|[PDRX]!?|[^\s-]+")


@dataclass
class Board:
    discarded: bool = False  # The rest of a board that was too large.
    line: int = 0
    size: int = 0
    room: str = ""
    table_number: str = ""
    summary: str = ""  # From the match's heading, such as `4SWx-4`.
    players: list[str] = field(default_factory=list)  # Like hands: South, West, North, East.
    tags: dict[str, str] = field(default_factory=dict)
    hands: str | None = None
    calls: list[str] = field(default_factory=list)
    meanings: dict[int, str] = field(default_factory=dict)
    cards: list[str] = field(default_factory=list)
    claim: str = ""
    commentary: list[str] = field(default_factory=list)

    def take(self, line: int, key: str, value: str) -> None:
        if self.discarded and key not in ("qx", "md"):
            return
        self.discarded = False
        self.size += len(value) + len("xx||")
        if key in ("qx", "pn", "md", "mb"):
            self.line = self.line or line
        if key == "qx":
            self.room = {"o": "Open", "c": "Closed"}.get(value[:1].lower(), "")
            self.table_number = value.lstrip("ocOC").partition(",")[0]
        elif key == "ah":
            self.tags["Board"] = re.sub(r"(?i)^board\s*", "", value)
        elif key == "sv":
            self.tags["Vulnerable"] = _VULNERABLE.get(value.lower(), value)
        elif key == "pn":
            self.players = value.split(",")
        elif key == "md":
            self.hands = value.upper().replace(" ", "")
        elif key == "mb":
            for call in _CALL.findall(value.upper()):
                self.calls.append(call.removesuffix("!"))
                if call.endswith("!"):
                    self.meanings[len(self.calls)] = "Alert"
        elif key == "an" and value and self.calls:
            self.meanings[len(self.calls)] = value
        elif key == "pc" and value:
            self.cards.append(value.upper().replace("10", "T"))
        elif key == "mc":
            self.claim = value
        elif key in ("nt", "at") and value:
            self.commentary.append(value)

    @property
    def dealer(self) -> int:
        first = (self.hands or "")[:1]
        return clockwise(SOUTH, int(first) - 1) if first in tuple("1234") else NOBODY

    @property
    def stated(self) -> re.Match[str] | None:
        """The summary's bid, declarer, doubles and result."""
        return _SUMMARY.fullmatch(self.summary.strip().upper())

    def game(self, play: str, tricks: str) -> Game:
        """Given its Play section, and declarer's tricks if every card was played."""
        seats = (SEAT_NAMES[clockwise(SOUTH, step)].title() for step in range(4))
        tags = {"Board": self.table_number, "Room": self.room, **self.tags}
        tags |= dict(zip(seats, self.players, strict=False))
        tags["Dealer"] = "" if self.dealer == NOBODY else SEATS[self.dealer]
        hands = self.hands and map(_hand, self.hands.lstrip("01234").split(","))
        tags["Deal"] = "S:" + " ".join(hands) if hands else "?"
        if stated := self.stated:
            tags["Contract"], tags["Declarer"] = stated[1] + stated[3], stated[2]
        elif self.summary.strip().upper().startswith("P"):
            tags["Contract"] = "Pass"
        # The heading has the score as it stood in the end, after any correction or ruling.
        if stated and stated[4]:
            tags["Result"] = str(tricks_from_result(int(stated[1][0]), stated[4]))
        else:
            tags["Result"] = self.claim or tricks

        comments = "".join("{" + re.sub("[{}]", " ", text) + "}\n" for text in self.commentary)
        heading = "".join(tag(name, value) for name, value in tags.items() if value.strip())
        return Game(self.line, comments + heading + self._auction(tags["Dealer"]) + play)

    def _auction(self, dealer: str) -> str:
        if not self.calls:
            return ""
        numbers = {turn: number for number, turn in enumerate(self.meanings, 1)}
        words = [
            _inert(call) + (f" ={numbers[turn]}=" if turn in numbers else "")
            for turn, call in enumerate(self.calls, 1)
        ]
        notes = (tag("Note", f"{numbers[turn]}:{text}") for turn, text in self.meanings.items())
        return tag("Auction", dealer or "?") + " ".join(words) + "\n" + "".join(notes)


def as_games(boards: Iterator[Board]) -> Iterator[Game]:
    while batch := list(islice(boards, _BOARDS_AT_ONCE)):
        contracts, declarers = _contracts(batch)
        cards = np.full((len(batch), len(CARDS)), NO_CARD, dtype=np.int8)
        for row, board in enumerate(batch):
            if len(board.cards) <= len(CARDS) and set(board.cards) <= CARDS.keys():
                cards[row, : len(board.cards)] = [CARDS[card] for card in board.cards]
        play = Play.in_order(cards, contracts, declarers)
        is_known = (contracts > PASSED_OUT) & (cards[:, 0] != NO_CARD)
        for row, (board, won) in enumerate(zip(batch, play.declarers_tricks, strict=True)):
            if is_known[row]:
                section = _play_section(play.cards[row], play.leaders[row, 0])
                yield board.game(section, str(won) * (len(board.cards) == len(CARDS)))
            else:
                yield board.game(tag("PlayedCards", " ".join(board.cards)) * bool(board.cards), "")


def _contracts(boards: list[Board]) -> tuple[Contracts, Seats]:
    """The contracts and declarers, which the order of play depends on."""
    called = [
        [code for call in board.calls[:400] for code, _ in auctions.parts(call[:20].encode())]
        for board in boards
    ]
    called = [codes if max(codes, default=0) < len(CALLS) else [] for codes in called]
    outcomes = judge(pad(np.array([*chain(*called)]), np.array([*map(len, called)])))
    declarers = seated(np.array([board.dealer for board in boards]), outcomes.declarer)
    contracts = np.where(declarers == NOBODY, NO_CONTRACT, outcomes.contract)
    for row in np.flatnonzero(declarers == NOBODY).tolist():
        if stated := boards[row].stated:
            contracts[row] = values.contract(stated[1] + stated[3])
            declarers[row] = SEATS.index(stated[2])
    return contracts, declarers


def _play_section(cards: Cards, leader: int) -> str:
    """PBN has a column for each seat, from the opening leader's on."""
    names = [*CARDS, "-"]
    tricks = from_seat(cards, np.array([leader])).tolist()
    rows = (" ".join(names[c] for c in trick) + "\n" for trick in tricks if max(trick) != NO_CARD)
    return tag("Play", SEATS[leader]) + "".join(rows) + "*\n" * (NO_CARD in tricks[-1])


def _hand(text: str) -> str:
    if not text:
        return "-"
    before, *suits = re.split("([SHDC])", text)
    ranks = dict.fromkeys(SUITS, "")
    for suit, cards in zip(suits[0::2], suits[1::2], strict=True):
        ranks[suit] += cards
    return text if before else ".".join(ranks.values())


def _inert(call: str) -> str:
    """A damaged call must stay one unreadable word, and not turn into PBN's own marks."""
    return call if call.isalnum() else re.sub(r"\W", "_", call) or "_"
