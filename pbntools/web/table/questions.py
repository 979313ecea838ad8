"""What can be asked at the table, where the answer need not draw the deal again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.scales import IMPS, SCALES
from pbntools.board.board import Position
from pbntools.board.moves import is_bidding
from pbntools.commands.advise import AdviceAnswer, advise
from pbntools.commands.explain import explain
from pbntools.commands.locate import locate
from pbntools.options.lookup import options_of
from pbntools.options.spelling import command_words
from pbntools.report.diagram import MEANINGS_HEADER, position_blocks
from pbntools.report.document import Aside, Block, Document, Paragraph, Row, Table
from pbntools.web.questions import SEED, Panel

_TITLES = {"odds": "Where are the cards?", "advice": "Advice"}


def odds_panel(position: Position, options: Mapping[str, Any]) -> Panel[Any]:
    return _panel("odds", "locate", locate, position, options)


def advice_panel(position: Position, options: Mapping[str, Any]) -> Panel[Any]:
    """Return the advice for a player whose turn it is."""
    if is_bidding(position):
        return _panel("advice", "explain", explain, position, options)
    return _panel("advice", "advise", advise, position, options)


def without_the_deal(position: Position, _: Answer, document: Document) -> Sequence[Block]:
    """Drop the hands and tricks that the table shows, and fold away the meanings of the calls."""
    drawn = position_blocks(position.to_score())
    blocks = [block for block in document.blocks[1:] if block not in drawn]
    meanings = [
        each for each in blocks if isinstance(each, Table) and each.header == MEANINGS_HEADER
    ]
    folded = [Aside("What the calls were taken to mean", meanings)] if meanings else []
    return [*(block for block in blocks if block not in meanings), *folded]


def _panel(
    name: str,
    command: str,
    analysis: Callable[..., Any],
    position: Position,
    options: Mapping[str, Any],
) -> Panel[Any]:
    offered = options_of(command)
    taken = {key: value for key, value in {**options, "seed": SEED}.items() if key in offered}
    if not position.auction.calls and not is_bidding(position):  # No system bears on a contract.
        taken = {key: taken[key] for key in taken if key in ("seed", "scoring", "signals")}
    said = command_words(command, **position.as_options(), **taken)
    answer = partial(analysis, position, **taken)
    key = position.auction.alerts, tuple(taken.values())
    panel = Panel(name, _TITLES[name], [said], answer, partial(_in_brief, position), key=key)
    return replace(
        panel, is_brief=True, is_by_model=name == "advice" or bool(position.auction.calls)
    )


def _in_brief(position: Position, answer: Answer, document: Document) -> Sequence[Block]:
    """Show the findings and the first table, and fold the rest away.

    The rest of the advice has an invented layout, which here would be taken for the real one.
    """
    blocks = without_the_deal(position, answer, document)
    end = next((at for at, block in enumerate(blocks) if isinstance(block, Table)), len(blocks))
    first = [*blocks[: end + 1]]
    rest = [] if isinstance(answer, AdviceAnswer) else [*blocks[end + 1 :]]
    if first and isinstance(table := first[-1], Table) and table.note:
        first[-1], rest = replace(table, note=""), [Paragraph(table.note, "note"), *rest]
        if isinstance(answer, AdviceAnswer):
            first[-1], rest = _narrowed(table, answer.frame["scoring"][0]), [table]
    return [*first, Aside("More", [Paragraph(f"{document.subtitle}.", "note"), *rest])]


def _narrowed(advice: Table, scoring: str) -> Table:
    """Keep the columns that fit beside the table: how each card fares, at this scoring alone."""
    wanted = ("Card", "Makes, %", "IMPs" if SCALES[scoring] == IMPS else "MPs, %")
    columns = [*map(advice.header.index, wanted), -1]
    rows = [Row([row.cells[at] for at in columns], row.tone) for row in advice]
    header = [advice.header[at].replace("Makes", "Contract makes") for at in columns]
    return Table(header, rows, text_columns=(len(header) - 1,))
