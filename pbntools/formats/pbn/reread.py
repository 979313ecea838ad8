"""PBN that is already in memory, and records put through the reader again."""

from collections.abc import Sequence

import polars as pl

from pbntools.core.schema import SCHEMA
from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input
from pbntools.formats.pbn.columns import to_records
from pbntools.formats.pbn.export import to_pbn
from pbntools.formats.pbn.games import GameCutter
from pbntools.formats.pbn.inheritance import Inheritance
from pbntools.formats.pbn.play import PLAY_KINDS
from pbntools.formats.pieces import Piece


def read_pbn(text: str, wanted: Sequence[str], *, thorough: bool = False) -> pl.DataFrame:
    """Return the wanted columns of some PBN text."""
    piece = Piece(Input("", "", None, named=True), text.replace("\r", "").encode(), final=True)
    cutter = GameCutter(Limits(max_record_mb=1e6), report=lambda *_: None)
    frames = [pl.DataFrame(schema=SCHEMA).select(wanted)]
    for games in [*cutter.add(piece), *cutter.finish()]:
        Inheritance().resolve(games)
        frames.append(to_records(games, wanted, thorough=thorough).frame)
    return pl.concat(frames)


def with_play_checked(block: pl.DataFrame) -> pl.DataFrame:
    """Add the problems of their play to stored records. These have no line of their own."""
    again = read_pbn("\n".join(to_pbn(block)), ["problems"], thorough=True)["problems"]
    of_play = pl.element().struct.field("kind").is_in(PLAY_KINDS)
    unplaced = pl.element().struct.with_fields(line=pl.lit(None, pl.Int64))
    found = again.list.filter(of_play).list.eval(unplaced)
    return block.with_columns(pl.col("problems").list.concat(found))
