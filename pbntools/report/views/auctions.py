"""The page of `auctions`: a list of auctions, or a tree of the calls that come next."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

import polars as pl

from pbntools.bridge.cards import SUIT_NAMES, SUIT_SYMBOLS
from pbntools.commands.auctions import AuctionsAnswer
from pbntools.core.words import counted
from pbntools.options.spelling import option
from pbntools.report.document import (
    Block,
    Branch,
    Columns,
    Document,
    Heading,
    Paragraph,
    RecordsCommand,
    Table,
    Tree,
)
from pbntools.report.records_command import command_for_records, show_command
from pbntools.report.wording import (
    NO_RECORDS,
    UNKNOWN,
    Values,
    decimal,
    hedged_percent,
    holding_text,
    percent,
    plus_or_minus,
    thousands,
    with_symbols,
)

_MOST_LISTED = 25
_MOST_BRANCHES = 1500
_CALLERS = {
    "opener": "Opener",
    "responder": "Responder",
    "lho": "Opener's LHO",
    "rho": "Opener's RHO",
}


def view(answer: AuctionsAnswer) -> Document:
    frame, most = answer.frame, answer.top
    explores = "call" in frame.columns
    blocks: list[Block] = []
    origins = frame.partition_by("origin", as_dict=True)
    for (origin,), rows in origins.items():
        if origin == "model":
            blocks.append(Heading("Bid by a model, not by people", badge="model"))
        elif len(origins) > 1:
            blocks.append(Heading("As recorded"))
        blocks += (
            _explorer(answer, rows) if explores else _listing(answer, rows, most or _MOST_LISTED)
        )

    title = "The calls that come next" if explores else "The most frequent auctions"
    if explores and blocks and (start := frame["parent"][0].removesuffix("(...)").rstrip(".-")):
        title = f"What follows {with_symbols(start)}"
    return Document(title, blocks or [Paragraph(NO_RECORDS)])


def _here(answer: AuctionsAnswer) -> str:
    """Return a hedge for a copy, which may have lost the row that was commonest."""
    return " here" if answer.is_copy else ""


def _ties(rows: pl.DataFrame) -> str:
    others = int((rows["records"] == rows["records"].max()).sum()) - 1
    return f" It is tied with {counted(others, 'other')}." if others else ""


def _listing(answer: AuctionsAnswer, rows: pl.DataFrame, most: int) -> Iterator[Block]:
    first = rows.row(rows["records"].arg_max() or 0, named=True)
    yield Paragraph(
        f"The commonest{_here(answer)} is {with_symbols(first['auction'])}: "
        f"{counted(first['records'], 'record')}, or {percent(first['share'], 2)}%.{_ties(rows)}",
        "finding",
        only="page",
    )
    shown = rows.head(most)
    columns: Columns = {
        "Auction": map(with_symbols, shown["auction"]),
        "Records": map(thousands, shown["records"]),
        "Deals": map(thousands, shown["deals"]),
        "Share, %": (percent(share, 2) for share in shown["share"]),
    }
    rest = f" These are the first {most:,} of {rows.height:,}; {option('top')} shows more."
    yield Table.from_columns(
        columns,
        note="The opponents' calls are in brackets, and their passes are left out. An auction "
        "counts from whichever seat it was opened. Deals are distinct ones."
        + (rest if rows.height > most else ""),
    )
    if command := show_command(answer, first["auction"]):
        yield RecordsCommand(
            [command], "The records behind the first row, and likewise any other", only="page"
        )


def _explorer(answer: AuctionsAnswer, rows: pl.DataFrame) -> Iterator[Block]:
    first = rows.filter(depth=1)
    silent = not rows["parent"][0].endswith(")")
    commonest = first.row(first["records"].arg_max() or 0, named=True)
    yield Paragraph(
        f"The commonest call{_here(answer)} is {with_symbols(commonest['call'])}, in "
        f"{counted(commonest['records'], 'record')} or {percent(commonest['share'])}%."
        f"{_ties(first)}",
        "finding",
        only="page",
    )
    records = counted(round(first["records"][0] / first["share"][0]), "record")
    which = "with the opponents silent throughout" if silent else "however the auction went on"
    yield Paragraph(f"{records}, {which}.")
    yield calls_table(rows, only="terminal")
    yield _contracts(rows)
    cut = f" The {_MOST_BRANCHES:,} most frequent branches are shown."
    yield Paragraph(
        "Open a call to see what the caller held, how the auctions ended and the calls that came "
        "next. Beside it are its records and its share of the call before."
        + (cut if rows.height > _MOST_BRANCHES else ""),
        only="html",
    )
    yield _tree(answer, rows)
    yield calls_table(first, only="page")
    yield from command_for_records(answer, rows["parent"][0])


def calls_table(rows: pl.DataFrame, *, only: Literal["page", "terminal"]) -> Table:
    columns: Columns = {
        "Call": map(_indented, rows.to_dicts()),
        "Records": map(thousands, rows["records"]),
        "Share, %": map(percent, rows["share"]),
        "HCP": map(_range, rows["hcp_low"], rows["hcp_high"]),
    }
    for symbol, name in zip(SUIT_SYMBOLS, SUIT_NAMES, strict=True):
        columns[symbol] = map(decimal, rows[name])
    # After 1M, the means of ♠ and ♥ each mix the major that was bid with the other.
    if "m" in rows["parent"][0].lower():
        columns["Bid suit"] = map(decimal, rows["call_length"])
    columns["Made, %"] = (
        UNKNOWN if made is None else hedged_percent(made) for made in rows["made"]
    )
    if only == "page":
        columns["Ended in, %"] = map(_final_contracts, rows.to_dicts())
    return Table.from_columns(
        columns,
        caption="The next call, and what the caller held",
        note="The range of HCP holds at least nine hands in ten, and suit lengths are means. Made "
        "is how often the final contract made, whoever declared, where the result is known.",
        text_columns=(0, len(columns) - 1) if only == "page" else (0,),
        stacks=True,
        only=only,
    )


def _contracts(rows: pl.DataFrame) -> Table:
    return Table(
        ["Call", "Commonest", "Second", "Third"],
        [[_indented(row), *_outcomes(row)] for row in rows.to_dicts()],
        caption="Where the auctions ended, and how often that contract made",
        text_columns=range(4),
        only="terminal",
    )


def _tree(answer: AuctionsAnswer, rows: pl.DataFrame) -> Tree:
    # No call is commoner than the one before it, so a kept branch keeps its trunk.
    ranked = rows.with_row_index().sort(pl.col("depth") > 1, -pl.col("records"), "depth", "index")
    following: dict[str, list[Values]] = defaultdict(list)
    for row in ranked.head(_MOST_BRANCHES).sort("index").iter_rows(named=True):
        following[row["parent"]].append(row)

    def branches(parent: str) -> list[Branch]:
        return [
            Branch(
                with_symbols(row["call"]),
                f"{row['records']:,} · {percent(row['share'])}%",
                row["share"],
                list(_facts(row)),
                branches(row["auction"]),
                show_command(answer, row["auction"]),
            )
            for row in following[parent]
        ]

    return Tree(branches(rows["parent"][0]))


def _facts(row: Values) -> Iterator[tuple[str, str]]:
    yield "Auction", f"{with_symbols(row['auction'])} on {counted(row['deals'], 'distinct deal')}"
    if row["hcp_mean"] is not None:
        usual = _range(row["hcp_low"], row["hcp_high"])
        whole = _range(row["hcp_min"], row["hcp_max"])
        lengths = [
            f"{s}\u00a0{decimal(row[name])}"
            for s, name in zip(SUIT_SYMBOLS, SUIT_NAMES, strict=True)
        ]
        if row["call"].strip("()")[-1] in "Mm":
            lengths.append(f"the suit bid\u00a0{decimal(row['call_length'])}")
        extremes = f", extremes {whole}" if whole != usual else ""
        points = f"{usual} HCP (mean {decimal(row['hcp_mean'])}{extremes})"
        yield _CALLERS.get(row["caller"], "Caller"), f"{points}; {', '.join(lengths)}"
    for number, hand in enumerate((row.get("hands") or "").split()):
        holdings = map(holding_text, hand.split("."))
        yield "" if number else "Such as", " ".join(map(str.__add__, SUIT_SYMBOLS, holdings))
    yield "Ended in", "; ".join(_outcomes(row))
    if row["played"]:
        yield "Made", f"{hedged_percent(row['made'])}% of {counted(row['played'], 'known result')}"
    if row.get("score") is not None:
        yield "Our score", f"{plus_or_minus(row['score'])} on average"


def _ranked(row: Values) -> Iterator[tuple[str, float, float | None]]:
    for name in ("contract_1", "contract_2", "contract_3"):
        if row[name]:
            yield with_symbols(row[name]), row[f"{name}_share"], row[f"{name}_made"]


def _outcomes(row: Values) -> Iterator[str]:
    for name, share, made in _ranked(row):
        fate = "" if made is None else f", made {hedged_percent(made)}%"
        yield f"{name} {hedged_percent(share)}%{fate}"


def _final_contracts(row: Values) -> str:
    return ", ".join(f"{name}\u00a0{hedged_percent(share)}" for name, share, _ in _ranked(row))


def _indented(row: Values) -> str:
    return "· " * int(row["depth"] - 1) + with_symbols(row["call"])


def _range(low: int | None, high: int | None) -> str:
    return UNKNOWN if low is None else str(low) if low == high else f"{low}–{high}"
