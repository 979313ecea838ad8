"""A suit combination in real play: the lines that declarers took, and how the cards lay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pbntools.analysis.suit_records.cases import LEADERS, VOID
from pbntools.analysis.suit_records.real_lines import (
    CLAIMED,
    DISTURBED,
    NO_GUESS,
    PLAYED_OUT,
    UNRECORDED,
)
from pbntools.analysis.suit_records.summary import ALL
from pbntools.bridge.cards import spell
from pbntools.commands.suit_records import SuitRecordsAnswer
from pbntools.core.schema import MODEL
from pbntools.core.words import counted
from pbntools.options.spelling import flags
from pbntools.report.document import (
    Block,
    Document,
    Heading,
    Paragraph,
    RecordsCommand,
    Row,
    Table,
)
from pbntools.report.records_command import show_command
from pbntools.report.wording import (
    NO_RECORDS,
    THIN,
    Values,
    give_or_take,
    holding_text,
    percent,
    share_and_span,
    span,
)

_MOST_STARTS, _MOST_LINES = 6, 5
_LEADERS = {
    "declarer": "Where declarer opened the suit",
    "defender": "Where a defender opened it",
}
_USES = {"trumps": "As trumps", "side": "As a side suit", "notrump": "At notrump"}
_ENDINGS = {
    PLAYED_OUT: "Played until the suit was settled",
    CLAIMED: "Claimed before that",
    DISTURBED: "Disturbed before that",
    UNRECORDED: "The play is not recorded",
}
_ONLY_DECLARERS = "Only the cases in which declarer opened the suit are judged here."
_METHOD = (
    "A line is followed until the tricks are plainly there or gone, or no guess is left, as after "
    "a show-out or a finesse that wins. The rest is then played perfectly. It “worked” if the "
    "suit, on its own and with free entries, was then worth {}. "
    "Small cards count as the lowest, for declarers' lines as for ours. Declarers had the auction "
    "to guide them, the rest of the hand to think of, and defenders who could slip. Our line has "
    "none of those. Intervals are 95%, and allow for a deal played at many tables. † Thin: from "
    f"under {THIN} deals."
)


def view(answer: SuitRecordsAnswer) -> Document:
    if answer.frame.is_empty():
        return Document("A suit in real play", [Paragraph(NO_RECORDS)])
    first, blocks = answer.frame.row(0, named=True), list[Block]()
    for origin, rows in groupby(answer.frame.to_dicts(), lambda row: row["origin"]):
        if origin == MODEL:
            blocks.append(Heading("Bid or played by a model, not by people", badge="model"))
        by_kind = defaultdict[str, list[Values]](list)
        for row in rows:
            by_kind[row["kind"]].append(row)
        blocks += _section(by_kind)
    blocks.append(Paragraph(_METHOD.format(counted(first["tricks"], "trick")), "note"))
    blocks += _command(answer, first)
    title = f"{holding_text(first['combination'])} in real play"
    return Document(title, blocks, _subtitle(answer))


def _subtitle(answer: SuitRecordsAnswer) -> str:
    said = "North has the first holding, whether as dummy or as declarer, and West plays before it."
    if answer.pattern and answer.pattern.small_cards:
        highest = holding_text(spell(answer.pattern.small_cards)[0])
        said += f" An x is any card up to the {highest}."
    return f"{_USES[answer.use]}. {said}" if answer.use else said


def _section(rows: dict[str, list[Values]]) -> Iterator[Block]:
    endings = {row["label"]: row for row in rows["ending"]}
    for total in rows[ALL]:
        yield from (Paragraph(text, "finding") for text in _findings(total, rows))
    if rows["line"] or rows["their lead"]:
        yield Heading("The lines that declarers took", 2)
        yield from _lines(rows)
    if NO_GUESS in endings and endings[NO_GUESS]["cases"]:
        goal = counted(endings[NO_GUESS]["tricks"], "trick")
        yield Paragraph(f"For {goal} there is no guess to take, so no line is followed.")
    elif endings:
        yield Heading("How many could be judged", 2)
        yield _endings(rows)
    if CLAIMED in endings and PLAYED_OUT in endings and endings[CLAIMED]["cases"]:
        yield Paragraph(" ".join(_of_claims(endings[CLAIMED], endings[PLAYED_OUT], rows[ALL])))
    if rows["use"][1:]:
        yield Heading("Trumps, side suits and notrump", 2)
        header = ["", "Cases", "Judged", *_HOW_IT_FARED]
        cells = (
            _row(row, _USES[row["label"]], f"{row['judged']:,}", *_fared(row))
            for row in rows["use"]
        )
        yield Table(header, list(cells), note=_ONLY_DECLARERS, stacks=True)
    if rows["layout"]:
        yield Heading("How the missing cards lay", 2)
        yield _layouts(rows["layout"])


def _findings(total: Values, rows: dict[str, list[Values]]) -> Iterator[str]:
    goal, best = counted(total["tricks"], "trick"), total["best_line"]
    yield (
        f"The combination occurs {counted(total['cases'], 'time')}, on "
        f"{counted(total['deals'], 'deal')}. Our best line for {goal} succeeds "
        f"{percent(total['theory'])}% of the time in theory: {_within_a_sentence(best)}"
    )
    for row in (row for row in rows["lead"] if row["judged"]):
        yield (
            f"{_LEADERS[row['label']]} ({counted(row['judged'], 'case')}), the play was worth "
            f"{goal} {_against_ours(row)}"
        )
    for start, line in zip(rows["start"][:1], rows["line"][:1], strict=False):
        said = f"Declarer's commonest start, {_how_often(start)}."
        if line["label"] != start["label"]:
            said += f" The commonest whole line, {_how_often(line)}."
        yield said


def _how_often(row: Values) -> str:
    return f"in {percent(row['share'])}%: {_within_a_sentence(row['label'])}"


def _within_a_sentence(line: str) -> str:
    return line[0].lower() + line[1:]


def _against_ours(row: Values) -> str:
    ends = span(row["worked_low"], row["worked_high"])
    rate = f"{percent(row['worked'])}%" + (f" ({ends})" if ends else "")
    low, high = row["gain_low"], row["gain_high"]
    is_clear = row["deals"] >= THIN and low is not None and not low <= 0 <= high
    doubt = "" if is_clear or not row["gain"] else " That difference could be chance."
    return f"{rate} of the time, against {percent(row['best'])}% for ours on the same deals.{doubt}"


_HOW_IT_FARED = ("Worked, %", "Ours, %", "Gain")


def _fared(row: Values) -> list[str]:
    if not row["judged"]:
        return ["", "", ""]
    worked = share_and_span(row["worked"], row["worked_low"], row["worked_high"])
    gain = give_or_take(row, "gain", 1, scale=100, signed=True, has_margin=row["deals"] >= THIN)
    return [worked, percent(row["best"]), gain]


def _row(row: Values, name: str, *cells: str) -> Row:
    is_thin = 0 < row["deals"] < THIN
    return Row(
        [name + ("†" if is_thin else ""), f"{row['cases']:,}", *cells],
        "thin" if is_thin else "plain",
    )


def _others(rows: Sequence[Values], noun: str, mark: str = "") -> Iterator[Row]:
    if rows:
        cases, share = (sum(row[name] for row in rows) for name in ("cases", "share"))
        yield Row([mark + counted(len(rows), noun), f"{cases:,}", percent(share)])


def _lines(rows: dict[str, list[Values]]) -> Iterator[Table]:
    totals = {row["label"]: row for row in rows["lead"]}
    own = list(_by_first_round(rows["start"], rows["line"]))
    theirs = [_line(row, row["label"]) for row in rows["their lead"][:_MOST_LINES]]
    theirs += _others(rows["their lead"][_MOST_LINES:], "rarer line")
    notes = (
        "A row in bold counts all the lines that began that way. “Ours” is our best line on the "
        "same deals, and the gain is over that, in points. Brackets show what the defenders' cards "
        "told declarer. The rate of a whole line depends on what had happened by then: compare it "
        "with ours, and not with another line's.",
        "Our line gets no such lead, so the gain here is mostly what the lead gave away.",
    )
    for leader, shown, note in zip(LEADERS, (own, theirs), notes, strict=True):
        if shown and (total := totals.get(leader)):
            shown.append(Row(["All", f"{total['judged']:,}", "100.0", *_fared(total)], "total"))
        if shown:
            header = ["Line", "Cases", "Taken, %", *_HOW_IT_FARED]
            yield Table(header, shown, _LEADERS[leader], note, stacks=True)


def _by_first_round(starts: Sequence[Values], lines: Sequence[Values]) -> Iterator[Row]:
    for start in starts[:_MOST_STARTS]:
        own = [line for line in lines if line["start"] == start["label"]]
        yield replace(_line(start, start["label"]), tone="total")
        if [line["label"] for line in own] != [start["label"]]:
            yield from (_line(line, f"– {line['label']}") for line in own[:_MOST_LINES])
            yield from _others(own[_MOST_LINES:], "rarer line", "– ")
    yield from _others(starts[_MOST_STARTS:], "rarer start")


def _line(row: Values, name: str) -> Row:
    return _row(row, name, percent(row["share"]), *_fared(row))


def _endings(rows: dict[str, list[Values]]) -> Table:
    details = {CLAIMED: rows["claim"][:_MOST_LINES], DISTURBED: rows["disturbance"]}
    shown = []
    for row in (row for row in rows["ending"] if row["cases"]):
        cells = [_ENDINGS[row["label"]], f"{row['cases']:,}", percent(row["share"])]
        shown.append(Row([*cells, percent(row["best"])], "total"))
        shown += (
            _row(
                part,
                f"– {part['label']}",
                percent(part["share"] * row["share"]),
                percent(part["best"]),
            )
            for part in details.get(row["label"], ())
        )
    return Table(["", "Cases", "Share, %", "Ours works, %"], shown)


def _of_claims(claimed: Values, played: Values, totals: Sequence[Values]) -> Iterator[str]:
    yield f"{counted(claimed['cases'], 'case')} ended in a claim before the suit was settled."
    if played["cases"]:
        yield (
            f"Our line works on {percent(claimed['best'])}% of those layouts, against "
            f"{percent(played['best'])}% where the suit was played out."
        )
    for own in (total for total in totals if total["judged"]):
        both, worked = claimed["cases"] + own["judged"], own["worked"] * own["judged"]
        yield (
            f"If they could all be judged, declarers' own rate of {percent(own['worked'])}% might "
            f"be anywhere from {percent(worked / both)}% to "
            f"{percent((worked + claimed['cases']) / both)}%."
        )
    yield "A declarer who can claim needs no risk, so safe lines may be commoner than they seem."


def _layouts(layouts: Sequence[Values]) -> Table:
    rows = [
        [
            *(holding_text(hand.removeprefix(VOID)) for hand in row["label"].split(" / ")),
            f"{row['cases']:,}",
            share_and_span(row["share"], row["low"], row["high"]),
            percent(row["theory"]),
            percent(row["worked"]),
            {None: "", 0: "fails", 1: "works"}[row["best"]],
        ]
        for row in layouts
        if row["cases"]
    ]
    if unseen := [row["theory"] for row in layouts if not row["cases"]]:
        rows.append(["All others", "", "0", percent(0), percent(sum(unseen))])
    note = (
        "Every case is counted here. An x is any of the lowest cards, and equal honours may be "
        "swapped. Theory is for random deals; these were chosen by their auctions, so they need "
        f"not match it. {_ONLY_DECLARERS}"
    )
    header = ["West", "East", "Cases", "Seen, %", "Theory", "Worked, %", "Ours"]
    return Table(header, rows, note=note, text_columns=(0, 1, 6), accent=[4])


def _command(answer: SuitRecordsAnswer, row: Values) -> Iterator[Block]:
    pattern = answer.selection.pattern
    if words := show_command(answer, pattern.text if pattern else None):
        words += flags(
            combination=row["combination"].replace(" opposite", ""), tricks=row["tricks"]
        )
        words += flags(by="use", group=answer.use) if answer.use else []
        one_row = " ".join(flags(by="line", group="LABEL"))
        text = (
            f"For its records, run this beside the files (for one row, add {one_row}, or the same "
            "for a start, a layout, an ending or a use)"
        )
        yield RecordsCommand([words], text, only="page")
