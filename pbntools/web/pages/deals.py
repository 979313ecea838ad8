"""The deals behind a count, as diagrams."""

from collections.abc import Sequence
from dataclasses import replace

from pbntools.commands.show import MOST_SHOWN, ShowAnswer, show
from pbntools.core.errors import RefusalError
from pbntools.options.lookup import options_of
from pbntools.report.document import Block, Box, Document, Link, Sheet
from pbntools.web.forms import Field, Form, number
from pbntools.web.pages.auctions import START
from pbntools.web.pages.deal import address_of
from pbntools.web.pages.fields import FILTERS, field_of, fields_of
from pbntools.web.pages.source import MODEL_FIELDS, RecordSource, counts_files
from pbntools.web.questions import Asked, Page, Panel
from pbntools.web.record_store import RecordStore

MOST_DOWNLOADED = 20_000
_AT_FIRST, _MOST_FOR_MACHINES = 12, 1000
_PASSED_APART = ("auction", "n", *FILTERS)
_OFFERED = fields_of(
    "show",
    Field("contract", "Contract", "Any"),
    field_of("show", "auction", name="among", kind="hidden"),
    *MODEL_FIELDS,
    n={"label": "Boards shown", "example": f"{_AT_FIRST}", "read": number(1, MOST_SHOWN)},
)
_FIELDS = [each for each in _OFFERED if each.name != "tricks"]  # That goes with a combination.


def with_openers(result: ShowAnswer, document: Document) -> Sequence[Block]:
    """Give each board a link that opens it as one's own deal."""
    match document.blocks:
        case [Sheet(boards)]:
            links = map(address_of, result.records.to_dicts())
            return [
                Sheet(
                    [
                        Box([*board.blocks, Link("Open it from a seat", link)])
                        for board, link in zip(boards, links, strict=True)
                    ]
                )
            ]
    return document.blocks


def _ask(form: Form, store: RecordStore) -> Asked:
    source = RecordSource.of(form, store, form["auction"] or (None if store else START))
    options = form.given(*(name for name in options_of("show") if name not in _PASSED_APART))
    options |= {"by": "contract", "group": form["contract"]} if form["contract"] else {}
    n = form["n"] or _AT_FIRST

    def boards(n: int) -> Panel[ShowAnswer]:
        some = source.panel("boards", "", "show", show, **options, n=n)
        return replace(some, deals=lambda result: result.records)

    def in_full(result: ShowAnswer) -> Panel[ShowAnswer]:
        if result.count > MOST_DOWNLOADED:
            raise RefusalError(
                f"A download may have {MOST_DOWNLOADED:,} records. Narrow these {result.count:,} "
                "with the form."
            )
        return boards(max(result.count, 1))

    def shown(result: ShowAnswer, document: Document) -> Sequence[Block]:
        more = Link("Show more", form.address(n=min(4 * n, MOST_SHOWN)))
        has_more = n < min(result.count, MOST_SHOWN)
        blocks = with_openers(result, document)
        return [*blocks, more] if has_more else blocks

    def is_for_machines(result: ShowAnswer) -> bool:
        return bool(store) and 0 < result.count <= _MOST_FOR_MACHINES

    some = replace(boards(n), shown=shown, in_full=in_full, is_for_machines=is_for_machines)
    return Asked([replace(some, is_long=True)])


DEALS = Page(
    "/deals",
    "Deals",
    "tool.html",
    _FIELDS,
    _ask,
    "The records that fit, as diagrams. Any of them can be opened from a player's seat.",
    counts_files=counts_files,
)
