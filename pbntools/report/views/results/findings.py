"""What the results page says first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil, isclose
from statistics import median
from typing import Self

from pbntools.analysis.at_the_table.groups import Grouping
from pbntools.core.words import counted
from pbntools.report.views.results.groups import Group, expression_of
from pbntools.report.wording import percent, span

_RANKINGS: dict[str, tuple[str, Callable[[Group], str]]] = {
    "matchpoints": ("Matchpoints", lambda group: f"{group.mean('matchpoints', 1, scale=100)}%"),
    "imps": ("IMPs a board", lambda group: group.mean("imps", signed=True)),
    "score": ("Points a board", lambda group: group.mean("score", 0, signed=True)),
}
_FIGURES = {"matchpoints": "matchpoints", "imps": "IMPs", "score": "total points"}


@dataclass(frozen=True)
class Ranking:
    """How the page orders players or pairs."""

    scoring: str | None  # The figure by which the files say that the game was scored.
    fewest_boards: int  # With fewer, a few lucky boards could head the table.

    @classmethod
    def of(cls, groups: Sequence[Group], scoring: str | None) -> Self:
        return cls(scoring, ceil(median(group.row["records"] for group in groups) / 2))

    @property
    def figure(self) -> str:
        return self.scoring or "imps"

    def has_too_few_boards(self, group: Group) -> bool:
        return bool(group.row["records"] < self.fewest_boards)

    def in_words(self, groups: Sequence[Group]) -> str:
        said = "The order is by IMPs, as the records do not say how the game was scored."
        if self.scoring:
            said = f"The order is by {_FIGURES[self.scoring]}, as most of the records were scored."
        if any(map(self.has_too_few_boards, groups)):
            said += f" Those with under {self.fewest_boards:,} boards come last."
        return said


def findings(
    groups: Sequence[Group],
    grouping: Grouping,
    means: Sequence[str],
    among: str,
    ranking: Ranking | None,
) -> Iterator[str]:
    """Yield a sentence for each main figure. `among` names these groups, if they are not all."""
    say = partial(_finding, groups, among=among, is_grouped=bool(grouping.keys))
    if ranking:
        ranked = [group for group in groups if not ranking.has_too_few_boards(group)]
        subject, worded = _RANKINGS[ranking.figure]
        yield from _finding(ranked, subject, ranking.figure, worded, among=among, is_grouped=True)
    else:
        whose = (
            f"Contracts declared by the side of {grouping.player}"
            if grouping.player
            else "Contracts"
        )
        yield from say(f"{whose} made", "makes", partial(_rate, "", "played"))
        yield from say(
            f"{whose} that make double dummy", "dd_makes", partial(_rate, "dd_", "solved")
        )
    for name in means:
        yield from say(f"The mean of {expression_of(name)}", name, partial(Group.mean, column=name))


def _finding(
    groups: Sequence[Group],
    subject: str,
    column: str,
    worded: Callable[[Group], str],
    *,
    among: str,
    is_grouped: bool,
) -> Iterator[str]:
    """Name the highest and the lowest group. A thin figure is passed over, or said to be thin."""
    subject += among
    known = [g for g in groups if g.row.get(column) is not None and not g.is_unknown]
    solid = sorted((g for g in known if not g.is_thin(column)), key=lambda g: g.row[column])

    def named(group: Group) -> str:
        return f"{worded(group)} for “{group.name}”" if is_grouped else worded(group)

    if len(known) == 1:
        thin = "" if solid else f", but on only {counted(known[0].deals[column], 'deal')}"
        yield f"{subject}: {named(known[0])}{thin}."
    elif len(solid) > 1:
        aside = " Thin figures are left aside." if len(solid) < len(known) else ""
        yield f"{subject}: {_extremes(solid, column, worded)}{aside}"
    elif solid:
        yield f"{subject}: {named(solid[0])}. The other figures are thin."
    elif known:
        yield f"{subject}: every group has too few deals for its figure to be relied on."


def _extremes(ranked: Sequence[Group], column: str, worded: Callable[[Group], str]) -> str:
    """Name the last and the first of some groups, with their ties and any doubt of their order."""
    least, most = ranked[0], ranked[-1]

    def named(group: Group) -> str:
        ties = sum(isclose(other.row[column], group.row[column]) for other in ranked) - 1
        others = f" (tied with {counted(ties, 'other')})" if ties else ""
        return f"{worded(group)} for “{group.name}”{others}"

    if isclose(least.row[column], most.row[column]):
        return f"all are level, as with {worded(most)} for “{most.name}”."
    prefix = {"makes": "", "dd_makes": "dd_"}.get(column, f"{column}_")
    low, high = most.row.get(f"{prefix}low"), least.row.get(f"{prefix}high")
    doubt = ""
    if low is not None and high is not None and low <= high:
        doubt = " Their intervals overlap, so that order is uncertain."
    return f"the most is {named(most)}, and the least {named(least)}.{doubt}"


def _rate(prefix: str, cases: str, group: Group) -> str:
    makes, low, high = (group.row[prefix + name] for name in ("makes", "low", "high"))
    rate = f"{percent(makes)}% of {group.row[cases]:,}"
    return rate if low is None else f"{rate} ({span(low, high)}%)"
