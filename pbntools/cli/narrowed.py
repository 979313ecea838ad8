"""Saying on a page which filters were set, so that nobody quotes a part as the whole."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pbntools.cli.options import filters_in_words

if TYPE_CHECKING:
    import polars as pl

    from pbntools.cli.output import View
    from pbntools.query.filters import Filters
    from pbntools.report.document import Document


def narrowed(view: View, filters: Filters) -> View:
    """The view, with the filters in its subtitle. It names a player who is followed itself."""
    words = filters_in_words({name: value for name, value in filters.items() if name != "player"})

    def with_filters(result: pl.DataFrame) -> Document:
        document = view(result)
        said = [document.subtitle.removesuffix("."), f"Only records {words}."]
        return replace(document, subtitle=". ".join(filter(None, said))) if words else document

    return with_filters
