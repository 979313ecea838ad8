"""The text layouts of the generators Deal and `dealer`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np
import polars as pl

from pbntools.bridge.cards import RANKS
from pbntools.formats.input_file import InputFile
from pbntools.formats.lines import Line
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.tables import DD_HEADER, optimum_rows
from pbntools.formats.problems import quoted
from pbntools.formats.tag_rows import TAG_ROWS, games_of

_CARDS = "[AKQJT2-9]{0,13}+"
_DOTTED = rf"{_CARDS}\.{_CARDS}\.{_CARDS}\.{_CARDS}"
_SPACED = f"{_CARDS} {_CARDS} {_CARDS} {_CARDS}"
# In Deal's diagram the label is `S:`, a suit symbol, or the `?` that a symbol became.
_SUIT = r"(?:[SHDC] ?:|(?:[^\x00-\x7f]{1,3}|\?)(?: ?:)?) ?(-{1,3}|[AKQJT2-9]{1,13})"
_FIVE_COUNTS = r"\|(\d\d?(?: \d\d?){4})"
# Lines that hold part of a deal. Titles, rules and `dealer`'s statistics hold none.
_CARD_LIKE = re.compile(
    r"[AKQJT2-9]\.[AKQJT2-9]*\.|[AKQJT2-9]\s{0,9}\|[\sAKQJT2-9]|[0-3]{20}|(?:[AKQJT2-9] ){4}"
    r"|^\s*(?:[SHDC]:|[?♠♥♦♣]:?) [AKQJT2-9-]"
)
_GAMES_AT_ONCE = 20_000

Tags = list[tuple[str, str, str | None]]  # Name, value and text.


@dataclass(frozen=True)
class _Game:
    line: int
    tags: Tags
    fault: str | None = None


@dataclass(frozen=True)
class GeneratorLayout:
    lines: tuple[re.Pattern[str], ...]
    to_tags: Callable[[list[str]], Tags]  # From the groups of all the lines.


def _layout(to_tags: Callable[[list[str]], Tags], *lines: str) -> GeneratorLayout:
    return GeneratorLayout(
        tuple(re.compile(rf"{line}\s*", re.IGNORECASE) for line in lines), to_tags
    )


def _deal(hands: Iterable[str]) -> Tags:
    return [("Deal", "N:" + " ".join(hands), None)]


def _from_line(hands: list[str]) -> Tags:
    # An editor that trims lines takes the spaces of North's first voids and West's last.
    north, east, south, west = (hand.replace(" ", ".") for hand in hands)
    north, west = "." * (3 - north.count(".")) + north, west + "." * (3 - west.count("."))
    return _deal([north, east, south, west])


def _from_ddline(fields: list[str]) -> Tags:
    rows = optimum_rows([int(tricks) for tricks in " ".join(fields[4:]).split()])
    return [*_deal(fields[:4]), ("OptimumResultTable", DD_HEADER, rows)]


def _from_numeric(suits: list[str]) -> Tags:
    return _deal(
        ".".join(
            "".join(r for r, holder in zip(RANKS[::-1], suit, strict=True) if holder == seat)
            for suit in suits
        )
        for seat in "0123"
    )


def _from_diagram(suits: list[str]) -> Tags:
    hands = suits[:4], suits[5:12:2], suits[12:], suits[4:12:2]
    return _deal(".".join(hand).replace("-", "") for hand in hands)


def _from_printall(lines: list[str]) -> Tags:
    """Read a deal in the layout `printall`.

    Ten cards or more fill their column and run into the next: hands of 13 show where to cut.
    """
    board, *rows = lines
    hands: list[str] = []
    for suits in product(*map(_columns, rows)):
        hands = [re.sub("[ -]", "", ".".join(hand)) for hand in zip(*suits, strict=False)]
        if [len(hand) for hand in hands] == [13 + 3] * 4:
            break
    return [("Board", board, None), *_deal(hands)]


def _columns(row: str) -> list[list[str]]:
    """Return the ways to read a suit's row as four holdings."""
    cells = [cell.replace(" ", "") for cell in re.split(r"\s{2,}|\t", row.strip())]
    if len(cells) >= 4:
        return [cells]
    at = max(range(len(cells)), key=lambda index: len(cells[index]))
    return [[*cells[:at], cells[at][:n], cells[at][n:], *cells[at + 1 :]] for n in range(10, 14)]


_LAYOUTS = (
    _layout(
        _from_line,
        rf"((?:{_CARDS} ){{0,3}}{_CARDS})\|({_SPACED})\|({_SPACED})\|"
        rf"({_CARDS}(?: {_CARDS}){{0,3}})",
    ),
    _layout(_from_ddline, r"\s*+" + r"\|".join([f"({_DOTTED})"] * 4) + _FIVE_COUNTS * 4),
    _layout(_from_numeric, r"\s*+" + "([0-3]{13})" * 4),
    _layout(_deal, "".join(rf"\s*+{seat} ({_DOTTED})" for seat in "nesw") + r"(?:\s++-?\d++)?"),
    _layout(_deal, *(rf"\s*+{seat} ({_DOTTED})" for seat in "nesw")),
    _layout(
        _from_diagram,
        *[rf"\s*+{_SUIT}"] * 4,
        *[rf"\s*+{_SUIT}\s++{_SUIT}"] * 4,
        *[rf"\s*+{_SUIT}"] * 4,
    ),
    _layout(_from_printall, r"\s*+(\d++)\.", *[r"\s*+((?:[AKQJT2-9-](?:\s++|$)){13,16}+)"] * 4),
)


def recognise(file: InputFile) -> bool:
    return _layout_of(file.sample) is not None


def _layout_of(sample: bytes) -> GeneratorLayout | None:
    lines = [line for line in sample[:100_000].decode(errors="ignore").split("\n") if line.strip()]
    for start in range(len(lines)):
        for layout in _LAYOUTS:
            if _fields(layout, lines[start : start + len(layout.lines)]):
                return layout
    return None


def _fields(layout: GeneratorLayout, lines: list[str]) -> list[str] | None:
    if len(lines) < len(layout.lines):
        return None
    fields: list[str] = []
    for pattern, line in zip(layout.lines, lines, strict=True):
        if not (match := pattern.fullmatch(line) or pattern.fullmatch(_with_tens_as_t(line))):
            return None
        fields += match.groups()
    return fields


def _with_tens_as_t(line: str) -> str:
    """Spell each ten as T. The counts of tricks that may follow the cards keep their digits."""
    cards, *counts = re.split(f"((?:{_FIVE_COUNTS}){{4}}\\s*$)", line)
    return cards.replace("10", "T") + "".join(counts[:1])


def read(file: InputFile) -> Iterator[Games]:
    layout, origin = _layout_of(file.sample), file.member.origin
    assert layout is not None  # The file was recognised by it.
    found = _games(layout, file.lines())
    while batch := list(islice(found, _GAMES_AT_ONCE)):
        rows = [(number, *tag) for number, game in enumerate(batch) for tag in game.tags]
        lines = np.array([game.line for game in batch])
        games = games_of(pl.DataFrame(rows, TAG_ROWS, orient="row"), [origin], lines * 0, lines)
        for number, game in enumerate(batch):
            if game.fault:
                games.flag(number, None, "bad-deal", game.fault)
        yield games


def _games(layout: GeneratorLayout, lines: Iterable[Line]) -> Iterator[_Game]:
    """Return the deals. Lines of cards that make no deal become a record that says so."""
    numbers: list[int] = []
    window: list[str] = []
    spoiled: list[tuple[int, str]] = []

    def pass_over() -> None:
        number, line = numbers.pop(0), window.pop(0)
        if _CARD_LIKE.search(line):
            spoiled.append((number, line))

    def damaged() -> Iterator[_Game]:
        text = " ".join(line for _, line in spoiled)
        fault = f"{quoted(text)} is not a whole deal in this file's layout."
        yield _Game(spoiled[0][0], [("Deal", "?", None), ("Unread", text, None)], fault)
        spoiled.clear()

    for number, line in lines:
        numbers.append(number)
        window.append(line)
        if len(window) < len(layout.lines):
            continue
        if fields := _fields(layout, window):
            if spoiled:
                yield from damaged()
            yield _Game(numbers[0], layout.to_tags(fields))
            numbers.clear()
            window.clear()
        else:
            pass_over()
            if len(spoiled) == len(layout.lines):
                yield from damaged()
    while window:
        pass_over()
    if spoiled:
        yield from damaged()
