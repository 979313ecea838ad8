"""One table's LIN pairs, put as a PBN game."""

import re
from dataclasses import dataclass, field

import numpy as np

from pbntools.calls import CALLS, CONTRACTS, judge
from pbntools.cards import SUITS
from pbntools.formats.pbn import auctions, values
from pbntools.formats.pbn.play import CARDS, trump_suit, winner
from pbntools.formats.translation import Game, tag
from pbntools.seats import LHO, SEAT_NAMES, SEATS, SOUTH

_VULNERABLE = {"o": "None", "0": "None", "-": "None", "n": "NS", "e": "EW", "b": "All"}
_SUMMARY = re.compile(r"([1-7][SHDCN])T?([NESW])(X{0,2})(=|[+-][0-9]{1,2})?")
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

    def game(self) -> Game:
        hands = self.hands or ""
        dealer = (SOUTH + int(hands[0]) - 1) % 4 if hands[:1] in tuple("1234") else -1
        seats = (SEAT_NAMES[(SOUTH + step) % 4].title() for step in range(4))
        tags = {"Board": self.table_number, "Room": self.room, **self.tags}
        tags |= dict(zip(seats, self.players, strict=False))
        tags["Dealer"] = SEATS[dealer] if dealer >= 0 else ""
        tags["Deal"] = (
            "S:" + " ".join(map(_hand, hands.lstrip("01234").split(","))) if hands else "?"
        )

        summary = _SUMMARY.fullmatch(self.summary.strip().upper())
        contract, declarer = self._reached(dealer)
        if summary:
            tags["Contract"], tags["Declarer"] = summary[1] + summary[3], summary[2]
            if not contract:
                contract, declarer = (
                    CONTRACTS[values.contract(tags["Contract"])],
                    SEATS.index(summary[2]),
                )
        elif self.summary.strip().upper().startswith("P"):
            tags["Contract"] = "Pass"
        play, won = self._play(contract, declarer)
        # The heading has the score as it stood in the end, after any correction or ruling.
        if summary and summary[4]:
            tags["Result"] = str(int(summary[1][0]) + 6 + int(summary[4].replace("=", "0")))
        else:
            tags["Result"] = self.claim or won

        comments = "".join("{" + re.sub("[{}]", " ", text) + "}\n" for text in self.commentary)
        heading = "".join(tag(name, value) for name, value in tags.items() if value.strip())
        return Game(self.line, comments + heading + self._auction(tags["Dealer"]) + play)

    def _reached(self, dealer: int) -> tuple[str, int]:
        """The contract and declarer, which the order of play depends on."""
        codes = [
            code for call in self.calls[:400] for code, _ in auctions.parts(call[:20].encode())
        ]
        if dealer < 0 or not self.cards or not codes or max(codes) >= len(CALLS):
            return "", -1
        outcome = judge(np.array([codes], dtype=np.int8))
        if outcome.contract[0] <= 0:
            return "", -1
        return CONTRACTS[outcome.contract[0]], (dealer + int(outcome.declarer[0])) % 4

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

    def _play(self, contract: str, declarer: int) -> tuple[str, str]:
        """The Play section, whose columns are seats, and declarer's tricks if all were played."""
        if not self.cards:
            return "", ""
        if not contract or len(self.cards) > 52 or any(card not in CARDS for card in self.cards):
            return tag("PlayedCards", " ".join(self.cards)), ""
        first = leader = (declarer + LHO) % 4
        rows, won = [], 0
        for start in range(0, len(self.cards), 4):
            in_turn = [*self.cards[start : start + 4], "-", "-", "-"]
            by_seat = [in_turn[(seat - leader) % 4] for seat in range(4)]
            rows.append(" ".join(by_seat[first:] + by_seat[:first]) + "\n")
            if "-" not in by_seat:
                leader = winner([CARDS[card] for card in by_seat], leader, trump_suit(contract))
                won += (leader - declarer) % 2 == 0
        whole = len(self.cards) == 52
        return tag("Play", SEATS[first]) + "".join(rows) + "*\n" * (not whole), str(won) * whole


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
