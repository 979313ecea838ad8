"""A decision in a player's words: what was chosen, what was better, and why."""

from collections.abc import Iterator

from pbntools.analysis.choices.scales import MATCHPOINTS, Scale
from pbntools.analysis.review import judgement as found
from pbntools.analysis.review.decisions import CALL, LEAD, Decision
from pbntools.analysis.review.judgement import Judgement, Reason
from pbntools.analysis.review.reviewed import ReviewedDecision
from pbntools.analysis.review.sittings import Session, Sitting
from pbntools.bridge.calls import PASS
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.seats import seat_name
from pbntools.core.words import counted
from pbntools.exact.layouts import has_few_layouts
from pbntools.report.diagram import call_text, contract_text
from pbntools.report.why import gains_and_losses
from pbntools.report.wording import card_text, hedged_percent, percent

_DOUBTS = {
    found.NOT_SHOWN: "That could be the luck of the deals tried, so it is not counted as an error.",
    found.COMMON: "Experts often do no better, so it is not counted as an error.",
    found.BLIND_SPOT: "The gain fades when nobody can see the other hands, so it may not be real.",
    found.CONVENTION: "The calls may mean something else in your system, so take this lightly.",
    found.NO_AUCTION: "The auction is not recorded, and may have given you a good reason.",
}
_TELLING_CHANCE, _TELLING_TRICKS = 0.1, 0.05  # The least gains that are worth a sentence.


def choice_text(decision: Decision, choice: int) -> str:
    return (call_text if decision.kind == CALL else card_text)(decision.name(choice))


def named(decision: Decision, choice: int) -> str:
    """Name a choice within a sentence: `the ♠K`, `4♥`, `a pass`."""
    text = choice_text(decision, choice)
    if decision.kind != CALL:
        return f"the {text}"
    return "a pass" if choice == PASS else {"Dbl": "a double", "Rdbl": "a redouble"}.get(text, text)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def moment(decision: Decision) -> str:
    """Say when a decision came: `trick 4`."""
    if decision.kind == CALL:
        return f"round {(decision.number + 3) // 4} of the bidding"
    return "the opening lead" if decision.kind == LEAD else f"trick {(decision.number + 3) // 4}"


def board_title(sitting: Sitting) -> str:
    return f"Board {sitting.record['board']}" if sitting.record["board"] else "A deal"


def session_title(session: Session) -> str:
    return ", ".join(filter(None, [session.title, session.date]))


def amount(cost: float, scale: Scale) -> str:
    """Write a cost as a bare figure, for a table whose heading has the `unit`."""
    return percent(cost, 0) if scale == MATCHPOINTS else f"{cost:.1f}"


def mean_amount(cost: float, scale: Scale) -> str:
    """Do the same for a cost a board, which is often too small for that."""
    return percent(cost, 1) if scale == MATCHPOINTS else f"{cost:.2f}"


def unit(scale: Scale) -> str:
    return "% of a top" if scale == MATCHPOINTS else "IMPs"


def in_units(figure: str, scale: Scale) -> str:
    return f"{figure}{'' if scale == MATCHPOINTS else ' '}{unit(scale)}"


def cost_text(each: ReviewedDecision) -> str:
    """Write an expected loss, with its interval if that shows: `3.6 IMPs (2.3 to 4.9)`."""
    mean, low, high = (amount(figure, each.scale) for figure in each.cost(each.scale))
    return in_units(mean, each.scale) + ("" if low == high else f" ({low} to {high})")


def what_was_done(decision: Decision, who: str) -> str:
    """Say what was chosen, and from which hand: `You played the ♠J from dummy`."""
    position, choice = decision.position, named(decision, decision.chosen)
    if decision.kind == CALL:
        return f"{who} {'passed' if decision.chosen == PASS else f'chose {choice}'}"
    is_dummys = position.state.to_play[0] == position.auction.dummy
    verb = "played" if len(position.played) % 4 else "led"
    return f"{who} {verb} {choice}{' from dummy' if is_dummys else ''}"


def player_name(decision: Decision, *, is_one_player: bool) -> str:
    return "You" if is_one_player else seat_name(decision.position.seat)


def why_better(decision: Decision, judgement: Judgement) -> str:
    """Give the reason for the better choice: what it achieves, and on what lie of the cards."""
    reason, position = judgement.reason, decision.position
    assert reason is not None
    better, is_exact = named(decision, judgement.best), has_few_layouts(position)
    when = gains_and_losses(position, reason.gains, reason.losses, is_exact=is_exact)
    if decision.kind != CALL:
        return f"{sentence(better)} {_achieves(decision, reason)}. It {when}"
    ours, theirs = (
        "no contract" if contract == PASSED_OUT else contract_text(contract, declarer)
        for contract, declarer in reason.contracts
    )
    return (
        f"{sentence(better)} {when} Most often it gains by leading to {ours} instead of {theirs}."
    )


def _achieves(decision: Decision, reason: Reason) -> str:
    assert reason.makes is not None
    assert reason.tricks is not None
    position, chosen = decision.position, named(decision, decision.chosen)
    is_declarer = position.seat == position.auction.declarer
    better, own = (share if is_declarer else 1 - share for share in reason.makes)
    if better - own >= _TELLING_CHANCE or (better > own and reason.tricks < _TELLING_TRICKS):
        return (
            f"{'makes' if is_declarer else 'beats'} the contract {hedged_percent(better)}% of the "
            f"time, against {hedged_percent(own)}% for {chosen}"
        )
    if reason.tricks < _TELLING_TRICKS:
        return f"scores better than {chosen}"
    more = f"{reason.tricks:.1f} tricks"
    more = "a trick" if more == "1.0 tricks" else more
    return f"is worth {more} more than {chosen}, on average"


def experts_text(decision: Decision, judgement: Judgement) -> str:
    better, own = (hedged_percent(share) for share in judgement.experts)
    return (
        f"By our model, {better}% of experts would choose {named(decision, judgement.best)}, and "
        f"{own}% {named(decision, decision.chosen)}."
    )


def caveats(decision: Decision, judgement: Judgement) -> Iterator[str]:
    if judgement.breaks:
        yield f"{sentence(named(decision, decision.chosen))} breaks the system: {judgement.breaks}."
    if judgement.doubt:
        yield _DOUBTS[judgement.doubt]


def on_the_deal(each: ReviewedDecision) -> str:
    """Say what a choice really cost, double dummy."""
    real, decision = each.real, each.decision
    chosen = named(decision, decision.chosen)
    if real is None:
        return ""
    if decision.kind == CALL:
        if not each.did_cost or real.instead is None:
            return "On this deal it made little difference."
        is_in_imps = each.scale != MATCHPOINTS and real.imps >= 1
        gain = counted(round(real.imps), "IMP") if is_in_imps else "a better score"
        return f"On this deal {named(decision, real.instead)} would have won {gain}."
    if not real.tricks:
        return f"On this deal {chosen} happened to cost nothing."
    text = f"On this deal {chosen} cost {counted(real.tricks, 'trick')}"
    best = each.judgement.best if each.judgement else decision.chosen
    if best != decision.chosen and (each.best_dd_cost or 0) >= real.tricks:
        text += f", and {named(decision, best)} would have done no better"
    return f"{text}."
