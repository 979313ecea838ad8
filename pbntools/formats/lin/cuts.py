"""LIN that is cut short. Its last value has no closing bar, or a key has no value."""

import re

import numpy as np

from pbntools.formats.lin.pairs import CUT_SHORT, Pairs
from pbntools.formats.lin.words import hand_size
from pbntools.formats.pbn.spans import Ints, Mask

MESSAGE = "The file or link is cut short, so the rest of this board is missing. Copy it again."

# By key, the values that cannot be the start of a longer one.
_WHOLE = {
    "mc": "[02-9]|1[0-3]",
    "mb": r"(?:[1-7][SHDCN]T?|[PDR]|XX|PASS|DBL|RDBL)+!?",
    "pc": "(?:[SHDC](?:[2-9TJQKA]|10))+",
    "sv": ".+",
    "nt": ".*",
    "at": ".*",
}
_HALF_A_KEY = re.compile(rb"[A-Za-z]{1,2}[ \t]*[\r\n]")
# The end of a board that lacks only its last bar.
_FINISHED = re.compile(rb"(?i)(?:mc\|[0-9]+(?:\|\s*pg\|)?|(?:mb\|p\|\s*){2}mb\|p)\Z")


def trim_cut_boards(pairs: Pairs, firsts: Ints, stops: Ints) -> Mask:
    """Tell which stretches of pairs are cut short, and trim their last values to what is sure."""
    lasts = stops - 1
    is_cut = np.zeros(len(lasts), dtype=bool)
    marks = np.searchsorted(stops, pairs.named(CUT_SHORT), side="right")
    is_cut[marks[marks < len(stops)]] = True
    ends = pairs.end[lasts]
    is_open = pairs.text.codes[ends] != ord("|")
    has_more = (pairs.text.codes[ends + 1] > ord(" ")) & (pairs.start[stops] - ends > len("|qx|"))
    for at in np.flatnonzero(~is_open & has_more).tolist():
        is_cut[at] |= bool(_HALF_A_KEY.match(pairs.text.data, int(ends[at]) + 1))
    for at in np.flatnonzero(is_open).tolist():
        last = int(lasts[at])
        board = pairs.text.data[pairs.start[firsts[at]] - len("qx|") : pairs.end[last]].rstrip()
        value = pairs.text.data[pairs.start[last] : pairs.end[last]].decode().rstrip()
        sure = _sure_part(pairs.keys(lasts[[at]])[0], value)
        is_cut[at] |= sure != value or not _is_finished(board)
        pairs.end[last] = pairs.start[last] + len(sure.encode())
    return is_cut


def _is_finished(board: bytes) -> bool:
    return bool(_FINISHED.search(board[-40:])) or board.lower().count(b"pc|") == 52


def _sure_part(key: str, value: str) -> str:
    if key in _WHOLE and re.fullmatch(_WHOLE[key], value.strip(), re.IGNORECASE | re.DOTALL):
        return value
    if key == "md":
        dealer, hands = re.split(r"(?<=^[0-4])|^(?![0-4])", value.strip(), maxsplit=1)
        *whole, last = hands.split(",")
        return value if hand_size(last) == 13 else dealer + ",".join(whole)
    return value.rpartition(",")[0] if key == "pn" else ""
