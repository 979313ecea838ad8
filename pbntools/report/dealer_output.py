"""A script's output in the layouts of `dealer`, to the letter, for programs that read them."""

import time
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.dealer_scripts.statistics import Sums
from pbntools.bridge.cards import EVERY_HOLDING, Holdings, deal_text, spell
from pbntools.bridge.seats import EAST, SEATS, WEST, seat_name
from pbntools.core.records import holdings
from pbntools.dealing.scripted import Run
from pbntools.query.conditions import Condition
from pbntools.query.script import Average, Frequency, Pages, Print
from pbntools.query.where import number

_COLUMN = 20  # Letters across, for each hand.
_HANDS_ACROSS = 4


def dealer_output(run: Run, file: str, *, quiet: bool, closing: bool) -> Iterator[str]:
    """Yield a script's output a piece at a time. `quiet` leaves out the PBN."""
    start, actions = time.perf_counter(), run.script.actions
    prints = [a for a in actions if isinstance(a, Print) and not (quiet and a.layout == "printpbn")]
    sums = {id(statistic): Sums(statistic) for statistic in run.script.statistics}
    event = f"Hand simulated by dealer with file {file}, seed {run.seed}"
    kept = [np.empty((0, 4, 4), dtype=np.uint16)]
    for block in run.blocks():
        if parts := [part for action in prints for part in _printed(action, block, event)]:
            yield block.with_columns(text=pl.concat_str(parts))["text"].str.join().item()
        for each in sums.values():
            each.add_deals(block)
        if any(isinstance(action, Pages) for action in actions):
            kept.append(holdings(block))

    for action in actions:
        if isinstance(action, Pages):
            yield from _pages(action.seats, np.concatenate(kept))
        elif isinstance(action, Average):
            mean = sums[id(action)].mean
            yield "" if action.label is None else f"{action.label}: "
            yield "-nan\n" if mean is None else f"{mean:g}\n"
        elif isinstance(action, Frequency):
            yield f"Frequency {action.label or ''}:\n"
            yield from _frequency(action, sums[id(action)].sums.astype(np.int64))
    for each in sums.values():
        each.warn_of_gaps()
    if closing:
        yield f"Generated {run.generated} hands\nProduced {run.produced} hands\n"
        yield f"Initial random seed {run.seed}\n"
        yield f"Time needed {time.perf_counter() - start:8.3f} sec\n"


def _printed(action: Print, block: pl.DataFrame, event: str) -> list[pl.Expr | pl.Series]:
    deals = holdings(block)
    items = [_item(item) for item in action.items]
    match action.layout:
        case "printall":
            heading = pl.col("board").cast(pl.String).str.pad_start(4) + ".\n"
            return [heading, *_side_by_side(deals)]
        case "printew":
            return [*_side_by_side(deals[:, [WEST, EAST]])]
        case "printpbn":
            return [_pbn(deal_text(deals), event)]
        case "printoneline":
            return [*_dotted(deals, " "), *items, pl.lit("\n")]
        case "printcompact":
            return [*_dotted(deals, "\n"), *(item + "\n" for item in items)]
    return [*items]


def _item(item: str | Condition) -> pl.Expr:
    return pl.lit(item) if isinstance(item, str) else number(item).cast(pl.String).fill_null("?")


@cache
def _spaced() -> pl.Series:
    """Return the text of every holding, with a space after each card."""
    return pl.Series(" ".join(spell(holding) or "-") + " " for holding in EVERY_HOLDING.tolist())


def _side_by_side(hands: Holdings) -> Iterator[pl.Expr]:
    """Yield the lines of hands given by (deal, column, suit). A very long suit shifts the next."""
    for suit in range(4):
        line = pl.lit("")
        for column in range(hands.shape[1]):
            line = line.str.pad_end(_COLUMN * column) + _spaced().gather(hands[:, column, suit])
        yield line + "\n"
    yield pl.lit("\n")


def _dotted(deals: Holdings, after: str) -> list[pl.Expr]:
    hands = deal_text(deals).str.slice(len("N:")).str.split(" ").list
    return [pl.lit(f"{name.lower()} ") + hands.get(seat) + after for seat, name in enumerate(SEATS)]


def _pbn(deals: pl.Series, event: str) -> pl.Expr:
    tags = {
        "Event": pl.lit(event.replace("\\", "\\\\").replace('"', '\\"')),
        "Site": pl.lit("-"),
        "Date": pl.lit(f"{date.today():%Y.%m.%d}"),
        "Board": pl.col("board"),
        **dict.fromkeys(("West", "North", "East", "South"), pl.lit("-")),
        "Dealer": pl.col("dealer"),
        "Vulnerable": pl.col("vulnerable"),
        "Deal": pl.lit(deals),
        **dict.fromkeys(("Declarer", "Contract", "Result"), pl.lit("?")),
    }
    return pl.format("".join(f'[{name} "{{}}"]\n' for name in tags) + "\n", *tags.values())


def _pages(seats: Sequence[int], deals: Holdings) -> Iterator[str]:
    spaced = _spaced().to_list()
    for seat in seats:
        yield f"\n\n{seat_name(seat)} hands:\n\n\n\n"
        for first in range(0, len(deals), _HANDS_ACROSS):
            hands = deals[first : first + _HANDS_ACROSS, seat]
            yield "".join(f"{first + 1 + n:4}.".ljust(_COLUMN) for n in range(len(hands))) + "\n"
            for suit in hands.T.tolist():
                line = ""
                for column, holding in enumerate(suit):
                    line = line.ljust(_COLUMN * column) + spaced[holding]
                yield line + "\n"
            yield "\n"
        yield "\f"


def _frequency(action: Frequency, counts: NDArray[np.int64]) -> Iterator[str]:
    down, *across = (axis.labels for axis in action.axes)
    if not across:
        for label, count in zip(down, counts.tolist(), strict=True):
            if count or not label.isalpha():
                yield f"{label if label.isalpha() else label.rjust(5)}\t{count:8}\n"
        return
    yield " " * 4 + "".join(f" {label:>6}" for label in [*across[0], "Sum"]) + "\n"
    for label, row in zip([*down, "Sum"], [*counts, counts.sum(axis=0)], strict=True):
        yield label.ljust(4) if label.isalpha() else label.rjust(4)
        yield "".join(f" {count:6}" for count in [*row, row.sum()]) + "\n"
    yield "\n"
