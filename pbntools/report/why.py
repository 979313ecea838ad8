"""Why one card is better than another, in a player's words and with a deal that shows it."""

from collections.abc import Iterator

from pbntools.analysis.advice.why import Fact, Swing, Why
from pbntools.analysis.choices.figures import Ranking
from pbntools.board.board import Position
from pbntools.bridge.cards import LENGTH, RANKS, SUIT_NAMES, SUITS
from pbntools.bridge.seats import seat_name
from pbntools.core.records import holdings
from pbntools.report.diagram import diagram, result_text
from pbntools.report.document import Beside, Block, Heading, Paragraph
from pbntools.report.wording import card_text, hedged_percent


def reason(ranking: Ranking, why: Why) -> Paragraph:
    """Say on what lie of the cards the first card gains on its rival, and on what it loses."""
    position = ranking.experiment.position
    best, rival = (card_text(ranking.names[choice]) for choice in (ranking.best, why.rival))
    words = gains_and_losses(position, why.gains, why.losses, is_exact=ranking.is_exact)
    return Paragraph(f"Against the {rival}, the {best} {words}", "finding")


def gains_and_losses(
    position: Position, gains: Swing | None, losses: Swing | None, *, is_exact: bool
) -> str:
    """Finish a sentence whose subject is the better choice, and add one on when it loses."""
    gaining = f"gains {_when(position, gains)}" if gains else "never gains"
    if gains and gains.share == 1:
        return f"{gaining}{'' if is_exact else ' that was tried'}."
    losing = f"loses {_when(position, losses)}" if losses else "never loses"
    tried = "" if losses or is_exact else " on the deals tried"
    return f"{gaining}. It {losing}{tried}."


def example(ranking: Ranking, why: Why) -> Iterator[Block]:
    """Yield one deal on which the first card gains, or else one on which it loses."""
    swing, trials, position = why.gains or why.losses, ranking.trials, ranking.experiment.position
    assert swing is not None
    fates = [
        f"{card_text(ranking.names[choice])}: "
        + result_text(position.auction.contract, trials.tricks[swing.example, choice])
        for choice in (ranking.best, why.rival)
    ]
    [deal] = holdings(trials.records[swing.example])
    verb = "gains" if why.gains else "loses"
    yield Heading(f"Where the {card_text(ranking.names[ranking.best])} {verb}", 2)
    yield Beside([diagram(deal, fates, played=position.played)])


def _when(position: Position, swing: Swing) -> str:
    often = "on every deal" if swing.share == 1 else f"{hedged_percent(swing.share)}% of the time"
    if swing.share == 1 or not swing.facts or swing.explained < 0.5:
        return often
    (subject, first), *others = (_in_words(position, fact) for fact in swing.facts)
    lie = f"{subject} {first}"
    for its_subject, rest in others:
        rest = (
            f"exactly {rest}"
            if rest[0].isdecimal() and first.startswith("at ") and its_subject == subject
            else rest
        )
        lie += f" and {rest}" if its_subject == subject else f" and {its_subject} {rest}"
    when = f"when {lie} ({_a_chance(swing.chance)})"
    if swing.explained == 1 and hedged_percent(swing.share) == hedged_percent(swing.chance):
        return when
    return f"{often}, {'only' if swing.explained == 1 else 'mostly'} {when}"


def _a_chance(chance: float) -> str:
    figure = hedged_percent(chance)
    return f"{'an' if figure.startswith('8') or figure in ('11', '18') else 'a'} {figure}% chance"


def _in_words(position: Position, fact: Fact) -> tuple[str, str]:
    """Return a fact's subject with its verb, and then the rest."""
    name, plural, number = seat_name(fact.seat), SUIT_NAMES[fact.suit], fact.number
    if fact.kind == "card":
        return f"{name} has", f"the {card_text(SUITS[fact.suit] + RANKS[number])}"
    if fact.kind == "break":
        theirs = len(RANKS) - LENGTH[position.given[:, fact.suit]].sum()
        return f"the {plural} break", f"{number}-{theirs - number}"
    amount = f"{number} {plural[:-1] if number == 1 else plural}"
    if fact.kind != "exactly":
        amount = f"{fact.kind} {amount}"
    return f"{name} was dealt", amount if number else f"no {plural}"
