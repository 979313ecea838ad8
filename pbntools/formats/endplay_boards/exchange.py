"""Records to and from the `Board` objects of the endplay library."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from pbntools.bridge.play import decode, encode
from pbntools.bridge.replay import replay
from pbntools.core.libraries import require_endplay
from pbntools.core.records import Records, as_lists, played_in
from pbntools.core.schema import HOLDING_COLUMNS, SCHEMA
from pbntools.formats.pbn.restated import plays_to_pass_on, restated_entries
from pbntools.formats.writing import typed_blocks


def to_endplay(records: Records) -> list[Any]:
    """Return an endplay `Board` for each record, with its deal, auction, notes, play and tags.

    Nothing is made up. An unknown dealer, vulnerability or contract is None, and an unknown deal
    has no cards. An unknown result is an object that prints as `?` and refuses to be compared.

    >>> import pbntools
    >>> board = pbntools.to_endplay(pbntools.simulate(n=1, seed=1))[0]
    >>> len(board.deal.north), board.contract
    (13, None)
    """
    require_endplay()
    from pbntools.formats.endplay_boards.outgoing import board_of

    columns = [name for name in SCHEMA if name != "problems"]
    restated = map(_restated, typed_blocks(records, columns))
    return [board_of(record) for block in restated for record in block.iter_rows(named=True)]


def _restated(block: pl.DataFrame) -> pl.DataFrame:
    """Make the tags agree with the columns. endplay takes a revoke, but no unheld card."""
    entries = restated_entries(block).sort("row", maintain_order=True)
    tags = as_lists(entries.drop("row").to_struct(), entries["row"].to_numpy(), block.height)
    played = replay(*played_in(block), encode(plays_to_pass_on(block)), allow_revokes=True)
    play = decode(played.sound_cards).fill_null(block["lead"])
    return block.drop(HOLDING_COLUMNS).with_columns(tags=tags, play=play)


def from_endplay(boards: Iterable[Any]) -> pl.DataFrame:
    """Return the records frame for endplay `Board` or `Deal` objects, checked as a file would be.

    What endplay only supposes, such as a dealer from the board number, is null.

    >>> import pbntools
    >>> from endplay.types import Deal
    >>> deal = Deal("N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 63.T865.T964.Q75")
    >>> pbntools.from_endplay([deal]).select("north_spades", "dealer").row(0)
    (6153, None)
    """
    require_endplay()
    from pbntools.formats.endplay_boards.incoming import records_of

    return records_of(boards)
