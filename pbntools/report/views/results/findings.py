"""What the results page says first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pbntools.analysis.at_the_table.groups import Grouping
from pbntools.core.words import counted
from pbntools.report.views.results.groups import Group, expression_of
from pbntools.report.wording import percent, span


def findings(
    groups: Sequence[Group], grouping: Grouping, means: Sequence[str], among: str
) -> Iterator[str]:
    """Yield a sentence for each main figure. `among` names these groups, if they are not all."""
    say = partial(_finding, groups, among=among, is_grouped=bool(grouping.keys))
    if grouping.people:
        yield from say("IMPs a board", "imps", lambda group: group.mean("imps", signed=True))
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
        yield f"{subject}: the most is {named(solid[-1])}, and the least {named(solid[0])}.{aside}"
    elif solid:
        yield f"{subject}: {named(solid[0])}. The other figures are thin."
    elif known:
        yield f"{subject}: every group has too few deals for its figure to be relied on."


def _rate(prefix: str, cases: str, group: Group) -> str:
    makes, low, high = (group.row[prefix + name] for name in ("makes", "low", "high"))
    return f"{percent(makes)}% of {group.row[cases]:,} ({span(low, high)}%)"
