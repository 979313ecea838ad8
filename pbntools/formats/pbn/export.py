"""Records to export-format PBN."""

import re

import numpy as np
import polars as pl

from pbntools.bridge.calls import decode
from pbntools.bridge.seats import SEATS
from pbntools.core.dates import standard_date
from pbntools.core.records import has_problem
from pbntools.core.schema import MISSEATED, MODEL
from pbntools.core.stored_tags import COMMENT
from pbntools.formats.lines import EOL
from pbntools.formats.pbn import tables, tags
from pbntools.formats.pbn.auctions import read_auctions
from pbntools.formats.pbn.restated import restated_entries
from pbntools.formats.pbn.spans import PADDING, Buffer

# The standard asks for Latin-1, which would lose most of the world's names.
HEADER = f"% PBN 2.1{EOL}% EXPORT{EOL}%Content-type: text/x-pbn; charset=UTF-8{EOL}"

# The tags that we write from columns, in order. Each other tag goes after one of them.
_SLOTS = (*tags.MANDATORY, tags.ORIGIN, "Room", "Auction")


def to_pbn(block: pl.DataFrame) -> pl.Series:
    """Return each record's game, ending in a line end."""
    entries = _with_score(block, _with_double_dummy(block, restated_entries(block)))
    entries = _with_misseated_marks(block, entries)
    games = _with_raw_columns(block.with_columns(standard_date()), entries)

    def raw(part: str, name: str) -> pl.Expr:
        column = f"{part} {name}"
        return pl.col(column) if column in games.columns else pl.lit(None, dtype=pl.String)

    parts = [raw("after", "")]
    for name in _SLOTS:
        value, text = _value(name, raw("value", name)), raw("text", name)
        if name == "Auction":
            text = _auction_text(games, text)
        has_text = name == "Auction" or f"text {name}" in games.columns
        parts += _tag(pl.lit(name), value, text if has_text else None)
        if f"after {name}" in games.columns:
            parts.append(raw("after", name))
    game = pl.concat_str(parts, ignore_nulls=True)
    return games.lazy().select(game=game).collect(engine="in-memory").to_series()


def _tag(name: pl.Expr, value: pl.Expr, text: pl.Expr | None) -> list[pl.Expr]:
    """Return a tag's line and the lines of its text. Each is null if there is none."""
    end = pl.lit(f'"]{EOL}')
    if text is not None:
        # At the start of a line, a stray bracket would be taken for a tag.
        end = pl.when(text.str.contains(r"^\s*\[")).then(pl.lit('"]')).otherwise(end)
    pair = pl.concat_str(pl.lit("["), name, pl.lit(' "'), value, end)
    return [pair] if text is None else [pair, text.str.replace_all("\n", EOL, literal=True) + EOL]


def _escaped(value: pl.Expr) -> pl.Expr:
    """Escape a tag's value.

    A backslash is doubled only where it has to be: table headers use lone ones.
    """

    def escape(values: pl.Series) -> pl.Series:
        if not values.str.contains(r'[\\"\n\r]').any():
            return values  # Looking is much quicker than replacing, and few blocks need it.
        backslashes = values.str.replace_all(r'(\\+)("|$)|(\\{2,})', "${1}${1}${2}${3}${3}")
        return backslashes.str.replace_many(['"', "\n", "\r"], ['\\"', " ", " "])

    return value.map_batches(escape, pl.String, is_elementwise=True)


def _value(name: str, raw: pl.Expr) -> pl.Expr:
    """Return a tag's value: from its column, or as it was found. Null leaves the tag out."""
    unknown = pl.lit(tags.WRITTEN_FOR_NULL.get(name, "?"), dtype=pl.String)
    if name not in tags.COLUMNS:
        return _escaped(raw).fill_null(unknown)
    column = pl.col(tags.COLUMNS[name])
    if name in tags.TEXT_COLUMNS:
        return _escaped(column.fill_null(raw)).fill_null(unknown)

    raw = _escaped(raw)
    by_model = pl.col("auction_origin").eq_missing(MODEL)
    if name in ("Declarer", "Result"):
        unknown = pl.when(pl.col("contract") == "Pass").then(pl.lit("")).otherwise(unknown)
    if name in ("Dealer", "Declarer", "Contract"):  # What the auction overruled is kept too.
        return pl.coalesce(pl.when(~by_model).then(raw), column, unknown)
    if name == "Result":
        return pl.coalesce(
            pl.when(raw.str.contains("^", literal=True)).then(raw),
            column.cast(pl.String),
            raw,
            unknown,
        )
    if name == "Auction":
        return (
            pl.when(column.is_null())
            .then(raw)
            .otherwise(pl.coalesce(pl.when(~by_model).then(raw), "dealer", pl.lit("")))
        )
    if name == tags.ORIGIN:
        return pl.when(by_model).then(column).otherwise(raw)
    return pl.coalesce(_from_dealer() if name == "Deal" else column, raw, unknown)


def _from_dealer() -> pl.Expr:
    """Return the deal, starting with the dealer's hand."""
    seat = pl.col("dealer").fill_null("N")
    hands = pl.col("deal").str.slice(2)
    skipped = seat.cast(pl.Enum(SEATS)).to_physical().cast(pl.Int32) * len("AKQ.JT9.876.5432 ")
    return seat + ":" + (hands + " " + hands).str.slice(skipped, 4 * len("AKQ.JT9.876.5432 ") - 1)


def _auction_text(games: pl.DataFrame, annotated: pl.Expr) -> pl.Expr:
    """Return the annotated calls where they are still the column's calls; else the plain ones."""
    auctions = games["auction"].drop_nulls().unique()
    unfinished = ~auctions.str.ends_with(" Pass Pass Pass")
    rows = auctions.str.replace_all(r"(?-u:(\w+ \w+ \w+ \w+) )", "$1\n")
    rows = rows.zip_with(~unfinished, rows + " *")
    plain = pl.col("auction").replace_strict(auctions, rows, default=None, return_dtype=pl.String)
    if "text Auction" not in games.columns:
        return plain

    found = games["text Auction"].drop_nulls().unique()
    sections = [f"]{text}\n".encode() for text in found.str.replace_all(COMMENT, " ")]
    ends = np.cumsum([len(section) for section in sections], dtype=np.int64)
    parsed = read_auctions(
        Buffer(b"".join([*sections, PADDING])), np.append(0, ends)[:-1] + 1, ends
    )
    said = annotated.replace_strict(
        found, decode(parsed.calls), default=None, return_dtype=pl.String
    )
    return (
        pl.when(pl.col("auction").is_null() | (said == pl.col("auction")))
        .then(annotated)
        .otherwise(plain)
    )


def _with_double_dummy(block: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """Add the tags for `dd_table` and `par`, in place of any that say something else."""
    solved = block.select("dd_table", "par").with_row_index("row")
    solved = solved.filter(pl.col("dd_table").is_not_null() | pl.col("par").is_not_null())
    if solved.is_empty():
        return entries
    stored = entries.filter(pl.col("name").is_in(tables.DD_TAGS)).reverse()
    found = {
        (row, name): (value or "", text or "") for row, name, value, text in stored.iter_rows()
    }
    added: list[tuple[int, str, str, str | None]] = []
    for row, cells, par in solved.iter_rows():
        table, digits, score = (
            found.get((row, name))
            for name in ("OptimumResultTable", "DoubleDummyTricks", "OptimumScore")
        )
        name = next((name for name in tables.TRICKS_TAGS if (row, name) in found), None)
        try:
            said = name and tables.stated_table(name, *found[row, name])
        except tables.BadTable:
            said = None
        if table and not re.search("Declarer.*;.*Denomination.*;.*Result", table[0]):
            said = None  # Other programs know only the standard's header.
        if cells is not None and cells != said:
            added.append((row, "OptimumResultTable", tables.DD_HEADER, tables.optimum_rows(cells)))
            old = tables.hexadecimal_table(digits[0]) if digits else []
            if any(was not in (None, now) for was, now in zip(old, cells, strict=False)):
                added.append((row, "DoubleDummyTricks", tables.hexadecimal_digits(cells), None))
        if par is not None and par != (score and tables.optimum_score(score[0])):
            added.append((row, "OptimumScore", f"NS {par}", None))
    new = pl.DataFrame(added, entries.schema, orient="row")
    return pl.concat(
        [entries.join(new, on=["row", "name"], how="anti", maintain_order="left"), new]
    )


def _with_score(block: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """Add a tag for a `score` that nothing else in the record would give."""
    rows = block.select("score", "contract", "declarer", "tricks").with_row_index("row")
    stated = entries.filter(pl.col("name").is_in(tags.SCORE_TAGS))["row"]
    unplayed = pl.any_horizontal(pl.col("contract", "declarer", "tricks").is_null())
    unplayed &= pl.col("score").is_not_null() & pl.col("contract").ne_missing("Pass")
    scores = rows.filter(unplayed, ~pl.col("row").is_in(stated.implode()))
    scores = scores.select("row", name=pl.lit("Score"), value=pl.format("NS {}", "score"))
    return pl.concat([entries, scores], how="diagonal_relaxed")


def _with_misseated_marks(block: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """Add a tag for each misseated auction, which among other files' could not be found again."""
    marked = block.select(has_problem(MISSEATED)).to_series().arg_true().to_frame("row")
    if marked.is_empty():
        return entries
    marks = marked.with_columns(name=pl.lit(tags.SUSPECT), value=pl.lit(MISSEATED))
    return pl.concat([marks, entries], how="diagonal_relaxed")


def _slot_before(name: str) -> str:
    if name in _SLOTS:
        return name
    if tags.export_place(name) > tags.OTHERS:
        return "Auction"
    return "Room" if name > "Room" else tags.ORIGIN if name > tags.ORIGIN else tags.MANDATORY[-1]


def _with_raw_columns(block: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """Add, for each slot that needs them, its own `value` and `text` and what comes `after` it."""

    def by_row(rows: pl.Series, values: pl.Series, name: str) -> pl.Series:
        return pl.Series(name, dtype=pl.String).clear(block.height).scatter(rows, values)

    entries = entries.with_columns(pl.col("name").fill_null(""))
    slot = pl.col("name").cast(pl.Enum(_SLOTS), strict=False).to_physical()
    place = pl.col("row").cast(pl.Int64) * len(_SLOTS) + slot
    entries = entries.with_columns(own=slot.is_not_null() & place.is_first_distinct())
    columns = [
        by_row(own["row"], own[part], f"{part} {name}")
        for (name,), own in entries.filter("own").partition_by("name", as_dict=True).items()
        for part in ("value", "text")
        if own[part].count()
    ]

    others = entries.filter(~pl.col("own"))
    names = sorted(others["name"].unique(), key=lambda name: (tags.export_place(name), name))
    # Notes stay where they are in the list: before the play if the auction's, else after it.
    ranks = {name: rank for rank, name in enumerate(names)}
    if "Note" in ranks:
        ranks["Play"] = ranks["Note"]
    value = pl.when(pl.col("name") != "").then(_escaped(pl.col("value").fill_null("?")))
    written = others.lazy().select(
        "row",
        slot=pl.col("name").replace({name: name and _slot_before(name) for name in names}),
        rank=pl.col("name").replace_strict(ranks, return_dtype=pl.UInt32),
        text=pl.concat_str(_tag(pl.col("name"), value, pl.col("text")), ignore_nulls=True),
    )
    others = written.collect(engine="streaming").sort("row", "rank", maintain_order=True)
    for (slot,), following in others.partition_by("slot", as_dict=True).items():
        by_record = following.set_sorted("row").group_by("row", maintain_order=True)
        texts = by_record.agg("text")
        columns.append(by_row(texts["row"], texts["text"].list.join(""), f"after {slot}"))
    return block.with_columns(columns)
