"""Records as a frame, a lazy frame or a stream of blocks, and the ways between them and numpy."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.auction import judge
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import Calls, decode
from pbntools.bridge.cards import DENOMINATIONS, Holdings, deal_text
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION, PASSED_OUT
from pbntools.bridge.seats import SEATS, seated
from pbntools.core.errors import UsageError
from pbntools.core.schema import HOLDING_COLUMNS, LATER_COLUMNS, SCHEMA

BLOCK_ROWS = 100_000


@dataclass(frozen=True)
class Stream:
    """Records that come a block at a time, and perhaps only once, as standard input does.

    `produce` is told the columns wanted, and may save itself the work of making the others.
    """

    produce: Callable[[Sequence[str]], Iterable[pl.DataFrame]]


Records = pl.DataFrame | pl.LazyFrame | Stream


def blocks(records: Records, columns: Iterable[str] = SCHEMA) -> Iterator[pl.DataFrame]:
    """These columns of the records, in order, in blocks of bounded size. Some may be empty."""
    wanted = list(dict.fromkeys(columns))
    if isinstance(records, Stream):
        return (block[wanted] for block in records.produce(wanted))
    if not isinstance(records, pl.DataFrame | pl.LazyFrame):
        raise UsageError(
            f"Expected a records frame, not {type(records).__name__}. Use pbntools.read(SOURCE)."
        )
    later = [name for name in LATER_COLUMNS if name not in records.collect_schema()]
    records = records.with_columns(pl.lit(None, SCHEMA[name]).alias(name) for name in later)
    if absent := [name for name in wanted if name not in records.collect_schema()]:
        raise UsageError(
            f"The records lack the column {absent[0]!r}. Keep the columns that pbntools.read gives."
        )
    if isinstance(records, pl.LazyFrame):
        return iter(records.select(wanted).collect_batches(chunk_size=BLOCK_ROWS))
    return records.select(wanted).iter_slices(BLOCK_ROWS)


def collect(records: Records) -> pl.DataFrame:
    """All the records, as one frame."""
    return pl.concat([pl.DataFrame(schema=SCHEMA), *blocks(records)], rechunk=False)


def watched(records: Records, watch: Callable[[pl.DataFrame], object], *columns: str) -> Stream:
    """The same records. `watch` is shown each block as it goes by, with these columns too."""

    def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
        for block in blocks(records, [*wanted, *columns]):
            watch(block)
            yield block

    return Stream(produce)


def holdings(block: pl.DataFrame) -> Holdings:
    """The block's deals, by (record, seat, suit). A record without a deal holds no cards."""
    columns = (block[name] for name in HOLDING_COLUMNS)
    masks = [
        (column.fill_null(0) if column.has_nulls() else column).to_numpy() for column in columns
    ]
    return np.stack(masks, axis=1, dtype=np.uint16, casting="unsafe").reshape(-1, 4, 4)


def has_deal() -> pl.Expr:
    """Whether all 52 cards are known. Cheaper than asking the `deal` text."""
    return pl.col(HOLDING_COLUMNS[0]).is_not_null()


def has_result() -> pl.Expr:
    """Whether a record has a score, or else a contract and its tricks."""
    was_played = pl.col("tricks").is_not_null() & pl.col("contract").ne("Pass").fill_null(False)
    return was_played | pl.col("score").is_not_null()


def has_problem(kind: str) -> pl.Expr:
    """Whether a record has a problem of this kind."""
    of_kind = pl.col("problems").list.eval(pl.element().struct["kind"] == kind)
    return of_kind.list.any().fill_null(False)


def seat_index(column: str) -> pl.Expr:
    """A column of seats as numbers, North 0 to West 3."""
    return pl.col(column).cast(pl.Enum(SEATS)).to_physical().cast(pl.Int8)


def dd_cell() -> pl.Expr:
    """The place in `dd_table` of a record's own declarer and denomination."""
    denomination = pl.col("contract").replace_strict(
        CONTRACTS[1:], DENOMINATION[1:-1], default=None, return_dtype=pl.Int8
    )
    return seat_index("declarer") * len(DENOMINATIONS) + denomination


def dd_tricks() -> pl.Expr:
    """The tricks that `dd_table` gives for a record's own contract."""
    return pl.col("dd_table").list.get(dd_cell(), null_on_oob=True).alias("dd_tricks")


def vulnerability_index() -> pl.Expr:
    """The `vulnerable` column as indexes into `VULNERABILITIES`."""
    return pl.col("vulnerable").cast(pl.Enum(VULNERABILITIES)).to_physical().cast(pl.Int8)


def named(names: Sequence[str], indexes: NDArray[np.integer]) -> pl.Series:
    """The name for each index, and null for -1."""
    return pl.Series([None, *names], dtype=pl.String).gather(indexes.astype(np.int64) + 1)


def as_lists(items: pl.Series, rows: NDArray[np.integer], height: int) -> pl.Series:
    """A list for each row, of items that are in order of row."""
    held = pl.DataFrame({"row": rows, "item": items}).with_columns(pl.col("row").set_sorted())
    lists = held.group_by("row", maintain_order=True).agg("item")
    places = np.zeros(height, dtype=np.int64)
    places[lists["row"].to_numpy().astype(np.int64)] = 1 + np.arange(lists.height)
    return pl.Series([[]], dtype=pl.List(items.dtype)).append(lists["item"]).gather(places)


def holding_columns(deals: Holdings) -> dict[str, pl.Series]:
    """The sixteen holding columns of whole deals."""
    masks = np.ascontiguousarray(deals.reshape(-1, len(HOLDING_COLUMNS)).T)
    return {name: pl.Series(mask) for name, mask in zip(HOLDING_COLUMNS, masks, strict=True)}


def auction_columns(calls: Calls, dealers: NDArray[np.integer]) -> dict[str, pl.Series]:
    """`auction`, and the columns that follow from legal calls alone."""
    outcomes = judge(calls)
    return {
        "auction": decode(calls),
        "opener": named(SEATS, seated(dealers, outcomes.opener)),
        "contract": named(CONTRACTS, outcomes.contract),
        "declarer": named(SEATS, seated(dealers, outcomes.declarer)),
        "score": pl.Series(np.where(outcomes.contract == PASSED_OUT, 0, np.nan)).cast(
            pl.Int16, strict=False
        ),
    }


def completed(block: pl.DataFrame, wanted: Iterable[str] = SCHEMA) -> pl.DataFrame:
    """The `wanted` columns of records for whole deals. One that the block lacks is unknown."""
    wanted = list(wanted)
    text = {"deal": deal_text(holdings(block))} if "deal" in wanted else {}
    return complete(block.height, wanted, {**block.to_dict(), **text})


def complete(height: int, wanted: Iterable[str], known: Mapping[str, pl.Series]) -> pl.DataFrame:
    """A block with the `wanted` columns: null where not known, but no problems and no tags."""

    def column(name: str) -> pl.Series:
        if name in known:
            return known[name].cast(SCHEMA[name])
        blank: list[object] | None = [] if name in ("problems", "tags") else None
        return pl.Series([blank], dtype=SCHEMA[name]).new_from_index(0, height)

    return pl.DataFrame({name: column(name) for name in wanted})
