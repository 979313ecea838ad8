"""The rows of `splits`, sorted into what a page shows together, and their names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from pbntools.analysis.by_auction.pattern_match import SIDE
from pbntools.analysis.by_auction.split_frame import is_either_way
from pbntools.query.patterns import Pattern, parse
from pbntools.report.labels import GROUP_NAMES, pattern_title, short_labels
from pbntools.report.wording import Values, suit_text

_KEYS = ("auction", "missing", "origin", "aggression", "group", "suit")


@dataclass(frozen=True)
class SuitLine:
    """One suit's row of a table."""

    splits: list[Values]
    even: Values  # The evenest split, either way round, with all that the whole row shares.

    @property
    def name(self) -> str:
        suit = self.even["suit"]
        if suit == SIDE:
            return "All suits" if self.even["player_trumps"] is None else "Side suits"
        return suit_text(suit)

    @property
    def is_side(self) -> bool:
        return bool(self.even["suit"] == SIDE)

    @property
    def tested(self) -> list[Values]:
        """Return each figure that has a test: the splits, and any sum of the two evenest."""
        return [*self.splits, self.even] if is_either_way(self.even["missing"]) else self.splits


@dataclass(frozen=True)
class SplitPanel:
    """The suits of one origin and one group, which make one table."""

    name: str
    lines: list[SuitLine]

    @property
    def main(self) -> SuitLine:
        """Return the pooled side suits, or trumps if the defenders held that many of no other."""
        return self.lines[-1]

    @property
    def about(self) -> Values:
        return self.main.even

    @property
    def series(self) -> str:
        if self.about["aggression"] is not None:
            return f"aggression {self.about['aggression']}"
        return "the model-bid records" if self.is_model else "the records"

    @property
    def is_model(self) -> bool:
        return bool(self.about["origin"] == "model")


@dataclass(frozen=True)
class Section:
    """One pattern's panels, for each number of cards missing."""

    pattern: Pattern
    by_missing: dict[int, list[SplitPanel]]

    @property
    def title(self) -> str:
        return pattern_title(self.pattern)

    @property
    def trumps(self) -> str | None:
        """Return the suit or letter of the pattern's last bid, if that is sure to be trumps."""
        if self.pattern.ending != "closed":
            return None
        acts = [turn for turn in self.pattern.turns if set(turn.choices) - {"Pass", "X", "XX"}]
        last = (
            {call[1:] if call[0].isdigit() else "" for call in acts[-1].choices} if acts else set()
        )
        return last.pop() or None if len(last) == 1 else None

    @property
    def panels(self) -> list[SplitPanel]:
        return [panel for panels in self.by_missing.values() for panel in panels]


def sections(frame: pl.DataFrame, evenest: pl.DataFrame, by: Sequence[str]) -> list[Section]:
    splits: dict[tuple[Any, ...], list[Values]] = {}
    for row in frame.iter_rows(named=True):
        splits.setdefault(tuple(row[key] for key in _KEYS), []).append(row)

    series = Counter(frame.select("auction", "origin", "aggression").unique()["auction"])
    short = short_labels(frame["group"], by)
    found: dict[str, dict[int, dict[tuple[Any, ...], SplitPanel]]] = {}
    for even in evenest.iter_rows(named=True):
        key = tuple(even[column] for column in _KEYS)
        panels = found.setdefault(key[0], {}).setdefault(key[1], {})
        name = _name(
            even | {"group": short.get(even["group"], even["group"])}, by, series[key[0]] > 1
        )
        panel = panels.setdefault(key[2:5], SplitPanel(name, []))
        panel.lines.append(SuitLine(splits[key], even))
    return [
        Section(parse(text), {missing: list(some.values()) for missing, some in parts.items()})
        for text, parts in found.items()
    ]


def split_names(missing: int) -> list[str]:
    return [f"{lho}-{missing - lho}" for lho in range(missing + 1)]


def evenest_name(missing: int) -> str:
    return f"{missing - missing // 2}-{missing // 2}"


def evenest_heading(missing: int, separator: str = "\n") -> str:
    """Name the evenest split, and say "either way" where both ways round are added together."""
    return evenest_name(missing) + (f"{separator}either way" if is_either_way(missing) else "")


def evenest_columns(missing: int, *, after: int) -> list[int]:
    """Return the columns of the evenest splits, in a table that has `after` others first."""
    most = after + missing - missing // 2
    return [most - 1, most] if is_either_way(missing) else [most]


def _name(row: Values, by: Sequence[str], with_origin: bool) -> str:
    parts = []
    if row["origin"] == "model" and with_origin:
        parts.append(f"Model, aggression {row['aggression']}" if row["aggression"] else "Model-bid")
    elif with_origin:
        parts.append("Records")
    if row["group"] is not None:
        # The keys of the table have short labels without commas, which alone say too little.
        names = {k: v for key in by for k, v in GROUP_NAMES.get(key, {}).items()}
        parts += [names.get(part, part) for part in row["group"].split(", ")]
    return ", ".join(parts)
