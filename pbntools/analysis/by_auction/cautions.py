"""What a reader of `splits` should know about the records, before quoting from it."""

from collections import Counter

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.compact_records import NO_AUCTION, CompactRecords, Mask
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.core.notes import remark, warn
from pbntools.core.words import file_name, first_few

# Counting each opening seat apart, the 50 commonest auctions make up under a tenth of real play.
_FEW_AUCTIONS, _LEAST_CHOSEN = 50, 500


def by_reason(left_out: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())


def remark_on_unusable(records: CompactRecords, *, has_control: bool) -> None:
    """Report the records that no pattern could count, each under the first reason that applies."""
    dealt = records.auction[records.has_deal]
    if without_deal := len(records) - len(dealt):
        remark(f"Left out: {without_deal:,} without a whole deal.")
    reasons = records.auctions.unusable(dealt)
    reasons["passed out"] = int(np.count_nonzero(records.auctions.contract[dealt] == PASSED_OUT))
    if +reasons:
        left_out = "Left out of all but the random control" if has_control else "Left out"
        remark(f"{left_out}: {by_reason(+reasons)}.")


def warn_of_chosen_deals(records: CompactRecords, among: Mask) -> None:
    """Warn if most records share a few auctions, as in Kidd's zip. In real play none is common."""
    counts = np.bincount(records.auction[among], minlength=len(records.auctions))
    commonest = np.sort(np.delete(counts, NO_AUCTION))[-_FEW_AUCTIONS:].sum()
    if (
        commonest > max(_LEAST_CHOSEN, counts.sum() / 2)
        and len(np.unique(records.deal[among])) > _LEAST_CHOSEN
    ):
        warn(
            "Most of these records share a few auctions. If the deals were chosen for those, "
            "the random control is not random, and need not match theory."
        )


def warn_of_shared_deals(records: CompactRecords) -> None:
    if records.labels["source"].n_unique() < 2:
        return
    sightings = records.labels.select("source", deal=records.deal).filter(records.has_deal)
    sightings = sightings.unique(maintain_order=True)
    shared = sightings.filter(pl.col("deal").is_duplicated())
    if shared.height:
        sharing = [file_name(str(name)) for name in shared["source"].unique(maintain_order=True)]
        warn(
            f"The sources share deals: {shared['deal'].n_unique():,} of "
            f"{sightings['deal'].n_unique():,} distinct deals are in more than one of "
            f"{first_few(sharing)}. Every record is counted, and the intervals and tests allow for "
            "the overlap."
        )
