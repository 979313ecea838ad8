"""The auction explorer: what came next, how the suits split, and how the contracts fared."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pbntools.bridge.calls import CALLS
from pbntools.commands.auctions import AuctionsAnswer, auctions
from pbntools.commands.results import ResultsAnswer, results
from pbntools.commands.splits import SplitsAnswer, splits
from pbntools.core.errors import PbnToolsError, UsageError
from pbntools.core.notes import progress
from pbntools.options.spelling import spelled_by
from pbntools.query.patterns import RANDOM, Pattern, parse
from pbntools.report.document import Block, Cell, Document, Heading, Link, Row, Table
from pbntools.report.views.auctions import calls_table
from pbntools.report.views.results import whose_figures
from pbntools.report.views.splits.panels import sections
from pbntools.report.views.splits.tables import frequencies
from pbntools.report.wording import THIN, give_or_take, share_and_span, with_symbols
from pbntools.web.forms import Form
from pbntools.web.jobs import Job
from pbntools.web.pages.fields import fields_of
from pbntools.web.pages.source import MODEL_FIELDS, RecordSource, counts_files
from pbntools.web.questions import Asked, Page, Panel
from pbntools.web.record_store import RecordStore

START = "(...)"
_MOST_CALLS, _MOST_CONTRACTS = 20, 10
_WORTH_WARMING, _WORTH_ALL_PANELS = 20_000, 60_000  # Records.


def _ask(form: Form, store: RecordStore) -> Asked:
    pattern = parse(form["auction"] or START)
    source = RecordSource.of(form, store, pattern.text)
    # Until a call is chosen, results count though they have no auction, as most clubs' do not.
    chosen = None if pattern.text == START else pattern.text
    panels: list[Panel[Any]] = []
    box = _continuations(pattern)
    if pattern.ending != "closed" and (box or pattern.keyword):
        following = source.panel("calls", "What was bid next", "auctions", auctions)
        panels.append(
            replace(following, shown=partial(_next_calls, form, None if store else pattern.text))
        )
    if store:
        fared = replace(source, auction=chosen).panel(
            "contracts", "How the contracts fared", "results", results, by="contract"
        )
        panels.append(replace(fared, shown=partial(_contracts, form, chosen)))
    split = source.panel("splits", "How the suits split", "splits", splits)
    panels.append(replace(split, shown=partial(_splits, form, pattern)))
    extras = {
        "box": {call: _address(form, text) for call, text in box.items()},
        "trail": [(call, _address(form, text)) for call, text in _trail(pattern)],
        "endings": _endings(form, pattern),
        "deals": form.address("/deals", auction=chosen),
        "is_over": not (box or pattern.keyword),
    }
    return Asked(panels, extras)


def _address(form: Form, auction: str) -> str:
    return form.address(auction=None if auction == START else auction)


def _continued(pattern: Pattern, calls: Sequence[str]) -> str:
    return "-".join([*calls, "..." if pattern.ending == "silent" else START])


def _continuations(pattern: Pattern) -> dict[str, str]:
    """Return the pattern after each call that can be made next."""
    is_theirs = pattern.turns and pattern.turns[-1].ours and pattern.ending != "silent"
    found = {}
    for call in CALLS:
        written = call.replace("Pass", "P")
        with suppress(UsageError):
            text = _continued(pattern, [*pattern.calls, f"({written})" if is_theirs else written])
            found[call] = parse(text).text
    return found


def _trail(pattern: Pattern) -> list[tuple[str, str]]:
    calls = pattern.calls
    labels = ["Auctions", *map(with_symbols, calls)]
    return [(label, _continued(pattern, calls[:made])) for made, label in enumerate(labels)]


def _endings(form: Form, pattern: Pattern) -> list[tuple[str, str, bool]]:
    """List the ways to end a pattern, each with any address and whether it is the present one."""
    calls = pattern.calls
    endings = {
        "open": ("Any bidding", [START]),
        "silent": ("Opponents silent", ["..."]),
        "closed": ("All pass", []),
    }
    return [
        (
            label,
            _address(form, "-".join(calls + last)) if calls + last else "",
            ending == pattern.ending and not pattern.keyword,
        )
        for ending, (label, last) in endings.items()
    ]


def _next_calls(
    form: Form, among: str | None, result: AuctionsAnswer, document: Document
) -> Sequence[Block]:
    """Link each call to its sequel, and each count to its deals, `among` any of the model's."""
    blocks: list[Block] = []
    for (origin,), rows in result.frame.partition_by("origin", as_dict=True).items():
        table = calls_table(shown := rows.head(_MOST_CALLS), only="page")
        lines = [
            [
                replace(call, link=_address(form, row["auction"])),
                replace(records, link=form.address("/deals", auction=row["auction"], among=among)),
                replace(share, bar=row["share"]),
                *others,
            ]
            for row, (call, records, share, *others) in zip(shown.to_dicts(), table, strict=True)
        ]
        caption = "" if origin == "records" else "Bid by a model, not by people"
        note, rarer = table.note, rows.height - _MOST_CALLS
        if rarer > 0:
            note += f" The bidding box has {rarer} rarer calls."
        blocks.append(replace(table, rows=lines, caption=caption, note=note))
    return blocks or document.blocks


def _contracts(
    form: Form, auction: str | None, result: ResultsAnswer, document: Document
) -> Sequence[Block]:
    def line(row: dict[str, Any], deals: dict[str, int]) -> Row:
        def mean(name: str, digits: int) -> str:
            has_margin = deals[name] >= THIN
            return give_or_take(row, name, digits, signed=name != "tricks", has_margin=has_margin)

        link = form.address("/deals", auction=auction, contract=row["group"], played=1)
        cells: list[str | Cell] = [
            with_symbols(row["group"]) + ("" if row["origin"] == "records" else " (model)"),
            Cell(f"{row['records']:,}", link=link),
            *([f"{row['played']:,}"] if form["player"] else []),
            Cell(share_and_span(row["makes"], row["low"], row["high"]), bar=row["makes"]),
            *(mean("tricks", 1), mean("score", 0), mean("imps", 1)),
        ]
        return Row(cells, "thin" if deals["score"] < THIN else "plain")

    rows = result.frame.with_columns(sizes=result.sizes.to_struct())
    rows = rows.sort("records", descending=True, maintain_order=True)
    if rows.is_empty():
        return document.blocks
    declared = ["Declared"] if form["player"] else []
    others = f" The downloads have all {rows.height}." if rows.height > _MOST_CONTRACTS else ""
    table = Table(
        ["Contract", "Records", *declared, "Makes, %", "Tricks", "Score", "IMPs"],
        [line(row, row["sizes"]) for row in rows.head(_MOST_CONTRACTS).to_dicts()],
        note=f"{whose_figures(result, auction)} IMPs are against the other tables of the board. "
        f"Intervals are 95%; a mean of under {THIN} deals has none.{others}",
        stacks=True,
    )
    return [table]


def _splits(
    form: Form, pattern: Pattern, result: SplitsAnswer, document: Document
) -> Sequence[Block]:
    """Link each count to its deals, unless people's records and a model's stand side by side."""
    deals = partial(form.address, "/deals", auction=pattern.text)
    blocks = [
        *_without_method(document),
        Link("See all the deals that are counted", deals(we_declare=1)),
    ]
    if result.frame["origin"].n_unique() != 1 or pattern.keyword == RANDOM:
        return blocks
    [panel] = sections(result.frame, result.evenest(), by=())[0].panels
    plain = frequencies(panel)
    linked = frequencies(panel, lambda suit, split: deals(suit=suit, split=split))
    return [linked if block == plain else block for block in blocks]


def _without_method(document: Document) -> Sequence[Block]:
    """Drop the heading and the method, which the page to download still has."""
    headings = [n for n, block in enumerate(document.blocks) if isinstance(block, Heading)]
    if len(headings) < 2:
        return document.blocks
    return document.blocks[headings[0] + 1 : headings[-1]]


def warm_up(store: RecordStore) -> None:
    """Work out the first steps of the tree, which are the slowest, before they are clicked."""
    waiting = [(START, store.records.height)]
    for done, (auction, records) in enumerate(waiting):
        progress("Preparing the auctions", done)
        form = Form(AUCTIONS.path, AUCTIONS.fields, {"auction": auction})
        for panel in _ask(form, store).panels[: 1 if records < _WORTH_ALL_PANELS else None]:
            with Job(), spelled_by(AUCTIONS.spelling), suppress(PbnToolsError):
                rows = panel.result(store).frame
                if panel.name == "calls":
                    large = rows.filter(rows["records"] > _WORTH_WARMING)
                    waiting += large.select("auction", "records").rows()


AUCTIONS = Page(
    "/auctions",
    "Auctions",
    "auctions.html",
    fields_of("auctions", *MODEL_FIELDS),
    _ask,
    counts_files=counts_files,
)
