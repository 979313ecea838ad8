"""How a game was scored, which decides the order of its players and pairs."""

import polars as pl

# The column of `results` that ranks a game, by the words that begin a PBN `Scoring` tag.
_RANKED_BY = {
    "matchpoints": r"^\s*(?:mp|match ?points?|bam|instant|mitchell|howell|percent)",
    "imps": r"^\s*(?:imp|butler|cross|x-?imp|cavendish)",
    "score": r"^\s*(?:rubber|chicago|total|aggregate)",
}
FIGURES = tuple(_RANKED_BY)


def stated_figure() -> pl.Expr:
    """Return the one of `FIGURES` that each record's `Scoring` tag names, or null."""
    tag = pl.element().struct
    values = pl.col("tags").list.eval(tag.field("value").filter(tag.field("name") == "Scoring"))
    stated = values.list.first().str.to_lowercase()
    named = (
        pl.when(stated.str.contains(words)).then(pl.lit(figure))
        for figure, words in _RANKED_BY.items()
    )
    return pl.coalesce(named).cast(pl.Enum(FIGURES))


def usual_figure(stated: pl.Series) -> str | None:
    """Return the figure that most records state, or None if none does."""
    known = stated.drop_nulls()
    return str(known.mode().sort()[0]) if len(known) else None
