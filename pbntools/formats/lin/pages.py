"""The LIN in a saved web page, with what BBO's tables of hands say beside each link."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from pbntools.bridge.contracts import PASSED_OUT
from pbntools.core.adjustments import awards_in
from pbntools.formats.lin.links import POPUP, linked
from pbntools.formats.lin.pairs import AFRESH, AWARDS, DATE, EARNED, OUTCOME, SCORING
from pbntools.formats.lines import Line
from pbntools.formats.pbn.values import outcome
from pbntools.formats.text import without_lookalikes

QUOTING = re.compile(r"^\s*(?:>\s?)+")
_BREAKS = ("br", "p", "div", "td", "th", "li", "pre", "textarea", "script")
_FIGURES = ("score", "negscore")  # The classes of the cells for a score and for what it earned.
_DAY = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?: [0-9]{1,2}:[0-9]{2})?")


@dataclass
class _Row:
    """A row of a table: the text and the class of each cell, and the lines that hold its links."""

    first_line: int
    cells: list[tuple[str, list[str]]] = field(default_factory=list)

    def texts(self, kind: str | None = None) -> list[str]:
        return ["".join(text).strip() for name, text in self.cells if kind in (None, name)]

    def result(self) -> str | None:
        """Return the pair that says the row's result. An unmarked cell must have all of one."""
        for text in self.texts("result"):
            if awards := awards_in(text):
                return f"{AWARDS}|{'/'.join(awards)}|"
            if outcome(text.upper()).contract >= PASSED_OUT:
                return f"{OUTCOME}|{text}|"
        for text in self.texts():
            if re.fullmatch("A[+=-]{2}", text) and (awards := awards_in(text)):
                return f"{AWARDS}|{'/'.join(awards)}|"
            if min(outcome(text.upper())) >= 0:
                return f"{OUTCOME}|{text}|"
        return None

    def scoring(self) -> str:
        """Return the pairs that say what the row earned, as a percentage or IMPs, if it shows."""
        cells = ["".join(text).strip() for name, text in self.cells if name in _FIGURES]
        points, earned = [*cells, "", ""][:2]
        if not re.fullmatch(r"[+-]?[0-9]+[.,][0-9]+ ?%?", earned):
            return ""
        method = f"{SCORING}|{'MP' if earned.endswith('%') else 'IMP'}|"
        if not re.fullmatch("[+-]?[0-9]+", points):
            return method
        figures = f"{points} {earned.replace(' ', '').replace(',', '.')}".replace("+", "")
        return f"{method}{EARNED}|{figures}|"


class SavedPage(HTMLParser):
    """A parser that gathers the attributes and the lines of a page's text that may hold LIN."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.unlinked: list[int] = []  # The lines of rows whose board is only on BBO's server.
        self._text: list[str] = []
        self._start = 1
        self._in_script = False
        self._in_link = False  # Its text is the same again, and perhaps cut short.
        self._row: _Row | None = None
        self._day: str | None = None  # A list of hands gives it once, in a row of its own.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        if tag == "tr":
            self._row = _Row(len(self.lines))
        elif tag in ("td", "th") and self._row:
            self._row.cells.append((dict(attrs).get("class") or "", []))
        self._in_script = tag == "script"
        self._in_link |= tag == "a" and any(linked(value or "") for _, value in attrs)
        for _, value in attrs:
            self._keep(self.getpos()[0], (value or "").replace("\n", ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in (*_BREAKS, "a", "tr"):
            for number, line in enumerate("".join(self._text).split("\n"), self._start):
                self._keep(number, line)
            self._text, self._in_link = [], False
        if tag in ("tr", "table") and self._row:
            self._end_row(self._row)
            self._row = None

    def handle_data(self, data: str) -> None:
        if self._in_link:
            return
        self._start = self._start if self._text else self.getpos()[0]
        self._text.append(without_lookalikes(data))
        if self._row and self._row.cells:
            self._row.cells[-1][1].append(self._text[-1])

    def close(self) -> None:
        # A page that is cut short may stop inside a link's tag, which the parser would not give.
        if "<" in self.rawdata and linked(self.rawdata):
            self._keep(self.getpos()[0], self.rawdata.replace("\n", ""))
            self.rawdata = ""
        super().close()
        self.handle_endtag("tr")

    def _keep(self, number: int, text: str) -> None:
        if self._in_script and not POPUP.search(text):
            strings = re.findall(r"\"([^\"]*)\"|'([^']*)'", re.sub(r"(?i)\\u007c", "|", text))
            self.lines += [(number, "".join(string)) for string in strings]
        else:
            self.lines.append((number, QUOTING.sub("", text)))

    def _end_row(self, row: _Row) -> None:
        """Give a row's board its result and its date, which the LIN itself often lacks."""
        days = [found[1] for text in row.texts() if (found := _DAY.fullmatch(text))]
        if days and len(row.cells) == 1:
            self._day = days[0]
        result = row.result() or ""
        if not (result or days or self._day):
            return
        lines = self.lines[row.first_line :]
        boards = {lin: number for number, text in reversed(lines) if (lin := linked(text))}
        if len(boards) == 1:
            lin, number = boards.popitem()
            day = f"{DATE}|{day}|" if (day := days[0] if days else self._day) else ""
            self.lines[row.first_line :] = [(number, f"{AFRESH}{result}{day}{row.scoring()}{lin}")]
        elif not boards and row.texts("result"):
            self.unlinked.append(lines[0][0] if lines else self.getpos()[0])
