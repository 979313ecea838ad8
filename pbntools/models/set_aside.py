"""What really happened at a table, kept apart from the auction that the model gives its deal."""

import re

import polars as pl

from pbntools.core.play_tags import LEAD_TAGS, PLAYED_CARDS
from pbntools.core.records import as_lists
from pbntools.core.schema import TAG
from pbntools.core.tag_columns import ADJUSTMENT, PLAY_ORIGIN
from pbntools.formats.pbn.tags import ORIGIN, SCORE_TAGS, export_place

PREFIX = "Recorded"

_RESULT_COLUMNS = {"Contract": "contract", "Declarer": "declarer", "Result": "tricks"}
_SECTIONS = ("Auction", "Play")
_OF_THE_TABLE = (
    *_RESULT_COLUMNS,
    *_SECTIONS,
    *("Note", "ScoreIMP", "ScoreMP", "ScorePercentage", "ScoreRubber", ORIGIN),
    *(PLAYED_CARDS, PLAY_ORIGIN, *LEAD_TAGS, *SCORE_TAGS),
    *(ADJUSTMENT, "Percentage_NS", "Percentage_EW"),
)
_COMMENT = re.compile(r"(\{[^}]*\}|;.*\n?|^%.*\n?)", re.MULTILINE)


def set_aside(block: pl.DataFrame) -> pl.Series:
    """Return the `tags` column, with all that belongs to the real auction and play renamed."""
    name, value, text = pl.col("name"), pl.col("value"), pl.col("text")
    rows = block.select("tags", "dealer", "vulnerable", *_RESULT_COLUMNS.values()).with_row_index()
    tags = rows.explode("tags", empty_as_null=False, keep_nulls=False).unnest("tags")
    in_columns = pl.concat(
        rows.select("index", name=pl.lit(tag), held=pl.col(column).cast(pl.String))
        for tag, column in _RESULT_COLUMNS.items()
    ).drop_nulls()
    tags = tags.join(
        in_columns, on=["index", "name"], how="full", coalesce=True, maintain_order="left"
    )

    displaced = (
        name.str.to_lowercase().is_in([tag.lower() for tag in _OF_THE_TABLE])
        # A value that could not be used must not be written in place of the one now chosen.
        | ((name == "Dealer") & pl.col("dealer").is_null())
        | ((name == "Vulnerable") & pl.col("vulnerable").is_null())
    ).fill_null(False)
    says_nothing = value.fill_null("").is_in(["", "?"]) & text.is_null()
    tags = tags.with_columns(value=value.fill_null(pl.col("held"))).filter(
        ~(displaced & says_nothing)
    )
    section = pl.when(name.is_in(_SECTIONS)).then(text)
    tags = tags.with_columns(
        name=pl.when(displaced).then(PREFIX + name).otherwise(name),
        value=pl.when(displaced).then(value.fill_null("?")).otherwise(value),
        text=section.map_elements(_as_comments, return_dtype=pl.String).fill_null(text),
    )
    places = {tag: export_place(tag) for tag in tags["name"].drop_nulls().unique()}
    place = name.replace_strict(places, default=-1, return_dtype=pl.Int8)
    tags = tags.sort("index", place, "name", maintain_order=True)
    entries = tags.select(*TAG.to_schema()).to_struct()
    return as_lists(entries, tags["index"].to_numpy(), block.height)


def _as_comments(section: str) -> str:
    """Turn a section's calls or cards into comments.

    Calls or cards may follow only their own tags: other programs would stumble on them.
    """
    pieces = _COMMENT.split(section)
    for place in range(0, len(pieces), 2):
        if words := pieces[place].strip():
            pieces[place] = pieces[place].replace(words, "{" + words.replace("}", ")") + "}")
    return "".join(pieces)
