"""Where one LIN board ends and the next begins, and which heading each stands under."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pbntools.formats.lin.labels import lineup
from pbntools.formats.lin.pairs import Pairs

_LABELS = ("sv", "ah")
_OF_A_HEADER = (*_LABELS, "st", "rh", "pn", "dt", "sk")
_BETWEEN_BOARDS = ("pg", "nt", "at")
_OF_THE_BODY = ("vg", "qx", "md", "mb", "pc", "mc")
_NOBODY = "South,West,North,East"
_LONGEST_HEADER = 30


class MatchHeading(NamedTuple):
    """What a file says of the boards that follow, in `vg`, `rs`, `pn` and `bn`."""

    title: str = ""
    results: str = ""
    players: str = ""
    numbers: str = ""
    both_rooms: str = ""  # The last list of names that was for both rooms.
    has_doubtful_names: bool = False

    def with_players(self, names: str) -> "MatchHeading":
        """Return the heading for the boards that follow a `pn`."""
        if names.count(",") > 3:
            names, is_certain = lineup(names)
            return self._replace(players=names, both_rooms=names, has_doubtful_names=not is_certain)
        # BBO's own program repeats the open room's names before the boards of both rooms.
        if self.both_rooms and (names == _NOBODY or self.both_rooms.startswith(f"{names},")):
            return self._replace(players=self.both_rooms)
        return self._replace(players=names)


@dataclass(slots=True)
class Stretch:
    """The pairs from one boundary between boards to the next."""

    first: int
    heading: MatchHeading
    stop: int = 0
    opening: int = -1  # The pair that gives its line.
    players: int = -1
    has_room: bool = False
    has_hands: bool = False
    has_calls: bool = False

    @property
    def is_board(self) -> bool:
        return self.has_hands or self.has_calls

    def ends_at(self, key: str) -> bool:
        if key == "qx":  # Players may stand before it.
            return self.is_board or self.has_room
        if key == "pn":  # Boards that have no room start with their players.
            return self.has_hands and not self.has_room and (self.players >= 0 or self.has_calls)
        return key == "vg" or (key == "md" and self.has_hands)


def stretches_of(pairs: Pairs, heading: MatchHeading) -> list[Stretch]:
    """Cut the pairs into stretches.

    Only the few pairs that can part boards are visited, and the first call after each.
    """
    marks, calls = pairs.named("vg", "rs", "bn", "pn", "qx", "md"), pairs.named("mb")
    next_calls = np.searchsorted(calls, np.append(0, marks))
    marks = np.union1d(marks, calls[next_calls[next_calls < len(calls)]])
    labels = np.append(-1, pairs.named(*_LABELS))
    last_label = labels[np.searchsorted(labels, marks) - 1]
    follows_label = last_label > np.append(-1, calls)[np.searchsorted(calls, marks)]

    found: list[Stretch] = []
    now = Stretch(0, heading)
    values = pairs.values(marks).to_list()
    for pair, key, value, is_labelled in zip(
        marks.tolist(), pairs.keys(marks), values, follows_label.tolist(), strict=True
    ):
        if now.ends_at(key) or (key == "pn" and _names_next_room(pairs, now, pair)):
            now.stop = _header_start(pairs, now, pair) if is_labelled and now.is_board else pair
            if key == "vg" and found and _is_afterword(pairs, found[-1], now):
                found[-1].stop, found[-1].players = now.stop, now.players
            else:
                found.append(now)
            if key == "vg" and now.stop < pair:  # The header of a board that never came.
                found.append(Stretch(now.stop, now.heading, stop=pair))
            now = Stretch(pair if key == "vg" else now.stop, now.heading)
        if key == "vg":
            now.heading = MatchHeading(title=value)
        elif key == "rs":
            now.heading = now.heading._replace(results=value)
        elif key == "bn":
            now.heading = now.heading._replace(numbers=value)
        elif key == "pn" and (value.count(",") > 3 or (now.heading.title and not now.has_room)):
            now.heading = now.heading.with_players(value)
        else:
            now.opening = pair if now.opening < 0 else now.opening
            if key == "qx":
                now.has_room = value.startswith(("o", "c", "O", "C"))
            elif key == "pn":
                now.players = pair
            elif key == "md":
                now.has_hands = True
            elif value:
                now.has_calls = True
    return [stretch for stretch in found if stretch.stop > stretch.first]


def _names_next_room(pairs: Pairs, board: Stretch, names: int) -> bool:
    """Tell whether some names stand between two boards that each start with their room."""
    if not (board.has_room and (board.has_calls or board.players >= 0 or board.heading.title)):
        return False
    later = pairs.keys(np.arange(names + 1, min(names + _LONGEST_HEADER, len(pairs.key))))
    return next((key for key in later if key in _OF_THE_BODY), None) in ("qx", "vg")


def _header_start(pairs: Pairs, board: Stretch, following: int) -> int:
    """Return the first pair that is no longer this board's, given the one that opens the next.

    A board's number and vulnerability may stand before its hands or after them. They are the next
    board's if this one has had its own, or if they start a line after its calls.
    """
    keys = pairs.keys(np.arange(board.first, following + 1))
    opener, start = keys.pop(), len(keys)
    while start > max(len(keys) - _LONGEST_HEADER, 0) and (
        keys[start - 1] in (*_OF_A_HEADER, *_BETWEEN_BOARDS)
    ):
        start -= 1
    is_played = "mb" in keys[:start]
    labels_lead = "md" in keys and any(key in _LABELS for key in keys[: keys.index("md")])
    for at in (at for at in range(start, len(keys)) if keys[at] in _OF_A_HEADER):
        pair = board.first + at
        if keys[at] in _LABELS and keys[at] in keys[:at]:
            return pair
        on_new_line = pairs.starts_line(pair) and (is_played or pairs.share_line(pair, following))
        if opener != "vg" and (on_new_line or (is_played and labels_lead)):
            return pair
    return following


def _is_afterword(pairs: Pairs, board: Stretch, rest: Stretch) -> bool:
    """Tell whether the names that end a file or a link are those of the board on the same line."""
    return (
        board.is_board
        and board.players < 0 <= rest.players == rest.first
        and not (rest.is_board or rest.has_room)
        and pairs.share_line(rest.first - 1, rest.first)
    )
