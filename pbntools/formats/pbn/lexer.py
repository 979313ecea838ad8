"""Find the tags, comments and blank lines of PBN text.

`_Scanner` is the grammar. Nearly every line of a real file is a lone, tidy tag or holds nothing
special at all, and those are recognised together in numpy; the scanner visits only the rest.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from pbntools.formats.pbn.spans import PADDING, Buffer, Ints, Mask
from pbntools.formats.problems import quoted

_QUOTE = rb'(?:"|\xe2\x80[\x9c\x9d\x9e])'  # A word processor curls them.
_NAME = rb"([A-Za-z]\w{0,99})"
_TAG = re.compile(rb'\[\s*+%b\s*+"((?:[^"\\\n]|\\.)*+)"\s*+\]' % _NAME)
# Quotes inside the value, curly ones round it, or a final backslash.
_LOOSE_TAG = re.compile(rb"\[[ \t]*+%b[ \t]*+%b(.{0,2000}?)%b[ \t]*\]" % (_NAME, _QUOTE, _QUOTE))
# A quote or the closing bracket is missing.
_BROKEN_TAG = re.compile(
    rb'\[[ \t]*+%b(?:[ \t]*+"|[ \t]++)(.{0,2000}?)"?\]?[ \t]*+$' % _NAME, re.MULTILINE
)
_SPECIAL = re.compile(rb'[\[{;\n]|"[^"\n]*"')
_TAG_LINE = re.compile(rb'\n[ \t]*+\[[ \t]*+[A-Za-z]\w*+[ \t]*+"')
_BLANK_LINE = re.compile(rb"\n[ \t]*+\n")
_OPENING, _CLOSING = re.compile(rb"\{"), re.compile(rb"\}")
_IS_SPACE = np.array([bytes([code]).isspace() for code in range(256)])

Flag = tuple[int, str, str]  # A problem's position, kind and message.


@dataclass(frozen=True)
class Tokens:
    line_starts: Ints
    # By tag: where it starts, its name's index in `spellings`, its value's span, and where it ends.
    tags: tuple[Ints, ...]
    spellings: list[bytes]
    blank_lines: Ints  # Their indexes, outside comments.
    comments: list[tuple[int, int]]
    flags: list[Flag]


def lex(buffer: Buffer, file_ends: list[int], *, more_to_come: bool, reach: int) -> Tokens:
    """Lex files that stand end to end. A comment must close within `reach` bytes.

    If the last file has more to come, lexing stops at a comment that may yet close.
    """
    codes = buffer.codes[: -len(PADDING)]
    ends = np.flatnonzero(codes == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    first = codes.take(starts)

    lines, quote = _tidy_tags(buffer, np.flatnonzero(first == ord("[")), starts, ends)
    spellings, spelling = buffer.distinct(starts.take(lines) + 1, quote - 1)
    is_name = np.array([bool(re.fullmatch(_NAME, name)) for name in spellings], dtype=bool)
    tidy = np.zeros(len(starts), dtype=bool)
    tidy[lines] = True if is_name.all() else is_name[spelling]

    odd = first == ord("%")
    for special in b"{;":
        if special in buffer.data:
            odd[np.searchsorted(ends, np.flatnonzero(codes == special))] = True
    bracket = codes == ord("[")
    if np.count_nonzero(bracket) > np.count_nonzero(tidy):
        bracket[starts[tidy]] = False
        odd[np.searchsorted(ends, np.flatnonzero(bracket))] = True

    numbers = {name: number for number, name in enumerate(spellings)}
    scanner = _Scanner(buffer.data, file_ends, more_to_come, reach, numbers)
    for start in starts[odd & ~tidy].tolist():
        if start >= scanner.position:
            scanner.scan_line(start)
    free = ~_within(starts, scanner.scanned)

    if not (kept := (tidy & free).take(lines)).all():
        lines, spelling, quote = lines[kept], spelling[kept], quote[kept]
    start, end = starts.take(lines), ends.take(lines)
    tags: tuple[Ints, ...] = (start, spelling, quote + 1, end - 2, end)
    if scanner.tags:
        scanned = np.array(scanner.tags).T
        places = np.searchsorted(start, scanned[0])
        tags = tuple(np.insert(a, places, b) for a, b in zip(tags, scanned, strict=True))

    blank = np.flatnonzero((first <= ord(" ")) & free)
    blank = blank[_IS_SPACE[first[blank]] & _IS_SPACE[codes[ends[blank] - 1]]]
    long = blank[ends[blank] - starts[blank] > 2].tolist()
    if full := [line for line in long if not buffer.data[starts[line] : ends[line]].isspace()]:
        blank = np.delete(blank, np.searchsorted(blank, full))
    return Tokens(starts, tags, list(numbers), blank, scanner.comments, scanner.flags)


def _tidy_tags(buffer: Buffer, lines: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Return the lines that are just `[Name "value"]`, and where their first quotes are."""
    start, end = starts.take(lines), ends.take(lines)
    quote = buffer.find(start + 3, ord('"'), within=24)
    tidy = quote < end - 2
    for positions, mark in ((quote - 1, " "), (quote, '"'), (end - 2, '"'), (end - 1, "]")):
        tidy &= buffer.codes.take(positions) == ord(mark)

    quotes = buffer.codes == ord('"')
    if np.count_nonzero(quotes) > 2 * np.count_nonzero(tidy):
        quotes[quote[tidy]] = quotes[end[tidy] - 2] = False
        has_more = np.zeros(len(ends) + 1, dtype=bool)
        has_more[np.searchsorted(ends, np.flatnonzero(quotes))] = True
        tidy &= ~has_more.take(lines)
    return (lines, quote) if tidy.all() else (lines[tidy], quote[tidy])


def _within(positions: Ints, spans: list[tuple[int, int]]) -> Mask:
    edges = np.searchsorted(positions, np.array(spans, dtype=np.int64).ravel())
    runs = np.diff(edges, prepend=0, append=len(positions))
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs)


@dataclass
class _Scanner:
    data: bytes
    file_ends: list[int]
    more_to_come: bool
    reach: int
    spellings: dict[bytes, int]
    position: int = 0
    scanned: list[tuple[int, int]] = field(default_factory=list)
    tags: list[tuple[int, ...]] = field(default_factory=list)
    comments: list[tuple[int, int]] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    _found: dict[re.Pattern[bytes], int] = field(default_factory=dict)

    def scan_line(self, start: int) -> None:
        """Read to the first line end that is in no tag or comment."""
        file_end = self.file_ends[bisect_right(self.file_ends, start)]
        position = start
        if self.data.startswith(b"%", start):
            position = self._comment(start, self.data.index(b"\n", start))
        while special := _SPECIAL.search(self.data, position, file_end):
            at, mark = special.start(), special[0]
            if mark == b"[":
                position = self._tag(at, file_end, opens_line=position == start)
            elif mark == b"{":
                position = self._braces(at, file_end)
            elif mark == b";":
                position = self._comment(at, self.data.index(b"\n", at))
            else:
                position = special.end()
                if mark == b"\n":
                    break
        self.scanned.append((start, position))
        self.position = position

    def _comment(self, start: int, end: int) -> int:
        self.comments.append((start, end))
        return end

    def _tag(self, start: int, file_end: int, *, opens_line: bool) -> int:
        tag = _TAG.match(self.data, start, file_end)
        if not tag and opens_line:
            if self.data[self.data.rfind(b"\n", 0, start) + 1 : start].strip():
                return start + 1
            tag = _LOOSE_TAG.match(self.data, start)
            if not tag and (tag := _BROKEN_TAG.match(self.data, start)):
                if tag.end() + 1 == file_end and tag[0].count(b'"') == 1 and b"]" not in tag[0]:
                    message = f"The file is cut short in {quoted(tag[0])}, which was not used."
                    self.flags.append((start, "cut-short", message))
                    return self._comment(start, tag.end())
                message = f"The tag {quoted(tag[1])} lacks a quote or a bracket."
                self.flags.append((start, "malformed-tag", message))
        if not tag:
            return start + 1
        spelling = self.spellings.setdefault(tag[1], len(self.spellings))
        self.tags.append((start, spelling, *tag.span(2), tag.end()))
        return tag.end()

    def _braces(self, start: int, file_end: int) -> int:
        close, tag_line = self._next(_CLOSING, start), self._next(_TAG_LINE, start)
        closed = close < min(file_end, start + self.reach)
        if closed and close < tag_line:
            return self._comment(start, close + 1)
        in_last_file = file_end == self.file_ends[-1]
        if not closed and self.more_to_come and in_last_file and file_end - start <= self.reach:
            return file_end
        blank_line = self._next(_BLANK_LINE, start)
        # A brace that runs on into a later game's own comment was never closed. To take it at its
        # word would hide every game between.
        if closed and close < self._next(_OPENING, blank_line):
            message = "A comment holds tags, which were not read. Is a closing brace missing?"
            self.flags.append((start, "tags-in-comment", message))
            return self._comment(start, close + 1)
        message = "A comment never closes. It was ended at the next tag or blank line."
        self.flags.append((start, "unclosed-comment", message))
        return self._comment(start, min(tag_line, blank_line, file_end - 1))

    def _next(self, pattern: re.Pattern[bytes], start: int) -> int:
        """Find where the pattern next occurs.

        It is remembered, so that no text is searched twice.
        """
        if self._found.get(pattern, -1) < start:
            match = pattern.search(self.data, start)
            self._found[pattern] = match.start() if match else len(self.data)
        return self._found[pattern]
