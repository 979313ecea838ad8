"""The lines of a convention card, once its files are included and its passages pasted."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, cast

from pbntools.core.errors import SourceError
from pbntools.core.words import listed
from pbntools.formats.containers import DAMAGE
from pbntools.formats.problems import Unreadable
from pbntools.formats.text import plain_text

NAMES = ("natural", "standard", "two-over-one", "acol", "precision")
_OTHER_NAMES = {"sayc": "standard", "2/1": "two-over-one"}
SHIPPED = Path(__file__).with_name("shipped")
MOST_BYTES, MOST_NESTING = 1_000_000, 10  # With all that is included or pasted.

_PER_FILE = 1000  # Each counts for so many bytes more, so that an empty one is not free.
_UNREADABLE: tuple[type[Exception], ...] = (*DAMAGE, Unreadable)

CardFile = Path | zipfile.Path

_DIRECTIVE = re.compile(r"(?P<indent> *)#(?P<word>[A-Za-z]+)\b:?\s*(?P<rest>.*)")
_LOST_ITS_SIGN = re.compile(r" *(?:(?i:include) +[\w./\\-]+(?<!\.)|SEAT +\d+|VUL +[YN0]{2})")
_SEATS = {"0": (0, 1, 2, 3), "12": (0, 1), "34": (2, 3)} | {str(n + 1): (n,) for n in range(4)}
_VULNERABLE = {"Y": (True,), "N": (False,), "0": (False, True)}
_WORDS = ("INCLUDE", "SEAT", "VUL", "COPY", "CUT", "ENDCOPY", "ENDCUT", "PASTE", "HIDE")


class Scope(NamedTuple):
    """Where a line applies, and how far it is from the file that the user named."""

    layer: int = 0  # It rises by one within each of our own cards that is included.
    depth: int = 0  # It rises by one within each other file.
    seats: tuple[int, ...] = _SEATS["0"]  # The numbers of passes that may come before the table.
    vulnerable: tuple[tuple[bool, ...], ...] = (_VULNERABLE["0"],) * 2  # We, and they.

    @property
    def turns_on_vulnerability(self) -> bool:
        return self.vulnerable != Scope().vulnerable

    @property
    def is_limited(self) -> bool:
        return self.turns_on_vulnerability or self.seats != Scope().seats


class Line(NamedTuple):
    file: str
    number: int
    text: str
    scope: Scope = Scope()
    shipped_as: str = ""  # The name of our own card, if the line is part of one.

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.number}"


class Mistake(NamedTuple):
    line: Line
    message: str


def shipped_file(name: str) -> Path | None:
    """Return the file of one of our own cards, given its name in any case."""
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    return SHIPPED / f"{name}.bml" if name in NAMES else None


@dataclass
class CardLines:
    """It reads the lines of one card, and keeps the mistakes that it meets."""

    mistakes: list[Mistake] = field(default_factory=list)
    _passages: dict[str, list[Line]] = field(default_factory=dict)
    _size: int = 0

    def of(self, file: CardFile) -> Iterator[Line]:
        return self._of(_Source(cast("CardFile", file.parent), (file.name,)), Scope())

    def _of(self, source: "_Source", scope: Scope) -> Iterator[Line]:
        texts = self._text(source).split("\n")
        taking: dict[str, tuple[Line, list[Line]]] = {}  # The open COPY and CUT, and their lines.
        for number, text in enumerate(texts, 1):
            line = Line(source.name, number, text.expandtabs(4).rstrip(), scope, source.shipped_as)
            lines = [line]
            if found := _DIRECTIVE.fullmatch(line.text):
                word, rest, lines = found["word"].upper(), found["rest"].strip(), []
                if word in ("SEAT", "VUL"):
                    scope = self._narrowed(line, word, rest.upper())
                elif word in ("COPY", "CUT"):
                    self._passages[rest] = passage = list[Line]()
                    taking[word] = line, passage
                elif word in ("ENDCOPY", "ENDCUT"):
                    taking.pop(word.removeprefix("END"), None)
                elif word == "INCLUDE":
                    lines = self._included(line, rest.strip("\"'"), source)
                elif word == "PASTE":
                    lines = self._pasted(line, *rest.split() or [""])
                elif word not in _WORDS:
                    self._note(line, f"#{word:.20} is unknown. Use {listed(_WORDS, 'or')}.")
                self._count(len(found["indent"]) * len(lines), source.name)
                lines = [each._replace(text=found["indent"] + each.text) for each in lines]
            elif text.lstrip().startswith(("//", "#")):
                continue
            elif _LOST_ITS_SIGN.fullmatch(line.text):
                self._note(line, f"Write #{line.text.strip():.60}, with the # in front.")
            for start, passage in taking.values():
                indent = start.text.index("#")
                passage += [
                    each._replace(text=each.text.removeprefix(" " * indent)) for each in lines
                ]
            yield from () if "CUT" in taking else lines
        for word, (start, _) in taking.items():
            self._note(start, f"This #{word} never ends. Add #END{word}.")

    def _text(self, source: "_Source") -> str:
        try:
            with source.file.open("rb") as opened:
                content = opened.read(MOST_BYTES + 1)
            self._count(len(content) + _PER_FILE, source.name)
            return b"".join(plain_text(iter([content]), None)).decode()
        except _UNREADABLE as error:
            reason = getattr(error, "strerror", None) or "it is damaged, or is not text"
            raise SourceError(f"Cannot read the card {source.name}: {reason}.") from error

    def _count(self, size: int, name: str) -> None:
        self._size += size
        if self._size > MOST_BYTES:
            raise SourceError(
                f"The card is larger than {MOST_BYTES:,} bytes by the time it has {name}, "
                "counting all that it includes and pastes. Leave some out."
            )

    def _narrowed(self, line: Line, word: str, rest: str) -> Scope:
        if word == "SEAT" and rest in _SEATS:
            return line.scope._replace(seats=_SEATS[rest])
        if word == "VUL" and re.fullmatch("[YN0]{2}", rest):
            return line.scope._replace(vulnerable=tuple(_VULNERABLE[side] for side in rest))
        how = "0, 1, 2, 3, 4, 12 or 34" if word == "SEAT" else "Y, N or 0 for each side, as in Y0"
        self._note(line, f"#{word} takes {how}.")
        return line.scope

    def _included(self, line: Line, name: str, source: "_Source") -> list[Line]:
        blank, scope = [line._replace(text="")], line.scope
        if ours := shipped_file(name):
            inner = _Source(SHIPPED, (ours.name,), (source.parts,) if source.shipped_as else ())
            return [
                *blank,
                *self._of(inner, scope._replace(layer=scope.layer + 1, depth=0)),
                *blank,
            ]
        if (found := source.beside(name)) is None:
            self._note(line, f"{name!r:.60} is outside the card's own folder. Move it there.")
        elif not found.file.is_file():
            self._note(line, f"There is no file {name!r:.60}. Our cards are {listed(NAMES)}.")
        elif found.parts in found.within:
            self._note(line, f"{found.name} includes itself. Leave this line out.")
        elif len(found.within) > MOST_NESTING:
            self._note(line, f"Files are included more than {MOST_NESTING} deep.")
        else:
            return [*self._of(found, scope._replace(depth=scope.depth + 1)), *blank]
        return []

    def _pasted(self, line: Line, name: str, *changes: str) -> list[Line]:
        if name not in self._passages or not all(re.match("[^=]+=", each) for each in changes):
            self._note(line, "Write #PASTE NAME OLD=NEW, after a #COPY or #CUT of that name.")
            return []
        lines = [each._replace(scope=line.scope) for each in self._passages[name]]
        self._count(sum(len(each.text) + 1 for each in lines) * (1 + len(changes)), line.file)
        for old, _, new in (change.partition("=") for change in changes):
            self._count(sum(each.text.count(old) for each in lines) * len(new), line.file)
            lines = [each._replace(text=each.text.replace(old, new)) for each in lines]
        return lines

    def _note(self, line: Line, message: str) -> None:
        self.mistakes.append(Mistake(line, message))


@dataclass(frozen=True)
class _Source:
    """A file, by its path from the card's own folder."""

    folder: CardFile
    parts: tuple[str, ...]
    within: tuple[tuple[str, ...], ...] = ()  # The files that include it.

    @property
    def shipped_as(self) -> str:
        names = (parts[0].removesuffix(".bml") for parts in (*self.within, self.parts))
        return next((name for name in names if name in NAMES), "") if self.folder == SHIPPED else ""

    @property
    def file(self) -> CardFile:
        return self.folder.joinpath(*self.parts)

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def beside(self, name: str) -> "_Source | None":
        """Return the file that this one includes by name, or None if that is out of bounds."""
        if re.match(r"[/\\~]|[A-Za-z]:", name):
            return None
        parts = list(self.parts[:-1])
        for part in re.split(r"[/\\]", name):
            if part == ".." and not parts:
                return None
            parts = parts[:-1] if part == ".." else parts if part in ("", ".") else [*parts, part]
        found = replace(self, parts=tuple(parts), within=(*self.within, self.parts))
        if isinstance(file := found.file, Path) and isinstance(self.folder, Path):
            return found if file.resolve().is_relative_to(self.folder.resolve()) else None
        return found
