"""What kind of lead was made, in the words of a book on leads."""

import numpy as np
import polars as pl

from pbntools.bridge import calls, contracts
from pbntools.bridge.cards import CARDS, HOLDS, LENGTH, NO_CARD, RANKS
from pbntools.bridge.seats import LHO, NOBODY, RHO, clockwise, seated
from pbntools.core.records import holdings, named, seat_index
from pbntools.core.schema import HOLDING_COLUMNS

COLUMNS = ("lead", "contract", "declarer", "dealer", "auction", *HOLDING_COLUMNS)
# A lead is of the first kind that it fits.
KINDS = (
    *("trump", "singleton", "partner's suit", "sequence", "unsupported ace"),
    *("doubleton", "from three", "from length"),
)
_TEN, _ACE = RANKS.index("T"), RANKS.index("A")


def lead_kinds(block: pl.DataFrame) -> pl.Series:
    """Return the kind of each record's lead, or null without a lead, a contract and a deal."""
    numbers = block.select(
        pl.col("lead").replace_strict(CARDS, default=NO_CARD, return_dtype=pl.Int8),
        pl.col("contract").cast(pl.Enum(contracts.CONTRACTS)).to_physical().cast(pl.Int8),
        seat_index("declarer"),
        seat_index("dealer"),
    ).fill_null(NOBODY)
    leads, contract, declarers, dealers = numbers.to_numpy().T
    suits, ranks = np.divmod(leads, len(RANKS))
    held = holdings(block)[np.arange(block.height), clockwise(declarers, LHO), suits]

    made = calls.encode(block["auction"])
    callers = seated(dealers[:, None], np.arange(made.shape[1], dtype=np.int8))
    by_partner = callers == clockwise(declarers, RHO)[:, None]
    neighbours = np.pad(HOLDS, ((0, 0), (1, 1)))
    touches = neighbours[held, ranks + 2] | neighbours[held, ranks]
    fits = [
        contracts.DENOMINATION[contract] == suits,
        LENGTH[held] == 1,
        (by_partner & (calls.DENOMINATION[made] == suits[:, None])).any(axis=1),
        touches & (ranks >= _TEN),
        ranks == _ACE,
        LENGTH[held] == 2,
        LENGTH[held] == 3,
        LENGTH[held] > 3,
    ]
    is_known = (leads != NO_CARD) & (declarers != NOBODY) & (contract > 0) & HOLDS[held, ranks]
    return named(KINDS, np.where(is_known, np.argmax(fits, axis=0), -1)).cast(pl.Enum(KINDS))
