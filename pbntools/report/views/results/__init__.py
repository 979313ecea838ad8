"""How often contracts made, and what they scored."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from pbntools.commands.results import ResultsAnswer
from pbntools.core.schema import MODEL
from pbntools.core.words import listed
from pbntools.query.patterns import parse
from pbntools.report.document import Block, Document, Heading, Paragraph, Row, Table
from pbntools.report.labels import pattern_title
from pbntools.report.records_command import command_for_records
from pbntools.report.views.results.findings import findings
from pbntools.report.views.results.groups import THIN, Group, expression_of, groups_of

# By heading: the column of the frame, and how to write it.
Columns = dict[str, tuple[str, Callable[[Group], str]]]

_MOST_SHOWN = 60
_SIDES = {
    "people": "each one's side",
    "pattern": "the pattern's side",
    "declarer": "declarer's side",
    "unknown": "the player or pair if there was one, or else the pattern's side, or declarer's",
}
_AS_PLAYED: Columns = {
    "Makes, %": ("makes", Group.share),
    "Tricks": ("tricks", lambda group: group.mean("tricks")),
    "Score": ("score", lambda group: group.mean("score", 0, signed=True)),
    "IMPs": ("imps", lambda group: group.mean("imps", signed=True)),
    "MPs, %": ("matchpoints", lambda group: group.mean("matchpoints", 1, scale=100)),
}
_DOUBLE_DUMMY: Columns = {
    "Makes, %": ("dd_makes", lambda group: group.share("dd_")),
    "Tricks": ("dd_tricks", lambda group: group.mean("dd_tricks")),
    "Made as played, %": ("solved_makes", lambda group: group.mean("solved_makes", 1, scale=100)),
}


def view(answer: ResultsAnswer) -> Document:
    keys = answer.grouping.keys
    blocks: list[Block] = []
    for (auction, origin), some in groupby(
        groups_of(answer), lambda g: (g.row["auction"], g.row["origin"])
    ):
        if auction or origin == MODEL:
            title = pattern_title(parse(auction)) if auction else "Bid by a model, not by people"
            blocks.append(Heading(title, badge="model" * (origin == MODEL)))
        blocks += _section(answer, list(some), auction)
    nothing = [Paragraph("No record counts, so there is nothing to show.")]
    return Document(
        "What happened at the table", blocks or nothing, f"By {listed(keys)}" * bool(keys)
    )


def _section(answer: ResultsAnswer, groups: list[Group], auction: str | None) -> Iterator[Block]:
    grouping, means = answer.grouping, answer.means
    whose = answer.whose.get(auction, "unknown")
    largest = sorted(range(len(groups)), key=lambda place: -groups[place].row["records"])
    shown = [groups[place] for place in sorted(largest[:_MOST_SHOWN])]
    if grouping.people:  # A few lucky boards would otherwise head the table.
        shown.sort(key=lambda group: (group.is_unknown, group.is_thin("imps")))
    among = f", among the {len(shown)} largest groups" * (len(shown) < len(groups))
    if not answer.is_copy:  # They depend on whose figures these are, and on how thin each is.
        yield from (Paragraph(text, "finding") for text in findings(shown, grouping, means, among))

    were_played = any(group.deals["score"] or group.deals["makes"] for group in groups)
    if were_played:
        own = (
            "of the contracts that they declared" if whose in ("people", "player") else "declarer's"
        )
        side = _SIDES.get(whose, f"the side of {grouping.player}")
        note = (
            f"Makes and tricks are {own}. The rest is for {side}. IMPs and matchpoints are against "
            "the other tables of each board, and leave out the boards that were played once."
        )
        yield _table(shown, _AS_PLAYED, note=note)
    if were_solved := any(group.row.get("solved") for group in groups):
        yield _table(
            shown, _DOUBLE_DUMMY, "Double dummy, on the records that are solved", count="solved"
        )
    if means:
        columns: Columns = {expression_of(n): (n, partial(Group.mean, column=n)) for n in means}
        yield _table(
            shown, columns, "Means", note="Each leaves out the records where it is unknown."
        )
    if not (were_played or were_solved or means):
        yield Paragraph("These records give no figure to show.")
        return

    cut = f" These are the {len(shown)} largest of {len(groups):,} groups; a CSV has them all."
    if len(shown) == len(groups):
        cut = ""
    unmarked = " In a copy, some thin figures may go unmarked." if answer.is_copy else ""
    yield Paragraph(
        "Intervals are 95%, and allow for a deal played at many tables. "
        f"† Thin: from under {THIN} deals.{unmarked}{cut}",
        "note",
    )
    has_declarer = "level > 0" * (whose == "declarer" and were_played)
    yield from command_for_records(
        answer, auction, where=has_declarer, by=grouping.keys, played=were_played
    )


def _table(
    groups: Sequence[Group],
    columns: Columns,
    caption: str = "",
    *,
    note: str = "",
    count: str = "records",
) -> Table:
    columns = {
        h: cell for h, cell in columns.items() if any(g.deals[cell[0]] for g in groups)
    } or columns

    def row(group: Group) -> Row:
        cells = [
            written(group) + "†" * (0 < group.deals[name] < THIN)
            for name, written in columns.values()
        ]
        is_thin = all(group.is_thin(name) for name, _ in columns.values())
        return Row([group.name, f"{group.row[count]:,}", *cells], "thin" if is_thin else "plain")

    return Table(
        ["", "Records", *columns], [*map(row, groups)], caption, note, stacks=len(columns) > 3
    )
