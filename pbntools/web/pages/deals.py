"""The deals behind a count, as diagrams."""

from collections.abc import Sequence
from dataclasses import replace

from pbntools.commands.show import MOST_SHOWN, ShowAnswer, show
from pbntools.core.errors import RefusalError
from pbntools.core.records import Records
from pbntools.report.document import Block, Document, Link, Sheet, ShownBoard
from pbntools.web.forms import Field, Form, number
from pbntools.web.pages.auctions import START
from pbntools.web.pages.deal import address_of
from pbntools.web.pages.fields import AUCTION, FILTERS
from pbntools.web.pages.source import Source
from pbntools.web.questions import Asked, Page
from pbntools.web.record_store import RecordStore

MOST_DOWNLOADED = 20_000
_AT_FIRST = 12
_FIELDS = (
    AUCTION,
    *FILTERS,
    Field("contract", "Contract", "Any"),
    Field("board", "Board", "Any"),
    Field("split", "Split, LHO first", "Any"),
    Field("suit", "In the suit", "Side suits"),
    Field("n", "Show", str(_AT_FIRST), read=number(1, MOST_SHOWN)),
    replace(AUCTION, name="among", kind="hidden"),
    Field("played", "Only with a result", kind="tick"),
    Field("we_declare", "Only where our side declares", kind="tick"),
)


def with_openers(result: ShowAnswer, document: Document) -> Sequence[Block]:
    """Each board gets a link that opens it as one's own deal."""
    match document.blocks:
        case [Sheet(boards)]:
            links = map(address_of, result.records.to_dicts())
            return [
                Sheet(
                    [
                        ShownBoard([*board.blocks, Link("Open it from a seat", link)])
                        for board, link in zip(boards, links, strict=True)
                    ]
                )
            ]
    return document.blocks


def _ask(form: Form, store: RecordStore) -> Asked:
    source = Source.of(form, store, form["auction"] or (None if store else START))
    options = form.given("board", "split", "suit", "we_declare", "played")
    options |= {"by": "contract", "group": form["contract"]} if form["contract"] else {}
    n = form["n"] or _AT_FIRST

    def every(result: ShowAnswer) -> Records:
        if (count := result.count) > MOST_DOWNLOADED:
            raise RefusalError(
                f"That is {count:,} records, and a download may have {MOST_DOWNLOADED:,}. Narrow "
                "them, or use the command 'pbntools convert'."
            )
        whole = source.panel("all", "", "show", show, **options, n=MOST_DOWNLOADED).answer()
        return whole.records

    def shown(result: ShowAnswer, document: Document) -> Sequence[Block]:
        more = Link("Show more", form.address(n=min(4 * n, MOST_SHOWN)))
        has_more = n < min(result.count, MOST_SHOWN)
        return [*with_openers(result, document), *[more] * has_more]

    boards = source.panel("boards", "", "show", show, **options, n=n)
    return Asked([replace(boards, shown=shown, deals=every)])


DEALS = Page(
    "/deals",
    "Deals",
    "tool.html",
    _FIELDS,
    _ask,
    "The records that fit, as diagrams. Any of them can be opened from a player's seat.",
    needs_records=True,
)
