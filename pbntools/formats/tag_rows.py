"""Other formats' games as rows of PBN tags, so that one judge serves them all."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from pbntools.core.schema import SCHEMA
from pbntools.formats.paths import Input
from pbntools.formats.pbn.columns import to_records
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import PADDING, Buffer, Ints
from pbntools.formats.pieces import Piece

# `text` is what follows a tag. A row with no name has the comments before a game, in braces.
TAG_ROWS = pl.Schema({"game": pl.Int64, "name": pl.String, "value": pl.String, "text": pl.String})


def rows_of(tags: pl.DataFrame | Mapping[str, pl.Series]) -> pl.DataFrame:
    """Return tag rows, given a column for each name and a row for each game.

    A blank gives no tag.
    """
    wide = pl.DataFrame(tags).cast(pl.String).with_row_index("game")
    rows = wide.unpivot(index="game", variable_name="name").drop_nulls()
    return joined([rows.filter(pl.col("value").str.strip_chars() != "")])


def joined(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Join frames that each have some of the columns of `TAG_ROWS`."""
    return pl.concat([pl.DataFrame(schema=TAG_ROWS), *parts], how="diagonal_relaxed")


def games_of(rows: pl.DataFrame, origins: list[Input], origin: Ints, lines: Ints) -> Games:
    """Return the games of some tag rows.

    Every game must have a tag. `origin` and `lines` are by game.
    """
    rows = rows.sort("game", pl.col("name").is_not_null(), maintain_order=True)
    value = pl.col("value").fill_null("").str.strip_chars()
    value = value.str.replace_all(r"\s{2,}|[^\S ]", " ").str.replace_all("\\", "\\\\", literal=True)
    laid_out = rows.select(value, text=pl.format("]\n{}", pl.col("text").fill_null("")))
    sizes = laid_out.select(pl.all().str.len_bytes().cast(pl.Int64)).to_numpy()
    text = laid_out.select(pl.concat_str(pl.all()).str.join("").cast(pl.Binary)).item()
    raw = Buffer(text + PADDING)

    text_end = np.cumsum(sizes.sum(axis=1))
    value_end = text_end - sizes[:, 1]
    value_start = value_end - sizes[:, 0]
    game, is_tag = rows["game"].to_numpy(), rows["name"].is_not_null().to_numpy()
    tags, numbers = np.flatnonzero(is_tag), np.arange(len(lines))
    comments = list(zip((value_end[~is_tag] + 2).tolist(), text_end[~is_tag].tolist(), strict=True))
    end = text_end[np.searchsorted(game, numbers, side="right") - 1]
    start = value_start[tags[np.searchsorted(game[tags], numbers)]]
    lead = value_start[np.searchsorted(game, numbers)]
    names = rows["name"].drop_nulls()
    known = sorted(names.unique())
    return Games(
        pieces=[Piece(given, b"", final=True) for given in origins],
        line_starts=lead,
        line_numbers=lines,
        raw=raw,
        comments=comments,
        names=known,
        piece=origin,
        lead=np.where(lead < start, lead + 2, lead),
        start=start,
        end=end,
        tail_end=end,
        game=game[tags],
        name=names.cast(pl.Enum(known)).to_physical().to_numpy().astype(np.int64),
        position=value_start[tags],
        value_start=value_start[tags],
        value_end=value_end[tags],
        text_start=value_end[tags] + 1,
        text_end=text_end[tags],
    )


def unplaced_games(rows: pl.DataFrame, count: int) -> Games:
    """Return the games of tag rows that come from no file."""
    nowhere = np.zeros(count, dtype=np.int64)
    return games_of(rows, [Input("", "", None, named=True)], nowhere, nowhere)


def unplaced_records(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    """Return the records of tag rows, with no `source`, `file` or `line`."""
    records = to_records(unplaced_games(rows, count), list(SCHEMA)).frame
    no_line = pl.element().struct.with_fields(line=pl.lit(None, pl.Int64))
    nowhere = (pl.lit(None, SCHEMA[name]).alias(name) for name in ("source", "file", "line"))
    return records.with_columns(*nowhere, pl.col("problems").list.eval(no_line))
