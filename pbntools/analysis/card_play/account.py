"""Whole boards: where the tricks went between double dummy and the result."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.averages import Averages
from pbntools.analysis.card_play.facts import Mask
from pbntools.analysis.card_play.plays import Plays, deal_of, origin
from pbntools.core.notes import remark
from pbntools.core.words import counted
from pbntools.options.spelling import command

# Declarer's tricks double dummy, then four steps from there to the result, and then the result.
STEPS = ("double_dummy", "lead", "declarer", "defence", "claim", "result")


class PlayAccount:
    """It is shown the plays a block at a time, and keeps a few numbers for each board."""

    def __init__(self) -> None:
        self._boards: list[pl.DataFrame] = []
        self._cut_short = self._lead_alone = 0

    def add(self, plays: Plays, is_chosen: Mask) -> None:
        self._cut_short += int(plays.is_cut_short.sum())
        self._lead_alone += int((~plays.is_cut_short & ~plays.is_whole).sum())
        if not plays.is_solved.any():
            return
        costs, is_declaring = plays.costs, plays.is_declaring
        boards = plays.records.select(
            origin(),
            deal_of(plays.records),
            double_dummy=plays.traces[:, 0].copy(),
            lead=costs[:, 0].copy(),
            declarer=(costs * is_declaring).sum(axis=1, dtype=np.int8),
            defence=(costs * ~is_declaring)[:, 1:].sum(axis=1, dtype=np.int8),
            claim=plays.claims,
            result="tricks",
        )
        self._boards.append(boards.filter(is_chosen).drop_nulls("claim"))

    def closed(self) -> pl.DataFrame | None:
        """Say what was cut short, and return the means of the `STEPS` by origin, if any are known.

        They are of the solved boards that have a result, and whose play goes to its end or a claim.
        """
        if self._cut_short:
            remark(
                "A revoke, or a card that is impossible or unknown, ends the play of "
                f"{counted(self._cut_short, 'record')}. The cards before it count, and "
                f"{command('check')} lists the faults."
            )
        if self._lead_alone:
            remark(f"With no card but the opening lead: {counted(self._lead_alone, 'record')}.")
        if not sum(boards.height for boards in self._boards):
            return None
        account = _means(self._boards)
        for row in account.iter_rows(named=True):
            if row["claimed_more"] or row["claimed_fewer"]:
                remark(
                    f"The result gives declarer more tricks than were there on "
                    f"{counted(row['claimed_more'], 'board')}, and fewer on "
                    f"{row['claimed_fewer']:,}. No card is charged with those."
                )
        return account


def _means(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    boards = pl.concat(parts).sort("origin", descending=True)
    origins, deals = boards["origin"].rle_id(), boards["deal"].rank("dense") - 1
    averages = Averages(origins.cast(pl.Int64).to_numpy(), deals.cast(pl.Int64).to_numpy())
    means = {name: v for step in STEPS for name, v in averages.mean(step, boards[step]).items()}
    counts = boards.group_by("origin", maintain_order=True).agg(
        boards=pl.len(),
        claimed_more=(pl.col("claim") > 0).sum(),
        claimed_fewer=(pl.col("claim") < 0).sum(),
    )
    return counts.hstack(pl.DataFrame(means).fill_nan(None))
