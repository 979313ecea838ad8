"""Records as a frame, a lazy frame or a stream of blocks, and the ways between them and numpy."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.auction import judge
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import Calls, decode
from pbntools.bridge.cards import CARD_NAMES, DENOMINATIONS, Holdings, deal_text
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION, PASSED_OUT, Contracts
from pbntools.bridge.seats import SEATS, Seats, seated
from pbntools.core.errors import UsageError
from pbntools.core.play_tags import count_recorded
from pbntools.core.schema import (
    CARDS_RECORDED,
    HOLDING_COLUMNS,
    LATER_COLUMNS,
    MODEL,
    RECORDED,
    SCHEMA,
)
from pbntools.core.stored_tags import StoredTags
from pbntools.core.tag_columns import (
    LABEL_TAGS,
    PLAY_COLUMNS,
    label_column,
    play_columns,
    play_origins,
)

BLOCK_ROWS = 100_000


@dataclass(frozen=True)
class Stream:
    """Records that come a block at a time, and perhaps only once, as standard input does.

    `produce` is told the columns wanted, and may save itself the work of making the others.
    """

    produce: Callable[[Sequence[str]], Iterable[pl.DataFrame]]


Records = pl.DataFrame | pl.LazyFrame | Stream


def blocks(records: Records, columns: Iterable[str] = SCHEMA) -> Iterator[pl.DataFrame]:
    """Return these columns of the records, in order, in blocks of bounded size.

    Some may be empty.
    """
    wanted = list(dict.fromkeys(columns))
    if isinstance(records, Stream):
        return (_with_cards_recorded(block, wanted)[wanted] for block in records.produce(wanted))
    if not isinstance(records, pl.DataFrame | pl.LazyFrame):
        raise UsageError(
            f"Expected a records frame, not {type(records).__name__}. Use pbntools.read(SOURCE)."
        )
    present = records.collect_schema().names()
    absent = [name for name in wanted if name not in present]
    if missing := [name for name in absent if name not in (*LATER_COLUMNS, CARDS_RECORDED)]:
        raise UsageError(
            f"The records lack the column {missing[0]!r}. "
            "Keep the columns that pbntools.read gives."
        )
    behind = columns_behind(wanted, absent)
    needed = records.select(name for name in present if name in behind)
    parts: Iterable[pl.DataFrame]
    if isinstance(needed, pl.LazyFrame):
        parts = needed.collect_batches(chunk_size=BLOCK_ROWS)
    else:
        parts = needed.iter_slices(BLOCK_ROWS)
    return (with_later_columns(part, absent)[wanted] for part in parts)


def _with_cards_recorded(block: pl.DataFrame, wanted: Collection[str]) -> pl.DataFrame:
    """Add the count if it is wanted. A stream that does not make it gives the tags instead."""
    if CARDS_RECORDED not in wanted or CARDS_RECORDED in block:
        return block
    tags = StoredTags(complete(block.height, ["tags"], block.to_dict()))
    return block.with_columns(count_recorded(tags).alias(CARDS_RECORDED))


def columns_behind(wanted: Iterable[str], absent: Collection[str]) -> set[str]:
    """Return the wanted columns, and those from which `with_later_columns` makes the absent."""
    behind = {*wanted, "tags"} if absent else set(wanted)
    if set(absent) & set(PLAY_COLUMNS):
        behind |= {*PLAY_COLUMNS, "contract", "declarer", *HOLDING_COLUMNS}
    return behind


def with_later_columns(block: pl.DataFrame, absent: Collection[str]) -> pl.DataFrame:
    """Give records of an older format the columns that they lack, from the tags that they kept.

    `score` is left unknown: reading or writing a file works it out.
    """
    block = _with_cards_recorded(block, absent)
    absent = [name for name in absent if name != CARDS_RECORDED]
    if not absent:
        return block
    whole = complete(block.height, columns_behind(absent, absent), block.to_dict())
    tags = StoredTags(whole)
    found = {name: label_column(tags, name) for name in LABEL_TAGS if name in absent}
    whole = whole.with_columns(**found)
    if set(absent) & set(PLAY_COLUMNS):
        found = play_columns(tags, *played_in(whole)) | {"play_origin": play_origins(tags)}
        is_same = (found["lead"] == whole["lead"]) | whole["lead"].is_null()
        found["play"] = found["play"].zip_with(is_same, whole["lead"])  # The lead may be new.
        whole = with_play_agreed(whole.with_columns(**{n: found[n] for n in found if n in absent}))
    return block.with_columns(whole.select(*absent))


def with_play_agreed(block: pl.DataFrame) -> pl.DataFrame:
    """Make `lead` the first card of `play`. A lead that has no play is the whole of the play.

    Where they disagree `play` wins, unless the tags show that it is `lead` that was changed.
    """
    play = block["play"].replace("", None).fill_null(block["lead"])
    if (play.str.head(2) != block["lead"]).any():
        stored = play_columns(StoredTags(block), *played_in(block), ["lead"])["lead"]
        is_stale = (play.str.head(2) == stored) & (block["lead"] != stored)
        play = block["lead"].zip_with(is_stale, play)
    first = play.str.head(2)
    origin = block["play_origin"].fill_null(RECORDED)
    return block.with_columns(
        play=play,
        lead=first.zip_with(first.is_in(CARD_NAMES), block["lead"]),
        play_origin=origin.set(play.is_null(), None),
    )


def played_in(block: pl.DataFrame) -> tuple[Holdings, Contracts, Seats]:
    """Return the block's deals, contracts and declarers, as `bridge.replay` takes them."""
    contracts, declarers = (
        block[column].cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int8).fill_null(-1)
        for column, names in (("contract", CONTRACTS), ("declarer", SEATS))
    )
    return holdings(block), contracts.to_numpy(), declarers.to_numpy()


def collect(records: Records) -> pl.DataFrame:
    """Return all the records, as one frame."""
    return pl.concat([pl.DataFrame(schema=SCHEMA), *blocks(records)], rechunk=False)


def watched(records: Records, watch: Callable[[pl.DataFrame], object], *columns: str) -> Stream:
    """Return the same records, and show `watch` each block, with these columns too."""

    def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
        for block in blocks(records, [*wanted, *columns]):
            watch(block)
            yield block

    return Stream(produce)


def holdings(block: pl.DataFrame) -> Holdings:
    """Return the block's deals, by (record, seat, suit). A record without a deal holds no cards."""
    columns = (block[name] for name in HOLDING_COLUMNS)
    masks = [
        (column.fill_null(0) if column.has_nulls() else column).to_numpy() for column in columns
    ]
    return np.stack(masks, axis=1, dtype=np.uint16, casting="unsafe").reshape(-1, 4, 4)


def has_deal() -> pl.Expr:
    """Tell whether all 52 cards are known. This is cheaper than asking the `deal` text."""
    return pl.col(HOLDING_COLUMNS[0]).is_not_null()


def has_result() -> pl.Expr:
    """Tell whether a record has a score, or else a contract and its tricks."""
    was_played = pl.col("tricks").is_not_null() & pl.col("contract").ne("Pass").fill_null(False)
    return was_played | pl.col("score").is_not_null()


def is_by_model() -> pl.Expr:
    """Tell whether a record's result is a model's, because a model bid the deal or played it."""
    return pl.col("auction_origin").eq_missing(MODEL) | pl.col("play_origin").eq_missing(MODEL)


def has_problem(kind: str) -> pl.Expr:
    """Tell whether a record has a problem of this kind."""
    of_kind = pl.col("problems").list.eval(pl.element().struct["kind"] == kind)
    return of_kind.list.any().fill_null(False)


def seat_index(column: str) -> pl.Expr:
    """Return a column of seats as numbers, North 0 to West 3."""
    return pl.col(column).cast(pl.Enum(SEATS)).to_physical().cast(pl.Int8)


def dd_cell() -> pl.Expr:
    """Return the place in `dd_table` of a record's own declarer and denomination."""
    denomination = pl.col("contract").replace_strict(
        CONTRACTS[1:], DENOMINATION[1:-1], default=None, return_dtype=pl.Int8
    )
    return seat_index("declarer") * len(DENOMINATIONS) + denomination


def dd_tricks() -> pl.Expr:
    """Return the tricks that `dd_table` gives for a record's own contract."""
    return pl.col("dd_table").list.get(dd_cell(), null_on_oob=True).alias("dd_tricks")


def vulnerability_index() -> pl.Expr:
    """Return the `vulnerable` column as indexes into `VULNERABILITIES`."""
    return pl.col("vulnerable").cast(pl.Enum(VULNERABILITIES)).to_physical().cast(pl.Int8)


def named(names: Sequence[str], indexes: NDArray[np.integer]) -> pl.Series:
    """Return the name for each index, and null for -1."""
    return pl.Series([None, *names], dtype=pl.String).gather(indexes.astype(np.int64) + 1)


def as_lists(items: pl.Series, rows: NDArray[np.integer], height: int) -> pl.Series:
    """Gather items, which are in order of row, into a list for each row."""
    held = pl.DataFrame({"row": rows, "item": items}).with_columns(pl.col("row").set_sorted())
    lists = held.group_by("row", maintain_order=True).agg("item")
    places = pl.Series(dtype=pl.Int64).extend_constant(None, height)
    places.scatter(lists["row"], np.arange(lists.height))
    return lists["item"].gather(places).fill_null([])


def holding_columns(deals: Holdings) -> dict[str, pl.Series]:
    """Return the sixteen holding columns of whole deals."""
    masks = np.ascontiguousarray(deals.reshape(-1, len(HOLDING_COLUMNS)).T)
    return {name: pl.Series(mask) for name, mask in zip(HOLDING_COLUMNS, masks, strict=True)}


def auction_columns(calls: Calls, dealers: NDArray[np.integer]) -> dict[str, pl.Series]:
    """Return `auction` and the columns that follow from it. New calls void a play or a ruling."""
    outcomes = judge(calls)
    unknown = pl.Series(dtype=pl.String).extend_constant(None, len(calls))
    return {
        **dict.fromkeys(("play", "play_origin", "adjustment"), unknown),
        "auction": decode(calls),
        "opener": named(SEATS, seated(dealers, outcomes.opener)),
        "contract": named(CONTRACTS, outcomes.contract),
        "declarer": named(SEATS, seated(dealers, outcomes.declarer)),
        "score": pl.Series(np.where(outcomes.contract == PASSED_OUT, 0, np.nan)).cast(
            pl.Int16, strict=False
        ),
    }


def completed(block: pl.DataFrame, wanted: Iterable[str] = SCHEMA) -> pl.DataFrame:
    """Return the `wanted` columns of records for whole deals.

    One that the block lacks is unknown.
    """
    wanted = list(wanted)
    text = {"deal": deal_text(holdings(block))} if "deal" in wanted else {}
    return complete(block.height, wanted, {**block.to_dict(), **text})


def complete(height: int, wanted: Iterable[str], known: Mapping[str, pl.Series]) -> pl.DataFrame:
    """Return a block with the `wanted` columns. An unknown one is null, or else an empty list."""

    def column(name: str) -> pl.Series:
        if name in known:
            return known[name].cast(SCHEMA.get(name, known[name].dtype))
        blank: list[object] | None = [] if name in ("problems", "tags") else None
        return pl.Series([blank], dtype=SCHEMA[name]).new_from_index(0, height)

    return pl.DataFrame({name: column(name) for name in wanted})
