"""This part times `cards` beside `splits`, a plain loop over endplay's boards, and its solver."""

import math
import re
import time
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import pbntools as library
from benchmarks.harness import Figure, Setup, pbntools

LOOPED_FILES, SOLVED = 200, 2000
ROUNDS = 2


def run(setup: Setup) -> Iterator[Figure]:
    source, csv = setup.archive("vugraph.zip"), setup.folder / "cards.csv"
    summaries, splits, loops = [], [], []
    for _ in range(setup.runs(ROUNDS)):
        splits.append(pbntools("splits", source, "-o", setup.folder / "splits.csv").seconds)
        summaries.append(pbntools("cards", source, "--by", "trick", "--by", "action", "-o", csv))
        loops.append(plain_loop(source))
    ours, count = min(each.seconds for each in summaries), pl.read_csv(csv)["cards"].sum()
    megabytes, (whole, loop_alone) = max(each.megabytes for each in summaries), max(loops)
    yield Figure(
        f"`cards --by trick --by action`, {source.name}",
        f"{ours / min(splits):.1f} times as long as `splits` ({ours:.1f} s against "
        f"{min(splits):.1f} s), in {megabytes:.0f} MB",
        "at most 3, and under 1,000",
        ours <= 3 * min(splits) and megabytes < 1000,
    )
    yield Figure(
        f"The same, {count:,} cards",
        f"{count / ours / whole:.1f} times the rate of a plain loop ({count / ours:,.0f} cards a "
        f"second against {whole:,.0f}, or {loop_alone:,.0f} without its reading)",
        "at least 20",
        count / ours >= 20 * whole,
    )
    yield solving(setup)


def plain_loop(source: Path) -> tuple[float, float]:
    """Return the cards a second that endplay reads and counts, and that it only counts.

    It cannot read these files whole, so it is given each board's deal, calls and cards.
    """
    from endplay.parsers import lin

    with zipfile.ZipFile(source) as archive:
        names = archive.namelist()
        files = [
            archive.read(n).decode("latin-1") for n in names[:: len(names) // LOOPED_FILES + 1]
        ]
    texts = [
        "pn|,,,|" + "".join(re.findall(r"\b(?:md|sv|mb|pc)\|[^|\r\n]*\|", board))
        for file in files
        for board in file.split("qx|")[1:]
    ]
    counts, reading, counting = Counter[tuple[int, str]](), 0.0, 0.0
    for text in texts:
        start = time.perf_counter()
        try:
            [board] = lin.loads(text)
            read = time.perf_counter()
            counts += actions_by_trick(board)
        except Exception:  # The time that a faulty board took is not held against endplay.
            continue
        reading, counting = reading + read - start, counting + time.perf_counter() - read
    return counts.total() / (reading + counting), counts.total() / counting


def actions_by_trick(board) -> Counter[tuple[int, str]]:
    deal, counts = board.deal, Counter[tuple[int, str]]()
    deal.first, deal.trump = board.contract.declarer.lho, board.contract.denom
    for number, card in enumerate(board.play):
        if not (trick := deal.curtrick):
            action = "lead"
        elif card.suit == trick[0].suit:
            action = "follow"
        else:
            action = "ruff" if card.suit == deal.trump else "discard"
        counts[number // 4 + 1, action] += 1
        deal.play(card)
    return counts


def solving(setup: Setup) -> Figure:
    from endplay.dds import analyse_all_plays

    with warnings.catch_warnings(action="ignore"):
        records = library.read(setup.archive("vugraph.zip", share=0.01))
    records = records.drop_nulls(["deal", "play", "declarer"]).filter(
        pl.col("problems").list.len() == 0
    )
    records = records.unique("deal", keep="first", maintain_order=True).head(setup.size(SOLVED))
    library.write(records, source := setup.folder / "plays.pbn")
    boards = library.to_endplay(records)
    options = "--solve", "--fresh", "--checkpoint", setup.folder / "plays.sqlite", "--by", "side"
    ours = theirs = math.inf
    for _ in range(setup.runs(ROUNDS)):
        start = time.perf_counter()
        for some in (boards[first : first + 200] for first in range(0, len(boards), 200)):
            analyse_all_plays([board.deal for board in some], [board.play for board in some])
        theirs = min(theirs, time.perf_counter() - start)
        ours = min(
            ours, pbntools("cards", source, *options, "-o", setup.folder / "costs.csv").seconds
        )
    return Figure(
        f"`cards --solve`, {len(boards):,} plays",
        f"{len(boards) / ours:.1f} a second, {theirs / ours:.0%} of endplay's batch call",
        "at least 90%",
        theirs / ours >= 0.9,
    )
