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
from pbntools.report.views.results.findings import Ranking, findings
from pbntools.report.views.results.groups import Group, expression_of, groups_of
from pbntools.report.wording import NO_RECORDS, THIN

# For each heading, this gives the column of the frame and the function that writes it.
Figures = dict[str, tuple[str, Callable[[Group], str]]]

_MOST_SHOWN = 60
_LARGEST_GAME = 300  # Up to so many players, pairs or boards are all shown, winners included.
_SIDES = {
    "people": "each one's side",
    "pattern": "the pattern's side",
    "north-south": "North-South",
    "declarer": "declarer's side",
    "unknown": "the player or pair if there was one, or else the pattern's side, or declarer's",
}
_AS_PLAYED: Figures = {
    "Makes, %": ("makes", Group.share),
    "Tricks": ("tricks", lambda group: group.mean("tricks")),
    "Score": ("score", lambda group: group.mean("score", 0, signed=True)),
    "IMPs": ("imps", lambda group: group.mean("imps", signed=True)),
    "MPs, %": ("matchpoints", lambda group: group.mean("matchpoints", 1, scale=100)),
}
_DOUBLE_DUMMY: Figures = {
    "Makes, %": ("dd_makes", lambda group: group.share("dd_")),
    "Tricks": ("dd_tricks", lambda group: group.mean("dd_tricks")),
    "Made as played, %": ("solved_makes", lambda group: group.mean("solved_makes", 1, scale=100)),
}
_BY_A_MODEL = "Bid or played by a model, not by people"


def view(answer: ResultsAnswer) -> Document:
    keys = answer.grouping.keys
    blocks: list[Block] = []
    for (auction, origin), some in groupby(
        groups_of(answer), lambda g: (g.row["auction"], g.row["origin"])
    ):
        if auction or origin == MODEL:
            title = pattern_title(parse(auction)) if auction else _BY_A_MODEL
            blocks.append(Heading(title, badge="model" if origin == MODEL else ""))
        blocks += _section(answer, list(some), auction)
    subtitle = f"By {listed(keys)}" if keys else ""
    return Document("What happened at the table", blocks or [Paragraph(NO_RECORDS)], subtitle)


def whose_figures(answer: ResultsAnswer, auction: str | None) -> str:
    """Say whose contracts the makes and tricks count, and for which side the scores are."""
    grouping, whose = answer.grouping, answer.whose.get(auction, "unknown")
    side = _SIDES.get(whose, f"the side of {grouping.player}")
    if whose in ("people", "player"):
        who = f"the {grouping.people}" if grouping.people else side
        return (
            f"Makes and tricks count only the contracts that {who} declared. The other figures "
            f"count every record, and are for {side}."
        )
    return f"Makes and tricks are declarer's. The other figures are for {side}."


def _section(answer: ResultsAnswer, groups: list[Group], auction: str | None) -> Iterator[Block]:
    grouping, means = answer.grouping, answer.means
    whose = answer.whose.get(auction, "unknown")
    largest = sorted(range(len(groups)), key=lambda place: -groups[place].row["records"])
    is_whole = grouping.is_of_facts and len(groups) <= _LARGEST_GAME
    shown = [groups[place] for place in sorted(largest if is_whole else largest[:_MOST_SHOWN])]
    ranking = Ranking.of(shown, answer.scoring) if grouping.people else None
    if ranking:
        shown.sort(key=lambda group: (group.is_unknown, ranking.has_too_few_boards(group)))
    among = f", among the {len(shown)} largest groups" if len(shown) < len(groups) else ""
    if not answer.is_copy:  # They depend on whose figures these are, and on how thin each is.
        said = findings(shown, grouping, means, among, ranking)
        yield from (Paragraph(text, "finding") for text in said)

    were_played = any(group.deals["score"] or group.deals["makes"] for group in groups)
    if were_played:
        note = (
            f"{whose_figures(answer, auction)} IMPs and matchpoints are against the other tables "
            "of each board, and leave out the boards that were played once."
        )
        declared = whose in ("people", "player", "unknown")
        figures = _AS_PLAYED
        if ranking:
            note += f" {ranking.in_words(shown)}"
        elif whose == "north-south" and len(grouping.keys) == 1 and not answer.selection.filters:
            # Over all its tables, every board comes to no IMPs and 50%.
            figures = {heading: figures[heading] for heading in ("Makes, %", "Tricks", "Score")}
            note = "Makes and tricks are declarer's. The score is North-South's mean."
        yield _table(shown, figures, "", note, with_declared=declared)
    if were_solved := any(group.row.get("solved") for group in groups):
        caption = "Double dummy, on the records that are solved"
        yield _table(shown, _DOUBLE_DUMMY, caption, count="solved")
    if means:
        columns: Figures = {expression_of(n): (n, partial(Group.mean, column=n)) for n in means}
        yield _table(shown, columns, "Means", "Each leaves out the records where it is unknown.")
    if not (were_played or were_solved or means):
        yield Paragraph("These records give no figure to show.")
        return

    cut = f" These are the {len(shown)} largest of {len(groups):,} groups; a CSV has them all."
    unmarked = " In a copy, some thin figures may go unmarked." if answer.is_copy else ""
    key = (
        "Intervals are 95%, and allow for a deal played at many tables. "
        f"† Thin: from under {THIN} deals.{unmarked}"
    )
    if grouping.is_of_facts:
        key = "These figures are what happened, and not estimates, so they have no intervals."
    yield Paragraph(key + (cut if among else ""), "note")
    has_declarer = "level > 0" if whose == "declarer" and were_played else ""
    yield from command_for_records(
        answer, auction, where=has_declarer, by=grouping.keys, played=were_played
    )


def _table(
    groups: Sequence[Group],
    offered: Figures,
    caption: str,
    note: str = "",
    count: str = "records",
    *,
    with_declared: bool = False,
) -> Table:
    known = {heading: f for heading, f in offered.items() if any(g.deals[f[0]] for g in groups)}
    columns = known or offered
    counts = {"Records": count} | ({"Declared": "played"} if with_declared else {})

    def row(group: Group) -> Row:
        cells = [
            written(group) + ("†" if group.deals[name] and group.is_thin(name) else "")
            for name, written in columns.values()
        ]
        is_thin = all(group.is_thin(name) for name, _ in columns.values())
        sizes = (f"{group.row[name]:,}" for name in counts.values())
        return Row([group.name, *sizes, *cells], "thin" if is_thin else "plain")

    return Table(
        ["", *counts, *columns], [*map(row, groups)], caption, note, stacks=len(columns) > 3
    )
