"""The columns that are read from tags which also stay in `tags`: the play, the pairs and so on."""

from collections.abc import Collection

import polars as pl

from pbntools.bridge.cards import CARD_NAMES, Holdings
from pbntools.bridge.contracts import Contracts
from pbntools.bridge.play import decode
from pbntools.bridge.seats import Seats
from pbntools.core.play_tags import read_leads, read_play
from pbntools.core.schema import MODEL, RECORDED
from pbntools.core.stored_tags import Tags

# Our own tags. `[PlayOrigin "model"]` marks cards that nobody played.
PLAY_ORIGIN, ADJUSTMENT = "PlayOrigin", "Adjustment"
# By column, the tag that states it.
LABEL_TAGS = {
    "session": "Session",
    "section": "Section",
    "pair_ns": "PairNS",
    "pair_ew": "PairEW",
    "adjustment": ADJUSTMENT,
}
PLAY_COLUMNS = ("lead", "play", "play_origin")

# The percentages of average plus, average and average minus, by Law 12.
_AVERAGES = {"+": "60", "": "50", "=": "50", "-": "40"}
_AWARD = r"(A[A-Z]* *[+=-]?|[456]0%?)"
_PERCENTAGE = r"([0-9]{1,3}(?:\.[0-9]+)?)"


def play_columns(
    tags: Tags,
    deals: Holdings,
    contracts: Contracts,
    declarers: Seats,
    wanted: Collection[str] = PLAY_COLUMNS,
) -> dict[str, pl.Series]:
    """Return `lead` and `play_origin`, and `play` if it is wanted."""
    leads = read_leads(tags, deals, contracts, declarers)
    columns = {"lead": pl.Series([None, *CARD_NAMES]).gather(leads + 1)}
    columns["play_origin"] = play_origins(tags).set(columns["lead"].is_null(), None)
    if "play" in wanted:
        played = read_play(tags, deals, contracts, declarers, leads)
        columns["play"] = decode(played.sound_cards)
    return columns


def play_origins(tags: Tags) -> pl.Series:
    """Return who made each record's play, supposing that it has one."""
    by_model = tags.values(PLAY_ORIGIN).str.strip_chars().str.to_lowercase().eq_missing(MODEL)
    return pl.Series([RECORDED, MODEL]).gather(by_model.cast(pl.UInt32))


def label_column(tags: Tags, column: str) -> pl.Series:
    """Return one of the columns of `LABEL_TAGS`."""
    stated = tags.values(LABEL_TAGS[column])
    if LABEL_TAGS[column] in tags.names:
        stated = stated.str.strip_chars().replace(["", "?", "-"], None)
    has_scores = any(name.startswith(("Score_", "Percentage_")) for name in tags.names)
    if column != "adjustment" or not has_scores:
        return stated
    return _artificial_scores(tags).zip_with(tags.values(ADJUSTMENT).is_null(), stated)


def _artificial_scores(tags: Tags) -> pl.Series:
    """Return the percentages that a director awarded, North-South's first, such as `60/40`."""
    names = ("Score_NS", "Score_EW", "Percentage_NS", "Percentage_EW")
    cells = pl.DataFrame({name: tags.values(name).str.strip_chars() for name in names})
    in_one_cell = pl.col("Score_NS").str.extract_groups(f"(?i)^{_AWARD} */ *{_AWARD}$").struct
    cells = cells.with_columns(
        Score_NS=in_one_cell[0].str.strip_chars().fill_null(pl.col("Score_NS")),
        Score_EW=in_one_cell[1].fill_null(pl.col("Score_EW")),
    )
    # No real result gives both sides a plus score.
    both_gain = pl.all_horizontal(pl.col(*names[:2]).is_in(_AVERAGES.values()))

    def award(side: str) -> pl.Expr:
        score, percentage = pl.col(f"Score_{side}"), pl.col(f"Percentage_{side}")
        sign = score.str.extract(r"(?i)^\^?A(?:V|VE|VG|VERAGE)? *([+=-]?)$")
        return pl.coalesce(
            percentage.str.extract(rf"^\^{_PERCENTAGE}$"),  # The standard's mark of such a score.
            pl.when(sign.is_not_null()).then(percentage.str.extract(f"^{_PERCENTAGE}$")),
            sign.replace_strict(_AVERAGES, default=None),
            score.str.extract(rf"^\^?{_PERCENTAGE} *%$"),
            pl.when(both_gain).then(score),
        ).str.replace(r"\.0+$", "")

    both = pl.format("{}/{}", award("NS").fill_null("?"), award("EW").fill_null("?"))
    return cells.select(both.replace("?/?", None)).to_series()
