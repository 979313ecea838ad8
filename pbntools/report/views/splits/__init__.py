"""The page of `splits`, after Matthew Kidd's "The Silence of the Lambs" (2015)."""

from collections.abc import Iterator, Sequence

from pbntools.commands.splits import SplitsAnswer
from pbntools.core.words import listed
from pbntools.options.spelling import command_words, flags, option
from pbntools.query.patterns import RANDOM
from pbntools.report.against_theory import STARS_AND_INTERVALS
from pbntools.report.document import (
    Aside,
    Beside,
    Block,
    Bullets,
    Document,
    Heading,
    Paragraph,
    RecordsCommand,
)
from pbntools.report.records_command import command_for_records
from pbntools.report.views.splits import figures, findings, sentences, tables
from pbntools.report.views.splits.panels import Section, SplitPanel, evenest_name, sections
from pbntools.report.wording import NO_RECORDS

_TITLE = "How the suits split"
_MOST_COMPARED = 40
_MOST_IN_DETAIL = 16
_MOST_AS_DOTS = 4
_KEY_TO_GAPS = (
    "The gap is from theory, and the interval is 95%. * Further from theory than chance would "
    f"explain. {STARS_AND_INTERVALS} "
)


def view(answer: SplitsAnswer) -> Document:
    frame, by = answer.frame, answer.by
    if frame.is_empty():
        return Document(_TITLE, [Paragraph(NO_RECORDS)])
    parts = sections(frame, answer.evenest(), by)
    missing = frame["missing"].unique(maintain_order=True).to_list()
    cards = listed([sentences.NUMBERS[n] for n in missing], "or")
    subtitle = f"When the defenders hold {cards} {'card' if missing == [1] else 'cards'} of a suit"
    keys = listed([key.replace("vulnerable", "vulnerability") for key in by])
    subtitle += f", by {keys}" if by else ""
    has_model = any(panel.is_model for section in parts for panel in section.panels)
    has_gaps = any(
        len(_side_by_side(panels)) == 1 for part in parts for panels in part.by_missing.values()
    )
    key = _KEY_TO_GAPS if has_gaps else ""
    blocks = [
        *_opening(parts, missing),
        *(block for section in parts for block in _section(answer, section, len(missing) > 1)),
        *([Paragraph(sentences.MODEL_CAUTION, "warning")] if has_model else []),
        Paragraph(
            f"Figures are percentages. {sentences.how_to_read(missing[0])} {key}"
            f"For every interval, plots and mean hands, add {option('output', 'report.html')}.",
            "note",
            only="terminal",
        ),
        Heading("Method", only="page"),
        Paragraph(sentences.how_to_read(missing[0]), only="page"),
        *_textbook(parts, missing),
        Bullets(sentences.METHOD, only="page"),
    ]
    return Document(_TITLE, blocks, subtitle)


def _textbook(parts: Sequence[Section], missing: Sequence[int]) -> Iterator[Block]:
    for cards in missing:
        showing = [section for section in parts if cards in section.by_missing]
        yield figures.textbook(showing[0].by_missing[cards][0].main)


def _opening(parts: Sequence[Section], missing: Sequence[int]) -> Iterator[Block]:
    """Yield the headline and the overview. A page of one auction needs neither."""
    for cards in missing:
        rows = [(s, p) for s in parts for p in s.by_missing.get(cards, ()) if p.main.is_side]
        if len(parts) > 1 and rows:
            yield Paragraph(findings.headline(rows), "finding", only="page")
        if len(parts) > 2 and 2 < len(rows) <= _MOST_COMPARED:
            yield from (tables.overview(rows, only="page"), tables.overview(rows, only="terminal"))


def _section(answer: SplitsAnswer, section: Section, name_missing: bool) -> Iterator[Block]:
    is_model = all(panel.is_model for panel in section.panels)
    yield Heading(section.title, badge="model" if is_model else "")
    about = " ".join([sentences.description(section), sentences.background(section)]).strip()
    yield Paragraph(about, only="terminal")
    for place, (missing, panels) in enumerate(section.by_missing.items()):
        if name_missing:
            yield Heading(f"{sentences.NUMBERS[missing].title()} missing", 2)
        some = _side_by_side(panels)
        finding, *rest = _alone(section, some[0]) if len(some) == 1 else _compared(section, some)
        yield from (finding, *([] if place else [Paragraph(about, only="page")]), *rest)
    yield from _commands_for_records(answer, section)


def _side_by_side(panels: list[SplitPanel]) -> list[SplitPanel]:
    """Leave out a group so small that it has cases only in trumps, if others have more."""
    return [panel for panel in panels if panel.main.is_side] or panels


def _commands_for_records(answer: SplitsAnswer, section: Section) -> Iterator[Block]:
    text = section.pattern.text
    if any(panel.about["setting"] is None for panel in section.panels):
        by, even = answer.by, section.panels[0].lines[0].even
        side = "declarer" if answer.from_declarer else None
        cell = flags(suit=even["suit"], split=evenest_name(even["missing"]), relative_to=side)
        is_control = section.pattern.keyword == RANDOM
        yield from command_for_records(
            answer, text, by=by, cell=() if is_control else cell, we_declare=True
        )
    if draws := answer.drawn.get(text):
        commands = [
            command_words("simulate", *draw, output=f"deals{n}.pbn")
            for n, draw in enumerate(draws, 1)
        ]
        yield RecordsCommand(commands, "The model's deals", only="page")


def _alone(section: Section, panel: SplitPanel) -> Iterator[Block]:
    yield Paragraph(findings.finding(section, panel), "finding", only="page")
    if panel.name:
        yield Paragraph(f"Only “{panel.name}” has cases to show.", "note")
    yield from (tables.frequencies(panel), tables.deviations(panel), tables.compact(panel))
    yield Paragraph(findings.finding(section, panel), "finding", only="terminal")
    yield Beside([figures.against_theory([panel]), tables.hands(section, panel)], only="page")
    yield from _making([panel])


def _compared(section: Section, panels: list[SplitPanel]) -> Iterator[Block]:
    largest = sorted(panels, key=lambda panel: -panel.about["cases"])[:_MOST_COMPARED]
    shown = [panel for panel in panels if any(panel is other for other in largest)]
    finding = findings.comparison_finding(section, shown)
    if len(shown) < len(panels):
        finding += f" All this is of the {len(shown)} largest groups."
    yield Paragraph(finding, "finding", only="page")
    if len(shown) < len(panels):
        yield Paragraph(
            f"These are the {len(shown)} largest of {len(panels):,} groups. A CSV has them all.",
            "note",
        )
    yield figures.against_theory(shown) if len(shown) <= _MOST_AS_DOTS else figures.ladder(shown)
    yield from (tables.comparison(shown, only="page"), tables.comparison(shown, only="terminal"))
    yield Paragraph(finding, "finding", only="terminal")
    yield from _making(shown)
    for panel in shown if len(shown) <= _MOST_IN_DETAIL else ():
        details = [
            Paragraph(f"{sentences.size(panel)} {findings.finding(section, panel)}"),
            tables.frequencies(panel),
            tables.deviations(panel),
            tables.hands(section, panel),
        ]
        yield Aside(f"{panel.name}: each suit against theory", details, only="page")


def _making(panels: Sequence[SplitPanel]) -> Iterator[Block]:
    if len(panels) <= _MOST_AS_DOTS and (finding := findings.making_finding(panels)):
        yield Paragraph(finding, "finding")
    if any(panel.about.get("overall_dd_cases") for panel in panels):
        yield from (tables.making(panels, only="page"), tables.making(panels, only="terminal"))
