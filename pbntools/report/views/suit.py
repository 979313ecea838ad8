"""How to play a suit: the lines, their chances, and the layouts that tell them apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase

import polars as pl

from pbntools.analysis.suit_play.advice import StatedLine, Target
from pbntools.analysis.suit_play.layout_table import LayoutRow
from pbntools.analysis.suit_play.odds import Figure
from pbntools.bridge.cards import RANKS, SUIT_SYMBOLS, spell
from pbntools.bridge.seats import EAST, NOBODY, NORTH, SOUTH, WEST, clockwise, seat_name
from pbntools.commands.suit import SuitAnswer, SuitStudy
from pbntools.core.schema import MODEL
from pbntools.core.words import counted
from pbntools.exact.splits import NOTHING_SEEN
from pbntools.exact.suit_play.combination import Entries
from pbntools.report.document import Block, Columns, Document, Heading, Paragraph, Row, Table
from pbntools.report.reasons import inferred_position, model_used, reason_blocks
from pbntools.report.wording import given_that, hedged_percent, holding_text, percent

_FEW_LAYOUTS = 12
_SHORT = 120  # Letters in a line that a finding can quote whole.
_AT_LEAST = "The chance of at least so many tricks"
_ON_ITS_OWN = (
    "The suit is played on its own: declarer leads from either hand at will, nobody ruffs, "
    "and the defenders see every card and know the line."
)
_WITH_ENTRIES = (
    "The suit is played on its own: nobody ruffs, and the defenders see every card and know the "
    "line. A hand uses up an entry each time that it leads without having won the trick before, "
    "and winners that cannot be reached are lost. The defenders never lead the suit, nor take out "
    "an entry."
)


def view(answer: SuitAnswer) -> Document:
    if answer.study is None:
        return _from_its_rows(answer.frame)
    page, suit = _SuitPage(answer, answer.study), answer.study.suit
    blocks: list[Block] = [
        *inferred_position(answer.position, answer.inference),
        *(Paragraph(text, "finding") for text in page.findings()),
        *(page.details() if page.advice[1:] else ()),
        Paragraph(page.method(), "note"),
        *reason_blocks(answer.position, answer.inference),
    ]
    symbol = "" if answer.index is None else SUIT_SYMBOLS[answer.index]
    north, south = (holding_text(spell(holding)) for holding in (suit.north, suit.south))
    return Document(f"How to play {symbol}{north} opposite {south}", blocks, page.subtitle())


def _from_its_rows(frame: pl.DataFrame) -> Document:
    """Return the page of a copy, which has the best lines and their chances but no layouts."""
    rows = frame.filter(pl.col("tricks") > 0).to_dicts()
    if not rows:
        return Document("How to play the suit", [Paragraph("No trick can be made.", "finding")])
    most, is_sampled = rows[0]["matchpoint_line"], rows[0]["method"] == MODEL
    entries = None
    if rows[0].get("north_entries") is not None:
        entries = rows[0]["north_entries"], rows[0]["south_entries"]
    lines = dict.fromkeys(
        [most, *(row[name] for name in ("line", "textbook_line") for row in rows)]
    )
    letters = dict(zip(lines, ascii_uppercase, strict=False))
    exactly, digits = (float, 1) if is_sampled else (Fraction, 2)
    figures = (Figure(exactly(row["probability"]), row["low"], row["high"]) for row in rows)
    columns: Columns = {
        "Tricks": (str(row["tricks"]) for row in rows),
        "Line": (letters[row["line"]] for row in rows),
        "Best chance, %": map(_amount, figures, (row["tricks"] for row in rows)),
        "Textbook's line": (letters[row["textbook_line"]] for row in rows),
        "At its own odds": (hedged_percent(row["textbook"], digits) for row in rows),
    }
    finding = f"For the most tricks, {rows[0]['best_mean']:.2f} on average: line A."
    blocks = [
        Paragraph(finding, "finding"),
        Table.from_columns(columns, caption=_AT_LEAST, accent=[2]),
        *_lines(letters.items()),
        Paragraph(_ON_ITS_OWN if entries is None else _WITH_ENTRIES, "note"),
    ]
    odds = "The model's odds" if is_sampled else "Exact odds"
    return Document(
        "How to play the suit", blocks, f"{odds}. {_entries(entries, 'North', 'South')}"
    )


def _entries(entries: Entries | None, north: str, south: str) -> str:
    if entries is None:
        return "Entries are free."
    first, second = ({0: "none", len(RANKS): "plenty"}.get(count, count) for count in entries)
    return f"Outside entries: {first} to {north} and {second} to {south}."


def _lines(lettered: Iterable[tuple[str, str]]) -> Iterator[Block]:
    yield Heading("The lines", 2)
    for words, letter in lettered:
        yield Paragraph(f"{letter}. {words}")
    yield Paragraph(
        "Second hand's high card is covered, unless the line ducks or says otherwise. Where no "
        "guess is left, as after a show-out, take the marked play.",
        "note",
    )


class _SuitPage:
    def __init__(self, answer: SuitAnswer, study: SuitStudy) -> None:
        self.frame, self.answer, self.study = answer.frame, answer, study
        self.advice, self.figures = study.advice, study.figures
        self.letters = dict(zip(self.figures, ascii_uppercase, strict=False))
        self.is_sampled = self.frame["method"][0] == MODEL
        self.has_evidence = self.is_sampled or bool(self.answer.where)
        self.digits = 1 if self.is_sampled else 2

    def seat(self, seat: int) -> str:
        return seat_name(clockwise(seat, self.study.suit.turned_by))

    def subtitle(self) -> str:
        odds = "The model's odds" if self.is_sampled else "Exact odds"
        odds += given_that(self.answer.where)
        if (vacant := self.answer.vacant) != NOTHING_SEEN:
            odds += f", with {counted(vacant[0], 'vacant place')} for West and {vacant[1]} for East"
        suit, north, south = self.study.suit, self.seat(NORTH), self.seat(SOUTH)
        entries = _entries(suit.entries, north, south)
        if suit.entries and suit.on_lead != NOBODY:
            entries += f" {self.seat(suit.on_lead)} is on lead."
        return f"{north} opposite {south}. {odds}. {entries}"

    def in_brief(self, line: StatedLine) -> str:
        words = line.words
        if len(words) > _SHORT:
            words = f"{line.main_line[:-1]}, with the exceptions in line {self.letters[line]}."
        return words[0].lower() + words[1:]

    def findings(self) -> Iterator[str]:
        if not self.advice[1:]:
            yield "No trick can be made."
            return
        yield from self.for_the_tricks_wanted() if self.answer.wanted else self.for_any_number()
        if self.has_evidence:
            yield self.verdict()

    def for_the_tricks_wanted(self) -> Iterator[str]:
        most, wanted = self.advice
        own, usual = (self.figures[line][wanted.target] for line in (wanted.line, most.line))
        yield (
            f"For {_goal(wanted.target)}: {self.in_brief(wanted.line)} "
            f"It succeeds {_percent(own)}% of the time."
        )
        mean = _amount(self.figures[most.line][None], None)
        if wanted.line == most.line:
            yield f"That line also takes the most tricks, {mean} on average."
        else:
            yield (
                f"For the most tricks, {mean} on average: {self.in_brief(most.line)} That makes "
                f"{_goal(wanted.target)} {_percent(usual)}% of the time."
            )

    def for_any_number(self) -> Iterator[str]:
        most, *by_tricks = self.advice
        mean = self.figures[most.line][None]
        yield f"For the most tricks, {_amount(mean, None)} on average: {self.in_brief(most.line)}"
        said = {most.line}
        for advice in by_tricks:
            own, usual = (self.figures[line][advice.target] for line in (advice.line, most.line))
            if advice.line not in said and own.value > usual.value:
                said.add(advice.line)
                cost = float(mean.value) - float(self.figures[advice.line][None].value)
                kind = "best play" if advice is by_tricks[0] else "safety play"
                yield (
                    f"The {kind} for {_goal(advice.target)} differs: {self.in_brief(advice.line)} "
                    f"It succeeds {_percent(own)}% of the time, against {_percent(usual)}%, and "
                    f"costs {max(cost, 0):.{2 if cost >= 0.02 else 4}f} of a trick on average."
                )

    def verdict(self) -> str:
        for advice in self.advice:
            if advice.gain and advice.is_changed:
                unit = "of a trick" if advice.target is None else "points"
                return (
                    f"The evidence changes the play for {_goal(advice.target)}, and gains "
                    f"{_amount(advice.gain, advice.target)} {unit}. The textbook says: "
                    f"{self.in_brief(advice.textbook)}"
                )
        if self.is_sampled and any(advice.gain for advice in self.advice):
            return (
                "The textbook's play stands: no other does better by more than the luck of the "
                "sample could explain."
            )
        return "The evidence does not change the textbook's play."

    def details(self) -> list[Block]:
        lines = _lines((line.words, letter) for line, letter in self.letters.items())
        return [self.chances(), *lines, Heading("The layouts", 2), self.layouts()]

    def chances(self) -> Table:
        rows = []
        for advice, row in zip(self.advice[1:], self.frame.to_dicts(), strict=False):
            chance = _amount(self.figures[advice.line][advice.target], advice.target)
            cells = {"Tricks": str(advice.target), "Line": self.letters[advice.line]}
            cells["Best chance, %"] = chance
            if not self.is_sampled:
                cells["Fraction"] = row["fraction"]
            if self.has_evidence:
                cells["Textbook's line"] = self.letters[advice.textbook]
                cells["At its own odds"] = hedged_percent(row["textbook"], self.digits)
            rows.append(list(cells.values()))
            if row["probability"] == row["textbook"] == 1:
                break
        return Table(list(cells), rows, caption=_AT_LEAST, accent=[2])

    def layouts(self) -> Table:
        shown, others = _that_matter(self.study.layouts)
        rows = [
            Row([*map(holding_text, (row.west, row.east)), *self.cells([row])]) for row in shown
        ]
        rows += [Row(["All others", "", *self.cells(others)])] if others else []
        header = [self.seat(WEST), self.seat(EAST), "Ways", "%"]
        header += ["Textbook"] if self.has_evidence else []
        blanks = [""] * (len(header) - 1)
        for advice in self.advice if len(self.figures) > 1 else self.advice[:1]:
            figures = [by_target[advice.target] for by_target in self.figures.values()]
            if advice.target is None:
                means = (f"{float(figure.value):.{2 * self.digits}f}" for figure in figures)
                rows.append(Row(["Average", *blanks, *means], "total"))
            elif len({figure.value for figure in figures}) > 1:
                rows.append(Row([f"{advice.target} or more, %", *blanks, *map(_percent, figures)]))
        return Table(
            [*header, *self.letters.values()],
            rows,
            note="The tricks that each line takes against the best defence. A row takes in the "
            "ways to swap equal cards, and x is any of the lowest cards.",
            text_columns=(0, 1),
            accent=range(len(header), len(header) + len(self.letters)),
        )

    def cells(self, rows: Sequence[LayoutRow]) -> list[str]:
        chances = [sum(row.chance for row in rows)]
        chances += [sum(row.textbook for row in rows)] if self.has_evidence else []
        percents = (hedged_percent(min(chance, 1), self.digits) for chance in chances)
        return [str(sum(row.ways for row in rows)), *percents, *map(str, rows[0].tricks)]

    def method(self) -> str:
        text = _ON_ITS_OWN if self.study.suit.entries is None else _WITH_ENTRIES
        if self.answer.position and self.answer.position.tricks:
            text += " Tricks are counted from here on, with any that has begun."
        if self.is_sampled:
            text += (
                f" The odds are by {model_used(self.answer.inference)}"
                f", seed {self.answer.seed}. Lines are chosen on one sample and judged on "
                f"another, of {self.frame['deals'][0]:,} effective deals. The ± covers a 95% "
                "interval for the luck of those deals only."
            )
        if self.answer.position:
            text += " The textbook's odds are from the cards seen and played alone."
        return text


def _that_matter(rows: Sequence[LayoutRow]) -> tuple[list[LayoutRow], list[LayoutRow]]:
    """Part the rows to show from those that one row can stand for, because the lines agree."""
    agreed = Counter(row.tricks for row in rows if len(set(row.tricks)) == 1).most_common(1)
    usual = agreed[0][0] if len(rows) > _FEW_LAYOUTS and agreed and agreed[0][1] > 1 else None
    shown = [row for row in rows if row.tricks != usual]
    return (shown, [row for row in rows if row.tricks == usual]) if shown else (list(rows), [])


def _goal(target: Target) -> str:
    return "the most tricks" if target is None else counted(target, "trick")


def _percent(chance: Figure) -> str:
    return hedged_percent(float(chance.value), 1 if isinstance(chance.value, float) else 2)


def _amount(figure: Figure, target: Target) -> str:
    """Write tricks or a percentage, with the wider side of any interval."""
    value = float(figure.value)
    margin = max(figure.high - value, value - figure.low)
    if target is None:
        return f"{value:.3f} ±{margin:.3f}" if margin > 1e-12 else f"{value:.4f}"
    return _percent(figure) + (f" ±{percent(max(margin, 0.001))}" if margin > 1e-12 else "")
