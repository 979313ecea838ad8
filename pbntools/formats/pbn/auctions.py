"""Auction sections to calls."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pbntools.bridge.auction import LONGEST_AUCTION, Outcomes, judge
from pbntools.bridge.calls import CALLS, NO_CALL, PASS, SPELLINGS, Calls, pad
from pbntools.bridge.cards import SYMBOLS_TO_LETTERS
from pbntools.formats.pbn.spans import PADDING, Buffer, Ints, Mask
from pbntools.formats.problems import quoted

# What a section holds besides calls.
ALL_PASS, SKIP, STOP, AWAITED, ANNOTATION, IRREGULAR, UNKNOWN = range(len(CALLS), len(CALLS) + 7)

_SPELLINGS = {call.upper(): code for code, call in enumerate(CALLS)}
_SPELLINGS |= {call[:-1]: code for call, code in _SPELLINGS.items() if call.endswith("NT")}
_SPELLINGS |= {"AP": ALL_PASS, "-": SKIP, "*": STOP, "+": AWAITED, "^I": IRREGULAR, "^S": IRREGULAR}
_SPELLINGS |= {f"{call[0]}SA": code for call, code in _SPELLINGS.items() if call.endswith("NT")}
_SPELLINGS |= {"ALLPASS": ALL_PASS}
_SPELLINGS |= {word: CALLS.index(call) for call, words in SPELLINGS.items() for word in words}
_PART = re.compile(r"(=[^=\s]*=|\$\d+|[!?]{1,2}|(?<=[^\s*])\*+)|(\^[IS]|[^\s=$!?*]+|\S)")


@lru_cache(maxsize=4096)
def parts(word: bytes) -> tuple[tuple[int, str], ...]:
    """Return a word's calls and marks, with their text. Annotations need no space before them."""
    return tuple(
        (ANNOTATION if part[1] else _SPELLINGS.get(part[0].upper(), UNKNOWN), part[0])
        for part in _PART.finditer(word.decode().translate(SYMBOLS_TO_LETTERS))
    )


@dataclass(frozen=True)
class AuctionSections:
    calls: Calls  # None at all where the section is faulty.
    outcomes: Outcomes
    skipped: Ints  # Dashes before the first call.
    plain: Mask  # Whether the calls are all that the section says.
    faults: list[tuple[int, str, str]]  # Row, kind, message.

    @property
    def usable(self) -> Mask:
        usable: Mask = self.calls[:, 0] != NO_CALL
        return usable


def read_auctions(buffer: Buffer, starts: Ints, ends: Ints) -> AuctionSections:
    """Read sections, each of which starts just after its tag's bracket."""
    count = len(starts)
    firsts, code = _tokens(buffer, starts, ends)

    def having(chosen: Mask) -> Mask:
        rows = np.zeros(count, dtype=bool)
        rows[mark_row[chosen]] = True
        return rows

    # Calls are many and the other marks few, so each mark is placed by the calls before it.
    marks = np.flatnonzero(code > ALL_PASS)
    mark, mark_row = code[marks], np.searchsorted(firsts, marks, side="right") - 1
    made = np.diff(firsts, append=len(code)) - np.bincount(mark_row, minlength=count)
    turn = marks - np.arange(len(marks)) - (np.cumsum(made) - made)[mark_row]
    plain, stopped = ~having(mark > STOP), having((mark == STOP) | (mark == AWAITED))
    leading = (mark == SKIP) & (turn == 0)
    skipped = np.bincount(mark_row[leading], minlength=count)
    # A dash or a star among the calls would shift every later call to the wrong seat.
    misplaced = (mark != ANNOTATION) & ~leading & (turn < made[mark_row])
    faulty = having(misplaced | (mark >= IRREGULAR)) | (made > LONGEST_AUCTION + 4)

    code = np.delete(code, marks)
    if faulty.any():
        code, made = code[np.repeat(~faulty, made)], made * ~faulty
    # `AP` stands for four passes here, and those after the end are cut off below.
    abbreviations = np.flatnonzero(code == ALL_PASS)
    all_pass = np.bincount(
        np.searchsorted(np.cumsum(made), abbreviations, "right"), minlength=count
    )
    code[abbreviations] = PASS
    lengths = made + 3 * all_pass
    calls = pad(np.insert(code, np.repeat(abbreviations, 3), PASS), lengths)
    outcomes = judge(calls)
    # Only passes may follow the end.
    stop = np.where(outcomes.end < 0, lengths, outcomes.end).astype(np.int16)
    overrun = np.flatnonzero(outcomes.fault >= 0)
    past_end = np.arange(calls.shape[1], dtype=np.int16) >= stop[overrun, None]
    illegal = np.zeros(count, dtype=bool)
    illegal[overrun] = (outcomes.end[overrun] < 0) | (past_end & (calls[overrun] > PASS)).any(
        axis=1
    )
    surplus = (outcomes.fault >= 0) & ~illegal & (all_pass == 0)
    unmarked = (outcomes.end < 0) & (lengths > 0) & ~illegal & ~stopped

    faults = [
        (r, "bad-auction", _unreadable(buffer.data[starts[r] : ends[r]]))
        for r in np.flatnonzero(faulty).tolist()
    ]
    faults += [
        (r, "bad-auction", _illegal(calls[r].tolist(), int(outcomes.fault[r]), outcomes.end[r] > 0))
        for r in np.flatnonzero(illegal).tolist()
    ]
    for rows, kind, message in (
        (surplus, "repaired-auction", "Passes after the end of the auction were ignored."),
        (unmarked, "unfinished-auction", "The auction stops before its closing passes."),
    ):
        faults += [(r, kind, message) for r in np.flatnonzero(rows).tolist()]

    calls[overrun] = np.where(past_end | illegal[overrun, None], np.int8(NO_CALL), calls[overrun])
    for values in (outcomes.end, outcomes.opener, outcomes.declarer, outcomes.contract):
        values[illegal] = -1
    return AuctionSections(calls, outcomes, skipped, plain & ~unmarked, faults)


def _tokens(buffer: Buffer, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Return where each section starts in the run of all their calls and marks, and that run."""
    text, offsets = buffer.joined(starts - 1, ends)
    text[offsets] = ord(" ")
    edges = np.flatnonzero(np.diff(text > ord(" "), append=False)) + 1
    word_starts = np.ascontiguousarray(edges[0::2])
    words, which = Buffer(text.tobytes() + PADDING).distinct(word_starts, edges[1::2])
    first_words = np.searchsorted(word_starts, offsets)
    codes = [[code for code, _ in parts(word)] if len(word) < 200 else [UNKNOWN] for word in words]
    sizes = np.array([len(word) for word in codes], dtype=np.int64)
    flat = np.array([code for word in codes for code in word], dtype=np.int8)
    firsts = np.cumsum(sizes) - sizes
    if (sizes == 1).all():
        return first_words, flat.take(which)
    sizes = sizes.take(which)
    before = np.append(0, np.cumsum(sizes))
    index = np.repeat(firsts.take(which) - before[:-1], sizes) + np.arange(before[-1])
    return before[first_words], flat.take(index)


def _unreadable(section: bytes) -> str:
    found = [
        part
        for word in section.split()[:1000]
        for part in parts(word[:200].decode(errors="ignore").encode())
    ]
    for code, text in found:
        if code == UNKNOWN:
            return f"The auction has {quoted(text)}, which is not a call."
        if code == IRREGULAR:
            return f"The auction has an insufficient bid or a call out of turn, marked {text}."
    if len(found) > LONGEST_AUCTION:
        return "The auction has more calls than the laws allow."
    return "The auction has a gap: calls follow a dash, star or plus."


def _illegal(calls: list[int], turn: int, ended: bool) -> str:
    if ended:
        late = next(call for call in calls[turn:] if call > PASS)
        return f"The call {CALLS[late]} comes after the auction has ended."
    before = " ".join(CALLS[call] for call in calls[max(turn - 4, 0) : turn])
    place = f"after {before}" if before else "as the first call"
    return f"Call {turn + 1} of the auction, {CALLS[calls[turn]]}, is illegal {place}."
