"""The page of `lead`: every opening lead, ranked."""

from collections.abc import Iterator

import polars as pl

from pbntools.analysis.choices.figures import Example
from pbntools.analysis.choices.verdicts import AS_GOOD
from pbntools.commands.lead import LeadAnswer
from pbntools.core.words import listed
from pbntools.report import choices
from pbntools.report.diagram import result_text
from pbntools.report.document import Block, Columns, Document, Paragraph
from pbntools.report.wording import card_text, give_or_take, share_and_span


def view(answer: LeadAnswer) -> Document:
    ranking, ranked = answer.ranking, answer.frame.unique("equals", maintain_order=True)
    tried = ranking.names if ranking else [cards.split()[0] for cards in ranked["equals"]]
    tops = [card_text(card) for card in tried]
    named = [f"the {card}" for card in tops]

    def outcome(example: Example, which: int) -> str:
        fate = result_text(example.contracts[which], example.tricks[which])
        return f"{tops[example.choices[which]]} lead: {fate}"

    first = "the first lead" if ranking else "the lead that was ranked first"
    note = (
        f"Tricks are the defence's. IMPs are against {first}, and matchpoints against "
        f"all the others. {choices.method(ranking, ranked)}"
    )
    rows = ranked.rows(named=True)
    columns: Columns = {
        "Lead": map(choices.equal_cards, ranked["equals"]),
        "Beats it, %": map(share_and_span, *ranked.select("beats", "beats_low", "beats_high")),
        "Tricks": (give_or_take(row, "tricks", 2) for row in rows),
    }
    blocks: list[Block] = [
        *choices.opening(ranking, named, ranked),
        *_unsupported_aces(ranked),
        choices.table(rows, columns, note),
        *choices.examples(ranking, named, outcome),
    ]
    return Document("What should I lead?", blocks, choices.subtitle(ranking))


def _unsupported_aces(ranked: pl.DataFrame) -> Iterator[Paragraph]:
    is_in_the_running = (pl.col("verdict") == AS_GOOD) | (pl.int_range(pl.len()) < pl.len() / 2)
    aces = ranked.filter(is_in_the_running, pl.col("equals").str.ends_with("A"))["card"]
    if len(aces):
        yield Paragraph(
            f"Double dummy flatters the {listed([card_text(ace) for ace in aces])}. After an "
            "unsupported ace it always finds the right switch, and its declarer never had a guess "
            "for the lead to give away.",
            "warning",
        )
