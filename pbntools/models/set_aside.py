"""What really happened at a table, kept apart from the model's auction or play of its deal."""

import re
from collections.abc import Mapping

import polars as pl

from pbntools.core.play_tags import LEAD_TAGS, PLAYED_CARDS
from pbntools.core.records import as_lists
from pbntools.core.schema import MODEL, TAG
from pbntools.core.tag_columns import ADJUSTMENT, PLAY_ORIGIN
from pbntools.formats.pbn.tags import ORIGIN, SCORE_TAGS, export_place

PREFIX = "Recorded"

_RESULT_COLUMNS = {"Contract": "contract", "Declarer": "declarer", "Result": "tricks"}
_SECTIONS = ("Auction", "Play")
_OF_THE_AUCTION = ("Contract", "Declarer", "Auction", "Note", ORIGIN)
_OF_THE_PLAY = (
    *("Result", "Play", "ScoreIMP", "ScoreMP", "ScorePercentage", "ScoreRubber"),
    *(PLAYED_CARDS, PLAY_ORIGIN, *LEAD_TAGS, *SCORE_TAGS),
    *(ADJUSTMENT, "Percentage_NS", "Percentage_EW"),
)
_COMMENT = re.compile(r"(\{[^}]*\}|;.*\n?|^%.*\n?)", re.MULTILINE)


def set_aside(block: pl.DataFrame) -> pl.Series:
    """Return the `tags` column, with all that belongs to the real auction and play renamed."""
    name = pl.col("name")
    displaced = (
        _is_one_of(*_OF_THE_AUCTION, *_OF_THE_PLAY)
        # A value that could not be used must not be written in place of the one now chosen.
        | ((name == "Dealer") & pl.col("dealer").is_null())
        | ((name == "Vulnerable") & pl.col("vulnerable").is_null())
    )
    return _renamed(block, displaced, _RESULT_COLUMNS)


def set_aside_the_play(block: pl.DataFrame) -> pl.Series:
    """Do the same for the real play alone. An earlier play by a model is dropped."""
    follows_play = _is_one_of("Play").cum_max().over("index")
    displaced = _is_one_of(*_OF_THE_PLAY) | (_is_one_of("Note") & follows_play)
    is_models = pl.col("play_origin").eq_missing(MODEL)
    return _renamed(block, displaced, {"Result": "tricks"}, dropped=is_models)


def _is_one_of(*tags: str) -> pl.Expr:
    return pl.col("name").str.to_lowercase().is_in([tag.lower() for tag in tags]).fill_null(False)


def _renamed(
    block: pl.DataFrame,
    displaced: pl.Expr,
    held: Mapping[str, str],
    dropped: pl.Expr | bool = False,
) -> pl.Series:
    """Rename the `displaced` tags, among which are those that are `held` in columns."""
    name, value, text = pl.col("name"), pl.col("value"), pl.col("text")
    rows = block.select("tags", "dealer", "vulnerable", "play_origin", *held.values())
    rows = rows.with_row_index()
    tags = rows.explode("tags", empty_as_null=False, keep_nulls=False).unnest("tags")
    in_columns = pl.concat(
        rows.select("index", "play_origin", name=pl.lit(tag), held=pl.col(column).cast(pl.String))
        for tag, column in held.items()
    ).drop_nulls()
    tags = tags.join(
        in_columns,
        on=["index", "play_origin", "name"],
        nulls_equal=True,
        how="full",
        coalesce=True,
        maintain_order="left",
    )

    tags = tags.with_columns(displaced=displaced.fill_null(False))
    displaced = pl.col("displaced")
    says_nothing = value.fill_null("").is_in(["", "?"]) & text.is_null()
    tags = tags.with_columns(value=value.fill_null(pl.col("held"))).filter(
        ~(displaced & (says_nothing | dropped))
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
