"""The `tags` column of some records, looked up by name as a file's own tags are."""

from collections.abc import Collection
from functools import cached_property
from typing import Protocol

import polars as pl

COMMENT = r"(?m)\{[^}]*\}|;.*|^%.*"


class Tags(Protocol):
    """The tags of some records. Each answer is of a record's first tag with the name, or null."""

    @property
    def names(self) -> Collection[str]:
        """Return the names that any record has."""

    def values(self, name: str) -> pl.Series:
        """Return what stands between the tag's quotes."""

    def sections(self, name: str) -> pl.Series:
        """Return what follows the tag, without its comments."""


class StoredTags:
    """The `Tags` of a block of records."""

    def __init__(self, block: pl.DataFrame) -> None:
        self._height = block.height
        self._sections: dict[str, pl.Series] = {}
        lists = block.select("tags").with_row_index("row")
        self.entries = lists.explode("tags", empty_as_null=False, keep_nulls=False).unnest("tags")

    @cached_property
    def names(self) -> Collection[str]:
        return set(self.entries["name"].unique().drop_nulls())

    def values(self, name: str) -> pl.Series:
        return self._firsts(name, "value")

    def sections(self, name: str) -> pl.Series:
        if name not in self._sections:
            self._sections[name] = self._firsts(name, "text").str.replace_all(COMMENT, " ")
        return self._sections[name]

    def _firsts(self, name: str, part: str) -> pl.Series:
        blank = pl.Series(dtype=pl.String).extend_constant(None, self._height)
        if name not in self.names:
            return blank
        found = self.entries["row", part].filter(self.entries["name"] == name)
        found = found.filter(found["row"].diff().ne_missing(0))
        return blank.scatter(found["row"], found[part])
